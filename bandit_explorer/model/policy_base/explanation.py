"""The forms in which a policy explains one round: words, a formula, a table row and a gauge."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import as_typed, fixed, measurement, to_digits
from bandit_explorer.model.policy_base.arm_statistics import ROUNDING, ArmStatistics
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.round import Round

LONGEST_NAME = 24
_MOST_NAMES = 3  # More arms than this are counted, and not named.
_REAL_DECIMALS = 11  # Numbers that agree to so many decimals differ only by rounding.
_FINE_DECIMALS = 3


class IndexStyle(Enum):
    """What the plot shows of each arm, besides its estimate and any interval."""

    BONUS = auto()  # an index at the top of the interval
    SAMPLE = auto()  # a posterior, and a draw from it
    QUANTILE = auto()  # a posterior, and an index high in it
    ESTIMATE = auto()  # the estimate is the index
    PLAIN = auto()  # nothing: any index that it has is not a reward

    @property
    def on_axis(self) -> bool:
        """Whether the indices are in units of reward, and so have a place on the plot."""
        return self is not IndexStyle.PLAIN


class Explanation(NamedTuple):
    """A round's choice in words: two clauses, with no full stop."""

    before: str  # how things stand; it does not give a random choice away
    reason: str  # why the arm is chosen
    ends_on_arm: bool = False  # the reason's last words are that arm's name


class WorkedFormula(NamedTuple):
    """A formula in LaTeX, where each `<name>` is a placeholder for one of the `numbers`.

    It has one line or two.
    """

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


Row = Floats | Sequence[str]  # an entry for each arm; numbers must be in units of reward


