"""Arms that a class knows by labels, such as names or objects. They map to arms by their order."""

import numbers
from collections.abc import Collection, Hashable, Iterator, Mapping
from enum import Enum
from typing import Any

import numpy as np

from bandit_explorer.base.errors import quoted
from bandit_explorer.base.limits import MAX_ARMS


class UnfitLabel(Exception):
    """A label tells no one arm. The message says why, in words that follow the label."""


class ArmLabels:
    """The lists of labels that an object has before round 1. It may later reorder its own."""

    def __init__(self, made: object, arguments: Mapping[str, Any], arm_count: int) -> None:
        """Note the lists among the `arguments` of the object that was `made`, and in itself."""
        self.remark = ""  # Once a label has been used, this says which list it is from.
        self._arm_count = arm_count
        self._given = dict(_lists_in(arguments))
        attributes: dict[str, Any] = {}
        for owner in (*reversed(type(made).__mro__[:-1]), made):
            attributes |= getattr(owner, "__dict__", {})
        self._held = dict(_lists_in(attributes))
        self._arms: dict[Hashable, int] = {}
        self._list_name = ""

    def arm_of(self, label: Any) -> int | None:
        """The arm that has a label, or None if it is no label. It may raise `UnfitLabel`."""
        # The first label settles the list for the whole run.
        if not self._arms and _may_be_a_label(label):
            self._find_the_list_of(label)
        arm = self._arms.get(_key(label))
        if arm is None and self._arms:
            raise UnfitLabel(f"which is not in {self._list_name}")
        return arm

    def _find_the_list_of(self, label: Any) -> None:
        members = {type(label).__name__: list(type(label))} if isinstance(label, Enum) else {}
        with_it = [_holding(label, lists) for lists in (self._given, self._held, members)]
        for lists in with_it:
            fitting = {name: each for name, each in lists.items() if len(each) == self._arm_count}
            if fitting:
                self._adopt(fitting)
                return
        for lists in with_it:
            if lists:
                name, labels = next(iter(lists.items()))
                raise UnfitLabel(
                    f"one of the {len(labels)} in {name}, but there are {self._arm_count} arms. "
                    "It needs one label for each arm"
                )

    def _adopt(self, lists: dict[str, list[Any]]) -> None:
        """Take the arms' labels from these lists, which must agree."""
        (name, labels), *others = lists.items()
        keys = list(map(_key, labels))
        for other_name, other in others:
            if list(map(_key, other)) != keys:
                raise UnfitLabel(
                    f"but {name} and {other_name} list the arms differently. Give them one order"
                )
        self._arms = {key: arm for arm, key in enumerate(keys)}
        self._list_name = name
        first = labels[0].name if isinstance(labels[0], Enum) else labels[0]
        shown = quoted(str(first)) if isinstance(first, str) else "the first"
        self.remark = f"The arms go by the order of {name}, so {shown} is arm 1."


def _lists_in(values: Mapping[str, Any]) -> Iterator[tuple[str, list[Any]]]:
    """Those lists, and keys and values of dicts, that are all different labels. Each has a name."""
    for name, value in values.items():
        lists: dict[str, Collection[Any]] = {}
        if isinstance(value, dict):
            lists = {name: value.keys(), f"the values of {name}": value.values()}
        elif isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1):
            lists = {name: value}
        for title, items in lists.items():
            may_be_labels = len(items) <= MAX_ARMS and all(map(_may_be_a_label, items))
            if may_be_labels and len(set(map(_key, items))) == len(items):
                yield title, list(items)


def _holding(label: Any, lists: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    return {name: each for name, each in lists.items() if _key(label) in map(_key, each)}


def _may_be_a_label(value: Any) -> bool:
    """A number is none, since it may be an estimate that the class gives by mistake for its arm."""
    return value is not None and not isinstance(value, numbers.Number | np.bool_ | np.ndarray)


def _key(label: Any) -> Hashable:
    """Text is known by its letters, and anything else by being that very object."""
    return label if isinstance(label, str) else id(label)
