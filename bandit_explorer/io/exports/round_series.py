"""The rounds that an animation or a table shows."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from bandit_explorer.base import limits
from bandit_explorer.base.arrays import log_spaced
from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.parameters import Number, listed
from bandit_explorer.model.bandit.environment import Environment

STEP = Number("Every", "Take every n-th round.", 1, limits.MAX_HORIZON, whole=True)
COUNT = Number(
    "Frames", "At most; early rounds are not repeated.", 2, limits.MAX_FRAMES, whole=True
)
_RANGE = re.compile(
    r"(?P<first>\d{1,9}):(?P<last>\d{1,9})(?::(?P<step>\d{1,9})|:log(?P<log_count>\d{1,9}))?"
)


def spaced(first: int, last: int, *, step: int = 1, log_count: int = 0) -> Sequence[int]:
    """Rounds from `first` to at most `last`: every `step`, or about `log_count` on a log scale."""
    if last < first:
        raise BanditError(f"must not end ({last:,}) before they start ({first:,})", "rounds")
    if not log_count:
        return range(first, last + 1, step)
    rounds: list[int] = log_spaced(first, last, log_count).tolist()
    return rounds


def read(given: str | Iterable[int], environment: Environment) -> Sequence[int]:
    """The rounds that a user asks for, or a `BanditError`.

    Args:
        given: A list of rounds, or text such as `1:50`, `1:1000:10` or `1:1000:log40`.
        environment: No round may lie past its horizon.
    """
    round_number = Number("", "", 1, environment.horizon, whole=True)
    with inside("rounds"):
        if not isinstance(given, str):
            return _read_list(given, round_number)
        numbers = _read_range(given, round_number)
    return spaced(**numbers)


def _read_list(given: Iterable[int], round_number: Number) -> list[int]:
    items = listed(given, 'a list, or text such as "1:50"')
    rounds = list(islice(items, limits.MAX_FRAMES + 1))  # An iterator may have no end.
    if len(rounds) > limits.MAX_FRAMES:
        raise BanditError(f"are more than the limit of {limits.MAX_FRAMES:,}")
    if not rounds:
        raise BanditError("must hold at least one round")
    for round in rounds:
        round_number.clean(round)
    return [int(round) for round in rounds]


def _read_range(text: str, round_number: Number) -> dict[str, int]:
    """The arguments of `spaced` that the text stands for."""
    match = _RANGE.fullmatch("".join(text.lower().split()))
    if not match:
        raise BanditError(f"write them like 1:50, 1:1000:10 or 1:1000:log40, not {quoted(text)}")
    numbers = {name: int(digits) for name, digits in match.groupdict().items() if digits}
    allowed = {"first": round_number, "last": round_number, "step": STEP, "log_count": COUNT}
    for name, number in numbers.items():
        allowed[name].clean(number)
    return numbers
