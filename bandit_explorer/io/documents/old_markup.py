"""The words of format 1 and 2, written as Markdown that looks the same.

Those formats knew only maths, **bold**, and items that start with "- " or "1. ". Indentation meant
nothing, and any other *, _, #, | or backtick was text.
"""

import re
from typing import Any

from bandit_explorer.base.limits import MAX_PROSE
from bandit_explorer.lessons.formulas import formulas_in
from bandit_explorer.lessons.lesson import WORDS
from bandit_explorer.lessons.markup import MarkupLine, parsed

FIRST_VERSION_WITH_MARKDOWN = 3

_BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s*])(.+?)(?<=[^\s*])\*\*(?![\w*])")
_LIST_ITEM = re.compile(r"(-|[0-9]{1,2}\.) +(?=\S)")
# Markdown could take these for markup anywhere. A backslash already escaped a dollar sign.
_INLINE_MARKUP = re.compile(r"[*_`|]|\\(?![$\w\s])|\\(?=_)")
# This matches up to the character that would make a line a heading, an item or a block of code.
_BLOCK_MARKUP = re.compile(r"(?=#|~~~|[-+](\s|$))|[0-9]+(?=[.)](\s|$))")


def migrate(table: dict[str, Any]) -> None:
    """Rewrite the words of the pages in an old file's table, in place."""
    pages = table.get("pages")
    if not isinstance(pages, list):
        return
    for page in pages:
        if isinstance(page, dict):
            for key, text in page.items():
                if key.lower() in (*WORDS, "notes") and isinstance(text, str):
                    page[key] = as_markdown(text)


def as_markdown(text: str) -> str:
    """An old text, with backslashes before its punctuation if Markdown would misread it."""
    if len(text) > 2 * MAX_PROSE:  # The page will refuse it.
        return text
    masked = text
    for start, end, _, _ in formulas_in(text, has_code=False):
        masked = masked[:start] + "x" * (end - start) + masked[end:]
    lines = []
    start = 0
    for masked_line in masked.split("\n"):
        end = start + len(masked_line)
        lines.append(_escaped_line(text[start:end].strip(), masked_line.strip()))
        start = end + 1
    escaped = "\n".join(lines)
    if escaped == text or _look(escaped) == _look(text):
        return text
    return escaped


def _escaped_line(line: str, masked: str) -> str:
    """A line with its punctuation escaped. In `masked`, each character of its maths is an x."""
    item = _LIST_ITEM.match(masked)
    start = item.end() if item else 0
    places = {match.start() for match in _INLINE_MARKUP.finditer(masked)}
    for bold in _BOLD.finditer(masked):
        places -= {bold.start(), bold.start() + 1, bold.end() - 2, bold.end() - 1}
    block = _BLOCK_MARKUP.match(masked, start)
    if block:
        places.add(block.end())
    return "".join(f"\\{sign}" if place in places else sign for place, sign in enumerate(line))


def _look(text: str) -> list[MarkupLine]:
    return [line._replace(source="") for line in parsed(text)]
