"""What can be asked of a figure, checked before Qt is loaded."""

import os
from dataclasses import dataclass
from pathlib import Path

from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.limits import MAX_FIGURE_SIDE, MIN_FIGURE_SIDE
from bandit_explorer.core.options import CHARTS
from bandit_explorer.core.parameters import Choice, Number, Record
from bandit_explorer.core.picture import Picture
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
