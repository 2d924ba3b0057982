"""What the import of a table gives."""

from dataclasses import dataclass

from bandit_explorer.model.scenario import Scenario


@dataclass(frozen=True)
class ImportedScenario:
    """The scenario of a table, with what the user is told about it.

    Attributes:
        scenario: The scenario, with policies that suit it.
        observations: For each arm, the number of its rewards, or of the rows that have its label.
        means: Each arm's mean in the table.
        notices: What the user should know about how the table was read.
        features: The numbers, from 1, of the columns that a labelled table's context is made of.
    """

    scenario: Scenario
    observations: list[int]
    means: list[float]
    notices: list[str]
    features: tuple[int, ...] = ()
