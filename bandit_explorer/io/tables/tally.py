"""Each arm's rewards, added up from a table in any of the layouts."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io.tables.head import Head
from bandit_explorer.io.tables.layout import EACH_ROW, Layout
from bandit_explorer.io.tables.long_scan import FailuresScan, LongScan, TrialsScan
from bandit_explorer.io.tables.observations import Observations
from bandit_explorer.io.tables.scan import Scan
from bandit_explorer.io.tables.units import EventScan, UnitScan
from bandit_explorer.io.tables.wide_scan import WideScan

_FEWEST_EACH = 3  # observations of the average arm, if there are very many arms


@dataclass(frozen=True)
class Tally:
    names: list[str]
    totals: Floats  # each arm's number of observations, which may be 0
    observations: Observations
    notices: list[str]
    file: str
    arm_column: str
    has_one_number_each: bool  # so the numbers are more likely means than rewards
    says_rates: bool  # by its heading, each row has the rate of its many observations

    @property
    def has_too_many_arms(self) -> bool:
        return bool(np.count_nonzero(self.totals) > MAX_ARMS)

    @property
    def looks_like_ids(self) -> bool:
        """Whether the arm column has many values, and almost every row a new one."""
        is_thin = self.totals.sum() < _FEWEST_EACH * np.count_nonzero(self.totals)
        return bool(self.arm_column and self.has_too_many_arms and is_thin)


def tally(head: Head, layout: Layout, mark: str, progress: Progress) -> Tally:
    """Read every row. `mark` is the decimal mark, if the user has chosen one."""
    scan = _scan_for(layout)(head, layout, mark)
    scan.run(progress)
    totals = scan.totals()
    notices = [*head.source.notices, *scan.left_out.notices(), *scan.remarks]
    is_summary = scan.number_count == np.count_nonzero(totals) and not layout.counts_successes
    return Tally(
        scan.names,
        totals,
        scan.observations,
        notices,
        file=head.source.name,
        arm_column=scan.arm_column,
        has_one_number_each=bool(is_summary),
        says_rates=scan.says_rates,
    )


def _scan_for(layout: Layout) -> type[Scan]:
    if layout.wide:
        return WideScan
    if layout.out_of is not None:
        return TrialsScan
    if layout.failures is not None:
        return FailuresScan
    if layout.weight is not None or layout.unit == EACH_ROW:
        return LongScan
    return EventScan if layout.unit is None else UnitScan
