"""From a script's or a command's choices to a figure's scene and `FigureSpec`."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from bandit_explorer.base.cursor import Cursor, end
from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.parameters import listed
from bandit_explorer.experiments.request import usual_runs
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import ignored_choices
from bandit_explorer.presentation.charts.registry import (
    CHARTS,
    for_runs,
    on_its_policy,
    subject_of,
    with_scale,
)
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.figure_spec import PRESETS, FigureSpec
from bandit_explorer.presentation.view.axes.ranges import of_arms_only
from bandit_explorer.presentation.view.axes.scales import SCALE
from bandit_explorer.presentation.view.scene import Scene, phase_named
from bandit_explorer.presentation.view.shown_bounds import BoundIds, with_bounds
from bandit_explorer.presentation.view.state import OPTIONS, ViewState

# The options of `export`, which are also the keywords of `save_figure`.
CHOICES = {"round", "rounds", "phase", "size", "scale", "bounds"}
CHOICES |= FigureSpec.parameters().keys() - {"width", "height"}
CHOICES |= {option.keyword for option in OPTIONS.values() if option.flag}


class UnknownKeyword(BanditError, TypeError):
    """An unknown keyword. It is also a `TypeError`, as Python's own error for one is."""


def given(choices: Mapping[str, Any]) -> dict[str, Any]:
    """The choices that are not None. For the others, the figure's own or the usual value holds.

    Raises:
        UnknownKeyword: A key is not one of `CHOICES`.
    """
    unknown = set(choices) - CHOICES
    if unknown:
        keyword = min(unknown)
        raise UnknownKeyword(f"is unknown; {suggestion(keyword, sorted(CHOICES))}", keyword)
    return {key: value for key, value in choices.items() if value is not None}


def usual_scene(scenario: Scenario) -> Scene:
    """The scene that a figure shows unless it is told otherwise: the end of the first run."""
    return Scene(scenario, end(scenario.horizon), for_runs(ViewState(), scenario.runs))


class Request(NamedTuple):
    """A figure as it is asked for, checked and ready to compute."""

    scene: Scene
    spec: FigureSpec


def request(base: Scene, choices: dict[str, Any], usual_view: str, format: str) -> Request:
    """The figure that some choices make of a scene, or a `BanditError` that names a bad choice.

    Args:
        base: The scene before the choices.
        choices: The keywords of `save_figure` that were given.
        usual_view: The view, unless the choices name one.
        format: The suffix of the file to be written, such as "png".
    """
    paired = choices.get("beside", base.view.beside) is not None
    spec = form_for(choices, usual_view, paired)
    scene = scene_for(base, choices, spec.view)
    if not spec.ghost:  # Its run and its experiment are then never computed.
        scene = scene.viewed(ghost=None, pinned=False)
    ignored_choices.refuse_for_format(choices, format)
    ignored_choices.refuse_for_scene(choices, base.view, scene, spec, format)
    return Request(scene, spec)


def form_for(choices: dict[str, Any], view: str, paired: bool = False) -> FigureSpec:
    """The size and style that the choices give a figure.

    Args:
        choices: The keywords of `save_figure` that were given.
        view: The view, unless the choices name one.
        paired: Whether two policies' arms are shown, which makes some presets taller.
    """
    fields = {key: value for key, value in choices.items() if key in FigureSpec.parameters()}
    fields.setdefault("view", view)
    spec = FigureSpec(**fields)
    size = choices.get("size", (spec.width, spec.height))
    with inside("size"):
        if not isinstance(size, str):
            width, height = _width_and_height(size)
            return replace(spec, width=width, height=height)
        spec = spec.sized(size, choices.get("dpi"), paired=paired)
    preset = PRESETS[size.strip().lower()]
    return replace(spec, text_size=choices.get("text_size", preset.text_size))


def _width_and_height(size: object) -> list[Any]:
    wanted = f"a pair such as (800, 600), or one of {', '.join(PRESETS)}"
    sides = list(islice(listed(size, wanted), 3))  # It may be endless, and three are too many.
    if len(sides) != 2:
        raise BanditError(f"must be {wanted}, not {quoted(size)}")
    return sides


def scene_for(base: Scene, choices: dict[str, Any], layout: str) -> Scene:
    """The scene that the choices make of `base`, for a figure that holds the view `layout`."""
    scenario, cursor = base.scenario, base.cursor
    view = _view_for(base, choices, layout)
    if "rounds" in choices and "follow" not in choices and base == usual_scene(scenario):
        view = replace(view, follow=False)  # A series keeps one axis for all its rounds.
    if CHARTS[view.chart].needs is ChartData.COMPARISON:
        scenario = replace(scenario, runs=usual_runs(scenario))
    if "round" in choices and "rounds" in choices:
        raise BanditError("cannot go with a single round", "rounds")
    if "round" in choices:
        cursor = Cursor(scenario.environment.check_round(choices["round"]))
    if "phase" in choices:
        with inside("phase"):
            cursor = Cursor(cursor.round, phase_named(choices["phase"], scenario))
    return Scene(scenario, cursor, view)


def _view_for(base: Scene, choices: dict[str, Any], layout: str) -> ViewState:
    scenario = base.scenario
    view = _with_options(base, choices)
    if layout in CHARTS:
        view = replace(view, chart=layout)
    elif layout == "arms" and not CHARTS[view.chart].has_overlay():
        view = replace(view, chart="regret")  # That chart needs no experiment, so none is run.
    if "epsilon" in choices:
        subject_of(scenario, view).check_epsilon()
    if view.chart != base.view.chart:  # A chart's ranges are in that chart's own units.
        view = replace(view, ranges=of_arms_only(view.ranges))
    view = on_its_policy(scenario, view)
    if "scale" in choices:
        with inside("scale"):
            scaled = with_scale(view, SCALE.clean(choices["scale"]))
        if scaled != view:
            view = replace(scaled, ranges=of_arms_only(view.ranges))
    if choices.get("bounds") is not None:
        view = with_bounds(scenario, view, _bound_ids(choices["bounds"]))
    return view


def _with_options(base: Scene, choices: dict[str, Any]) -> ViewState:
    """The scene's view state, with the choices that are its declared options."""
    changes: dict[str, Any] = {}
    for name, option in OPTIONS.items():
        if option.keyword in choices:
            with inside(option.keyword):
                value = option.read(choices[option.keyword], base.scenario)
            changes[name] = not value if option.negated else value
    view = base.view.selecting(changes.get("policy", base.view.policy))
    view = replace(view, **changes)
    view.check_beside()
    return view


def _bound_ids(choice: object) -> tuple[str, ...]:
    """The ids in a list, or in a text that separates them by commas or spaces. "none" is none."""
    if isinstance(choice, str):
        choice = choice.replace(",", " ").split()
    if isinstance(choice, list) and choice == ["none"]:
        return ()
    with inside("bounds"):
        ids = BoundIds("", "").clean(choice)
    return () if ids is None else ids
