"""The text of a table's cells, read as names and as numbers."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_TEXT
from bandit_explorer.base.typed_numbers import parse_number

MARKS = {"point": ".", "comma": ","}

_TRUTHS = dict.fromkeys(("true", "yes", "wahr", "vrai", "verdadero"), 1.0) | dict.fromkeys(
    ("false", "no", "falsch", "faux", "falso"), 0.0
)
_UNKNOWN = re.compile(r"(?i)|n/?a|n\.a\.|<na>|-?nan|null|\\n|#[\w/]+[!?]?")  # or a formula's error
_NOTHING = re.compile(r"(?i)none|[-–—.?]")  # as a number; as a word, these may mean a loss
_CURRENCY = re.compile(r"[$€£¥₹]")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")  # 1,250 may be a thousand, or one
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,' ’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_TOTAL = r"(?:grand |sub-?)?totals?|sum|summe|gesamt(?:ergebnis)?|total général|totale|totaal|итого"
_MOST_SPELLINGS = 100_000
_APART = "\n"  # between cells that are changed all at once


def name_in(cell: str) -> str:
    """A cell as a name: on one line, and with its accents stored one way."""
    if not (cell.isascii() and cell.isprintable()):
        cell = re.sub(r"[\x00-\x1f\x7f\ufeff\u200b]", " ", unicodedata.normalize("NFC", cell))
    return " ".join(cell.split())


def shortened(name: str) -> str:
    return name if len(name) <= MAX_TEXT else name[: MAX_TEXT - 1] + "…"


def is_unknown(cell: str) -> bool:
    return bool(_UNKNOWN.fullmatch(cell.strip()))


def is_missing(cell: str) -> bool:
    return is_unknown(cell) or bool(_NOTHING.fullmatch(cell.strip()))


def says_total(name: str) -> bool:
    return bool(re.fullmatch(rf"(?i)(?:{_TOTAL}|合计|总计|合計)(?: ?:| \(.*\))?", name))


def may_say_total(name: str) -> bool:
    """Whether a name is that of a summary row, though it could also be an arm's."""
    return says_total(name) or bool(re.fullmatch(r"(?i)(all|overall|average|mean):?", name))


def is_number(cell: str) -> bool:
    try:
        return not math.isnan(number_in(cell, "."))
    except BanditError:
        return False


def number_in(cell: str, mark: str, *, whole: bool = False) -> float:
    """A cell's number, or NaN if it is missing. `mark` is the decimal mark, if that is known."""
    if is_missing(cell):
        return math.nan
    text = _digits(cell)
    if text in _TRUTHS:
        return _TRUTHS[text]
    if is_negative := text.startswith("(") and text.endswith(")"):  # as accountants write it
        text = text[1:-1].strip()
    text, percent = text.removesuffix("%").rstrip(), "%" * text.endswith("%")
    either = _EITHER.fullmatch(text)
    if either and not (mark or whole):
        readings = f"{text.replace(either[1], '')} or {text.replace(',', '.')}"
        raise BanditError(f"{quoted(cell)} may be {readings}; choose point or comma", "decimal")
    if (grouped := _GROUPED.fullmatch(text)) and not (either and either[1] == mark):
        text = text.replace(grouped[1], "")
    try:
        if len(text) > MAX_TEXT or (is_negative and text.startswith(("-", "+"))):
            raise BanditError("")
        number = float(parse_number(text.replace(",", ".") + percent))
    except BanditError:
        raise BanditError(f"{quoted(cell)} is not a number") from None
    return -number if is_negative else number


def _digits(cell: str) -> str:
    text = cell if cell.isascii() else re.sub(r"\s", " ", cell).replace("−", "-")
    return _CURRENCY.sub("", text).strip().lower()


def decimal_mark(cells: Iterable[str]) -> str:
    """The decimal mark that some numbers prove; none if they prove neither, or both."""
    marks = set()
    for text in (_digits(cell).strip("()% ") for cell in cells):
        last = re.fullmatch(r"[-+]?[\d.,' ’]*([.,])\d+(?:e[-+]?\d+)?", text[:MAX_TEXT])
        if last and not _EITHER.fullmatch(text) and text.count(last[1]) == 1:
            marks.add(last[1])
    return marks.pop() if len(marks) == 1 else ""


class BadCell(Exception):
    def __init__(self, position: int, error: BanditError) -> None:
        self.position, self.error = position, error


class NumberColumn:
    """Reads one column's cells. Plain ones go to `float`; any other spelling is read only once."""

    def __init__(self, mark: str, *, whole: bool, doubts_points: bool) -> None:
        """While `mark` is unknown, 1.250 is read as Python would, unless this `doubts_points`."""
        self._mark, self._whole, self._doubts_points = mark, whole, doubts_points
        self._known: dict[str, float] = {}
        self._currencies: set[str] = set()

    def read(self, cells: Sequence[str]) -> Floats:
        """The numbers, with NaN for those missing. Raises `BadCell`."""
        if cells and len(cells[0]) == 1:  # single digits, as in a click log, have a shorter way
            text = ",".join(cells).encode()
            if len(text) == 2 * len(cells) - 1 and text[::2].isdigit():
                return np.asarray(np.frombuffer(text[::2], np.uint8) - ord("0"), float)
        try:
            plain = self._plain(cells)
            known = map(self._known.get, cells, plain) if self._known else plain
            return np.fromiter(map(float, known), float, len(cells))
        except ValueError:
            pairs = enumerate(zip(cells, self._plain(cells), strict=True))
            return np.array([self._one(position, *pair) for position, pair in pairs])

    def _plain(self, cells: Sequence[str]) -> Iterator[str]:
        """The cells as `float` should see them. It must refuse a point that may mark thousands."""
        if self._mark == "," or (self._doubts_points and not self._mark):
            text = _APART.join(cells).replace(".", "?")
            changed = (text.replace(",", ".") if self._mark else text).split(_APART)
            cells = changed if len(changed) == len(cells) else ["?"] * len(cells)
        plain = iter(cells)
        for sign in self._currencies:
            plain = map(str.strip, plain, repeat(f"{sign} \xa0"))
        return plain

    def _one(self, position: int, cell: str, plain: str) -> float:
        try:
            return float(self._known.get(cell, plain))
        except ValueError:
            pass
        try:
            number = number_in(cell, self._mark, whole=self._whole)
            self._currencies.update(_CURRENCY.findall(cell))
            if len(self._currencies) > 1:
                raise BanditError(f"{quoted(cell)} is in another currency than the rows before it")
        except BanditError as error:
            raise BadCell(position, error) from None
        self._mark = self._mark or decimal_mark([cell])
        if len(self._known) < _MOST_SPELLINGS:
            self._known[cell] = number
        return number


class WinColumn:
    """Reads a column of words: 1 for the word that wins, NaN if it is unknown, else 0."""

    def __init__(self, win: str) -> None:
        self._win = name_in(win).casefold()
        self._known: dict[str, float] = {}

    def read(self, cells: Sequence[str]) -> Floats:
        for cell in set(cells).difference(self._known):
            won = name_in(cell).casefold() == self._win
            self._known[cell] = math.nan if is_unknown(cell) and not won else float(won)
        if len(self._known) > _MOST_SPELLINGS:
            raise BanditError("is for a column of a few words, and this one has thousands", "win")
        return np.fromiter(map(self._known.__getitem__, cells), float, len(cells))

    def words(self, reward: float) -> list[str]:
        return sorted({name_in(cell) for cell, paid in self._known.items() if paid == reward})
