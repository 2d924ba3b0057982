"""Declared fields. One declaration gives a field its checks, its editor and its help text."""

import dataclasses
import numbers
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, MISSING, dataclass
from itertools import islice
from typing import Any, ClassVar, Self

from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.limits import MAX_MAGNITUDE, MAX_SWEEP_POINTS, MAX_TEXT
from bandit_explorer.base.typed_numbers import as_typed, parse_means, parse_number


def listed(value: Any, wanted: str) -> Iterator[Any]:
    """The items of a list, an array or the like.

    Text and mappings are refused, though they can be iterated. The error says what is `wanted`.
    """
    if not isinstance(value, str | bytes | Mapping):
        with suppress(TypeError):
            items: Iterator[Any] = iter(value)
            return items
    raise BanditError(f"must be {wanted}, not {quoted(value)}")


def _as_python_number(value: object) -> float:
    """Any real number, such as one of numpy's, as an int or a float."""
    if type(value) is float or type(value) is int:  # The tests below are much slower.
        return value
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        hint = " without quotes" if isinstance(value, str) else ""
        raise BanditError(f"must be a number{hint}, not {quoted(value)}")
    return int(value) if isinstance(value, numbers.Integral) else float(value)


@dataclass(frozen=True)
class Parameter:
    """The declaration of a field: its label, its help text, and the values that it allows."""

    label: str
    help: str

    def clean(self, value: object) -> object:
        """The value in its one stored form, or a `BanditError` that says what is allowed."""
        raise NotImplementedError

    def read(self, text: str) -> object:
        """The value for what was typed, or a `BanditError`."""
        return self.clean(text)

    def describe(self, value: Any) -> str:
        """The value in words for a table, such as "δ = 0.05"."""
        return f"{self.label} = {value}"

    def in_label(self, value: Any) -> str:
        """The value as a picture shows it. Unlike `describe`, this sets a formula as maths."""
        return self.describe(value)

    def field(self, default: object = MISSING) -> Any:
        """A dataclass field that carries this declaration."""
        return dataclasses.field(default=default, metadata={"parameter": self})


@dataclass(frozen=True)
class Number(Parameter):
    """A parameter that holds a number from `low` to `high`."""

    low: float = -MAX_MAGNITUDE
    high: float = MAX_MAGNITUDE
    above_low: bool = False  # `low` itself is excluded.
    below_high: bool = False  # `high` itself is excluded.
    whole: bool = False
    step: float | None = None  # The editor's arrows move by this. With None they go 1, 2, 5, 10.
    automatic: str = ""  # If there is such text, None is allowed and stands for it.
    optional: bool = False  # None is allowed, and stands for nothing.
    reveals_mean: bool = False  # It must be hidden while the means are.
    usual: tuple[float, float] | None = None  # This range shows what it does, on a log scale.

    def clean(self, value: object) -> float | None:
        if value is None and (self.automatic or self.optional):
            return None
        number = _as_python_number(value)
        if not self.allows(number):
            raise BanditError(f"must be {self._range()}, not {quoted(number)}")
        if self.whole:
            return int(number)
        return float(number) + 0.0  # Adding zero turns −0.0 into 0.0.

    def read(self, text: str) -> object:
        if self.automatic and text.strip().replace("^2", "²") in ("", self.automatic):
            return None
        return self.clean(parse_number(text, whole=self.whole))

    def describe(self, value: float | None) -> str:
        return super().describe(self.automatic if value is None else as_typed(value))

    def allows(self, number: float) -> bool:
        over = number > self.low if self.above_low else number >= self.low
        under = number < self.high if self.below_high else number <= self.high
        return over and under and (not self.whole or number == int(number))

    def _range(self) -> str:
        """The allowed numbers, in words that follow "must be"."""
        low, high = f"{self.low:,}", f"{self.high:,}"
        if not (self.above_low or self.below_high):
            span = f"from {low} to {high}"
            return f"a whole number {span}" if self.whole else span
        lower = "above" if self.above_low else "at least"
        upper = "below" if self.below_high else "at most"
        return f"{lower} {low} and {upper} {high}"


