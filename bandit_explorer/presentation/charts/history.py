"""Each arm over time in one run: its estimate, interval, true mean and pulls; or its bonus."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import brief, fixed
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.marks import RUG_SHARE, Form, Mark, Role, Stop
from bandit_explorer.presentation.charts.one_run import FRAMING_SAMPLES, OneRunChart
from bandit_explorer.presentation.charts.subject import ChartSubject
from bandit_explorer.presentation.charts.traits import ChartInput
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame, Span, in_percent, rewards_span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.presentation.wording import counted
from bandit_explorer.simulation.trace import Trace

_MOST_DETAILED_ARMS = 6  # Of more arms, only the chosen one has its interval and its pulls drawn.
_PADDING = 0.03
_STEPS_READ = 60  # An estimate's last digit is at most this part of the y axis.
# Beyond these two, an estimate is written with an exponent.
_MOST_DECIMALS = 6
_LARGEST = 1e8
_TABLE_BATCHES = 20  # The table is computed in so many parts, which keeps its arrays small.
# The note under the title points to the marks of each role with these words.
_HOW_MARKS_LOOK = {
    Role.ARM: "Top row at the foot",
    Role.INTERVAL: "Shaded",
    Role.INTERVAL_TOP: "Thin",
    Role.TRUTH: "Dotted",
}


class _ArmValues(NamedTuple):
    """The arms after some rounds, as the next choice finds them. Each array is (rounds, arms)."""

    pulls: Floats
    estimates: Floats
    lower: Floats
    upper: Floats
    bonuses: Floats


class _ArmHistory:
    """A run's numbers by arm. Each method with an `arm` gives a value for each of the `rounds`.

    With a context, they are those for the average one, since each round's own would make them jump.
    """

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        # The marks ask in turn for the same rounds. An array is no key, so its bytes stand in.
        self._cached = lru_cache(maxsize=4)(self._compute_from_bytes)

    def compute(self, rounds: Ints) -> _ArmValues:
        trace = self._trace
        next_rounds = np.minimum(rounds + 1, trace.environment.horizon)
        return _ArmValues(*trace.read(self._values_of, next_rounds, trace.pulls_after(rounds)))

    def _values_of(self, stats: ArmStatistics) -> _ArmValues:
        policy, context = self._trace.policy, self._trace.environment.context
        if context and stats.context is not None:
            stats = replace(stats, context=np.tile(context.average, (len(stats.pulls), 1)))
        with np.errstate(divide="ignore", invalid="ignore"):
            estimates = policy.estimates(stats)
            interval = policy.interval(stats)
        if interval is None:
            lower = upper = np.full(stats.pulls.shape, np.nan)
        else:
            lower, upper = interval
            # A linear policy has an interval even for an arm that it never pulled.
            is_known = (stats.pulls > 0) | np.isfinite(upper - estimates)
            lower = np.where(is_known, lower, np.nan)
            upper = np.where(is_known & np.isfinite(upper), upper, np.nan)
        return _ArmValues(stats.pulls, estimates, lower, upper, upper - estimates)

    def _compute_from_bytes(self, rounds: bytes) -> _ArmValues:
        return self.compute(np.frombuffer(rounds, np.int64))

    def after(self, rounds: Ints) -> _ArmValues:
        return self._cached(rounds.astype(np.int64).tobytes())

    def pulls(self, arm: int, rounds: Ints) -> Floats:
        return self.after(rounds).pulls[:, arm]

    def estimate(self, arm: int, rounds: Ints) -> Floats:
        return self.after(rounds).estimates[:, arm]

    def bonus(self, arm: int, rounds: Ints) -> Floats:
        return self.after(rounds).bonuses[:, arm]

    def upper(self, arm: int, rounds: Ints) -> Floats:
        return self.after(rounds).upper[:, arm]

    def interval(self, arm: int, rounds: Ints) -> tuple[Floats, Floats]:
        values = self.after(rounds)
        return values.lower[:, arm], values.upper[:, arm]

    def true_mean(self, arm: int, rounds: Ints) -> Floats:
        return self.true_means(rounds)[:, arm]

    def true_means(self, rounds: Ints) -> Floats:
        environment = self._trace.environment
        if environment.has_context:
            return np.tile([arm.mean for arm in environment.arms], (len(rounds), 1))
        return self._trace.means_in(np.maximum(rounds, 1))


class _LastArmFirst(ChartSubject):
    """A subject whose usual arm is the last."""

    @property
    def arms(self) -> list[int]:
        *others, last = super().arms
        return [last, *others]


class _ArmsChart(OneRunChart):
    """A chart with a curve for each arm of the selected policy, over a rug of the arms' pulls."""

    scales = ("linear", "log-t")
    ghost_role = Role.ARM

    def __init__(self, snapshot: Snapshot, quantity: str) -> None:
        scenario = snapshot.scenario
        policy_label = scenario.policy_labels[snapshot.policy]
        if scenario.context and snapshot.trace.policy.uses_context:
            quantity += " at the average context"
        super().__init__(snapshot, self.name, f"{quantity}, {policy_label}")
        self._trace = snapshot.trace
        self._labels = scenario.arm_labels
        self._history = _ArmHistory(snapshot.trace)

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        policy, context = scenario.policies[view.policy], scenario.context
        if context and policy.uses_context and (policy.per_context or not context.has_features):
            return "This policy has other numbers in each row. Rows by arms shows them"
        return "" if view.quiz is None else "This would give the next choice away"

    def _add_curves(self, values: Callable[[int, Ints], Floats]) -> None:
        """Add a curve for each arm, from a function of the arm and the rounds."""
        for arm, label in enumerate(self._labels):
            remark = partial(self._pulls_text, arm)
            self.curves.append(
                Mark(label, Role.ARM, arm, after=partial(values, arm), remark=remark)
            )

    def _pulls_text(self, arm: int, stop: Stop) -> str:
        round = self.horizon if stop is None else stop
        return counted(int(self._history.pulls(arm, np.array([round]))[0]), "pull")

    def _add_rugs(self, arms: Sequence[int]) -> None:
        """Add a row of pulls for each arm. One caption serves all, and colours tell them apart."""
        words = "pulls, a row for each arm"
        if len(arms) == 1:
            words = f"pulls of {self._labels[arms[0]]}"
        for arm in arms:
            pulls = partial(self._history.pulls, arm)
            caption = words if arm == arms[0] else ""
            rug = Mark("", Role.ARM, arm, form=Form.RUG, after=pulls, caption=caption)
            self.unlisted.append(rug)

    def _move_captions_to_note(self) -> None:
        """Name the marks in the note. A caption's place would hint at the rounds to come."""
        parts = []
        for index, mark in enumerate(self.unlisted):
            if mark.caption and mark.role in _HOW_MARKS_LOOK:
                parts.append(f"{_HOW_MARKS_LOOK[mark.role]}: {mark.caption}")
                self.unlisted[index] = replace(mark, caption="")
        self.note = ". ".join(parts)

    def _with_room_for_rugs(self, span: Span) -> Span:
        rows = sum(mark.form == Form.RUG for mark in self.unlisted)
        # A rug's share is of the lengthened axis, so it is somewhat more of this span.
        extra_share = 0.01 + RUG_SHARE * 1.25 * rows
        return Span(span.low - extra_share * span.length, span.high)

    def widest_readout(self, mark: Mark) -> tuple[str, str]:
        remark = "" if mark.is_ghost else f"{self.horizon:,} pulls"
        return "−0.000", remark

    def table(self) -> Iterator[tables.Row]:
        yield ["round", "arm", "name", "pulls", "estimate", "lower", "upper", "bonus", "true_mean"]
        for rounds in np.array_split(self.table_rounds(), _TABLE_BATCHES):
            if len(rounds):
                yield from self._table_rows(rounds)

    def _table_rows(self, rounds: Ints) -> Iterator[tables.Row]:
        values = self._history.compute(rounds)
        if self.view.means_hidden:
            means = np.full_like(values.pulls, np.nan)
        else:
            means = self._history.true_means(rounds)
        arrays = (values.estimates, values.lower, values.upper, values.bonuses, means)
        names = [tables.inert(label) for label in self._labels]
        for row, round in enumerate(rounds.tolist()):
            columns = [tables.cells(array[row]) for array in arrays]
            for arm, numbers in enumerate(zip(*columns, strict=True)):
                yield [round, arm + 1, names[arm], int(values.pulls[row, arm]), *numbers]


