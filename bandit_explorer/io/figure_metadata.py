"""The scene that a PNG or SVG was drawn from, kept inside it as a lesson of one page."""

import json
import os
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_PICTURE_BYTES
from bandit_explorer.base.storage import PathLike
from bandit_explorer.io import lesson_file, scenario_file
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.charts.registry import CHARTS, for_runs
from bandit_explorer.presentation.view.scene import Scene

PNG_KEY = "bandit-explorer"
_NAMESPACE = "urn:bandit-explorer"


def text_of(scene: Scene, layout: str, folder: Path | None = None) -> str:
    """A scene's metadata as a JSON string: one ASCII line, which no tool reflows or re-encodes.

    It is empty if a class has no file of its own.
    """
    scenarios = filter(None, (scene.scenario, scene.view.ghost))
    if not all(policy.file for scenario in scenarios for policy in scenario.classes):
        return ""
    scenario, view = scene.scenario, replace(scene.view.laid_out(layout), strip=False, what_if=())
    if for_runs(view, scenario.runs) != view and CHARTS[view.chart].needs == "run":
        scenario = replace(scenario, runs=1)  # else its chart would open as that of many runs
    page = Page.of(Scene(scenario, scene.cursor, view))
    return json.dumps(lesson_file.to_toml(Lesson(pages=[page], notation=view.notation), folder))


def into_svg(svg: bytes, text: str) -> bytes:
    element = f'<metadata><origin xmlns="{_NAMESPACE}">{escape(text)}</origin></metadata>\n<title>'
    return svg.replace(b"<title>", element.encode(), 1)


def read(path: PathLike) -> Scene:
    with inside(file=os.fspath(path)):
        kind = Path(path).suffix.lower()
        try:
            if Path(path).stat().st_size > MAX_PICTURE_BYTES:
                raise BanditError(f"is larger than the limit of {MAX_PICTURE_BYTES >> 20} MB")
            text = (
                _from_png(path) if kind == ".png" else _from_svg(path) if kind == ".svg" else None
            )
            document = text and json.loads(text)
        except BanditError:
            raise
        except (OSError, SyntaxError, ValueError, LookupError, RecursionError) as error:
            cause = getattr(error, "strerror", None) or f"it is no whole {kind[1:].upper()} file"
            raise BanditError(f"cannot be read: {cause}") from None
        if not isinstance(document, str):
            raise BanditError(
                "holds no scenario. Only a PNG or SVG that this app saved with its metadata does, "
                "and many tools strip that; open the scenario's own file"
            )
        lesson = lesson_file.from_table(scenario_file.parse(document), Path(path).parent)
    return lesson.pages[0].opening.viewed(notation=lesson.notation)


def _from_png(path: PathLike) -> str | None:
    """The metadata in a PNG, if it has any. Only the file's header is read."""
    from PIL.PngImagePlugin import PngImageFile

    with PngImageFile(os.fspath(path)) as image:
        return image.info.get(PNG_KEY)


def _from_svg(path: PathLike) -> str | None:
    with Path(path).open("rb") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == f"{{{_NAMESPACE}}}origin":
                return str(element.text)
            element.clear()
    return None
