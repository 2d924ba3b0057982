"""What a chart needs computed beyond the run on screen, and what has come of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bandit_explorer.base.progress import Progress
from bandit_explorer.experiments.moving_means import MovingWindow
from bandit_explorer.experiments.spec import ExperimentSpec, Found
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario

USUAL_RUNS = 1000


class Plan(NamedTuple):
    """The runs that a request needs, and how to make its value from their results."""

    specs: Sequence[ExperimentSpec]
    # This is also called with the results so far, and gives None if they are too few.
    conclude: Callable[[Found], object]

    @classmethod
    def done(cls, value: object) -> "Plan":
        """A plan for a value that needs no runs of a policy, and is found while planning."""
        return cls((), lambda found: value)


class ChartRequest(NamedTuple):
    """What a chart asks to have computed. It holds only what the result depends on, as its key."""

    experiment: Callable[["ChartRequest", Progress], Plan]  # Planning may itself take a while.
    scenario: Scenario
    policy: int = 0
    run: int = 1
    runs: int = 1
    arm: int = 0
    epsilon: float = 0.0
    windows: tuple[MovingWindow, ...] = ()


@dataclass(frozen=True)
class Pending:
    """The result of a request while no value has come, or where none is needed."""


@dataclass(frozen=True)
class Failed:
    """The result of a request that could not be computed."""

    reason: str  # This is a sentence for the lecturer.


@dataclass(frozen=True, eq=False)
class Ready:
    """The result of a request that has a value."""

    request: ChartRequest  # It may predate the latest edit.
    value: object  # The request's plan concluded this, perhaps from the first runs only.
    # For each user's class that has no result in the value, this says why.
    faults: Mapping[Policy, str] = field(default_factory=dict)


Result = Pending | Failed | Ready
PENDING = Pending()


def usual_runs(scenario: Scenario) -> int:
    """The scenario's number of runs, or the usual one where an experiment needs many."""
    return scenario.runs if scenario.runs > 1 else USUAL_RUNS
