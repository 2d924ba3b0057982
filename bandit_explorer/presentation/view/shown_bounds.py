"""Which bounds are offered and drawn for a policy, and the words for their kinds."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints, log_spaced
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.parameters import Choice, Parameter
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import BOUNDS, Bound, BoundEvaluation, Kind, evaluate_bounds

VACUOUS = "vacuous (more than can be lost)"
HORIZON_ONLY = ", at T only"

_SMALLEST_DELTA_IN_PERCENT = 1e-5
_ROUNDS_COMPARED = 200  # The tightest bound is sought in so many rounds.

# The main bounds are chosen among these. A page of a saved lesson that lists no bounds draws the
# main ones, so a bound that is added for a released policy must never become one.
_MAIN_CANDIDATE_IDS = {
    "slides",
    "slides-sqrt-kt",
    "slides-gap",
    "theorem-7.1",
    "theorem-7.2",
    "ucb1",
    "theorem-8.1",
    "theorem-8.1-published",
    "equation-8.3",
    "equation-8.2",
    "chapter-8-worst-case",
    "general-f",
    "exercise-8.3",
    "exercise-8.5",
    "etc",
    "moss",
    "exp3",
    "lin-ucb",
    "lai-robbins",
    "minimax",
    "trivial",
}


def of_this_run(snapshot: Snapshot) -> Scenario:
    """The scenario whose bounds go with the run on screen: one run, on the means that it drew."""
    sampled = snapshot.run.sampled
    return sampled if sampled.runs == 1 else replace(sampled, runs=1)


@lru_cache(maxsize=2)
def evaluations_for(scenario: Scenario, policy: int) -> tuple[BoundEvaluation, ...]:
    """Every bound, evaluated for the policy at a position in the scenario.

    It is cached because the regret chart and the list that sets the regret against each bound
    both ask again and again while a run is played.
    """
    return evaluate_bounds(scenario, scenario.policies[policy])


def offered_bounds(scenario: Scenario, view: ViewState) -> list[BoundEvaluation]:
    """The evaluations of a policy's bounds, less those that would give hidden means away."""
    if view.means_hidden and scenario.environment.means_move:
        return []  # The reasons why they do not apply would tell that the means change.
    evaluations = evaluations_for(scenario, view.policy)
    if view.means_hidden:
        return [each for each in evaluations if not each.bound.uses_gaps]
    return list(evaluations)


def ticked_bounds(
    evaluations: Sequence[BoundEvaluation],
    scenario: Scenario,
    view: ViewState,
    *,
    in_any_round: bool = False,
) -> list[BoundEvaluation]:
    """Those of the selected policy's `evaluations` that are ticked, by default or by hand.

    They are for a chart that is read `in_any_round`, or else for one of the horizon alone.
    """
    usual = _usual_bounds(evaluations, scenario, view, in_any_round)
    policy_kind = scenario.policies[view.policy].kind
    return [
        each
        for each in evaluations
        if view.ticks.get((policy_kind, each.bound.id), each.bound in usual)
    ]


def _usual_bounds(
    evaluations: Sequence[BoundEvaluation],
    scenario: Scenario,
    view: ViewState,
    in_any_round: bool,
) -> list[Bound[Any]]:
    """The bounds that are drawn unless they are unticked. The spread of many runs adds some."""
    applying = [each for each in evaluations if each.applies]
    candidates = [each.bound for each in applying if each.bound.id in _MAIN_CANDIDATE_IDS]
    main = _main_bounds(candidates, scenario, view.policy)
    has_many_runs = scenario.runs > 1
    if not view.tightest:
        return main[:1] if has_many_runs and not view.spread else main
    floors = [each.bound for each in applying if each.bound.kind is Kind.FLOOR]
    first_round = 1 if in_any_round else scenario.horizon
    tightest = [*_tightest_bounds(tuple(applying), first_round, scenario.horizon), *floors]
    if not tightest:
        return main
    return tightest + main if has_many_runs and view.spread else tightest


@lru_cache(maxsize=2)
def _tightest_bounds(
    applying: tuple[BoundEvaluation, ...], first_round: int, last_round: int
) -> Sequence[Bound[Any]]:
    """Each guarantee that is the lowest in some round from the first to the last.

    They do not depend on the cursor, so that no bound comes or goes while a run is played.
    """
    guarantees = [each for each in applying if each.bound.kind.is_guarantee]
    if not guarantees:
        return []
    rounds = log_spaced(first_round, last_round, _ROUNDS_COMPARED)
    values = np.array([limits_after(each, rounds) for each in guarantees])
    lowest = set(np.nan_to_num(values, nan=np.inf).argmin(axis=0).tolist())
    return [guarantees[position].bound for position in sorted(lowest)]


