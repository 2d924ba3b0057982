"""The reward tape: the luck of one run, fixed before any policy plays.

Saved scenarios replay through `uniforms`, so its arithmetic must never change. It is SplitMix64
used as a counter-based hash, because numpy's generators do not promise the same draws in every
release.
"""

from dataclasses import replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.core.arrays import Floats
from bandit_explorer.core.setting import Setting

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_LONGEST_FILL = 16_384


class Stream(IntEnum):
    """Independent sources of luck."""

    REWARDS = 0
    TIES = 1
    POLICY = 2


def _output(state: ArrayLike, position: ArrayLike) -> NDArray[np.uint64]:
    """The `position`-th output of SplitMix64 started at `state`."""
    # Arrays wrap round silently; numpy's scalars would warn.
    z = np.asarray(state, np.uint64) + np.atleast_1d(position).astype(np.uint64) * _GOLDEN
    z ^= z >> np.uint64(30)
    z *= np.uint64(0xBF58476D1CE4E5B9)
    z ^= z >> np.uint64(27)
    z *= np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return z


def uniforms(seed: int, run: ArrayLike, stream: Stream, lane: ArrayLike, cell: ArrayLike) -> Floats:
    """Numbers strictly inside (0, 1), each fixed by its five coordinates, which broadcast."""
    state: ArrayLike = seed
    for coordinate in (1, run, int(stream), lane):
        state = _output(state, coordinate)
    return ((_output(state, cell) >> np.uint64(12)).astype(np.float64) + 0.5) * 2.0**-52


class Tape:
    """Each arm's rewards in one run. Policies share it, and it is filled as far as they read.

    Filled cells never change, so the window may read them while the simulation thread fills more.
    """

    def __init__(self, setting: Setting, seed: int, run: int) -> None:
        self.setting = setting
        self.seed = seed
        self.run = run
        self._totals = [np.zeros(1) for _ in setting.arms]
        self._filled = [0] * setting.arm_count

    def holds_the_same_as(self, other: "Tape") -> bool:
        def luck(tape: Tape) -> object:
            arms = [replace(arm, name="") for arm in tape.setting.arms]
            return tape.seed, tape.run, tape.setting.horizon, arms

        return luck(self) == luck(other)

    def rewards(self, arm: int, pulls: ArrayLike) -> Floats:
        """What the given pulls (from 1) of the arm at position `arm` (from 0) pay."""
        cells = uniforms(self.seed, self.run, Stream.REWARDS, arm + 1, pulls)
        return self.setting.arms[arm].quantile(cells)

    def tie_breaks(self, rounds: ArrayLike) -> Floats:
        return uniforms(self.seed, self.run, Stream.TIES, 0, rounds)

    def policy_draws(self, rounds: ArrayLike) -> Floats:
        """One number per arm, for a randomised policy's own use in each round."""
        lanes = np.arange(1, self.setting.arm_count + 1)
        return uniforms(self.seed, self.run, Stream.POLICY, lanes, rounds)

    def totals(self, arm: int, pulls: int) -> Floats:
        """An array whose entry n is the sum of the arm's first n rewards, valid up to `pulls`."""
        filled = self._filled[arm]
        if pulls > filled:
            spare = min(max(filled, 512), _LONGEST_FILL)
            self._fill(arm, max(pulls, min(filled + spare, self.setting.horizon)))
        return self._totals[arm]

    def _fill(self, arm: int, end: int) -> None:
        start = self._filled[arm]
        if end >= len(self._totals[arm]):
            grown = np.empty(max(end, min(2 * end, self.setting.horizon)) + 1)
            grown[: start + 1] = self._totals[arm][: start + 1]
            self._totals[arm] = grown
        # Summing on from the last total rounds exactly as a loop of `total += reward` does.
        stretch = self._totals[arm][start : end + 1]
        stretch[1:] = self.rewards(arm, np.arange(start + 1, end + 1))
        np.cumsum(stretch, out=stretch)
        self._filled[arm] = end
