"""Finding a class's bug: the first round in which it pulls what a built-in policy could not."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Ints
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.greedy.explore_then_commit import ExploreThenCommit
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.families.optimism import OptimisticPolicy
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.rule import NoScore
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.engines import follow, play_alone
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

USUAL_RUNS = 20


class Departure(NamedTuple):
    """A pull that the policy could not have made. Arms count from 1."""

    run: int
    round: int
    arm: int
    allowed: tuple[int, ...]


class Findings(NamedTuple):
    """What a check has found."""

    departures: list[Departure]  # the first of each run that has one
    only_counts_t_differently: bool  # It departs, but never if t counts the pulls so far.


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


def findings(
    scenario: Scenario, candidate: PythonPolicy, reference: Policy, runs: int, progress: Progress
) -> Findings:
    """Where a class departs from a built-in policy.

    Args:
        scenario: It gives the arms, the horizon and the seed.
        candidate: The user's class, which makes the choices.
        reference: The built-in policy, which judges each choice on the class's own history.
        runs: How many runs to check, from run 1.
        progress: Hears the share that is done.
    """
    if reason := why_not(reference, scenario.environment):
        raise BanditError(reason, "policy")

    def report(run: int, rounds_done: int) -> None:
        progress((run - 1 + rounds_done / scenario.horizon) / runs)

    def report_as_played(run: int, rounds_followed: int) -> None:
        """Following the choices counts for no progress, but the listener may still stop it."""
        report(run, scenario.horizon)

    departures = []
    matches_variant = True
    for run in range(1, runs + 1):
        tape = Tape(scenario.environment, scenario.seed, run)
        choices = play_alone(candidate, tape, partial(report, run)).choices
        followed = follow(reference, tape, choices, partial(report_as_played, run))
        matches_variant = matches_variant and matches_if_t_counts_pulls(followed)
        if departure := departure_in(followed):
            departures.append(departure)
    return Findings(departures, bool(departures) and matches_variant)


def words_on_t(reference: str) -> str:
    """Words on a class that differs from the policy of this name only in its t."""
    return (
        f"It matches {reference} in every run if t counts the pulls so far, which is one less "
        "than the round: it has t − 1 where the policy has t"
    )


def departure_in(trace: Trace) -> Departure | None:
    """The first pull that the trace's policy was made to follow, and could not have made."""
    round = _first_departure(trace)
    if round is None:
        return None
    allowed = np.flatnonzero(allowed_in(trace, np.array([round]))[0]) + 1
    arm = int(trace.choices[round - 1]) + 1
    return Departure(trace.tape.run, round, arm, tuple(allowed.tolist()))


def matches_if_t_counts_pulls(trace: Trace) -> bool:
    """Whether the trace's policy allows every pull once its t is the number of pulls so far.

    That is one less than the round. Auer, Cesa-Bianchi and Fischer state UCB1 in this way.
    """
    policy = trace.policy
    if not isinstance(policy, OptimisticPolicy) or policy.per_context or not trace.initial_pulls:
        return False
    try:
        return all(
            _first_among(trace, rounds, t_counts_pulls=True) is None for rounds in trace.batches()
        )
    except NoScore:
        return False


def allowed_in(trace: Trace, rounds: Ints, *, t_counts_pulls: bool = False) -> NDArray[np.bool_]:
    """The arms that the trace's policy could pull in each round. First pulls go in any order.

    With `t_counts_pulls`, the policy takes t to be one less than the round.
    """

    def allowed_by(stats: ArmStatistics) -> list[NDArray[np.bool_]]:
        if t_counts_pulls:
            t = stats.round - 1
            stats = replace(stats, round=t, time_term=trace.policy.time_term(t, stats.problem))
        return [trace.policy.allowed(stats)]

    pulls = trace.pulls_after(rounds - 1)
    if trace.policy.per_context:  # Each row's copy is owed first pulls of its own.
        allowed = trace.owed(trace.stats(rounds, pulls).pulls)
    else:
        allowed = trace.owed(pulls)
    is_scored = np.asarray(~allowed.any(axis=1))
    if isinstance(trace.policy, ExploreThenCommit):
        is_scored[:] = True  # It opens with several pulls of each arm, and judges that for itself.
    if is_scored.any():
        with np.errstate(divide="ignore", invalid="ignore"):
            (allowed[is_scored],) = trace.read(allowed_by, rounds[is_scored], pulls[is_scored])
    return allowed


def _first_departure(trace: Trace) -> int | None:
    """The first round whose pull the trace's policy does not allow."""
    for rounds in trace.batches():
        try:
            found = _first_among(trace, rounds)
        except NoScore:
            # A typed index may be undefined only on what the class did after it had departed.
            found = _first_one_by_one(trace, rounds)
        if found is not None:
            return found
    return None


def _first_among(trace: Trace, rounds: Ints, *, t_counts_pulls: bool = False) -> int | None:
    allowed = allowed_in(trace, rounds, t_counts_pulls=t_counts_pulls)
    is_allowed = allowed[np.arange(len(rounds)), trace.choices[rounds - 1]]
    return None if is_allowed.all() else int(rounds[is_allowed.argmin()])


def _first_one_by_one(trace: Trace, rounds: Ints) -> int | None:
    """As `_first_among`, but no round after the departure is scored."""
    for round in rounds.tolist():
        if _first_among(trace, np.array([round])) is not None:
            return int(round)
    return None
