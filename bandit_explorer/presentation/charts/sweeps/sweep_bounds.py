"""The marks of a policy's regret bounds across a sweep, each evaluated anew at every point."""

from dataclasses import replace
from typing import Any

import numpy as np

from bandit_explorer.base.arrays import Ints
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.sweeps import SweepResult
from bandit_explorer.presentation.charts.marks import Mark, Stop, stop_index
from bandit_explorer.presentation.view import shown_bounds
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import Bound, Kind


def sweep_bound_marks(result: SweepResult, view: ViewState, order: Ints) -> list[Mark]:
    """A mark for each bound that is drawn.

    Args:
        result: The sweep.
        view: It says whose bounds are wanted, and which of them.
        order: The sweep's points, in the order in which they stand along x.
    """
    bounds = [each.bound for each in shown_bounds.drawn_bounds(result.scenario, view)]
    if result.plan.sweep.worst_gaps:
        # A rate for one gap, in the limit, says nothing of the worst gap at each horizon.
        bounds = [bound for bound in bounds if bound.kind is not Kind.ASYMPTOTIC]
    return [_bound_mark(result, bound, view.policy, order) for bound in bounds]


def _bound_mark(result: SweepResult, bound: Bound[Any], policy: int, order: Ints) -> Mark:
    """A bound's line where it applies. One that applies nowhere is drawn everywhere."""
    by_point = result.plan.evaluations(bound, policy)
    evaluations = [by_point[point] for point in order]
    typical = next((each for each in evaluations if each.applies), evaluations[0])
    values = np.array(
        [each.at_horizon if each.applies == typical.applies else np.nan for each in evaluations]
    )
    if bound.uses_gaps and bound.kind is not Kind.TRIVIAL:
        # Many a bound soars as the gap closes and is 0 once it has, so no line may join the two.
        values[[not each.environment.gaps.any() for each in evaluations]] = np.nan

    deltas = {getattr(each.tuning, "delta", None) for each in evaluations}
    if len(deltas) > 1 and typical.applies:  # No one probability can then be quoted.
        tag = shown_bounds.plainly(bound.kind.label)
    else:
        tag = shown_bounds.tag(typical).removesuffix(shown_bounds.HORIZON_ONLY)

    # With no stop, it is read where the policy is at its worst, beside the number that it bounds.
    worst = int(np.nan_to_num(result.regret_mean[order, policy], nan=-1).argmax())

    def remark(stop: Stop) -> str:
        evaluation = evaluations[stop_index(stop, worst)]
        if not evaluation.applies:
            return shown_bounds.tag(evaluation)
        if bound.kind.is_guarantee and evaluation.vacuous:
            return f"{tag}, {shown_bounds.VACUOUS}"
        return tag

    return replace(
        Mark.of_bound(typical),
        x=result.values[order],
        y=values,
        value=lambda stop: brief(values[stop_index(stop, worst)]),
        remark=remark,
        caption=f"up to {brief(np.fmax.reduce(values))}",
    )
