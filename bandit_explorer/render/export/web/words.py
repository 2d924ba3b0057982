"""From a line of a page's words to HTML. No other file of the web page knows how words are styled.

A formula is an inline SVG from the app's typesetter, labelled with its source. All else is escaped.
"""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QSizeF

from bandit_explorer.lessons.latex_tokens import joined, tokens_of
from bandit_explorer.lessons.markup import LIVE, MarkupLine, Spans, TextSpan
from bandit_explorer.render.export.web.vectors import Vectors
from bandit_explorer.render.prose import (
    MATHS_SIZE,
    PUNCTUATION,
    LiveNumbers,
    formula_of,
    tagged_formula,
    with_punctuation_displayed,
)
from bandit_explorer.render.prose_blocks import bullet_of
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import Theme
from bandit_explorer.render.typeset import TypesetFormula

_FORMULA_EM = 100  # A formula is painted with an em of so many units.
_AXIS_HEIGHT = 0.29  # A formula's axis lies so many ems above the baseline of the text.


def element(
    line: MarkupLine, attributes: str, content: str, later_lines: Sequence[MarkupLine]
) -> str:
    """The element that holds a line's `content`. The first and last rows bring their table."""
    if not line.is_in_table:
        return f"<p {attributes}>{content}</p>\n"
    row = f"<tr {attributes}>{content}</tr>\n"
    if line.kind == "table head":
        row = f'<div class="table"><table>\n{row}'
    if not later_lines or later_lines[0].kind != "table row":
        row += "</table></div>\n"
    return row


class Typist:
    """Writes the lines of a lesson's words as HTML, in a notation such as "short"."""

    def __init__(self, vectors: Vectors, theme: Theme, notation: str) -> None:
        self._vectors = vectors
        self._theme = theme
        self._notation = notation

    def title(self, line: MarkupLine, numbers: LiveNumbers = ()) -> str:
        """The HTML of a line of a title."""
        return self._spans(line.spans_with_markers, numbers)

    def line(self, line: MarkupLine, numbers: LiveNumbers = ()) -> str:
        """The HTML inside the `element` of a line of a caption, a question or an answer."""
        if line.is_in_table:
            tag = "th" if line.kind == "table head" else "td"
            return "".join(
                f'<{tag} class="{alignment}">{self._spans(cell, numbers)}</{tag}>'
                for cell, alignment in zip(line.cells, line.alignments, strict=True)
            )
        html = self._spans(line.spans, numbers)
        if line.kind == "heading":
            html = f'<strong role="heading" aria-level="2">{html}</strong>'
        elif line.kind == "code":
            html = f'<span class="code-block">{html}</span>'
        for depth, item in reversed(list(enumerate(line.items))):
            # An item's later lines keep the room of its bullet.
            attribute = "" if item.starts_here else ' class="unseen"'
            bullet = f"<span{attribute}>{bullet_of(item, depth)}</span>"
            html = f'<span class="item">{bullet} <span>{html}</span></span>'
        return html

    def _spans(self, spans: Spans, numbers: LiveNumbers) -> str:
        parts: list[str] = []
        follows_formula = False
        for span in with_punctuation_displayed(spans):
            if follows_formula and not span.code and span.text.startswith(PUNCTUATION):
                # A formula keeps the punctuation that follows it on its own line.
                parts[-1] = f"{parts[-1].removesuffix('</span>')}{span.text[0]}</span>"
                span = span._replace(text=span.text[1:])
            maths = self._maths(span, numbers)
            parts.append(maths if maths else _styled(span))
            follows_formula = bool(maths)
        return "".join(parts)

    def _maths(self, span: TextSpan, numbers: LiveNumbers) -> str:
        """The HTML of a span's formula. It is empty if there is none that can be typeset."""
        if span.maths is None:
            return ""
        formula = formula_of(span.maths, self._notation, numbers)
        if formula is None:
            return ""
        latex = _uncommented(span.maths.latex)
        source = LIVE.sub(lambda live: dict(numbers).get(live[1], "?"), latex)
        if tagged := tagged_formula(span.maths, self._notation, numbers):
            equation = self._svg(tagged.equation, source)
            tag = self._svg(tagged.tag, "equation number")
            parts = f"<span>{equation}</span><span>{tag}</span>"
            return f'<span class="displayed tagged">{parts}</span>'
        kind = "displayed" if span.maths.displayed else "maths"
        return f'<span class="{kind}">{self._svg(formula, source)}</span>'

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
        lift = _AXIS_HEIGHT - shape.height(MATHS_SIZE) + shape.axis_depth(MATHS_SIZE)
        return (
            f'<svg role="img" aria-label="{escape(source)}" '
            f'viewBox="0 0 {size.width():.1f} {size.height():.1f}" '
            f'style="width:{shape.width(MATHS_SIZE):.3f}em;vertical-align:{lift:.3f}em">'
            f"{drawing}</svg>"
        )


def _uncommented(latex: str) -> str:
    """A formula that has been typeset, less its comments, which the class never sees."""
    # The typesetter has loaded this by now. A page with no formula need not.
    from bandit_explorer.render.maths.dialect import without_comments

    return joined(without_comments(tokens_of(latex)))


def _styled(span: TextSpan) -> str:
    html = escape(span.text)
    for tag, applies in (("code", span.code), ("em", span.italic), ("strong", span.bold)):
        if applies:
            html = f"<{tag}>{html}</{tag}>"
    return html
