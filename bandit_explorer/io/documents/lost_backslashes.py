r"""LaTeX commands such as \nu, whose \n TOML reads as a line break inside double quotes."""

import re
from functools import partial
from typing import Any

from bandit_explorer.lessons.lesson import WORDS, Lesson

# What is left of a LaTeX command once TOML has read its \n as a line break.
_COMMAND_TAIL = re.compile(
    r"\n(u|e|eq|eg|i|ot|otin|abla|mid|leq|geq|less|gtr|sim|exists|subseteq|earrow|atural|ewline"
    r"|olimits|onumber|orm|ormalsize)(?![A-Za-z])"
)
_FORMULA = re.compile(r"(?<!\\)(?P<dollars>\$\$?)(?P<latex>.+?)(?<!\\)(?P=dollars)", re.DOTALL)
_TEXT_KEYS = (*WORDS, "notes")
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
    restore = partial(_restored_formula, source.replace("\r\n", "\n"))
    for page in pages:
        if isinstance(page, dict):
            for key, text in page.items():
                if key.lower() in _TEXT_KEYS and isinstance(text, str):
                    page[key] = _FORMULA.sub(restore, text)


def _restored_formula(source: str, match: re.Match[str]) -> str:
    formula = match[0]
    # If the file has the formula as it stands, its line breaks were typed as such.
    if not _COMMAND_TAIL.search(formula) or formula in source:
        return formula
    is_displayed = match["dollars"] == "$$"

    def command(tail: re.Match[str]) -> str:
        letters = tail[1]
        if is_displayed and len(letters) == 1:
            return tail[0]  # There, a new line may well start with the letter e, i or u.
        return rf"\n{letters}"

    return _COMMAND_TAIL.sub(command, formula)


def notices(document: object) -> list[str]:
    """A warning for each of a lesson's first few texts that may still have lost a backslash."""
    if not isinstance(document, Lesson):
        return []
    warnings = []
    for number, page in enumerate(document.pages, 1):
        for key in _TEXT_KEYS:
            letters = _first_command_tail(getattr(page, key))
            if letters:
                warnings.append(
                    f"pages.{number}.{key}: has a line break where \\n{letters} may be meant; "
                    "put text that holds backslashes in 'single quotes'"
                )
    return warnings[:_MOST_NOTICES]


def _first_command_tail(text: str) -> str:
    """The letters after the first line break in a formula that may be a command's; else empty."""
    for match in _FORMULA.finditer(text):
        latex = match["latex"]
        if latex.startswith("\n") and latex.endswith("\n"):
            latex = latex[1:]  # The formula has lines of its own, so its first break is meant.
        tail = _COMMAND_TAIL.search(latex)
        if tail:
            return tail[1]
    return ""
