"""The Python file that the window offers as the start of a user's own policy."""

STARTER = '''\
import math


class Mine:
    """UCB1: pull each arm once, and then the one with the highest index."""

    def __init__(self, arms, horizon):
        self.pulls = [0] * arms
        self.totals = [0.0] * arms

    def indices(self):
        """Optional: a number for each arm, which the window draws."""
        t = sum(self.pulls) + 1
        return [
            total / n + math.sqrt(2 * math.log(t) / n) if n else math.inf
            for n, total in zip(self.pulls, self.totals)
        ]

    def choose(self):
        """The arm to pull, counted from 0."""
        indices = self.indices()
        return indices.index(max(indices))

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.totals[arm] += reward
'''
