"""Finding a class's bug: the first round in which it pulls what a built-in policy could not."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Ints
from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.explore_then_commit import ExploreThenCommit
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.rule import NoScore
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.single_run import follow, play_alone
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

USUAL_RUNS = 20


class Departure(NamedTuple):
    """A pull that the policy could not have made. Arms count from 1."""

    run: int
    round: int
    arm: int
    allowed: tuple[int, ...]


def why_not(reference: Policy, environment: Environment) -> str:
    """Why a class cannot be checked against a policy; empty if it can."""
    if isinstance(reference, PythonPolicy):
        return f"{reference.class_name} is itself a class; check against a built-in policy"
    if not reference.is_deterministic(reference.problem(environment)):
        return (
            f"{reference.title} chooses at random, so no single pull proves a bug; the check "
            "serves deterministic policies. Compare their regret over many runs instead"
        )
    return ""


def departures(
    scenario: Scenario, candidate: PythonPolicy, reference: Policy, runs: int, progress: Progress
) -> Iterator[Departure]:
    """The first departure of each run that has one."""
    if reason := why_not(reference, scenario.environment):
        raise BanditError(reason, "policy")
    for run in range(1, runs + 1):

        def report(rounds: int, done: int = run - 1) -> None:
            progress((done + rounds / scenario.horizon) / runs)

        tape = Tape(scenario.environment, scenario.seed, run)
        choices = play_alone(candidate, tape, report).choices
        trace = follow(reference, tape, choices, lambda rounds: report(scenario.horizon))
        if round := _first_departure(trace):
            allowed = np.flatnonzero(allowed_in(trace, np.array([round]))[0]) + 1
            yield Departure(run, round, int(choices[round - 1]) + 1, tuple(allowed.tolist()))


def allowed_in(trace: Trace, rounds: Ints) -> NDArray[np.bool_]:
    """The arms that the trace's policy could pull in each round. First pulls go in any order."""
    pulls = trace.pulls_after(rounds - 1)
    if isinstance(trace.policy, ExploreThenCommit):  # whose first pulls are several of each arm
        with np.errstate(divide="ignore", invalid="ignore"):
            return trace.policy.allowed(trace.stats(rounds, pulls))
    allowed = trace.owed(pulls)
    if len(later := np.flatnonzero(~allowed.any(axis=1))):
        allowed[later] = trace.policy.allowed(trace.stats(rounds[later], pulls[later]))
    return allowed


def _first_departure(trace: Trace) -> int | None:
    for rounds in trace.batches():
        try:
            found = _first_among(trace, rounds)
        except NoScore:  # of a typed index, perhaps only on what the class did after departing
            found = next(filter(None, (_first_among(trace, one) for one in rounds[:, None])))
        if found:
            return found
    return None


def _first_among(trace: Trace, rounds: Ints) -> int | None:
    is_allowed = allowed_in(trace, rounds)[np.arange(len(rounds)), trace.choices[rounds - 1]]
    return None if is_allowed.all() else int(rounds[is_allowed.argmin()])
