"""What can be asked of a figure, checked before Qt is loaded; and a figure's numbers."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bandit_explorer.core import tables
from bandit_explorer.core.charts import Chart
from bandit_explorer.core.diagrams import diagram_of
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.limits import MAX_FIGURE_SIDE, MIN_FIGURE_SIDE
from bandit_explorer.core.options import CHARTS
from bandit_explorer.core.parameters import Choice, Number, Record
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.storage import PathLike

FORMATS = ("png", "svg", "pdf", "csv")
VIEWS = {"dashboard": "Dashboard", "arms": "Arms"} | {key: c.title for key, c in CHARTS.items()}
THEMES = {"light": "On white", "dark": "Dark"}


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
    at_hand = ("run", picture.options.needs)
    return {k: title for k, title in VIEWS.items() if k not in CHARTS or CHARTS[k].needs in at_hand}


def views_needing(experiment: str) -> list[str]:
    return [key for key, chart in CHARTS.items() if chart.needs == experiment]


def csv(picture: Picture, view: str) -> bytes:
    return tables.as_csv(numbers(picture, view)).encode(errors="replace")


def numbers(picture: Picture, view: str) -> Iterator[tables.Row]:
    """What a view shows, as a table. The dashboard's is that of its chart."""
    if view == "arms":
        return tables.arms_table(picture)
    picture = picture if view == "dashboard" else picture.charting(view)
    if picture.options.needs == "run":
        return Chart(picture).table()
    if (diagram := diagram_of(picture)).notice:
        raise BanditError(f"the chart has no numbers: {diagram.notice}")
    return diagram.table()
