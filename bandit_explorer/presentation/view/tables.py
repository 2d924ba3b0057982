"""Results as rows, and rows as CSV."""

import csv
import io
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import NamedTuple, TextIO

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.experiments.check import Departure
from bandit_explorer.experiments.summary import Standing
from bandit_explorer.experiments.sweeps import SweepResult
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.run import Run
from bandit_explorer.theory.bounds import BoundEvaluation, evaluate_bounds

Row = Sequence[object]

_REWARD = ["reward_mean", "reward_se"]  # they come last, after every column that is older
_STANDING = [field.name for field in fields(Standing) if field.name not in _REWARD]


class BoundRow(NamedTuple):
    """One bound for one policy, at the horizon."""

    policy: str
    bound: str
    kind: str
    applies: bool
    value: float | None  # None where it does not apply
    reason: str  # why it does not apply, or that it is vacuous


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
    yield BoundRow._fields
    for row in bounds(scenario):
        yield [inert(row.policy), row.bound, row.kind, str(row.applies).lower(), *row[-2:]]


def run_table(run: Run) -> Iterator[Row]:
    numbers = range(1, len(run.scenario.arms) + 1)
    per_arm = [f"{column}_{k}" for k in numbers for column in ("pulls", "mean", "index")]
    yield ["policy", "round", "arm", "reward", "regret", *per_arm]
    for position, trace in enumerate(run.traces):
        name = policy_name(run.scenario, position)
        arms, rewards = trace.arms, trace.rewards
        for rounds in trace.batches():
            pulls = trace.pulls_after(rounds - 1)
            estimates, indices = trace.estimates_and_indices(trace.stats(rounds, pulls))
            outcome = (rounds, arms[rounds - 1], rewards[rounds - 1], trace.regret_after(rounds))
            columns = [[name] * len(rounds), *(column.tolist() for column in outcome)]
            for k in range(len(numbers)):
                columns += [pulls[:, k].tolist(), cells(estimates[:, k]), cells(indices[:, k])]
            yield from zip(*columns, strict=True)


def arms_table(snapshot: Snapshot) -> Iterator[Row]:
    yield ["policy", "round", "arm", "name", "pulls", "mean", "lower", "upper", "index"]
    for each in snapshot.pair:
        state = each.state
        name = policy_name(each.scenario, each.policy)
        worked = [state.lower, state.upper, state.indices]
        if each.concealed:
            worked = [np.full_like(column, np.nan) for column in worked]
        columns = map(cells, (state.estimates, *worked))
        labels = map(inert, each.scenario.arm_labels)
        for arm, row in enumerate(zip(labels, state.pulls.tolist(), *columns, strict=True), 1):
            yield [name, state.round, arm, *row]


def comparison_table(scenario: Scenario, standings: Iterable[Standing]) -> Iterator[Row]:
    yield ["policy", *_STANDING, *_REWARD]
    for position, standing in enumerate(standings):
        yield [policy_name(scenario, position), *_fields(standing, _STANDING + _REWARD)]


def sweep_table(
    result: SweepResult,
    more_names: Sequence[str] = (),
    more: Callable[[int, int], Row] = lambda point, policy: (),
) -> Iterator[Row]:
    """A row for each value and policy. `more` gives a chart's own columns."""
    plan, worst = result.plan, bool(result.plan.sweep.worst_gaps)
    yield ["value", "policy", *_STANDING, *["worst_gap"] * worst, *more_names, *_REWARD]
    for point, policy in np.argwhere(plan.wanted).tolist():
        value, standing = plan.values[point], result.standings[point][policy]
        yield [
            int(value) if plan.parameter.number.whole else value,
            policy_name(result.scenario, policy),
            *_fields(standing, _STANDING),
            *[result.worst_gaps[point, policy].item() if standing else None] * worst,
            *more(point, policy),
            *_fields(standing, _REWARD),
        ]


def _fields(standing: Standing | None, names: Iterable[str]) -> Row:
    values = (getattr(standing, name, math.nan) for name in names)
    return [None if math.isnan(value) else value for value in values]


def check_table(departures: Iterable[Departure]) -> Iterator[Row]:
    yield Departure._fields
    yield from ([*each[:3], " ".join(map(str, each.allowed))] for each in departures)


def of_columns(columns: Mapping[str, Sequence[object]]) -> Iterator[Row]:
    yield [inert(name) for name in columns]
    yield from zip(*columns.values(), strict=True)


def fresh(name: str, taken: Collection[str]) -> str:
    """The name, made different from those taken."""
    return fresh(f"{name}'", taken) if name in taken else name


def bound_column(evaluation: BoundEvaluation) -> str:
    return f"bound:{evaluation.bound.id}" + " (does not apply)" * (not evaluation.applies)


def cells(values: Floats) -> list[float | None]:
    """Numbers for a table, in which NaN is an empty cell."""
    return [None if math.isnan(value) else value for value in values.tolist()]


def write_csv(rows: Iterable[Row], stream: TextIO) -> None:
    csv.writer(stream, lineterminator="\n").writerows(rows)


def as_csv(rows: Iterable[Row]) -> str:
    write_csv(rows, stream := io.StringIO())
    return stream.getvalue()


def policy_name(scenario: Scenario, position: int) -> str:
    return inert(scenario.policy_column[position])


def inert(text: str) -> str:
    """A name that a spreadsheet will show as text, not run as a formula."""
    text = text.replace("\r", "\n")  # the writer quotes only the line ending that it uses itself
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
