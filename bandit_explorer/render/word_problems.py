"""Sentences about what in a lesson's words will not come out as its author meant."""

import re
from collections.abc import Iterable, Iterator

from bandit_explorer.lessons.latex_tokens import tokens_of
from bandit_explorer.lessons.lesson import WORDS, Lesson
from bandit_explorer.lessons.macros import macros_in
from bandit_explorer.lessons.markup import LIVE, MOST_COLUMNS, Maths, TextSpan, parsed
from bandit_explorer.presentation.live_numbers import NAMES
from bandit_explorer.presentation.view import notation
from bandit_explorer.render import typeset
from bandit_explorer.render.maths.environments import RULES
from bandit_explorer.render.prose import formula_of

_LONGEST_QUOTE = 50
_ESCAPED_OR_PRICE = re.compile(r"\\.|\$(?=\d)|(?<=\d)\s?\$")
_LONE_DELIMITER = re.compile(r"\\\\|(\\[][()])")
_COMMAND = re.compile(r"(?<![\w:\\])\\(?:begin\{[\w*]+\}|[A-Za-z]+)")

_REFERENCES = (r"\ref", r"\eqref")
_COLUMN_RULE = re.compile(r"\\begin\{array\}\s*(\[\w\])?\s*\{[^}]*\|")


def lesson_problems(lesson: Lesson, places: Iterable[int], *, notes: bool) -> Iterator[str]:
    """The problems of the macros, and of the pages at some positions, each after its key."""
    for problem in macros_in(lesson.macros).problems:
        yield f"macros: {problem}"
    for place in places:
        for key in (*WORDS, "notes") if notes else WORDS:
            text = getattr(lesson.pages[place], key)
            for problem in problems(text, lesson.notation, lesson.macros):
                yield f"pages.{place + 1}.{key}: {problem}"


def problems(text: str, symbols: str, macros: str = "") -> list[str]:
    """A sentence for each problem of a text, in the notation `symbols` and with some macros."""
    found: list[str] = []
    for line in parsed(text, macros):
        outside = line.source
        for span in line.spans:
            if span.maths:
                found += _formula_problems(span, span.maths, symbols)
            if span.maths or span.code:
                outside = outside.replace(span.text, " ", 1)
        if line.kind != "code":
            found += _prose_problems(outside)
        if line.has_lost_cells and len(line.cells) == MOST_COLUMNS:
            found.append(f"A table shows at most {MOST_COLUMNS} columns.")
        elif line.has_lost_cells:
            found.append(f"{_quoted(line.source)} has more cells than its table has columns.")
    return list(dict.fromkeys(found))


def _formula_problems(span: TextSpan, maths: Maths, symbols: str) -> Iterator[str]:
    typed = _quoted(span.text)
    unescaped = re.sub(r"\\.", "", maths.latex)
    with_zeros = notation.written(LIVE.sub("0", maths.latex), symbols)
    if maths.problem:
        yield f"{typed} {maths.problem}."
    elif unescaped.count("{") != unescaped.count("}"):
        yield f"{typed} has a brace without its partner."
    elif not maths.latex.strip():
        yield f"{typed} shows nothing. Definitions for other formulas go in the lesson's macros."
    elif formula_of(maths, symbols) is None:
        yield f"{typed} {typeset.reason_for_failure(with_zeros)}, and is shown as typed."
    else:
        for name in typeset.unknown_parts(with_zeros):
            if name in _REFERENCES:
                yield _explain_reference(name)
            elif name.startswith("\\"):
                yield f"{name} is no command that can be typeset. Define it in the lesson's macros."
            else:
                yield f"The font of formulas has no {_quoted(name)}."
        if _COLUMN_RULE.search(maths.latex) or set(tokens_of(maths.latex)) & set(RULES):
            yield "An array's rules are not drawn. A Markdown table has rules."
    for name in LIVE.findall(maths.latex):
        if not NAMES.fullmatch(name):
            yield f"{_quoted(name)} is no live number; try round, curve 1 or step 1."


def _prose_problems(outside: str) -> Iterator[str]:
    """The problems of a line as it was typed, less its formulas and its code."""
    if "$" in _ESCAPED_OR_PRICE.sub("", outside):
        yield r"A dollar sign has no partner. Write \$ for the sign itself."
    for delimiter in filter(None, _LONE_DELIMITER.findall(outside)):
        yield f"{delimiter} has no partner."
    for command in _COMMAND.findall(outside):
        if command in _REFERENCES:
            yield _explain_reference(command)
        else:
            yield f"{command} is in no formula, and is shown as typed."


def _explain_reference(command: str) -> str:
    return rf"{command} does not work. Give the equation a \tag, and type that number here."


def _quoted(typed: str) -> str:
    """Something as it was typed, with single backslashes, but short and on one line."""
    line = " ".join(typed.split())
    if len(line) > _LONGEST_QUOTE:
        line = line[:_LONGEST_QUOTE] + "…"
    return f"“{line}”"
