"""Honda and Takemura's DMED. Its state is the queue of arms that it is working through."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.divergence.imed import MinimumDivergence
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, one_per_row
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    RoundExplainer,
    WorkedFormula,
    steady,
)
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.state import InitialState

# Each arm has one of these values in the queue. The first two are also False and True.
_NOT_QUEUED = 0
_WAITING = 1
_SERVED = 2


@dataclass(frozen=True)
class Dmed(MinimumDivergence):
    kind = "dmed"
    title = "DMED"
    summary = "Queues every arm that could still be the best, and pulls each in turn."

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        return np.log(rounds)

    def initial_state(self, problem: Problem) -> InitialState:
        return {"queue": np.full(problem.arm_count, _NOT_QUEUED, np.uint8)}

    def scores(self, stats: ArmStatistics) -> Floats:
        """Scores that pick the first arm that is waiting."""
        is_waiting = stats.state["queue"] == _WAITING
        priorities = np.arange(stats.problem.arm_count, 0, -1.0)
        return np.asarray(is_waiting * priorities)

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        """Serve the pulled arm. Once none waits, queue every arm whose index is at most ln t."""
        queue = stats.state["queue"]
        queue[one_per_row(arms)] = _SERVED
        is_any_waiting = (queue == _WAITING).any(axis=1, keepdims=True)
        if is_any_waiting.all():
            return
        with np.errstate(divide="ignore", invalid="ignore"):  # An arm may have had no pull.
            is_due = self.indices(stats) <= stats.time_term
        is_due &= stats.pulls.min(axis=1, keepdims=True) > 0
        np.copyto(queue, is_due, where=~is_any_waiting)

    def explain(self, explainer: RoundExplainer) -> Explanation:
        queue = np.flatnonzero(explainer.stats.state["queue"][0]).tolist()
        name = explainer.name()
        log_t = fixed(explainer.time_term, 2)
        place = queue.index(explainer.chosen)
        if place > 0:
            said = f"The queue made in round {explainer.state.round - place:,} goes on with {name}"
            return Explanation(said, said, ends_on_arm=True)
        if len(queue) == 1:
            said = f"Only {name} has an index of at most ln t = {log_t}, so it queues alone"
            return Explanation(said, said)
        said = f"{explainer.names(queue)} have indices of at most ln t = {log_t}, and form a queue"
        return Explanation(said, f"{said}, led by {name}", ends_on_arm=True)

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        working = super().worked_formula(explainer, arm)
        if not working.numbers:  # The arm has had no pull.
            return working
        sign = r"\le" if explainer.state.indices[arm] <= explainer.time_term else r"\gt"
        return working._replace(
            latex=rf"{working.latex} {sign} \ln t = <level>",
            numbers={**working.numbers, "level": steady(math.log(explainer.state.round))},
        )

    def why_no_exercises(self, environment: Environment) -> str:
        return "its queue, which a student would have to be told, gives the answer away"

    def givens(self, explainer: RoundExplainer) -> str:
        queue = explainer.stats.state["queue"][0]
        left = "The queue is empty."  # A queue that has just been made is for the student to find.
        if (queue == _SERVED).any():
            waiting = np.flatnonzero(queue == _WAITING).tolist()
            left = f"Still in the queue: {', '.join(map(explainer.name, waiting))}."
        rule = "An empty queue is filled, in order, with the arms whose index is at most ln t."
        return f"{super().givens(explainer)} {rule} {left}"

    def tags(self, explainer: RoundExplainer) -> dict[int, str]:
        first_waiting = explainer.chosen
        if explainer.phase is Phase.UPDATE:
            first_waiting += 1
        queue = np.flatnonzero(explainer.before.state["queue"][0]).tolist()
        return {arm: "queued" for arm in queue if arm >= first_waiting}
