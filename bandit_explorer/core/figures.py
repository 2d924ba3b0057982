"""What can be asked of a figure, checked before Qt is loaded; and a figure's numbers."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bandit_explorer.core import tables
from bandit_explorer.core.charts import OVER_ONE_RUN, Chart
from bandit_explorer.core.diagrams import diagram_of, notice_for
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.limits import MAX_FIGURE_SIDE, MIN_FIGURE_SIDE
from bandit_explorer.core.options import CHARTS
from bandit_explorer.core.parameters import Choice, Number, Record
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.proofs.coverage import Coverage
from bandit_explorer.core.proofs.tape_sheet import TapeSheet
from bandit_explorer.core.storage import PathLike

FORMATS = ("png", "svg", "pdf", "csv")
VIEWS = {"dashboard": "Dashboard", "arms": "Arms"} | {key: c.title for key, c in CHARTS.items()}
THEMES = {"light": "On white", "dark": "Dark", "projector": "High contrast"}


def _side(label: str) -> Number:
    return Number(label, "In pixels.", MIN_FIGURE_SIDE, MAX_FIGURE_SIDE, whole=True, step=100)


@dataclass(frozen=True)
class FigureSpec(Record):
    view: str = Choice("Show", "What the figure holds.", VIEWS).field("dashboard")
    width: int = _side("Width").field(1920)
    height: int = _side("Height").field(1080)
    theme: str = Choice("Colours", "The figure's background.", THEMES).field("light")


def format_of(path: PathLike) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise BanditError("must end in .png, .svg or .pdf, or .csv", file=os.fspath(path))
    return suffix


def views_of(picture: Picture) -> dict[str, str]:
    """Those that can be drawn without another experiment."""
    options = picture.options
    at_hand = {"dashboard", "arms", options.chart}
    if not picture.play:
        at_hand |= {
            "regret",
            "pulls",
            *views_needing("comparison") * (options.needs == "comparison"),
        }
    return {key: title for key, title in VIEWS.items() if key in at_hand}


def views_needing(experiment: str) -> list[str]:
    return [key for key, chart in CHARTS.items() if chart.needs == experiment]


def csv(picture: Picture, view: str) -> bytes:
    return tables.as_csv(numbers(picture, view)).encode(errors="replace")


def numbers(picture: Picture, view: str) -> Iterator[tables.Row]:
    """What a view shows, as a table. The dashboard's is that of its chart."""
    if view == "arms":
        return tables.arms_table(picture)
    picture = picture if view == "dashboard" else picture.charting(view)
    if notice := notice_for(picture):
        raise BanditError(f"the chart has no numbers: {notice}")
    if picture.options.chart == "tape":
        return TapeSheet(picture).table()
    if picture.study and picture.options.chart == "coverage":
        return Coverage(picture.study, picture.cursor.completed).table()
    return (
        Chart(picture) if picture.options.chart in OVER_ONE_RUN else diagram_of(picture)
    ).table()
