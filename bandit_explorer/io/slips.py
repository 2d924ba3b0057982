"""What a file probably does not mean, though it can be read."""

import re

from bandit_explorer.lessons.lesson import WORDS, Lesson

# What is left of a LaTeX command once TOML has read its \n as a line break.
_REMAINS = re.compile(
    r"\n(u|e|eq|eg|i|ot|otin|abla|mid|leq|geq|less|gtr|sim|exists|subseteq|earrow|atural|ewline"
    r"|olimits|onumber|orm|ormalsize)(?![A-Za-z])"
)
_MOST = 5


def notices(document: object) -> list[str]:
    """A warning for each of a lesson's first few texts that seem to have lost a backslash."""
    pages = document.pages if isinstance(document, Lesson) else ()
    return [
        f"pages.{number}.{key}: has a line break where \\n{lost} may be meant; "
        "put text that holds backslashes in 'single quotes'"
        for number, page in enumerate(pages, 1)
        for key in (*WORDS, "notes")
        if (lost := _lost(getattr(page, key)))
    ][:_MOST]


def _lost(text: str) -> str:
    for maths in re.split(r"(?<!\\)\$\$?", text)[1:-1:2]:
        is_block = maths.startswith("\n") and maths.endswith("\n")  # between lines of their own
        if found := _REMAINS.search(maths, 1 if is_block else 0):
            return found[1]
    return ""
