"""Real worker processes: when they start, and that they end however the command does."""

import contextlib
import multiprocessing
import os
import re
import select
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import bandit_explorer as be
from tests.support.samples import alone, coins

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")

PATIENCE_S = 40
ENDLESS = alone(be.UcbAnytime(), coins(0.4, 0.5, 0.6), 10**6)  # minutes for one batch
COMPARE = ["-m", "bandit_explorer", "compare", "endless.toml", "--runs", "1e6", "--workers", "2"]
SWEEP = ["-m", "bandit_explorer", "sweep", *COMPARE[3:], "--vary", "gap", "--values", "0.1,0.2"]


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def members(leader):
    """The living processes of a session, by id, each with its command line."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.getsid(int(folder.name)) == leader.pid and (folder / "cmdline").read_bytes():
                found[int(folder.name)] = (folder / "cmdline").read_bytes()
    return found


def workers(leader, *, busy=True):
    """Both workers' ids, once Python runs in them or, if `busy`, once the engine is loaded."""

    def both():
        assert leader.poll() is None
        found = [pid for pid, command in members(leader).items() if b"spawn_main" in command]
        ready = [pid for pid in found if treats_ctrl_c(pid, "Ign" if busy else "Ign|Cgt")]
        return ready if len(ready) == 2 else None

    return until(both)


def treats_ctrl_c(pid, ways):
    """Python catches (Cgt) the signal from its start; a worker that is set up ignores (Ign) it."""
    masks = re.findall(rf"Sig(?:{ways}):\s*(\w+)", Path(f"/proc/{pid}/status").read_text())
    return any(int(mask, 16) >> (signal.SIGINT - 1) & 1 for mask in masks)


@pytest.fixture
def start(tmp_path):
    """Starts Python in a session of its own, and ends whatever is left of that afterwards."""
    be.save(ENDLESS, tmp_path / "endless.toml")
    with contextlib.ExitStack() as cleanup:

        def end(leader):
            for pid in members(leader):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)

        def started(*words, stderr=subprocess.PIPE):
            # A shell's background job ignores Ctrl-C, and its children would inherit that.
            previous = signal.signal(signal.SIGINT, signal.default_int_handler)
            cleanup.callback(signal.signal, signal.SIGINT, previous)
            pipes = {"stdout": subprocess.PIPE, "stderr": stderr, "text": True}
            leader = subprocess.Popen(
                [sys.executable, *words], cwd=tmp_path, start_new_session=True, **pipes
            )
            cleanup.enter_context(leader)
            cleanup.callback(end, leader)
            return leader

        yield started


def outcome(leader):
    """Its status, output and errors, once nothing that it started is left."""
    out, err = leader.communicate(timeout=PATIENCE_S)
    until(lambda: not members(leader))
    return leader.returncode, out, err


def test_a_small_job_starts_no_process(start):
    script = """
import os, resource
from bandit_explorer.cli import main

for runs in ("5", "200"):
    main(f"sweep endless.toml --vary horizon --values 500 --runs {runs} --workers 4".split())
assert not resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
try:
    os.waitpid(-1, os.WNOHANG)
except ChildProcessError:
    print("childless")
"""
    status, out, err = outcome(start("-c", script))
    assert (status, out.split()[-1], err) == (0, "childless", "")


def test_a_script_needs_no_main_guard_and_workers_change_no_number(start, tmp_path):
    (tmp_path / "script.py").write_text("""
import multiprocessing
import bandit_explorer as be

print("started")
children = set()
arms = [be.Bernoulli(0.4), be.Bernoulli(0.6)]
scenario = be.Scenario(arms=arms, policies=[be.Ucb1(), be.Thompson()], horizon=500)
def watch(share):
    children.update(multiprocessing.active_children())
summaries = be.compare(scenario, 15_000, workers=2, progress=watch)
print(len(children), [s.final_regret[:100].tolist() for s in summaries])
""")
    scenario = be.Scenario(arms=coins(0.4, 0.6), policies=[be.Ucb1(), be.Thompson()], horizon=500)
    expected = [summary.final_regret.tolist() for summary in be.compare(scenario, 100, workers=1)]
    assert outcome(start("script.py")) == (0, f"started\n2 {expected}\n", "")


@pytest.mark.parametrize(
    ("command", "busy"), [(COMPARE, True), (SWEEP, False)], ids=["at work", "while they start"]
)
def test_ctrl_c_ends_the_workers_quietly(start, command, busy):
    leader = start(*command)
    workers(leader, busy=busy)
    os.killpg(leader.pid, signal.SIGINT)
    assert outcome(leader) == (130, "", "")


@pytest.mark.parametrize("busy", [True, False], ids=["at work", "while it starts"])
def test_a_worker_that_dies_gives_one_line(start, busy):
    leader = start(*COMPARE)
    os.kill(workers(leader, busy=busy)[0], signal.SIGKILL)
    status, out, err = outcome(leader)
    assert (status, out) == (2, "")
    assert re.fullmatch("bandit-explorer: a worker process ended unexpectedly.*\n", err)


@pytest.mark.parametrize("busy", [True, False], ids=["at work", "while they start"])
def test_workers_do_not_outlive_a_killed_command(start, busy):
    leader = start(*COMPARE)
    workers(leader, busy=busy)
    leader.kill()
    assert outcome(leader)[:2] == (-signal.SIGKILL, "")


def test_a_terminal_gets_a_progress_bar(start):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    leader, shown = start(*COMPARE, stderr=terminal), bytearray()

    def has_a_bar():
        if select.select([screen], [], [], 0)[0]:
            shown.extend(os.read(screen, 4096))
        return re.search(rb"\d% .* gone, .* to go", shown)

    try:
        until(has_a_bar)
        os.killpg(leader.pid, signal.SIGINT)
        assert outcome(leader) == (130, "", None)
    finally:
        os.close(screen)
        os.close(terminal)


def test_a_pipe_gets_no_progress_bar(start):
    leader = start(*COMPARE)
    workers(leader)
    assert select.select([leader.stderr], [], [], 1)[0] == []  # a terminal's is there by now
    os.killpg(leader.pid, signal.SIGINT)
    assert outcome(leader) == (130, "", "")


def stop_once_under_way(share):
    if share > 0:
        raise InterruptedError


@pytest.mark.parametrize("count", [1, 2])
def test_progress_that_raises_cancels(count):
    others = set(multiprocessing.active_children())
    with pytest.raises(InterruptedError):
        be.compare(ENDLESS, 10**6, workers=count, progress=stop_once_under_way)
    assert set(multiprocessing.active_children()) <= others


def test_a_cancelled_experiment_leaves_the_callers_executor_usable():
    scenario = alone(be.Ucb1(), coins(0.4, 0.6), 100)
    with ThreadPoolExecutor(1) as executor:
        with pytest.raises(InterruptedError):
            be.compare(scenario, 10**6, executor=executor, progress=stop_once_under_way)
        (summary,) = be.compare(scenario, 5, executor=executor)
    assert summary.regret_mean == be.compare(scenario, 5)[0].regret_mean
