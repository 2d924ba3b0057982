"""Honda and Takemura's IMED and DMED, which weigh the evidence that an arm is not the best."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.divergence import Divergence
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    Row,
    WorkedFormula,
    steady,
)
from bandit_explorer.model.policy_base.policy import Policy

_SYMBOLIC = r"N \, \mathrm{kl}(\hat{\mu}, \hat{\mu}^{*}) + \ln N"
_WORKED = r"<pulls> \, \mathrm{kl}(<estimate>, <best>) + \ln <pulls> = <index>"


@dataclass(frozen=True)
class _MinimumDivergence(Policy):
    row_heading = "index"
    relative_cost = 4

    def indices(self, stats: ArmStatistics) -> Floats:
        """N kl(estimate, best estimate) + ln N. The smaller, the more an arm is worth a pull."""
        estimates = stats.estimates
        best = np.fmax.reduce(estimates, axis=1, keepdims=True)
        divergences = Divergence.of(stats.environment).between(estimates, best)
        return np.asarray(stats.pulls * divergences + np.log(stats.pulls))

    def known_parameters(self, environment: Environment) -> Hashable:
        return Divergence.of(environment)

    def warning(self, environment: Environment) -> str:
        return Divergence.of(environment).warning

    def is_consistent(self, environment: Environment) -> bool:
        return True

    def consequence(self, before: ExplainContext, after: ExplainContext) -> str:
        return f"; its index is now {fixed(after.state.indices[after.chosen], 2)}"

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        state = context.state
        if state.pulls[arm] == 0:
            return WorkedFormula("index of {arm}", rf"{_SYMBOLIC} \quad \text{{needs }} N \ge 1")
        numbers = context.numbers(arm) | {
            "best": fixed(np.nanmax(state.estimates), context.decimals + 1),
            "index": fixed(state.indices[arm], 2),
        }
        worked = _WORKED if state.indices[arm] < np.inf else _WORKED.replace("<index>", r"\infty")
        return WorkedFormula("index of {arm}", f"{_SYMBOLIC}\n= {worked}", numbers)

    def row(self, context: ExplainContext) -> Row:
        state = context.state
        return [fixed(index, 2) for index in np.where(state.pulls > 0, state.indices, np.nan)]


@dataclass(frozen=True)
class Imed(_MinimumDivergence):
    kind = "imed"
    title = "IMED"
    summary = "Pulls the arm with the least evidence against it, counting its pulls against it too."

    def scores(self, stats: ArmStatistics) -> Floats:
        return -self.indices(stats)

    def explain(self, context: ExplainContext) -> Explanation:
        indices, remark = context.state.indices, ""
        context = context.with_decimals(2)
        if (favourite := context.outdone_by()) is not None:
            remark = (
                f"{context.name()} trails {context.name(favourite)}, but on so little evidence "
                f"that it has the lowest index, {context.number(indices[context.chosen])}"
            )
        return context.contest(indices, "index", remark, lowest=True)


@dataclass(frozen=True)
class Dmed(_MinimumDivergence):
    kind = "dmed"
    title = "DMED"
    summary = "Queues every arm that could still be the best, and pulls each in turn."
    queues = True

    def time_term(self, rounds: Floats, environment: Environment) -> Floats:
        return np.log(rounds)

    def scores(self, stats: ArmStatistics) -> Floats:
        return (self.indices(stats) <= stats.time_term).astype(np.float64)

    def explain(self, context: ExplainContext) -> Explanation:
        queue, name, time_term = context.queue, context.name(), fixed(context.time_term, 2)
        place = queue.index(context.chosen)
        if place:
            said = f"The queue made in round {context.state.round - place:,} goes on with {name}"
            return Explanation(said, said, ends_on_arm=True)
        if len(queue) == 1:
            said = f"Only {name} has an index of at most ln t = {time_term}, so it queues alone"
            return Explanation(said, said)
        said = (
            f"{context.names(queue)} have indices of at most ln t = {time_term}, and form a queue"
        )
        return Explanation(said, f"{said}, led by {name}", ends_on_arm=True)

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        working = super().worked_formula(context, arm)
        if not working.numbers:
            return working
        sign = r"\le" if context.state.indices[arm] <= context.time_term else r"\gt"
        time_term = {"level": steady(math.log(context.state.round))}
        return working._replace(
            latex=rf"{working.latex} {sign} \ln t = <level>",
            numbers={**working.numbers, **time_term},
        )

    def tags(self, context: ExplainContext) -> dict[int, str]:
        first = context.chosen + (context.phase is Phase.UPDATE)
        return {arm: "queued" for arm in context.queue if arm >= first}
