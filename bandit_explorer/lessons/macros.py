r"""A lesson's LaTeX macros: reading \newcommand and its kin, and expanding them within bounds."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from bandit_explorer.lessons.latex_tokens import LatexError, Reader, joined, tokens_of

# All the expansions of one formula may produce so many tokens. Each costs at least one, so this
# bounds their depth as well.
_MOST_TOKENS = 5000
_COMMENT = re.compile(r"(\\.)|%[^\n]*", re.DOTALL)
_NEW_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DEFINING_COMMANDS = (
    *_NEW_COMMANDS,
    r"\def",
    r"\gdef",
    r"\let",
    r"\DeclareMathOperator",
    r"\DeclarePairedDelimiter",
)


class _Primitive(str):
    r"""A command to which \let has given another name. A later definition does not change it."""


class _Macro(NamedTuple):
    body: list[str]
    parameters: int = 0
    default: list[str] | None = None  # If it has one, its first argument is optional.
    is_paired_delimiter: bool = False  # Its body is then its two delimiters.


class Macros(NamedTuple):
    """The macros that some LaTeX defines, and a sentence for each that could not be read."""

    by_name: Mapping[str, _Macro]
    problems: tuple[str, ...]


@lru_cache(maxsize=16)
def macros_in(preamble: str) -> Macros:
    r"""The macros of a preamble. All else in it, such as \usepackage, is passed over."""
    by_name: dict[str, _Macro] = {}
    problems = []
    reader = Reader(tokens_of(_COMMENT.sub(r"\1", preamble)))
    while reader:
        token = reader.take()
        if token in _DEFINING_COMMANDS:
            try:
                _define(token, reader, by_name)
            except LatexError as error:
                problems.append(f"A {token} {error}.")
    return Macros(by_name, tuple(problems))


def expanded(latex: str, preamble: str) -> str:
    """A formula with the macros of a preamble, and its own, replaced by what they stand for.

    Raises:
        LatexError: If a macro lacks an argument, or expands for too long.
    """
    by_name = dict(macros_in(preamble).by_name)
    reader = Reader(tokens_of(latex))
    result = []
    produced = 0
    while reader:
        token = reader.take()
        if token in _DEFINING_COMMANDS:
            _define(token, reader, by_name)
        elif token in by_name and not isinstance(token, _Primitive):
            replacement = _replacement(by_name[token], reader)
            produced += len(replacement) + 1
            if produced > _MOST_TOKENS:
                raise LatexError(f"has a macro, {token}, that expands without end or too far")
            reader.put_back(replacement)
        else:
            result.append(token)
    return joined(result)


def _replacement(macro: _Macro, reader: Reader) -> list[str]:
    """What one use of a macro stands for. Its arguments are taken from the reader."""
    if macro.is_paired_delimiter:
        return _delimited(macro, reader)
    arguments = []
    if macro.default is not None:
        option = reader.option()
        arguments.append(macro.default if option is None else option)
    while len(arguments) < macro.parameters:
        arguments.append(reader.argument())
    meanings = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
    meanings["##"] = ["#"]
    replacement: list[str] = []
    for token in macro.body:
        replacement += meanings.get(token, [token])
        if len(replacement) > _MOST_TOKENS:
            break
    return replacement


def _delimited(macro: _Macro, reader: Reader) -> list[str]:
    r"""As in mathtools, \abs*{x} has delimiters that grow, and \abs[\big]{x} has large ones."""
    opening, closing = macro.body
    if reader.accept("*"):
        return [r"\left", opening, *reader.argument(), r"\right", closing]
    size = reader.option()
    if size is None:
        size = []
    return [*size, opening, *reader.argument(), *size, closing]


def _define(command: str, reader: Reader, by_name: dict[str, _Macro]) -> None:
    """Read the rest of a definition that starts with `command`, and enter its macro."""
    is_starred = reader.accept("*")
    name = joined(reader.argument()).strip()
    if not name.startswith("\\") or len(tokens_of(name)) != 1:
        raise LatexError(r"needs a name such as \E")
    if command in _NEW_COMMANDS:
        macro = _read_new_command(name, reader)
    elif command == r"\let":
        reader.accept("=")
        reader.skip_spaces()
        meaning = reader.take()
        macro = by_name.get(meaning, _Macro([_Primitive(meaning)]))
    elif command == r"\DeclareMathOperator":
        star = ["*"] if is_starred else []
        macro = _Macro([r"\operatorname", *star, "{", *reader.argument(), "}"])
    elif command == r"\DeclarePairedDelimiter":
        delimiters = [joined(reader.argument()), joined(reader.argument())]
        macro = _Macro(delimiters, is_paired_delimiter=True)
    else:
        macro = _read_def(name, reader)
    if command != r"\providecommand" or name not in by_name:
        by_name[name] = macro


def _read_new_command(name: str, reader: Reader) -> _Macro:
    count = reader.option()
    if count is None:
        return _Macro(reader.argument())
    digit = joined(count).strip()
    if not re.fullmatch("[0-9]", digit):
        raise LatexError(f"must give {name} from 0 to 9 arguments")
    default = reader.option()
    return _Macro(reader.argument(), int(digit), default)


def _read_def(name: str, reader: Reader) -> _Macro:
    parameters = 0
    while reader.accept(f"#{parameters + 1}"):
        parameters += 1
    if reader.peek() != "{":
        raise LatexError(f"gives {name} delimited arguments, which cannot be read")
    return _Macro(reader.argument(), parameters)
