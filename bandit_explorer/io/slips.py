r"""LaTeX commands such as \nu, whose \n TOML reads as a line break inside double quotes."""

import re
from functools import partial
from typing import Any

from bandit_explorer.lessons.lesson import WORDS, Lesson

# What is left of a LaTeX command once TOML has read its \n as a line break.
_REMAINS = re.compile(
    r"\n(u|e|eq|eg|i|ot|otin|abla|mid|leq|geq|less|gtr|sim|exists|subseteq|earrow|atural|ewline"
    r"|olimits|onumber|orm|ormalsize)(?![A-Za-z])"
)
_MATHS = re.compile(r"(?<!\\)(\$\$?)(.+?)(?<!\\)\1", re.DOTALL)
_TEXTS = (*WORDS, "notes")
_MOST_NOTICES = 5


def restore_commands(table: dict[str, Any], source: str) -> None:
    """Give such commands their backslashes back, in the pages of a file's table.

    Args:
        table: What TOML made of the file. It is changed in place.
        source: The file's text, which tells a line break that was typed from one that was not.
    """
    pages = table.get("pages")
    if not isinstance(pages, list):
        return
    restored = partial(_restored, source.replace("\r\n", "\n"))
    for page in pages:
        if isinstance(page, dict):
            for key, text in page.items():
                if key.lower() in _TEXTS and isinstance(text, str):
                    page[key] = _MATHS.sub(restored, text)


def _restored(source: str, maths: re.Match[str]) -> str:
    if not _REMAINS.search(maths[0]) or maths[0] in source:
        return maths[0]

    def command(remains: re.Match[str]) -> str:
        # In a displayed formula, a new line may well start with the letter e, i or u.
        is_ambiguous = maths[1] == "$$" and len(remains[1]) == 1
        return remains[0] if is_ambiguous else rf"\n{remains[1]}"

    return _REMAINS.sub(command, maths[0])


def notices(document: object) -> list[str]:
    """A warning for each of a lesson's first few texts that may still have lost a backslash."""
    pages = document.pages if isinstance(document, Lesson) else ()
    return [
        f"pages.{number}.{key}: has a line break where \\n{lost} may be meant; "
        "put text that holds backslashes in 'single quotes'"
        for number, page in enumerate(pages, 1)
        for key in _TEXTS
        if (lost := _lost(getattr(page, key)))
    ][:_MOST_NOTICES]


def _lost(text: str) -> str:
    for _, maths in _MATHS.findall(text):
        is_block = maths.startswith("\n") and maths.endswith("\n")  # It has lines of its own.
        if found := _REMAINS.search(maths, 1 if is_block else 0):
            return found[1]
    return ""