ANY_NUMBER = Number("", "")  # It only checks values, so it needs no label and no help.


@dataclass(frozen=True)
class Numbers(Parameter):
    """A parameter that holds a list of numbers, which may be empty."""

    each: Number = ANY_NUMBER
    most: int = MAX_SWEEP_POINTS
    noun: str = "sweep points"
    example: str = ""  # The editor shows this while the list is empty.

    def clean(self, value: object) -> tuple[float | None, ...]:
        items = list(islice(listed(value, "a list such as [0.1, 0.2]"), self.most + 1))
        if len(items) > self.most:
            raise BanditError(f"has more than the limit of {self.most:,} {self.noun}")
        return tuple(map(self.each.clean, items))

    def read(self, text: str) -> object:
        return self.clean([number for _, number in parse_means(text)])


@dataclass(frozen=True)
class Flag(Parameter):
    """A parameter that is true or false."""

    def clean(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise BanditError(f"must be true or false, without quotes, not {quoted(value)}")
        return value


@dataclass(frozen=True)
class Text(Parameter):
    """A parameter that holds text of at most `longest` characters."""

    longest: int = MAX_TEXT

    def clean(self, value: object) -> str:
        if not isinstance(value, str):
            raise BanditError(f"must be text in quotes, not {quoted(value)}")
        if len(value) > self.longest:
            raise BanditError(
                f"must be at most {self.longest:,} characters long, not {len(value):,}"
            )
        return value


@dataclass(frozen=True)
class Choice(Parameter):
    """A parameter that holds one of a few words."""

    options: Mapping[str, str]  # For each word, this has what the editor shows.

    def clean(self, value: object) -> str:
        word = value.strip().lower().replace("_", "-") if isinstance(value, str) else ""
        if word not in self.options:
            raise BanditError(f"{quoted(value)} is unknown; {suggestion(word, self.options)}")
        return word

    def describe(self, value: str) -> str:
        return self.options[value]


_PARAMETERS_BY_CLASS: dict[type, dict[str, Parameter]] = {}


@dataclass(frozen=True)
class Record:
    """A frozen value whose declared fields are checked when it is made."""

    def __post_init__(self) -> None:
        for key, parameter in self.parameters().items():
            try:  # An `inside` block for each field would double the cost of a record.
                object.__setattr__(self, key, parameter.clean(getattr(self, key)))
            except BanditError as error:
                raise error.within(key) from None

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """The declared fields: any name, those given by position, and then the rest."""
        if cls not in _PARAMETERS_BY_CLASS:  # Every copy of a record reads them.
            fields = sorted(dataclasses.fields(cls), key=lambda f: (f.name != "name", f.kw_only))
            declared = {f.name: f.metadata["parameter"] for f in fields if f.metadata}
            _PARAMETERS_BY_CLASS[cls] = declared
        return dict(_PARAMETERS_BY_CLASS[cls])


@dataclass(frozen=True)
class Part(Record):
    """An arm or a policy: one of several kinds, with an optional name."""

    kind: ClassVar[str]  # in files
    title: ClassVar[str]  # on screen

    _: KW_ONLY
    name: str = Text("Name", "Shown in plots and tables.").field("")

    @property
    def one_line_name(self) -> str:
        return " ".join(self.name.split())

    def settings(self) -> dict[str, tuple[Parameter, Any]]:
        """What editors, sweeps and labels know of this part: each declaration with its value."""
        return {
            key: (parameter, getattr(self, key))
            for key, parameter in self.parameters().items()
            if key != "name"
        }

    def setting_label(self, key: str) -> str:
        """One of its `settings` as a picture shows it, such as "f(t) = t²"."""
        parameter, value = self.settings()[key]
        return parameter.in_label(value)

    def with_setting(self, key: str, value: Any) -> Self:
        """A copy with a new value for one of its `settings`."""
        return dataclasses.replace(self, **{key: value})
