"""A column has one decimal mark, and a few stray cells never multiply the others."""

import random

import pytest

from bandit_explorer import BanditError, import_table
from bandit_explorer.io.tables.means import read_means
from bandit_explorer.io.tables.sources import source
from tests.support.tables import as_text, read, save_workbook, summary


def mean_of(cells, delimiter="\t", **options):
    rows = [("arm", "y"), *(("A", cell) for cell in cells), ("B", 7), ("B", 8)]
    return read(as_text(rows, delimiter=delimiter), **options).arms[0].mean


@pytest.mark.parametrize("note", ["ok", "1,5"])
def test_a_stored_number_is_never_read_as_text(note, tmp_path):
    rewards = [1.125, 2.375, "2,5", 3.125, 1.875]
    rows = [("arm", "y", "note"), *((arm, y, note) for y in rewards for arm in "AB")]
    book = save_workbook(tmp_path / "a.xlsx", Log=rows)
    frame = {name: cells for name, *cells in zip(*rows, strict=True)}
    for decimal in (None, "comma", "point"):
        options = {"arm": "arm", "reward": "y", "decimal": decimal}
        assert summary(read(book, **options)) == [("A", 5, 2.2), ("B", 5, 2.2)]
    with pytest.warns(UserWarning, match="other decimal mark"):
        assert import_table(frame, **options).arms[0].mean == 2.2


def test_text_and_a_stored_number_that_look_alike_stay_apart(tmp_path):
    rows = [("arm", "y"), ("A", "1.125"), ("B", 1.125), ("A", "1.125"), ("B", 1.125)]
    found = read(save_workbook(tmp_path / "a.xlsx", Log=rows), decimal="comma")
    assert summary(found) == [("A", 2, 1125), ("B", 2, 1.125)]


@pytest.mark.parametrize(
    ("cells", "mean"),
    [
        (["1.403", "1.4", "2.35"], 5.153 / 3),
        (["1,403", "1,4", "2,35"], 5.153 / 3),
        (["12,50", "1.250,00", "2.000"], 3262.5 / 3),
        (["2.000", "1.234,5"], 3234.5 / 2),
        (["250.000", "1.250.000", "2.250.000"], 1_250_000),
        (["1.5", "2,5"], 2),
        (["1.125", "2.375"], 1.75),
    ],
)
def test_the_other_cells_settle_a_doubtful_one(cells, mean):
    assert mean_of(cells) == pytest.approx(mean, rel=1e-14)


@pytest.mark.parametrize(
    "cells",
    [
        ["1.403", "2.375", "2,5"],
        ["1,403", "2,375", "2.5"],
        ["1.403", "2,5"],
        ["1.403", *["2,5"] * 50],
        ["1,403", *["2.5"] * 50],
        ["1.403", "1.4", "2.35", "2,5"],
        ["1.403", "1.4", "1.250,5"],
        ["1.403", "1.4", "2,5"],
        ["1.403"] * 1200 + ["2,5"],
        ["2,5"] + ["1"] * 1200 + ["1.403"] * 3,
        ["1.4"] * 1200 + ["1,4", "1,403"],
    ],
    ids=range(11),
)
def test_two_readings_are_asked_about_wherever_the_cells_stand(cells):
    with pytest.raises(BanditError, match=r"decimal: row \d+, 'y': .* may be 1403 or 1\.403"):
        mean_of(cells)


def test_another_column_multiplies_no_reward():
    text = as_text([("arm", "y", "note"), *[("A", 1.125, "1,5"), ("B", 2.375, "1,5")] * 2])
    with pytest.raises(BanditError, match=r"may be 1125 or 1\.125"):
        read(text, reward="y")
    assert read(text, reward="y", decimal="point").arms[0].mean == 1.125


def test_pasted_means_follow_the_same_rule():
    with pytest.raises(BanditError, match=r"value 1: '1\.403' may be 1403 or 1\.403"):
        read_means("1.403\n2.375\n2,5")


def test_one_stray_cell_anywhere_gives_the_right_mean_or_a_question(monkeypatch):
    monkeypatch.setattr(source, "_CHUNK_ROWS", 5)
    chance = random.Random(4)
    for _ in range(200):
        mark, stray = chance.sample(".,", 2)
        numbers = [chance.randint(1000, 3999) / 1000 for _ in range(chance.randint(2, 30))]
        spelling = chance.choice(["{:.3f}", "{}"])
        cells = [spelling.format(number).replace(".", mark) for number in numbers]
        cells.insert(chance.randint(0, len(cells)), f"2{stray}5")
        mean = pytest.approx((sum(numbers) + 2.5) / len(cells))
        assert mean_of(cells, decimal=mark) == mean
        try:
            found, field = mean_of(cells, chance.choice(",;\t")), "decimal"
        except BanditError as error:
            field = error.field
        else:
            assert found == mean, cells
        assert field == "decimal", cells
