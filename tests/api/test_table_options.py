"""Every flag of `import`, and every keyword of `import_table`, changes the result or is refused."""

import argparse
import inspect
import warnings

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.cli.import_command import import_options
from tests.support.tables import as_text, save_workbook

ROWS = [
    ("user", "ad", "städte", "won", "größe", "n"),
    (1, "Aé", "Rom", 1, 0, 2),
    (1, "Aé", "Rom", 0, 0, 3),
    (2, "B", "Oslo", 1, 1, 4),
    (3, "B", "Rom", 0, 1, 5),
    (4, "C", "Oslo", "", 1, 6),
    (5, "C", "Oslo", "1.000", 0, 7),
]
LONG, WIDE = {"arm": "ad", "reward": "won"}, {"wide": True}
# For each option, a value that is not the one which the table implies.
VALUES = {
    "arm": 3,
    "reward": "größe",
    "weight": "n",
    "out_of": "n",
    "failures": "n",
    "win": "0",
    "wide": True,
    "columns": ["größe", "n"],
    "unit": "user",
    "empty": "zero",
    "top": 2,
    "sheet": "Second",
    "header": 2,
    "decimal": "comma",
    "encoding": "cp1251",
    "delimiter": ";",
    "label": "städte",
    "features": ["n"],
    "cuts": [3],
    "replay": True,
}


@pytest.fixture(params=["text", "workbook", "stored numbers", "frame"])
def table(request, tmp_path):
    stored = [[1 if cell == "1.000" else cell for cell in row] for row in ROWS]
    if request.param == "frame":
        return {name: cells for name, *cells in zip(*stored, strict=True)}
    if request.param == "text":
        (path := tmp_path / "a.csv").write_text(as_text(ROWS), encoding="utf-8")
        return path
    rows = ROWS if request.param == "workbook" else stored
    return save_workbook(tmp_path / "a.xlsx", First=rows, Second=rows[:-2])


def test_no_option_is_missing_here():
    parser = argparse.ArgumentParser()
    import_options(parser.add_argument)
    assert vars(parser.parse_args(["a.csv"])).keys() == {"table", "output", *VALUES}
    assert inspect.signature(be.import_table).parameters.keys() == {"table", "progress", *VALUES}


def arms_from(table, options):
    try:
        with warnings.catch_warnings(action="ignore"):
            return be.import_table(table, **options).arms
    except be.BanditError:
        return None


def flags(options):
    for key, value in options.items():
        yield f"--{key.replace('_', '-')}"
        if value is not True:
            yield from map(str, value if isinstance(value, list) else [value])


@pytest.mark.parametrize("usual", [LONG, WIDE], ids=["long", "wide"])
def test_each_option_changes_the_arms_or_is_refused(table, usual, tmp_path):
    before = arms_from(table, usual)
    assert before
    for key in VALUES.keys() - usual.keys() | {"arm", "reward"}:
        options = usual | {key: VALUES[key]}
        after = arms_from(table, options)
        assert after != before, key
        if not isinstance(table, dict):
            output = tmp_path / f"{key}.toml"
            status = main(["import", str(table), "-o", str(output), *flags(options)])
            assert (be.load(output).arms if status == 0 else None) == after, key


def test_an_option_of_another_kind_of_table_is_refused_by_name(table):
    serves = {".csv": {"encoding", "delimiter"}, ".xlsx": {"sheet"}}
    own = serves.get(getattr(table, "suffix", ""), set())
    for key in {"sheet", "encoding", "delimiter"} - own:
        with pytest.raises(be.BanditError, match=f"{key}: is for "):
            be.import_table(table, **LONG, **{key: VALUES[key]})
