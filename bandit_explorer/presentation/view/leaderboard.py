"""A leaderboard: the numbers of a graded folder, with none of its code and none of its paths."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self, TypeVar

from bandit_explorer.base.errors import BanditError, inside, quoted, suggestion
from bandit_explorer.base.limits import MAX_HORIZON, MAX_POLICIES, MAX_RUNS, MAX_SUBMISSIONS
from bandit_explorer.base.parameters import Choice, Number, Parameter, Record, Text

ENTRIES_ON_A_SHEET = 30  # So many can be read from the back of a hall.
VARIANT_NOTE = "t = pulls so far"  # This is the note of a submission that differs only in its t.

_LONGEST_NAME = 300  # A file's name is never longer.
_LARGEST_REGRET = 1e100
_STATUSES = dict.fromkeys(("ok", "departs", "error", "timeout"), "")

AnyRecord = TypeVar("AnyRecord", bound=Record)


@dataclass(frozen=True, kw_only=True)
class Score(Record):
    """A mean regret at the horizon, with its standard error if there were several runs."""

    name: str = Text("Name", "", _LONGEST_NAME).field("")
    regret: float | None = Number(
        "Regret", "", -_LARGEST_REGRET, _LARGEST_REGRET, optional=True
    ).field(None)
    se: float | None = Number("Error", "", 0, _LARGEST_REGRET, optional=True).field(None)


@dataclass(frozen=True, kw_only=True)
class Entry(Score):
    """A submission's line. One that did not play every run has no rank and no regret.

    Attributes:
        note: What went wrong, in a few words that cannot give its author away.
        message: The same in full. It quotes the submission, so no file keeps it.
    """

    rank: int | None = Number("Rank", "", 1, MAX_SUBMISSIONS, whole=True, optional=True).field(None)
    status: str = Choice("Status", "", _STATUSES).field("ok")
    note: str = Text("Note", "").field("")
    message: str = field(default="", compare=False)

    @property
    def is_variant(self) -> bool:
        """Whether it departs only because its t counts the pulls so far."""
        return self.status == "departs" and self.note == VARIANT_NOTE


@dataclass(frozen=True)
class _Records(Parameter):
    """A parameter that lists records of one class, or the tables that stand for them."""

    record_type: type[Record]
    most: int

    def clean(self, value: object) -> tuple[Record, ...]:
        if not isinstance(value, list | tuple):
            raise BanditError(f"must be a list of tables, not {quoted(value)}")
        if len(value) > self.most:
            raise BanditError(f"must be at most {self.most:,}, not {len(value):,}")
        records = []
        for number, each in enumerate(value, 1):
            with inside(str(number)):
                records.append(_record_of(self.record_type, each))
        return tuple(records)


@dataclass(frozen=True, kw_only=True)
class Leaderboard(Record):
    """The submissions from the best down, and the scenario's own policies as references.

    Attributes:
        matches: The policy that the submissions had to match, if any.
    """

    runs: int = Number("Runs", "", 1, MAX_RUNS, whole=True).field(1)
    horizon: int = Number("Horizon", "", 1, MAX_HORIZON, whole=True).field(1)
    matches: str = Text("Matches", "", _LONGEST_NAME).field("")
    references: Sequence[Score] = _Records("References", "", Score, MAX_POLICIES).field(())
    entries: Sequence[Entry] = _Records("Entries", "", Entry, MAX_SUBMISSIONS).field(())

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.entries:
            raise BanditError("must list at least one submission", "entries")
        if any(reference.regret is None for reference in self.references):
            raise BanditError("must each have a regret", "references")

    @property
    def has_names(self) -> bool:
        return any(entry.name for entry in self.entries)

    def without_names(self) -> Self:
        """This leaderboard without any words that came from a student."""
        entries = [replace(entry, name="", message="") for entry in self.entries]
        return replace(self, entries=entries)

    @property
    def sheets(self) -> list[range]:
        """The positions of the entries on each sheet. A small class has one sheet."""
        positions = range(len(self.entries))
        starts = positions[::ENTRIES_ON_A_SHEET]
        return [positions[start : start + ENTRIES_ON_A_SHEET] for start in starts]


@dataclass(frozen=True)
class LeaderboardParameter(Parameter):
    """A parameter that holds a leaderboard, which a file has as a table."""

    def clean(self, value: object) -> Leaderboard:
        return _record_of(Leaderboard, value)


def table_of(record: Record) -> dict[str, Any]:
    """A leaderboard or one of its lines, as a file has it."""
    defaults = {each.name: each.default for each in fields(record)}
    table = {}
    for key in record.parameters():
        value = getattr(record, key)
        if value == defaults[key]:
            continue
        table[key] = [table_of(each) for each in value] if isinstance(value, tuple) else value
    return table


def _record_of(record_type: type[AnyRecord], value: object) -> AnyRecord:
    if isinstance(value, record_type):
        return value
    if not isinstance(value, Mapping):
        raise BanditError(f"must be a table in braces, not {quoted(value)}")
    known = record_type.parameters()
    for key in value:
        if key not in known:
            raise BanditError(f"has no key {quoted(key)}; {suggestion(key, known)}")
    return record_type(**value)
