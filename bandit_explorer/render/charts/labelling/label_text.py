"""The words of one label on a plot: how they break into lines, and how they are painted."""

import re
from typing import NamedTuple

from PySide6.QtCore import QRectF

from bandit_explorer.presentation.charts.marks import Form, Mark, Role
from bandit_explorer.render.charts.labelling.labels import LEAST_SIZE, NAME_SIZE, REMARK_SIZE
from bandit_explorer.render.charts.style import draw_sample, text_colour
from bandit_explorer.render.painter import ROOM_SLACK, Painter
from bandit_explorer.render.text_metrics import TextMetrics, at_most

# These lengths and sizes of type are in ems.
NAME_LINE = 1.08
WIDE = 16.0  # A label's lines are wrapped to this width or, if it then has no place, to the next.
NARROW = 9.0
_REMARK_LINE = 0.9
_NOTE_SIZE = 0.8
_VALUE_GAP = 0.55
_SAMPLE_WIDTH = 1.5  # This is for a sample of the mark's line, and the gap after it.
_SPARE_ROOM = 0.1  # With this, a line that fitted when it was wrapped is never elided.

# These marks share a policy's colour, so a sample of their line stands before their name.
_SAMPLED_ROLES = (Role.BAND, Role.QUANTILE, Role.REALISED)
_MOST_LINES = 3  # A name has at most so many, and so has a remark.
_AFTER_CLAUSE = re.compile("(?<=[,:]) ")
_GOOD_BREAK = re.compile(rf"{_AFTER_CLAUSE.pattern}| (?=\()")  # A bracket may also start a line.


class Wording(NamedTuple):
    """What a label says after its name."""

    value: str = ""
    remark: str = ""


