"""Grading with real processes: whatever one submission does, the others get their own numbers."""

import os
import signal
import time
from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.experiments.grading import grader, marking, settings
from bandit_explorer.simulation.confined import linux
from tests.support.submissions import (
    MISTAKE_LINE,
    RANDOM,
    UCB1,
    always,
    notebook,
    ucb1_that,
    write_folder,
    zipped,
)

SCENARIO = be.Scenario(
    arms=[be.Bernoulli(0.25), be.Bernoulli(0.5), be.Bernoulli(0.75)],
    policies=[be.Ucb1(), be.Thompson()],
    horizon=40,
    runs=3,
)
AT_THE_MISTAKE = f"line {MISTAKE_LINE}, round 7"
LEAVES_A_CHILD = """\
import os, pathlib, subprocess
child = subprocess.Popen(["sleep", "60"], start_new_session=True)
pathlib.Path(__file__).with_name(".draft").write_text(f"{os.getpid()} {child.pid} {os.getppid()}")
os.replace(pathlib.Path(__file__).with_name(".draft"), pathlib.Path(__file__).with_name(".ids"))
"""
ERRORS = {
    "raises": ("t / 0", f"{AT_THE_MISTAKE}: ZeroDivisionError"),
    "exits": ("raise SystemExit(0)", f"{AT_THE_MISTAKE}: SystemExit"),
    "exits-hard": (
        "import os; os._exit(3)",
        "round 7: Ucb stopped Python, which ended with status 3",
    ),
    "asks": ("input()", f"{AT_THE_MISTAKE}: EOFError"),
    "nonsense": ("return 'B'", "round 7: choose() gave 'B'"),
    "opens": ("open(__file__ + '.csv')", "No such file or directory: 'opens.py.csv'"),
}
ENDLESS = {
    "loops": ucb1_that("any(False for _ in iter(int, 1))"),
    "prints": ucb1_that("any(print('x' * 999) for _ in iter(int, 1))"),
    "sleeps": ucb1_that("import time; time.sleep(999)"),
    "imports": "import spins\n" + ucb1_that("spins.go()"),
}
MEDDLES = ucb1_that(
    "import os, random, numpy as np; open('litter.txt', 'w').close(); os.chdir('..'); "
    "random.seed(1); np.random.seed(1); np.seterr(all='raise'); os.write(1, b'noise'); "
    "import sys; sys.stdout.close()"
)


def by_name(book):
    return {grade.submission: grade for grade in book}


def alone(policy, scenario=SCENARIO):
    (summary,) = be.compare(replace(scenario, policies=[policy]), workers=1)
    return summary.regret_mean, summary.regret_se


def ids_in(folder):
    return [int(word) for word in (folder / ".ids").read_text().split()]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    files = {f"{name}.py": ucb1_that(statement) for name, (statement, _) in ERRORS.items()}
    files |= {f"{name}/{name}.py": text for name, text in ENDLESS.items()}
    files |= {
        "imports/spins.py": "def go():\n    pass\nany(False for _ in iter(int, 1))\n",
        "right.py": UCB1,
        "Zoë's notebook.ipynb": notebook("import math", UCB1),
        "failing notebook.ipynb": notebook("import math", ucb1_that("t / 0")),
        "nested/src/mine.py": UCB1.replace("choose", "select_arm"),
        "no code/essay.txt": "",
        "no python.py": "class A(",
        "meddles.py": MEDDLES,
        "random.py": RANDOM,
        "statistics.py": "raise SystemExit",
        "uses statistics.py": "import statistics\n" + ucb1_that("statistics.mean([1])"),
        "worst.py": always(0),
        "best.py": always(2),
    }
    folder = write_folder(tmp_path_factory.mktemp("a lab"), files)
    shares = []
    book = be.grade(SCENARIO, folder, policy=1, time_limit=0.4, progress=shares.append)
    return folder, by_name(book), book, shares


@pytest.mark.parametrize("name", ERRORS)
def test_an_error_has_its_cause_and_its_place(lab, name):
    folder, grades, _, _ = lab
    grade = grades[name]
    assert (grade.status, grade.rank, grade.regret_mean) == ("error", None, None)
    assert grade.message.startswith(f"In {name}.py, ")
    assert ERRORS[name][1] in grade.message
    assert folder.name not in grade.message


@pytest.mark.parametrize("name", ENDLESS)
def test_an_endless_submission_times_out(lab, name):
    grade = lab[1][name]
    assert (grade.status, grade.rank, grade.failed_run) == ("timeout", None, 1)
    assert grade.failure == "ran out of time"
    place = "line 1, before round 1" if name == "imports" else AT_THE_MISTAKE
    assert grade.message == f"In {name}.py, {place}: Ucb passed the time limit of 0.4 s"


