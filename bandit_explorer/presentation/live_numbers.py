"""The numbers on show that a page's maths can quote, as in `\\live{curve 2}`."""

import re
from collections.abc import Iterable
from functools import cache, partial

from bandit_explorer.presentation.charts.registry import chart_of, overlay_of
from bandit_explorer.presentation.view.snapshot import Snapshot

NAMES = re.compile(r"round|(curve|step) ([1-9]\d{0,2})")
UNKNOWN = "?"


def live_numbers(snapshot: Snapshot, names: Iterable[str]) -> dict[str, str]:
    """Each name's number as text: the round, a curve's reading, or a term of the proof's chain."""
    chart = cache(partial(chart_of, snapshot))

    def number(name: str) -> str:
        if not (match := NAMES.fullmatch(name)):
            return UNKNOWN
        if not match[1]:
            return f"{snapshot.cursor.round:,}"
        place = int(match[2]) - 1
        if match[1] == "step":
            formula = overlay_of(snapshot).formula
            values = list(formula.numbers.values())[place:] if formula else []
        else:
            stop, marks = chart().stop_read(snapshot, None), chart().numbered[place:][:1]
            values = [chart().readout(mark, stop)[0].partition(" ")[0] for mark in marks]
        return values[0] if values and values[0] else UNKNOWN

    return {name: number(name) for name in names}
