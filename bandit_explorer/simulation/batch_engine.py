"""Many runs of one policy, a round at a time. Each makes just the choices that it would alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import NO_DRAWS, Draws, States, Stream
from bandit_explorer.model.bandit.arms import Arm, Bernoulli
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, choose, leaders
from bandit_explorer.model.policy_base.policy import Policy

_ALL, _ONE = slice(None), np.array(1.0)
_FEW_TIES = 6


class BatchEngine:
    """A row for each run of each setting. The settings differ only in what the policy cannot know.

    Arrays of (rows, arms) are stored arm by arm, so that numpy's inner loops run along the rows.
    """

    def __init__(
        self, policy: Policy, environments: Sequence[Environment], seed: int, runs: range
    ) -> None:
        self._policy, self._environment = policy, environments[0]
        numbers = np.tile(runs, len(environments))
        lanes = np.arange(1, environments[0].arm_count + 1)
        self._rows = np.arange(len(numbers))
        self._stride = np.array(len(numbers))
        self._rewards = _Rewards(environments, len(runs))
        self._heads = random_streams.lanes(seed, numbers, Stream.REWARDS, lanes[:, None]).ravel()
        self._ties = random_streams.lanes(seed, numbers, Stream.TIES, 0)
        self._draws = random_streams.lanes(seed, numbers, Stream.POLICY, lanes[:, None]).T
        self._flat = list(np.zeros((4, len(self._heads))))
        self.pulls, self.totals, estimates, roots = (
            a.reshape(len(lanes), -1).T for a in self._flat
        )
        self.estimates, self._kept = estimates, (estimates, roots)  # 0 until an arm is pulled
        # Once it has freed a block this large, glibc keeps smaller ones for reuse. Else it can hand
        # each round's arrays back to the system and fault them in again, which doubles the time.
        np.empty(2**21)
        self._positions = np.asfortranarray(np.tile(lanes - 1, (len(numbers), 1)), np.uint8)
        self._queues = np.zeros_like(self.pulls, np.bool_)
        self.done = 0

    def play(self, count: int) -> NDArray[np.uint8]:
        """Play so many more rounds, and give their choices: a row a round, a column a run."""
        rounds = np.arange(self.done + 1, self.done + count + 1, dtype=np.float64)
        time_terms = self._policy.time_term(rounds, self._environment)
        choices = np.empty((count, len(self._rows)), np.uint8)
        opening = self._policy.initial_pulls(self._environment)
        with np.errstate():  # which also restores the buffer's size
            np.setbufsize(512)  # numpy copies a broadcast column that is shorter than its buffer
            for arms, time_term in zip(choices, time_terms, strict=True):
                self.done += 1
                arms[:] = self.done - 1 if self.done <= opening else self._choose(time_term)
                self._pull(arms)
        return choices

    def scores(self) -> Floats:
        """Those of the next round, once the opening is over."""
        time_term = self._policy.time_term(np.array([self.done + 1.0]), self._environment)
        return self._scores(time_term[:, None], self.done + 1)

    def _scores(self, time_term: Floats, round: int) -> Floats:
        draws = Draws.of(self._draws, round) if self._policy.is_randomised else NO_DRAWS
        stats = ArmStatistics(
            self.pulls, self.totals, time_term, self._environment, _ALL, draws, self._kept
        )
        return self._policy.scores(stats)

    def _choose(self, time_term: Floats) -> NDArray[np.uint8]:
        top = leaders(self._scores(time_term, self.done))
        if not self._policy.queues:
            return self._pick(top)
        self._queues |= top & ~self._queues.any(axis=1, keepdims=True)
        arms = self._queues.argmax(axis=1)
        self._queues[self._rows, arms] = False
        return np.asarray(arms, np.uint8)

    def _pick(self, top: NDArray[np.bool_]) -> NDArray[np.uint8]:
        """As `choose`, which takes longer over a few ties than over all the rest."""
        if (tied := np.count_nonzero(top) - len(top)) > _FEW_TIES:
            return choose(top, lambda rows: random_streams.cells(self._ties[rows], self.done))
        marks = top.view(np.uint8)
        arms: NDArray[np.uint8] = np.maximum.reduce(marks * self._positions, 1)
        for row in (np.add.reduce(marks, 1, np.uint8) > 1).nonzero()[0].tolist() if tied else ():
            (among,) = top[row].nonzero()
            arms[row] = among[
                int(random_streams.one_cell(self._ties.item(row), self.done) * len(among))
            ]
        return arms

    def _pull(self, arms: NDArray[np.uint8]) -> None:
        all_pulls, all_totals, estimates, roots = self._flat
        places = arms.astype(np.int64)
        places *= self._stride
        places += self._rows
        pulls = all_pulls[places]
        pulls += _ONE
        totals = all_totals[places]
        totals += self._rewards.at(places, random_streams.read_next(self._heads, places))
        all_pulls[places], all_totals[places] = pulls, totals
        estimates[places], roots[places] = totals / pulls, np.sqrt(pulls)


class _Rewards:
    """Turns cells of the tape into rewards, when each comes from another arm."""

    def __init__(self, environments: Sequence[Environment], runs: int) -> None:
        arms = [
            arm for column in zip(*(s.arms for s in environments), strict=True) for arm in column
        ]
        self._coins = None  # the commonest case has a shorter way
        if all(environment.all_are(Bernoulli) for environment in environments):
            self._coins = random_streams.thresholds(
                1 - np.array([arm.mean for arm in arms])
            ).repeat(runs)
        self._kinds: list[tuple[type[Arm], NDArray[np.bool_], list[Floats | float]]] = []
        for kind in dict.fromkeys(type(arm) for arm in arms):
            model = next(arm for arm in arms if type(arm) is kind)
            table = np.array([(arm if type(arm) is kind else model).numbers for arm in arms])
            columns = [c[0] if (c == c[0]).all() else c.repeat(runs) for c in table.T]
            self._kinds.append((kind, np.repeat([type(a) is kind for a in arms], runs), columns))

    def at(self, places: Ints, outputs: States) -> Floats | NDArray[np.bool_]:
        if self._coins is not None:
            return random_streams.exceed(outputs, self._coins[places])
        cells = random_streams.as_cells(outputs)
        if len(self._kinds) == 1:
            kind, _, columns = self._kinds[0]
            return kind.inverse_cdf(cells, *_taken(columns, places))
        for kind, holds, columns in self._kinds:
            (own,) = holds.take(places).nonzero()
            cells[own] = kind.inverse_cdf(cells[own], *_taken(columns, places[own]))
        return cells


def _taken(columns: list[Floats | float], places: Ints) -> list[Floats | float]:
    return [c[places] if isinstance(c, np.ndarray) else c for c in columns]
