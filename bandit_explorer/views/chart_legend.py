"""A chart's legend. It is also the readout: each entry carries its value at one round."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QSizeF

from bandit_explorer.core.charts import Chart, Series
from bandit_explorer.core.typed_numbers import brief
from bandit_explorer.views.chart_style import style_of
from bandit_explorer.views.ink import Ink, Look

_SIZE, _TAG_SIZE = 0.9, 0.76
_ROW, _SAMPLE, _VALUE, _GUTTER = 1.2, 2.2, 3.6, 1.2  # in ems
_VACUOUS = ", vacuous"

Entry = Series | str  # a series, or a line of plain words


def _more(count: int, thing: str) -> list[str]:
    return [f"and {count} more {thing}{'s' * (count > 1)}"] if count else []


class Legend:
    """Entries in as many columns as fit; those that would crowd the plot out are only counted."""

    def __init__(self, chart: Chart, selected: int, size: QSizeF, look: Look) -> None:
        em, self._chart, self._look = look.em, chart, look
        width, around = size.width() - 1.8 * em, (_SAMPLE + _VALUE + _GUTTER) * em
        most_rows = max(
            4, int(0.38 * size.height() / (_ROW * em)), int((size.height() / em - 16) / _ROW)
        )
        widest = max(map(self._text_width, [*chart.curves, *chart.bounds]), default=em)
        self._columns = max(1, int((width + _GUTTER * em) / (widest + around)))
        if len(chart.curves) > self._columns * most_rows and not chart.bounds:
            self._columns = max(self._columns, int(width / (11 * em)))
        pitch = min((width + _GUTTER * em) / self._columns, widest + around + 2 * em)
        self._room = min(pitch - around, widest) if self._columns > 1 else pitch - around

        entries = self._entries(selected, self._columns * most_rows)
        per_column = math.ceil(sum(map(self._rows, entries)) / self._columns)
        self._places: list[tuple[Entry, float, float]] = []
        column = row = deepest = 0
        for entry in entries:
            # A heading never stays behind at the foot of a column.
            if row + isinstance(entry, str) >= max(per_column, 1) and column < self._columns - 1:
                column, row = column + 1, 0
            self._places.append((entry, 0.9 * em + column * pitch, (2.7 + row * _ROW) * em))
            row += self._rows(entry)
            deepest = max(deepest, row)
        self.bottom = (2.7 + (deepest - 0.5) * _ROW) * em

    def _entries(self, selected: int, most_rows: int) -> list[Entry]:
        chart = self._chart

        def rank(series: Series) -> int:
            own = series.role == "policy" and series.position == selected
            return 0 if own else {"bound": 1, "realised": 3}.get(series.role, 2)

        kept = sorted([*chart.curves, *chart.bounds], key=rank)
        del kept[most_rows:]
        while True:
            entries: list[Entry] = [series for series in chart.curves if series in kept]
            bounds = [series for series in chart.bounds if series in kept]
            entries += _more(len(chart.curves) - len(entries), "curve")
            entries += [chart.bounds_heading] * bool(bounds and chart.bounds_heading) + bounds
            entries += _more(len(chart.bounds) - len(bounds), "bound")
            if sum(map(self._rows, entries)) <= most_rows:
                return entries
            kept.pop()

    def _text_width(self, series: Series) -> float:
        tag = series.tag + _VACUOUS * self._chart.can_be_vacuous(series)
        width = self._look.width
        return width(series.label, _SIZE) + (width(f"  {tag}", _TAG_SIZE) if tag else 0)

    def _rows(self, entry: Entry) -> int:
        if isinstance(entry, str) or not entry.tag:
            return 1
        return 2 if self._text_width(entry) > self._room + 1 else 1

    def draw_names(self, ink: Ink) -> None:
        theme, em = ink.theme, ink.em
        for entry, x, y in self._places:
            if isinstance(entry, str):
                room = self._room + (_SAMPLE + _VALUE) * em
                ink.text(x, y + 0.08 * em, entry, theme.muted, _TAG_SIZE, room=room)
                continue
            style, left = style_of(entry, ink), x + _SAMPLE * em
            if style.weight:
                ink.line(QLineF(x, y, left - 0.4 * em, y), style.colour, style.weight, style.dashes)
            if style.shape:
                ink.marker(x + 0.9 * em, y, style.shape, 0.32 * em, style.colour)
            ink.text(left, y, entry.label, theme.ink, _SIZE, room=self._room + 1)

    def draw_values(self, ink: Ink, rounds: int) -> None:
        """Each value after so many rounds; and a bound's tag, which says if it is vacuous then."""
        chart, theme, em = self._chart, ink.theme, ink.em
        now, horizon = np.array([rounds]), np.array([chart.horizon])
        for series, x, y in self._places:
            if isinstance(series, str):
                continue
            when, left = horizon if series.horizon_only else now, x + _SAMPLE * em
            text, bold = brief(chart.readings(series, when)[0]), series.verdict is None
            size = _SIZE * min(1, (_VALUE - 0.2) * em / ink.width(text, _SIZE, bold))
            if self._columns > 1:  # close to its own name, and far from the next column's
                ink.text(left + self._room + 0.6 * em, y, text, theme.ink, size, bold=bold)
            else:
                right = left + self._room + _VALUE * em
                ink.text(right, y, text, theme.ink, size, "right", bold=bold)
            tag = series.tag + _VACUOUS * chart.is_vacuous(series, int(when[0]))
            if self._rows(series) == 2:
                room = self._room + _VALUE * em
                ink.text(left, y + 1.1 * em, tag, theme.muted, _TAG_SIZE, room=room)
            elif tag:
                left += ink.width(series.label, _SIZE)
                ink.text(left, y + 0.05 * em, f"  {tag}", theme.muted, _TAG_SIZE)
