"""Finding submissions, ranking them, and the gradebook as a table."""

import csv
import math
import os
import subprocess
import sys
import time

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.experiments.grading import messages, submissions
from bandit_explorer.experiments.grading.gradebook import Grade, Gradebook, Status, ranked
from bandit_explorer.experiments.grading.student_names import student_names
from bandit_explorer.experiments.grading.submissions import Submission, find_submissions
from bandit_explorer.io.grading.gradebook_file import write_gradebook
from bandit_explorer.simulation.confined.meter import Meter
from tests.support.leaderboards import gradebook
from tests.support.submissions import always, write_folder


def test_a_platforms_download_gives_one_name_for_each_student(tmp_path):
    litter = ["__MACOSX/._Ann.py", "._Ann.py", ".DS_Store", ".ipynb_checkpoints/a.ipynb"]
    code = ["bo.py", "bo.ipynb", "bo/x.py", "Ann Lee.PY", "A\u0301da.py", "J. R. Doe/a/b.py"]
    others = ["cy.tar.gz", "di.pdf", "__pycache__/a.pyc"]
    write_folder(tmp_path, dict.fromkeys([*litter, *code, *others], ""))
    found, skipped = find_submissions(tmp_path)
    names = ["\u00c1da", "Ann Lee", "bo", "bo.ipynb", "bo.py", "cy", "J. R. Doe"]
    assert ([each.name for each in found], skipped) == (names, ["di.pdf"])


@pytest.mark.linux("names that are any bytes")
def test_names_that_are_not_utf_8_stay_readable_and_apart(tmp_path):
    write_folder(tmp_path, {os.fsdecode(b"Zo\xeb.py"): "", "Zoë.py": "", "a\nb.py": ""})
    found, _ = find_submissions(tmp_path)
    assert [each.name for each in found] == ["a b", "Zoë.py", "Zoë.py (2)"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("missing", "cannot be read"),
        ("empty", "has no .py file"),
        ("lab.zip", "unpack it first"),
        ("full", "has 3 submissions, and at most 2"),
    ],
)
def test_a_folder_that_cannot_be_graded_is_refused(tmp_path, monkeypatch, name, words):
    monkeypatch.setattr(submissions, "MAX_SUBMISSIONS", 2)
    files = ["empty/notes.txt", "lab.zip", "full/a.py", "full/b.py", "full/c.py"]
    with pytest.raises(be.BanditError, match=words):
        find_submissions(write_folder(tmp_path, dict.fromkeys(files, "")) / name)


def test_equal_regrets_share_a_rank():
    regrets = [5, 0.1 + 0.2, None, 0.3, 0.3001, 0, 5]
    grades = ranked([Grade("", Status.OK, regret_mean=regret) for regret in regrets])
    assert [grade.rank for grade in grades] == [5, 2, None, 2, 4, 1, 5]


def test_wrong_code_has_a_rank_in_the_gradebook_but_no_place_before_the_class():
    grades = [
        Grade("wrong", Status.DEPARTS, regret_mean=1),
        Grade("wrong, with the variant's regret", Status.DEPARTS, regret_mean=2),
        Grade("variant", Status.DEPARTS, regret_mean=2, is_variant=True),
        Grade("right", Status.OK, regret_mean=2),
        Grade("right, with other ties", Status.OK, regret_mean=3),
    ]
    book = gradebook(grades)
    assert [grade.rank for grade in book] == [1, 2, 2, 2, 5]
    assert book.places == {"variant": 1, "right": 1, "right, with other ties": 3}


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        ("No such file: '/home/a b/lab/x.csv'", "No such file: 'x.csv'"),
        (r"No such file: 'C:\\Users\\Ann Lee\\x.csv'", "No such file: 'x.csv'"),
        ("no 'a' in 'numpy' (/usr/lib/numpy/__init__.py)", "no 'a' in 'numpy' (__init__.py)"),
        ("see /var/lab/x.py now", "see x.py now"),
        ("unsupported operand type(s) for /: 'a' and 'b'", None),
        ("sum(x)/n/2 or a / b / c", None),
    ],
)
def test_a_message_loses_its_folders_and_nothing_else(tmp_path, problem, expected):
    message = messages.of_error(be.BanditError(problem), Submission("a", tmp_path / "a.py"))
    assert message == (expected or problem)


