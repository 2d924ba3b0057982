"""What a loaded class's methods do, as far as their compiled code shows it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from types import CodeType

from bandit_explorer.simulation.hosted.reading.steps import (
    KEPT_FUNCTIONS,
    code_of,
    steps_of,
    with_inner_codes,
)

_GROWING = ("append", "extend", "add")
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

    def attributes_changed_by(self, *methods: str) -> set[str]:
        """The attributes that these methods, or any that they call, set or change in place."""
        codes = self.codes(self.reached_from(*methods))
        changed = {name for code in codes for name in _attributes_changed(code)}
        return changed | self.attributes_set_by(*methods)

    def gives_a_value(self, method: str) -> bool:
        return _gives_a_value(self._versions[method][0])

    def does_something(self, method: str) -> bool:
        return bool(self._versions[method][0].co_names)

    def assigns(self, method: str, variable: str) -> bool:
        """Whether a method gives a new value to one of its variables."""
        codes = self.codes([method])
        return any(variable in _values_of("STORE_FAST", code) for code in codes)

    def codes(self, methods: Iterable[str]) -> Iterator[CodeType]:
        """The code of every version of these methods, and of the functions within them."""
        for name in methods:
            for code in self._versions.get(name, ()):
                yield from with_inner_codes(code)


def ignores(method: object, parameter: str) -> bool:
    """Whether a method never reads one of its parameters."""
    code = code_of(method)
    if code is None or parameter in code.co_cellvars or {"locals", "vars"} & set(code.co_names):
        return False
    return parameter not in _values_of("LOAD_FAST", code)


def returns_as_it_is(method: object, parameter: str) -> bool:
    """Whether a method has `return parameter`, or `arm = parameter` and `return arm`."""
    code = code_of(method)
    if code is None:
        return False
    returned = set()
    holders = {parameter}
    for load, step in pairwise(steps_of(code)):
        if load.operation != "LOAD_FAST":
            continue
        if step.operation == "RETURN_VALUE":
            returned.add(load.value)
        elif load.value == parameter and step.operation == "STORE_FAST":
            holders.add(step.value)
    return not returned.isdisjoint(holders)


def _is_left_to_a_subclass(code: CodeType) -> bool:
    return bool(code.co_names) and _NOT_WRITTEN.issuperset(code.co_names)


def _values_of(operation: str, code: CodeType) -> set[str]:
    return {step.value for step in steps_of(code) if step.operation == operation}


@lru_cache(maxsize=KEPT_FUNCTIONS)
def _attributes_set(code: CodeType) -> frozenset[str]:
    # `self.x = value` loads the value, loads `self`, and then stores the attribute.
    steps = steps_of(code)
    return frozenset(
        store.value
        for value, store in zip(steps, steps[2:], strict=False)
        if store.operation == "STORE_ATTR" and not value.loads_none
    )


@lru_cache(maxsize=KEPT_FUNCTIONS)
def _attributes_changed(code: CodeType) -> frozenset[str]:
    """The attributes that lead an expression such as `self.x[i] = 1` or `self.x.append(1)`."""
    attributes = [step for step in steps_of(code) if step.operation == "LOAD_ATTR"]
    starts = {step.start for step in steps_of(code) if step.operation == "STORE_SUBSCR"}
    starts |= {step.start for step in attributes if step.value in _GROWING}
    changed = {step.value for step in attributes if step.start in starts}
    return frozenset(changed.difference(_GROWING))


@lru_cache(maxsize=KEPT_FUNCTIONS)
def _gives_a_value(code: CodeType) -> bool:
    for before, step in pairwise(steps_of(code)):
        may_be_jumped_to = step.is_jump_target and not before.is_jump_target
        if step.operation == "RETURN_VALUE" and (may_be_jumped_to or not before.loads_none):
            return True
    return False
