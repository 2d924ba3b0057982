"""Which bounds are offered and drawn for a policy, and the words for their kinds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.parameters import Choice, Parameter
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import BOUNDS, Bound, BoundEvaluation, Kind, evaluate_bounds

VACUOUS = "vacuous (more than can be lost)"
HORIZON_ONLY = ", at T only"

_SMALLEST_DELTA_IN_PERCENT = 1e-5


def offered_bounds(scenario: Scenario, view: ViewState) -> list[BoundEvaluation]:
    """The evaluations of a policy's bounds, less those that would give hidden means away."""
    if view.means_hidden and not scenario.environment.is_stationary:
        return []  # The reasons why they do not apply would tell that the means change.
    evaluations = evaluate_bounds(scenario, scenario.policies[view.policy])
    if view.means_hidden:
        return [each for each in evaluations if not each.bound.uses_gaps]
    return list(evaluations)


def ticked_bounds(
    evaluations: Sequence[BoundEvaluation], scenario: Scenario, view: ViewState
) -> list[BoundEvaluation]:
    """Those of the selected policy's `evaluations` that are ticked, by default or by hand."""
    usual = _usual_bounds(evaluations, scenario, view.policy)
    if scenario.runs > 1 and not view.spread:  # Many runs start with a plainer chart.
        usual = usual[:1]
    policy_kind = scenario.policies[view.policy].kind
    return [
        each
        for each in evaluations
        if view.ticks.get((policy_kind, each.bound.id), each.bound in usual)
    ]


def _usual_bounds(
    evaluations: Sequence[BoundEvaluation], scenario: Scenario, policy: int
) -> list[Bound[Any]]:
    """A policy's main bounds or, if none of those applies, the best that is left."""
    applying = [each.bound for each in evaluations if each.applies]
    if headlines := [bound for bound in applying if bound.headline]:
        return headlines
    if guarantees := [bound for bound in applying if bound.kind.is_guarantee]:
        return guarantees[:1]
    if rates := [bound for bound in applying if bound.kind is Kind.ASYMPTOTIC]:
        return rates
    # Only the trivial ceiling is left. Where a policy is judged against its rivals, that would
    # only flatten their curves.
    environment = scenario.environment
    is_user_written = scenario.policies[policy].is_user_written
    if is_user_written or environment.varies_by_run or not environment.is_stationary:
        return []
    return applying[-1:]


def drawn_bounds(scenario: Scenario, view: ViewState) -> list[BoundEvaluation]:
    """The selected policy's bounds that are both offered and ticked."""
    return ticked_bounds(offered_bounds(scenario, view), scenario, view)


def drawn_ids(scenario: Scenario, view: ViewState) -> list[str]:
    """The ids of the bounds that are drawn, or would be if the means were shown."""
    return [each.bound.id for each in drawn_bounds(scenario, replace(view, means_hidden=False))]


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


def abbreviated(label: str) -> str:
    """The label of a kind of bound, shortened to fit a legend."""
    return label.replace("with probability", "prob.")


def tag(evaluation: BoundEvaluation) -> str:
    """What a legend says of a bound: its kind, or why it does not apply."""
    if not evaluation.applies:
        return f"does not apply: {evaluation.why_not}"
    return abbreviated(kind_label(evaluation))