def test_what_holds_no_class_is_an_error(lab):
    assert "not valid Python" in lab[1]["no python"].message
    assert (lab[1]["no code"].status, lab[1]["no code"].policy) == ("error", None)


def test_what_was_recognised_is_said(lab):
    assert lab[1]["right"].message == ""
    assert "select_arm() chooses" in lab[1]["nested"].message


def test_a_notebooks_error_names_its_cell(lab):
    assert f"cell 2, {AT_THE_MISTAKE}" in lab[1]["failing notebook"].message


def test_the_others_have_the_numbers_that_they_have_alone(lab):
    folder, grades, _, _ = lab
    expected = alone(be.PythonPolicy(str(folder / "right.py")))
    for name in ("right", "Zoë's notebook", "nested", "meddles", "uses statistics"):
        grade = grades[name]
        assert (grade.status, grade.departure) == ("ok", None)
        assert (grade.regret_mean, grade.regret_se, grade.rank) == (*expected, 2)
    dice = grades["random"]
    assert (dice.regret_mean, dice.regret_se) == alone(be.PythonPolicy(str(folder / "random.py")))
    assert not os.path.exists("litter.txt")  # noqa: PTH110
    assert not list(folder.rglob("litter.txt")) + list(folder.rglob("__pycache__"))


def test_a_departure_has_its_run_and_round_and_still_a_rank(lab):
    best, worst = lab[1]["best"], lab[1]["worst"]
    assert (best.status, best.regret_mean, best.rank) == ("departs", 0, 1)
    assert (worst.regret_mean, worst.regret_se, worst.rank) == (40 * 0.5, 0, 8)
    assert (worst.departs_run, worst.departs_round) == (1, 2)
    assert worst.right_numbers.pulls.tolist() == [1, 0, 0]
    assert worst.message == "In round 2 of run 1 it pulled Arm 1, where UCB1 pulls Arm 2 or Arm 3"


def test_the_references_meet_the_same_luck(lab):
    expected = [(each.regret_mean, each.regret_se) for each in be.compare(SCENARIO)]
    assert [reference[1:] for reference in lab[2].references] == expected


def test_progress_rises_to_the_end(lab):
    shares = lab[3]
    assert shares == sorted(shares)
    assert shares[0] < 0.5 < shares[-1] == 1


def test_a_subfolder_never_imports_another_students_file(tmp_path, one_grader):
    chooses = always("ARM")
    adds_the_lab = (
        "import os, sys\nsys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))\n"
    )
    files = {
        "course.py": "ARM = 0",
        "lab/rule.py": "ARM = 1",
        "lab/ann/mine.py": f"from rule import ARM\n{chooses}",
        "lab/bob/mine.py": f"{adds_the_lab}from rule import ARM\n{chooses}",
        "lab/cat/mine.py": f"from dan.rule import ARM\n{chooses}",
        "lab/dan/mine.py": f"{adds_the_lab}from rule import ARM\n{chooses}",
        "lab/dan/rule.py": "ARM = 0",
        "lab/eve/mine.py": f"from course import ARM\n{chooses}",
        "lab/fay.py": always(0),
        "lab/gil.zip": zipped({"mine.py": f"from rule import ARM\n{chooses}"}),
        "lab/hal.zip": zipped({"a/b/mine.py": f"from course import ARM\n{chooses}"}),
    }
    write_folder(tmp_path, files)
    grades = by_name(be.grade(SCENARIO, tmp_path / "lab", runs=2))
    for name in ("ann", "bob", "cat", "gil"):
        assert "No module named" in grades[name].message
    assert grades["dan"].regret_mean == grades["eve"].regret_mean == grades["fay"].regret_mean
    assert grades["hal"].regret_mean == grades["fay"].regret_mean


def test_contexts_arguments_and_runs_in_pieces(tmp_path, monkeypatch, one_grader):
    monkeypatch.setattr(marking, "_ROUNDS_AT_ONCE", 50)
    scenario = be.Scenario(
        context=be.Context(rows=[[1, 0], [0, 1]]),
        arms=[be.Bernoulli(means=[0.7, 0.2]), be.Bernoulli(means=[0.3, 0.6])],
        policies=[be.LinUcb()],
        horizon=30,
        runs=5,
    )
    reads = always("int(context[self.column])").replace("choose(self)", "choose(self, context)")
    reads = reads.replace("arms):", "arms, column):\n        self.column = column")
    write_folder(tmp_path, {"reads.py": reads, "blind.py": RANDOM})
    blind, reading = be.grade(scenario, tmp_path, arguments={"column": 1})
    assert (reading.status, reading.regret_mean, reading.rank) == ("ok", 0, 1)
    assert (blind.regret_mean, blind.regret_se) == alone(blind.policy, scenario)


