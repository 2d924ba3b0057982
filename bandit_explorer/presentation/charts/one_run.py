"""A run over time, as labelled series with a range that suits them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints, distinct
from bandit_explorer.base.typed_numbers import brief, rounded_up
from bandit_explorer.experiments.proofs.ledger import Ledger
from bandit_explorer.model.policies import UcbHoeffding
from bandit_explorer.presentation.charts.listing import Entry, Listing, Role
from bandit_explorer.presentation.view import shown_bounds, tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.scales import SCALES
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.trace import Trace
from bandit_explorer.theory.bounds import BOUNDS

HIDDEN = "Regret is hidden with the true means"
OVER_ONE_RUN = ("regret", "pulls", "ledger")  # the charts that a `Chart` holds
_FEW_ARMS = 12
_MOST_ROWS = 10_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Series(Entry):
    after: Callable[[Ints], Floats]  # its value after so many rounds


class Chart(Listing):
    """What the chart of one run holds, whatever the cursor."""

    def __init__(self, snapshot: Snapshot) -> None:
        scenario, options = snapshot.scenario, snapshot.options
        self.horizon = scenario.horizon
        self.scale = SCALES[options.scale]
        self.curves: list[Series] = []
        self.bounds: list[Series] = []
        self.notice, self.notation = "", options.notation
        self._means_hidden = options.means_hidden
        self.bounds_heading = shown_bounds.heading(scenario, snapshot.policy)
        self.failures: Ints = np.empty(0, np.int64)  # rounds to mark along the axis
        self._remarks: dict[Series, Callable[[int], str]] = {}
        self._played = snapshot.cursor.completed if snapshot.play else self.horizon
        self._fixed: Span | None = None
        if snapshot.play:
            self._list_game(snapshot)
        elif snapshot.proof:
            self._list_ledger(snapshot, snapshot.proof.found)
        elif options.chart == "pulls":
            self._list_pulls(snapshot)
        else:
            self._list_regret(snapshot)

    def _list_pulls(self, snapshot: Snapshot) -> None:
        scenario, counts = snapshot.scenario, _PullCounts(snapshot.trace)
        self.title, self.quantity = "Pulls", f"pulls by {scenario.policy_labels[snapshot.policy]}"
        for arm, label in enumerate(scenario.arm_labels):
            self.curves.append(Series(label, "arm", arm, after=partial(counts.of, arm)))
        # The legend lists the first few, so those should be the most pulled.
        if len(self.curves) > _FEW_ARMS and not snapshot.hides_future:
            end = np.array([self.horizon])
            self.curves.sort(key=lambda series: -series.after(end)[0])

    def _list_regret(self, snapshot: Snapshot) -> None:
        scenario, options = snapshot.scenario, snapshot.options
        self.title, self.quantity = "Regret", "regret" if options.realised else "pseudo-regret"
        for evaluation in shown_bounds.drawn_bounds(scenario, snapshot.policy, options):
            title, position = evaluation.bound.title, BOUNDS.index(evaluation.bound)
            self.bounds.append(Series(title, "bound", position, evaluation, after=evaluation.after))
        if options.means_hidden:
            self.notice = HIDDEN
            return
        for position, trace in enumerate(snapshot.run.traces):
            label = scenario.policy_labels[position]
            self.curves.append(Series(label, "policy", position, after=trace.regret_after))
            if options.realised:
                after = trace.realised_regret_after
                self.curves.append(Series(f"{label}, realised", "realised", position, after=after))

    def _list_game(self, snapshot: Snapshot) -> None:
        """Total reward, on a range that the class's pulls do not move; once revealed, regret."""
        scenario, hidden, rounds = (
            snapshot.scenario,
            self._means_hidden,
            np.arange(self.horizon + 1),
        )
        self.title, self.quantity = ("Total reward",) * 2 if hidden else ("Regret", "pseudo-regret")
        for position, trace in enumerate(snapshot.run.traces):
            role: Role = "class" if position == snapshot.policy else "policy"
            after = trace.total_after if hidden else trace.regret_after
            self.curves.append(
                Series(scenario.policy_labels[position], role, position, after=after)
            )
        self.curves.insert(0, self.curves.pop())
        ends = self.horizon * scenario.environment.means
        if hidden:
            luck = 2 * scenario.environment.scale * math.sqrt(self.horizon)
            self._fixed = Span(
                min(ends.min() - luck * (ends.min() < 0), 0), max(ends.max(), 0) + luck
            ).padded(0)
        else:
            played = rounds[: snapshot.cursor.completed + 1]
            self._fixed = self.scale.y_span(
                [s.after(played) for s in self.curves], [], every_bound=False
            )

    def _list_ledger(self, snapshot: Snapshot, ledger: Ledger) -> None:
        """Each line's remark says how much it gives away to the one below."""
        assert snapshot.proof is not None
        scenario, policy = snapshot.proof.scenario, snapshot.proof.question.policy
        tuning, environment = scenario.policies[policy], scenario.environment
        assert isinstance(tuning, UcbHoeffding)
        self.title, self.quantity, self.horizon = "Ledger", "regret", scenario.horizon
        self.failures, count = ledger.failures, environment.arm_count

        def root(rounds: Ints) -> Floats:
            t = rounds.astype(np.float64)
            return 2 * np.sqrt(2 * count * t * tuning.log_term(np.maximum(t, 1), environment))

        self.curves += [
            Series("2K√(2tL)", "limit", 0, after=lambda t: math.sqrt(count) * root(t)),
            Series("2√(2KtL)", "limit", 3, after=root),
            Series("Summed widths", "measured", 2, after=ledger.widths.take),
            Series("Regret", "policy", policy, after=ledger.trace.regret_after),
        ]
        causes = ("as if each arm had every pull", "as if pulls were even", "widths exceed gaps")
        for series, below, cause in zip(self.curves, self.curves[1:], causes, strict=False):
            self._remarks[series] = partial(_slack, series, below, cause)
        self._remarks[self.curves[-1]] = self._coverage

    def _coverage(self, rounds: int) -> str:
        failed = int(np.searchsorted(self.failures, rounds, side="right"))
        return (
            f"an interval missed in {failed:,} round{'s' * (failed > 1)}"
            if failed
            else "no interval has missed"
        )

    def readings(self, series: Series, rounds: Ints) -> Floats:
        """A series in the axis's units; NaN before a bound has anything to say."""
        if series.role != "bound":
            return self.scale.reading(series.after(rounds), rounds)
        values = np.where(rounds > 0, series.after(np.maximum(rounds, 1)), np.nan)
        return self.scale.reading(values, rounds)

    def readout(self, entry: Series, at: int) -> tuple[str, str]:
        """After so many rounds. A bound's remark says if it is vacuous then."""
        rounds = np.array([self.horizon if entry.is_marker else min(at, self.horizon)])
        value = brief(self.readings(entry, rounds)[0])
        if (evaluation := entry.evaluation) is None:
            return value, self._remarks[entry](
                min(at, self.horizon)
            ) if entry in self._remarks else ""
        vacuous = self._can_be_vacuous(entry) and rounds[0] > 0
        vacuous = vacuous and evaluation.is_vacuous(float(entry.after(rounds)[0]), int(rounds[0]))
        return value, shown_bounds.tag(evaluation) + ", vacuous" * bool(vacuous)

    def widest(self, entry: Series) -> tuple[str, str]:
        tag = shown_bounds.tag(entry.evaluation) if entry.evaluation else ""
        if entry in self._remarks:
            tag = "an interval missed in 10,000 rounds"
        return "00,000", tag + ", vacuous" * self._can_be_vacuous(entry)

    def _can_be_vacuous(self, series: Series) -> bool:
        evaluation = series.evaluation
        guarantees = (
            evaluation is not None and evaluation.applies and evaluation.bound.kind.is_guarantee
        )
        return guarantees and not self._means_hidden

    def sample(self, x: Span, count: int, last: int) -> Ints:
        """About `count` rounds, evenly spread along the axis, up to `last`."""
        inner = self.scale.rounds(np.linspace(*x, count), self.horizon)
        # More at the start, where the curves are steepest.
        early = np.geomspace(max(inner[0], 1), max(inner[1], 1), 6).astype(np.int64)
        rounds = np.concatenate([inner, early, [inner[0] - 1, inner[-1] + 1]])
        return distinct(np.clip(rounds, min(self.scale.first_round, last), last))

    def followed(self, completed: int) -> int:
        """The end of an axis that follows the cursor: it moves at 10, 20, 50, 100, ..."""
        return min(self.horizon, round(rounded_up(max(completed, 10))))

    def frame(self, last: int, *, every_bound: bool = False) -> Frame:
        """Rounds up to `last`, their curves, and the bounds that leave those readable."""
        x, end = self.scale.round_span(last), np.array([last])
        rounds = self.sample(x, 120, last)
        curves = [self.readings(series, rounds) for series in self.curves]
        bounds = [
            self.readings(s, end) for s in self.bounds if last == self.horizon or not s.is_marker
        ]
        return Frame(x, self._fixed or self.scale.y_span(curves, bounds, every_bound=every_bound))

    def table(self) -> Iterator[tables.Row]:
        """Every round, or 10,000 evenly spread; a column for each series, whatever the scale."""
        count = min(self.horizon, _MOST_ROWS)
        rounds = np.arange(1, count + 1) * self.horizon // count
        rounds = rounds[rounds <= self._played]
        columns: dict[str, Sequence[object]] = {"round": rounds.tolist()}
        for series in self.curves:
            columns[tables.fresh(series.label, columns)] = tables.cells(series.after(rounds))
        for evaluation in (series.evaluation for series in self.bounds if series.evaluation):
            columns[tables.bound_column(evaluation)] = tables.cells(evaluation.along(rounds))
        return tables.of_columns(columns)


def _slack(series: Series, below: Series, cause: str, rounds: int) -> str:
    above, under = (float(each.after(np.array([rounds]))[0]) for each in (series, below))
    return f"× {brief(float(f'{above / under:.2g}'))}: {cause}" if above > under > 0 else ""


class _PullCounts:
    """Counts all arms once for a set of rounds, though each arm's series asks in turn."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._rounds: Ints | None = None

    def of(self, arm: int, rounds: Ints) -> Floats:
        if rounds is not self._rounds:
            self._rounds, self._pulls = rounds, self._trace.pulls_after(rounds).astype(np.float64)
        return self._pulls[:, arm]
