"""The selected policy's regret set against each of its bounds, as a list of bars."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.summary import Summary
from bandit_explorer.presentation.charts.any_round import RegretInAnyRound
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.view import shown_bounds
from bandit_explorer.presentation.view.notation import said
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import counted, joined
from bandit_explorer.theory.bounds import BoundEvaluation, Kind

# The list has the guarantees first, and then these kinds in order. None of them is compared with
# the regret by a ratio, which would make it look like a guarantee.
_REMARKS = {
    Kind.FLOOR: "the mean is at least this",
    Kind.TRIVIAL: "the most that can be lost",
    Kind.ASYMPTOTIC: "a long-run trend, not a limit",
    Kind.WORST_CASE: "forced by the hardest arms",
}
# In a narrow panel, these words of a remark are replaced.
_ABBREVIATIONS = {
    _REMARKS[Kind.FLOOR]: "at least this",
    _REMARKS[Kind.TRIVIAL]: "greatest loss",
    _REMARKS[Kind.ASYMPTOTIC]: "long-run trend",
    _REMARKS[Kind.WORST_CASE]: "hardest arms",
    "holds in ": "",
    " runs crossed": " crossed",
    " run crossed": " crossed",
}
_LARGEST_RATIO_WITH_DECIMAL = 100


class Bar(NamedTuple):
    """One line of the comparison.

    Attributes:
        share: Its length, as a share of the room. It is NaN if there is no bar.
        value: Its number.
        remark: The words after the number.
        is_ceiling: Whether it is regret or limits it from above. Other bars are drawn hollow.
    """

    share: float = math.nan
    value: str = ""
    remark: str = ""
    is_ceiling: bool = True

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
        listed: Those that get a bar: all that say something by the horizon, and any other drawn.
            Their order does not depend on the cursor.
        loose: Those that apply, but set no useful limit.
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
        self._regrets = None
        if self._summary:
            self._regrets = RegretInAnyRound(self._summary, scenario.environment)
        self._is_read_at_cursor = self._chart.is_read_at_cursor(view)
        self.offered = shown_bounds.offered_bounds(scenario, view)
        self.drawn = shown_bounds.ticked_bounds(
            self.offered, scenario, view, in_any_round=self._is_read_at_cursor
        )
        applying = sorted((each for each in self.offered if each.applies), key=self._rank)
        others = [each for each in self.offered if not each.applies]
        self.others = sorted(others, key=lambda each: not self._is_own(each))
        self.loose = [each for each in applying if not self._says_something(each)]
        self.listed = [each for each in applying if each not in self.loose or each in self.drawn]
        self.listed += [each for each in self.others if each in self.drawn]
        self._guarantees = [each for each in applying if each.bound.kind.is_guarantee]
        self._ceiling = next((each for each in applying if each.bound.kind is Kind.TRIVIAL), None)

    def is_outdated_by(self, snapshot: Snapshot) -> bool:
        return not snapshot.shares_results_with(self._snapshot)

    def _says_something(self, evaluation: BoundEvaluation) -> bool:
        """Whether a bound is a floor, or a guarantee that ends below the most that can be lost."""
        kind = evaluation.bound.kind
        if not kind.is_guarantee:
            return kind is Kind.FLOOR
        return not self._is_vacuous(evaluation, self._horizon)

    def _is_vacuous(self, evaluation: BoundEvaluation, completed: int) -> bool:
        """Whether a bound is above the most that can be lost. Hidden means must not tell."""
        if self._snapshot.view.means_hidden or not self.has_values:
            return False
        round = max(completed, 1)
        return evaluation.is_vacuous(_value_after(evaluation, round), round)

    def _is_own(self, evaluation: BoundEvaluation) -> bool:
        return evaluation.bound.policy is type(self._snapshot.trace.policy)

    def _rank(self, evaluation: BoundEvaluation) -> tuple[int, float]:
        """A bound's place in the list: by its kind, and then by its value at the horizon."""
        kind = evaluation.bound.kind
        group = 0 if kind.is_guarantee else 1 + list(_REMARKS).index(kind)
        return group, _value_after(evaluation, self._horizon)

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
            if snapshot.scenario.environment.means_move:
                return "None holds here, since the means change."
            for evaluation in self.others:
                if self._is_own(evaluation) and evaluation.bound.kind.is_guarantee:
                    return f"{evaluation.bound.title} does not apply: it {evaluation.why_not}."
            return "No theorem here promises this policy a low regret."
        if self._is_of_one_run and snapshot.run.sampled != snapshot.scenario:
            return "Those with gaps are about this run's arms only."
        return ""

    def round_read(self, cursor: Cursor) -> int:
        """The number of rounds after which the chart is read, with the cursor here."""
        return cursor.completed if self._is_read_at_cursor else self._horizon

    def ceiling_words(self, cursor: Cursor) -> str:
        """A sentence on the most that can be lost. It is empty in all rounds or in none."""
        can_tell = self.has_values and not self._snapshot.view.means_hidden
        if self._ceiling is None or not self._guarantees or not can_tell:
            return ""
        completed = self.round_read(cursor)
        if completed == 0:
            return "No round is complete, so nothing is lost yet."
        most = brief(_value_after(self._ceiling, completed))
        if all(self._is_vacuous(each, completed) for each in self._guarantees):
            return f"Every bound is above the most that can be lost, {most}."
        return f"The most that can be lost by now is {most}."

    def bars(self, cursor: Cursor) -> list[Bar]:
        """The regret's bar, and then one for each of the `listed` bounds."""
        if not self.has_values:
            return [Bar(), *(self._bar_without_value(each) for each in self.listed)]
        completed = self.round_read(cursor)
        regret = self._regret_after(completed)
        values = [_value_after(each, round_of_value(each, completed)) for each in self.listed]
        regret_share, *shares = _shares_of_highest([regret, *values])
        text = "" if math.isnan(regret) else self._regret_text(regret, completed)
        bars = [Bar(regret_share, text, remark=f"after {counted(completed, 'round')}")]
        for evaluation, share in zip(self.listed, shares, strict=True):
            bars.append(self._bar_of(evaluation, share, completed, regret))
        return bars

    def _regret_after(self, completed: int) -> float:
        """The regret, or NaN if it is hidden or not yet known."""
        snapshot = self._snapshot
        if snapshot.view.means_hidden or snapshot.trace.notice:
            return math.nan
        if self._is_of_one_run:
            return float(snapshot.trace.regret_after(np.array([completed]))[0])
        return self._regrets.mean(completed).value if self._regrets else math.nan

    def _regret_text(self, regret: float, completed: int) -> str:
        """The regret with the digits that the chart gives it."""
        if self._regrets is None:
            return brief(regret)
        return self._regrets.mean_text(completed).partition(" ± ")[0]

    def _bar_without_value(self, evaluation: BoundEvaluation) -> Bar:
        if not evaluation.applies:
            return Bar(remark="does not apply")
        return Bar(remark=said(shown_bounds.tag(evaluation), self._snapshot.view.notation))

    def _bar_of(
        self, evaluation: BoundEvaluation, share: float, completed: int, regret: float
    ) -> Bar:
        """A bound's bar after so many rounds, which takes this `share` of the room."""
        view = self._snapshot.view
        kind = evaluation.bound.kind
        round = round_of_value(evaluation, completed)
        value = _value_after(evaluation, round)
        if not evaluation.applies:
            remark = "does not apply"
        elif not kind.is_guarantee:
            remark = _REMARKS[kind]
        elif regret > 0:
            remark = joined(", ", self._times(value / regret), self._crossings(evaluation))
        else:
            remark = _kind_words(evaluation)
        text = brief(value)
        if round != completed:
            text += said(" at T", view.notation) if evaluation.bound.horizon_only else " at t = 1"
        is_ceiling = evaluation.applies and (kind.is_guarantee or kind is Kind.TRIVIAL)
        return Bar(share, text, remark, is_ceiling)

    def _crossings(self, evaluation: BoundEvaluation) -> str:
        count = self.runs_that_crossed(evaluation)
        return f"{counted(count, 'run')} crossed" if count else ""

    def _times(self, ratio: float) -> str:
        number = f"{ratio:.1f}" if 1 <= ratio < _LARGEST_RATIO_WITH_DECIMAL else brief(ratio)
        return f"{number} × {'this run' if self._is_of_one_run else 'the mean'}"

    def why_loose(self, evaluation: BoundEvaluation) -> str:
        """The value at the horizon of one of the `loose` bounds, and why that says little."""
        remark = _REMARKS.get(evaluation.bound.kind, "more than can be lost")
        if not self.has_values or self._snapshot.view.means_hidden:
            return remark
        return f"{brief(_value_after(evaluation, self._horizon))} at T: {remark}"

    def tip(self, evaluation: BoundEvaluation) -> str:
        """Whole sentences that explain a bound's row."""
        lines = [self.claim(evaluation)]
        if evaluation.applies and evaluation.bound.kind.is_guarantee:
            lines.append("The row gives its value, and how many times the regret that is.")
        elif evaluation.bound.kind is not Kind.TRIVIAL:
            lines.append("Its bar is hollow, as it is no upper limit on this regret.")
        return "\n".join([*lines, "Click the bar for its formula."])

    def runs_that_crossed(self, evaluation: BoundEvaluation) -> int | None:
        """How many runs crossed a bound by the horizon; None if that was not counted."""
        if self._summary is None or evaluation.bound.id not in self._summary.crossed:
            return None
        return round(self._summary.crossed[evaluation.bound.id] * self._summary.runs)

    def claim(self, evaluation: BoundEvaluation) -> str:
        """Sentences on what a bound claims, and on how the runs bore that out."""
        bound = evaluation.bound
        sentences = [bound.kind.meaning]
        delta = getattr(evaluation.tuning, "delta", None)
        if bound.kind is Kind.HIGH_PROBABILITY and delta is not None:
            confidence = shown_bounds.confidence(delta)
            sentences = [f"With probability {confidence} or more, a run's regret stays below it."]
        if bound.horizon_only:
            sentences.append("It is proved for the last round, T, only.")
        if not evaluation.applies:
            sentences.insert(0, f"It does not apply: it {evaluation.why_not}.")
        count = self.runs_that_crossed(evaluation)
        if self._summary and count is not None:
            sentences.append(f"It was crossed by {count:,} of {self._summary.runs:,} runs.")
        if r"\sum_k" in bound.latex:
            sentences.append("Sums run over the arms with a gap Δ > 0.")
        if "K" in bound.latex:
            sentences.append("K is the number of arms.")
        return said(" ".join(sentences), self._snapshot.view.notation)


def _kind_words(evaluation: BoundEvaluation) -> str:
    """A bound's kind, for a bar whose number already says if it is for the horizon only."""
    return shown_bounds.tag(evaluation).removesuffix(shown_bounds.HORIZON_ONLY)


def round_of_value(evaluation: BoundEvaluation, completed: int) -> int:
    """The round for which a bound's value is quoted. No formula has a value before round 1."""
    if evaluation.bound.horizon_only:
        return evaluation.environment.horizon
    return max(completed, 1)


@lru_cache(maxsize=32)  # In each frame, a bound's bar and the sentence under the bars both ask.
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


def _shares_of_highest(values: Sequence[float]) -> list[float]:
    """Each value as a share of the highest finite one. An infinite one has 1, and NaN stays."""
    highest = max(filter(math.isfinite, values), default=0)
    full = highest if highest > 0 else 1
    return [min(value / full, 1) for value in values]
