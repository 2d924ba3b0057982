"""Every policy of a scenario over the same runs."""

from collections.abc import Iterator
from dataclasses import dataclass

from bandit_explorer.experiments.schedule import Found
from bandit_explorer.experiments.summary import ExperimentSpec, Summary
from bandit_explorer.model.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of comparing policies. It acts as a tuple of one `Summary` for each, in order."""

    scenario: Scenario
    summaries: dict[int, Summary]  # by the policy's position; while it runs, some are missing

    @staticmethod
    def specs(scenario: Scenario) -> list[ExperimentSpec]:
        return ExperimentSpec.of(scenario, scenario.runs, detailed=True)

    @classmethod
    def of(cls, scenario: Scenario, found: Found) -> "Comparison":
        results = enumerate(map(found.get, cls.specs(scenario)))
        return cls(scenario, {k: result for k, result in results if isinstance(result, Summary)})

    def __iter__(self) -> Iterator[Summary]:
        return iter(self.summaries.values())

    def __len__(self) -> int:
        return len(self.summaries)

    def __getitem__(self, position: int) -> Summary:
        return tuple(self)[position]
