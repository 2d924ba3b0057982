"""The charts of one run over time: regret, pull counts, and the class's game."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints, distinct
from bandit_explorer.base.typed_numbers import brief, rounded_up
from bandit_explorer.presentation.charts.contract import (
    HIDDEN,
    OVER_ROUNDS,
    Axis,
    Chart,
    Mark,
    Role,
    Stop,
    change_marks,
    regret_note,
    regret_title,
)
from bandit_explorer.presentation.view import shown_bounds, tables
from bandit_explorer.presentation.view.observed_axis import has_public_range, public_noise
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.trace import Trace

_FEW_ARMS = 12
_MOST_ROWS = 10_000


class OneRunChart(Chart):
    """A chart whose marks have a value `after` any round, so it is sharp at any zoom."""

    scales: ClassVar[tuple[str, ...]] = OVER_ROUNDS
    unfolds = has_rounds = True
    x_axis = Axis("round t", whole=True)

    def __init__(self, snapshot: Snapshot, title: str, quantity: str, horizon: int = 0) -> None:
        super().__init__(snapshot)
        per_log = " / ln t" * self.scale.per_log_t
        self.title, self.y_axis = title + per_log, Axis(quantity + per_log)
        self.horizon = horizon or snapshot.scenario.horizon
        self._axis_end = self._last_on_axis(snapshot)
        self._played = min(snapshot.cursor.played, self.horizon)
        self.unlisted += [] if snapshot.play else change_marks(snapshot.scenario, self.view)

    @property
    def units(self) -> object:
        return type(self), self.scale, self.view.means_hidden, self.horizon

    def rebuild_key(self, snapshot: Snapshot) -> Hashable:
        return self._last_on_axis(snapshot)

    def _last_on_axis(self, snapshot: Snapshot) -> int:
        """The axis's last round. An axis that follows the cursor moves at 10, 20, 50, 100, ..."""
        followed = round(rounded_up(max(snapshot.cursor.completed, 10)))
        return min(self.horizon, followed) if self.view.follow else self.horizon

    def x_span(self) -> Span:
        return self.scale.round_span(self.horizon)

    def frame(self, *, every_bound: bool = False) -> Frame:
        return self.frame_until(self.horizon if every_bound else self._axis_end, every_bound)

    def frame_until(self, last: int, every_bound: bool = False) -> Frame:
        """The frame for rounds up to `last`: the curves, and bounds that leave them readable."""
        x, end = self.scale.round_span(last), np.array([last])
        rounds = self.sample(x, 120, last)
        curves = [self.readings(mark, rounds) for mark in self.curves + self.ghosts]
        shown = (mark for mark in self.bounds if last == self.horizon or not mark.is_marker)
        bounds = [self.readings(mark, end) for mark in shown]
        return Frame(x, self.scale.y_span(curves, bounds, every_bound=every_bound))

    def sample(self, x: Span, count: int, last: int) -> Ints:
        """About `count` rounds, evenly spread along the axis, up to `last`."""
        inner = self.scale.rounds(np.linspace(*x, count), self.horizon)
        # More at the start, where the curves are steepest.
        early = np.geomspace(max(inner[0], 1), max(inner[1], 1), 6).astype(np.int64)
        rounds = np.concatenate([inner, early, [inner[0] - 1, inner[-1] + 1]])
        return distinct(np.clip(rounds, min(self.scale.first_round, last), last))

    def sampled(self, marks: Sequence[Mark], x: Span, count: int, last: int) -> Iterator[Mark]:
        """The marks with their points up to round `last`, ready to be painted."""
        rounds = self.sample(x, count, last)
        for mark in marks:
            if mark.after:
                own = np.array([self.horizon]) if mark.is_marker else rounds
                low, high = mark.between(own) if mark.between else (None, None)
                yield replace(mark, x=own, y=self.readings(mark, own), low=low, high=high)
            else:
                yield replace(mark, x=mark.x[mark.x <= last])

    def readings(self, mark: Mark, rounds: Ints) -> Floats:
        """A mark's values in the axis's units; NaN before a bound has anything to say."""
        assert mark.after is not None
        if mark.role != "bound":
            return self.scale.reading(mark.after(rounds), rounds)
        values = np.where(rounds > 0, mark.after(np.maximum(rounds, 1)), np.nan)
        return self.scale.reading(values, rounds)

    def ghost_of(self, mark: Mark, earlier: Chart) -> Mark:
        assert isinstance(earlier, OneRunChart)
        after, last = mark.after, earlier.horizon
        assert after is not None
        return Mark(
            *("", mark.role, mark.position),
            after=lambda rounds: np.where(rounds <= last, after(np.minimum(rounds, last)), np.nan),
        )

    def stop_near(self, x: float) -> int:
        return int(self.scale.rounds(np.array([x]), self.horizon)[0])

    def stop_read(self, snapshot: Snapshot, hovered: Stop) -> int:
        completed = min(snapshot.cursor.completed, self.horizon)
        last = completed if snapshot.hides_future else self.horizon
        return completed if hovered is None else min(hovered, last)

    def x_at(self, stop: int) -> float:
        return stop

    def y_at(self, mark: Mark, stop: int) -> float:
        return float(self.readings(mark, np.array([stop]))[0])

    def subtitle(self, stop: Stop) -> str:
        return f"after {stop:,} round{'s' * (stop != 1)}"

    def readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        stop = self.horizon if stop is None or mark.is_marker else stop
        return brief(self.y_at(mark, stop)), mark.remark(stop)

    def widest(self, mark: Mark) -> tuple[str, str]:
        return "00,000", ""

    def table_rounds(self) -> Ints:
        """Every round that has been played, or 10,000 of them evenly spread."""
        count = min(self._played, _MOST_ROWS)
        return np.arange(1, count + 1, dtype=np.int64) * self._played // max(count, 1)

    def table(self) -> Iterator[tables.Row]:
        """A column for each mark, whatever the scale. A ghost's come last."""
        rounds = self.table_rounds()
        columns: dict[str, Sequence[object]] = {"round": rounds.tolist()}
        for mark in self.curves:
            assert mark.after is not None
            columns[tables.fresh(mark.label, columns)] = tables.cells(mark.after(rounds))
        for evaluation in (mark.evaluation for mark in self.bounds if mark.evaluation):
            columns[tables.bound_column(evaluation)] = tables.cells(evaluation.along(rounds))
        for mark in self.ghosts:
            assert mark.after is not None
            name = tables.fresh(f"ghost:{mark.label or mark.position + 1}", columns)
            columns[name] = tables.cells(mark.after(rounds))
        return tables.of_columns(columns)


