"""The result of grading a folder: a grade for each submission, and the reference policies."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import IntEnum, StrEnum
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


class Tier(IntEnum):
    """The groups in which submissions are ranked, from the first. Regret counts only within one."""

    OK = 0
    VARIANT = 1  # It departs only because its t counts the pulls so far.
    WRONG = 2
    FAILED = 3

    @classmethod
    def of(cls, status: Status, *, is_variant: bool) -> "Tier":
        if status is Status.DEPARTS:
            return cls.VARIANT if is_variant else cls.WRONG
        return cls.OK if status is Status.OK else cls.FAILED


@dataclass(frozen=True)
class Grade:
    """One submission's row of a gradebook. Only one that played every run has a rank and a regret.

    Attributes:
        submission: Its name, which no other row has.
        status: How it fared.
        rank: Its place, from 1, as `ranked` gives it.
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
    def tier(self) -> Tier:
        return Tier.of(self.status, is_variant=self.is_variant)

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

    def student_of(self, grade: Grade) -> str:
        """A grade's name for people to read: its submission's, without what Moodle adds."""
        return self._students[grade.submission]

    @cached_property
    def _students(self) -> dict[str, str]:
        return student_names([grade.submission for grade in self.grades])


def ranked(grades: Sequence[Grade]) -> tuple[Grade, ...]:
    """The same grades with their ranks, which go by tier and then by mean regret.

    Within a tier, equal regrets share a rank. After two that share rank 1, the next has rank 3.
    """
    results = sorted(
        (each.tier, each.regret_mean) for each in grades if each.regret_mean is not None
    )
    ranks: dict[tuple[Tier, float | None], int] = {}
    rank = 1
    for place, (tier, regret) in enumerate(results, start=1):
        tier_before, regret_before = results[rank - 1]
        if tier != tier_before or not math.isclose(regret, regret_before, rel_tol=_SAME_REGRET):
            rank = place
        ranks[tier, regret] = rank
    return tuple(replace(each, rank=ranks.get((each.tier, each.regret_mean))) for each in grades)
