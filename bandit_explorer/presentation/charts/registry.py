"""The charts of experiments. Each is imported on use, which keeps the launch short."""

from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.sweeps import SweepResult
from bandit_explorer.presentation.charts.contract import Diagram
from bandit_explorer.presentation.charts.one_run import HIDDEN
from bandit_explorer.presentation.view.snapshot import Snapshot


def notice_for(snapshot: Snapshot) -> str:
    """Why the chart cannot be drawn, if it cannot."""
    results, needs = snapshot.results, snapshot.options.needs
    if snapshot.options.means_hidden and needs in ("comparison", "sweep"):
        return HIDDEN
    if snapshot.options.means_hidden and (needs == "study" or snapshot.options.chart == "tape"):
        return "This would give the true means away"
    if (proof := snapshot.proof) is not None:
        return proof.found if isinstance(proof.found, str) else ""
    compared = needs == "comparison" and isinstance(results, Comparison)
    # An outdated one may have fewer policies; a current one must have the selected.
    if isinstance(results, Comparison) and results.scenario.policies == snapshot.scenario.policies:
        compared &= snapshot.policy in results.summaries
    elif isinstance(results, Comparison):
        compared &= len(results) > 0
    if needs == "run" or compared or (needs == "sweep" and isinstance(results, SweepResult)):
        return ""
    return results if isinstance(results, str) else "Running…"


def diagram_of(snapshot: Snapshot) -> Diagram:
    chart, results = snapshot.options.chart, snapshot.results
    if notice := notice_for(snapshot):
        return Diagram(notice)
    from bandit_explorer.presentation.charts import at_horizon, many_runs, proofs, sweep

    kind = {
        "mean-regret": many_runs.MeanRegret,
        "histogram": at_horizon.Histogram,
        "best-arm": many_runs.BestArmShare,
        "decomposition": at_horizon.Decomposition,
        "sweep": sweep.SweepDiagram,
        "bias": proofs.Bias,
        "counts": proofs.Counts,
        "tail": proofs.Tail,
        "kappa": proofs.Kappa,
        "sum-f": proofs.SumOfReciprocals,
    }[chart]
    diagram: Diagram = kind(snapshot, results)
    diagram.notation = snapshot.options.notation
    return diagram