@dataclass(frozen=True)
class RoundExplainer:
    """A round as it stands on screen, with methods that put it into words.

    Attributes:
        state: The round's numbers and its choice.
        phase: How far the round has got.
        stats: What the policy sees, in one row. In the update phase it counts the round's reward.
        labels: The arms' names.
        decimals: How many decimals a reward is shown with.
        before: The statistics that the choice was made on. Until the update they are `stats`.
        in_percent: Whether rewards are written in percent, which suits words but no formula.
        means_hidden: Whether the true means are a secret, which nothing said may give away.
    """

    state: Round
    phase: Phase
    stats: ArmStatistics
    labels: Sequence[str]
    decimals: int
    before: ArmStatistics
    in_percent: bool = False
    means_hidden: bool = False

    @property
    def problem(self) -> Problem:
        return self.stats.problem

    @property
    def chosen(self) -> int:
        """The position (from 0) of the round's arm."""
        return self.state.arm - 1

    @property
    def time_term(self) -> float:
        return float(self.stats.time_term.item())

    def name(self, arm: int | None = None) -> str:
        """An arm's name, cut short if it is long. By default it is the chosen arm's."""
        name = self.labels[self.chosen if arm is None else arm]
        return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"

    def names(self, arms: Iterable[int]) -> str:
        """Some arms in words, such as "A, B and C" or "5 arms"."""
        *others, last = (self.name(arm) for arm in arms)
        count = len(others) + 1
        if count > _MOST_NAMES:
            return f"{count} arms"
        return f"{', '.join(others)} and {last}" if others else last

    def number(self, value: float) -> str:
        """A number in units of reward."""
        return measurement(value, self.decimals, in_percent=self.in_percent)

    def fine(self, value: float) -> str:
        """A number that is no reward, such as a draw, with three decimals or more."""
        return fixed(value, max(self.decimals, _FINE_DECIMALS))

    def in_order(self, values: Floats) -> str:
        """A number for each arm, as a list."""
        return ", ".join(map(self.fine, values.tolist()))

    def with_decimals(self, decimals: int) -> "RoundExplainer":
        """A copy that shows so many decimals, for numbers that are not rewards."""
        return replace(self, decimals=decimals, in_percent=False)

    def told_apart(self, a: float, b: float) -> tuple[str, str]:
        """Both numbers as text, with enough more decimals to show a real difference."""
        decimals = self.decimals
        really_differ = fixed(a, _REAL_DECIMALS) != fixed(b, _REAL_DECIMALS)
        while really_differ and fixed(a, decimals) == fixed(b, decimals):
            decimals += 1
        finer = replace(self, decimals=decimals)
        return finer.number(a), finer.number(b)

    def change(self, old: float, new: float) -> str:
        """How a number moves, in words such as "rises from 0.2 to 0.3"."""
        start, end = self.told_apart(old, new)
        verb = "rises" if new > old else "falls"
        return f"stays at {end}" if start == end else f"{verb} from {start} to {end}"

    def numbers(self, arm: int, **others: float) -> dict[str, str]:
        """Texts for a formula: the arm's `estimate`, `pulls` and `index`, `K`, `T`, `t` and others.

        The estimate has a digit more than the index, so that a calculator arrives at the latter.
        """
        state = self.state
        problem = self.problem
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
        """The explanation of a choice that goes to the highest, or the `lowest`, of some values.

        Args:
            values: A value for each arm.
            noun: What such a value is called, such as "index".
            remark: The reason to give for a choice with no tie, in place of the plain one.
            lowest: Whether the lowest value wins.
        """
        ranks = -values if lowest else values
        title = f"the {'lowest' if lowest else 'highest'} {noun}"
        tied = np.flatnonzero(ranks == ranks.max()).tolist()
        if len(tied) > 1:
            tie = f"{self.names(tied)} tie for {title}, {self.number(values[tied[0]])}"
            return Explanation(tie, f"{tie}; a random draw picks {self.name()}", ends_on_arm=True)
        second, first = np.argsort(ranks)[-2:].tolist()
        top, next_best = self.told_apart(values[first], values[second])
        leads = f"{self.name(first)} has {title}"
        standing = f"{leads}, {top}, ahead of {self.name(second)} at {next_best}"
        if remark:
            return Explanation(standing, remark)
        return Explanation(standing, f"{leads}, {self.number(values[first])}")

    def outdone_by(self) -> int | None:
        """The arm with the best estimate, if that is better than the chosen arm's."""
        estimates = np.nan_to_num(self.state.estimates, nan=-np.inf)
        favourite = int(estimates.argmax())
        if self.state.estimates[self.chosen] < estimates[favourite]:
            return favourite
        return None


def ties_of(values: Floats) -> NDArray[np.bool_]:
    """Which values are the highest, but for rounding."""
    highest = values.max()
    if not np.isfinite(highest):
        return np.asarray(values == highest)
    return np.asarray(highest - values <= ROUNDING * abs(highest))


def lead_of(values: Floats) -> float:
    """How far the highest value lies above any that does not tie with it."""
    others = values[~ties_of(values)]
    return float(values.max() - others.max()) if others.size else np.inf


def steady(value: float) -> str:
    """A number to about four digits, with trailing zeros so that its width seldom changes."""
    if not np.isfinite(value):
        return fixed(value, 0)
    if value >= 1e6 or 0 < value < 1e-4:
        mantissa, exponent = f"{value:.3e}".split("e")
        return f"{mantissa}e{int(exponent)}"
    return f"{value:.0f}" if value >= 1000 else f"{value:#.4g}".rstrip(".")


def subtrahend(key: str, value: float) -> str:
    """The placeholder of a number after a minus sign, in brackets if the number is negative."""
    return f"(<{key}>)" if value < 0 else f"<{key}>"


def needs_a_pull(caption: str, symbolic: str) -> WorkedFormula:
    """A formula in symbols alone, for an arm that has had no pull to work it out from."""
    return WorkedFormula(caption, rf"{symbolic} \quad \text{{needs }} N \ge 1")


def _rounded(value: float) -> float:
    """A whole number as it is, and any other to six digits."""
    return value if isinstance(value, int) else to_digits(value, 6)
