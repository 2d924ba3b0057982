"""The little markup of a page's words: maths, live numbers, bold, lists and lines."""

import re

# Maths stands between $$ and $$, or between $ and $. As in Pandoc, single dollar signs must hug
# their content and no digit may follow, so that "$5 or $6" stays as it is.
MATHS = re.compile(r"\$\$(.+?)\$\$|(?<!\\)\$(?=\S)([^$]*?[^\s\\$])\$(?!\d)", re.DOTALL)
# \live{name} stands for a number of the run on show.
LIVE = re.compile(r"\\live\{([^{}]*)\}")
# Bold words stand between ** and **. The power in a**2 is left alone.
BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s*])(.+?)(?<=[^\s*])\*\*(?![\w*])")
# An item of a list starts with "- ", or with a number such as "1. ".
LIST_ITEM = re.compile(r"(-|\d{1,2}\.) +(?=\S)")


def masked(text: str) -> str:
    """The text with an x for each character of its maths, in which no other markup counts."""
    return MATHS.sub(lambda maths: "x" * len(maths[0]), text)


def lines_of(text: str) -> list[str]:
    """A text's lines, less the blank ones. A line break inside maths does not count."""
    lines = (text[line.start() : line.end()].strip() for line in re.finditer(".+", masked(text)))
    return [line for line in lines if line]
