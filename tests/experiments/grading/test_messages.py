"""A row's message gives the advice that fits its fault, and says what the grading changed."""

from unittest.mock import patch

import pytest

import bandit_explorer as be
from bandit_explorer.experiments.grading import grader
from tests.support.submissions import RANDOM, UCB1, ucb1_that, write_folder

SCENARIO = be.Scenario(
    arms=[be.Bernoulli(0.25), be.Bernoulli(0.75)], policies=[be.Ucb1()], horizon=10, runs=1
)
REPLACED = "It was graded with c = 2, in place of its own default of 1.5."


def taking(parameter, code=UCB1):
    return code.replace("self, arms", f"self, arms, {parameter}")


def recognised(code):
    return code.replace("choose", "select_arm")


FILES = {
    "same": taking("c=2.0"),
    "required": taking("c"),
    "differs": taking("c=1.5"),
    "departs": taking("c=1.5", ucb1_that("return 0", 2)),
    "fails": taking("c=1.5", ucb1_that("t / 0")),
    "lacks": taking("delta"),
    "quotes": ucb1_that("raise type('AnnError', (KeyError,), {})('MemoryError: defines no class')"),
    "no arm": ucb1_that("return 2"),
    "no class": "",
    "no python": "class (",
    "two": UCB1 + RANDOM,
    "typo": recognised(ucb1_that("self.Q", 1)),
    "divides": recognised(ucb1_that("t / 0", 1)),
    "overruns": recognised(ucb1_that("self.pulls[9]", 1)),
    "misfit": recognised(UCB1.replace("+= reward", "+= reward[arm]")),
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {f"{name}.py": code for name, code in FILES.items()}
    folder = write_folder(tmp_path_factory.mktemp("lab"), files)
    with patch.object(grader, "cores", lambda: 1):  # A second core would load the package again.
        return be.grade(SCENARIO, folder, policy=1, arguments={"c": 2})


@pytest.fixture
def said(book):
    return {grade.submission: grade.message for grade in book}


def test_a_replaced_default_is_named_only_if_it_differs(said):
    assert (said["same"], said["required"], said["differs"]) == ("", "", REPLACED)
    assert said["departs"].endswith(f"pulls Arm 2. {REPLACED}")
    assert said["fails"].endswith(f"division by zero. {REPLACED}")


def test_the_report_of_a_wrong_pull_names_the_replaced_default(book, tmp_path):
    be.save_reports(book, tmp_path)
    assert REPLACED in (tmp_path / "departs.html").read_text(encoding="utf-8")


def test_the_remedies_are_those_of_grading(said):
    assert "The student can give delta a default" in said["lacks"]
    assert "in the grading dialog, or with --argument delta=VALUE" in said["lacks"]
    assert "arguments = {" not in said["lacks"]
    assert "--class NAME" in said["two"]


def test_a_failure_is_summed_up_by_its_kind_and_not_by_its_words(book, said):
    expected = {
        "lacks": "needs an argument",
        "two": "has several policies",
        "no class": "has no policy",
        "no python": "is not valid Python",
        "no arm": "chose no valid arm",
        "fails": "divided by zero",
        "quotes": "raised KeyError",
    }
    assert expected.items() <= {(grade.submission, grade.failure) for grade in book}
    assert said["quotes"].endswith("defines no class'")


def test_a_plain_bug_is_not_blamed_on_how_the_methods_are_called(said):
    assert {name for name in said if "Change them to fit" in said[name]} == {"misfit"}
    assert all("round 1: " in said[name] for name in ("typo", "divides", "overruns"))