class History(_ArmsChart):
    """The chart of each arm's estimate, interval and true mean. One arm's interval is shaded."""

    key = "history"
    name = "Each arm over time"
    takes = (ChartInput.ARM,)
    subject = _LastArmFirst

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot, "estimate")
        history = self._history
        self._add_curves(history.estimate)
        if not self.view.means_hidden:
            self.y_axis = self.y_axis._replace(percent=in_percent(snapshot.scenario.environment))
        at_horizon = history.after(np.array([self.horizon]))
        self._has_intervals = bool(np.isfinite(at_horizon.upper).any())
        # While the means are hidden, the axis may have to follow what has been observed.
        self._observed_axis = snapshot.observed_axis(with_indices=False)
        if self._observed_axis:
            self._y_span = self._observed_axis.at(snapshot.cursor)
        else:
            self._y_span = snapshot.reward_span
        if self.view.fit_axes and not self._has_intervals:
            self._y_span = _within_rewards(self._y_span, snapshot.scenario.environment)

        chosen = self.view.highlight_arm
        if chosen is None:
            chosen = self.subject(snapshot.scenario.environment, self.view).arm
        arm_count = len(self._labels)
        detailed_arms = range(arm_count) if arm_count <= _MOST_DETAILED_ARMS else [chosen]
        self._add_rugs(detailed_arms)
        if self._has_intervals:
            self._add_intervals(detailed_arms, chosen)
        if not self.view.means_hidden:
            for arm in detailed_arms:
                self._add_true_mean(arm, snapshot.scenario.arms[arm], chosen)
        if snapshot.hides_future:
            self._move_captions_to_note()

    def _add_intervals(self, arms: Sequence[int], chosen: int) -> None:
        """Shade the chosen arm's interval, and draw the tops of some arms' intervals."""
        history, name = self._history, self._labels[chosen]
        if self._trace.policy.has_lower_end:
            shade_words, top_words = f"interval of {name}", "tops of the intervals"
        else:
            shade_words, top_words = f"bonus of {name}", "indices"
        shade = Mark(
            "",
            Role.INTERVAL,
            chosen,
            form=Form.BAND,
            after=partial(history.upper, chosen),
            between=partial(history.interval, chosen),
            caption=shade_words,
        )
        self.unlisted.append(shade)
        for arm in arms:
            # The tops run close together, so one caption serves them all.
            caption = top_words if arm == chosen and len(arms) > 1 else ""
            upper = partial(history.upper, arm)
            self.unlisted.append(Mark("", Role.INTERVAL_TOP, arm, after=upper, caption=caption))

    def _add_true_mean(self, position: int, arm: Arm, chosen: int) -> None:
        """Add an arm's true mean. The chosen arm's is named, and colours tell the rest."""
        # Among the intervals' lines, a further mean is worth its ink only if it moves.
        if self._has_intervals and position != chosen and not (arm.changes or arm.drift):
            return
        words = "average true mean" if arm.follows_context else "true mean"
        mark = Mark(
            "",
            Role.TRUTH,
            position,
            form=Form.LINE if arm.drift else Form.LEVELS,
            after=partial(self._history.true_mean, position),
            caption=f"{words} of {self._labels[position]}" if position == chosen else "",
        )
        self.unlisted.append(mark)

    def readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        round = self.horizon if stop is None else stop
        return self._estimate_text(self.y_at(mark, round)), mark.remark(round)

    def widest_readout(self, mark: Mark) -> tuple[str, str]:
        _, remark = super().widest_readout(mark)
        return max(map(self._estimate_text, self._y_span), key=len), remark

    def _estimate_text(self, estimate: float) -> str:
        """An estimate with the digits that can be seen on the axis, which hold still in play."""
        factor, unit = (100, "%") if self.y_axis.percent else (1, "")
        step = factor * self._y_span.length / _STEPS_READ
        decimals = max(math.ceil(-math.log10(step)), 0)
        if not math.isfinite(estimate) or decimals > _MOST_DECIMALS or abs(estimate) > _LARGEST:
            return brief(estimate)
        return fixed(factor * estimate, decimals) + unit

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        keywords = super().export_keywords(as_table=as_table)
        return keywords - {"arm"} if as_table else keywords  # The table has every arm.

    def rebuild_key(self, snapshot: Snapshot) -> Hashable:
        y_span = self._observed_axis.at(snapshot.cursor) if self._observed_axis else None
        return super().rebuild_key(snapshot), y_span

    def frame_until(self, last: int, *, every_bound: bool = False) -> Frame:
        x_span = self.scale.round_span(last)
        y_span = self._y_span
        if every_bound:
            arms = self._history.after(self.sample_rounds(x_span, FRAMING_SAMPLES, last))
            arrays = [arms.estimates, arms.lower, arms.upper, np.array(y_span)]
            y_span = Span.of(np.concatenate(arrays, axis=None)).padded(_PADDING)
        return Frame(x_span, self._with_room_for_rugs(y_span))