def limits_after(evaluation: BoundEvaluation, rounds: Ints) -> Floats:
    """A bound's values after some rounds. One for the horizon only has its value there in all."""
    if evaluation.bound.horizon_only:
        return np.full(len(rounds), evaluation.at_horizon)
    return evaluation.after(rounds)


def _main_bounds(
    applying: Sequence[Bound[Any]], scenario: Scenario, policy: int
) -> list[Bound[Any]]:
    """The textbook's main bounds or, if none of those applies, the best that is left."""
    if headlines := [bound for bound in applying if bound.headline]:
        return headlines
    if guarantees := [bound for bound in applying if bound.kind.is_guarantee]:
        return guarantees[:1]
    if rates := [bound for bound in applying if bound.kind is Kind.ASYMPTOTIC]:
        return rates
    # The only upper limit left is the trivial ceiling, which is the last of `BOUNDS`. A user's own
    # policy, or any policy on means that are drawn or that change, is judged against its rivals
    # instead, and so high a line would only flatten their curves.
    environment = scenario.environment
    is_user_written = scenario.policies[policy].is_user_written
    if is_user_written or environment.varies_by_run or not environment.is_stationary:
        return []
    return list(applying[-1:])


def drawn_bounds(
    scenario: Scenario, view: ViewState, *, in_any_round: bool = False
) -> list[BoundEvaluation]:
    """The selected policy's bounds that are both offered and ticked."""
    offered = offered_bounds(scenario, view)
    return ticked_bounds(offered, scenario, view, in_any_round=in_any_round)


def drawn_ids(scenario: Scenario, view: ViewState, *, in_any_round: bool = False) -> list[str]:
    """The ids of the bounds that are drawn, or would be if the means were shown."""
    drawn = drawn_bounds(scenario, replace(view, means_hidden=False), in_any_round=in_any_round)
    return [each.bound.id for each in drawn]


def with_bounds(scenario: Scenario, view: ViewState, ids: Collection[str]) -> ViewState:
    """The view state with these bounds, and no others, ticked for its policy."""
    kind = scenario.policies[view.policy].kind
    return replace(view, ticks={(kind, bound.id): bound.id in ids for bound in BOUNDS})


@dataclass(frozen=True)
class BoundIds(Parameter):
    """A parameter that lists bounds by id; None stands for the usual ones."""

    def clean(self, value: object) -> tuple[str, ...] | None:
        if value is None:
            return None
        if not isinstance(value, list | tuple):
            raise BanditError(f'must be a list such as ["slides"], not {quoted(value)}')
        known = Choice("", "", {bound.id: bound.title for bound in BOUNDS})
        return tuple(map(known.clean, value))


def heading(scenario: Scenario, policy: int) -> str:
    """The line under a chart's title that says whose the bounds are; empty with only one policy."""
    if len(scenario.policies) == 1:
        return ""
    return f"Bounds for {scenario.policy_labels[policy]}"


def confidence(delta: float) -> str:
    """1 − δ as text. It is a percentage, unless that would be a long row of nines."""
    if delta < _SMALLEST_DELTA_IN_PERCENT:
        return f"1 − {as_typed(delta)}"
    return f"{100 * (1 - delta):.10g}%"


def kind_label(evaluation: BoundEvaluation) -> str:
    """The bound's kind in words, with the actual probability where it has one."""
    label = evaluation.bound.kind.label
    delta = getattr(evaluation.tuning, "delta", None)
    if evaluation.bound.kind is Kind.HIGH_PROBABILITY and delta is not None:
        label = label.replace("1 − δ", confidence(delta))
    if evaluation.bound.horizon_only:
        label += HORIZON_ONLY
    return label


def plainly(label: str) -> str:
    """The label of a kind of bound, in words that a newcomer can read off a chart."""
    if label.startswith(Kind.MEAN.label):
        return label.replace(Kind.MEAN.label, "holds on average")
    return re.sub(r"with probability ([\d.]+%)", r"holds in \1 of runs", label)


def tag(evaluation: BoundEvaluation) -> str:
    """What a legend says of a bound: its kind, or why it does not apply."""
    if not evaluation.applies:
        return f"does not apply: {evaluation.why_not}"
    return plainly(kind_label(evaluation))
