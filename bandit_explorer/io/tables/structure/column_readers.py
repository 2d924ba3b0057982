"""Reading a whole column's cells, as numbers or as wins and losses."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress, repeat

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.tables import cells

_MOST_SPELLINGS = 100_000
_SEPARATOR = "\n"  # It stands between cells that are joined, to be changed all at once.


class BadCell(Exception):
    """An error about one of the cells that were given, with its `position` among them."""

    def __init__(self, position: int, error: BanditError) -> None:
        self.position = position
        self.error = error


class DecimalMark:
    """A column's decimal mark. The first cells that show one settle it, and it never changes.

    It matters only to doubtful cells, such as 1,250. Whenever the other cells leave two readings
    of one, the user is asked.
    """

    def __init__(self, chosen: str = "", presumed: str = "", *, whole: bool = False) -> None:
        """The `presumed` mark holds if no cell proves any. Counts, being `whole`, need no proof."""
        self.mark = chosen
        self.whole = whole
        self._is_chosen = bool(chosen)
        self._presumed = presumed
        self._proved_marks: set[str] = set()
        self._proved_separators: set[str] = set()  # These signs are known to mark thousands.
        self._first_doubtful: dict[str, str] = {}

    @property
    def is_mixed(self) -> bool:
        """Whether some cell has the other decimal mark."""
        shown = {*self._proved_marks, self.mark}
        return shown >= {".", ","}

    def weigh(self, column: Sequence[str]) -> None:
        """Take in the evidence of some more cells. Raises `BadCell` if two readings fit."""
        for cell in column:
            if "." not in cell and "," not in cell:
                continue
            if sign := cells.doubtful_sign(cell):
                self._first_doubtful.setdefault(sign, cell)
            elif mark := cells.proved_mark(cell):
                if not self.mark:
                    self.mark = mark
                self._proved_marks.add(mark)
                if cells.other_mark(mark) in cell:  # The cell is like 1,234.5 or 1,234,567.
                    self._proved_separators.add(cells.other_mark(mark))
        if not self.mark and self._presumed in self._first_doubtful:
            self.mark = self._presumed
        for sign in self._first_doubtful:
            if not (self._is_chosen or self._is_clear(sign)):
                raise self._question(sign, column)

    def _is_clear(self, sign: str) -> bool:
        """Whether only one reading fits the doubtful cells that have this point or comma.

        A cell such as 2,5 proves a decimal comma, but not that the point in 2.481 marks thousands.
        That takes a cell such as 1.234,5.
        """
        if self.is_mixed:
            return False
        return sign == self.mark or self.whole or sign in self._proved_separators

    def _question(self, sign: str, column: Sequence[str]) -> BadCell:
        """The error at a doubtful cell, or else at the cell that puts an earlier one in doubt."""
        for position, cell in enumerate(column):
            if cells.doubtful_sign(cell) == sign:
                return BadCell(position, cells.two_readings(cell))
        marks = list(map(cells.proved_mark, column))
        stray = cells.other_mark(self.mark)
        position = marks.index(stray) if stray in marks else 0
        earlier = cells.two_readings(self._first_doubtful[sign]).problem
        problem = f"{quoted(column[position])} has another decimal mark, so the earlier {earlier}"
        return BadCell(position, BanditError(problem, "decimal"))


class NumberColumn:
    """Reads one column's cells. Plain ones go to `float`; any other spelling is read only once.

    Args:
        decimal: The column's decimal mark, which its cells may settle as they are read.
        may_be_typed: Whether cells may have a data type, as in a workbook or a DataFrame. One that
            is not stored as text comes as a `cells.TypedCell`, which is a subclass of `str`.
    """

    def __init__(self, decimal: DecimalMark, *, may_be_typed: bool = False) -> None:
        self.decimal = decimal
        self._may_be_typed = may_be_typed
        self.has_text = False
        self._known: dict[str, float] = {}
        self._currencies: set[str] = set()

    def read(self, column: Sequence[str]) -> Floats:
        """The numbers, with NaN for those missing. Raises `BadCell`."""
        if not self._may_be_typed:
            return self._read_text(column)
        # The test of the exact type leaves out each `TypedCell`.
        is_text = np.array([bool(cell) and type(cell) is str for cell in column], bool)
        numbers = np.empty(len(column))
        for position in np.flatnonzero(~is_text).tolist():
            numbers[position] = self._number(position, column[position])
        try:
            numbers[is_text] = self._read_text(list(compress(column, is_text)))
        except BadCell as bad:
            raise BadCell(int(np.flatnonzero(is_text)[bad.position]), bad.error) from None
        return numbers

    def _read_text(self, column: Sequence[str]) -> Floats:
        if column:
            self.has_text = True
        digits = _single_digits(column)
        if digits is not None:
            return digits
        try:
            values: Iterator[str | float] = self._spelled_for_float(column)
            if self._known:
                # Each cell gives its known number, or else its spelling.
                values = map(self._known.get, column, values)
            return np.fromiter(map(float, values), float, len(column))
        except ValueError:
            self.decimal.weigh(column)
            pairs = enumerate(zip(column, self._spelled_for_float(column), strict=True))
            return np.array([self._read_slowly(at, cell, plain) for at, (cell, plain) in pairs])

    def _spelled_for_float(self, column: Sequence[str]) -> Iterator[str]:
        """The cells as `float` should see them. It must refuse a point that may mark thousands."""
        if self.decimal.mark != ".":
            text = _SEPARATOR.join(column).replace(".", "?")
            if self.decimal.mark == ",":
                text = text.replace(",", ".")
            changed = text.split(_SEPARATOR)
            # If a cell holds the separator, `float` is made to refuse them all.
            column = changed if len(changed) == len(column) else ["?"] * len(column)
        plain = iter(column)
        for sign in self._currencies:
            plain = map(str.strip, plain, repeat(f"{sign} \xa0"))
        return plain

    def _read_slowly(self, position: int, cell: str, plain: str) -> float:
        """One cell's number, which is remembered if `float` cannot read its `plain` spelling."""
        try:
            return float(self._known.get(cell, plain))
        except ValueError:
            number = self._number(position, cell)
        self._currencies.update(cells.CURRENCY.findall(cell))
        if len(self._currencies) > 1:
            problem = f"{quoted(cell)} is in another currency than the rows before it"
            raise BadCell(position, BanditError(problem))
        # A doubtful cell such as 1,250 is remembered only in a column of whole numbers. In any
        # other it must fail in `float` each time, so that the evidence is weighed again.
        is_settled = self.decimal.whole or not cells.doubtful_sign(cell)
        if is_settled and len(self._known) < _MOST_SPELLINGS:
            self._known[cell] = number
        return number

    def _number(self, position: int, cell: str) -> float:
        try:
            return cells.number_in(cell, self.decimal.mark, whole=self.decimal.whole)
        except BanditError as error:
            raise BadCell(position, error) from None


