"""The linear policies and `per_context`, from their definitions. Nothing here calls the engine.

There is one vector φ of full length for each arm, and V is solved afresh in every round.
"""

from dataclasses import replace
from math import log, sqrt
from statistics import NormalDist

import numpy as np

from bandit_explorer import Ucb1
from tests.oracles import plain, plain_contexts
from tests.oracles.plain_policies import Player


def player_for(scenario, policy, run=1):
    """The slow player of any built-in policy."""
    if policy.kind.startswith("lin-"):
        return LinearPlayer(scenario, policy, run)
    if policy.per_context:
        return PerContextPlayer(scenario, policy, run)
    return Player(scenario, policy, run)


def without_context(scenario, run):
    """One run's arms, as arms that change. The scenario's policies might refuse those."""
    if scenario.context is None:
        return scenario
    return plain_contexts.as_changes(replace(scenario, policies=[Ucb1()]), run)


def vectors_of(scenario, run):
    """For each round, a matrix whose rows are the arms' φ."""
    count = len(scenario.arms)
    if scenario.context:
        return [np.kron(np.eye(count), x) for x in plain_contexts.contexts_of(scenario, run)]
    if scenario.arms[0].features:
        return [np.array([arm.features for arm in scenario.arms])] * scenario.horizon
    return [np.eye(count)] * scenario.horizon


def theta_of(scenario, run=1):
    """The true θ of a scenario whose means are linear."""
    if scenario.context:
        return np.concatenate([list(arm.weights or arm.means) for arm in scenario.arms])
    arms = plain.sampled(scenario.arms, scenario.seed, run, 1)
    return np.array(scenario.theta or [plain.mean_at(arm, 1) for arm in arms])


class LinearPlayer(Player):
    """After `play`, `fits` also has each round's θ̂, V, radius and draw."""

    def __init__(self, scenario, policy, run=1):
        super().__init__(without_context(scenario, run), policy, run)
        self.original = scenario
        self.vectors = vectors_of(scenario, run)
        self.length = self.vectors[0].shape[1]
        self.V = policy.ridge * np.eye(self.length)
        self.b = np.zeros(self.length)
        self.own_sigma = getattr(policy, "sigma", None) or max(map(plain.scale, scenario.arms))
        self.fits = {}

    def learn(self, k, reward, t):
        vector = self.vectors[t - 1][k]
        self.V = self.V + np.outer(vector, vector)
        self.b = self.b + reward * vector

    def radius(self):
        policy = self.policy
        if policy.alpha is not None:
            return policy.alpha
        norm = policy.norm
        if norm is None:
            norm = np.linalg.norm(theta_of(self.original, self.run))
        growth = np.linalg.slogdet(self.V / policy.ridge)[1]
        return sqrt(policy.ridge) * norm + self.own_sigma * sqrt(2 * log(1 / policy.delta) + growth)

    def noise(self, t):
        """A draw from Normal(0, V⁻¹). Each block of θ reads the numbers of its own arm."""
        block = self.length if self.original.arms[0].features else self.length // self.K
        places = (divmod(coordinate, block) for coordinate in range(self.length))
        normals = [NormalDist().inv_cdf(self.draw(k, t, number)) for k, number in places]
        return np.linalg.solve(np.linalg.cholesky(self.V).T, normals)

    def choose(self, t):
        kind, vectors = self.policy.kind, self.vectors[t - 1]
        theta = np.linalg.solve(self.V, self.b)
        radius = self.radius() if kind == "lin-ucb" else None
        draw = theta + self.own_sigma * self.noise(t) if kind == "lin-thompson" else None
        self.fits[t] = theta, self.V, radius, draw
        indices = vectors @ (theta if draw is None else draw)
        if radius is not None:
            indices += [radius * sqrt(x @ np.linalg.solve(self.V, x)) for x in vectors]
        self.indices[t] = indices
        if kind == "lin-greedy" and self.draw(0, t) < self.scheduled(self.policy.epsilon, t):
            return int(self.draw(0, t, 1) * self.K)
        is_highest = indices >= indices.max() - 1e-11 * abs(indices).max()
        return self.highest(is_highest.tolist(), t)


class Copy(Player):
    """One row's player. It counts its own rounds, but its luck is that of the run's."""

    rounds_of_others = 0

    def draw(self, k, t, number=0):
        return super().draw(k, t + self.rounds_of_others, number)

    def highest(self, values, t):
        return super().highest(values, t + self.rounds_of_others)


class PerContextPlayer(Player):
    """After `play`, `own_pulls` also has the pulls that each round's copy had made before it."""

    def __init__(self, scenario, policy, run=1):
        super().__init__(without_context(scenario, run), policy, run)
        self.rows = plain_contexts.rows_of(scenario, run)
        self.copies = {row: Copy(self.scenario, policy, run) for row in set(self.rows)}
        self.own_pulls = {}

    def choose(self, t):
        copy = self.copies[self.rows[t - 1]]
        own_round = len(copy.arms) + 1
        copy.rounds_of_others = t - own_round
        k = copy.choose(own_round)
        self.own_pulls[t] = list(copy.pulls)
        if own_round in copy.indices:
            self.indices[t] = copy.indices[own_round]
        return k

    def learn(self, k, reward, t):
        copy = self.copies[self.rows[t - 1]]
        copy.pulls[k] += 1
        copy.totals[k] += reward
        copy.rewards.append(reward)
        copy.learn(k, reward, len(copy.arms) + 1)
        copy.arms.append(k + 1)
