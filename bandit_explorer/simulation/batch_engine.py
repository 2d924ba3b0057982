"""Many runs of any policy, a round at a time. Each makes just the choices that it would alone."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.random_streams import NO_DRAWS, Draws, Stream
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.bandit.instance import Instance
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, choose, leaders
from bandit_explorer.model.policy_base.rule import NoScore, Rule

_ALL, _ONE = slice(None), np.array(1.0)
_FEW_TIES = 6


class BatchEngine:
    """The engine that plays many runs together, with a row for each run of each environment.

    All the environments pose the policy the same problem, and measure regret alike.
    Arrays of (rows, arms) are stored arm by arm, as an `Instance` has them.
    Given a `script` of choices, a row a round, it follows that history in place of choosing.
    """

    def __init__(
        self,
        policy: Rule,
        environments: Sequence[Environment],
        seed: int,
        runs: range,
        script: NDArray[np.uint8] | None = None,
    ) -> None:
        self._script = script
        self._policy, self._problem = policy, policy.problem(environments[0])
        self._instance = Instance([each.arms for each in environments], seed, runs)
        numbers, lanes = self._instance.runs, np.arange(1, self._problem.arm_count + 1)
        self._rows, self._stride = np.arange(len(numbers)), np.array(len(numbers))
        self._ties = random_streams.lanes(seed, numbers, Stream.TIES, 0)
        self._draws = random_streams.lanes(seed, numbers, Stream.POLICY, lanes[:, None]).T
        self._flat = list(np.zeros((4, len(numbers) * len(lanes))))
        self.pulls, self.totals, estimates, roots = (
            a.reshape(len(lanes), -1).T for a in self._flat
        )
        self.estimates, self._kept = estimates, (estimates, roots)  # 0 until an arm is pulled
        self.state = policy.init(self._problem, len(numbers))
        self.rewards: Floats | NDArray[np.bool_] = np.empty(0)  # of the last round
        self.is_best = np.empty(0, np.bool_)  # likewise, if it counts regret
        # Counted round by round only where the means vary; elsewhere they follow from the pulls.
        self.counts_regret = not all(each.has_fixed_means for each in environments)
        self._is_best_fixed = environments[0].best_fixed
        self._gaps, self.best_pulls = np.zeros(len(numbers)), np.zeros(len(numbers), np.int64)
        # Once it has freed a block this large, glibc keeps smaller ones for reuse. Else it can hand
        # each round's arrays back to the system and fault them in again, which doubles the time.
        np.empty(2**21)
        self._positions = np.asfortranarray(np.tile(lanes - 1, (len(numbers), 1)), np.uint8)
        self.done = 0

    def play(
        self,
        count: int,
        after_each: Callable[[], None] | None = None,
        on_scores: Callable[[Floats], None] | None = None,
    ) -> NDArray[np.uint8]:
        """Play so many more rounds, and give their choices: a row a round, a column a run.

        `on_scores` sees the scores of each round that they decide.
        """
        rounds = np.arange(self.done + 1, self.done + count + 2, dtype=np.float64)
        time_terms = self._policy.time_term(rounds, self._problem)
        choices = np.empty((count, len(self._rows)), np.uint8)
        opening = self._policy.initial_pulls(self._problem)
        with np.errstate():  # which also restores the buffer's size
            np.setbufsize(512)  # numpy copies a broadcast column that is shorter than its buffer
            for arms, now, coming in zip(choices, time_terms, time_terms[1:], strict=False):
                self.done += 1
                if self._script is not None:
                    arms[:] = self._script[self.done - 1]
                elif self.done <= opening:
                    arms[:] = self.done - 1
                else:
                    arms[:] = self._pick(leaders(self._scores(now, on_scores)))
                self.rewards = self._pull(arms)
                if self.state.size:
                    self._update(coming, arms)
                if after_each:
                    after_each()
        return choices

    def total_reward(self) -> Floats:
        return np.asarray(np.ascontiguousarray(self.totals).sum(axis=1))

    @property
    def regret(self) -> Floats:
        """Each row's regret so far, if it `counts_regret`."""
        return self._gaps - self._allowance()

    def realised_regret(self) -> Floats:
        """Each row's sum of the best means so far, less its rewards."""
        return self._instance.best_total(self.done) - self._allowance() - self.total_reward()

    def _allowance(self) -> Floats | float:
        """How much of the regret against each round's best arm does not count."""
        return self._instance.best_fixed_regret(self.done) if self._is_best_fixed else 0.0

    def _scores(self, time_term: Floats, on_scores: Callable[[Floats], None] | None) -> Floats:
        draws = Draws.of(self._draws, self.done) if self._policy.is_randomised else NO_DRAWS
        try:
            scores = self._policy.scores(self._stats(time_term, draws))
        except NoScore as error:
            raise error.in_run(int(self._instance.runs[error.row])) from None
        if on_scores:
            on_scores(scores)
        return scores

    def _update(self, time_term: Floats, arms: NDArray[np.uint8]) -> None:
        policy, rewards = self._policy, np.asarray(self.rewards, np.float64)
        draws = Draws.of(self._draws, self.done + 1) if policy.updates_by_chance else NO_DRAWS
        self.state = policy.update(self._stats(time_term, draws), arms, rewards)

    def _stats(self, time_term: Floats, draws: Draws) -> ArmStatistics:
        pulls, totals, problem = self.pulls, self.totals, self._problem
        return ArmStatistics(pulls, totals, time_term, problem, _ALL, draws, self._kept, self.state)

    def _pick(self, top: NDArray[np.bool_]) -> NDArray[np.uint8]:
        """A leader from each row, as `choose` gives, but quicker where there are few ties."""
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

    def _pull(self, arms: NDArray[np.uint8]) -> Floats | NDArray[np.bool_]:
        all_pulls, all_totals, estimates, roots = self._flat
        places = arms.astype(np.int64)
        places *= self._stride
        places += self._rows
        pulls = all_pulls.take(places, mode="clip")  # which checks no bounds, so is the quickest
        pulls += _ONE
        totals = all_totals.take(places, mode="clip")
        rewards = self._instance.rewards(self.done, places)
        totals += rewards
        all_pulls[places], all_totals[places] = pulls, totals
        estimates[places], roots[places] = totals / pulls, np.sqrt(pulls)
        if self.counts_regret:
            gaps = self._instance.gaps(places)
            self._gaps += gaps
            self.is_best = gaps == 0
            self.best_pulls += self.is_best
        return rewards
