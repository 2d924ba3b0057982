"""Which engine plays a policy through one run. `BatchEngine` plays many runs together."""

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.class_run import ClassEngine
from bandit_explorer.simulation.lookahead import GuessingEngine, StreakEngine
from bandit_explorer.simulation.one_run_engine import OneRunEngine
from bandit_explorer.simulation.progress import Report
from bandit_explorer.simulation.round_by_round import RestSkippingEngine, RoundByRoundEngine
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace


def engine_for(policy: Policy, environment: Environment) -> type[OneRunEngine]:
    """The quickest engine that can play one run of the policy in the scenario's environment."""
    if policy.is_user_class:
        return ClassEngine
    # To look ahead, an engine needs means that stay for many rounds.
    if environment.drifts or environment.has_context:
        return RoundByRoundEngine
    if policy.has_state(policy.problem(environment)):
        if policy.state_may_rest and environment.is_stationary:
            return RestSkippingEngine
        return RoundByRoundEngine
    if policy.looks_ahead:
        return StreakEngine
    return GuessingEngine


def play_alone(policy: Policy, tape: Tape, report: Report) -> Trace:
    """Play one policy through the run of a tape."""
    engine = engine_for(policy, tape.declared)
    return engine(policy, tape).play(report)


def follow(policy: Policy, tape: Tape, choices: NDArray[np.uint8], report: Report) -> Trace:
    """The trace that `policy` would have if it were made to pull another policy's `choices`."""
    if policy.as_played(tape.declared).has_state(policy.problem(tape.declared)):
        return RoundByRoundEngine(policy, tape, script=choices).play(report)
    return Trace(policy, tape, choices)
