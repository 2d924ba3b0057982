"""A table's cells, read as names and as numbers."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_TEXT
from bandit_explorer.base.typed_numbers import parse_number

MARKS = {"point": ".", "comma": ","}

_KEPT_CELLS = 1024  # So many cells' numbers are remembered, since a column repeats its cells.
_TRUTHS = dict.fromkeys(("true", "yes", "wahr", "vrai", "verdadero"), 1.0)
_TRUTHS |= dict.fromkeys(("false", "no", "falsch", "faux", "falso"), 0.0)
# An empty cell, a program's word for no value, or a formula's error such as #DIV/0!.
_UNKNOWN = re.compile(r"(?i)|n/?a|n\.a\.|<na>|-?nan|null|\\n|#[\w/]+[!?]?")
# Among numbers these are missing too. Among words they may mean a loss.
_NOTHING = re.compile(r"(?i)none|[-–—.?]")
CURRENCY = re.compile(r"[$€£¥₹]")
# The sign in 1,250 may mark thousands or decimals.
_DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}(?P<sign>[.,])\d{3}")
# The usual numbers, which are not doubtful and which `float` reads as they are.
_PLAIN = re.compile(r"\d{1,30}|-?\d{1,30}\.(?:\d\d?|\d{4,30})(?:e-?\d\d)?", re.ASCII)
# Digits in groups of three, as in 1,234,567.89 or 1 234,5.
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<sign>[.,' ’])\d{3}(?:(?P=sign)\d{3})*(?:(?!(?P=sign))[.,]\d*)?"
)
_TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub-?)?totals?|sum|summe|gesamt(?:ergebnis)?|total général|totale|totaal|"
    r"итого|合计|总计|合計)(?: ?:| \(.*\))?"
)
_SUMMARY = re.compile(r"(?i)(all|overall|average|mean):?")
_FRACTION = re.compile(r"[-+]?[\d.,' ’]*(?P<sign>[.,])\d+(?:e[-+]?\d+)?")
_LETTER_OR_NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*|[^\W\d_]|[$€£¥₹%+]")


class TypedCell(str):
    """A cell that a workbook or a DataFrame does not store as text.

    Its text serves as a name. As a number it is never read by the rules for text.
    """

    __slots__ = ()
    problem = ""  # If the cell is no number, this says why.


class StoredNumber(TypedCell):
    """A number, as Python writes it."""

    __slots__ = ()


class StoredDate(TypedCell):
    __slots__ = ()
    problem = "is formatted as a date or a time; format its column as numbers"


class StoredDuration(TypedCell):
    __slots__ = ()
    problem = "is formatted as a duration; format its column as numbers"


class MergedNumber(TypedCell):
    __slots__ = ()
    problem = "is merged with the cell above it; give each row a number of its own"


class Uncalculated(TypedCell):
    __slots__ = ()
    problem = "is a formula with no stored value; open the workbook in a spreadsheet, and save it"


UNCALCULATED = Uncalculated("=…")


def name_in(cell: str) -> str:
    """A cell as a name: on one line, and with its accents stored one way."""
    if isinstance(cell, TypedCell):
        return cell
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", cell)
        cell = re.sub(r"[\x00-\x1f\x7f\ufeff\u200b\ud800-\udfff]", " ", cell)
    return " ".join(cell.split())


def likeness(name: str) -> str:
    """What names share that differ only in case, width, accents, spaces or punctuation."""
    plain = unicodedata.normalize("NFKD", name).casefold()
    return " ".join(_LETTER_OR_NUMBER.findall(plain)) or plain


def names_with_lookalikes(names: list[str]) -> list[str]:
    counts = Counter(map(likeness, names))
    return [name for name in names if counts[likeness(name)] > 1]


def shortened(name: str) -> str:
    return name if len(name) <= MAX_TEXT else name[: MAX_TEXT - 1] + "…"


def is_unknown(cell: str) -> bool:
    """Whether a cell has no value, in a column of words or of numbers."""
    return bool(_UNKNOWN.fullmatch(cell.strip()))


def is_missing(cell: str) -> bool:
    """Whether a cell has no value, in a column of numbers."""
    return is_unknown(cell) or bool(_NOTHING.fullmatch(cell.strip()))


def says_total(name: str) -> bool:
    return bool(_TOTAL.fullmatch(name))


def may_say_total(name: str) -> bool:
    """Whether a name is that of a summary row, though it could also be an arm's."""
    return says_total(name) or bool(_SUMMARY.fullmatch(name))


