"""A toy policy whose state has a matrix. This file is all that it needs, besides being listed."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.parameters import Number
from bandit_explorer.model.policy_base.policy import Policy


@dataclass(frozen=True)
class Transitions(Policy):
    """A policy that remembers the latest reward of each arm after each other arm."""

    kind = "transitions"
    title = "Transitions"

    weight: float = Number("Weight", "How much the remembered reward counts.", 0, 10).field(0.2)

    def initial_state(self, problem):
        count = problem.arm_count
        return {"latest_rewards": np.ones((count, count)), "previous_arm": 0}

    def scores(self, stats):
        rows = np.arange(len(stats.pulls))
        remembered = stats.state["latest_rewards"][rows, stats.state["previous_arm"]]
        bonus = np.sqrt(np.log(stats.round) / stats.pulls)
        return stats.estimates + bonus + self.weight * remembered

    def update(self, stats, arms, rewards):
        rows = np.arange(len(arms))
        stats.state["latest_rewards"][rows, stats.state["previous_arm"], arms] = rewards
        stats.state["previous_arm"] = arms
