"""Each arm's rewards, added up from a table in any of the layouts."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.base.progress import Progress
from bandit_explorer.io.tables.layout import EACH_ROW, TableLayout
from bandit_explorer.io.tables.rewards.long_scan import FailuresScan, LongScan, TrialsScan
from bandit_explorer.io.tables.rewards.observations import Observations
from bandit_explorer.io.tables.rewards.scan import Scan
from bandit_explorer.io.tables.rewards.units import EventScan, UnitScan
from bandit_explorer.io.tables.rewards.wide_scan import WideScan
from bandit_explorer.io.tables.structure.head import Head

_FEWEST_EACH = 3  # Very many arms with fewer observations each than this are taken for ids.


@dataclass(frozen=True)
class RewardTally:
    """All that one pass over a table has found.

    Attributes:
        names: Each arm's name.
        totals: Each arm's number of observations, which may be 0.
        observations: Each arm's rewards.
        notices: What the user should know of the reading.
        file: The table's file, if it is a single one.
        arm_column: The name of the column that named the arms; empty for a wide table.
        has_one_number_each: If so, the numbers are more likely means than rewards.
        says_rates: Whether the table says that each row has the rate of its many observations.
    """

    names: list[str]
    totals: Floats
    observations: Observations
    notices: list[str]
    file: str
    arm_column: str
    has_one_number_each: bool
    says_rates: bool

    @property
    def has_too_many_arms(self) -> bool:
        return bool(np.count_nonzero(self.totals) > MAX_ARMS)

    @property
    def looks_like_ids(self) -> bool:
        """Whether the arm column has many values, and almost every row a new one."""
        is_thin = self.totals.sum() < _FEWEST_EACH * np.count_nonzero(self.totals)
        return bool(self.arm_column and self.has_too_many_arms and is_thin)


def tally(head: Head, layout: TableLayout, mark: str, progress: Progress) -> RewardTally:
    """Read every row. `mark` is the decimal mark, if the user has chosen one."""
    scan = _scan_for(layout)(head, layout, mark)
    scan.run(progress)
    totals = scan.observation_counts()
    is_summary = scan.number_count == np.count_nonzero(totals) and not layout.counts_successes
    return RewardTally(
        scan.names,
        totals,
        scan.observations,
        scan.notices,
        file=head.source.name,
        arm_column=scan.arm_column,
        has_one_number_each=bool(is_summary),
        says_rates=scan.says_rates,
    )


def _scan_for(layout: TableLayout) -> type[Scan]:
    if layout.wide:
        return WideScan
    if layout.out_of is not None:
        return TrialsScan
    if layout.failures is not None:
        return FailuresScan
    if layout.weight is not None or layout.unit == EACH_ROW:
        return LongScan
    return EventScan if layout.unit is None else UnitScan
