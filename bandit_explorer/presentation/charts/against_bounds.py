"""The selected policy's regret set against each of its bounds, as a list of bars."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.summary import Summary
from bandit_explorer.presentation.charts.many_runs import checkpoint_up_to
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.view import shown_bounds
from bandit_explorer.presentation.view.notation import said
from bandit_explorer.presentation.view.scales import following_stretch
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import counted, joined
from bandit_explorer.theory.bounds import BoundEvaluation, Kind

VACUOUS = "more than can be lost"

# The list has the guarantees first, and then these kinds in order. None of them is compared with
# the regret by a ratio, which would make it look like a guarantee.
_REMARKS = {
    Kind.FLOOR: "the mean is at least this",
    Kind.TRIVIAL: "all that can be lost",
    Kind.ASYMPTOTIC: "a rate, not a ceiling",
    Kind.WORST_CASE: "a floor for other arms",
}
# In a narrow panel, these words of a remark are replaced.
_ABBREVIATIONS = {
    VACUOUS: "vacuous",
    _REMARKS[Kind.FLOOR]: "a floor",
    _REMARKS[Kind.TRIVIAL]: "the most",
    _REMARKS[Kind.ASYMPTOTIC]: "only a rate",
    _REMARKS[Kind.WORST_CASE]: "other arms",
    "with probability": "prob.",
    " times,": "×,",
    "no run crossed": "0 crossed",
    " runs crossed": " crossed",
    " run crossed": " crossed",
    "after ": "t = ",
    " rounds": "",
    " round": "",
}
_LARGEST_RATIO_WITH_DECIMAL = 100
_MOST_ROOM = 4  # The room is at most so many times as long as the bars of most interest.


class Bar(NamedTuple):
    """One line of the comparison.

    Attributes:
        share: Its length, as a share of the room. It is NaN if there is no bar, and above 1 if
            the bar is cut short.
        value: Its number.
        remark: The words after the number.
        is_ceiling: Whether it is regret or limits it from above. Other bars are drawn hollow.
        is_vacuous: Whether it is at least all that can be lost, and so says nothing.
    """

    share: float = math.nan
    value: str = ""
    remark: str = ""
    is_ceiling: bool = True
    is_vacuous: bool = False

    @property
    def in_words(self) -> str:
        return joined(", ", self.value, self.remark)


def abbreviated(remark: str) -> str:
    """A bar's remark in fewer words."""
    for words, abbreviation in _ABBREVIATIONS.items():
        remark = remark.replace(words, abbreviation)
    return remark