class LabelText:
    """A mark's name, value and remark, in a box that has room for them at any stop.

    Args:
        mark: The mark, which gives the colour.
        name: The words that never change.
        resting: The value and the remark while the user points at no stop.
        widest: A value and a remark that are about as long as any.
        room: The width in ems to which lines are wrapped.
        is_note: Whether it remarks on a point, in lighter type than a curve's name has.

    Attributes:
        width: The box's width in pixels.
        height: The box's height.
        resting_width: The part of the width that the resting words fill.
    """

    def __init__(
        self,
        mark: Mark,
        name: str,
        resting: Wording,
        widest: Wording,
        metrics: TextMetrics,
        *,
        room: float,
        is_note: bool = False,
    ) -> None:
        em = metrics.em
        self.mark = mark
        self.resting = resting
        self._metrics = metrics
        self._size = _NOTE_SIZE if is_note else NAME_SIZE
        self._bold = not is_note and not mark.is_ghost
        # A setting such as "f(t) = 1 + t²" stays on one line, as a word does.
        parts = _GOOD_BREAK.split(name, maxsplit=1)
        unbroken = [parts[-1]] if " = " in parts[-1] else []
        longest_word = max(map(self._name_width, name.split(" ") + unbroken))
        self._room = min(max(room * em, longest_word + ROOM_SLACK), WIDE * em)
        self._indent = _SAMPLE_WIDTH * em if _has_sample(mark, metrics, is_note=is_note) else 0.0

        value_width = max(metrics.width(words.value, NAME_SIZE) for words in (resting, widest))
        self._names = self._name_lines(name, value_width)
        self._name_widths = [min(self._name_width(line), self._room) for line in self._names]
        self._value_x = self._name_widths[-1] + _VALUE_GAP * em
        self._has_value_line = value_width > 0 and self._value_x + value_width > self._room
        if self._has_value_line:
            self._value_x = 0
        self._remark_lines = max(len(self._remarks(words)) for words in (resting, widest))

        self.resting_width = self._width_of(resting)
        self.width = max(self.resting_width, self._width_of(widest))
        name_lines = len(self._names) + self._has_value_line
        self.height = (NAME_LINE * name_lines + _REMARK_LINE * self._remark_lines) * em

    def _name_width(self, line: str) -> float:
        return self._metrics.width(line, self._size, self._bold)

    def _name_lines(self, name: str, value_width: float) -> list[str]:
        """A name's lines. It breaks after a clause rather than leave its value on a line alone."""
        lines = self._wrapped(name, self._size, bold=self._bold)
        room = self._room - value_width - _VALUE_GAP * self._metrics.em
        if len(lines) == 1 and value_width and self._name_width(name) > room:
            halves = _AFTER_CLAUSE.split(name, maxsplit=1)
            if self._name_width(halves[-1]) <= room:
                return halves
        return lines

    def _wrapped(self, text: str, size: float, *, bold: bool = False) -> list[str]:
        """A text's lines. They break at a good place, if that takes no more lines."""
        wrapped = self._metrics.wrapped
        lines = wrapped(text, self._room, size, bold=bold)
        if len(lines) > 1:
            halves = _GOOD_BREAK.split(text, maxsplit=1)
            apart = [line for half in halves for line in wrapped(half, self._room, size, bold=bold)]
            if len(apart) == len(lines):
                lines = apart
        return at_most(lines, _MOST_LINES)

    def _remarks(self, words: Wording) -> list[str]:
        return self._wrapped(words.remark, REMARK_SIZE) if words.remark else []

    def _width_of(self, words: Wording) -> float:
        metrics = self._metrics
        widths = [
            min(metrics.width(line, REMARK_SIZE), self._room) for line in self._remarks(words)
        ]
        if words.value:
            widths.append(self._value_x + metrics.width(words.value, NAME_SIZE))
        return self._indent + max(widths + self._name_widths) + _SPARE_ROOM * metrics.em

    def draw(
        self, painter: Painter, box: QRectF, words: Wording, *, backing: str, at_foot: bool = False
    ) -> None:
        """Paint the label from the top of its box or, if `at_foot`, down to the box's foot."""
        theme, em = painter.theme, painter.em
        mark = self.mark
        colour = text_colour(mark, painter)
        remarks = at_most(self._remarks(words), self._remark_lines)
        has_value_line = self._has_value_line and bool(words.value)
        y = box.top() + NAME_LINE * em / 2
        if at_foot:
            used = NAME_LINE * (len(self._names) + has_value_line) + _REMARK_LINE * len(remarks)
            y += self.height - used * em

        def write(x: float, y: float, text: str, colour: str, size: float, bold: bool) -> None:
            left = box.left() + self._indent + x
            room = box.right() - left
            painter.text(
                left, y, text, colour, size, bold=bold, room=room, least=LEAST_SIZE, backing=backing
            )

        if self._indent:
            draw_sample(painter, mark, box.left(), y, self._indent)
        for row, line in enumerate(self._names):
            write(0, y + row * NAME_LINE * em, line, colour, self._size, self._bold)
        y += (len(self._names) - 1 + has_value_line) * NAME_LINE * em
        if words.value:
            value_colour = colour if mark.is_faded or mark.is_ghost else theme.ink
            write(self._value_x, y, words.value, value_colour, NAME_SIZE, False)
        y += (NAME_LINE + _REMARK_LINE) * em / 2
        remark_colour = colour if mark.is_faded else theme.muted
        for row, line in enumerate(remarks):
            write(0, y + row * _REMARK_LINE * em, line, remark_colour, REMARK_SIZE, False)


def _has_sample(mark: Mark, metrics: TextMetrics, *, is_note: bool) -> bool:
    """Whether a piece of the mark's line must stand before its name, since colour will not do."""
    if mark.role == Role.TRUTH:  # Its arm's estimate runs close by, in the same colour.
        return True
    if is_note or mark.form == Form.UPRIGHT:
        return False
    if mark.is_ghost and metrics.parts.medium == "figure":  # A figure's reader saw no edit.
        return True
    return metrics.theme.name == "print" or mark.role in _SAMPLED_ROLES
