"""A worker's piece of an experiment: some runs of one policy, measured as they are played."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.experiments.measure import Measure, Reading, RunSet, Stretch
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.engines import engine_for, play_alone
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

_STRETCH_S = 0.004  # So much work is done between two reports of progress.

# The cost model, in seconds. It only shares work out, and no result depends on it.
# A user's class pays for each run, and for each arm in each round.
_CLASS_RUN_S = 1e-3
_CLASS_ARM_S = 1e-6
# The batch engine pays for each round, and within a round for each row and each of its arms.
_BATCH_ROUND_S = 35e-6
_BATCH_ROW_S = 25e-9
_BATCH_ARM_S = 2.5e-9
_CONTEXT_COST = 2  # Finding each round's contexts, means and gaps slows the engine by this factor.
# A run that is played alone pays to start, for each step that it looks ahead, and for each score.
_ALONE_RUN_S = 5e-4
_ALONE_STEP_S = 14e-6
_ALONE_STEPS = 1.7  # It takes about this × K × √T steps.
_ALONE_SCORE_S = 40e-9
_ALONE_FORMULA_S = 4e-9  # This is the part of a score that grows with the policy's cost.
# A measure that needs the batch engine works in every round, which slows the engine by this factor.
_WATCHING_COST = 1.3


@dataclass(frozen=True)
class Batch:
    """The same runs of one policy in each of some environments, and what to measure on them.

    The environments are alike in all that the policy knows, so one batch engine can play them.
    """

    policy: Policy
    environments: tuple[Environment, ...]
    seed: int
    runs: range
    measure: Measure

    @property
    def rows(self) -> int:
        """The number of runs in all the environments together."""
        return len(self.runs) * len(self.environments)

    @property
    def seconds(self) -> float:
        """A rough forecast of the time that `play` takes."""
        if self.policy.is_user_class:
            environment = self.environments[0]
            choosing = environment.horizon * environment.arm_count * _CLASS_ARM_S
            return self.rows * (_CLASS_RUN_S + choosing)
        if not self.measure.can_read_traces:
            return _WATCHING_COST * self._seconds_together()
        return min(self._seconds_together(), self._seconds_alone())

    @property
    def uses_batch_engine(self) -> bool:
        """Whether the policy chooses for all the runs together, and not for one after another.

        It is false for a user's class, even if `play` then replays its choices on the batch engine.
        """
        if self.policy.is_user_class:
            return False
        if not self.measure.can_read_traces:
            return True
        return self._seconds_together() <= self._seconds_alone()

    def play(self, progress: Progress = ignore_progress) -> Sequence[Reading]:
        """Play the runs, and give the measure's reading for each environment."""
        run_set = RunSet(self.policy, self.environments, len(self.runs))
        if self.measure.can_read_traces and not self.uses_batch_engine:
            return self.measure.read_traces(run_set, self._traces(progress))
        choices = None
        if self.policy.is_user_class:
            # A class can only play alone. The engine then follows its choices, which is quick.
            choices = np.column_stack([trace.choices for trace in self._traces(progress)])
            progress = _held_at_the_end(progress)
        engine = BatchEngine(self.policy, self.environments, self.seed, self.runs, choices)
        return self.measure.read_engine(run_set, engine, self._stretches(progress))

    def _stretches(self, progress: Progress) -> Iterator[Stretch]:
        """Short stretches up to the horizon. Progress is reported once each has been played."""
        horizon = self.environments[0].horizon
        longest = max(1, int(horizon * _STRETCH_S / self._seconds_together()))
        done = 0
        for checkpoint in self.measure.rounds(horizon).tolist():
            while done < checkpoint:
                rounds = min(longest, checkpoint - done)
                done += rounds
                yield Stretch(rounds, ends_at_checkpoint=done == checkpoint)
                progress(done / horizon)

    def _traces(self, progress: Progress) -> Iterator[Trace]:
        """Each run of each environment, played by itself."""
        horizon = self.environments[0].horizon
        # A user's class is copied once, so that no later change to it can reach any of the runs.
        policy = self.policy.as_it_stands()

        def report(runs_done: int, rounds_done: int) -> None:
            progress((runs_done + rounds_done / horizon) / self.rows)

        for runs_done, (environment, run) in enumerate(product(self.environments, self.runs)):
            yield play_alone(policy, Tape(environment, self.seed, run), partial(report, runs_done))
            report(runs_done, horizon)

    def _seconds_together(self) -> float:
        """The forecast for playing the runs on the batch engine."""
        environment = self.environments[0]
        cost = self.policy.relative_cost
        each_row = _BATCH_ROW_S + _BATCH_ARM_S * cost * environment.arm_count
        each_round = _BATCH_ROUND_S * math.sqrt(cost) + self.rows * each_row
        if environment.has_context:
            each_round *= _CONTEXT_COST
        return environment.horizon * each_round

    def _seconds_alone(self) -> float:
        """The forecast for playing the runs one by one. That pays only if rounds are skipped.

        An engine that `skips_rounds` settles many rounds in one step. If the policy `looks_ahead`,
        it finds how long the leading arm stays ahead from that arm's scores alone. Otherwise it
        guesses the coming choices, and checks them against every arm's scores.
        """
        environment = self.environments[0]
        if not (environment.has_fixed_means and engine_for(self.policy, environment).skips_rounds):
            return math.inf
        horizon, arm_count = environment.horizon, environment.arm_count
        cost = self.policy.relative_cost
        steps = min(horizon, _ALONE_STEPS * arm_count * math.sqrt(horizon))
        # Guessing and checking scores each arm about twice for each round.
        scores = horizon if self.policy.looks_ahead else horizon * 2 * arm_count
        stepping = steps * _ALONE_STEP_S * math.sqrt(cost)
        scoring = scores * (_ALONE_SCORE_S + _ALONE_FORMULA_S * cost)
        return self.rows * (_ALONE_RUN_S + stepping + scoring)


def _held_at_the_end(progress: Progress) -> Progress:
    """A listener that always reports the work as done, so that `progress` can still stop it."""
    return lambda share: progress(1.0)
