"""A page's words as lines of styled spans, read from Markdown with LaTeX in it.

Formulas are taken out before the Markdown is read, so that no *, _ or | in them counts as markup.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from bandit_explorer.lessons.formulas import formulas_in
from bandit_explorer.lessons.latex_tokens import LatexError
from bandit_explorer.lessons.macros import expanded

if TYPE_CHECKING:
    from markdown_it.token import Token

# \live{name} stands for a number of the run on show.
LIVE = re.compile(r"\\live\{([^{}]*)\}")

# A formula's number stands in its place, between two code points that are no characters.
_PLACEHOLDER = re.compile("\ufdd0([0-9]+)\ufdd1")
_RESERVED = re.compile("[\ufdd0\ufdd1\r]")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
# With their macros expanded, the formulas of one text may have so many characters.
_MOST_LATEX = 4000
MOST_COLUMNS = 12  # A table's further columns are left out.


class Maths(NamedTuple):
    """A formula, with its macros expanded. If that failed, `problem` is a clause that says why."""

    latex: str
    displayed: bool
    problem: str = ""


class TextSpan(NamedTuple):
    """A stretch of text in one style. For a formula, the text is as typed, with its delimiters."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    maths: Maths | None = None


Spans = tuple[TextSpan, ...]
LineKind = Literal["paragraph", "heading", "code", "table head", "table row"]


class Item(NamedTuple):
    """The item of a list that a line belongs to."""

    marker: str  # This is as typed, such as "-" or "2.".
    starts_here: bool

    @property
    def bullet(self) -> str:
        return self.marker if self.marker[0].isdigit() else "•"


class MarkupLine(NamedTuple):
    """What one beat reveals: a paragraph, a heading, a row of a table, or a block of code."""

    kind: LineKind
    source: str
    cells: tuple[Spans, ...]  # Only a table's row has more than one.
    items: tuple[Item, ...] = ()  # The outermost comes first.
    alignments: tuple[str, ...] = ()  # Each cell of a row is "left", "center" or "right".
    has_lost_cells: bool = False  # The row was typed with more cells than its table has columns.

    @property
    def is_in_table(self) -> bool:
        return self.kind in ("table head", "table row")

    @property
    def spans(self) -> Spans:
        return tuple(span for cell in self.cells for span in cell)

    @property
    def spans_with_markers(self) -> Spans:
        """The spans after their list's markers as typed, for a title, which has no lists."""
        markers = (TextSpan(f"{item.marker} ") for item in self.items if item.starts_here)
        return (*markers, *self.spans)


def lines_of(text: str) -> list[str]:
    """The source of each of the lines of a text that beats can reveal."""
    return [line.source for line in parsed(text)]


def without_escapes(text: str) -> str:
    """A text less the backslashes that keep its punctuation from being markup."""
    return _ESCAPE.sub(r"\1", text)


@lru_cache(maxsize=512)
def parsed(text: str, macros: str = "") -> tuple[MarkupLine, ...]:
    """A text's lines, less the blank ones. `macros` holds the lesson's LaTeX definitions."""
    if not text:
        return ()
    return tuple(_Reading(text, macros).lines())


class _Reading:
    """The state of reading one text."""

    def __init__(self, text: str, macros: str) -> None:
        self._macros = macros
        self._latex_left = _MOST_LATEX
        self._formulas: list[TextSpan] = []
        self._markdown = self._with_placeholders(_RESERVED.sub(" ", text))
        self._source_lines = self._markdown.split("\n")
        self._items: list[Item] = []

    def _with_placeholders(self, text: str) -> str:
        pieces = []
        end = 0
        for formula in formulas_in(text):
            pieces.append(f"{text[end : formula.start]}\ufdd0{len(self._formulas)}\ufdd1")
            maths = self._maths(formula.latex, formula.displayed)
            self._formulas.append(TextSpan(text[formula.start : formula.end], maths=maths))
            end = formula.end
        return "".join(pieces) + text[end:]

    def _maths(self, latex: str, displayed: bool) -> Maths:
        try:
            full_latex = expanded(latex, self._macros)
        except LatexError as error:
            return Maths(latex, displayed, str(error))
        if len(full_latex) > self._latex_left:
            return Maths(latex, displayed, "is too long once its macros are expanded")
        self._latex_left -= len(full_latex)
        return Maths(full_latex, displayed)

    def _as_typed(self, markdown: str) -> str:
        return _PLACEHOLDER.sub(lambda place: self._formulas[int(place[1])].text, markdown)

    def lines(self) -> Iterator[MarkupLine]:
        # It is imported on first use, which keeps the launch short.
        from bandit_explorer.lessons.markdown_parser import PARSER

        tokens = iter(PARSER.parse(self._markdown))
        for token in tokens:
            if token.type == "list_item_open":
                self._items.append(Item(token.info + token.markup, starts_here=True))
                item_opening = token
            elif token.type == "list_item_close":
                if self._items[-1].starts_here:  # The item has nothing but its marker.
                    yield self._line("paragraph", item_opening, [()])
                self._items.pop()
            elif token.type == "inline":
                yield self._line("paragraph", token, [self._spans(token)])
            elif token.type == "heading_open":
                yield self._line("heading", token, [self._spans(next(tokens))])
            elif token.type == "fence":
                code = TextSpan(self._as_typed(token.content).rstrip("\n"), code=True)
                yield self._line("code", token, [(code,)])
            elif token.type == "tr_open":
                yield self._row(token, tokens)

    def _source(self, token: "Token") -> str:
        assert token.map is not None
        first, end = token.map
        return "\n".join(self._source_lines[first:end]).strip()

    def _line(self, kind: LineKind, token: "Token", cells: Sequence[Spans]) -> MarkupLine:
        line = MarkupLine(
            kind, self._as_typed(self._source(token)), tuple(cells), tuple(self._items)
        )
        self._items = [item._replace(starts_here=False) for item in self._items]
        return line

    def _row(self, opening: "Token", tokens: Iterator["Token"]) -> MarkupLine:
        """Read a table's row, up to the token that closes it."""
        kind: LineKind = "table row"
        cells: list[Spans] = []
        alignments = []
        while (token := next(tokens)).type != "tr_close":
            if len(cells) == MOST_COLUMNS:
                continue
            if token.type == "th_open":
                kind = "table head"
            if token.type == "inline":
                cells.append(self._spans(token))
            elif token.nesting == 1:
                alignments.append(str(token.attrs.get("style", "left")).removeprefix("text-align:"))
        typed_cells = _CELL_BORDER.split(self._source(opening).strip("|"))
        return self._line(kind, opening, cells)._replace(
            alignments=tuple(alignments), has_lost_cells=len(typed_cells) > len(cells)
        )

    def _spans(self, inline: "Token") -> Spans:
        assert inline.children is not None
        spans = []
        depths = {"strong": 0, "em": 0}
        for token in inline.children:
            if token.tag in depths:
                depths[token.tag] += token.nesting
                continue
            for span in self._unstyled_spans(token):
                spans.append(span._replace(bold=depths["strong"] > 0, italic=depths["em"] > 0))
        return tuple(spans)

    def _unstyled_spans(self, token: "Token") -> Iterator[TextSpan]:
        if token.type == "code_inline":
            yield TextSpan(self._as_typed(token.content), code=True)
            return
        for position, part in enumerate(_PLACEHOLDER.split(token.content)):
            if position % 2:
                yield self._formulas[int(part)]
            elif part:
                yield TextSpan(part)