def test_a_spreadsheet_gets_names_and_messages_as_text(tmp_path):
    names = ["=1+1", "Zoë, Ö", "007", "3-4", "12e5", "20231234"]
    grades = [Grade(name, Status.OK, regret_se=math.nan, message="@SUM(A1)") for name in names]
    write_gradebook(Gradebook(be.load("easy"), "", tuple(grades), ()), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfsubmission,")
    _, *rows = csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row[0] for row in rows] == ["'=1+1", "Zoë, Ö", "'007", "'3-4", "'12e5", "20231234"]
    assert rows[0][1:] == ["ok", "", "", "", "", "", "'@SUM(A1)"]


def test_the_command_prints_and_saves_the_gradebook(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    arms = [be.Bernoulli(0.25), be.Bernoulli(0.75)]
    be.save(be.Scenario(arms=arms, policies=[be.Ucb1()], horizon=10), "lab.toml")
    noisy = always("print('noise') or 0").replace("def choose", "def go")
    write_folder(tmp_path / "lab", {"=Zoë.py": noisy, "b.pdf": ""})
    words = "grade lab.toml lab --policy 1 --runs 2 --choose go --class Dice -o out.csv"
    assert main(words.split()) == 0
    printed = capfd.readouterr()
    assert printed.out.splitlines() == [
        "submission,status,rank,regret_mean,regret_se,departs_run,departs_round,message",
        "'=Zoë,departs,1,5.0,0.0,1,2,"
        '"In round 2 of run 1 it pulled Arm 1, where UCB1 pulls Arm 2"',
    ]
    assert printed.err.endswith("and not: b.pdf\n")
    assert "noise" not in printed.err
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig") == printed.out


def test_the_help_says_that_it_is_no_sandbox(capsys):
    with pytest.raises(SystemExit):
        main(["grade", "--help"])
    assert "This is no sandbox" in " ".join(capsys.readouterr().out.split())


@pytest.mark.linux("affinity, and /proc")
def test_waiting_for_a_core_is_not_charged():
    """Four busy processes share one core, so together they are charged the clock's time at most."""
    core = {min(os.sched_getaffinity(0))}
    spinning = [subprocess.Popen([sys.executable, "-Sc", "while 1: pass"]) for _ in range(4)]
    try:
        for process in spinning:
            os.sched_setaffinity(process.pid, core)
        start = time.monotonic()
        meters = [Meter(process.pid, []) for process in spinning]
        charged = 0
        while charged < 0.2:
            time.sleep(0.02)
            charged = sum(meter.read().seconds for meter in meters)
        rounding = 4 * 0.02
        assert charged <= time.monotonic() - start + rounding
    finally:
        for process in spinning:
            process.kill()
            process.wait()


def test_moodles_additions_are_dropped_as_far_as_the_names_stay_apart():
    expected = {
        "Ada Lovelace_123456_assignsubmission_file_": "Ada Lovelace",
        "Al_an Turing_7_assignsubmission_onlinetext": "Al_an Turing",
        "Wei Li_1_assignsubmission_file_": "Wei Li (1)",
        "Wei Li_2_assignsubmission_file_": "Wei Li (2)",
        "Bo_3_assignsubmission_file_ucb": "Bo (ucb)",
        "Bo_3_assignsubmission_file_arms": "Bo (arms)",
        "Cy_4_assignsubmission_file_": "Cy (4)",
        "Cy": "Cy",
        "lab_2_final": "lab_2_final",
    }
    assert student_names(list(expected)) == expected
