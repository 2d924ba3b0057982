"""What a loaded class's methods do, as far as their compiled code shows it."""

import dis
import inspect
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FunctionType

_KEPT_FUNCTIONS = 1024  # Each run loads its class anew, but from the same compiled code.
_NOT_WRITTEN = {"NotImplementedError", "NotImplemented"}


class ClassCode:
    """The compiled methods of a class and of its bases."""

    def __init__(self, cls: type) -> None:
        self._versions: dict[str, list[CodeType]] = {}  # The class's own version is first.
        for base in cls.__mro__:
            for name, value in vars(base).items():
                if code := code_of(value):
                    self._versions.setdefault(name, []).append(code)

    @property
    def all_methods(self) -> list[str]:
        return list(self._versions)

    @property
    def public_methods(self) -> list[str]:
        """The methods that are not private, less those that only say they are not implemented."""
        return [
            name
            for name, (code, *_) in self._versions.items()
            if not name.startswith("_") and not _is_left_to_a_subclass(code)
        ]

    def reached_from(self, *methods: str) -> set[str]:
        """These names, all that occur in the methods so named, and so on."""
        reached = set()
        waiting = list(methods)
        while waiting:
            name = waiting.pop()
            if name not in reached:
                reached.add(name)
                for code in self.codes([name]):
                    waiting.extend(code.co_names)
        return reached

    def outermost(self, methods: list[str]) -> list[str]:
        """Those of the methods that no other of them calls; all, if they call one another."""
        inner = {name for each in methods for name in self.reached_from(each) - {each}}
        return [name for name in methods if name not in inner] or methods

    def attributes_set_by(self, *methods: str) -> set[str]:
        """The attributes to which these methods, or any that they call, give more than None."""
        codes = self.codes(self.reached_from(*methods))
        return {name for code in codes for name in _attributes_set(code)}

    def gives_a_value(self, method: str) -> bool:
        return _gives_a_value(self._versions[method][0])

    def does_something(self, method: str) -> bool:
        return bool(self._versions[method][0].co_names)

    def assigns(self, method: str, variable: str) -> bool:
        """Whether a method gives a new value to one of its variables."""
        steps = (step for code in self.codes([method]) for step in dis.get_instructions(code))
        return any(
            step.opname in ("STORE_FAST", "STORE_DEREF") and step.argval == variable
            for step in steps
        )

    def codes(self, methods: Iterable[str]) -> Iterator[CodeType]:
        """The code of every version of these methods, and of the functions within them."""
        for name in methods:
            for code in self._versions.get(name, ()):
                yield from _with_inner_codes(code)


def code_of(method: object) -> CodeType | None:
    """The compiled code of a method, under any decorators; None if it is no Python function."""
    if inspect.ismethod(method) or isinstance(method, staticmethod | classmethod):
        method = method.__func__
    if not isinstance(method, FunctionType):
        return None
    return getattr(inspect.unwrap(method), "__code__", None)


def ignores(method: object, parameter: str) -> bool:
    """Whether a method never reads one of its parameters."""
    code = code_of(method)
    if code is None or parameter in code.co_cellvars or {"locals", "vars"} & set(code.co_names):
        return False
    return parameter not in _variables_read(code)


def returns_as_it_is(method: object, parameter: str) -> bool:
    """Whether a method has `return parameter`, or `arm = parameter` and `return arm`."""
    code = code_of(method)
    if code is None:
        return False
    returned = set()
    holders = {parameter}
    for load, step in pairwise(dis.get_instructions(code)):
        if not load.opname.startswith("LOAD_FAST"):
            continue
        if step.opname == "RETURN_VALUE":
            returned.add(load.argval)
        elif load.argval == parameter and step.opname == "STORE_FAST":
            holders.add(step.argval)
    return not returned.isdisjoint(holders)


def _is_left_to_a_subclass(code: CodeType) -> bool:
    return bool(code.co_names) and _NOT_WRITTEN.issuperset(code.co_names)


def _with_inner_codes(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the comprehensions and functions within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_codes(constant)


@lru_cache(maxsize=_KEPT_FUNCTIONS)
def _variables_read(code: CodeType) -> frozenset[str]:
    names: set[str] = set()
    for each in dis.get_instructions(code):
        if "LOAD_FAST" in each.opname:  # From Python 3.13, one instruction may load two.
            names.update(each.argval if isinstance(each.argval, tuple) else [each.argval])
    return frozenset(names)


@lru_cache(maxsize=_KEPT_FUNCTIONS)
def _attributes_set(code: CodeType) -> frozenset[str]:
    # `self.x = value` loads the value, loads `self`, and then stores the attribute.
    steps = list(dis.get_instructions(code))
    return frozenset(
        store.argval
        for value, store in zip(steps, steps[2:], strict=False)
        if store.opname == "STORE_ATTR" and not _loads_none(value)
    )


@lru_cache(maxsize=_KEPT_FUNCTIONS)
def _gives_a_value(code: CodeType) -> bool:
    for before, step in pairwise(dis.get_instructions(code)):
        if step.opname == "RETURN_VALUE" and (step.is_jump_target or not _loads_none(before)):
            return True
        if step.opname == "RETURN_CONST" and step.argval is not None:
            return True
    return False


def _loads_none(instruction: dis.Instruction) -> bool:
    return instruction.opname == "LOAD_CONST" and instruction.argval is None