@pytest.mark.linux("limits of memory, and /proc")
def test_crashes_greed_and_children_under_the_usual_limits(tmp_path, monkeypatch, one_grader):
    monkeypatch.setattr(grader, "MAX_SUBMISSION_BYTES", 30 * 2**20)
    monkeypatch.setattr(settings, "USUAL_ROUND_LIMIT_S", 0.5)
    grows = "import time; kept = [(b'x' * 2**22, time.sleep(0.01)) for _ in range(50)]"
    files = {
        "crashés.py": ucb1_that("import ctypes; ctypes.string_at(0)"),
        "grabs.py": ucb1_that("bytearray(2**30)"),
        "grows.py": ucb1_that(grows),
        "stalls.py": ucb1_that("import time; time.sleep(99)"),
        "slow.py": ucb1_that("import time; time.sleep(0.25)"),
        "parent.py": UCB1.replace("class Ucb", "import helper\nhelper.X\nclass Ucb(helper.X)"),
        "helper.py": LEAVES_A_CHILD + "X = object\n",
    }
    grades = by_name(be.grade(SCENARIO, write_folder(tmp_path, files)))
    assert f"{AT_THE_MISTAKE}: Ucb stopped Python, which crashed" in grades["crashés"].message
    assert f"{AT_THE_MISTAKE}: MemoryError" in grades["grabs"].message
    assert (grades["grows"].status, "of memory" in grades["grows"].message) == ("error", True)
    assert grades["grabs"].failure == grades["grows"].failure == "ran out of memory"
    assert grades["stalls"].message.endswith("got no further in 0.5 s")
    assert grades["slow"].status == grades["parent"].status == "ok"
    assert [linux.status_of(pid) for pid in ids_in(tmp_path)] == [None] * 3


def hanging_folder(folder):
    helper = LEAVES_A_CHILD + "import time\nX = time.sleep(99)\n"
    return write_folder(
        folder, {"a/a.py": "import helper\n" + ucb1_that("helper.X"), "a/helper.py": helper}
    )


@pytest.mark.linux("/proc")
def test_cancelling_leaves_no_process(tmp_path):
    def cancel_once_started(share):
        if (tmp_path / "a" / ".ids").exists():
            raise InterruptedError

    with pytest.raises(InterruptedError):
        be.grade(SCENARIO, hanging_folder(tmp_path), progress=cancel_once_started)
    assert [linux.status_of(pid) for pid in ids_in(tmp_path / "a")] == [None] * 3


@pytest.mark.linux("signals, and /proc")
@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 143), ("SIGKILL", -9)])
def test_ending_the_command_leaves_no_process(tmp_path, warm_python, name, status):
    words = ["-m", "bandit_explorer", "grade", "easy", hanging_folder(tmp_path)]
    variables = os.environ | {"TMPDIR": str(tmp_path)}
    with warm_python.start(*words, env=variables, stdout=1, stderr=2) as command:
        wait_until(lambda: (tmp_path / "a" / ".ids").exists() or command.poll() is not None)
        os.killpg(command.pid, signal.Signals[name])
        assert command.wait(60) == status
    wait_until(lambda: not any(map(linux.is_alive, ids_in(tmp_path / "a"))))


def test_without_forking_the_grades_are_the_same(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(linux, "IS_AVAILABLE", False)
    write_folder(tmp_path, {"random.py": RANDOM, "sleeps.py": ENDLESS["sleeps"]})
    dice, sleeps = be.grade(SCENARIO, tmp_path, time_limit=0.4)
    assert (dice.regret_mean, sleeps.status) == (lab[1]["random"].regret_mean, "timeout")


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"policy": 2}, "policy: Thompson sampling chooses at random"),
        ({"policy": 3}, "policy: must"),
        ({"runs": 0}, "runs: must"),
        ({"time_limit": 0}, "time_limit: must"),
        ({"arguments": 3}, "arguments: must"),
        ({"choose": "a b"}, "choose: must"),
    ],
)
def test_bad_settings_are_refused_before_the_folder_is_read(keywords, words):
    with pytest.raises(be.BanditError, match=words):
        be.grade(SCENARIO, "nowhere", **keywords)
