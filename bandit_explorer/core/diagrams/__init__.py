"""The charts of experiments."""

from bandit_explorer.core.charts import HIDDEN
from bandit_explorer.core.diagrams.at_horizon import Decomposition, Histogram
from bandit_explorer.core.diagrams.diagram import Diagram
from bandit_explorer.core.diagrams.of_sweep import SweepDiagram
from bandit_explorer.core.diagrams.over_rounds import BestArmShare, MeanRegret
from bandit_explorer.core.experiments.comparison import Comparison
from bandit_explorer.core.experiments.sweeping import SweepResult
from bandit_explorer.core.picture import Picture

_OF_COMPARISON = {
    "mean-regret": MeanRegret,
    "histogram": Histogram,
    "best-arm": BestArmShare,
    "decomposition": Decomposition,
}


def diagram_of(picture: Picture) -> Diagram:
    chart, results = picture.options.chart, picture.results
    if picture.options.means_hidden:
        return Diagram(HIDDEN)
    if chart == "sweep" and isinstance(results, SweepResult):
        return SweepDiagram(picture, results)
    if chart in _OF_COMPARISON and isinstance(results, Comparison) and results.summaries:
        return _OF_COMPARISON[chart](picture, results)
    return Diagram(results if isinstance(results, str) else "Running…")
