"""The labels of a labelled table, each of which becomes an arm."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_ARMS, MIN_ARMS
from bandit_explorer.io.tables.cells import names_with_lookalikes, shortened
from bandit_explorer.io.tables.contexts.whole_columns import LabelledScan
from bandit_explorer.io.tables.notices import listed
from bandit_explorer.presentation.wording import counted

# With more different values than this, a column must also look like labels to be taken for them.
_SURELY_FEW_LABELS = 20
_FEWEST_ROWS_OF_A_LABEL = 3  # This holds on average.


class RowLabels(NamedTuple):
    names: list[str]
    codes: Ints  # This has the position of each row's label among the names.

    @property
    def row_counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.names))


def labels_of(scan: LabelledScan, cuts: Sequence[float]) -> RowLabels:
    """The labels of a finished scan, whose remarks gain what the user should know of them.

    Args:
        scan: The table's columns.
        cuts: The numbers at which a numeric label is cut into ranges, if any.
    """
    column = scan.label
    name = quoted(column.name)
    if not column.cells:
        raise BanditError(f"no row has both a {name} and a feature; choose another column", "label")
    if cuts:
        return _ranges(scan, sorted(set(cuts)))

    if column.numbers is not None and np.isfinite(column.numbers).all():
        values, codes = np.unique(column.numbers, return_inverse=True)
        _refuse_measurements(name, values, len(codes))
        labels = RowLabels([_as_name(value) for value in values.tolist()], codes)
    else:
        labels = RowLabels([shortened(word) for word in column.words], column.codes)
        _refuse_ids(name, labels)
    if len(labels.names) < MIN_ARMS:
        problem = f"{name} is {quoted(labels.names[0])} in every row, so there is nothing to choose"
        raise BanditError(f"{problem}; choose another column", "label")

    if alike := names_with_lookalikes(labels.names):
        scan.remarks.append(
            f"These are separate arms, though their names are alike: {listed(alike)}."
        )
    lone = [label for label, rows in zip(labels.names, labels.row_counts, strict=True) if rows == 1]
    if lone:
        scan.remarks.append(f"Only one row has each of these labels: {listed(lone)}.")
    return labels


def _as_name(number: float) -> str:
    """A number as an arm's name. Both 1 and 1.0 are "1"."""
    return repr(number + 0.0).removesuffix(".0")


def _span(numbers: Floats) -> str:
    return f"from {_as_name(float(numbers.min()))} to {_as_name(float(numbers.max()))}"


def _are_too_many(label_count: int, row_count: int) -> bool:
    if label_count <= _SURELY_FEW_LABELS:
        return False
    return label_count > MAX_ARMS or label_count * _FEWEST_ROWS_OF_A_LABEL > row_count


def _refuse_measurements(name: str, values: Floats, row_count: int) -> None:
    """Refuse a label that is an amount, such as a dose. `values` are its different numbers."""
    are_fine_grained = len(values) > _SURELY_FEW_LABELS and (values % 1 != 0).any()
    if are_fine_grained or _are_too_many(len(values), row_count):
        raise BanditError(
            f"{name} has {len(values):,} different numbers, {_span(values)}, which are too many "
            "for labels; give numbers at which to cut it into ranges, or choose another column",
            "cuts",
        )


def _refuse_ids(name: str, labels: RowLabels) -> None:
    if _are_too_many(len(labels.names), len(labels.codes)):
        raise BanditError(
            f"{name} has {len(labels.names):,} different values in {len(labels.codes):,} rows; "
            f"choose a column with at most {MAX_ARMS} labels, each of them in several rows",
            "label",
        )


def _ranges(scan: LabelledScan, cuts: list[float]) -> RowLabels:
    """A label for each range between the rising `cuts`. A range includes its lower end."""
    column = scan.label
    if column.bad_cell:
        place = scan.place_in(column, column.bad_cell.position)
        problem = f"{place}: {column.bad_cell.error.problem}, so the label cannot be cut"
        raise BanditError(f"{problem}; mend the cell, or give no cuts", "cuts")
    if column.numbers is None or not np.isfinite(column.numbers).all():
        problem = f"{quoted(column.name)} does not hold only numbers, so it cannot be cut"
        raise BanditError(f"{problem}; give no cuts", "cuts")

    ends = [_as_name(float(cut)) for cut in cuts]
    between = [f"{low} to under {high}" for low, high in pairwise(ends)]
    names = [f"under {ends[0]}", *between, f"{ends[-1]} or more"]
    labels = RowLabels(names, np.searchsorted(cuts, column.numbers, side="right"))
    if not labels.row_counts.all():
        empty = names[labels.row_counts.argmin()]
        raise BanditError(f"No row is {empty}; choose other cuts, {_span(column.numbers)}", "cuts")
    on_a_cut = int(np.isin(column.numbers, cuts).sum())
    if on_a_cut:
        scan.remarks.append(f"The range above a cut takes the {counted(on_a_cut, 'row')} at it.")
    return labels
