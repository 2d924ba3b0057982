"""Tables as people save them give the clean table's arms."""

import csv
import gzip
import re
import zipfile

import pytest

from bandit_explorer import BanditError
from bandit_explorer.api.tables import import_table
from bandit_explorer.io.tables.limits import MAX_TABLE_BYTES
from bandit_explorer.io.tables.sources import workbook
from tests.support.tables import as_text, click_log, read, save_workbook, summary

A, B = "Größe, klein", 'Das "Grün"; hell'
AMOUNTS = [(A, 2, 617.5), (B, 2, -0.5)]
LAYOUTS = {
    "long": ([("Sorte", "Umsatz"), (A, 1234.5), (B, -2.25), (A, 0.5), (B, 1.25)], {}, AMOUNTS),
    "wide": ([(A, B), (1234.5, -2.25), (0.5, 1.25)], {}, AMOUNTS),
    "weighted": (
        [("Sorte", "Note", "Anzahl"), (A, 1.5, 3000), (B, 2, 5), (A, 3.5, 1000)],
        {"arm": "Sorte", "reward": "Note", "weight": "Anzahl"},
        [(A, 4000, 2), (B, 5, 2)],
    ),
    "counts": (
        [("Sorte", "clicks", "views"), (A, 40, 3756), (B, 1024, 3694)],
        {},
        [(A, 3756, 40 / 3756), (B, 3694, 1024 / 3694)],
    ),
}
NUMBERS = {
    "plain": str,
    "decimal commas": lambda n: str(n).replace(".", ","),
    "thousands commas": lambda n: f"{n:,}",
    "thousands points": lambda n: f"{n:,}".translate(str.maketrans(",.", ".,")),
    "thousands spaces": lambda n: f"{n:,}".translate(str.maketrans(",.", "\xa0,")),
    "exponents": lambda n: f"{n:.6E}",
    "padded": lambda n: f" {n:.2f} ",
    "accountants": lambda n: f"${n:,}" if n >= 0 else f"(${-n})",
}
every_layout = pytest.mark.parametrize(("rows", "layout", "arms"), LAYOUTS.values(), ids=LAYOUTS)


@every_layout
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends(rows, layout, arms, encoding, tmp_path):
    for delimiter, ending in ((",", "\n"), (";", "\r\n"), ("\t", "\r")):
        text = as_text(rows, delimiter=delimiter, lineterminator=ending)
        (path := tmp_path / "a.csv").write_bytes(text.encode(encoding))
        found = read(path, **layout)
        assert summary(found) == arms
        expected = [True] if encoding == "cp1252" else []
        assert ["not Unicode" in notice for notice in found.notices] == expected


@every_layout
@pytest.mark.parametrize("spell", NUMBERS.values(), ids=NUMBERS)
def test_delimiters_quotes_and_numbers(rows, layout, arms, spell):
    rows = [[cell if isinstance(cell, str) else spell(cell) for cell in row] for row in rows]
    for delimiter in ",;\t|":
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
            text = as_text(rows, delimiter=delimiter, quoting=quoting)
            assert summary(read(text, **layout)) == arms, text


@every_layout
def test_what_a_spreadsheet_leaves_around_a_table(rows, layout, arms, tmp_path):
    width = len(rows[0])
    blank, title = [""] * width, ["Test, spring 2024", *[""] * (width - 1)]
    for changed in (
        [title, blank, *rows[:2], blank, *rows[2:], blank, blank],
        [["", *rows[0]], *([n, *row] for n, row in enumerate(rows[1:]))],
        [[*row, "", ""] for row in rows],
        [["", *row] for row in rows],
        [["sep=;"], *rows],
    ):
        assert summary(read(as_text(changed, delimiter=";"), **layout)) == arms, changed
        book = save_workbook(tmp_path / "a.xlsx", (2, 1), Data=changed)
        assert summary(read(book, **layout)) == arms, changed


def saved_in(encoding, names, folder):
    text = as_text([("arm", "reward"), *((name, n) for n in range(9) for name in names)])
    (path := folder / "a.csv").write_bytes(text.encode(encoding))
    return path


def names_in(path, **options):
    return tuple(arm.name for arm in import_table(path, **options).arms)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (("Crème", "Café"), "cp1252"),
        (("It’s “new”", "Zoë"), "cp1252"),
        (("Красный", "Синий"), "cp1251"),
        (("Żółty", "Łódź"), "cp1250"),
        (("新しい画面", "従来の画面"), "cp932"),
        (("红色按钮", "蓝色按钮"), "cp936"),
        (("Kırmızı", "Yeşil"), "cp1254"),
    ],
)
def test_names_as_excel_saves_them_in_any_language(names, encoding, tmp_path):
    with pytest.warns(UserWarning, match="not Unicode"):
        assert names_in(saved_in(encoding, names, tmp_path)) == names


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (("£5", "5 €"), "cp1252"),
        (("10 µg", "Blå"), "cp1252"),
        (("赤いボタン", "青いボタン"), "cp932"),
        (("빨간색", "파란색"), "cp949"),
    ],
)
def test_too_few_letters_to_tell_the_code_page_leave_the_numbers_right(names, encoding, tmp_path):
    found = read(path := saved_in(encoding, names, tmp_path))
    assert [arm.mean for arm in found.arms] == [4, 4]
    assert "If names look wrong, choose its encoding" in found.notices[0]
    assert names_in(path, encoding=encoding) == names


