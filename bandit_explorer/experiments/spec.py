"""The key of an experiment: all that its result depends on."""

from dataclasses import dataclass, replace
from typing import Any

from bandit_explorer.experiments.measure import Measure
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario


@dataclass(frozen=True)
class ExperimentSpec:
    """A measure, to be taken on runs 1 to `runs` of one policy in one environment."""

    policy: Policy
    environment: Environment
    seed: int
    runs: int
    measure: Measure

    @classmethod
    def of(cls, scenario: Scenario, runs: int, measure: Measure) -> list["ExperimentSpec"]:
        """A spec for each of the scenario's policies. Names change no run, so they are left out."""
        environment = scenario.environment.nameless
        return [
            cls(replace(policy, name=""), environment, scenario.seed, runs, measure)
            for policy in scenario.policies
        ]


@dataclass(frozen=True)
class TraceSpec:
    """One run of one policy in one environment."""

    policy: Policy
    environment: Environment
    seed: int
    run: int


# The result of each spec, as its measure's `Total` gives it. It may be of the first runs only.
Found = dict[ExperimentSpec, Any]
