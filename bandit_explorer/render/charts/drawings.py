"""Which drawing a chart gets. A chart made of marks need not be listed here."""

from bandit_explorer.presentation.charts.ellipse.chart import EllipseChart
from bandit_explorer.presentation.charts.leaderboard.chart import LeaderboardChart
from bandit_explorer.presentation.charts.lines.chart import Lines
from bandit_explorer.presentation.charts.lines.grid import RowGrid
from bandit_explorer.presentation.charts.proofs.coverage import Coverage
from bandit_explorer.presentation.charts.proofs.reward_tape import RewardTape
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.charts.coverage import CoverageDrawing
from bandit_explorer.render.charts.drawing import ChartDrawing
from bandit_explorer.render.charts.ellipse.drawing import EllipseDrawing
from bandit_explorer.render.charts.leaderboard.drawing import LeaderboardDrawing
from bandit_explorer.render.charts.lines.grid import GridDrawing
from bandit_explorer.render.charts.lines.plot import LinesDrawing
from bandit_explorer.render.charts.reward_tape import TapeDrawing

_SHEETS: dict[type, type[ChartDrawing]] = {
    RewardTape: TapeDrawing,
    Coverage: CoverageDrawing,
    EllipseChart: EllipseDrawing,
    Lines: LinesDrawing,
    RowGrid: GridDrawing,
    LeaderboardChart: LeaderboardDrawing,
}


def chart_drawing(snapshot: Snapshot, previous: ChartDrawing | None = None) -> ChartDrawing:
    """The drawing of a snapshot's chart, in the `previous` drawing's ranges if they still serve."""
    chart = chart_of(snapshot)
    drawing_type = _SHEETS.get(type(chart), ChartDrawing)
    return drawing_type(chart, snapshot, previous)
