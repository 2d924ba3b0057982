"""Which drawing a chart gets. A chart made of marks need not be listed here."""

from bandit_explorer.presentation.charts.coverage import Coverage
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.charts.reward_tape import RewardTape
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.charts.coverage import CoverageDrawing
from bandit_explorer.render.charts.drawing import ChartDrawing
from bandit_explorer.render.charts.reward_tape import TapeDrawing

_SHEETS: dict[type, type[ChartDrawing]] = {RewardTape: TapeDrawing, Coverage: CoverageDrawing}


def chart_drawing(snapshot: Snapshot, previous: ChartDrawing | None = None) -> ChartDrawing:
    """The drawing of a snapshot's chart, in the `previous` drawing's ranges if they still serve."""
    chart = chart_of(snapshot)
    drawing_type = _SHEETS.get(type(chart), ChartDrawing)
    return drawing_type(chart, snapshot, previous)
