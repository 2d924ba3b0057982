"""Sets each proof's measurement going."""

from dataclasses import replace
from typing import Any

from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.probe import Probe
from bandit_explorer.experiments.proofs import lemma
from bandit_explorer.experiments.proofs.counts import CountsProbe
from bandit_explorer.experiments.proofs.coverage import BiasProbe, CoverageProbe, delta_of
from bandit_explorer.experiments.proofs.ledger import Ledger
from bandit_explorer.experiments.proofs.result import ProofQuestion
from bandit_explorer.experiments.summary import ExperimentSpec
from bandit_explorer.model.policies import UcbAnytime
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view import proof_subject
from bandit_explorer.simulation.run import play


def begin(
    scenario: Scenario, question: ProofQuestion, progress: Progress
) -> tuple[ExperimentSpec | None, Any]:
    """A trial whose result is the finding; or no trial, and the finding itself."""
    chart, position, run, runs, arm, _ = question
    policy, environment = scenario.policies[position], scenario.environment
    if chart in proof_subject.NEEDS and not isinstance(policy, kind := proof_subject.NEEDS[chart]):
        return None, f"This proof is about {kind.title}. Add that policy, or select it."
    if chart == "counts" and not environment.gaps.any():
        return None, "This proof is about a suboptimal arm, and here every arm is best."
    if chart == "ledger":
        (trace,) = play(replace(scenario, policies=[policy]), run, lambda _: progress(0)).traces
        return None, Ledger.of(trace, progress)
    if chart == "tail":
        return None, lemma.tail(scenario, question, progress)
    if chart == "kappa":
        return None, lemma.kappa(scenario, question, progress)
    if chart == "sum-f":
        sums = {
            k: lemma.reciprocal_sums(other.exploration(environment), progress)
            for k, other in enumerate(scenario.policies)
            if isinstance(other, UcbAnytime)
        }
        return None, sums
    probes: dict[str, Probe] = {
        "coverage": CoverageProbe(arm, delta_of(policy)),
        "bias": BiasProbe(),
        "counts": CountsProbe(arm),
    }
    return ExperimentSpec.of(scenario, runs, detailed=True)[position]._replace(
        probe=probes[chart]
    ), None
