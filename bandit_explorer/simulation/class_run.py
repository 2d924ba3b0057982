"""One run of a user's Python class: a plain loop on the tape, with its faults explained."""

import operator
import random
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.limits import MAX_RECORDED_INDICES
from bandit_explorer.base.random_streams import Stream, lanes
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation import isolation
from bandit_explorer.simulation.isolation import Board, Report
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

# The legacy generator is the one that a class reaches as `np.random`.
# ruff: noqa: NPY002

_GENERATORS = threading.RLock()  # `random` and `numpy.random` are the whole process's
_ROUNDS_AT_ONCE = 64
_CALLERS = ("bandit_explorer", "contextlib")  # by name: in a built app, their code has no path

Luck = tuple[Environment, int, int]  # what makes a tape
Choices = NDArray[np.uint8]


def play_class(policy: PythonPolicy, tape: Tape, report: Report) -> Trace:
    if policy.held_back:
        raise BanditError(f"{policy.held_back}; if you trust it, allow it (allow_code=True)")
    luck = tape.declared, tape.seed, tape.run
    choices = isolation.call(_choices, policy, report, luck)

    def recorder(report: Report) -> Floats:
        return isolation.call(_indices, policy, report, luck, choices)

    return Trace(policy, tape, choices, recorder=recorder)


def _choices(policy: PythonPolicy, report: Report, board: Board, luck: Luck) -> Choices:
    with _Player(policy, Tape(*luck), board).started() as player:
        return player.play(luck[0].horizon, report)


