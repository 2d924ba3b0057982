"""Real worker processes: when they start, and that they end however the command does."""

import contextlib
import multiprocessing
import os
import re
import select
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import bandit_explorer as be
from tests.support.samples import alone, coins
from tests.support.warm_python import ColdPython

pytestmark = pytest.mark.linux("/proc")

PATIENCE_S = 40
ENDLESS = alone(be.UcbAnytime(), coins(0.4, 0.5, 0.6), 10**6)  # minutes for one batch
COMPARE = ["-m", "bandit_explorer", "compare", "endless.toml", "--runs", "1e6", "--workers", "2"]
SWEEP = ["-m", "bandit_explorer", "sweep", *COMPARE[3:], "--vary", "gap", "--values", "0.1,0.2"]
MAIN = "from bandit_explorer.cli import main; raise SystemExit(main())"
FIRST = """
class First:
    def __init__(self, arms, horizon): pass
    def choose(self): return 0
    def update(self, arm, reward): pass
"""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def processes_in_session(leader):
    """The living processes of a session, by id, each with its command line."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.getsid(int(folder.name)) == leader.pid and (folder / "cmdline").read_bytes():
                found[int(folder.name)] = (folder / "cmdline").read_bytes()
    return found


def wait_for_workers(leader, *, busy=True):
    """Both workers' ids, once Python runs in them or, if `busy`, once the engine is loaded."""

    def both():
        assert leader.poll() is None
        found = [
            pid for pid, command in processes_in_session(leader).items() if b"spawn_main" in command
        ]
        ready = [pid for pid in found if treats_ctrl_c(pid, "Ign" if busy else "Ign|Cgt")]
        return ready if len(ready) == 2 else None

    return wait_until(both)


def treats_ctrl_c(pid, ways):
    """Python catches (Cgt) the signal from its start; a worker that is set up ignores (Ign) it."""
    masks = re.findall(rf"Sig(?:{ways}):\s*(\w+)", Path(f"/proc/{pid}/status").read_text())
    return any(int(mask, 16) >> (signal.SIGINT - 1) & 1 for mask in masks)


@pytest.fixture
def start(warm_python, tmp_path):
    """Starts Python in a session of its own, and ends whatever is left of that afterwards."""
    be.save(ENDLESS, tmp_path / "endless.toml")
    with contextlib.ExitStack() as cleanup:

        def end(leader):
            for pid in processes_in_session(leader):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)

        def pipe():
            reader, writer = os.pipe()
            return cleanup.enter_context(os.fdopen(reader)), writer

        def started(*words, terminal=None):
            stdout, out = pipe()
            stderr, err = pipe()
            leader = warm_python.start(*words, cwd=tmp_path, stdout=out, stderr=terminal or err)
            os.close(out)
            os.close(err)
            leader.stdout = stdout
            leader.stderr = stderr
            cleanup.enter_context(leader)
            cleanup.callback(end, leader)
            return leader

        yield started


def outcome(leader):
    """Its status, output and errors, once nothing that it started is left."""
    status = leader.wait(PATIENCE_S)
    wait_until(lambda: not processes_in_session(leader))
    return status, leader.stdout.read(), leader.stderr.read()


def outcome_from_cold(*words, folder=None):
    """The same, for a Python that has imported nothing yet, and that starts no process."""
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        done = ColdPython().run(*words, cwd=folder)
    finally:
        signal.signal(signal.SIGINT, previous)
    return done.returncode, done.stdout, done.stderr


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
from bandit_explorer.experiments import execution

print("started")
execution._WORTH_WORKERS_S = 0
children = set()
arms = [be.Bernoulli(0.4), be.Bernoulli(0.6)]
scenario = be.Scenario(arms=arms, policies=[be.Ucb1(), be.Thompson()], horizon=500)
def watch(share):
    children.update(multiprocessing.active_children())
