"""The scene that a PNG or SVG was drawn from, kept inside it as a lesson of one page."""

import io
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import TypeVar
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_FILE_BYTES, MAX_PICTURE_BYTES
from bandit_explorer.base.parameters import Part
from bandit_explorer.base.storage import PathLike
from bandit_explorer.io.documents import lesson_file, scenario_file
from bandit_explorer.io.documents.document_scenarios import classes_in, with_scenarios
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import CHARTS, chart_of, for_runs
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Snapshot

PNG_KEY = "bandit-explorer"
_NAMESPACE = "urn:bandit-explorer"
_PNG_HEAD_BYTES = 33  # A PNG starts with its signature and the chunk IHDR, which are this long.
_LONGEST_COMPRESSED_TEXT = 4 * MAX_FILE_BYTES

AnyPart = TypeVar("AnyPart", bound=Part)


def why_impossible(snapshot: Snapshot) -> str:
    """Why a figure of this snapshot cannot hold its scene; empty if it can."""
    if snapshot.game:
        return "a figure of a game cannot be reopened"
    for policy in classes_in(snapshot.scene):
        if not policy.file:
            return f"the class {policy.class_name} has no file of its own to name"
    return ""


def text_of(snapshot: Snapshot, layout: str) -> str:
    """A figure's metadata as a JSON string: one ASCII line, which no tool reflows or re-encodes.

    Args:
        snapshot: What is drawn.
        layout: The figure's view, such as "dashboard" or a chart's key.
    """
    if reason := why_impossible(snapshot):
        raise BanditError(reason, "metadata")
    snapshot = snapshot.laid_out(layout)
    scenario = snapshot.scenario
    view = replace(snapshot.scene.view, strip=False, what_if=(), ghost=_drawn_ghost(snapshot))
    if view.ghost is None:
        view = replace(view, pinned=False)
    would_open_on_many_runs = for_runs(view, scenario.runs) != view
    if would_open_on_many_runs and not CHARTS[view.chart].needs_experiment():
        scenario = replace(scenario, runs=1)  # The figure must reopen on its chart of one run.
    scene = with_scenarios(Scene(scenario, snapshot.cursor, view), _without_folders)
    lesson = Lesson(pages=[Page.of(scene)], notation=view.notation)
    text = json.dumps(lesson_file.to_toml(lesson, Path()))
    if len(text) > MAX_FILE_BYTES:
        problem = f"would be over the limit of {MAX_FILE_BYTES >> 20} MB"
        remedy = "save the figure without it, and the scenario in a file of its own"
        raise BanditError(f"{problem}; {remedy}", "metadata")
    return text


def _drawn_ghost(snapshot: Snapshot) -> Scenario | None:
    """As much of the ghost's scenario as its curves need; None if none of them is drawn."""
    ghost = snapshot.scene.view.ghost
    scenario = snapshot.scenario
    if ghost is None or snapshot.view.arms_alone or not chart_of(snapshot).ghosts:
        return None
    names = {part.name for part in (*scenario.arms, *scenario.policies)}

    def without_old_name(part: AnyPart) -> AnyPart:
        """A name that has since been changed is not in the figure, and may be private."""
        return part if part.name in names else replace(part, name="")

    arms = [without_old_name(arm) for arm in ghost.arms]
    policies = [without_old_name(policy) for policy in ghost.policies]
    return replace(ghost, title="", arms=arms, policies=policies, sweep=None)


def _without_folders(scenario: Scenario) -> Scenario:
    """The scenario as if its classes' files were in the working folder, so only names are saved."""
    saved = scenario.as_saved
    return saved.with_classes(lambda policy: replace(policy, file=Path(policy.file).name))


def into_png(png: bytes, text: str) -> bytes:
    """The PNG with the metadata as an uncompressed chunk.

    Qt would compress it, and Pillow refuses a whole picture whose compressed text passes 1 MB.
    """
    from PIL.PngImagePlugin import putchunk

    chunk = io.BytesIO()
    putchunk(chunk, b"tEXt", f"{PNG_KEY}\0{text}".encode("ascii"))
    return png[:_PNG_HEAD_BYTES] + chunk.getvalue() + png[_PNG_HEAD_BYTES:]


def into_svg(svg: bytes, text: str) -> bytes:
    """The SVG with the metadata as an element, ahead of the definitions that Qt writes."""
    element = f'<metadata><origin xmlns="{_NAMESPACE}">{escape(text)}</origin></metadata>\n'
    return svg.replace(b"<defs>", element.encode() + b"<defs>", 1)


def read(path: PathLike) -> Scene:
    """The scene that a figure was drawn from, or a `BanditError` if the file holds none."""
    with inside(file=os.fspath(path)):
        lesson_text = _metadata_of(path)
        if not isinstance(lesson_text, str):
            raise BanditError(
                "holds no scenario. Only a PNG or SVG saved with “Can be reopened” or --metadata "
                "does, and many tools strip that; open the scenario's own file"
            )
        lesson = lesson_file.from_table(scenario_file.parse(lesson_text), Path(path).parent)
    return lesson.pages[0].opening.viewed(notation=lesson.notation)


def _metadata_of(path: PathLike) -> object:
    """The JSON value that a picture holds, or None if it has no metadata."""
    suffix = Path(path).suffix.lower()
    try:
        if Path(path).stat().st_size > MAX_PICTURE_BYTES:
            raise BanditError(f"is larger than the limit of {MAX_PICTURE_BYTES >> 20} MB")
        if suffix == ".png":
            text = _from_png(path)
        elif suffix == ".svg":
            text = _from_svg(path)
        else:
            return None
        # An empty text is left for the parser of lessons to refuse.
        return json.loads(text) if text else text
    except BanditError:  # It is a ValueError too, and already has its message.
        raise
    except (OSError, SyntaxError, ValueError, LookupError, RecursionError) as error:
        cause = f"it is no whole {suffix[1:].upper()} file"
        if isinstance(error, OSError) and error.strerror:
            cause = error.strerror
        raise BanditError(f"cannot be read: {cause}") from None


def _from_png(path: PathLike) -> str | None:
    """The metadata in a PNG, if it has any. Only the file's header is read."""
    from PIL import PngImagePlugin

    # Format versions 1 and 2 compressed the text, which may be longer than Pillow's usual limit.
    usual_limit = PngImagePlugin.MAX_TEXT_CHUNK
    PngImagePlugin.MAX_TEXT_CHUNK = _LONGEST_COMPRESSED_TEXT
    try:
        with PngImagePlugin.PngImageFile(os.fspath(path)) as image:
            return image.info.get(PNG_KEY)
    finally:
        PngImagePlugin.MAX_TEXT_CHUNK = usual_limit


def _from_svg(path: PathLike) -> str | None:
    with Path(path).open("rb") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == f"{{{_NAMESPACE}}}origin":
                return str(element.text)
            element.clear()  # A large drawing is then never in memory as a whole.
    return None
