"""Every policy of a scenario over the same runs."""

from collections.abc import Iterator
from dataclasses import dataclass

from bandit_explorer.experiments.moving_means import MovingWindow
from bandit_explorer.experiments.regret import RegretMeasure
from bandit_explorer.experiments.spec import ExperimentSpec, Found
from bandit_explorer.experiments.summary import Summary
from bandit_explorer.model.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of comparing policies. It acts as a tuple of one `Summary` for each, in order."""

    scenario: Scenario
    summaries: dict[int, Summary]  # The key is the policy's position. Some may be missing so far.

    @staticmethod
    def specs(scenario: Scenario, windows: tuple[MovingWindow, ...] = ()) -> list[ExperimentSpec]:
        """What must be measured, with a spec for each policy. It includes these moving means."""
        measure = RegretMeasure(detailed=True, windows=windows)
        return ExperimentSpec.of(scenario, scenario.runs, measure)

    @classmethod
    def of(
        cls, scenario: Scenario, found: Found, windows: tuple[MovingWindow, ...] = ()
    ) -> "Comparison":
        """The comparison of those policies whose specs have a result in `found`."""
        specs = enumerate(cls.specs(scenario, windows))
        return cls(scenario, {position: found[spec] for position, spec in specs if spec in found})

    def __iter__(self) -> Iterator[Summary]:
        return iter(self.summaries.values())

    def __len__(self) -> int:
        return len(self.summaries)

    def __getitem__(self, position: int) -> Summary:
        return tuple(self)[position]