summaries = be.compare(scenario, 100, workers=2, progress=watch)
print(len(children), [s.final_regret.tolist() for s in summaries])
""")
    scenario = be.Scenario(arms=coins(0.4, 0.6), policies=[be.Ucb1(), be.Thompson()], horizon=500)
    expected = [summary.final_regret.tolist() for summary in be.compare(scenario, 100, workers=1)]
    assert outcome(start("script.py")) == (0, f"started\n2 {expected}\n", "")


def test_ctrl_c_ends_the_workers_quietly_while_they_start(start):
    leader = start(*SWEEP)
    wait_for_workers(leader, busy=False)
    os.killpg(leader.pid, signal.SIGINT)
    assert outcome(leader) == (130, "", "")


def test_ctrl_c_is_quiet_while_the_first_classs_process_starts(start, tmp_path):
    (tmp_path / "first.py").write_text(FIRST)
    leader = start(*COMPARE[:-1], "1", "--python", "first.py", "--argument", "arms=K")

    def starting_hosts():
        hosts = [
            pid for pid, command in processes_in_session(leader).items() if b"spawn_main" in command
        ]
        return [pid for pid in hosts if treats_ctrl_c(pid, "Ign|Cgt")]

    (host,) = wait_until(starting_hosts)
    assert treats_ctrl_c(host, "Blk|Ign")
    os.killpg(leader.pid, signal.SIGINT)
    assert outcome(leader) == (130, "", "")


@pytest.mark.parametrize("busy", [True, False], ids=["at work", "while it starts"])
def test_a_worker_that_dies_gives_one_line(start, busy):
    leader = start(*COMPARE)
    os.kill(wait_for_workers(leader, busy=busy)[0], signal.SIGKILL)
    status, out, err = outcome(leader)
    assert (status, out) == (2, "")
    assert re.fullmatch("bandit-explorer: a worker process ended unexpectedly.*\n", err)


@pytest.mark.parametrize("busy", [True, False], ids=["at work", "while they start"])
def test_workers_do_not_outlive_a_killed_command(start, busy):
    leader = start(*COMPARE)
    wait_for_workers(leader, busy=busy)
    leader.kill()
    assert outcome(leader)[:2] == (-signal.SIGKILL, "")


def test_a_terminal_gets_a_progress_bar(start):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    leader, shown = start(*COMPARE[:-1], "1", terminal=terminal), bytearray()

    def has_a_bar():
        if select.select([screen], [], [], 0)[0]:
            shown.extend(os.read(screen, 4096))
        return re.search(rb"\d% .* gone, .* to go", shown)

    try:
        wait_until(has_a_bar)
        os.killpg(leader.pid, signal.SIGINT)
        assert outcome(leader) == (130, "", "")
    finally:
        os.close(screen)
        os.close(terminal)


def test_a_pipe_gets_no_progress_bar_and_ctrl_c_ends_busy_workers_quietly(start):
    leader = start(*COMPARE)
    wait_for_workers(leader)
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


def test_a_pools_process_does_long_work_itself(start, tmp_path):
    (tmp_path / "script.py").write_text("""
import multiprocessing
import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.experiments import execution
from bandit_explorer.simulation.isolation import isolated

execution._WORTH_WORKERS_S = 0
scenario = be.Scenario(arms=[be.Bernoulli(0.4), be.Bernoulli(0.6)], policies=[be.Ucb1()], horizon=9)

@isolated()  # The function and the command share one host.
def work(workers):
    return [
        be.compare(scenario, 50, workers=workers)[0].regret_mean,
        be.sweep(scenario, "gap", [0.1], 50, workers=workers).regret_mean.tolist(),
        be.check(scenario, "first.py:First", runs=2),
        be.figure(scenario.swept(vary="gap", values=[0.1], runs=5), view="sweep").png[:4],
        main(["check", "easy", "--python", "first.py:First", "--runs", "1"]),
    ]

if __name__ == "__main__":
    with multiprocessing.get_context("fork").Pool(1) as pool:
        inside = pool.apply(work, [2])
    execution._WORTH_WORKERS_S = 1
    assert inside == work(1) and inside[2]
""")
    (tmp_path / "first.py").write_text(FIRST)
    assert outcome(start("script.py"))[::2] == (0, "")


# The pool's thread collects a dead worker first, and is then slow to note its status.
SLOW_POOL = """
import os, threading, time

