"""Refusing a choice of `export` that would change nothing in the file that is asked for."""

from collections.abc import Mapping
from typing import Any

from bandit_explorer.base.cursor import end
from bandit_explorer.base.errors import BanditError
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.figure_spec import (
    ANIMATIONS,
    REOPENABLE,
    TABLES,
    FigureSpec,
    is_of_rounds,
)
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS, ViewState

_OF_EVERY_PICTURE = {"size", "dpi", "text_size", "theme", "transparent", "title", "legend"}
_OF_THE_FORM = {*FigureSpec.parameters(), "size"} - {"view", "cursor"}
_OF_ARMS_NUMBERS = {"round", "phase", "run", "policy", "beside", "same_history"}
_OF_ROUNDS_TABLE = {"round", "run", "policy"}

_REMEDIES = {
    "answers": "it is for a table, saved as .tex or .csv",
    "exercise": "it is for a table, saved as .tex or .csv",
    "fps": "it is for a .gif or an .mp4",
    "metadata": "only a .png or an .svg can be reopened",
}


def refuse_for_format(choices: Mapping[str, Any], format: str) -> None:
    """Raise `BanditError` for a choice of size or style that the format has no use for."""
    heeded: set[str] = set()
    if format in TABLES:
        heeded |= {"exercise", "answers"}
    else:
        heeded |= _OF_EVERY_PICTURE
    if format in REOPENABLE:
        heeded.add("metadata")
    if format in ANIMATIONS:
        heeded.add("fps")
        if not isinstance(choices.get("size"), str):  # Only a preset's pixels depend on the dpi.
            heeded.remove("dpi")
    for key, value in choices.items():
        is_usual = isinstance(value, bool) and value == getattr(FigureSpec(), key, None)
        if key in _OF_THE_FORM and key not in heeded and not is_usual:
            remedy = _REMEDIES.get(key, "leave it out")
            raise BanditError(f"would change nothing in a .{format} file; {remedy}", key)


def refuse_for_scene(
    choices: Mapping[str, Any], base: ViewState, scene: Scene, spec: FigureSpec, format: str
) -> None:
    """Raise `BanditError` for a choice of what to show that the figure or table has no use for.

    A switch that asks for what holds anyway, such as `follow=False`, is accepted.

    Args:
        choices: The keywords of `save_figure` that were given.
        base: The view state before the choices.
        scene: The scene after them.
        spec: The figure's form.
        format: The file's suffix, such as "png".
    """
    if format in TABLES:
        heeded, subject = _heeded_by_table(spec, format, scene, has_rounds="rounds" in choices)
    else:
        heeded = _heeded_by_picture(spec, scene, has_rounds="rounds" in choices)
        subject = f"the view {spec.view}"
    if spec.metadata:  # The file then keeps the whole scene.
        heeded |= choices.keys() - {"cursor"}
    # Hiding the means is a promise, which a file that never has them keeps too.
    heeded |= {"rounds", "means", *_OF_THE_FORM}
    for key, value in choices.items():
        if key not in heeded and not _is_usual(key, value, base):
            raise BanditError(f"would change nothing in {subject}; {_remedy(key, scene)}", key)


def _heeded_by_table(
    spec: FigureSpec, format: str, scene: Scene, *, has_rounds: bool
) -> tuple[set[str], str]:
    """The choices that can change a table, and the table's name for a message."""
    if is_of_rounds(format, spec, has_rounds=has_rounds):
        heeded = set(_OF_ROUNDS_TABLE)
        if spec.view not in CHARTS:
            heeded.add("view")
        if format == "tex":
            heeded.add("notation")
        if _follows_a_class(scene):
            heeded |= {"beside", "same_history"}
        return heeded, "the table of rounds, which is always of one policy's arms"
    if spec.view == "arms":
        return {"view", *_of_arms(scene)}, "the numbers of the arms"
    chart = CHARTS[scene.view.chart]
    return {"view", *chart.export_keywords(as_table=True)}, f"the numbers of the view {chart.key}"


def _heeded_by_picture(spec: FigureSpec, scene: Scene, *, has_rounds: bool) -> set[str]:
    chart = CHARTS[scene.view.chart]
    heeded = {"view"}
    if spec.view not in CHARTS:
        heeded |= {"notation", "detail", *_of_arms(scene)}
        if chart.overlay_margin:
            heeded |= {"arm", "epsilon"}.intersection(chart.takes)
    if spec.view == "arms":
        return heeded
    heeded |= chart.export_keywords(as_table=False)
    # A chart of all rounds marks the cursor with a line, unless that is at the very end.
    is_midway = has_rounds or scene.cursor != end(scene.scenario.horizon)
    if chart.has_rounds and (chart.unfolds or is_midway):
        heeded.add("cursor")
    if chart.has_rounds and spec.cursor:
        heeded |= {"round", "phase"}
    return heeded


def _of_arms(scene: Scene) -> set[str]:
    if _follows_a_class(scene):
        return _OF_ARMS_NUMBERS
    return _OF_ARMS_NUMBERS - {"same_history"}


def _follows_a_class(scene: Scene) -> bool:
    """Whether a policy's numbers are to be shown on the pulls of a class that stands beside it."""
    view, scenario = scene.view, scene.scenario
    if view.beside is None or not view.same_history:
        return False
    return any(scenario.policies[k] in scenario.classes for k in (view.policy, view.beside))


def _is_usual(key: str, value: object, base: ViewState) -> bool:
    if key == "cursor":
        return value is False
    fields = (name for name, option in OPTIONS.items() if option.keyword == key)
    return isinstance(value, bool) and any(getattr(base, name) is value for name in fields)


def _remedy(key: str, scene: Scene) -> str:
    chart = CHARTS[scene.view.chart]
    if key == "same_history":
        return "it needs a Python class beside a built-in policy"
    if key in ("round", "cursor") and chart.has_rounds and not chart.unfolds:
        return "a picture of it can mark a round, given both the round and the cursor"
    return "leave it out, or choose another view"
