"""Which bounds are offered and drawn for a policy, and the words for their kinds."""

from collections.abc import Sequence

from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import BoundEvaluation, Kind, evaluate_bounds


def offered_bounds(scenario: Scenario, view: ViewState) -> list[BoundEvaluation]:
    """The evaluations of a policy's bounds, less those that would give hidden means away."""
    if view.means_hidden and not scenario.environment.has_fixed_means:
        return []  # their reasons would tell that the means change
    evaluations = evaluate_bounds(scenario, scenario.policies[view.policy])
    return [v for v in evaluations if not (view.means_hidden and v.bound.uses_gaps)]


def ticked_bounds(
    evaluations: Sequence[BoundEvaluation], kind: str, view: ViewState
) -> list[BoundEvaluation]:
    """A policy's main bounds, or the best that is left when those fail, as amended by hand."""
    applying = [evaluation.bound for evaluation in evaluations if evaluation.applies]
    usual = [bound for bound in applying if bound.headline]
    usual = usual or [bound for bound in applying if bound.kind.is_guarantee][:1]
    usual = usual or [bound for bound in applying if bound.kind is Kind.ASYMPTOTIC] or applying[-1:]
    return [v for v in evaluations if view.ticks.get((kind, v.bound.id), v.bound in usual)]


def drawn_bounds(scenario: Scenario, view: ViewState) -> list[BoundEvaluation]:
    offered = offered_bounds(scenario, view)
    return ticked_bounds(offered, scenario.policies[view.policy].kind, view)


def heading(scenario: Scenario, policy: int) -> str:
    """The legend's heading that says whose the bounds are; empty with only one policy."""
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
