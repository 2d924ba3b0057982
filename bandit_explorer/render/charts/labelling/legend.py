"""A chart's legend, for when its marks cannot all be labelled on the plot."""

import math
from typing import NamedTuple

from PySide6.QtCore import QRectF

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Mark, Role, Stop
from bandit_explorer.presentation.view import notation
from bandit_explorer.render.charts.labelling.labels import (
    NAME_SIZE,
    short_warning_in,
    shown_remark,
    shown_value,
)
from bandit_explorer.render.charts.style import draw_sample
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics

# Lengths and sizes of type are in ems.
_REMARK_SIZE = 0.76
_REMARK_LEAST_SIZE = 0.66
_REMARK_DROP = 0.05  # A remark is lowered this much, to share its name's baseline.
_COUNT_DROP = 0.08  # So is a count of marks that are left out.
_SECOND_ROW_DROP = 1.05
_ROW = 1.15
_SAMPLE = 2.2  # The sample of a mark's line and the gap after it take this width.
_GUTTER = 1.2
_MOST_EXTRA_GUTTER = 2
_VALUE_PADDING = 0.5
_VALUE_GAP = 0.6  # In several columns, a value starts this far after the room for names.
_NAME_TO_VALUE = 0.8  # In one column, a long name may come this close to its value.
_SHORTEST_NAME_ROOM = 4.5  # Names are elided down to this, if that makes room for more curves.

_FEWEST_ROWS = 3
_SHORT_LIST = 6  # So few marks each get a row, even if that makes the legend taller than its box.
# Where there is no room for all marks, those with the highest number are left out first.
_SELECTED_RANK = 0
_USUAL_RANK = 2
_RANKS = {Role.BOUND: 1, Role.QUANTILE: 1, Role.BAND: 3, Role.RUN: 3, Role.REALISED: 4}
_BOLD_ROLES = (Role.POLICY, Role.ARM, Role.REALISED, Role.MEASURED, Role.CLASS)

_Entry = Mark | str  # An entry is a mark, or a line of plain words.


class _Placed(NamedTuple):
    entry: _Entry
    left: float
    middle: float


