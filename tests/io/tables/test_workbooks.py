"""What a workbook has that text has not: merged cells, formulas, formats and hidden rows."""

import re
import zipfile
from contextlib import contextmanager

import pytest
import xlsxwriter

from bandit_explorer import BanditError
from tests.support.tables import read, summary

ROWS = [("arm", "y"), ("A", 1), ("B", 2), ("A", 3), ("B", 4)]
MEANS = [("A", 2, 2), ("B", 2, 3)]
ODS = 'xmlns:{0}="urn:oasis:names:tc:opendocument:xmlns:{0}:1.0"'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


@contextmanager
def editing(path, rows=ROWS):
    """A sheet whose table starts in B2, so that no position is right by chance."""
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Empty").hide()
        sheet = book.add_worksheet("Log")
        sheet.activate()
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 1, row)
        yield book, sheet


def save_ods(path, rows, manifest=""):
    spaces = " ".join(map(ODS.format, ("office", "table", "text")))
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr(
            "META-INF/manifest.xml",
            f"<manifest:manifest {ODS.format('manifest')}><manifest:file-entry>{manifest}"
            "</manifest:file-entry></manifest:manifest>",
        )
        package.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Log">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_row(cells, attributes=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    return f"<table:table-row {attributes}>{''.join(map(cell.format, cells))}</table:table-row>"


@pytest.mark.parametrize("names", [("A", "B"), (10, 20)])
def test_a_name_that_is_merged_downwards_holds_for_each_row(path, names):
    rows = [("arm", "won"), *(("", won) for won in (1, 0, 0, 0, 0, 1, 1, 1))]
    with editing(path, rows) as (_, sheet):
        sheet.merge_range("B1:C1", "A title across the table")
        sheet.merge_range("B3:B6", names[0])
        sheet.merge_range("B7:B10", names[1])
    assert summary(read(path)) == [(str(names[0]), 4, 0.25), (str(names[1]), 4, 0.75)]


def test_a_reward_that_is_merged_is_not_counted_twice(path):
    with editing(path) as (_, sheet):
        sheet.merge_range("C3:C4", 1)
    with pytest.raises(BanditError, match="row 4, 'y': '1' is merged with the cell above"):
        read(path)


@pytest.mark.parametrize("stored", [0, ""])
@pytest.mark.parametrize("cells", [["C4"], ["B4"], ["C3", "C4", "C5", "C6"]])
def test_a_formula_with_no_stored_value_is_named(path, stored, cells):
    with editing(path) as (_, sheet):
        for cell in cells:
            sheet.write_formula(cell, "=1+1", None, stored)
    for layout in ({}, {"arm": "arm", "reward": "y"}):
        with pytest.raises(BanditError, match="is a formula with no stored value"):
            read(path, **layout)


def test_formulas_with_values_are_read_and_others_matter_only_where_they_are_used(path):
    with editing(path) as (_, sheet):
        sheet.write_formula("C3", "=1-1", None, 0)
        sheet.write_formula("C5", "=2+2", None, 4)
        sheet.write("B7", "Total")
        sheet.write_formula("C7", "=SUM(C3:C6)", None, "")
    found = read(path)
    assert summary(found) == MEANS
    assert "formulas with no stored value in 1 row (row 7)" in found.notices[0]


def test_hidden_rows_are_named(path, tmp_path):
    with editing(path) as (_, sheet):
        for row in (3, 4, 30):
            sheet.set_row(row, options={"hidden": True})
    rows = [ods_row(()), *map(ods_row, ROWS)]
    rows[3:5] = [ods_row(row, 'table:visibility="filter"') for row in ROWS[2:4]]
    for book in (path, save_ods(tmp_path / "a.ods", rows)):
        found = read(book)
        assert summary(found) == MEANS
        assert "has 2 hidden rows (rows 4, 5). Hidden rows are counted" in found.notices[0]


@pytest.mark.parametrize(
    ("value", "style", "message"),
    [
        (1.7e9, "[h]:mm:ss", "row 4 has a number that is formatted as a duration"),
        (0.5, "[h]:mm:ss", "row 4, 'y': '12:00:00' is formatted as a duration"),
        (45000, "yyyy-mm-dd", "row 4, 'y': '2023-03-15' is formatted as a date"),
    ],
)
def test_a_reward_that_is_formatted_as_a_time_is_named(path, value, style, message):
    with editing(path) as (book, sheet):
        sheet.write_number("C4", value, book.add_format({"num_format": style}))
    with pytest.raises(BanditError, match=re.escape(message)):
        read(path)


def test_an_encrypted_workbook_is_named(path, tmp_path):
    start, stream = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "EncryptedPackage".encode("utf-16-le")
    path.write_bytes(start + bytes(1016) + stream)
    locked = "<manifest:encryption-data></manifest:encryption-data>"
    for book in (path, save_ods(tmp_path / "a.ods", [], locked)):
        with pytest.raises(BanditError, match="is encrypted with a password"):
            read(book)
