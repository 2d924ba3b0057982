"""What every policy provides: parameters, one pure score function and its formula."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from bandit_explorer.core.arrays import Floats
from bandit_explorer.core.parameters import Part
from bandit_explorer.core.setting import Setting


class Evidence(NamedTuple):
    """What a policy knows when it chooses. Arrays broadcast to (rows, arms).

    A row is any independent case: a run, or a round being looked ahead to.
    """

    pulls: Floats
    totals: Floats
    level: Floats  # the policy's own `level` of each row's round
    setting: Setting
    arms: slice  # which of the setting's arms the columns are
    draws: Callable[[], Floats] | None = None  # keyed uniforms; absent while looking ahead


class Formula(NamedTuple):
    """A score in LaTeX, twice. In `worked`, each `<name>` is the place of a live number.

    `<estimate>` and `<pulls>` are the arm's; the policy's `numbers` fill the others.
    """

    symbolic: str
    worked: str


@dataclass(frozen=True)
class Policy(Part):
    """A rule that pulls the arm with the highest score. Ties go to a seeded random choice."""

    summary: ClassVar[str]

    # Arms 1..K are pulled once, in order, before any score is asked for.
    opens_with_each_arm: ClassVar[bool] = True

    # A promise that lets a long run be computed a streak at a time: an arm's score depends on its
    # own column and the level alone, and never falls when the level rises.
    looks_ahead: ClassVar[bool] = False

    def level(self, rounds: Floats, setting: Setting) -> Floats:
        """The part of the score that depends on the round alone, computed once for all arms."""
        return rounds

    def scores(self, evidence: Evidence) -> Floats:
        raise NotImplementedError

    def interval(self, evidence: Evidence) -> tuple[Floats, Floats] | None:
        """The lower and upper ends of each arm's confidence interval, if the policy has one."""
        return None

    def formula(self, setting: Setting) -> Formula:
        raise NotImplementedError

    def numbers(self, round: int, setting: Setting) -> dict[str, float]:
        """The policy's own numbers in its formula."""
        return {}

    def check(self, setting: Setting) -> None:
        """Raise `BanditError` if the policy cannot run in this setting."""

    def warning(self, setting: Setting) -> str:
        """The assumption that this setting breaks, if any. The policy still runs."""
        return ""

    def is_consistent(self, setting: Setting) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        return False
