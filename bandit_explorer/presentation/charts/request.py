"""What has to be computed for a chart beyond the run on screen, and the way to its results."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.proofs.result import ProofQuestion, ProofResult
from bandit_explorer.experiments.schedule import Found
from bandit_explorer.experiments.summary import ExperimentSpec
from bandit_explorer.experiments.sweep_parameters import with_some_sweep
from bandit_explorer.experiments.sweeps import SweepPlan
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view import proof_subject
from bandit_explorer.presentation.view.snapshot import Results
from bandit_explorer.presentation.view.state import USUAL_RUNS, Options
from bandit_explorer.theory.bounds import BOUNDS


class Plan(NamedTuple):
    specs: list[ExperimentSpec]
    conclude: Callable[[Found], Results]  # also from the results so far


class ChartRequest(NamedTuple):
    """It holds nothing that its results do not depend on, so that it serves to look them up."""

    needs: str
    scenario: Scenario
    question: ProofQuestion | None = None

    @classmethod
    def of(
        cls, scenario: Scenario, policy: int, run: int, options: Options
    ) -> "ChartRequest | None":
        if options.needs == "run" or options.means_hidden:
            return None
        if options.needs != "study":
            return cls(options.needs, scenario)
        chart, takes, environment = options.chart, options.kind.takes, scenario.environment
        question = ProofQuestion(
            chart,
            policy,
            run=run if chart == "ledger" else 1,
            runs=scenario.runs if scenario.runs > 1 else USUAL_RUNS,
            arm=proof_subject.arm(environment, options) if "arm" in takes else 0,
            epsilon=proof_subject.epsilon(environment, options)
            if chart in ("tail", "kappa")
            else 0.0,
        )
        return cls("study", replace(scenario, runs=1, sweep=None), question)

    @property
    def kind(self) -> str:
        return self.question.chart if self.question else self.needs

    def plan(self, progress: Progress) -> Plan:
        """This may itself take a while."""
        scenario = self.scenario
        if self.question:
            from bandit_explorer.presentation.charts.measurements import begin

            spec, found = begin(scenario, self.question, progress)
            proof = partial(ProofResult, scenario, self.question)
            if spec is None:
                return Plan([], lambda _: proof(found))
            return Plan([spec], lambda more: proof(more[spec]) if spec in more else None)
        if self.needs == "comparison":
            return Plan(Comparison.specs(scenario), partial(Comparison.of, scenario))
        sweep = SweepPlan(with_some_sweep(scenario), partial(progress, 0.0))
        for position, policy in enumerate(scenario.policies):  # so that drawing need not wait
            for bound in (b for b in BOUNDS if b.headline and isinstance(policy, b.policy)):
                sweep.evaluations(bound, position)
                progress(0.0)
        return Plan(sweep.specs, sweep.result)
