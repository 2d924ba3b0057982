"""An SVG picture, which must hold all that it shows."""

import io
import re
from collections import defaultdict
from xml.etree import ElementTree

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_SVG_BYTES
from bandit_explorer.lessons.decks import short_digest

_EMBEDDED_PICTURE = re.compile(r"data:image/(png|jpe?g);base64,[A-Za-z0-9+/=\s]*")
_OUTER_STYLE = re.compile(r"""@import|url\((?![\s"']*(#|data:))""", re.IGNORECASE)
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_MOST_PARTS = 500_000  # Qt takes about a second to draw so many.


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
        if _has_too_many_parts(elements):
            raise BanditError(f"draws more than {_MOST_PARTS:,} parts; save it as a PNG")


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
        elif name in ("image", "feImage"):
            # Qt takes any other address for a file's name, even one that starts with #.
            if not _EMBEDDED_PICTURE.fullmatch(value):
                return True
        elif name != "a" and not value.startswith("#"):  # A link is never followed.
            return True
    return False


def _has_too_many_parts(elements: list[ElementTree.Element]) -> bool:
    """Whether an SVG's elements pass the limit, when each `<use>` counts as all that it copies.

    Copies of copies let a few lines ask for hours of drawing.
    """
    by_address = defaultdict(list)
    for element in elements:
        for key in ("id", _XML_ID):
            if key in element.attrib:
                by_address[f"#{element.attrib[key]}"].append(element)
    root = next(filter(_name_of, reversed(elements)))  # It is the last element to end.
    waiting = [root]
    count = 0
    while waiting and count <= _MOST_PARTS:
        element = waiting.pop()
        parts = list(element)
        if _name_of(element) == "use":
            for key, address in element.attrib.items():
                if key.endswith("href"):
                    parts += by_address[address.strip()]
        count += len(parts)
        waiting += parts
    return count > _MOST_PARTS
