"""Honda and Takemura's DMED. Its state is the queue of arms that it is working through."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.model.policies.imed import MinimumDivergence
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, State, places_of
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    WorkedFormula,
    steady,
)
from bandit_explorer.model.policy_base.problem import Problem

_WAITING, _SERVED = 1, 2  # an arm's state; 0 if it is not in the queue


@dataclass(frozen=True)
class Dmed(MinimumDivergence):
    kind = "dmed"
    title = "DMED"
    summary = "Queues every arm that could still be the best, and pulls each in turn."

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        return np.log(rounds)

    def init(self, problem: Problem, rows: int) -> State:
        return np.zeros((rows, problem.arm_count), np.uint8, order="F")

    def scores(self, stats: ArmStatistics) -> Floats:
        """Scores that pick the first arm that is waiting."""
        return np.asarray((stats.state == _WAITING) * np.arange(stats.problem.arm_count, 0, -1.0))

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> State:
        """The queue after a pull. Once no arm waits, all with an index of at most ln t queue."""
        queue = stats.state
        queue[places_of(arms)] = _SERVED
        with np.errstate(divide="ignore", invalid="ignore"):  # until every arm has had a pull
            is_due = self.indices(stats) <= stats.time_term
        is_due &= stats.pulls.min(axis=1, keepdims=True) > 0
        return np.where((queue == _WAITING).any(axis=1, keepdims=True), queue, is_due)

    def explain(self, context: ExplainContext) -> Explanation:
        queue = np.flatnonzero(context.stats.state[0]).tolist()
        name, time_term = context.name(), fixed(context.time_term, 2)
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

    def givens(self, context: ExplainContext) -> str:
        queue = context.stats.state[0]
        left = "The queue is empty."
        if (queue == _SERVED).any():
            waiting = np.flatnonzero(queue == _WAITING).tolist()
            left = f"Still in the queue: {', '.join(map(context.name, waiting))}."
        rule = "An empty queue is filled, in order, with the arms whose index is at most ln t."
        return f"{super().givens(context)} {rule} {left}"

    def tags(self, context: ExplainContext) -> dict[int, str]:
        first = context.chosen + (context.phase is Phase.UPDATE)
        return {
            arm: "queued"
            for arm in np.flatnonzero(context.before.state[0]).tolist()
            if arm >= first
        }
