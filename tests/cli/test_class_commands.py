"""A user's class from the command line and from a script, in real processes."""

import csv
import subprocess
from functools import partial

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.io.class_file import STARTER
from tests.support.classes import in_round_5, policy_in
from tests.support.samples import alone, coins

SCENARIO = alone(be.Ucb1(), coins(0.3, 0.6, 0.5), 60)
# A run is otherwise too short to be worth another process.
WITH_WORKERS = """
import sys
from bandit_explorer.cli import main
from bandit_explorer.experiments import batch
batch._CLASS_ARM_S = 0.01
sys.exit(main())
"""
MANY = ["compare", "--runs", "6", "--workers", "2"]


@pytest.fixture
def python(warm_python, tmp_path):
    return partial(warm_python.run, cwd=tmp_path)


@pytest.fixture
def command_line(tmp_path):
    """Writes a class and a scenario, and gives the arguments of a command on them."""

    def arguments(class_text, command, *options):
        be.save(SCENARIO, tmp_path / "a.toml")
        policy_in(tmp_path, class_text)
        return [command, "a.toml", "--python", "mine.py:Mine", *options]

    return arguments


@pytest.fixture
def in_a_new_process(command_line, python):
    return lambda *words: python("-c", WITH_WORKERS, *command_line(*words))


@pytest.fixture
def in_this_process(command_line, tmp_path, monkeypatch, capfd, shared_class_host):
    """Runs a command here, without workers. The class still plays in a process of its own."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main(command_line(*words))
        return subprocess.CompletedProcess(words, status, *capfd.readouterr())

    return run


@pytest.mark.parametrize(("words", "rows", "processes"), [(["run"], 120, 1), (MANY, 2, 2)])
def test_what_a_class_prints_never_lands_in_the_csv(in_a_new_process, words, rows, processes):
    talk = "print('chat'); print('chat', file=sys.__stdout__, flush=True); os.write(1, b'chat')"
    done = in_a_new_process(in_round_5(talk) + "print('loading')\n", *words)
    header, *table = csv.reader(done.stdout.splitlines())
    assert (done.returncode, header[0], len(table)) == (0, "policy", rows)
    assert {row[0] for row in table} == {"ucb1", "Mine"}
    assert "chat" not in done.stdout
    assert "chat" in done.stderr
    assert 1 <= done.stderr.count("loading") <= processes + 1


@pytest.mark.parametrize(
    ("statement", "words", "message"),
    [
        ("1/0", ["run"], "In mine.py, line 8, round 5: ZeroDivisionError"),
        ("return 3", ["check"], "In mine.py, line 6, round 5: choose() gave 3"),
        (
            "sys.exit(0)",
            ["compare", "--runs", "6", "--workers", "1"],
            "In mine.py, line 8, round 5",
        ),
        ("os._exit(0)", MANY, "In mine.py, round 5: the process that ran Mine ended"),
    ],
)
def test_a_fault_gives_one_line_and_status_2(
    in_a_new_process, in_this_process, statement, words, message
):
    run = in_a_new_process if words is MANY else in_this_process
    done = run(in_round_5(statement), *words)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert message in line


def test_check_prints_no_row_and_gives_0_for_a_right_class(in_this_process):
    done = in_this_process(STARTER, "check")
    assert (done.returncode, done.stdout, done.stderr) == (0, "run,round,arm,allowed\n", "")


def test_check_prints_each_runs_departure_and_gives_1(in_this_process):
    done = in_this_process(STARTER.replace("math.inf", "-1"), "check", "--runs", "2")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.splitlines() == ["run,round,arm,allowed", "1,2,1,2 3", "2,2,1,2 3"]


SCRIPT = f"""
import os
import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.experiments import batch
{STARTER}
class Told(Mine):
    def __init__(self, arms, horizon):
        super().__init__(arms, horizon)
        open(f"{{os.getppid()}}.pid", "w").close()  # of whoever asked for this run

print("once")
batch._CLASS_ARM_S = 0.01
arms = [be.TwoPoint(0.013, 0.91, 0.3), be.TwoPoint(0.07, 0.977, 0.6)]  # These never tie.
scenario = be.Scenario(arms=arms, policies=[be.PythonPolicy(Told), be.Ucb1()], horizon=60)
ours, theirs = be.compare(scenario, 12, workers=2)
print(ours.final_regret.tolist() == theirs.final_regret.tolist())
print(bool(set(os.listdir()) - {{"script.py", f"{{os.getpid()}}.pid"}}))
"""


@pytest.mark.parametrize("words", [["script.py"], ["-c", SCRIPT]], ids=["script", "no file"])
def test_a_class_from_a_script_or_a_notebook_reaches_the_workers(python, tmp_path, words):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = python(*words)
    assert (done.stderr, done.stdout.split()) == ("", ["once", "True", "True"])