def _within_rewards(span: Span, environment: Environment) -> Span:
    """The span without its room for intervals beyond what the arms can pay."""
    rewards = rewards_span(environment)
    if not 0 < rewards.length < math.inf:
        return span
    rewards = rewards.padded(_PADDING)
    return Span(max(span.low, rewards.low), min(span.high, rewards.high))


class Bonuses(_ArmsChart):
    """The chart of each arm's bonus: it falls at a pull, and creeps up with f(t) in between."""

    key = "bonuses"
    name = "Bonuses over time"

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot, "bonus")
        self._add_curves(self._history.bonus)
        if len(self._labels) <= _MOST_DETAILED_ARMS:
            self._add_rugs(range(len(self._labels)))
        if snapshot.hides_future:
            self._move_captions_to_note()

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        if scenario.policies[view.policy].index_style is not IndexStyle.BONUS:
            return "This policy has no bonus. Select a UCB policy."
        return super().why_not(scenario, view)

    def frame_until(self, last: int, *, every_bound: bool = False) -> Frame:
        x_span = self.scale.round_span(last)
        rounds = self.sample_rounds(x_span, FRAMING_SAMPLES, last)
        if not (every_bound or self.scale.log_x):
            # The bonuses of the first twentieth of the rounds would dwarf the rest.
            rounds = rounds[rounds >= last // 20]
        curves = [self.readings(mark, rounds) for mark in self.curves + self.ghosts]
        y_span = self.scale.y_span(curves, [], every_bound=every_bound)
        return Frame(x_span, self._with_room_for_rugs(y_span))
