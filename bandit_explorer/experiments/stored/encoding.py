"""Specs and results as bytes, and results from bytes again, with every bit kept.

The bytes are a line of JSON, and then the contents of the arrays. In the JSON, None, booleans,
whole numbers and texts stand for themselves. Any other value is a list that starts with a tag.
Decoding imports nothing, and makes only plain data and the `_RESULT_TYPES`.
"""

import json
import struct
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from io import BytesIO
from types import FunctionType
from typing import Any

import numpy as np

from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.experiments.each_round import EachRound
from bandit_explorer.experiments.moving_means import MovingMeans, MovingWindow, Quantity
from bandit_explorer.experiments.proofs.lemma import Measured
from bandit_explorer.experiments.proofs.sums import RunSums
from bandit_explorer.experiments.stored import code_version
from bandit_explorer.experiments.summary import Standing, Summary
from bandit_explorer.model.policy_base.policy import Policy

_RESULT_TYPES: dict[str, Any] = {
    f"{kind.__module__}.{kind.__qualname__}": kind
    for kind in (
        Standing,
        Summary,
        EachRound,
        MovingMeans,
        MovingWindow,
        Quantity,
        RunSums,
        Measured,
    )
}
_NUMERIC_KINDS = "biuf"  # These are numpy's letters for booleans, integers and floats.
_FLOAT = struct.Struct("<d")
# Other bytes may raise any of these. numpy raises a `SyntaxError` for some names of types.
_DECODING_ERRORS = (
    TypeError,
    LookupError,
    OverflowError,
    RecursionError,
    SyntaxError,
    struct.error,
)


class NotStorable(Exception):
    """A value holds something that its bytes could not stand for, such as a user's own code."""


def encode(value: object) -> bytes:
    """The bytes of a spec, a request or a result. Values that differ have different bytes."""
    arrays = BytesIO()
    outline = json.dumps(_outline(value, arrays), separators=(",", ":"))
    return outline.encode() + b"\n" + arrays.getvalue()


def decode(data: bytes) -> Any:
    """The result that `encode` gave these bytes for. Any other bytes raise a `ValueError`."""
    source = BytesIO(data)
    try:
        return _value(json.loads(source.readline()), source)
    except _DECODING_ERRORS as error:
        raise ValueError("these are not the bytes of a result") from error


def _outline(value: Any, arrays: BytesIO) -> object:
    """The JSON for a value. The contents of its arrays are appended to `arrays`."""
    if value is None or type(value) in (bool, int, str):
        return value
    if type(value) is float:
        return ["float", _FLOAT.pack(value).hex()]
    if isinstance(value, np.generic):
        return ["scalar", _array_outline(np.asarray(value), arrays)]
    if type(value) is np.ndarray:
        return _array_outline(value, arrays)
    if type(value) is tuple:
        if set(map(type, value)) == {float}:  # An arm from a table may have very many values.
            return ["floats", _array_outline(np.array(value), arrays)]
        return ["tuple", [_outline(item, arrays) for item in value]]
    if isinstance(value, NumberTable):  # It is only ever a part of a key.
        return ["table", value.digest]
    if isinstance(value, Mapping):
        pairs = [[_outline(key, arrays), _outline(item, arrays)] for key, item in value.items()]
        return ["mapping", pairs]
    if isinstance(value, FunctionType):
        return ["function", _name_of(value)]
    if isinstance(value, Enum):
        return ["member", _name_of(type(value)), value.name]
    parts = {name: _outline(getattr(value, name), arrays) for name in _field_names(value)}
    return ["record", _name_of(type(value)), parts]


def _array_outline(array: np.ndarray, arrays: BytesIO) -> object:
    if array.dtype.kind not in _NUMERIC_KINDS:
        raise NotStorable(f"an array of {array.dtype}")
    # The layout in memory is kept, because it decides the order in which numpy sums.
    is_by_column = np.isfortran(array)
    arrays.write(array.tobytes("F" if is_by_column else "C"))
    return ["array", array.dtype.str, array.shape, array.nbytes, is_by_column]


def _field_names(record: Any) -> list[str]:
    if isinstance(record, Policy) and record.is_user_class:
        raise NotStorable("a user's class, which may read anything")
    if is_dataclass(record):
        return [field.name for field in fields(record)]
    if hasattr(record, "_fields"):  # It is a named tuple.
        return list(record._fields)
    raise NotStorable(type(record).__name__)


def _name_of(definition: type | FunctionType) -> str:
    """The full name of a class or function, if that and the code's version say what it does."""
    name = f"{definition.__module__}.{definition.__qualname__}"
    is_local = "<" in name  # A lambda or a closure shares its name with others.
    if is_local or not code_version.covers(definition.__module__):
        raise NotStorable(name)
    return name


def _value(outline: Any, arrays: BytesIO) -> Any:
    """The value for some JSON. The contents of its arrays are the next bytes of `arrays`."""
    match outline:
        case None | bool() | int() | str():
            return outline
        case ["float", digits]:
            return _FLOAT.unpack(bytes.fromhex(digits))[0]
        case ["scalar", array]:
            return _value(array, arrays)[()]
        case ["array", dtype, shape, size, is_by_column] if np.dtype(dtype).kind in _NUMERIC_KINDS:
            flat = np.frombuffer(arrays.read(size), dtype).copy()
            return flat.reshape(shape, order="F" if is_by_column else "C")
        case ["floats", array]:
            return tuple(map(float, _value(array, arrays)))
        case ["tuple", list(items)]:
            return tuple(_value(item, arrays) for item in items)
        case ["mapping", list(pairs)]:
            return {_value(key, arrays): _value(item, arrays) for key, item in pairs}
        case ["member", kind, name]:
            return _RESULT_TYPES[kind][name]
        case ["record", kind, dict(parts)]:
            values = {name: _value(part, arrays) for name, part in parts.items()}
            return _RESULT_TYPES[kind](**values)
    raise ValueError("this is not a part of a result")
