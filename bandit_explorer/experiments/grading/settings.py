"""The settings of a grading, with their defaults. They load none of the grader itself."""

from bandit_explorer.base.parameters import Number
from bandit_explorer.model.scenario import Scenario

USUAL_RUNS = 100
TIME_LIMIT = Number(
    "Time limit", "The seconds that a submission has for all its runs.", 0.01, 10**6
)
# Without a limit from the user, a class is also stopped once it has spent so long on one round.
USUAL_ROUND_LIMIT_S = 10
NO_SANDBOX = (
    "This is no sandbox: a submission can do whatever you can, such as reading or deleting your "
    "files. The limits stop mistakes, not malice."
)

_LEAST_TIME_LIMIT_S = 30
_USUAL_ROUNDS_PER_SECOND = 1000  # A class that calls scipy for each of ten arms is about so slow.


def usual_runs(scenario: Scenario) -> int:
    """The scenario's number of runs, or the usual one for grading if that is 1."""
    return scenario.runs if scenario.runs > 1 else USUAL_RUNS


def usual_time_limit(scenario: Scenario) -> float:
    """The seconds that a submission has for all the scenario's runs, unless the user says."""
    return max(_LEAST_TIME_LIMIT_S, scenario.runs * scenario.horizon / _USUAL_ROUNDS_PER_SECOND)
