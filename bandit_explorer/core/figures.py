"""What can be asked of a figure, checked before Qt is loaded."""

import os
from dataclasses import dataclass
from pathlib import Path

from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.limits import MAX_FIGURE_SIDE, MIN_FIGURE_SIDE
from bandit_explorer.core.parameters import Choice, Number, Record
from bandit_explorer.core.storage import PathLike

FORMATS = ("png", "svg", "pdf")
VIEWS = {
    "dashboard": "Dashboard",
    "arms": "Arms",
    "regret": "Regret",
    "pulls": "Pull counts",
}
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
        raise BanditError("must end in .png, .svg or .pdf", file=os.fspath(path))
    return suffix
