"""Refusing a choice of `export` that would change nothing in the file that is asked for.

A choice is "effective" if it can change that file. Choices go by their keywords in `save_figure`.
"""

from collections.abc import Mapping
from typing import Any

from bandit_explorer.base.cursor import end
from bandit_explorer.base.errors import BanditError
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.figure_spec import (
    ANIMATIONS,
    REOPENABLE,
    TABLES,
    WEB_PAGE,
    FigureSpec,
    is_of_rounds,
)
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS, ViewState

_PICTURE_KEYWORDS = {"size", "dpi", "text_size", "theme", "transparent", "title", "legend"}
_WEB_PAGE_KEYWORDS = {"theme", "legend"}  # A web page takes its size from the reader's screen.
_SIZE_AND_STYLE_KEYWORDS = {*FigureSpec.parameters(), "size"} - {"view", "cursor"}
_ARMS_KEYWORDS = {"round", "phase", "run", "policy", "beside", "same_history"}
_ROUNDS_TABLE_KEYWORDS = {"round", "run", "policy"}

_REMEDIES = {
    "answers": "it is for a table, saved as .tex or .csv",
    "exercise": "it is for a table, saved as .tex or .csv",
    "fps": "it is for a .gif or an .mp4",
    "metadata": "only a .png or an .svg can be reopened",
}


def refuse_for_format(choices: Mapping[str, Any], format: str) -> None:
    """Raise `BanditError` for a choice of size or style that the format has no use for.

    Args:
        choices: The keywords of `save_figure` that were given.
        format: The file's suffix, such as "png".
    """
    effective = {"exercise", "answers"} if format in TABLES else set(_PICTURE_KEYWORDS)
    if format == WEB_PAGE:
        effective = set(_WEB_PAGE_KEYWORDS)
        for key in ("rounds", "cursor"):
            if choices.get(key, False) is not False:
                raise BanditError("would change nothing in a web page, which has a scrubber", key)
    effective.add("ghost")  # A file that has no ghost anyway keeps the promise to leave it out.
    if format in REOPENABLE:
        effective.add("metadata")
    if format in ANIMATIONS:
        effective.add("fps")
        if not isinstance(choices.get("size"), str):  # Only a preset's pixels depend on the dpi.
            effective.remove("dpi")
    for key, value in choices.items():
        is_usual = isinstance(value, bool) and value == getattr(FigureSpec(), key, None)
        if key in _SIZE_AND_STYLE_KEYWORDS and key not in effective and not is_usual:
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
        effective, subject = _effective_in_table(
            spec, format, scene, has_rounds="rounds" in choices
        )
    else:
        effective = _effective_in_picture(spec, scene, has_rounds="rounds" in choices)
        subject = f"the view {spec.view}"
    if spec.metadata:  # The file then keeps the whole scene.
        effective |= choices.keys() - {"cursor"}
    # Other checks see to the rounds, size and style. Hiding the means is always accepted, since a
    # file that never has them keeps that promise too.
    effective |= {"rounds", "means", *_SIZE_AND_STYLE_KEYWORDS}
    for key, value in choices.items():
        if key not in effective and not _is_usual(key, value, base):
            raise BanditError(f"would change nothing in {subject}; {_remedy(key, scene)}", key)


def _effective_in_table(
    spec: FigureSpec, format: str, scene: Scene, *, has_rounds: bool
) -> tuple[set[str], str]:
    """The choices that can change a table, and the table's name for a message."""
    if is_of_rounds(format, spec, has_rounds=has_rounds):
        effective = set(_ROUNDS_TABLE_KEYWORDS)
        if spec.view not in CHARTS:
            effective.add("view")
        if format == "tex":
            effective.add("notation")
        if _follows_a_class(scene):
            effective |= {"beside", "same_history"}
        return effective, "the table of rounds, which is always of one policy's arms"
    if spec.view == "arms":
        return {"view", *_effective_on_arms(scene)}, "the numbers of the arms"
    chart = CHARTS[scene.view.chart]
    return {"view", *chart.export_keywords(as_table=True)}, f"the numbers of the view {chart.key}"


def _effective_in_picture(spec: FigureSpec, scene: Scene, *, has_rounds: bool) -> set[str]:
    """The choices that can change a picture. `has_rounds` says if it is one of a series."""
    chart = CHARTS[scene.view.chart]
    effective = {"view"}
    if spec.view not in CHARTS:
        effective |= {"notation", "detail", *_effective_on_arms(scene)}
        if not scene.view.means_hidden:
            effective.add("violins")
        if chart.has_overlay():
            effective |= {"arm", "epsilon"}.intersection(chart.takes)
    if spec.view == "arms":
        return effective
    effective |= chart.export_keywords(as_table=False)
    # A chart of all rounds marks the cursor with a line, unless that is at the very end.
    is_midway = has_rounds or scene.cursor != end(scene.scenario.horizon)
    if chart.has_round_axis() and (chart.ends_at_cursor() or is_midway):
        effective.add("cursor")
    follows_cursor = chart.follows(scene.view)
    if follows_cursor or (chart.has_round_axis() and spec.cursor):
        effective |= {"round", "phase"}
    return effective


def _effective_on_arms(scene: Scene) -> set[str]:
    if _follows_a_class(scene):
        return _ARMS_KEYWORDS
    return _ARMS_KEYWORDS - {"same_history"}


def _follows_a_class(scene: Scene) -> bool:
    """Whether a policy's numbers are to be shown on the pulls of a class that stands beside it."""
    view, scenario = scene.view, scene.scenario
    if view.beside is None or not view.same_history:
        return False
    return any(scenario.policies[k] in scenario.classes for k in (view.policy, view.beside))


def _is_usual(key: str, value: object, base: ViewState) -> bool:
    """Whether a choice is a switch that asks for what holds anyway."""
    if not isinstance(value, bool):
        return False
    if key == "cursor":
        return not value
    if key == "follow" and not value:  # Where the choice has no effect, no axis follows.
        return True
    for name, option in OPTIONS.items():
        if option.keyword == key:
            asked = not value if option.negated else value
            return getattr(base, name) is asked
    return False


def _remedy(key: str, scene: Scene) -> str:
    """What a message advises the user to do about a choice that is refused."""
    chart = CHARTS[scene.view.chart]
    if key == "same_history":
        return "it needs a Python class beside a built-in policy"
    if key == "violins" and scene.view.means_hidden:
        return "they are hidden with the true means"
    if key in ("round", "cursor") and chart.has_round_axis() and not chart.ends_at_cursor():
        return "a picture of it can mark a round, given both the round and the cursor"
    return "leave it out, or choose another view"
