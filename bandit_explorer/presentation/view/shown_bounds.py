"""Which bounds are offered and drawn for a policy, and the words for their kinds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.parameters import Choice, Parameter
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import BOUNDS, BoundEvaluation, Kind, evaluate_bounds

VACUOUS = "vacuous (more than can be lost)"


def offered_bounds(scenario: Scenario, view: ViewState) -> list[BoundEvaluation]:
    """The evaluations of a policy's bounds, less those that would give hidden means away."""
    if view.means_hidden and not scenario.environment.is_stationary:
        return []  # their reasons would tell that the means change
    evaluations = evaluate_bounds(scenario, scenario.policies[view.policy])
    return [v for v in evaluations if not (view.means_hidden and v.bound.uses_gaps)]


def ticked_bounds(
    evaluations: Sequence[BoundEvaluation], scenario: Scenario, view: ViewState
) -> list[BoundEvaluation]:
    """A policy's main bounds, or the best that is left when those fail, as amended by hand.

    Many runs have only the first of them, until their spread is shown.
    """
    applying = [evaluation.bound for evaluation in evaluations if evaluation.applies]
    usual = [bound for bound in applying if bound.headline]
    usual = usual or [bound for bound in applying if bound.kind.is_guarantee][:1]
    usual = usual or [bound for bound in applying if bound.kind is Kind.ASYMPTOTIC]
    # Where a rule is judged against its rivals, the ceiling would only flatten their curves.
    is_own = isinstance(scenario.policies[view.policy], Index | PythonPolicy)
    environment = scenario.environment
    is_contest = is_own or environment.varies_by_run or not environment.is_stationary
    usual = usual or ([] if is_contest else applying[-1:])
    usual = usual[:1] if scenario.runs > 1 and not view.spread else usual
    kind = scenario.policies[view.policy].kind
    return [v for v in evaluations if view.ticks.get((kind, v.bound.id), v.bound in usual)]


def drawn_bounds(scenario: Scenario, view: ViewState) -> list[BoundEvaluation]:
    return ticked_bounds(offered_bounds(scenario, view), scenario, view)


def drawn_ids(scenario: Scenario, view: ViewState) -> list[str]:
    """The ids of the bounds that are drawn, or would be if the means were shown."""
    return [v.bound.id for v in drawn_bounds(scenario, replace(view, means_hidden=False))]


def with_bounds(scenario: Scenario, view: ViewState, ids: Collection[str]) -> ViewState:
    """The view state with these bounds, and no others, ticked for its policy."""
    kind = scenario.policies[view.policy].kind
    return replace(view, ticks={(kind, bound.id): bound.id in ids for bound in BOUNDS})


@dataclass(frozen=True)
class BoundIds(Parameter):
    """A parameter that lists bounds by id; None stands for the usual ones."""

    def clean(self, value: object) -> tuple[str, ...] | None:
        if value is not None and not isinstance(value, list | tuple):
            raise BanditError(f'must be a list such as ["slides"], not {quoted(value)}')
        known = Choice("", "", {bound.id: bound.title for bound in BOUNDS})
        return None if value is None else tuple(map(known.clean, value))


def heading(scenario: Scenario, policy: int) -> str:
    """The line under a chart's title that says whose the bounds are; empty with only one policy."""
    return f"Bounds for {scenario.policy_labels[policy]}" * (len(scenario.policies) > 1)


def confidence(delta: float) -> str:
    return f"{100 * (1 - delta):.10g}%" if delta >= 1e-5 else f"1 − {as_typed(delta)}"


def kind_label(evaluation: BoundEvaluation) -> str:
    """The bound's kind in words, with the actual probability where it has one."""
    label, delta = evaluation.bound.kind.label, getattr(evaluation.tuning, "delta", None)
    if evaluation.bound.kind is Kind.HIGH_PROBABILITY and delta is not None:
        label = label.replace("1 − δ", confidence(delta))
    return label + ", at T only" * evaluation.bound.horizon_only


def tag(evaluation: BoundEvaluation) -> str:
    if not evaluation.applies:
        return f"does not apply: {evaluation.why_not}"
    return kind_label(evaluation).replace("with probability", "prob.")