class AgainstBounds:
    """The bounds that go with a snapshot's chart. It serves until `is_outdated_by` another.

    Attributes:
        offered: Every bound that would not give hidden means away.
        drawn: Those that the chart draws.
        listed: Those that get a bar: all that apply, the tightest first, and any other drawn.
        others: Those that do not apply, the policy's own first.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._chart = CHARTS[snapshot.view.chart]
        self._is_of_one_run = self._chart.needs is ChartData.RUN
        self._horizon = snapshot.scenario.horizon
        self._summary = None if self._is_of_one_run else _current_summary(snapshot)
        view = snapshot.view
        scenario = shown_bounds.of_this_run(snapshot) if self._is_of_one_run else snapshot.scenario
        completed = self._chart.round_at_cursor(view, snapshot.cursor)
        self._stretch = self._stretch_at(snapshot.cursor)
        self.offered = shown_bounds.offered_bounds(scenario, view)
        self.drawn = shown_bounds.ticked_bounds(self.offered, scenario, view, completed)
        applying = sorted((each for each in self.offered if each.applies), key=self._rank)
        others = [each for each in self.offered if not each.applies]
        self.others = sorted(others, key=lambda each: not self._is_own(each))
        self.listed = applying + [each for each in self.others if each in self.drawn]

    def is_outdated_by(self, snapshot: Snapshot) -> bool:
        if not snapshot.shares_results_with(self._snapshot):
            return True
        return self._stretch_at(snapshot.cursor) != self._stretch

    def _stretch_at(self, cursor: Cursor) -> range:
        completed = self._chart.round_at_cursor(self._snapshot.view, cursor)
        return following_stretch(self._horizon if completed is None else completed, self._horizon)

    def _is_own(self, evaluation: BoundEvaluation) -> bool:
        return evaluation.bound.policy is type(self._snapshot.trace.policy)

    def _rank(self, evaluation: BoundEvaluation) -> tuple[int, float]:
        """A bound's place in the list, which holds as long as the chart's axis does."""
        kind = evaluation.bound.kind
        group = 0 if kind.is_guarantee else 1 + list(_REMARKS).index(kind)
        middle = self._stretch[len(self._stretch) // 2]
        return group, _value_after(evaluation, middle)

    @property
    def has_values(self) -> bool:
        """Whether the bounds have one value each. In a sweep they differ from point to point."""
        return self._chart.needs is not ChartData.SWEEP

    @property
    def regret_name(self) -> str:
        """What the first bar is the regret of."""
        if self._is_of_one_run:
            return "This run"
        runs = self._summary.runs if self._summary else self._snapshot.scenario.runs
        return f"Mean of {counted(runs, 'run')}"

    @property
    def note(self) -> str:
        """A sentence on what the list lacks. It is usually empty."""
        snapshot = self._snapshot
        if snapshot.view.means_hidden:
            return "Bounds that depend on the gaps are hidden too."
        applying = [each for each in self.offered if each.applies]
        if not any(each.bound.kind.is_guarantee for each in applying):
            if not snapshot.scenario.environment.is_stationary:
                return "None holds here, since the means change."
            for evaluation in self.others:
                if self._is_own(evaluation) and evaluation.bound.kind.is_guarantee:
                    return f"{evaluation.bound.title} does not apply: it {evaluation.why_not}."
            return "No theorem here gives this policy a ceiling."
        if self._is_of_one_run and snapshot.run.sampled != snapshot.scenario:
            return "Those with gaps are about this run's arms only."
        return ""

    def round_read(self, cursor: Cursor) -> int:
        """The number of rounds after which the chart is read, with the cursor here."""
        completed = self._chart.round_at_cursor(self._snapshot.view, cursor)
        if completed is None:
            return self._horizon
        if self._summary is None:
            return completed
        rounds = self._summary.rounds
        return int(rounds[checkpoint_up_to(rounds, completed)])

    def bars(self, cursor: Cursor) -> list[Bar]:
        """The regret's bar, and then one for each of the `listed` bounds."""
        if not self.has_values:
            return [Bar(), *(self._bar_without_value(each) for each in self.listed)]
        completed = self.round_read(cursor)
        regret = self._regret_after(completed)
        regret_bar = Bar(regret, remark=f"after {counted(completed, 'round')}")
        if not math.isnan(regret):
            regret_bar = regret_bar._replace(value=brief(regret))
        bars = [regret_bar, *(self._bar_of(each, completed, regret) for each in self.listed)]
        return _scaled_to_room(bars)

    def _regret_after(self, completed: int) -> float:
        """The regret, or NaN if it is hidden or not yet known."""
        snapshot = self._snapshot
        if snapshot.view.means_hidden or snapshot.trace.notice:
            return math.nan
        if self._is_of_one_run:
            return float(snapshot.trace.regret_after(np.array([completed]))[0])
        if self._summary is None:
            return math.nan
        return float(self._summary.mean_curve[checkpoint_up_to(self._summary.rounds, completed)])

    def _bar_without_value(self, evaluation: BoundEvaluation) -> Bar:
        if not evaluation.applies:
            return Bar(remark="does not apply")
        return Bar(remark=said(shown_bounds.kind_label(evaluation), self._snapshot.view.notation))

    def _bar_of(self, evaluation: BoundEvaluation, completed: int, regret: float) -> Bar:
        """A bound's bar, with its value in place of its share."""
        view = self._snapshot.view
        kind = evaluation.bound.kind
        round = round_of_value(evaluation, completed)
        value = _value_after(evaluation, round)
        can_judge = evaluation.applies and kind.is_guarantee and not view.means_hidden
        is_vacuous = can_judge and evaluation.is_vacuous(value, round)
        if not evaluation.applies:
            remark = "does not apply"
        elif not kind.is_guarantee:
            remark = _REMARKS[kind]
        elif is_vacuous:
            remark = VACUOUS
        elif regret > 0:
            remark = joined(", ", _times(value / regret), self._crossings(evaluation))
        else:
            remark = _kind_words(evaluation)
        text = brief(value)
        if round != completed:
            text += said(" at T", view.notation) if evaluation.bound.horizon_only else " at t = 1"
        is_ceiling = evaluation.applies and (kind.is_guarantee or kind is Kind.TRIVIAL)
        return Bar(value, text, remark, is_ceiling, is_vacuous or kind is Kind.TRIVIAL)

    def _crossings(self, evaluation: BoundEvaluation) -> str:
        count = self.runs_that_crossed(evaluation)
        if count is None:
            return ""
        return f"{counted(count, 'run')} crossed" if count else "no run crossed"

    def runs_that_crossed(self, evaluation: BoundEvaluation) -> int | None:
        """How many runs crossed a bound by the horizon; None if that was not counted."""
        if self._summary is None or evaluation.bound.id not in self._summary.crossed:
            return None
        return round(self._summary.crossed[evaluation.bound.id] * self._summary.runs)

    def claim(self, evaluation: BoundEvaluation) -> str:
        """Sentences on what a bound claims, and on how the runs bore that out."""
        bound = evaluation.bound
        words = shown_bounds.kind_label(evaluation)
        sentences = [f"{words[0].upper()}{words[1:]}.", bound.kind.meaning]
        if not evaluation.applies:
            sentences.insert(0, f"It does not apply: it {evaluation.why_not}.")
        count = self.runs_that_crossed(evaluation)
        if self._summary and count is not None:
            sentences.append(f"It was crossed by {count:,} of {self._summary.runs:,} runs.")
        if r"\sum_k" in bound.latex:
            sentences.append("Sums run over the arms with a gap Δ > 0.")
        return said(" ".join(sentences), self._snapshot.view.notation)


