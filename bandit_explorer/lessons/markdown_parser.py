"""The Markdown of a page, as markdown-it reads it. The launch must not import this module.

It differs from CommonMark in three ways that suit a slide. Each line is a paragraph, since a beat
reveals a line. A table ends at a line with no bar. Stars inside a term, as in 2*3, are text.
Raw HTML, entities, links and indented code are never switched on, so they stay text.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

_STARS_INSIDE_TERM = re.compile(r"(?<=[^\W_]|[)\]])\*+(?=[^\W_]|[(\[])")
_DEEPEST_NESTING = 100


def _line_as_paragraph(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    token = state.push("inline", "", 0)
    token.content = state.getLines(line, line + 1, state.blkIndent, False).strip()
    token.map = [line, line + 1]
    token.children = []
    state.line = line + 1
    return True


def _line_ends_table(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A table asks this silently of each line. Otherwise the rule takes no line."""
    return silent and "|" not in state.src[state.bMarks[line] : state.eMarks[line]]


def _stars_as_text(state: StateInline, silent: bool) -> bool:
    stars = _STARS_INSIDE_TERM.match(state.src, state.pos)
    if not stars:
        return False
    if not silent:
        state.pending += stars[0]
    state.pos = stars.end()
    return True


PARSER = MarkdownIt("zero", {"maxNesting": _DEEPEST_NESTING})
PARSER.enable(["table", "fence", "list", "heading", "escape", "backticks", "emphasis"])
PARSER.block.ruler.at("paragraph", _line_as_paragraph)
# A table ends where a block quotation would.
PARSER.block.ruler.before("paragraph", "table_end", _line_ends_table, {"alt": ["blockquote"]})
PARSER.inline.ruler.before("emphasis", "stars_as_text", _stars_as_text)
