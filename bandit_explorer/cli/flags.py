"""Each command's options, and how their values are read."""

import argparse
import re
from collections.abc import Callable
from typing import Any

from bandit_explorer.base.cursor import PHASE
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.parameters import Choice, Flag, Number
from bandit_explorer.base.typed_numbers import parse_number
from bandit_explorer.experiments.check import USUAL_RUNS
from bandit_explorer.model.scenario import REGRET
from bandit_explorer.presentation.charts.registry import VIEWS, charts_needing
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.figure_spec import PRESETS, THEMES
from bandit_explorer.presentation.view.axes.scales import SCALES
from bandit_explorer.presentation.view.options.coordinate import CoordinateParameter
from bandit_explorer.presentation.view.options.option import Option
from bandit_explorer.presentation.view.options.plane import PlaneParameter
from bandit_explorer.presentation.view.state import OPTIONS

Add = Callable[..., object]  # This is a parser's `add_argument`.
LIST_FLAGS = ("--values", "--range", "--worst-gaps")  # Their values may start with a minus sign.
# Each command that draws has these options of the view. Only `export` has the others.
_OF_EVERY_FIGURE = ("policy", "detail", "spread", "smooth", "all_policies")


def _argument_type(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """The function as a `type` for argparse, which then puts the flag before its message."""

    def convert(text: str) -> Any:
        try:
            return read(text)
        except BanditError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


number = _argument_type(parse_number)


@_argument_type
def whole_number(text: str) -> float:
    return parse_number(text, whole=True)


@_argument_type
def _number_list(text: str) -> list[float]:
    return [parse_number(word) for word in re.split(r"\s*,\s*|\s+", text.strip(", "))]


@_argument_type
def _sweep_range(text: str) -> dict[str, Any]:
    """The fields of a `Sweep` that text such as 0:1:21 or 100:10000:5:log stands for."""
    words = text.split(":")
    if len(words) == 3:
        words.append("linear")
    if len(words) != 4:
        raise BanditError(f"write it like 0:1:21 or 100:10000:5:log, not {quoted(text)}")
    start, stop, points, spacing = words
    return {
        "spacing": spacing.strip(),
        "start": parse_number(start),
        "stop": parse_number(stop),
        "points": parse_number(points),
    }


@_argument_type
def _figure_size(text: str) -> tuple[int, int] | str:
    """A preset's name, or a width and a height."""
    name = text.strip().lower()
    if name in PRESETS:
        return name
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match:
        raise BanditError(f"write it like 1920x1080, or {', '.join(PRESETS)}; not {quoted(text)}")
    return int(match[1]), int(match[2])


def _number_or_name(text: str) -> int | str:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else text


def _view_option(add: Add, option: Option) -> None:
    """Add the flag of an option that the view state declares."""
    parameter = option.parameter
    flag = f"--{option.flag.replace('_', '-')}"
    # The declared help is a sentence, and argparse's are phrases.
    about = parameter.help[:1].lower() + parameter.help[1:].rstrip(".")
    if isinstance(parameter, Flag):
        add(flag, help=about, action=argparse.BooleanOptionalAction)
    elif isinstance(parameter, Choice):
        add(flag, help=about, choices=parameter.options)
    elif isinstance(parameter, Number) and not parameter.whole:
        add(flag, help=about, type=number, metavar="X")
    elif isinstance(parameter, CoordinateParameter):
        add(flag, help=about, type=_number_or_name, metavar="N|NAME")
    elif isinstance(parameter, PlaneParameter):
        add(flag, help=about, metavar="I,J")
    else:
        add(flag, help=about, type=int, metavar="N")


def _figure_options(add: Add, views: list[str], *, required: bool = False) -> None:
    """Add a figure's options. They have no defaults, so a figure given as FILE keeps what it had.

    Args:
        add: The parser's `add_argument`.
        views: The views that the command can draw, with the usual one first.
        required: Whether -o must be given.
    """
    what = "a .png, .svg or .pdf figure; a .gif or .mp4; or numbers as .csv or .tex"
    if required:  # Only `export` requires the file, and only it writes a web page.
        what += "; or a web page, as .html"
    add("-o", "--output", required=required, metavar="OUT", help=what)
    add("--view", choices=views, help=f"default: {views[0]}")
    add(
        "--size",
        type=_figure_size,
        metavar="WxH",
        help=f"default: 1920x1080; or {', '.join(PRESETS)}",
    )
    add("--dpi", type=int, metavar="N", help="pixels to the inch (default 96, or the preset's)")
    add("--text-size", type=number, metavar="X", help="from 0.5 to 1.5 (default 1)")
    add("--theme", choices=THEMES, help="default: light, on white")
    add("--transparent", action="store_const", const=True, help="no background")
    for part in ("title", "legend"):
        add(f"--{part}", action=argparse.BooleanOptionalAction, help=f"with or without the {part}")
    reopens = "let a .png or .svg be reopened: it then holds the whole scenario (default: no)"
    add("--metadata", action=argparse.BooleanOptionalAction, help=reopens)
    add("--cursor", action="store_const", const=True, help="a line on the chart at the round")
    add("--scale", choices=SCALES, help="of the chart")
    add("--bounds", metavar="ID,ID", help="the bounds to draw, or none")
    for name in _OF_EVERY_FIGURE:
        _view_option(add, OPTIONS[name])


def export_options(add: Add) -> None:
    _figure_options(add, list(VIEWS), required=True)
    add("--round", type=int, metavar="N", help="the round to show (default: the finished run)")
    add("--rounds", metavar="A:B", help="a frame a round; A:B:10 every tenth; A:B:log40 log spaced")
    add("--phase", choices=PHASE.options, help="default: draw")
    add("--exercise", action="store_const", const=True, help="leave a table's last round blank")
    add("--answers", action="store_const", const=True, help="that exercise's answer key")
    add("--beats", action="store_true", help="print a lesson's page once for every beat")
    add("--notes", action="store_true", help="print a lesson's notes under each page")
    earlier = "with or without the curves from before an edit, if a page or a figure has any"
    add("--ghost", action=argparse.BooleanOptionalAction, help=earlier)
    add("--fps", type=number, metavar="X", help="of a GIF or MP4 (default 5)")
    for name, option in OPTIONS.items():
        if option.flag and name not in _OF_EVERY_FIGURE:
            _view_option(add, option)


def _experiment_options(add: Add, needs: ChartData, usual_runs: str) -> None:
    """Add the options of an experiment, and of a figure of any chart that `needs` it."""
    add("--runs", type=whole_number, metavar="R", help=f"default: the file's, else {usual_runs}")
    add("--workers", type=int, metavar="W", help="processes for a long one (default: one a core)")
    _figure_options(add, charts_needing(needs))


def run_options(add: Add) -> None:
    _view_option(add, OPTIONS["run"])


def compare_options(add: Add) -> None:
    _experiment_options(add, ChartData.COMPARISON, "1000")


def sweep_options(add: Add) -> None:
    add("--vary", metavar="PATH", help="horizon, gap, arms, own, or one like policies.2.c")
    add("--values", type=_number_list, metavar="A,B,...", help="the values to try")
    add("--range", type=_sweep_range, metavar="A:B:N[:log]", help="or: N values from A to B")
    add("--worst-gaps", type=_number_list, metavar="A,B,...", help="report the worst of these gaps")
    add("--last", type=whole_number, metavar="N", help="score only the last N rounds of each run")
    _experiment_options(add, ChartData.SWEEP, "200")


def check_options(add: Add) -> None:
    add("--policy", type=int, default=1, metavar="N", help="the built-in one to match (default 1)")
    add("--runs", type=whole_number, default=USUAL_RUNS, metavar="R", help=f"default: {USUAL_RUNS}")


def file_options(add: Add) -> None:
    """Add the options that go with any FILE."""
    add("--regret", choices=REGRET.options, help="what it is measured against, if means change")
    add("--allow-code", action="store_true", help="run the Python policies that FILE names")
