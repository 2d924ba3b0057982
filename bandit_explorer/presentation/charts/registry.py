"""The charts of experiments. Each is imported on use, which keeps the launch short."""

from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.sweeps import SweepResult
from bandit_explorer.presentation.charts.contract import Diagram
from bandit_explorer.presentation.charts.one_run import HIDDEN
from bandit_explorer.presentation.view.snapshot import Picture


def notice_for(picture: Picture) -> str:
    """Why the chart cannot be drawn, if it cannot."""
    results, needs = picture.results, picture.options.needs
    if picture.options.means_hidden and needs in ("comparison", "sweep"):
        return HIDDEN
    if picture.options.means_hidden and (needs == "study" or picture.options.chart == "tape"):
        return "This would give the true means away"
    if (study := picture.study) is not None:
        return study.found if isinstance(study.found, str) else ""
    compared = needs == "comparison" and isinstance(results, Comparison)
    # An outdated one may have fewer policies; a current one must have the selected.
    if isinstance(results, Comparison) and results.scenario.policies == picture.scenario.policies:
        compared &= picture.policy in results.summaries
    elif isinstance(results, Comparison):
        compared &= len(results) > 0
    if needs == "run" or compared or (needs == "sweep" and isinstance(results, SweepResult)):
        return ""
    return results if isinstance(results, str) else "Running…"


def diagram_of(picture: Picture) -> Diagram:
    chart, results = picture.options.chart, picture.results
    if notice := notice_for(picture):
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
    diagram: Diagram = kind(picture, results)
    diagram.notation = picture.options.notation
    return diagram
