"""Each arm over time in one run: its estimate, interval, true mean and pulls; or its bonus."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import RUG_SHARE, Mark, Stop
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.charts.subject import Subject
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState

_NO_BONUS = "This policy has no bonus. Select a UCB policy."
_FEW_ARMS = 6  # of more, only the chosen arm has its interval and its pulls drawn


class _Rounds(NamedTuple):
    """The arms after some rounds, as the next choice finds them. Each array is (rounds, arms)."""

    pulls: Floats
    estimates: Floats
    lower: Floats
    upper: Floats
    bonuses: Floats


class _LastFirst(Subject):
    @property
    def arms(self) -> list[int]:
        *others, last = super().arms
        return [last, *others]


class _OfArms(OneRunChart):
    scales, ghost_role = ("linear", "log-t"), "arm"

    def __init__(self, snapshot: Snapshot, quantity: str, main: str) -> None:
        scenario, self._trace = snapshot.scenario, snapshot.trace
        super().__init__(
            snapshot, self.name, f"{quantity}, {scenario.policy_labels[snapshot.policy]}"
        )
        self._labels = scenario.arm_labels
        self._after = lru_cache(4)(self._compute)  # the marks ask in turn for the same rounds
        for arm, label in enumerate(self._labels):
            remark = partial(self._pulls_text, arm)
            self.curves.append(
                Mark(label, "arm", arm, after=self._column(main, arm), remark=remark)
            )

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        return "" if view.guesses is None else "This would give the next choice away"

    def _compute(self, key: bytes) -> _Rounds:
        trace, rounds = self._trace, np.frombuffer(key, np.int64)
        stats = trace.stats(np.minimum(rounds + 1, self.horizon), trace.pulls_after(rounds))
        with np.errstate(divide="ignore", invalid="ignore"):
            estimates, nothing = trace.policy.estimates(stats), np.full(stats.pulls.shape, np.nan)
            ends = trace.policy.interval(stats) or (nothing, nothing)
        lower, upper = (np.where(stats.pulls > 0, end, np.nan) for end in ends)
        upper = np.where(np.isfinite(upper), upper, np.nan)
        return _Rounds(stats.pulls, estimates, lower, upper, upper - estimates)

    def _column(self, name: str, arm: int) -> Callable[[Ints], Floats]:
        return lambda rounds: getattr(self._after(rounds.astype(np.int64).tobytes()), name)[:, arm]

    def _pulls_text(self, arm: int, stop: Stop) -> str:
        pulls = self._column("pulls", arm)(np.array([self.horizon if stop is None else stop]))[0]
        return f"{pulls:,.0f} pull{'s' * int(pulls != 1)}"

    def _add_rugs(self, arms: Iterable[int]) -> None:
        self.unlisted += [
            Mark("", "arm", arm, form="rug", after=self._column("pulls", arm)) for arm in arms
        ]

    def _over_rugs(self, span: Span) -> Span:
        """A span of values, with room beneath it for the rows of pulls."""
        rows = sum(mark.form == "rug" for mark in self.unlisted)
        return Span(span.low - (0.01 + RUG_SHARE * 1.25 * rows) * span.length, span.high)

    def widest(self, mark: Mark) -> tuple[str, str]:
        return "−0.000", f"{self.horizon:,} pulls" * (not mark.is_ghost)

    def table(self) -> Iterator[tables.Row]:
        yield ["round", "arm", "name", "pulls", "estimate", "lower", "upper", "bonus", "true_mean"]
        for rounds in filter(len, np.array_split(self.table_rounds(), 20)):
            found = self._compute(rounds.tobytes())
            means = np.full_like(found.pulls, np.nan)
            means = means if self.view.means_hidden else self._trace.means_in(rounds)
            for row, round in enumerate(rounds.tolist()):
                columns = (tables.cells(column[row]) for column in (*found[1:], means))
                for arm, values in enumerate(zip(*columns, strict=True)):
                    name, pulls = tables.inert(self._labels[arm]), int(found.pulls[row, arm])
                    yield [round, arm + 1, name, pulls, *values]


class History(_OfArms):
    """The chart of each arm's estimate, interval and true mean. One arm's interval is shaded."""

    key, name, takes = "history", "Each arm over time", ("arm",)
    subject = _LastFirst

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot, "estimate", "estimates")
        view, count = self.view, len(self._labels)
        chosen = self.subject(snapshot.scenario.environment, view).arm
        chosen = chosen if view.highlight_arm is None else view.highlight_arm
        self._observed_axis = snapshot.observed_axis(with_indices=False)
        self._span = self._span_at(snapshot)
        arms = range(count) if count <= _FEW_ARMS else [chosen]
        low, high = self._column("lower", chosen), self._column("upper", chosen)
        has_interval = bool(np.isfinite(high(np.array([self.horizon]))[0]))
        band = Mark("", "interval", chosen, form="band", after=high)
        self.unlisted.append(replace(band, between=lambda rounds: (low(rounds), high(rounds))))
        for arm in arms:
            self.unlisted.append(Mark("", "end", arm, after=self._column("upper", arm)))
            if not view.means_hidden:
                own = snapshot.scenario.arms[arm]
                truth = Mark("", "truth", arm, after=partial(self._mean, arm))
                self.unlisted.append(truth if own.drift else replace(truth, form="levels"))
        self._add_rugs(arms)
        shade = f"thin: top of interval; shaded: interval of {self._labels[chosen]}; "
        shade = shade if self._trace.policy.has_lower_end else "thin: index; "
        whose = f" of {self._labels[chosen]}" * (count > _FEW_ARMS)
        dotted = f"dotted: true mean{whose}; " * (not view.means_hidden)
        self.note = f"Bold: estimate; {shade * has_interval}{dotted}at the foot: pulls{whose}"

    @classmethod
    def heeded(cls, *, as_table: bool) -> set[str]:
        keywords = super().heeded(as_table=as_table)
        return keywords - {"arm"} if as_table else keywords  # The table has every arm.

    def _span_at(self, snapshot: Snapshot) -> Span:
        if self._observed_axis:
            return self._observed_axis.at(snapshot.cursor)
        return snapshot.reward_span

    def rebuild_key(self, snapshot: Snapshot) -> Hashable:
        observed = self._observed_axis and self._observed_axis.at(snapshot.cursor)
        return super().rebuild_key(snapshot), observed

    def _mean(self, arm: int, rounds: Ints) -> Floats:
        return self._trace.means_in(np.maximum(rounds, 1))[:, arm]

    def frame_until(self, last: int, every_bound: bool = False) -> Frame:
        x, span = self.scale.round_span(last), self._span
        if every_bound:
            found = self._after(self.sample(x, 120, last).tobytes())
            values = np.concatenate(
                [found.estimates, found.lower, found.upper, [[*span]]], axis=None
            )
            values = values[np.isfinite(values)]
            span = Span(values.min(), values.max()).padded(0.03)
        return Frame(x, self._over_rugs(span))


class Bonuses(_OfArms):
    """The chart of each arm's bonus: it falls at a pull, and creeps up with f(t) in between."""

    key, name, note = "bonuses", "Bonuses over time", "At the foot: each arm's pulls"

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot, "bonus", "bonuses")
        self._add_rugs(range(len(self._labels)) if len(self._labels) <= _FEW_ARMS else ())

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        has_bonus = scenario.policies[view.policy].index_style is IndexStyle.BONUS
        return super().why_not(scenario, view) if has_bonus else _NO_BONUS

    def frame_until(self, last: int, every_bound: bool = False) -> Frame:
        """The frame for the bonuses after the first rounds, in which they dwarf the rest."""
        x = self.scale.round_span(last)
        rounds = self.sample(x, 120, last)
        rounds = rounds if every_bound or self.scale.log_x else rounds[rounds >= last // 20]
        curves = [self.readings(mark, rounds) for mark in self.curves + self.ghosts]
        return Frame(x, self._over_rugs(self.scale.y_span(curves, [], every_bound=every_bound)))