def waitpid(pid, options, waitpid=os.waitpid):
    if threading.current_thread() is threading.main_thread():
        time.sleep(0.1)
        return waitpid(pid, options)
    ending = waitpid(pid, options)
    time.sleep(0.4)
    return ending

os.waitpid = waitpid
"""


@pytest.mark.parametrize("words", [COMPARE[2:], ["run", "easy", "--python", "first.py:First"]])
def test_a_process_that_cannot_start_blames_neither_memory_nor_a_class(start, tmp_path, words):
    (tmp_path / "first.py").write_text(FIRST)
    (python := tmp_path / "python").write_text(
        '#!/bin/sh\ncase "$*" in *spawn_main*) sleep 0.2; exit 7;; esac\n'
        f'exec {sys.executable} "$@"'
    )
    python.chmod(0o755)
    script = f"import multiprocessing; multiprocessing.set_executable({str(python)!r}); {MAIN}"
    status, out, err = outcome(start("-c", SLOW_POOL + script, *words))
    assert (status, out) == (2, "")
    assert re.fullmatch(".*: a worker process could not be started: it ended with status 7\n", err)


@pytest.mark.parametrize("entry", ["main", "main_without_console"])
def test_a_frozen_apps_child_is_diverted_before_any_argument_is_read(entry):
    script = f"""
import multiprocessing, sys
from bandit_explorer.cli import {entry}

multiprocessing.freeze_support = lambda: sys.exit(7)  # PyInstaller replaces it too
{entry}()
"""
    assert outcome_from_cold("-c", script, "--multiprocessing-fork") == (7, "", "")


# Ctrl-C comes as this module is imported, in a place where its exception would be lost or changed.
INTERRUPTED_IMPORT = """
import signal, sys

class Finder:
    def find_spec(name, path, target):
        if name == {!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("as an extension module would") from None

sys.meta_path.insert(0, Finder)
"""


@pytest.mark.parametrize(
    ("module", "words", "status"),
    [
        ("numpy", ["lessons"], -signal.SIGINT),  # which a shell reports as 130
        ("pyqtgraph", [], -signal.SIGINT),
        ("PySide6", ["export", "endless.toml", "-o", "a.png", "--view", "histogram"], 130),
    ],
)
def test_ctrl_c_during_an_import_ends_it_quietly(tmp_path, module, words, status):
    be.save(ENDLESS, tmp_path / "endless.toml")
    script = INTERRUPTED_IMPORT.format(module) + MAIN
    assert outcome_from_cold("-c", script, *words, folder=tmp_path) == (status, "", "")


# A second signal may come only once the command has returned. It must not then end Python itself.
DEAF_AFTERWARDS = """
import signal
from bandit_explorer.cli import main

signal.signal(signal.{0}, lambda *_: None)
status = main()
signal.signal(signal.{0}, signal.SIG_IGN)
raise SystemExit(status)
"""


@pytest.mark.parametrize(
    ("suffix", "name"), [("png", "SIGTERM"), ("pdf", "SIGHUP"), ("mp4", "SIGTERM")]
)
def test_a_terminated_export_leaves_nothing(start, tmp_path, suffix, name):
    (out := tmp_path / "out").mkdir()
    script = DEAF_AFTERWARDS.format(name)
    leader = start("-c", script, "export", "easy", "-o", f"out/a.{suffix}", "--rounds", "1:500")
    wait_until(lambda: any(each.is_file() and each.stat().st_size for each in out.rglob("*")))
    for _ in range(2):  # as `timeout` does
        leader.send_signal(number := signal.Signals[name])
    assert outcome(leader) == (128 + number, "", "")
    assert list(out.iterdir()) == []


@pytest.mark.parametrize("kill", ["kill", "killpg"])
def test_a_terminated_command_ends_its_workers_quietly(start, kill):
    leader = start(*COMPARE)
    wait_for_workers(leader)
    getattr(os, kill)(leader.pid, signal.SIGTERM)
    assert outcome(leader) == (143, "", "")
