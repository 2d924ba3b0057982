"""Grading one submission, in a process of its own."""

import math
import re
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress
from bandit_explorer.experiments.grading import hosted_work, messages
from bandit_explorer.experiments.grading.gradebook import Grade, Status
from bandit_explorer.experiments.grading.hosted_work import MEASURE, Luck, Verdict
from bandit_explorer.experiments.grading.submissions import Submission
from bandit_explorer.experiments.summary import Standing
from bandit_explorer.model.class_code.arguments import with_sizes
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.confined.host import (
    ClassProgress,
    ConfinedHost,
    Launcher,
    OutOfMemory,
    OutOfTime,
    Stopped,
)
from bandit_explorer.simulation.hosted.player import arguments_taken

_ROUNDS_AT_ONCE = 2**22  # So many choices are played and then judged in one piece.
# Judging runs none of the class's code, but a thread that the class has left may hold it up.
# It is given up after this time, which is far more than it needs on the busiest machine.
_LEAST_JUDGING_S = 60
_JUDGING_S_PER_ROUND = 0.01

# These are slow to import, and survive a fork. Each is loaded ahead if the code names it.
_SLOW_LIBRARIES = {
    "scipy.special": re.compile(rb"scipy\b.*\bspecial"),
    "scipy.linalg": re.compile(rb"scipy\b.*\blinalg"),
    "scipy.optimize": re.compile(rb"scipy\b.*\boptimize"),
    "scipy.stats": re.compile(rb"scipy\b.*\bstats"),
    "pandas": re.compile(rb"(import|from) pandas"),
}


@dataclass(frozen=True)
class Assignment:
    """What every submission is asked to do.

    Attributes:
        scenario: It gives the arms, the horizon, the seed and the number of runs.
        position: That of the scenario's policy which a submission must match, if any.
        arguments: Each is given to every class whose constructor takes it.
        names: The names of the class and of its methods, as far as the user has given them.
        either_t: Whether a submission also matches if its t counts the pulls so far.
    """

    scenario: Scenario
    position: int | None
    arguments: Mapping[str, Any]
    names: Mapping[str, str]
    either_t: bool = False

    @property
    def reference(self) -> Policy | None:
        """The policy that a submission must match, if any."""
        return None if self.position is None else self.scenario.policies[self.position]

    def pieces(self) -> Iterator[Luck]:
        """All the runs, in pieces whose choices take little memory."""
        scenario = self.scenario
        runs = range(1, scenario.runs + 1)
        size = math.ceil(_ROUNDS_AT_ONCE / scenario.horizon)
        for start in range(0, len(runs), size):
            yield Luck(scenario.environment, scenario.seed, runs[start : start + size])


class _Outcome(NamedTuple):
    """What came of a class that has played every run."""

    standing: Standing
    verdict: Verdict
    remarks: str  # These say what was recognised in the class, unless it is a plain one.


def mark(
    submission: Submission,
    policy: PythonPolicy,
    assignment: Assignment,
    launcher: Launcher,
    progress: Progress,
) -> Grade:
    """The submission's grade, as yet without a rank. It raises only what is not the class's fault.

    Args:
        submission: What is graded.
        policy: The policy that plays its class.
        assignment: What it is asked to do.
        launcher: It starts the submission's process.
        progress: Hears the share of this submission's runs that is done.
    """
    replaced = ""
    with launcher.host(_slow_libraries(policy), lambda: progress(0)) as host:
        try:
            policy, replaced = _with_arguments(policy, assignment, host, lambda: progress(0))
            outcome = _play_and_judge(policy, assignment, host, progress)
        except (BanditError, OutOfMemory, MemoryError) as error:
            grade = _failed(submission, policy, error, host.position)
        else:
            grade = _finished(submission, policy, assignment, outcome)
    return _with_replaced(grade, replaced)


