"""A parameter in which the method that learns takes a pull as one record, such as a pair."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from bandit_explorer.model.class_code import conventions
from bandit_explorer.simulation.hosted.reading.parameter_names import Meaning, Meanings
from bandit_explorer.simulation.hosted.reading.steps import CodeStep, code_of, steps_of

_PREAMBLE = ("RESUME", "NOP", "COPY_FREE_VARS", "MAKE_CELL")
_SUBSCRIPTING = ("BINARY_SUBSCR", "BINARY_OP")


class PullRecord(NamedTuple):
    """The form in which a method wants a pull."""

    fields: Meanings
    has_keys: bool  # If so, it is a dict, and otherwise a tuple.
    is_in_a_list: bool

    def of(self, pull: Mapping[Meaning, Any]) -> Any:
        """A pull in this form."""
        by_name = {name: pull[meaning] for name, meaning in self.fields.items()}
        record = by_name if self.has_keys else tuple(by_name.values())
        return [record] if self.is_in_a_list else record

    @property
    def shown(self) -> str:
        """The form as Python writes it, such as `[{'label': arm, 'reward': reward}]`."""
        parts = [meaning.name.lower() for meaning in self.fields.values()]
        if self.has_keys:
            pairs = zip(self.fields, parts, strict=True)
            text = "{" + ", ".join(f"{key!r}: {part}" for key, part in pairs) + "}"
        else:
            text = f"({', '.join(parts)})"
        return f"[{text}]" if self.is_in_a_list else text


def record_in(method: object, parameter: str) -> PullRecord | None:
    """The record that a method takes from a parameter: a reward, perhaps the arm, and no more."""
    code = code_of(method)
    if code is None:
        return None
    steps = [step for step in steps_of(code) if step.operation not in _PREAMBLE]
    # A method that does anything before its loop may start afresh, and so want the whole history.
    operations = [step.operation for step in steps[:3]]
    is_in_a_list = operations == ["LOAD_FAST", "GET_ITER", "FOR_ITER"]
    is_in_a_list = is_in_a_list and steps[0].value == parameter
    variable = steps[3].value if is_in_a_list else parameter
    uses = list(_steps_after(variable, steps))
    if is_in_a_list and steps[3].operation == "UNPACK_SEQUENCE":
        uses = [steps[3:]]
    keys = list(dict.fromkeys(filter(None, map(_key_read_by, uses))))
    names = keys or next(filter(None, map(_names_unpacked_by, uses)), [])
    fields = {name: meaning for name in names if (meaning := _part_named(name))}
    is_plain = len(set(fields.values())) == len(names) and Meaning.REWARD in fields.values()
    return PullRecord(fields, bool(keys), is_in_a_list) if is_plain else None


def _steps_after(variable: str, steps: Sequence[CodeStep]) -> Iterator[Sequence[CodeStep]]:
    """For each place at which a variable is read, the steps that follow."""
    for position, step in enumerate(steps):
        if step.operation == "LOAD_FAST" and step.value == variable:
            yield steps[position + 1 :]


def _key_read_by(steps: Sequence[CodeStep]) -> str:
    """The text in a subscript such as `["reward"]`, if the steps start with one."""
    is_text = steps[0].operation == "LOAD_CONST" and isinstance(steps[0].value, str)
    return steps[0].value if is_text and steps[1].operation in _SUBSCRIPTING else ""


def _names_unpacked_by(steps: Sequence[CodeStep]) -> list[str]:
    """The names on the left of `arm, reward = ...`, if the steps start with such a line."""
    if steps[0].operation != "UNPACK_SEQUENCE":
        return []
    targets = steps[1 : 1 + steps[0].value]
    return [step.value if step.operation == "STORE_FAST" else "" for step in targets]


def _part_named(name: str) -> Meaning | None:
    if conventions.REWARD_WORD.fullmatch(name):
        return Meaning.REWARD
    if conventions.THE_ARM.fullmatch(name):
        return Meaning.ARM
    return None
