"""The numbers that a class's `indices` method gives in a run.

They are taken from a replay, so that a run is the same whether or not anybody looks.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy, deepcopy
from enum import Enum, auto
from functools import cached_property, wraps
from itertools import tee
from types import FunctionType
from typing import Any

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_RECORDED_INDICES
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.faults import BadAnswer
from bandit_explorer.simulation.hosted.player import Choices, Player, TapeKey
from bandit_explorer.simulation.hosted.printing import muted
from bandit_explorer.simulation.hosted.randomness import generators_kept
from bandit_explorer.simulation.hosted.serving import Board
from bandit_explorer.simulation.progress import Report


class _Asking(Enum):
    """The ways to get the indices of a round in which `choose` does not call for them."""

    NOT_AT_ALL = auto()
    DIRECTLY = auto()
    TAKING_BACK_DRAWS = auto()
    OF_A_COPY = auto()


def indices_of(
    policy: PythonPolicy, report: Report, board: Board, tape_key: TapeKey, choices: Choices
) -> Floats:
    """What `indices` gives at each choice. The last row is for all later rounds.

    Where `choose` calls it, that very answer is kept. In the other rounds it has to be asked,
    in the quickest way that changes neither a choice nor one of those answers.
    """
    environment, _, _ = tape_key
    rounds = min(len(choices), MAX_RECORDED_INDICES // environment.arm_count)
    first: _Replay | None = None
    for asking in _Asking:
        with muted(), Player(policy, tape_key, board).started() as player:
            has_indices = callable(getattr(type(player.object), "indices", None))
            if player.maker.roles.pulls_itself or not has_indices:
                return np.empty((0, 0))
            replay = _Replay(player, rounds, asking, first)
            if first is None:
                first = replay
            is_the_same = np.array_equal(replay.play(report), choices[:rounds])
            if replay is first and not is_the_same:
                raise BanditError(
                    f"{policy.own_title} chose otherwise when its run was replayed to draw its "
                    "indices. Let no choice depend on the clock, or on a file that it changes"
                )
            if is_the_same and replay.agrees_with(first) and replay.is_complete:
                if rounds == len(choices):
                    replay.ask_after_the_last_round()
                return replay.rows
    raise BanditError(
        f"Asking {policy.own_title} for its indices changes its run. "
        "Let indices() change nothing outside its own object"
    )


class _Replay:
    """One replay of a run, which notes the indices of each round in `rows`.

    A round `is_overheard` if `choose` itself called `indices` in it. The `first` replay only
    listens. A later one also asks, in the rounds that the first did not overhear.
    """

    def __init__(
        self, player: Player, rounds: int, asking: _Asking, first: "_Replay | None"
    ) -> None:
        self._player = player
        self._rounds = rounds
        self._asking = asking
        self._first = first
        self._method = player.object.indices
        self._answers: list[Any] = []  # `indices` has given these since the round began.
        self.rows = np.full((rounds + 1, player.arm_count), np.nan)
        self.is_overheard = np.zeros(rounds, np.bool_)

    @cached_property
    def _ask(self) -> Callable[[], Any]:
        return self._player.methods.without_arguments("indices", self._method)

    @property
    def is_complete(self) -> bool:
        """Whether every round has its indices."""
        return self._asking is not _Asking.NOT_AT_ALL or bool(self.is_overheard.all())

    def agrees_with(self, other: "_Replay") -> bool:
        """Whether it has the same indices in each round that the other overheard."""
        rounds = np.flatnonzero(other.is_overheard)
        return np.array_equal(self.rows[rounds], other.rows[rounds], equal_nan=True)

    def play(self, report: Report) -> Choices:
        with self._overhearing():
            return self._player.play(self._rounds, report, self._choose)

    def ask_after_the_last_round(self) -> None:
        self._player.round = self._rounds + 1
        with self._player.explaining():
            self.rows[-1] = self._as_row(self._ask())

    def _choose(self) -> Any:
        row = self._player.round - 1
        if self._first and not self._first.is_overheard[row]:
            self.rows[row] = self._as_row(self._asked())
        self._answers.clear()
        arm = self._player.choose()
        if self._answers:
            self.rows[row] = self._as_row(self._answers[0])
            self.is_overheard[row] = True
        return arm

    def _asked(self) -> Any:
        """The indices, asked for in this replay's way."""
        if self._asking is _Asking.DIRECTLY:
            return self._ask()
        with generators_kept():
            if self._asking is _Asking.TAKING_BACK_DRAWS:
                return self._ask()
            twin = deepcopy(self._player.object)
            return self._player.methods.without_arguments("indices", twin.indices)()

    @contextmanager
    def _overhearing(self) -> Iterator[None]:
        """Note what the object's own calls of `indices` give."""
        cls = type(self._player.object)
        original = inspect.getattr_static(cls, "indices")

        @wraps(original)
        def indices(owner: Any, *arguments: Any, **keywords: Any) -> Any:
            answer = original(owner, *arguments, **keywords)
            if owner is not self._player.object:
                return answer
            if isinstance(answer, Iterator):
                answer, kept = tee(answer)
            else:
                kept = copy(answer)
            self._answers.append(kept)
            return answer

        if isinstance(original, FunctionType):
            cls.indices = indices
        try:
            yield
        finally:
            cls.indices = original

    def _as_row(self, given: Any) -> Floats:
        """An answer of `indices`, which may be any iterable or a mapping by arm, as an array."""
        count = self._player.arm_count
        try:
            by_arm = given
            if isinstance(given, Mapping):
                by_arm = [given[arm] for arm in range(len(given))]
            return np.array(list(by_arm), np.float64).reshape(count)
        except (TypeError, ValueError, OverflowError, KeyError):
            problem = f"indices() gave {quoted(given)}, not one number for each of {count} arms"
            raise BadAnswer(self._method, problem) from None
