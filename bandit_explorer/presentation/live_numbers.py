"""The numbers on show that a page's maths can quote, as in `\\live{curve 2}`."""

import re
from collections.abc import Iterable
from functools import cache, partial

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.registry import chart_of, overlay_of
from bandit_explorer.presentation.view.snapshot import Snapshot

NAMES = re.compile(r"round|(curve|step) ([1-9]\d{0,2})")
UNKNOWN = "?"


def live_numbers(snapshot: Snapshot, names: Iterable[str]) -> dict[str, str]:
    """Each name's number as text, or `UNKNOWN` if the snapshot has no such number.

    Args:
        snapshot: What is on show.
        names: Each is "round"; "curve N", for a curve's reading; or "step N", for a term of the
            proof's chain.
    """
    get_chart = cache(partial(chart_of, snapshot))  # The chart is made once, and only if needed.

    def number(name: str) -> str:
        match = NAMES.fullmatch(name)
        if match is None:
            return UNKNOWN
        if name == "round":
            return f"{snapshot.cursor.round:,}"
        kind, index = match[1], int(match[2]) - 1
        if kind == "step":
            return _chain_term(snapshot, index)
        return _curve_reading(get_chart(), snapshot, index)

    return {name: number(name) for name in names}


def _chain_term(snapshot: Snapshot, index: int) -> str:
    formula = overlay_of(snapshot).formula
    if formula is None or index >= len(formula.numbers):
        return UNKNOWN
    return list(formula.numbers.values())[index]


def _curve_reading(chart: Chart, snapshot: Snapshot, index: int) -> str:
    if index >= len(chart.numbered):
        return UNKNOWN
    value, _ = chart.readout(chart.numbered[index], chart.stop_read(snapshot, None))
    first_number = value.partition(" ")[0]  # An error, as in "12 ± 3", is left out.
    return first_number if first_number else UNKNOWN
