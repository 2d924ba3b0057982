"""A table with a column for each arm, replayed so that round t pays row t."""

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_ARMS, MAX_TABLE_NUMBERS
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.typed_numbers import to_digits
from bandit_explorer.io.tables.cells import shortened
from bandit_explorer.io.tables.contexts.whole_columns import refuse_too_many_rows
from bandit_explorer.io.tables.imported import ImportedScenario
from bandit_explorer.io.tables.layout import TableLayout
from bandit_explorer.io.tables.notices import table_name
from bandit_explorer.io.tables.rewards.wide_scan import WideScan
from bandit_explorer.io.tables.structure.head import Head
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.arms import Bernoulli, Gaussian
from bandit_explorer.model.bandit.contexts.context import AS_GIVEN, Context
from bandit_explorer.model.policies.bayesian import Thompson
from bandit_explorer.model.policies.chances.exp3 import Exp3
from bandit_explorer.model.policies.exercises.fixed_arm import FixedArm
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.wording import counted

_SMALLEST_SPREAD = 1e-9  # Less than this is only rounding.


class _ReplayScan(WideScan):
    """Keeps the rows in their order, where a `WideScan` only counts their rewards."""

    def __init__(self, head: Head, layout: TableLayout, mark: str) -> None:
        super().__init__(head, layout, mark)
        if len(self.names) > MAX_ARMS:
            problem = f"has {len(self.names):,} arms, and the limit is {MAX_ARMS}"
            raise BanditError(f"{problem}; say which columns are the arms")
        self.parts: list[Floats] = []  # Each is of shape (arms, rows).
        self.zeroed_count = 0
        self._kept_count = 0

    def _add(self, table: Floats, numbers: Ints) -> None:
        is_empty = np.isnan(table)
        has_gap = is_empty.any(axis=0)
        if self.layout.empty == "zero":
            self.zeroed_count += int(is_empty.sum())
            table = np.nan_to_num(table)
        elif self.layout.empty == "skip":
            self.left_out.add("an arm has no reward", numbers[has_gap].tolist())
            table = table[:, ~has_gap]
            numbers = numbers[~has_gap]
        elif has_gap.any():
            at = int(has_gap.argmax())
            place = self.place_of(int(numbers[at]), self._columns[int(is_empty[:, at].argmax())])
            problem = f"{place} is empty, and a replay needs each arm's reward in every round"
            raise BanditError(f"{problem}; choose to skip such rows, or to count zero", "empty")
        super()._add(table, numbers)
        self.parts.append(table)
        self._kept_count += len(numbers)
        refuse_too_many_rows(self._kept_count)
        if self._kept_count * len(table) > MAX_TABLE_NUMBERS:
            problem = f"has more than the limit of {MAX_TABLE_NUMBERS:,} rewards for a replay"
            raise BanditError(f"{problem}; take fewer rows or columns")


def replayed_contexts(
    head: Head, layout: TableLayout, mark: str, progress: Progress
) -> ImportedScenario:
    """Read every row of a wide table. `mark` is the decimal mark, if the user has chosen one."""
    scan = _ReplayScan(head, layout, mark)
    scan.run(progress)
    scan.observation_counts()  # This takes the last rows, which were held back.
    rewards = np.hstack(scan.parts)
    row_count = rewards.shape[1]
    if not row_count:
        raise BanditError("has no row with a reward for every arm; choose other columns")
    if scan.zeroed_count:
        scan.remarks.append(f"{counted(scan.zeroed_count, 'empty cell')} counted as 0.")
    means = rewards.mean(axis=1)
    scenario = Scenario(
        title=f"{table_name(head.source.name)}, replayed row by row",
        context=Context(rows=row_count, order=AS_GIVEN),
        arms=_arms([shortened(name) for name in scan.names], rewards),
        policies=[*_learning_policies(rewards), FixedArm(int(means.argmax()) + 1)],
        horizon=row_count,
    )
    return ImportedScenario(scenario, [row_count] * len(means), means.tolist(), scan.notices)


def _arms(names: list[str], rewards: Floats) -> list[Arm]:
    """Arms that have no noise, so that each pays exactly its cell."""
    columns = zip(names, rewards, strict=True)
    if np.isin(rewards, (0, 1)).all():
        return [Bernoulli(means=NumberTable(column), name=name) for name, column in columns]
    return [Gaussian(means=NumberTable(column), sd=0, name=name) for name, column in columns]


def _learning_policies(rewards: Floats) -> list[Policy]:
    """Two policies that see only the rewards. To them, a column's spread is its arm's noise."""
    spread = float(rewards.std(axis=1).max())
    sigma = to_digits(spread, 2) if spread > _SMALLEST_SPREAD else 1.0
    if rewards.min() >= 0 and rewards.max() <= 1:
        return [UcbAnytime(sigma=sigma), Exp3()]
    return [UcbAnytime(sigma=sigma), Thompson(sigma=sigma)]