def _failed(
    submission: Submission, policy: PythonPolicy, error: Exception, position: ClassProgress
) -> Grade:
    """The grade of a submission that an error or a limit has stopped at this position."""
    if isinstance(error, Stopped):
        message = messages.of_stop(policy, position, error.problem)
    elif isinstance(error, BanditError):
        message = messages.of_error(error, submission)
    else:
        message = messages.of_stop(policy, position, f"used over {messages.MEMORY}")
    return Grade(
        submission.name,
        Status.TIMEOUT if isinstance(error, OutOfTime) else Status.ERROR,
        message=message,
        failure=messages.summary_of(error),
        policy=policy,
        failed_run=max(position.run, 1),
    )


def _with_replaced(grade: Grade, replaced: str) -> Grade:
    """The grade, whose message ends with any words on the defaults that were replaced."""
    if not replaced:
        return grade
    message = f"{grade.message.removesuffix('.')}. {replaced}" if grade.message else replaced
    return replace(grade, message=message, replaced_defaults=replaced)


def _slow_libraries(policy: PythonPolicy) -> list[str]:
    code = b"\n".join(policy.code.texts.values())
    return [name for name, pattern in _SLOW_LIBRARIES.items() if pattern.search(code)]


def _with_arguments(
    policy: PythonPolicy,
    assignment: Assignment,
    host: ConfinedHost,
    waiting: Callable[[], None],
) -> tuple[PythonPolicy, str]:
    """The policy with the arguments that its class takes, and words on defaults they replace."""
    arguments, scenario = assignment.arguments, assignment.scenario
    if not arguments:
        return policy, ""
    values = with_sizes(arguments, scenario.environment.arm_count, scenario.horizon)
    taken, _, defaults = host.call_within_limits(arguments_taken, policy, waiting, values)
    policy = replace(policy, arguments={name: arguments[name] for name in taken})
    return policy, messages.of_replaced(defaults, values)


def _play_and_judge(
    policy: PythonPolicy, assignment: Assignment, host: ConfinedHost, progress: Progress
) -> _Outcome:
    scenario = assignment.scenario
    reference = assignment.reference
    total = MEASURE.new_total(policy, scenario.environment)
    verdict = Verdict()
    remarks = ""
    judging_ends = math.inf

    def while_playing() -> None:
        run, round, _ = host.position
        progress(max(run - 1 + round / scenario.horizon, 0) / scenario.runs)

    def while_judging(rounds: int) -> None:
        progress(0)
        if time.monotonic() > judging_ends:
            raise OutOfTime("left something running that held up its grading")

    for luck in assignment.pieces():
        choices, said = host.call_within_limits(hosted_work.play, policy, while_playing, luck)
        remarks += said
        rounds = len(luck.runs) * scenario.horizon
        judging_ends = time.monotonic() + _LEAST_JUDGING_S + _JUDGING_S_PER_ROUND * rounds
        reading, verdict = host.call(
            hosted_work.judge, policy, while_judging, luck, choices, reference, verdict
        )
        total.add(reading)
    return _Outcome(total.result(), verdict, remarks)


def _finished(
    submission: Submission,
    policy: PythonPolicy,
    assignment: Assignment,
    outcome: _Outcome,
) -> Grade:
    """The grade of a submission that has played every run."""
    standing, verdict, remarks = outcome
    grade = Grade(
        submission.name,
        Status.OK,
        regret_mean=standing.regret_mean,
        regret_se=standing.regret_se,
        message=messages.one_line(remarks),
        policy=policy,
    )
    if verdict.wrong_pull is None:
        return grade
    assert assignment.position is not None
    variant = messages.of_variant(assignment.scenario, assignment.position)
    if verdict.matches_variant and assignment.either_t:
        return replace(grade, message=f"{variant}. {grade.message}".strip())
    departure, right_numbers = verdict.wrong_pull
    sentences = [variant] if verdict.matches_variant else []
    sentences.append(messages.of_departure(departure, assignment.scenario, assignment.position))
    if remarks:
        sentences.append(grade.message)
    return replace(
        grade,
        status=Status.DEPARTS,
        departure=departure,
        right_numbers=right_numbers,
        is_variant=verdict.matches_variant,
        message=". ".join(sentences),
    )
