"""The charts of experiments. Each is imported on use, which keeps the launch short."""

from bandit_explorer.core.charts import HIDDEN
from bandit_explorer.core.diagrams.diagram import Diagram
from bandit_explorer.core.experiments.comparison import Comparison
from bandit_explorer.core.experiments.sweeping import SweepResult
from bandit_explorer.core.picture import Picture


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
    from bandit_explorer.core.diagrams import at_horizon, of_proofs, of_sweep, over_rounds

    kind = {
        "mean-regret": over_rounds.MeanRegret,
        "histogram": at_horizon.Histogram,
        "best-arm": over_rounds.BestArmShare,
        "decomposition": at_horizon.Decomposition,
        "sweep": of_sweep.SweepDiagram,
        "bias": of_proofs.Bias,
        "counts": of_proofs.Counts,
        "tail": of_proofs.Tail,
        "kappa": of_proofs.Kappa,
        "sum-f": of_proofs.SumOfReciprocals,
    }[chart]
    diagram: Diagram = kind(picture, results)
    diagram.notation = picture.options.notation
    return diagram
