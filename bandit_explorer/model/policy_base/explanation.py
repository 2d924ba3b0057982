"""The forms in which a policy explains one round: words, a formula, a table row and a gauge."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import as_typed, fixed
from bandit_explorer.model.policy_base.arm_statistics import ROUNDING, ArmStatistics
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.round import Round

_LONGEST_NAME = 24


class IndexStyle(Enum):
    """What the plot shows of each arm, besides its estimate and any interval."""

    BONUS = auto()  # an index at the top of the interval
    SAMPLE = auto()  # a posterior, and a draw from it
    QUANTILE = auto()  # a posterior, and an index high in it
    ESTIMATE = auto()  # the estimate is the index
    PLAIN = auto()  # nothing: any index that it has is not a reward

    @property
    def on_axis(self) -> bool:
        return self is not IndexStyle.PLAIN


class Explanation(NamedTuple):
    """A round's choice in words: two clauses, with no full stop."""

    before: str  # how things stand; it does not give a random choice away
    reason: str  # why the arm is chosen
    ends_on_arm: bool = False  # the reason's last words are that arm's name


class WorkedFormula(NamedTuple):
    """A formula in LaTeX, where each `<name>` is the place of a live number. One or two lines."""

    caption: str  # "{arm}" stands for the arm's name
    latex: str
    numbers: Mapping[str, str] = {}
    about: int | None = None  # the arm, if it is not the one asked about


class Gauge(NamedTuple):
    """A bar from 0 to 1 in two parts, and a needle that says which holds."""

    names: tuple[str, str]
    split: float
    needle: float | None


class Lottery(NamedTuple):
    """A bar from 0 to 1 that the arms share by their chances, and the draw that picks one."""

    chances: Floats
    needle: float | None


class Memory(NamedTuple):
    """How much a past round counts: nothing once it has left the window, and less as it ages."""

    window: float = np.inf
    discount: float = 1.0

    def weights(self, ages: Floats) -> Floats:
        """The weights of rounds, given how many have been completed since each."""
        return np.where(ages < self.window, self.discount**ages, 0.0)


Row = Floats | Sequence[str]  # numbers are in units of reward


@dataclass(frozen=True)
class ExplainContext:
    """A round as it stands on screen, with the means of putting it into words."""

    state: Round
    phase: Phase
    stats: ArmStatistics  # of one row
    labels: Sequence[str]
    decimals: int
    before: ArmStatistics  # those that the choice was made on: `stats`, until the update

    @property
    def problem(self) -> Problem:
        return self.stats.problem

    @property
    def chosen(self) -> int:
        return self.state.arm - 1

    @property
    def time_term(self) -> float:
        return float(self.stats.time_term.item())

    def name(self, arm: int | None = None) -> str:
        name = self.labels[self.chosen if arm is None else arm]
        return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"

    def names(self, arms: Iterable[int]) -> str:
        *others, last = (self.name(arm) for arm in arms)
        if len(others) > 2:
            return f"{len(others) + 1} arms"
        return f"{', '.join(others)} and {last}" if others else last

    def number(self, value: float) -> str:
        return fixed(value, self.decimals)

    def fine(self, value: float) -> str:
        """A number that is no reward, such as a draw, with three decimals or more."""
        return fixed(value, max(self.decimals, 3))

    def in_order(self, values: Floats) -> str:
        """A number for each arm, as a list."""
        return ", ".join(map(self.fine, values.tolist()))

    def with_decimals(self, decimals: int) -> "ExplainContext":
        """A copy that shows so many decimals, for numbers that are not rewards."""
        return replace(self, decimals=decimals)

    def told_apart(self, a: float, b: float) -> tuple[str, str]:
        """Both numbers as text, with enough more decimals to show a real difference."""
        decimals = self.decimals
        while fixed(a, decimals) == fixed(b, decimals) and fixed(a, 11) != fixed(b, 11):
            decimals += 1
        return fixed(a, decimals), fixed(b, decimals)

    def change(self, old: float, new: float) -> str:
        start, end = self.told_apart(old, new)
        verb = "rises" if new > old else "falls"
        return f"stays at {end}" if start == end else f"{verb} from {start} to {end}"

    def numbers(self, arm: int, **others: float) -> dict[str, str]:
        """Texts for a formula: the arm's `estimate`, `pulls` and `index`, `K`, `T`, `t` and others.

        The estimate has a digit more than the index, so that a calculator arrives at the latter.
        """
        state, problem = self.state, self.problem
        others |= {"K": problem.arm_count, "T": problem.horizon, "t": state.round}
        return {
            "estimate": fixed(state.estimates[arm], self.decimals + 1),
            "index": self.number(state.indices[arm]),
            "pulls": str(state.pulls[arm]),
            **{name: as_typed(_rounded(value)) for name, value in others.items()},
        }

    def contest(
        self, values: Floats, noun: str, remark: str = "", lowest: bool = False
    ) -> Explanation:
        """The explanation of a choice that goes to the highest, or the `lowest`, of some values."""
        ranks = -values if lowest else values
        title = f"the {'lowest' if lowest else 'highest'} {noun}"
        tied = np.flatnonzero(ranks == ranks.max()).tolist()
        if len(tied) > 1:
            tie = f"{self.names(tied)} tie for {title}, {self.number(values[tied[0]])}"
            return Explanation(tie, f"{tie}; a random draw picks {self.name()}", ends_on_arm=True)
        second, first = np.argsort(ranks)[-2:].tolist()
        top, next_best = self.told_apart(values[first], values[second])
        leads = f"{self.name(first)} has {title}"
        return Explanation(
            f"{leads}, {top}, ahead of {self.name(second)} at {next_best}",
            remark or f"{leads}, {self.number(values[first])}",
        )

    def outdone_by(self) -> int | None:
        """The arm with the best estimate, if that is better than the chosen arm's."""
        estimates = np.nan_to_num(self.state.estimates, nan=-np.inf)
        favourite, own = int(estimates.argmax()), self.state.estimates[self.chosen]
        return favourite if own < estimates[favourite] else None


def ties_of(values: Floats) -> NDArray[np.bool_]:
    """Which values are the highest, but for rounding."""
    return np.asarray(np.isclose(values, values.max(), rtol=ROUNDING, atol=0))


def lead_of(values: Floats) -> float:
    """How far the highest value lies above any that does not tie with it."""
    others = values[~ties_of(values)]
    return float(values.max() - others.max()) if others.size else np.inf


def steady(value: float) -> str:
    """Four digits or so of a number that changes every round, in a width that seldom does."""
    if not np.isfinite(value):
        return fixed(value, 0)
    if value >= 1e6 or 0 < value < 1e-4:
        mantissa, exponent = f"{value:.3e}".split("e")
        return f"{mantissa}e{int(exponent)}"
    return f"{value:.0f}" if value >= 1000 else f"{value:#.4g}".rstrip(".")


def subtrahend(key: str, value: float) -> str:
    """The place of a number after a minus sign in a formula: in brackets, if it is negative."""
    return f"(<{key}>)" if value < 0 else f"<{key}>"


def _rounded(value: float) -> float:
    return value if isinstance(value, int) else float(f"{value:.6g}")
