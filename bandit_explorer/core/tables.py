"""Results as rows, and rows as CSV."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TextIO

from bandit_explorer.core.arrays import Floats
from bandit_explorer.core.bounds import assess
from bandit_explorer.core.policies import Policy
from bandit_explorer.core.scenario import Scenario
from bandit_explorer.core.simulation import Run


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
    for policy in scenario.policies:
        for verdict in assess(scenario, policy):
            reason = verdict.objection
            if verdict.applies and verdict.vacuous:
                reason = f"vacuous: above the trivial ceiling of {verdict.ceiling:g}"
            value = verdict.at_horizon if verdict.applies else None
            bound = verdict.bound
            rows.append(
                BoundRow(_name(policy), bound.id, bound.kind.value, verdict.applies, value, reason)
            )
    return rows


def bounds_table(scenario: Scenario) -> Iterator[Sequence[object]]:
    yield BoundRow._fields
    for row in bounds(scenario):
        yield [_inert(row.policy), row.bound, row.kind, str(row.applies).lower(), *row[-2:]]


def run_table(run: Run) -> Iterator[Sequence[object]]:
    numbers = range(1, len(run.scenario.arms) + 1)
    per_arm = [f"{column}_{k}" for k in numbers for column in ("pulls", "mean", "index")]
    yield ["policy", "round", "arm", "reward", "regret", *per_arm]
    for trace in run.traces:
        name, arms, rewards = _inert(_name(trace.policy)), trace.arms, trace.rewards
        for rounds in trace.batches():
            pulls = trace.pulls_after(rounds - 1)
            estimates, indices = trace.estimates_and_indices(trace.evidence(rounds, pulls))
            outcome = (rounds, arms[rounds - 1], rewards[rounds - 1], trace.regret_after(rounds))
            columns = [[name] * len(rounds), *(column.tolist() for column in outcome)]
            for k in range(len(numbers)):
                columns += [pulls[:, k].tolist(), cells(estimates[:, k]), cells(indices[:, k])]
            yield from zip(*columns, strict=True)


def cells(values: Floats) -> list[float | None]:
    """Numbers for a table, in which NaN is an empty cell."""
    return [None if math.isnan(value) else value for value in values.tolist()]


def write_csv(rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    csv.writer(stream, lineterminator="\n").writerows(rows)


def _name(policy: Policy) -> str:
    return policy.name or policy.kind


def _inert(text: str) -> str:
    """A name that a spreadsheet will show as text, not run as a formula."""
    text = text.replace("\r", "\n")  # the writer quotes only the line ending that it uses itself
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
