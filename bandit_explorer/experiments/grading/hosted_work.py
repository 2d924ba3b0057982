"""The two pieces of work that a submission's host does: playing some runs, and judging them.

They are apart so that only the playing counts against the submission's time.
"""

import importlib
from typing import NamedTuple

from bandit_explorer.experiments.check import Departure, departure_in, matches_if_t_counts_pulls
from bandit_explorer.experiments.measure import RunSet
from bandit_explorer.experiments.regret import RegretMeasure
from bandit_explorer.experiments.regret_total import RegretReading
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.simulation.engines import follow
from bandit_explorer.simulation.hosted.player import Choices, choices_and_remarks_of, choices_of
from bandit_explorer.simulation.hosted.randomness import seed_generators
from bandit_explorer.simulation.hosted.serving import RUN, Board
from bandit_explorer.simulation.progress import Report
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

MEASURE = RegretMeasure(detailed=False)


class Luck(NamedTuple):
    """Some runs of a scenario, which are the same for every submission."""

    environment: Environment
    seed: int
    runs: range


class WrongPull(NamedTuple):
    """A departure, with the numbers that the reference had as that pull was made."""

    departure: Departure
    right_numbers: Round


class Verdict(NamedTuple):
    """How the runs that have been judged so far compare with the policy to match.

    Attributes:
        wrong_pull: The first pull that the policy could not have made, if any.
        matches_variant: Whether it could have made them all if its t counted the pulls so far.
    """

    wrong_pull: WrongPull | None = None
    matches_variant: bool = True

    @property
    def is_final(self) -> bool:
        """Whether no further run can change it."""
        return self.wrong_pull is not None and not self.matches_variant

    def after(self, followed: Trace) -> "Verdict":
        """The verdict after one more run, in which the policy followed the class's choices."""
        return Verdict(
            self.wrong_pull or _wrong_pull_in(followed),
            self.matches_variant and matches_if_t_counts_pulls(followed),
        )


def play(
    policy: PythonPolicy, report: Report, board: Board, luck: Luck
) -> tuple[list[Choices], str]:
    """The class's choices in each run; and words on what was recognised in it, if run 1 is one."""
    choices = []
    remarks = ""
    for run in luck.runs:
        board[RUN] = run
        tape_key = luck.environment, luck.seed, run
        if run == 1:
            in_run, remarks = choices_and_remarks_of(policy, report, board, tape_key)
        else:
            in_run = choices_of(policy, report, board, tape_key)
        choices.append(in_run)
    return choices, remarks


def judge(
    policy: PythonPolicy,
    report: Report,
    board: Board,
    luck: Luck,
    choices: list[Choices],
    reference: Policy | None,
    verdict: Verdict,
) -> tuple[RegretReading, Verdict]:
    """The regret of the class's choices, and the `verdict` once the `reference` has seen them."""

    def trace_of(run: int, in_run: Choices) -> Trace:
        nonlocal verdict
        tape = Tape(luck.environment, luck.seed, run)
        if reference is not None and not verdict.is_final:
            verdict = verdict.after(follow(reference, tape, in_run, report))
        return Trace(policy, tape, in_run)

    run_set = RunSet(policy, (luck.environment,), len(luck.runs))
    (reading,) = MEASURE.read_traces(run_set, map(trace_of, luck.runs, choices))
    return reading, verdict


def _wrong_pull_in(followed: Trace) -> WrongPull | None:
    departure = departure_in(followed)
    if departure is None:
        return None
    return WrongPull(departure, followed.state(departure.round, updated=False))


def warm_up(environment: Environment, reference: Policy | None) -> None:
    """Load what a run loads only when it needs it, such as the functions of the arms' rewards."""
    if reference is not None:
        reference.problem(environment)
    importlib.invalidate_caches()  # Loading a class calls this, which imports thirty modules.
    seed_generators(0)
    reward = Tape(environment, 0, 1).reader()
    for arm in range(environment.arm_count):
        reward(arm, 1, 1)
