"""Contexts from their definitions, a round at a time. Nothing here calls the engine."""

from dataclasses import replace
from math import isqrt
from statistics import NormalDist

from tests.oracles import plain

CONTEXT = 5  # the stream
QUANTILES = {
    "uniform(-1, 1)": lambda u: 2 * u - 1,
    "normal(1, 2)": NormalDist(1, 2).inv_cdf,
    "beta(1, 3)": lambda u: 1 - (1 - u) ** (1 / 3),
}


def sorted_order(count, seed, run, number):
    """The rows of one pass, from 0, in the order of a random number for each."""
    first = number * count + 1
    return sorted(range(count), key=lambda row: plain.uniform(seed, run, CONTEXT, 0, first + row))


def network_order(count, seed, run, number):
    """The rows of one pass: six steps of a Feistel network, again until they give a row."""
    side = isqrt(count - 1) + 1
    lane = plain.lane_start(seed, run, CONTEXT, 0)

    def permuted(position):
        left, right = divmod(position, side)
        for step in range(6):
            cell = (6 * number + step) * side + right + 1
            left, right = right, (left + (plain.splitmix64(lane, cell) >> 24)) % side
        row = left * side + right
        return row if row < count else permuted(row)

    return [permuted(position) for position in range(count)]


def rows_of(scenario, run):
    """The row of each round, from 0."""
    context, seed, horizon = scenario.context, scenario.seed, scenario.horizon
    count = context.rows if isinstance(context.rows, int) else len(context.rows)
    if context.order == "as-given":
        return [t % count for t in range(horizon)]
    if context.order == "random":
        return [int(count * plain.uniform(seed, run, CONTEXT, 0, t + 1)) for t in range(horizon)]
    order = sorted_order if count <= 32 else network_order
    passes = [order(count, seed, run, number) for number in range(horizon // count + 1)]
    return [row for rows in passes for row in rows][:horizon]


def contexts_of(scenario, run):
    """The vector of each round."""
    context = scenario.context
    if isinstance(context.rows, int):
        return [[float(row == j) for j in range(context.rows)] for row in rows_of(scenario, run)]
    if context.rows:
        return [list(context.rows[row]) for row in rows_of(scenario, run)]

    def coordinate(lane, entry, t):
        if not isinstance(entry, str):
            return entry
        return QUANTILES[entry](plain.uniform(scenario.seed, run, CONTEXT, lane, t))

    return [
        [coordinate(lane, entry, t) for lane, entry in enumerate(context.draw, 1)]
        for t in range(1, scenario.horizon + 1)
    ]


def means_of(scenario, run):
    """Each arm's list of means, with one for each round."""
    contexts = contexts_of(scenario, run)

    def of_arm(arm):
        if arm.means:
            return [arm.means[row] for row in rows_of(scenario, run)]
        if arm.weights:
            return [sum(w * x for w, x in zip(arm.weights, xs, strict=True)) for xs in contexts]
        return [plain.mean_at(arm, 1)] * scenario.horizon

    return [of_arm(arm) for arm in scenario.arms]


def as_changes(scenario, run):
    """One run as a scenario without a context, whose arms change in every round."""
    arms = [
        replace(arm, weights=(), means=(), changes=list(enumerate(means, 1)))
        if arm.weights or arm.means
        else arm
        for arm, means in zip(scenario.arms, means_of(scenario, run), strict=True)
    ]
    return replace(scenario, arms=arms, context=None)
