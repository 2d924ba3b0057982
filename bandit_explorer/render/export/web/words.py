"""From a line of a page's words to HTML. No other file of the web page knows the lesson's markup.

A formula is an inline SVG from the app's typesetter, labelled with its source. All else is escaped.
"""

import re
from html import escape

from PySide6.QtCore import QSizeF

from bandit_explorer.lessons.markup import BOLD, LIST_ITEM, LIVE, MATHS, masked
from bandit_explorer.render.export.web.vectors import Vectors
from bandit_explorer.render.prose import LiveNumbers, words_of
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import Theme
from bandit_explorer.render.typeset import TypesetFormula

_FORMULA_EM = 100  # A formula is painted with an em of so many units.
_MATHS_SIZE = 1.13  # The maths font looks smaller than the text's at the same size.
_AXIS_HEIGHT = 0.29  # A formula's axis lies so many ems above the baseline of the text.
# A formula keeps the punctuation that follows it on its own line.
_MATHS_AND_PUNCTUATION = re.compile(rf"(?:{MATHS.pattern})(?P<punctuation>[.,;]?)", MATHS.flags)


def has_live_numbers(line: str) -> bool:
    """Whether a line's HTML depends on the moment that is on show."""
    return LIVE.search(line) is not None


class Typist:
    """Writes lines of a lesson's markup as HTML, in a notation such as "short"."""

    def __init__(self, vectors: Vectors, theme: Theme, notation: str) -> None:
        self._vectors = vectors
        self._theme = theme
        self._notation = notation

    def line(self, line: str, numbers: LiveNumbers = ()) -> str:
        """The HTML of a line of a caption, a question or an answer. It may be a list's item."""
        item = LIST_ITEM.match(line)
        if not item:
            return self.inline(line, numbers)
        bullet = item[1].replace("-", "•")
        text = self.inline(line[item.end() :], numbers)
        return f'<span class="item"><span>{bullet}</span> <span>{text}</span></span>'

    def inline(self, text: str, numbers: LiveNumbers = ()) -> str:
        """The HTML of a title, or of other words that are no list."""
        parts = []
        end = 0
        for bold in BOLD.finditer(masked(text)):
            parts.append(self._with_maths(text[end : bold.start()], numbers))
            inside = self._with_maths(text[bold.start(1) : bold.end(1)], numbers)
            parts.append(f"<strong>{inside}</strong>")
            end = bold.end()
        return "".join(parts) + self._with_maths(text[end:], numbers)

    def _with_maths(self, text: str, numbers: LiveNumbers) -> str:
        parts = []
        end = 0
        for maths in _MATHS_AND_PUNCTUATION.finditer(text):
            parts.append(_plain(text[end : maths.start()]))
            parts.append(self._maths(maths, numbers))
            end = maths.end()
        return "".join(parts) + _plain(text[end:])

    def _maths(self, maths: re.Match[str], numbers: LiveNumbers) -> str:
        pieces = [piece for word in words_of(maths[0], self._notation, numbers) for piece in word]
        formula = next((piece.formula for piece in pieces if piece.formula), None)
        if formula is None:  # It cannot be typeset, and is shown as typed.
            return _plain(maths[0])
        is_displayed = maths[1] is not None
        source = maths[1] if is_displayed else maths[2]
        source = LIVE.sub(lambda live: dict(numbers).get(live[1], "?"), source)
        if is_displayed:  # The typesetter has taken the punctuation into the formula.
            return f'<span class="displayed">{self._svg(formula, source)}</span>'
        return f'<span class="maths">{self._svg(formula, source)}{maths["punctuation"]}</span>'

    def _svg(self, formula: TypesetFormula, source: str) -> str:
        theme, shape = self._theme, formula.shape
        size = QSizeF(shape.width(_FORMULA_EM), shape.height(_FORMULA_EM))
        axis = shape.axis_depth(_FORMULA_EM)
        pieces = self._vectors.pieces(
            size,
            TextMetrics(theme, _FORMULA_EM),
            lambda painter: formula.draw(painter, 0, axis, _FORMULA_EM, theme.ink, theme.accent),
        )
        drawing = "".join(pieces).replace(f'fill="{theme.ink}"', 'fill="currentColor"')
        lift = _AXIS_HEIGHT - shape.height(_MATHS_SIZE) + shape.axis_depth(_MATHS_SIZE)
        return (
            f'<svg role="img" aria-label="{escape(source)}" '
            f'viewBox="0 0 {size.width():.1f} {size.height():.1f}" '
            f'style="width:{shape.width(_MATHS_SIZE):.3f}em;vertical-align:{lift:.3f}em">'
            f"{drawing}</svg>"
        )


def _plain(text: str) -> str:
    return escape(text.replace(r"\$", "$"))
