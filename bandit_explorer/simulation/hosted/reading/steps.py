"""A function's compiled instructions, in the same words for every version of Python."""

import dis
import inspect
import re
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

KEPT_FUNCTIONS = 1024  # Each run loads its class anew, but from the same compiled code.

_ON_A_LOCAL = re.compile(r"LOAD_FAST|STORE_FAST")
_SYNONYMS = {"LOAD_METHOD": "LOAD_ATTR", "LOAD_DEREF": "LOAD_FAST", "STORE_DEREF": "STORE_FAST"}
_GROWTH = {"LOAD_FAST": 1, "STORE_FAST": -1}  # These may be half of an instruction.


class CodeStep(NamedTuple):
    """One instruction."""

    operation: str
    value: Any
    start: tuple[int | None, ...]  # Its expression starts at this line and column.
    is_jump_target: bool
    growth: int  # It adds so many values to the stack.

    @property
    def loads_none(self) -> bool:
        return self.operation == "LOAD_CONST" and self.value is None


@lru_cache(maxsize=KEPT_FUNCTIONS)
def steps_of(code: CodeType) -> tuple[CodeStep, ...]:
    steps = []
    for each in dis.get_instructions(code):
        start = (each.positions.lineno, each.positions.col_offset) if each.positions else ()
        for operation, value in _parts(each):
            growth = _GROWTH.get(operation) or dis.stack_effect(each.opcode, each.arg)
            steps.append(CodeStep(operation, value, start, each.is_jump_target, growth))
    return tuple(steps)


def _parts(instruction: dis.Instruction) -> list[tuple[str, Any]]:
    """The operations of an instruction, with their values. Newer Pythons join two into one."""
    name, value = instruction.opname, instruction.argval
    if on_locals := _ON_A_LOCAL.findall(name):
        return list(zip(on_locals, value if isinstance(value, tuple) else [value], strict=True))
    if name == "RETURN_CONST":
        return [("LOAD_CONST", value), ("RETURN_VALUE", None)]
    if name == "EXTENDED_ARG":
        return []
    return [(_SYNONYMS.get(name, name), value)]


def code_of(method: object) -> CodeType | None:
    """The compiled code of a method, under any decorators; None if it is no Python function."""
    if inspect.ismethod(method) or isinstance(method, staticmethod | classmethod):
        method = method.__func__
    if not isinstance(method, FunctionType):
        return None
    return getattr(inspect.unwrap(method), "__code__", None)


def with_inner_codes(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the comprehensions and functions within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_inner_codes(constant)