class Regret(OneRunChart):
    key, name, counterpart = "regret", "Regret", "mean-regret"
    realised_name, ghost_role, has_bounds = "With realised", "policy", True

    def __init__(self, snapshot: Snapshot) -> None:
        scenario, view = snapshot.scenario, snapshot.view
        quantity = regret_title("regret" if view.realised else "pseudo-regret", scenario)
        super().__init__(snapshot, self.name, quantity)
        self.y_axis = self.y_axis._replace(signed=True)
        self.bounds_heading = shown_bounds.heading(scenario, view.policy)
        for evaluation in shown_bounds.drawn_bounds(
            snapshot.run.sampled, replace(view, spread=True)
        ):
            mark = Mark(*Mark.naming(evaluation), after=evaluation.after)
            self.bounds.append(
                replace(mark, caption=f"{brief(self.y_at(mark, self.horizon))} at T")
            )
        if view.means_hidden:
            self.notice = HIDDEN
            return
        self.note = regret_note(scenario, self.scale)
        for position, trace in enumerate(snapshot.run.traces):
            if trace.notice:
                continue
            label = scenario.policy_labels[position]
            self.curves.append(Mark(label, "policy", position, after=trace.regret_after))
            if view.realised:
                after = trace.realised_regret_after
                self.curves.append(Mark(f"{label}, realised", "realised", position, after=after))

    def readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        """A mark's value and remark. A bound's says if it is vacuous after so many rounds."""
        value, remark = super().readout(mark, stop)
        if evaluation := mark.evaluation:
            rounds = self.horizon if stop is None or mark.is_marker else stop
            remark = shown_bounds.tag(evaluation)
            if rounds and self._can_be_vacuous(mark):
                bound = float(evaluation.after(np.array([rounds]))[0])
                remark += f", {shown_bounds.VACUOUS}" * evaluation.is_vacuous(bound, rounds)
        return value, remark

    def widest(self, mark: Mark) -> tuple[str, str]:
        tag = shown_bounds.tag(mark.evaluation) if mark.evaluation else ""
        return "00,000", tag + f", {shown_bounds.VACUOUS}" * self._can_be_vacuous(mark)

    def _can_be_vacuous(self, mark: Mark) -> bool:
        if mark.evaluation is None or self.view.means_hidden:
            return False
        return mark.evaluation.applies and mark.evaluation.bound.kind.is_guarantee


