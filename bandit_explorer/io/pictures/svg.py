"""An SVG picture, which must hold all that it shows."""

import io
import re
from xml.etree import ElementTree

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_SVG_BYTES
from bandit_explorer.lessons.decks import short_digest

_INNER_ADDRESS = re.compile(r"#|data:image/(png|jpe?g);base64,")
_OUTER_STYLE = re.compile(r"""@import|url\((?![\s"']*(#|data:))""", re.IGNORECASE)


class Svg:
    """One version of an SVG file, which has been checked to refer to nothing outside itself."""

    def __init__(self, data: bytes) -> None:
        if len(data) > MAX_SVG_BYTES:
            raise BanditError(f"is larger than an SVG's limit of {MAX_SVG_BYTES >> 20} MB")
        self.data = data
        self.digest = short_digest(data)
        try:
            elements = [node for _, node in ElementTree.iterparse(io.BytesIO(data), ("end", "pi"))]
        except (ElementTree.ParseError, LookupError, ValueError):
            raise BanditError("is damaged; save the picture again") from None
        if any(map(_refers_outside, elements)):
            raise BanditError("refers to another file or to the web; save it with those embedded")
        if "svg" not in map(_name_of, elements):
            raise BanditError("is not a PNG, JPEG or SVG picture")


def _name_of(element: ElementTree.Element) -> str:
    """An element's name without its namespace. A processing instruction has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _refers_outside(element: ElementTree.Element) -> bool:
    name = _name_of(element)
    text = element.text or ""
    if not name:
        return text.startswith("xml-stylesheet")
    if name == "style" and _OUTER_STYLE.search(text):
        return True
    for key, value in element.attrib.items():
        if not key.endswith("href"):
            if _OUTER_STYLE.search(value):
                return True
        elif name != "a" and not _INNER_ADDRESS.match(value):  # A link is never followed.
            return True
    return False
