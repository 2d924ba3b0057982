"""Turning a labelled table's columns into the numbers of a context.

A column of numbers gives one coordinate, and a column of words gives one for each word.
"""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_FEATURES, MAX_TABLE_NUMBERS
from bandit_explorer.io.tables import cells, headings
from bandit_explorer.io.tables.contexts.labels import RowLabels
from bandit_explorer.io.tables.contexts.whole_columns import NO_WORD, LabelledScan, WholeColumn
from bandit_explorer.io.tables.notices import listed
from bandit_explorer.presentation.wording import counted

CONSTANT = "constant"
_DECIMALS = 6  # A standardised number keeps so many, which halves the size of the scenario's file.
_MOST_WORDS = 50  # A column with more different words is used only if it is asked for.
_NUMERIC_SHARE = 0.9  # If so many of a column's cells are numbers, the others are mistakes.
_MOST_CATEGORIES = 12  # So few different cells, such as 0, 1, 2 and "3+", may well be categories.
_SAMPLED_CELLS = 1000
_FEWEST_TELLING_ROWS = 20  # In fewer rows, a pattern may be there by chance.
_FEWEST_ROWS_OF_A_VALUE = 5  # This holds on average, for a column that gives the label away.
_LARGEST_NUMBER = 1e100  # Its square is still finite.
_WIDEST_LISTED = 3
_NUMBER_WITH_UNIT = re.compile(r"[-+]?[\d.,]+ ?[^\d\s]+")
_CAMEL_CASE_ID = re.compile(r".*[a-z](Id|ID)")


class Features(NamedTuple):
    names: list[str]  # Each coordinate has one.
    rows: Floats  # This is of shape (rows, coordinates).
    columns: tuple[int, ...]  # These are the numbers, from 1, of the columns that were used.
    warnings: list[str]  # These are about columns that may not be what the user takes them for.


def features_of(scan: LabelledScan, labels: RowLabels, *, were_chosen: bool) -> Features:
    """The context of each row of a finished scan, whose remarks gain an account of it.

    Args:
        scan: The table's columns.
        labels: Each row's label.
        were_chosen: Whether the user named the columns. If not, those that are no features, such
            as ids, are left out.
    """
    used = _usable_columns(scan, were_chosen=were_chosen)
    if not used:
        problem = "has no column that could be a feature"
        raise BanditError(f"{problem}; choose columns whose cells differ between the rows")
    _refuse_too_many(used, len(labels.codes))

    names = [CONSTANT]
    blocks = [np.ones((len(labels.codes), 1))]
    for whole in used:
        if whole.numbers is None:
            names += [cells.shortened(f"{whole.name} = {word}") for word in whole.words]
            blocks.append(np.equal.outer(whole.codes, np.arange(len(whole.words))).astype(float))
        else:
            names.append(cells.shortened(whole.name))
            blocks.append(_standardised(whole.numbers)[:, None])
    scan.remarks += _account_of(used, len(names))
    columns = tuple(whole.column.position + 1 for whole in used)
    return Features(names, np.hstack(blocks), columns, _warnings_about(used, labels))


def _standardised(numbers: Floats) -> Floats:
    """The numbers with mean 0 and standard deviation 1. A missing one becomes the mean."""
    centred = numbers - np.nanmean(numbers)
    centred /= np.nanmax(np.abs(centred))  # Otherwise the squares of tiny numbers would vanish.
    return np.asarray(np.nan_to_num(centred / np.nanstd(centred)).round(_DECIMALS))


def _usable_columns(scan: LabelledScan, *, were_chosen: bool) -> list[WholeColumn]:
    used = []
    unused = defaultdict(list)  # This has the names of the columns, for each reason.
    for whole in scan.features:
        reason = "" if were_chosen else _why_no_feature(whole, has_header=scan.head.header > 0)
        if not reason:
            _refuse_bad_numbers(scan, whole)
            reason = _why_useless(whole)
        if not reason and not were_chosen and _has_too_many_words(whole):
            has_units = all(map(_NUMBER_WITH_UNIT.fullmatch, whole.words))
            reason = (
                "take the units out of their cells" if has_units else "too many different words"
            )
        if not reason:
            used.append(whole)
        elif whole.column.heading or whole.words:  # Stray delimiters leave nameless, empty columns.
            unused[reason].append(whole.name)
    for reason, names in unused.items():
        scan.remarks.append(f"Not used as features ({reason}): {listed(names)}.")
    return used


def _why_no_feature(whole: WholeColumn, *, has_header: bool) -> str:
    """Why a column seems only to name or date the rows; empty if it does not."""
    column = whole.column
    if column.names_parts:  # The import added it, to say which file or sheet a row is from.
        return "where the rows are from"
    if column.filled and column.is_date:
        return "dates"
    is_headed_as_id = any(word.fullmatch(column.heading) for word in (headings.ID, _CAMEL_CASE_ID))
    if has_header and is_headed_as_id and column.filled:
        return "ids"
    if whole.numbers is not None and len(whole.numbers) >= _FEWEST_TELLING_ROWS:
        are_whole = (whole.numbers == np.floor(whole.numbers)).all()
        if are_whole and (whole.numbers[1:] > whole.numbers[:-1]).all():
            return "ids"
    return ""


def _why_useless(whole: WholeColumn) -> str:
    """Why a column cannot tell any rows apart; empty if it can."""
    if whole.numbers is None:
        is_constant = len(np.unique(whole.codes)) == 1
    else:
        is_constant = len(np.unique(whole.numbers[~np.isnan(whole.numbers)])) <= 1
    if not is_constant:
        return ""
    has_a_filled_cell = bool(whole.words)  # A number counts as a word here.
    return "only one value" if has_a_filled_cell else "empty"