def _single_digits(column: Sequence[str]) -> Floats | None:
    """The numbers, if every cell is one digit, as in a log of clicks. This is the fastest way."""
    if not column or len(column[0]) != 1:
        return None
    text = ",".join(column).encode(errors="replace")
    digits = text[::2]
    if len(text) != 2 * len(column) - 1 or not digits.isdigit():
        return None
    return np.asarray(np.frombuffer(digits, np.uint8) - ord("0"), float)


class WinColumn:
    """Reads a column of words: 1 for the word that wins, NaN if it is unknown, else 0."""

    def __init__(self, win: str) -> None:
        self._win = cells.name_in(win).casefold()
        self._known: dict[str, float] = {}

    def read(self, column: Sequence[str]) -> Floats:
        for cell in set(column).difference(self._known):
            won = cells.name_in(cell).casefold() == self._win
            self._known[cell] = math.nan if cells.is_unknown(cell) and not won else float(won)
        if len(self._known) > _MOST_SPELLINGS:
            raise BanditError("is for a column of a few words, and this one has thousands", "win")
        return np.fromiter(map(self._known.__getitem__, column), float, len(column))

    def words(self, reward: float) -> list[str]:
        """The words read so far that pay this reward."""
        return sorted({cells.name_in(cell) for cell, paid in self._known.items() if paid == reward})
