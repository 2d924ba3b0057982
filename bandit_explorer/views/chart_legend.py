"""A chart's legend. It is also the readout: each entry carries its value at one round."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QSizeF

from bandit_explorer.core.charts import Chart, Series
from bandit_explorer.core.typed_numbers import brief
from bandit_explorer.views.chart_style import style_of
from bandit_explorer.views.ink import Ink, Look

_SIZE, _TAG_SIZE = 0.9, 0.76
_ROW, _SAMPLE, _VALUE = 1.25, 2.2, 3.6  # in ems


class Legend:
    """Entries in as many columns as fit; those that would crowd the plot out are only counted."""

    def __init__(self, chart: Chart, selected: int, size: QSizeF, look: Look) -> None:
        em, self._chart, self._look = look.em, chart, look
        self._left, self._top = 0.9 * em, 2.75 * em
        width, everything = size.width() - 1.8 * em, [*chart.curves, *chart.bounds]
        most_rows = max(3, int(0.36 * size.height() / (_ROW * em)))
        natural = max((self._text_width(series) for series in everything), default=em)
        natural += (_SAMPLE + _VALUE + 1.2) * em
        columns = max(1, int((width + 1.2 * em) / natural))
        if len(everything) > columns * most_rows and not chart.bounds:
            columns = max(columns, int(width / (11 * em)))
        self._pitch = min((width + 1.2 * em) / columns, natural + 2 * em)
        self._room = self._pitch - (_SAMPLE + _VALUE + 1.2) * em

        def importance(series: Series) -> tuple[bool, bool]:
            own = series.role == "policy" and series.position == selected
            own |= series.role == "bound"
            return not own, series.role == "realised"

        ranked = sorted([*chart.bounds, *chart.curves], key=importance)
        count = len(ranked)
        while sum(map(self._rows, ranked[:count])) + (count < len(ranked)) > columns * most_rows:
            count -= 1
        shown = [series for series in everything if series in ranked[:count]]
        self._left_out = len(everything) - count
        per_column = math.ceil((sum(map(self._rows, shown)) + bool(self._left_out)) / columns)
        self._places: list[tuple[Series | None, float, float]] = []
        column = row = deepest = 0
        for entry in [*shown, *[None] * bool(self._left_out)]:
            if row >= per_column and column < columns - 1:
                column, row = column + 1, 0
            x, y = self._left + column * self._pitch, self._top + row * _ROW * em
            self._places.append((entry, x, y))
            row += self._rows(entry) if entry else 1
            deepest = max(deepest, row)
        self.bottom = self._top + (deepest - 0.5) * _ROW * em

    def _text_width(self, series: Series) -> float:
        tag = self._look.width(f"  {series.tag}", _TAG_SIZE) if series.tag else 0
        return self._look.width(series.label, _SIZE) + tag

    def _rows(self, series: Series) -> int:
        return 2 if series.tag and self._text_width(series) > self._room + 1 else 1

    def draw_names(self, ink: Ink) -> None:
        theme, em = ink.theme, ink.em
        for series, x, y in self._places:
            left = x + _SAMPLE * em
            if series is None:
                ink.text(left, y, f"and {self._left_out} more", theme.muted, _SIZE)
                continue
            style = style_of(series, ink)
            if style.weight:
                ink.line(QLineF(x, y, left - 0.4 * em, y), style.colour, style.weight, style.dashes)
            if style.shape:
                ink.marker(x + 0.9 * em, y, style.shape, 0.32 * em, style.colour)
            width = ink.text(left, y, series.label, theme.ink, _SIZE, room=self._room + 1)
            if self._rows(series) == 2:
                room = self._room + _VALUE * em
                ink.text(left, y + 1.1 * em, series.tag, theme.muted, _TAG_SIZE, room=room)
            elif series.tag:
                ink.text(left + width, y + 0.05 * em, f"  {series.tag}", theme.muted, _TAG_SIZE)

    def draw_values(self, ink: Ink, rounds: int) -> None:
        now, horizon = np.array([rounds]), np.array([self._chart.horizon])
        for series, x, y in self._places:
            if series is not None:
                value = self._chart.readings(series, horizon if series.horizon_only else now)[0]
                text, bold = brief(value), series.verdict is None
                size = _SIZE * min(1, (_VALUE - 0.2) * ink.em / ink.width(text, _SIZE, bold))
                right = x + self._pitch - 1.2 * ink.em
                ink.text(right, y, text, ink.theme.ink, size, "right", bold=bold)
