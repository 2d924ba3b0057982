"""`import_table` and the `import` command."""

import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.api.notices import AssumptionWarning
from bandit_explorer.api.tables import import_table
from bandit_explorer.cli import main
from tests.support.tables import HEADLINES, as_text, click_log, patients, save_workbook

MANUAL = (Path(__file__).parents[2] / "docs" / "your-data.md").read_text(encoding="utf-8")
COLUMNS = {"ad": ["A", "B", "A", None, "B"], "paid": np.array([1, 0, 0, 1, np.nan])}


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := Path("clicks.csv")).write_text(as_text(click_log()), encoding="utf-8")
    return path


def test_the_command_writes_a_scenario_that_opens_without_the_table(log, capsys):
    with log.open("a", encoding="utf-8") as file:
        file.write("7,=1+1,1\n8,A,\n")
    assert main(["import", "clicks.csv", "-o", "a.toml"]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines() == [
        "arm,kind,observations,mean",
        *(f"{arm},bernoulli,{views},{clicks / views}" for arm, clicks, views in HEADLINES),
        "'=1+1,bernoulli,1,1.0",
    ]
    assert err == "1 row left out (row 14953): no 'clicked'.\n"
    with pytest.warns(UserWarning, match="1 row left out"):
        scenario = import_table(log)
    log.unlink()
    assert be.load("a.toml") == scenario


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("import clicks.csv -o clicks.csv", "is the name of a table"),
        ("import clicks.csv -o a.toml --out-of view", "--out-of: there is no column 'view'"),
        ("import clicks.csv -o a.toml --arm user_id", "--arm: 'user_id' has 14,950 different"),
        ("import clicks.csv -o a.toml --encoding klingon", "--encoding: 'klingon' is unknown"),
        ("import clicks.csv -o a.toml --encoding hex", "--encoding: 'hex' is unknown"),
        ("import clicks.csv -o a.toml --encoding utf-16", "--encoding: the text is not all"),
        ("import clicks.csv -o a.toml --sheet 1", "--sheet: is for workbooks"),
        ("import clicks.csv -o a.toml --decimal dot", "--decimal: 'dot' is unknown"),
        ("import clicks.csv -o a.toml --delimiter ab", "--delimiter: must be one sign"),
        ("import clicks.csv -o a.toml --empty 0", "--empty: must be skip or zero"),
        ("import nothing.csv -o nowhere/a.toml", "its folder does not exist"),
        ("import nothing.csv -o .", "is not an ordinary file"),
        ("import data -o ./data", "is the name of a table"),
        ("import nothing.csv -o a.toml", "nothing.csv: cannot be read"),
        ("compare clicks.csv", "clicks.csv: is a table; make a scenario of it first"),
    ],
)
def test_a_refusal_names_the_flag_and_writes_nothing(log, capsys, words, message):
    before = log.read_bytes()
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


def test_a_long_tail_is_said_to_break_an_assumption(tmp_path, capsys):
    rows = [("ad", "paid"), *[("A", 1), ("B", 2)] * 50, ("A", 1000)]
    (path := tmp_path / "a.csv").write_text(as_text(rows), encoding="utf-8")
    with pytest.warns(AssumptionWarning, match="assumes σ = 140") as caught:
        import_table(path)
    assert main(["import", str(path)]) == 0
    assert capsys.readouterr().err.splitlines() == [f"warning: {each.message}" for each in caught]


def test_a_lesson_is_not_replaced(log, capsys):
    Path("lesson.toml").write_text(text := 'version = 1\n[[pages]]\nlayout = "text"\n')
    assert main(["import", "clicks.csv", "-o", "lesson.toml"]) == 2
    assert "is a lesson" in capsys.readouterr().err
    assert Path("lesson.toml").read_text() == text


def test_a_scenario_that_an_editor_saved_as_text_is_no_table(tmp_path):
    be.save(be.load("easy"), path := tmp_path / "easy.toml.txt")
    assert be.load(path) == be.load("easy")


class Frame:
    """All that some libraries' DataFrames have in common."""

    columns = tuple(COLUMNS)
    __getitem__ = staticmethod(COLUMNS.__getitem__)


@pytest.mark.parametrize("frame", [COLUMNS, Frame()])
def test_a_frame_is_read_as_its_file_would_be(frame):
    with pytest.warns(UserWarning, match="left out") as notices:
        arms = import_table(frame).arms
    assert arms == (be.Bernoulli(0.5, name="A"), be.Bernoulli(0, name="B"))
    assert [str(notice.message)[-10:] for notice in notices] == [": no 'ad'.", "no 'paid'."]


def test_a_frames_index_may_hold_the_arms():
    counts = {"clicks": [1, 3], "views": [4, 4]}
    grouped = SimpleNamespace(
        index=SimpleNamespace(names=["ad"]),
        reset_index=lambda allow_duplicates: {"ad": ["A", "B"], **counts},
    )
    assert [(a.name, a.mean) for a in import_table(grouped).arms] == [("A", 0.25), ("B", 0.75)]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (3, {}, "table: must be a path, a DataFrame or a dict of columns"),
        ({"a": 1}, {}, "table: must have a list of cells for 'a'"),
        ({"A": [0, 1, 1], "B": [1, 1, 0]}, {}, "Perhaps: wide=True"),
        (COLUMNS, {"wide": "yes"}, "wide: must be true or false"),
        (COLUMNS, {"columns": "ad"}, "columns: must be a list"),
        (COLUMNS, {"top": "all"}, "top: must be a number"),
        (COLUMNS, {"header": -1}, "header: must be a whole number"),
        (COLUMNS, {"arm": ["ad"]}, "arm: must be a heading"),
        (COLUMNS, {"progress": True}, "progress: must be a function"),
    ],
)
def test_a_bad_argument_is_named(table, options, message):
    with pytest.raises(be.BanditError, match=re.escape(message)):
        import_table(table, **options)


def test_progress_rises_and_may_stop_the_import(log):
    shares = []
    import_table(log, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[0] < 0.1 < 0.9 < shares[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        import_table(log, progress=lambda share: 1 / 0)


def test_the_examples_of_the_manual_run(log, capsys, monkeypatch):
    doses = [[age, weight, age * 0.7] for age, weight, *_ in patients(40)[1:]]
    Path("patients.csv").write_text(as_text([["age", "weight", "dose"], *doses]), encoding="utf-8")
    Path("days.csv").write_text("day,A,B\n1,0,1\n2,1,0\n3,0,1\n", encoding="utf-8")
    save_workbook("totals.xlsx", Sheet=[("headline", "clicks", "views"), *HEADLINES])
    lines = re.search(r"```sh\n(.*?)```", MANUAL, re.DOTALL)[1].splitlines()
    youngest = sum(age < 30 for age, _, _ in doses)
    rows = ["D,bernoulli,3737,"] * 2 + [f"under 21,bernoulli,{youngest},", "B,bernoulli,3,0.666"]
    for line, row in zip(lines, rows, strict=True):
        assert main(shlex.split(line)[1:]) == 0
        assert f"\n{row}" in capsys.readouterr().out
    monkeypatch.setattr(be, "import_table", import_table, raising=False)
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], made := {})
    assert [arm.mean for arm in made["ratings"].arms] == [4.5, 3]
