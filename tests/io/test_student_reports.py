"""Each student's report has their own numbers, and names no one else."""

import html
import math
import re
from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.experiments.grading import marking
from bandit_explorer.experiments.grading.gradebook import Grade, Status
from bandit_explorer.presentation.charts.leaderboard.from_grades import leaderboard_of
from bandit_explorer.simulation.tape import Tape
from tests.support.leaderboards import LAB, NAMES, gradebook, gradebook_of, mixed_gradebook
from tests.support.submissions import UCB1, ucb1_that, write_folder


def words(path):
    markup = path.read_text(encoding="utf-8").partition("</style>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def test_a_report_names_its_student_as_text_and_no_one_else(tmp_path):
    paths = be.save_reports(mixed_gradebook(), tmp_path / "reports")
    assert sorted(paths) == sorted((tmp_path / "reports").iterdir())
    for name, path in zip(NAMES, paths, strict=True):
        text = path.read_text(encoding="utf-8")
        assert [each for each in NAMES if html.escape(each) in text] == [name]
        assert "<b>" not in text
        assert "nowhere" not in text


def test_an_error_in_a_classmates_file_does_not_name_them(tmp_path):
    message = "In Lee.py, line 7, imported by Ann Lee.py and 7.py: NameError"
    grades = [Grade(name, Status.ERROR, message=message) for name in ("Ann Lee", "Lee", "7")]
    path, *_ = be.save_reports(gradebook(grades), tmp_path)
    other = "[another submission].py"
    assert f"In {other}, line 7, imported by Ann Lee.py and {other}: NameError" in words(path)


def test_a_report_has_the_rank_the_references_and_the_quartiles(tmp_path):
    book = gradebook_of(9)
    regrets = sorted(grade.regret_mean for grade in book)
    text = words(be.save_reports(book, tmp_path)[0])
    assert f"Your rank is {regrets.index(book[0].regret_mean) + 1} of 9" in text
    assert "UCB1 6.00 ± 0.50" in text
    for name, place in (("lower quartile", 2), ("median", 4), ("upper quartile", 6)):
        shown = re.search(rf"class's {name} ([\d.]+)", text)[1]
        assert float(shown) == pytest.approx(regrets[place], rel=0.005)


def test_a_small_class_has_no_quartiles(tmp_path):
    assert "median" not in words(be.save_reports(gradebook_of(4), tmp_path)[0])


def test_names_that_a_file_system_would_confuse_get_a_file_each(tmp_path):
    names = ["ann", "Ann", "a:b", "a?b", "é" * 126, "é" * 125]
    paths = be.save_reports(mixed_gradebook(names), tmp_path)
    assert len({path.name.casefold() for path in paths}) == 6
    assert all(
        f"Report for {name} " in words(path) for name, path in zip(names, paths, strict=True)
    )


def test_reports_stay_out_of_the_graded_folder(tmp_path):
    with pytest.raises(be.BanditError, match="keep the reports apart"):
        be.save_reports(replace(mixed_gradebook(), folder=str(tmp_path)), tmp_path / "reports")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.usefixtures("one_grader")
def test_a_variant_and_a_lone_function_are_told_what_they_are(tmp_path, monkeypatch):
    monkeypatch.setattr(marking, "_ROUNDS_AT_ONCE", 2 * LAB.horizon)
    auer = UCB1.replace("sum(self.pulls) + 1", "sum(self.pulls)")
    in_last_run = auer.replace("    def choose(self):", "    def right(self):") + (
        "    def choose(self):\n        return (self.right() + (self.totals == LAST)) % 3\n"
    )
    arms = [be.Gaussian(0.3, 1), be.Gaussian(0.5, 1), be.Gaussian(0.4, 1)]
    scenario = replace(LAB, arms=arms, runs=10)
    files = {
        "Auer.py": auer.replace("choose", "select_arm"),
        "Function.py": "def choose(pulls):\n    return 0\n",
        "Late.py": f"LAST = {first_rewards(scenario, 10)}\n{in_last_run}",
        "Right.py": UCB1,
    }
    book = be.grade(scenario, write_folder(tmp_path / "lab", files), 1)
    assert [grade.status for grade in book] == ["departs", "error", "departs", "ok"]
    assert [grade.is_variant for grade in book] == [True, False, False, False]
    assert book[2].departure == book[0].departure
    variant, function, *_ = map(words, be.save_reports(book, tmp_path / "reports"))
    for text in (variant, book[0].message):
        assert "matches UCB1 in every run if t counts the pulls so far" in text
    assert "wrong" not in variant
    assert ".." not in variant
    assert "could not be run" in function
    assert "Write a class with" in function
    lenient = be.grade(scenario, tmp_path / "lab", 1, either_t=True)
    assert [grade.status for grade in lenient] == ["ok", "error", "departs", "ok"]
    assert "if t counts the pulls so far" in lenient[0].message


def first_rewards(scenario, run):
    reward = Tape(scenario.environment, scenario.seed, run).reader()
    return [float(reward(arm, 1, arm + 1)) for arm in range(len(scenario.arms))]


@pytest.mark.usefixtures("one_grader")
def test_the_command_writes_the_leaderboard_and_the_right_numbers(tmp_path, qapp, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sure = replace(LAB, arms=[be.Bernoulli(0), be.Bernoulli(1)])
    be.save(sure, "lab.toml")
    write_folder(tmp_path / "lab", {"Ximena.py": UCB1, "Oyelaran.py": ucb1_that("return 0", 4)})
    command = ["grade", "lab.toml", "lab", "--policy", "1", "--reports", "reports"]
    assert main([*command, "-o", "board.svg", "--no-names"]) == 0
    be.save_figure(be.grade(sure, "lab", 1), "expected.svg", names=False)
    assert (tmp_path / "board.svg").read_bytes() == (tmp_path / "expected.svg").read_bytes()
    report = words(tmp_path / "reports" / "Oyelaran.html")
    assert "In round 4 of run 1" in report
    first, second = math.sqrt(2 * math.log(4)), math.sqrt(math.log(4))
    assert f"Arm 1 (0 in code) 1 0.000 {first:.3f} {first:.3f} you pulled this" in report
    assert f"Arm 2 (1 in code) 2 1.000 {second:.3f} {1 + second:.3f} right" in report
    assert "mean + sqrt(2*log(t)/N)" in report
    assert "t = 4." in report
    assert "rank" not in report
    assert "and matches UCB1" in words(tmp_path / "reports" / "Ximena.html")


def test_a_moodle_name_is_tidied_for_readers_and_kept_for_files(tmp_path):
    submission = "Ada Lovelace_123456_assignsubmission_file_"
    book = mixed_gradebook([submission, *NAMES[1:]])
    report, *_ = be.save_reports(book, tmp_path)
    assert report.name == f"{submission}.html"
    assert words(report).startswith("Report for Ada Lovelace 2 arms")
    assert "Ada Lovelace" in [entry.name for entry in leaderboard_of(book).entries]
