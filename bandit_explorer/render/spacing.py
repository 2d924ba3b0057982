"""Moving labels apart so that they do not overlap."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np


def spread_out(
    middles: Sequence[float], heights: Sequence[float], top: float, bottom: float
) -> list[float]:
    """Place labels in a column, each moved just enough to be clear of the others.

    Args:
        middles: The y at which each label would best be centred.
        heights: The height of each label.
        top: The least y that a label may reach.
        bottom: The greatest y that a label may reach, unless the labels cannot all fit.

    Returns:
        The y of each label's top edge, in the order given.
    """
    order = sorted(range(len(middles)), key=middles.__getitem__)
    height_above = np.cumsum([0, *(heights[label] for label in order)])
    total_height = height_above[-1]

    # A label's offset is its top less the height of all the labels above it. Labels are clear of
    # each other exactly when their offsets never decrease. So neighbours that break that order
    # are pooled into a stack, which moves to the mean of their offsets (isotonic regression).
    stacks: list[list[float]] = []
    for rank, label in enumerate(order):
        stacks.append([middles[label] - heights[label] / 2 - height_above[rank]])
        while len(stacks) > 1 and fmean(stacks[-2]) > fmean(stacks[-1]):
            lowest = stacks.pop()
            stacks[-1] += lowest

    offsets: list[float] = []
    for stack in stacks:
        offset = max(min(fmean(stack), bottom - total_height), top)
        offsets += [offset] * len(stack)

    tops = [0.0] * len(middles)
    for rank, label in enumerate(order):
        tops[label] = float(offsets[rank] + height_above[rank])
    return tops
