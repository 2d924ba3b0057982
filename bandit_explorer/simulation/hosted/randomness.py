"""A class's random numbers, which follow from the seed and the run however it makes them."""

import os
import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np

from bandit_explorer.model.class_code.installed import is_installed

# The legacy generator is the one that a class reaches as `np.random`.
# ruff: noqa: NPY002

_SEED_BYTES = 16
_system_bytes = os.urandom
_seed_generator = random.Random.seed
_entropy = random.Random(0)  # It stands in for the system's, wherever a generator has no seed.
_system_time_ns = time.time_ns
_NANOSECONDS = 10**9
_TICK_NS = 10**6
_EPOCH_S = range(10**9, 2 * 10**9)  # the moments at which a run's clock may start


class _Clock:
    """The time of day that a class reads. Many seed their generators with it.

    It starts a run at a moment that follows from the seed, and moves on by a tick at each reading.
    """

    def __init__(self) -> None:
        self.restart(0)

    def restart(self, seed: int) -> None:
        self.next_reading_ns = _EPOCH_S[seed % len(_EPOCH_S)] * _NANOSECONDS

    def time(self) -> float:
        return self._reading_ns(sys._getframe(1)) / _NANOSECONDS

    def time_ns(self) -> int:
        return self._reading_ns(sys._getframe(1))

    def _reading_ns(self, reader: FrameType) -> int:
        """The time for the code in the frame `reader`. A library is told the true time."""
        if is_installed(reader.f_code.co_filename):
            return _system_time_ns()
        reading = self.next_reading_ns
        self.next_reading_ns += _TICK_NS
        return reading


_clock = _Clock()


def replace_system_entropy() -> None:
    """For the rest of this process's life, seed from the run whatever would ask the system.

    numpy's generators ask `secrets`, which asks `SystemRandom`, which asks `random._urandom`.
    """
    os.urandom = _entropy_bytes
    time.time = _clock.time
    time.time_ns = _clock.time_ns
    vars(random)["_urandom"] = _entropy_bytes
    random.Random.seed = _seed_or_entropy  # type: ignore[method-assign]
    # `random.seed` is the old method, bound to the module's own generator. This binds the new one.
    random.seed = random.random.__self__.seed  # type: ignore[attr-defined]


def seed_generators(number: int) -> None:
    """Restart every source of randomness, and the clock, from a number of 64 bits."""
    random.seed(number)
    np.random.seed(divmod(number, 2**32))  # It takes its seed in words of 32 bits.
    _entropy.seed(f"entropy {number}")
    _clock.restart(number)


@contextmanager
def generators_kept() -> Iterator[None]:
    """Take back whatever the block draws from the generators that are the whole process's."""
    plain = random.getstate()
    numerical = np.random.get_state()
    entropy = _entropy.getstate()
    moment = _clock.next_reading_ns
    try:
        yield
    finally:
        random.setstate(plain)
        np.random.set_state(numerical)
        _entropy.setstate(entropy)
        _clock.next_reading_ns = moment


def _seed_or_entropy(self: random.Random, a: Any = None, version: int = 2) -> None:
    """The replacement for `Random.seed`, whose signature it keeps."""
    if a is None:
        a = int.from_bytes(_entropy_bytes(_SEED_BYTES))
    _seed_generator(self, a, version)


def _entropy_bytes(size: int, /) -> bytes:
    # A library is imported only once, so its draws would shift those of that one run.
    if _is_importing_a_library():
        return _system_bytes(size)
    return _entropy.randbytes(size)


def _is_importing_a_library() -> bool:
    """Whether the innermost module whose top level is running is an installed one."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_name == "<module>":
            spec = frame.f_globals.get("__spec__")
            is_imported = frame.f_globals.get("__name__") != "__main__"
            return bool(is_imported and spec and spec.origin and is_installed(spec.origin))
        frame = frame.f_back
    return False
