"""Python files of policies: the window's starter, and a look into one that runs none of it."""

import ast

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import PathLike
from bandit_explorer.model.policy_base.user_code import Source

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


def class_names(path: PathLike) -> list[str]:
    """The classes at the top of a file: those that have a `choose` method, or else all."""
    try:
        tree = ast.parse(Source.read(str(path)).text)
    except (SyntaxError, ValueError, RecursionError) as error:
        if isinstance(error, BanditError):
            raise
        raise BanditError(
            f"is not valid Python: {error}".replace("<unknown>, ", ""), file=str(path)
        ) from None
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    if not classes:
        raise BanditError("defines no class", file=str(path))
    choosing = [c for c in classes if any(getattr(n, "name", "") == "choose" for n in c.body)]
    return list(dict.fromkeys(node.name for node in choosing or classes))
