"""Results as rows, and rows as CSV."""

import csv
import io
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import partial
from typing import NamedTuple, TextIO

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.experiments.check import Departure
from bandit_explorer.experiments.summary import Standing
from bandit_explorer.experiments.sweeps import SweepResult
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.run import Run
from bandit_explorer.simulation.trace import Trace
from bandit_explorer.theory.bounds import BoundEvaluation, evaluate_bounds

Row = Sequence[object]

# The columns of reward come last, so that a script which counts columns finds the others in place.
_REWARD = ["reward_mean", "reward_se"]
_STANDING = [field.name for field in fields(Standing) if not field.kw_only]


class BoundRow(NamedTuple):
    """One bound for one policy, at the horizon."""

    policy: str
    bound: str
    kind: str
    applies: bool
    value: float | None  # This is None where the bound does not apply.
    reason: str  # This says why it does not apply, or that it is vacuous.


def bounds(scenario: Scenario) -> list[BoundRow]:
    """Every bound for every policy, at the horizon."""
    rows = []
    for name, policy in zip(scenario.policy_column, scenario.policies, strict=True):
        for evaluation in evaluate_bounds(scenario, policy):
            reason = evaluation.why_not
            if evaluation.applies and evaluation.vacuous:
                reason = f"vacuous: above the trivial ceiling of {evaluation.ceiling:g}"
            value = evaluation.at_horizon if evaluation.applies else None
            bound = evaluation.bound
            kind = bound.kind.value
            rows.append(BoundRow(name, bound.id, kind, evaluation.applies, value, reason))
    return rows


def bounds_table(scenario: Scenario) -> Iterator[Row]:
    """The rows of `bounds` under their headings."""
    yield BoundRow._fields
    for row in bounds(scenario):
        applies = "true" if row.applies else "false"
        yield [inert(row.policy), row.bound, row.kind, applies, row.value, row.reason]


def run_table(run: Run) -> Iterator[Row]:
    """A row for each policy and round: the pull, and each arm's numbers just before it."""
    arm_count = len(run.scenario.arms)
    heading = ["policy", "round", "arm", "reward", "regret"]
    for number in range(1, arm_count + 1):
        heading += [f"pulls_{number}", f"mean_{number}", f"index_{number}"]
    yield [*heading, *context_headings(run.scenario)]
    for position, trace in enumerate(run.traces):
        name = policy_name(run.scenario, position)
        arms, rewards = trace.arms, trace.rewards
        for rounds in trace.batches():
            all_pulls = trace.pulls_after(rounds - 1)
            pulls, estimates, indices = trace.read(partial(_arm_numbers, trace), rounds, all_pulls)
            columns: list[Sequence[object]] = [
                [name] * len(rounds),
                rounds.tolist(),
                arms[rounds - 1].tolist(),
                rewards[rounds - 1].tolist(),
                trace.regret_after(rounds).tolist(),
            ]
            for arm in range(arm_count):
                columns += [
                    pulls[:, arm].astype(np.int64).tolist(),
                    cells(estimates[:, arm]),
                    cells(indices[:, arm]),
                ]
            columns += context_columns(run.scenario, trace, rounds)
            yield from zip(*columns, strict=True)


def context_headings(scenario: Scenario) -> list[str]:
    """The headings of a round's context: its row, if it has rows, and each of its coordinates."""
    context = scenario.context
    if context is None:
        return []
    headings = ["context_row", "context_label"] if context.row_count else []
    if context.has_features:
        headings += [f"context_{number}" for number in range(1, context.dimension + 1)]
    return headings


def context_columns(scenario: Scenario, trace: Trace, rounds: Ints) -> list[Sequence[object]]:
    """The column under each of the `context_headings`, with a cell for each of some rounds."""
    context = scenario.context
    if context is None:
        return []
    columns: list[Sequence[object]] = []
    rows = trace.context_rows_in(rounds)
    if rows is not None:
        columns += [(rows + 1).tolist(), [inert(context.label_of(row)) for row in rows.tolist()]]
    if context.has_features:
        columns += trace.contexts_in(rounds).T.tolist()
    return columns


def _arm_numbers(trace: Trace, stats: ArmStatistics) -> tuple[Floats, ...]:
    """The arms' pulls, estimates and indices. With `per_context` they are of the row's copy."""
    return stats.pulls, *trace.estimates_and_indices(stats)