def _has_too_many_words(whole: WholeColumn) -> bool:
    if whole.numbers is not None:
        return False
    word_count = len(whole.words)
    are_nearly_all_different = word_count > max(_MOST_CATEGORIES, len(whole.cells) / 2)
    return word_count > _MOST_WORDS or are_nearly_all_different


def _refuse_bad_numbers(scan: LabelledScan, whole: WholeColumn) -> None:
    """Refuse a column of numbers that has a stray word, or a number that is too large."""
    remedy = "mend the cell, empty it, or choose features without this column"
    if whole.numbers is not None:
        is_huge = np.abs(whole.numbers) > _LARGEST_NUMBER
        if is_huge.any():
            at = int(is_huge.argmax())
            cell = quoted(whole.cells[at])
            raise BanditError(f"{scan.place_in(whole, at)}: {cell} is too large; {remedy}")
    if whole.bad_cell is None or len(whole.words) <= _MOST_CATEGORIES:
        return
    if _share_of_numbers(whole) >= _NUMERIC_SHARE:
        place = scan.place_in(whole, whole.bad_cell.position)
        raise BanditError(f"{place}: {whole.bad_cell.error.problem}; {remedy}")


def _share_of_numbers(whole: WholeColumn) -> float:
    """About what share of the filled cells in a column of words are numbers."""
    filled = np.flatnonzero(whole.codes != NO_WORD)
    sample = [whole.cells[at] for at in filled[:: 1 + len(filled) // _SAMPLED_CELLS]]
    return len(cells.numbers_among(sample, whole.column.mark)) / max(len(sample), 1)


def _width(whole: WholeColumn) -> int:
    return len(whole.words) if whole.numbers is None else 1


def _refuse_too_many(used: list[WholeColumn], row_count: int) -> None:
    count = 1 + sum(map(_width, used))
    most = min(MAX_FEATURES, MAX_TABLE_NUMBERS // row_count)
    if count <= most:
        return
    problem = f"These columns give {count:,} features with the constant, and the limit is {most:,}"
    if most < MAX_FEATURES:
        problem += f" for {row_count:,} rows"
    problem += "; choose fewer columns"
    widest = sorted(used, key=_width, reverse=True)[:_WIDEST_LISTED]
    widths = [
        f"{quoted(whole.name)} gives {_width(whole):,}" for whole in widest if _width(whole) > 1
    ]
    if widths:
        problem += f" ({', '.join(widths)})"
    raise BanditError(problem, "features")


def _account_of(used: list[WholeColumn], feature_count: int) -> list[str]:
    """Sentences that say what was done to the columns."""
    numeric = {whole.name: whole.numbers for whole in used if whole.numbers is not None}
    worded = [whole for whole in used if whole.numbers is None]
    sentences = []
    if numeric:
        sentences.append(f"Standardised to mean 0 and sd 1: {listed(numeric)}.")
    if worded:
        sentences.append(
            f"Each word became an indicator: {listed(whole.name for whole in worded)}."
        )
    sentences.append(f"A constant was added, which makes {feature_count} features.")

    lacking_numbers = {name: np.isnan(numbers).sum() for name, numbers in numeric.items()}
    lacking_words = {whole.name: (whole.codes == NO_WORD).sum() for whole in worded}
    for lacking, treatment in (
        (lacking_numbers, "counted as the column's mean"),
        (lacking_words, "set none of the column's indicators"),
    ):
        if total := int(sum(lacking.values())):
            names = listed(name for name, count in lacking.items() if count)
            sentences.append(f"{counted(total, 'missing cell')} {treatment}: {names}.")
    return sentences


def _warnings_about(used: list[WholeColumn], labels: RowLabels) -> list[str]:
    """Sentences about columns that may not be what the user takes them for."""
    sentences = []
    for whole in used:
        name = quoted(whole.name)
        if whole.bad_cell and _share_of_numbers(whole) >= 1 / 2:
            word = quoted(whole.cells[whole.bad_cell.position])
            sentences.append(f"{name} has {word} among its numbers, so all were read as words.")
        if whole.numbers is None and (alike := cells.names_with_lookalikes(whole.words)):
            sentences.append(f"In {name}, these are separate words, though alike: {listed(alike)}.")
        if _gives_away(whole, labels):
            sentences.append(
                f"{name} alone tells every row's label. If it would not be known before the "
                "choice, choose features without it."
            )
    return sentences


def _gives_away(whole: WholeColumn, labels: RowLabels) -> bool:
    """Whether the label follows from a column's value, or from the range in which that lies."""
    values: Floats | Ints = whole.codes if whole.numbers is None else whole.numbers
    is_known = whole.codes != NO_WORD if whole.numbers is None else ~np.isnan(values)
    if is_known.sum() < max(_FEWEST_TELLING_ROWS, len(values) / 2):
        return False
    order = np.argsort(values[is_known])
    value_changes = np.diff(values[is_known][order]) != 0
    label_changes = np.diff(labels.codes[is_known][order]) != 0
    if not label_changes.any() or (label_changes & ~value_changes).any():
        return False
    has_few_values = (value_changes.sum() + 1) * _FEWEST_ROWS_OF_A_VALUE <= len(order)
    has_a_range_for_each = whole.numbers is not None and label_changes.sum() < len(labels.names)
    return bool(has_few_values or has_a_range_for_each)
