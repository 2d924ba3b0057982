"""The result of grading a folder: a grade for each submission, and the reference policies."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from bandit_explorer.experiments.check import Departure
from bandit_explorer.experiments.grading.student_names import student_names
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policy_base.round import Round
from bandit_explorer.model.scenario import Scenario

_SAME_REGRET = 1e-12  # Two means that are this close, relatively, differ only by rounding.


class Status(StrEnum):
    """How a submission fared."""

    OK = "ok"
    DEPARTS = "departs"  # It played every run, but made a pull that the policy to match could not.
    ERROR = "error"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class Grade:
    """One submission's row of a gradebook. Only one that played every run has a rank and a regret.

    Attributes:
        submission: Its name, which no other row has.
        status: How it fared.
        rank: Its rank by mean regret, from 1. Equal regrets share a rank.
        regret_mean: Its mean regret at the horizon.
        regret_se: That mean's standard error, which is NaN for a single run.
        departure: Its first wrong pull, in the first run that has one.
        right_numbers: What the policy to match would have seen just before that pull.
        is_variant: Whether it departs only because its t counts the pulls so far, not the round.
        message: What went wrong and what was recognised, in a line that names no one else.
        failure: What stopped it, in a few words of which none is the student's. It may be empty.
        replaced_defaults: The part of the message that says which defaults the arguments replaced.
        policy: The policy that plays its class, unless no class was found.
        failed_run: The run in which an error or the time limit stopped it.
    """

    submission: str
    status: Status
    _: KW_ONLY
    rank: int | None = None
    regret_mean: float | None = None
    regret_se: float | None = None
    departure: Departure | None = None
    right_numbers: Round | None = field(default=None, compare=False, repr=False)
    is_variant: bool = False
    message: str = ""
    failure: str = ""
    replaced_defaults: str = ""
    policy: PythonPolicy | None = None
    failed_run: int | None = None

    @property
    def is_wrong(self) -> bool:
        """Whether it departs from the policy to match, and not just in how it counts t."""
        return self.status is Status.DEPARTS and not self.is_variant

    @property
    def departs_run(self) -> int | None:
        return self.departure.run if self.departure else None

    @property
    def departs_round(self) -> int | None:
        return self.departure.round if self.departure else None


class Reference(NamedTuple):
    """The regret of one of the scenario's own policies, on the luck that the submissions met."""

    label: str
    regret_mean: float
    regret_se: float


@dataclass(frozen=True, eq=False)
class Gradebook:
    """The grades of a folder. It acts as a tuple of them, in the order of their names.

    Attributes:
        scenario: What was played. Its `runs` is the number of runs of each submission.
        folder: The folder's absolute path.
        grades: A grade for each submission.
        references: One for each of the scenario's policies, in order.
        policy: Which of those policies the submissions had to match, from 1, if any.
        skipped: The names of the folder's other files, which are no submissions.
    """

    scenario: Scenario
    folder: str
    grades: tuple[Grade, ...]
    references: tuple[Reference, ...]
    policy: int | None = None
    skipped: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Grade]:
        return iter(self.grades)

    def __len__(self) -> int:
        return len(self.grades)

    def __getitem__(self, position: int) -> Grade:
        return self.grades[position]

    @property
    def by_rank(self) -> list[Grade]:
        """The grades from the best down. Those without a rank come last."""
        return sorted(self.grades, key=lambda grade: grade.rank or math.inf)

    @cached_property
    def places(self) -> dict[str, int]:
        """By submission, the ranks that students see. Wrong code has none, and so cannot win."""
        contenders = ranked([grade for grade in self.grades if not grade.is_wrong])
        return {grade.submission: grade.rank for grade in contenders if grade.rank}

    def student_of(self, grade: Grade) -> str:
        """A grade's name for people to read: its submission's, without what Moodle adds."""
        return self._students[grade.submission]

    @cached_property
    def _students(self) -> dict[str, str]:
        return student_names([grade.submission for grade in self.grades])


def ranked(grades: Sequence[Grade]) -> tuple[Grade, ...]:
    """The same grades with their ranks. After two that share rank 1, the next has rank 3."""
    regrets = sorted(grade.regret_mean for grade in grades if grade.regret_mean is not None)
    ranks: dict[float | None, int] = {}
    rank = 1
    for position, regret in enumerate(regrets, start=1):
        if not math.isclose(regret, regrets[rank - 1], rel_tol=_SAME_REGRET):
            rank = position
        ranks[regret] = rank
    return tuple(replace(grade, rank=ranks.get(grade.regret_mean)) for grade in grades)