def arms_table(snapshot: Snapshot) -> Iterator[Row]:
    """A row for each arm of each policy on show, at the cursor."""
    yield ["policy", "round", "arm", "name", "pulls", "mean", "lower", "upper", "index"]
    for side in snapshot.pair:
        state = side.state
        name = policy_name(side.scenario, side.policy)
        answers = [state.lower, state.upper, state.indices]
        if side.concealed:  # The class has yet to work these out.
            answers = [np.full_like(column, np.nan) for column in answers]
        columns = [cells(column) for column in (state.estimates, *answers)]
        labels = [inert(label) for label in side.scenario.arm_labels]
        rows = zip(labels, state.pulls.tolist(), *columns, strict=True)
        for arm_number, row in enumerate(rows, 1):
            yield [name, state.round, arm_number, *row]


def comparison_table(scenario: Scenario, standings: Iterable[Standing]) -> Iterator[Row]:
    """A row for each of a scenario's policies, from their standings in the same order."""
    yield ["policy", *_STANDING, *_REWARD]
    for position, standing in enumerate(standings):
        yield [policy_name(scenario, position), *_standing_cells(standing, _STANDING + _REWARD)]


def sweep_table(
    result: SweepResult,
    extra_names: Sequence[str] = (),
    extra_cells: Callable[[int, int], Row] = lambda point, policy: (),
) -> Iterator[Row]:
    """A row for each swept value and policy.

    Args:
        result: The sweep.
        extra_names: The headings of a chart's own columns.
        extra_cells: It takes the positions of a point and a policy, and gives those columns' cells.
    """
    plan = result.plan
    heading = ["value", "policy", *_STANDING]
    if plan.sweep.worst_gaps:
        heading.append("worst_gap")
    yield [*heading, *extra_names, *_REWARD]
    for point, policy in np.argwhere(plan.wanted).tolist():
        value = int(plan.values[point]) if plan.parameter.number.whole else plan.values[point]
        standing = result.standings[point][policy]
        row = [value, policy_name(result.scenario, policy), *_standing_cells(standing, _STANDING)]
        if plan.sweep.worst_gaps:
            row.append(result.worst_gaps[point, policy].item() if standing else None)
        yield [*row, *extra_cells(point, policy), *_standing_cells(standing, _REWARD)]


def _standing_cells(standing: Standing | None, names: Sequence[str]) -> Row:
    """The named fields of a standing. They are all empty for a point that has no runs."""
    if standing is None:
        return [None] * len(names)
    values = [getattr(standing, name) for name in names]
    return [None if math.isnan(value) else value for value in values]


def check_table(departures: Iterable[Departure]) -> Iterator[Row]:
    """A row for each round in which a user's class departs from a built-in policy."""
    yield Departure._fields
    for each in departures:
        yield [each.run, each.round, each.arm, " ".join(map(str, each.allowed))]


def of_columns(columns: Mapping[str, Sequence[object]]) -> Iterator[Row]:
    """The table that has these columns, given by their headings."""
    yield [inert(name) for name in columns]
    yield from zip(*columns.values(), strict=True)


def unique_name(name: str, taken: Collection[str]) -> str:
    """The name, with as many primes as make it differ from those taken."""
    while name in taken:
        name += "'"
    return name


def bound_column(evaluation: BoundEvaluation) -> str:
    """The heading of a bound's column."""
    name = f"bound:{evaluation.bound.id}"
    return name if evaluation.applies else f"{name} (does not apply)"


def cells(values: Floats) -> list[float | None]:
    """Numbers for a table, in which NaN is an empty cell."""
    return [None if math.isnan(value) else value for value in values.tolist()]


def write_csv(rows: Iterable[Row], stream: TextIO) -> None:
    csv.writer(stream, lineterminator="\n").writerows(rows)


def as_csv(rows: Iterable[Row]) -> str:
    stream = io.StringIO()
    write_csv(rows, stream)
    return stream.getvalue()


def policy_name(scenario: Scenario, position: int) -> str:
    """What the `policy` column calls the policy at a position."""
    return inert(scenario.policy_column[position])


def inert(text: str) -> str:
    """A name that a spreadsheet will show as text, not run as a formula."""
    text = text.replace("\r", "\n")  # The CSV writer quotes only its own line ending.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
