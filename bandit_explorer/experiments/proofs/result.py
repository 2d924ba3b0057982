"""A question about a proof, and what was found."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bandit_explorer.model.scenario import Scenario


class ProofQuestion(NamedTuple):
    chart: str  # a key of `options.PROOFS`
    policy: int
    run: int
    runs: int
    arm: int
    epsilon: float


@dataclass(frozen=True, eq=False)
class ProofResult:
    scenario: Scenario
    question: ProofQuestion
    found: Any  # in the chart's own form; or text that says why the scenario does not suit it