def is_number(cell: str) -> bool:
    return not math.isnan(_number_or_nan(cell, "."))


def numbers_among(cells: Iterable[str], mark: str = ".") -> list[float]:
    """The cells that are numbers. Without a `mark`, one such as 3,756 is taken to be whole."""
    numbers = (_number_or_nan(cell, mark) for cell in cells)
    return [number for number in numbers if not math.isnan(number)]


@lru_cache(maxsize=_KEPT_CELLS, typed=True)  # A typed cell equals its text, but may read otherwise.
def _number_or_nan(cell: str, mark: str) -> float:
    try:
        return number_in(cell, mark, whole=True)
    except BanditError:
        return math.nan


def number_in(cell: str, mark: str, *, whole: bool = False) -> float:
    """A cell's number, NaN if it is missing, or a `BanditError`.

    Args:
        cell: Text such as "$1,234.5", "(2,5)", "50%" or "yes"; or a typed cell.
        mark: The decimal mark, or empty if that is not known.
        whole: Whether 1,250 is a whole number when no mark is known. If not, it is refused.
    """
    if isinstance(cell, TypedCell):
        if cell.problem:
            raise BanditError(f"{quoted(cell)} {cell.problem}")
        return float(cell)
    if _PLAIN.fullmatch(cell):
        return float(cell)
    if is_missing(cell):
        return math.nan
    text = _without_currency(cell)
    if text in _TRUTHS:
        return _TRUTHS[text]
    is_negative = text.startswith("(") and text.endswith(")")  # Accountants write it so.
    if is_negative:
        text = text[1:-1].strip()
    percent = "%" if text.endswith("%") else ""
    text = text.removesuffix("%").rstrip()
    doubtful = _DOUBTFUL.fullmatch(text)
    if doubtful and not (mark or whole):
        raise two_readings(cell)
    grouped = _GROUPED.fullmatch(text)
    sign_marks_decimals = doubtful is not None and doubtful["sign"] == mark
    if grouped and not sign_marks_decimals:
        text = text.replace(grouped["sign"], "")
    try:
        if len(text) > MAX_TEXT or (is_negative and text.startswith(("-", "+"))):
            raise BanditError("")
        number = float(parse_number(text.replace(",", ".") + percent))
    except BanditError:
        raise BanditError(f"{quoted(cell)} is not a number") from None
    return -number if is_negative else number


def _without_currency(cell: str) -> str:
    """A cell's text in lower case, with plain spaces and minus signs, and no currency sign."""
    text = cell if cell.isascii() else re.sub(r"\s", " ", cell).replace("−", "-")
    return CURRENCY.sub("", text).strip().lower()


def _bare_number(cell: str) -> str:
    """The digits and signs that a cell's text has; nothing for a typed cell."""
    return "" if isinstance(cell, TypedCell) else _without_currency(cell[:MAX_TEXT]).strip("()% ")


def other_mark(mark: str) -> str:
    return "," if mark == "." else "."


def doubtful_sign(cell: str) -> str:
    """The point or comma of a number such as 1,250, where it may mark decimals or thousands."""
    doubtful = _DOUBTFUL.fullmatch(_bare_number(cell))
    return doubtful["sign"] if doubtful else ""


def proved_mark(cell: str) -> str:
    """The decimal mark that a number proves: a comma for 2,5 and for 1.234.567."""
    text = _bare_number(cell)
    fraction = _FRACTION.fullmatch(text)
    if not fraction or _DOUBTFUL.fullmatch(text):
        return ""
    if text.count(fraction["sign"]) == 1:
        return fraction["sign"]
    return other_mark(fraction["sign"]) if _GROUPED.fullmatch(text) else ""


def two_readings(cell: str) -> BanditError:
    """The error that asks the user what the sign in a number such as 1,250 means."""
    text = _bare_number(cell)
    sign = doubtful_sign(cell)
    readings = f"{text.replace(sign, '')} or {text.replace(sign, '.')}"
    return BanditError(f"{quoted(cell)} may be {readings}; choose point or comma", "decimal")
