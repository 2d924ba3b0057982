"""Classes as the second release's manual had them written."""

import math
import random

import numpy as np


class Mine:
    """UCB1."""

    weight = 2

    def __init__(self, arms, horizon):
        self.pulls = [0] * arms
        self.totals = [0.0] * arms

    def indices(self):
        t = sum(self.pulls) + 1
        return [
            total / n + math.sqrt(self.weight * math.log(t) / n) if n else math.inf
            for n, total in zip(self.pulls, self.totals, strict=True)
        ]

    def choose(self):
        indices = self.indices()
        return indices.index(max(indices))

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.totals[arm] += reward


class Timid(Mine):
    """UCB1 with too small a bonus."""

    weight = 0.1


class Dice:
    """A class with other methods' names, which uses both of the generators that are seeded."""

    def __init__(self, arms, horizon):
        self.arms = arms

    def pick(self):
        return (random.randrange(self.arms) + np.random.randint(self.arms)) % self.arms  # noqa: NPY002

    def learn(self, arm, reward):
        pass