def _kind_words(evaluation: BoundEvaluation) -> str:
    """A bound's kind, for a bar whose number already says if it is for the horizon only."""
    return shown_bounds.kind_label(evaluation).removesuffix(shown_bounds.HORIZON_ONLY)


def round_of_value(evaluation: BoundEvaluation, completed: int) -> int:
    """The round for which a bound's value is quoted. No formula has a value before round 1."""
    if evaluation.bound.horizon_only:
        return evaluation.environment.horizon
    return max(completed, 1)


def _value_after(evaluation: BoundEvaluation, rounds: int) -> float:
    return float(shown_bounds.limits_after(evaluation, np.array([rounds]))[0])


def _current_summary(snapshot: Snapshot) -> Summary | None:
    """The selected policy's many runs, unless they are yet to come or are from before an edit."""
    results = snapshot.comparison
    if snapshot.view.means_hidden or results is None:
        return None
    if results.scenario != snapshot.scenario.untitled:
        return None
    return results.summaries.get(snapshot.policy)


def _times(ratio: float) -> str:
    number = f"{ratio:.1f}" if 1 <= ratio < _LARGEST_RATIO_WITH_DECIMAL else brief(ratio)
    return f"{number} times"


def _scaled_to_room(bars: Sequence[Bar]) -> list[Bar]:
    """The bars, with each value in `share` divided by the value that fills the room.

    That is the highest guarantee that says something, or else the lowest of the vacuous bars.
    But it is never so high as to dwarf both the regret and the tightest of those guarantees.
    """
    known = [bar for bar in bars[1:] if bar.is_ceiling and math.isfinite(bar.share)]
    telling = [bar.share for bar in known if not bar.is_vacuous]
    full = max(telling) if telling else min((bar.share for bar in known), default=0)
    regret = 0 if math.isnan(bars[0].share) else bars[0].share
    of_interest = max(regret, min(telling, default=0))
    if of_interest > 0:
        full = min(max(full, regret), _MOST_ROOM * of_interest)
    if full <= 0:
        full = 1
    return [bar._replace(share=bar.share / full) for bar in bars]