def _indices(
    policy: PythonPolicy, report: Report, board: Board, luck: Luck, choices: Choices
) -> Floats:
    """What `indices` gives before each choice. The last row is for all later rounds.

    They are asked for in a replay, so that a run is the same whether or not anybody looks.
    Where asking alters the run, because it draws random numbers, the draws are taken back.
    """
    count = luck[0].arm_count
    rounds = min(len(choices), MAX_RECORDED_INDICES // count)
    for around in (nullcontext, _generators_kept):
        with _Player(policy, Tape(*luck), board).started() as player:
            if not player.has_indices:
                return np.empty((0, 0))
            rows = np.full((rounds + 1, count), np.nan)
            note = partial(player.note_indices, rows, around)
            if np.array_equal(player.play(rounds, report, note), choices[:rounds]):
                if rounds == len(choices):
                    with player.explaining():
                        note(rounds + 1)
                return rows
    raise BanditError(
        f"{policy.class_name} chose otherwise when its run was replayed to draw its indices. "
        "Let indices() change nothing, keep nothing from one object to the next, "
        "and take random numbers from random or numpy.random, not from an unseeded generator"
    )


@contextmanager
def _generators_kept() -> Iterator[None]:
    plain, numerical = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(plain)
        np.random.set_state(numerical)


class _BadAnswer(Exception):
    """A method of the class gave what it should not."""

    def __init__(self, method: object, problem: str) -> None:
        super().__init__(problem)
        self.code = getattr(method, "__code__", None)


class _Player:
    def __init__(self, policy: PythonPolicy, tape: Tape, board: Board) -> None:
        self._policy, self._tape, self._board = policy, tape, board
        self._count = tape.environment.arm_count
        self._object: Any = None

    @contextmanager
    def started(self) -> Iterator["_Player"]:
        """Make the run's object, with the generators seeded; afterwards they are as they were."""
        policy, tape, self._board[0] = self._policy, self._tape, 0
        with _GENERATORS, _generators_kept():
            with self.explaining():
                _seed(0)  # for whatever the file draws as it is loaded
                cls = policy.code.load(policy.class_name)
                _seed(int(lanes(tape.seed, tape.run, Stream.POLICY, 0)[0]))
                self._object = cls(self._count, tape.environment.horizon)
            for name in (policy.choose, policy.update):
                if not callable(getattr(self._object, name, None)):
                    methods = [key for key in dir(cls) if not key.startswith("_")]
                    remedy = suggestion(name, methods) if methods else "add it"
                    raise BanditError(f"{policy.class_name} has no method {name!r}; {remedy}")
            yield self

    @property
    def has_indices(self) -> bool:
        return callable(getattr(type(self._object), "indices", None))

    def play(
        self, rounds: int, report: Report, before: Callable[[int], None] | None = None
    ) -> Choices:
        choose, update = (
            getattr(self._object, m) for m in (self._policy.choose, self._policy.update)
        )
        pull, board, count, choices = self._tape.reader(), self._board, self._count, bytearray()
        pulls = [0] * count
        for start in range(1, rounds + 1, _ROUNDS_AT_ONCE):
            with self.explaining():
                for round in range(start, min(start + _ROUNDS_AT_ONCE, rounds + 1)):
                    board[0] = round
                    if before:
                        before(round)
                    arm = choose()
                    if type(arm) is not int or not 0 <= arm < count:
                        arm = self._as_arm(arm, choose)
                    pulls[arm] += 1
                    update(arm, pull(arm, pulls[arm], round))
                    choices.append(arm)
            report(len(choices))
        return np.frombuffer(choices, np.uint8)

    def _as_arm(self, given: Any, choose: object) -> int:
        is_whole = isinstance(given, int | np.integer) and not isinstance(given, bool)
        if is_whole and 0 <= (arm := operator.index(given)) < self._count:
            return arm
        shown = quoted(given.item() if isinstance(given, np.generic) else given)
        wanted = f"an arm is a whole number from 0 to {self._count - 1}"
        raise _BadAnswer(choose, f"{self._policy.choose}() gave {shown}, but {wanted}")

    def note_indices(self, rows: Floats, around: Callable[[], Any], round: int) -> None:
        with around():
            given = self._object.indices()
        try:
            by_arm = (
                map(given.__getitem__, range(len(given))) if isinstance(given, Mapping) else given
            )
            rows[round - 1] = np.array(list(by_arm), np.float64).reshape(self._count)
        except (TypeError, ValueError, OverflowError, KeyError):
            problem = (
                f"indices() gave {quoted(given)}, not one number for each of {self._count} arms"
            )
            raise _BadAnswer(self._object.indices, problem) from None

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn whatever the class raises, an exit too, into an error with its place and round."""
        try:
            yield
        except _BadAnswer as error:
            place = error.code and (error.code.co_filename, error.code.co_firstlineno)
            raise self._fault(place, str(error)) from None
        except SyntaxError as error:
            place = error.filename or self._policy.file, error.lineno or 1
            raise self._fault(place, f"{type(error).__name__}: {error.msg}") from None
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            place = self._place_of(error)
            if isinstance(error, BanditError) and not place:
                raise
            said = traceback.format_exception_only(error)[0].strip()
            if isinstance(error, TypeError) and not place:
                said += self._usage()
            raise self._fault(place, said) from error

    def _usage(self) -> str:
        calls = f"{self._policy.choose}() and {self._policy.update}(arm, reward)"
        return f". It is made as {self._policy.class_name}(arms, horizon), and called with {calls}"

    def _place_of(self, error: BaseException) -> tuple[str, int] | None:
        """The last line of the user's own file that the error passed."""
        theirs = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if str(frame.f_globals.get("__name__")).partition(".")[0] not in _CALLERS
        ]
        own = [place for place in theirs if place[0] == self._policy.file]
        own = own or [place for place in theirs if place[0] == theirs[0][0]]
        return own[-1] if own else None

    def _fault(self, place: tuple[str, int] | None, problem: str) -> BanditError:
        file, line = place or (self._policy.file, 0)
        round, run = self._board[0], self._tape.run
        when = f"round {round:,}" if round else "before round 1"
        where = (Path(file).name or self._policy.class_name) + f", line {line}" * bool(line)
        problem = " ".join(problem.split())[:400]
        return BanditError(f"In {where}, {when}" + f" of run {run:,}" * (run > 1) + f": {problem}")


def _seed(number: int) -> None:
    random.seed(number)
    np.random.seed(divmod(number, 2**32))