class Legend:
    """The legend of some `marks` of a chart, in as many columns as fit.

    Marks that would overflow are only counted. An entry has a sample of its line, its name, its
    remark and its value. The remark takes a second row if it must. `bottom` is the height at which
    the legend ends.
    """

    def __init__(self, chart: Chart, marks: list[Mark], box: QRectF, metrics: TextMetrics) -> None:
        em = metrics.em
        self._chart = chart
        self.marks = marks
        self._metrics = metrics
        self._widest_values: dict[Mark, str] = {}
        self._widest_remarks: dict[Mark, str] = {}
        for mark in self.marks:
            value, remark = chart.widest_readouts[mark]
            self._widest_remarks[mark] = shown_remark(remark, metrics)
            self._widest_values[mark] = shown_value(value, chart, metrics)
        widest_value = max(map(self._value_width, self.marks), default=0)
        self._value_room = widest_value + _VALUE_PADDING * em
        most_rows = max(_FEWEST_ROWS, int(box.height() / (_ROW * em)))
        if len(marks) <= _SHORT_LIST:
            most_rows = max(most_rows, len(marks))
        self._columns, self._pitch, self._name_room = self._divide(box.width(), most_rows)

        # Remarks lose their second rows before any mark is left out.
        capacity = self._columns * most_rows
        rows_wanted = sum(2 if self._overflows(mark) else 1 for mark in self.marks)
        self._allows_second_rows = rows_wanted < capacity
        entries = self._entries(capacity)
        self._placed, rows_used = self._place(entries, box)
        self.bottom = box.top() + rows_used * _ROW * em

    def _divide(self, width: float, most_rows: int) -> tuple[int, float, float]:
        """The number of columns in a width, the distance between them, and the room for a name."""
        em = self._metrics.em
        besides_name = (_SAMPLE + _GUTTER) * em + self._value_room
        widest_name = max(map(self._name_and_remark_width, self.marks), default=em)
        columns = max(1, int((width + _GUTTER * em) / (widest_name + besides_name)))
        has_bounds = any(mark.evaluation for mark in self.marks)
        if len(self.marks) > columns * most_rows and not has_bounds:
            columns = max(columns, int(width / (besides_name + _SHORTEST_NAME_ROOM * em)))
        most_pitch = widest_name + besides_name + _MOST_EXTRA_GUTTER * em
        pitch = min((width + _GUTTER * em) / columns, most_pitch)
        name_room = pitch - besides_name
        if columns > 1:
            name_room = min(name_room, widest_name)
        return columns, pitch, name_room

    def _place(self, entries: list[_Entry], box: QRectF) -> tuple[list[_Placed], int]:
        """The entries in columns of about equal length, and the rows of the longest."""
        rows_per_column = max(math.ceil(sum(map(self._rows, entries)) / self._columns), 1)
        placed = []
        column = row = longest = 0
        for entry in entries:
            if row >= rows_per_column and column < self._columns - 1:
                column += 1
                row = 0
            left = box.left() + column * self._pitch
            middle = box.top() + (row + 0.5) * _ROW * self._metrics.em
            placed.append(_Placed(entry, left, middle))
            row += self._rows(entry)
            longest = max(longest, row)
        return placed, longest

    def _entries(self, most_rows: int) -> list[_Entry]:
        """As many marks as fit in so many rows, with a count of those that are left out."""
        chart = self._chart
        curves = [mark for mark in self.marks if mark not in chart.bounds]
        bounds = [mark for mark in self.marks if mark in chart.bounds]
        kept = sorted(self.marks, key=self._rank)[:most_rows]
        while True:
            entries = _listed(curves, kept, "curve") + _listed(bounds, kept, "bound")
            if sum(map(self._rows, entries)) <= most_rows:
                return entries
            kept.pop()

    def _rank(self, mark: Mark) -> int:
        is_selected = mark.role == Role.POLICY and mark.position == self._chart.view.policy
        if is_selected or mark.role == Role.CLASS:
            return _SELECTED_RANK
        return _RANKS.get(mark.role, _USUAL_RANK)

    def _value_width(self, mark: Mark) -> float:
        return self._metrics.width(self._widest_values[mark], NAME_SIZE, bold=True)

    def _name_and_remark_width(self, mark: Mark) -> float:
        width = self._metrics.width(mark.label, NAME_SIZE)
        if remark := self._widest_remarks[mark]:
            width += self._metrics.width(f"  {remark}", _REMARK_SIZE)
        return width

    def _room_for(self, mark: Mark) -> float:
        """The room for a name and its remark. In one column, a short value leaves them more."""
        if self._columns > 1:
            return self._name_room
        needed = self._value_width(mark) + _NAME_TO_VALUE * self._metrics.em
        return self._name_room + max(self._value_room - needed, 0)

    def _overflows(self, mark: Mark) -> bool:
        """Whether a mark has a remark that does not fit beside its name."""
        if not self._widest_remarks[mark]:
            return False
        return self._name_and_remark_width(mark) > self._room_for(mark) + 1

    def _rows(self, entry: _Entry) -> int:
        if isinstance(entry, Mark) and self._allows_second_rows and self._overflows(entry):
            return 2
        return 1

    def mark_at(self, x: float, y: float) -> Mark | None:
        em = self._metrics.em
        width = _SAMPLE * em + self._name_room + self._value_room
        for entry, left, middle in self._placed:
            is_hit = 0 <= x - left <= width and abs(y - middle) <= _ROW * em / 2
            if is_hit and isinstance(entry, Mark):
                return entry
        return None

    def draw_names(self, painter: Painter) -> None:
        theme, em = painter.theme, painter.em
        for entry, left, y in self._placed:
            if isinstance(entry, str):
                room = self._name_room + _SAMPLE * em + self._value_room
                painter.text(
                    left, y + _COUNT_DROP * em, entry, theme.muted, _REMARK_SIZE, room=room
                )
                continue
            draw_sample(painter, entry, left, y, _SAMPLE * em)
            name_x = left + _SAMPLE * em
            room = self._room_for(entry) + 1
            painter.text(name_x, y, entry.label, theme.ink, NAME_SIZE, room=room)

    def draw_values(self, painter: Painter, read: Stop) -> None:
        for entry, left, y in self._placed:
            if isinstance(entry, Mark):
                value, remark = self._chart.readout(entry, read)
                value = shown_value(value, self._chart, painter)
                remark = notation.said(shown_remark(remark, painter), self._chart.view.notation)
                name_x = left + _SAMPLE * painter.em
                self._draw_value(painter, entry, value, name_x, y)
                self._draw_remark(painter, entry, remark, name_x, y)

    def _draw_value(
        self, painter: Painter, mark: Mark, value: str, name_x: float, y: float
    ) -> None:
        ink, em = painter.theme.ink, painter.em
        bold = mark.role in _BOLD_ROLES
        # A value that is wider than the layout foresaw shrinks to fit.
        full_width = max(painter.width(value, NAME_SIZE, bold), 1)
        size = NAME_SIZE * min(1, (self._value_room - 0.2 * em) / full_width)
        name_end = name_x + self._name_room
        if self._columns > 1:  # It then stands close to its own name, and far from the next.
            painter.text(name_end + _VALUE_GAP * em, y, value, ink, size, bold=bold)
        else:
            painter.text(name_end + self._value_room, y, value, ink, size, "right", bold=bold)

    def _draw_remark(
        self, painter: Painter, mark: Mark, remark: str, name_x: float, y: float
    ) -> None:
        muted, em = painter.theme.muted, painter.em
        if self._rows(mark) == 2:
            room = self._name_room + self._value_room
            y += _SECOND_ROW_DROP * em
            painter.text(
                name_x, y, remark, muted, _REMARK_SIZE, room=room, least=_REMARK_LEAST_SIZE
            )
        elif remark:
            name_width = painter.width(mark.label, NAME_SIZE)
            # The remark may reach halfway into the gap before the value.
            room = self._room_for(mark) + _NAME_TO_VALUE / 2 * em - name_width
            if painter.width(f"  {remark}", _REMARK_SIZE) > room:
                remark = _gist(remark)
            if painter.width(f"  {remark}", _REMARK_SIZE) > room and not short_warning_in(remark):
                return  # A stump of a remark says nothing.
            y += _REMARK_DROP * em
            painter.text(name_x + name_width, y, f"  {remark}", muted, _REMARK_SIZE, room=room)


def _listed(marks: list[Mark], kept: list[Mark], noun: str) -> list[_Entry]:
    """Those of the marks that are kept, and then a line that counts the others, if any."""
    entries: list[_Entry] = [mark for mark in marks if mark in kept]
    left_out = len(marks) - len(entries)
    if left_out == 1:
        entries.append(f"and 1 more {noun}")
    elif left_out > 1:
        entries.append(f"and {left_out} more {noun}s")
    return entries


def _gist(remark: str) -> str:
    """The part of a remark to keep where there is no room for all: its warning or first clause."""
    if warning := short_warning_in(remark):
        return warning
    return remark.partition(", ")[0]