class PullCounts(OneRunChart):
    key, name, counterpart = "pulls", "Pull counts", "decomposition"
    ghost_role = "arm"

    def __init__(self, snapshot: Snapshot) -> None:
        scenario, counts = snapshot.scenario, _Counter(snapshot.trace)
        super().__init__(snapshot, "Pulls", f"pulls by {scenario.policy_labels[snapshot.policy]}")
        for arm, label in enumerate(scenario.arm_labels):
            self.curves.append(Mark(label, "arm", arm, after=partial(counts.of, arm)))
        # The legend lists the first few, so those should be the most pulled.
        if len(self.curves) > _FEW_ARMS and not snapshot.hides_future:
            end = np.array([self.horizon])
            self.curves.sort(key=lambda mark: -counts.of(mark.position, end)[0])


class GameChart(OneRunChart):
    """A game's chart: total reward while the means are hidden, and then regret."""

    def __init__(self, snapshot: Snapshot) -> None:
        scenario, hidden = snapshot.scenario, snapshot.view.means_hidden
        title, quantity = (
            ("Total reward",) * 2 if hidden else ("Regret", regret_title("pseudo-regret", scenario))
        )
        super().__init__(snapshot, title, quantity)
        for position, trace in enumerate(snapshot.run.traces):
            role: Role = "class" if position == snapshot.policy else "policy"
            after = trace.total_after if hidden else trace.regret_after
            self.curves.append(Mark(scenario.policy_labels[position], role, position, after=after))
        self.curves.insert(0, self.curves.pop())
        if hidden:
            self._y_span = self._totals_span(snapshot)
        else:
            curves = [self.readings(mark, np.arange(self._played + 1)) for mark in self.curves]
            self._y_span = self.scale.y_span(curves, [], every_bound=False)

    def _totals_span(self, snapshot: Snapshot) -> Span:
        """The range of total reward, which must not tell the means.

        It is all that coins can pay, or else what the pulls so far lead one to expect.
        """
        environment = snapshot.scenario.environment
        if has_public_range(environment):
            ends = [float(self.horizon)]
        else:
            played = np.array([self._played])
            totals = [self.readings(mark, played)[0] for mark in self.curves]
            expected = [total * self.horizon / max(self._played, 1) for total in totals]
            luck = 2 * public_noise(environment) * math.sqrt(self.horizon)
            ends = [min(expected) - luck, max(expected) + luck]
        return Span(min(*ends, 0), max(*ends, 0)).padded(0)

    def frame_until(self, last: int, every_bound: bool = False) -> Frame:
        return Frame(self.scale.round_span(last), self._y_span)


class _Counter:
    """A cache that counts all arms' pulls once for a set of rounds, as each mark asks in turn."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._rounds: Ints | None = None

    def of(self, arm: int, rounds: Ints) -> Floats:
        if rounds is not self._rounds:
            self._rounds, self._pulls = rounds, self._trace.pulls_after(rounds).astype(np.float64)
        return self._pulls[:, arm]