def test_a_currency_in_the_wrong_code_page_points_to_the_encoding(tmp_path):
    (path := tmp_path / "a.csv").write_bytes("x,y\nA,£1\nB,£2".encode("cp1252"))
    with pytest.raises(BanditError, match="encoding: row 2, 'y': 'Ł1' is not a number"):
        read(path, arm="x", reward="y", encoding="cp1250")


BROWSERS = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko)",
    "Mozilla/5.0 (X11; Linux x86_64; rv:109.0) Gecko/20100101",
)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize("padding", range(400, 440, 8))
def test_signs_in_the_cells_of_long_rows_are_no_delimiters(padding, quoting):
    rows = [("AB"[n % 2], BROWSERS[n % 3 % 2], "x" * padding, n % 4 // 3) for n in range(160)]
    text = as_text([("arm", "browser", "address", "won"), *rows], quoting=quoting)
    assert summary(read(text, arm="arm", reward="won")) == [("A", 80, 0), ("B", 80, 0.5)]


def test_a_quoted_sign_is_no_delimiter_even_without_a_header():
    assert summary(read('A,"x; y",1\nB,"x; z",0', arm=1, reward=3)) == [("A", 1, 1), ("B", 1, 0)]


@pytest.mark.parametrize(("word", "sign"), [(":", ":"), ("Comma", ","), ("\\t", "\t"), (" ", " ")])
def test_a_delimiter_can_be_chosen(word, sign):
    text = as_text([("x;", "y"), ("A;a", 1), ("B;b", 0)], delimiter=sign)
    assert summary(read(text, delimiter=word)) == [("A;a", 1, 1), ("B;b", 1, 0)]


def test_an_accent_far_down_is_still_decoded(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(("x,y\n" + "A,1\n" * 100_000 + "Thé,0").encode())
    assert summary(read(path)) == [("A", 100_000, 1), ("Thé", 1, 0)]


@pytest.mark.parametrize(
    ("text", "mark"), [("x\ty\nA\t1,250\nB\t2", ","), ("x;y\nA;1.250\nB;2", ".")]
)
def test_a_number_that_may_be_a_thousand_is_asked_about(text, mark):
    with pytest.raises(BanditError, match=r"decimal: row 2, 'y': .* may be 1250 or 1\.250"):
        read(text)
    same, other = ("comma", "point") if mark == "," else ("point", "comma")
    assert [read(text, decimal=word).arms[0].mean for word in (same, other)] == [1.25, 1250]
    assert read(f"{text}{mark}5").arms[0].mean == 1.25  # another cell settles it


def test_a_workbook_has_sheets_truth_values_and_its_own_row_numbers(tmp_path):
    log = [("arm", "won"), (1, True), (2, False), (1, None), (1, False)]
    book = save_workbook(tmp_path / "a.xlsx", (3, 0), Notes=[["Read me"]], Log=log, More=log[:3])
    found = read(book)
    assert summary(found) == [("1", 2, 0.5), ("2", 1, 0)]
    assert found.notices == [
        "Only the sheet 'Log' was read, not 'Notes', 'More'.",
        "1 row left out (row 7): no 'won'.",
    ]
    assert summary(read(book, sheet="More")) == [("1", 1, 1), ("2", 1, 0)]
    with pytest.raises(BanditError, match="sheet: 'Mor' is not in the workbook; did you mean"):
        read(book, sheet="Mor")
    assert summary(read(book.rename(tmp_path / "renamed.csv"))) == summary(found)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(as_text(click_log()).encode(), mtime=0), "is not text or a workbook"),
        (b"PK\x03\x04 and no more", "is damaged, or is no workbook"),
        (b"", "is empty"),
    ],
    ids=["compressed", "cut short", "empty"],
)
def test_a_file_that_is_no_table(data, message, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(BanditError, match=re.escape(f"{path}: {message}")):
        read(path)


def test_the_size_limit_holds_for_a_file_and_for_what_a_workbook_unpacks_to(tmp_path, monkeypatch):
    with (path := tmp_path / "a.csv").open("wb") as file:
        file.truncate(MAX_TABLE_BYTES + 1)
    with pytest.raises(BanditError, match="larger than the limit of 256 MB"):
        read(path)
    monkeypatch.setattr(workbook, "MAX_TABLE_BYTES", 2**20)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", bytes(2**20 + 1))
    with pytest.raises(BanditError, match="unpacks to more than the limit of 1 MB"):
        read(path)
