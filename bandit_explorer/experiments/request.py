"""What a chart needs computed beyond the run on screen, and what has come of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.schedule import Found
from bandit_explorer.experiments.summary import ExperimentSpec
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario

USUAL_RUNS = 1000


class Plan(NamedTuple):
    specs: Sequence[ExperimentSpec]
    conclude: Callable[[Found], object]  # also from the results so far; None if they are too few

    @classmethod
    def done(cls, value: object) -> "Plan":
        """A plan for a value that needs no runs of a policy, and is found while planning."""
        return cls((), lambda found: value)


class ChartRequest(NamedTuple):
    """What a chart asks to have computed. It holds only what the result depends on, as its key."""

    experiment: Callable[["ChartRequest", Progress], Plan]  # planning may itself take a while
    scenario: Scenario
    policy: int = 0
    run: int = 1
    runs: int = 1
    arm: int = 0
    epsilon: float = 0.0


@dataclass(frozen=True)
class Pending:
    """The result of a request while no value has come, or where none is needed."""


@dataclass(frozen=True)
class Failed:
    reason: str  # a sentence for the lecturer


@dataclass(frozen=True, eq=False)
class Ready:
    request: ChartRequest  # which may predate the latest edit
    value: object  # what the request's plan concluded, perhaps from the first runs only
    faults: Mapping[Policy, str] = field(default_factory=dict)  # why a class has no result in it


Result = Pending | Failed | Ready
PENDING = Pending()


def usual_runs(scenario: Scenario) -> int:
    """The scenario's number of runs, or the usual one where an experiment needs many."""
    return scenario.runs if scenario.runs > 1 else USUAL_RUNS
