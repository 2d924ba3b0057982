"""Several files or sheets as one table."""

import re

import pytest

from bandit_explorer import BanditError, import_table
from tests.support.tables import read, save_workbook, summary

OLD = [("Views", "Sales"), (1000.5, 20.5), (1100.5, 30.5), (900.5, 24)]
NEW = [("Sales", "Views"), (35.5, 1050.5), (40.5, 990.5), (29, 1010.5)]
SALES = [("Old", 3, 25), ("New", 3, 35)]


@pytest.fixture
def files(tmp_path):
    def save(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_text(text.replace(" / ", "\n"), encoding="utf-8")
        return [tmp_path / f"{name}.csv" for name in texts]

    return save


def test_files_add_up_whatever_their_delimiters_titles_and_orders(files):
    found = read(
        *files(
            one="campaign,shown,clicked / Old,1000,40 / Old,1200,48 / Total,2200,88",
            two="May /  / Clicked;Campaign;Shown / 54;New;900 / 66;New;1100",
        )
    )
    assert summary(found) == [("Old", 2200, 0.04), ("New", 2000, 0.06)]
    assert found.notices == [
        "1 row left out (row 1 of 'two'): above the header.",
        "1 row left out (row 4 of 'one'): a row of totals.",
    ]


def test_each_file_may_hold_every_arm(files):
    days = files(monday="arm,y / A,1 / B,2", tuesday="arm,y / A,3 / B,6")
    assert summary(read(*days)) == [("A", 2, 2), ("B", 2, 4)]
    assert summary(read(*days, arm="file")) == [("monday", 2, 1.5), ("tuesday", 2, 4.5)]
    days = files(monday="A,B / 1,2", tuesday="B,A / 6,3")
    assert summary(read(*days, wide=True)) == [("A", 2, 2), ("B", 2, 4)]


def test_a_file_with_no_column_of_arms_is_an_arm_without_its_totals(files):
    tables = files(a="day,y / 1,1 / 2,2 / 3,3 / ,6", b="day,y / 1,4 / 2,6 / Total,10")
    found = read(*tables, reward="y")
    assert summary(found) == [("a", 3, 2), ("b", 2, 5)]
    assert found.notices == [
        "1 row left out (row 5 of 'a'): the sum of the rows above it.",
        "1 row left out (row 4 of 'b'): a row of totals.",
    ]


def test_a_list_of_frames_is_joined_too():
    arms = import_table([{"won": [1, 0]}, {"won": [1, 1]}]).arms
    assert [(arm.name, arm.mean) for arm in arms] == [("Table 1", 0.5), ("Table 2", 1)]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("city,y / Rome,1 / Oslo,2", "Perhaps: --arm file --reward y"),
        ("town,y / Rome,1 / Oslo,2", "the files have different columns: 'a' has 'city', 'y', and"),
        ("city,y / Rome,1 / Rome,2 / Oslo,2,5", "b.csv: row 4 has more cells"),
    ],
)
def test_a_doubt_about_files_names_its_cause(files, other, message):
    with pytest.raises(BanditError, match=re.escape(message)):
        read(*files(a="city,y / Rome,1 / Oslo,2", b=other))


def test_a_bad_cell_is_placed_in_its_file_and_no_file_counts_twice(files):
    a, b = files(a="y / 1 / 2", b="y / 1 / 2 / 3 / about 4")
    with pytest.raises(BanditError, match="row 5 of 'b', 'y': 'about 4' is not a number"):
        read(a, b)
    with pytest.raises(BanditError, match=r"'a\.csv' is given twice"):
        read(a, b, a)


def test_a_sheet_for_each_arm(tmp_path):
    about = [("Author", "Year"), ("Ann", 2024)]
    book = save_workbook(tmp_path / "a.xlsx", About=about, Old=OLD, New=NEW)
    found = read(book, reward="Sales")
    assert summary(found) == SALES
    assert found.notices == ["The sheets 'Old', 'New' were read as one table, not 'About'."]
    with pytest.raises(BanditError, match=r"Perhaps: --arm sheet --reward Sales$"):
        read(save_workbook(book, Old=OLD, New=NEW))
    assert [arm.name for arm in read(book, sheet="Old").arms] == ["Views", "Sales"]
    save_workbook(book, Old=[row[1:] for row in OLD], New=[row[:1] for row in NEW])
    assert summary(read(book)) == SALES


def test_a_copy_of_a_sheet_is_not_counted_again(tmp_path):
    log = [("arm", "y"), *[("A", 1)] * 1100, ("B", 0)]
    book = save_workbook(tmp_path / "a.xlsx", Raw=log, Copy=log)
    assert summary(read(book)) == [("A", 1100, 1), ("B", 1, 0)]
