"""The head of a chart: its title, its subtitle, and the note beneath them."""

from collections.abc import Sequence

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.notes import ALL_FORCED, NONE_FORCED
from bandit_explorer.presentation.view import notation
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics

# Lengths and sizes of type are in ems.
LEFT_MARGIN = 0.9  # All of a chart's text starts this far from its left edge.
_TITLE_ROW = 2.0
_UNTITLED_ROW = 0.4  # Without a title, only this margin stays.
_TITLE_SIZE = 1.1
_TITLE_MIDDLE = 1.1
_SUBTITLE_SIZE = 0.95
_SUBTITLE_LEAST_SIZE = 0.7
_SUBTITLE_MIDDLE = 1.16  # Its smaller type then shares the title's baseline.
_SUBTITLE_RIGHT_MARGIN = 0.3
_NOTE_SIZE = 0.78
_NOTE_LINE = 0.95
_NOTE_FIRST_MIDDLE = 0.25  # This is measured from the foot of the title's row.
_NOTE_MARGINS = 1.5

_MOST_NOTE_LINES = 3
_MOST_SETTING_LINES = 2


def draw_title(painter: Painter, width: float, title: str, subtitle: str, *, hovered: bool) -> None:
    """Draw the title's row across `width`. The subtitle stands out while a stop is `hovered`."""
    if not painter.parts.title:
        return
    em, theme = painter.em, painter.theme
    left = LEFT_MARGIN * em
    left += painter.text(left, _TITLE_MIDDLE * em, title, theme.ink, _TITLE_SIZE, bold=True)
    painter.text(
        left,
        _SUBTITLE_MIDDLE * em,
        f" {subtitle}",
        theme.accent if hovered else theme.muted,
        _SUBTITLE_SIZE,
        room=width - left - _SUBTITLE_RIGHT_MARGIN * em,
        least=_SUBTITLE_LEAST_SIZE,
    )


def note_lines(chart: Chart, metrics: TextMetrics, width: float) -> list[str]:
    """The lines of the note under the title, for a chart of this width."""
    room = width - _NOTE_MARGINS * metrics.em
    return _setting_lines(chart, metrics, room) + _explaining_lines(chart, metrics, room)


def _setting_lines(chart: Chart, metrics: TextMetrics, room: float) -> list[str]:
    """What a figure is of. The policies' settings are left out if they would take many lines."""
    if metrics.parts.medium != "figure" or not metrics.parts.title:
        return []
    phrases = [notation.said(phrase, chart.view.notation) for phrase in chart.setting]
    lines = phrases[:1]
    for phrase in phrases[1:]:
        longer = f"{lines[-1]}. {phrase}"
        if metrics.width(longer, _NOTE_SIZE) <= room:
            lines[-1] = longer
        else:
            lines.append(phrase)
    if len(lines) > _MOST_SETTING_LINES:
        lines = phrases[:1]
    return [line for line in lines if metrics.width(line, _NOTE_SIZE) <= room]


def _explaining_lines(chart: Chart, metrics: TextMetrics, room: float) -> list[str]:
    if not metrics.parts.legend:
        return []
    # If all the policies start alike, that explains no difference between their curves. Only a
    # figure says it then, since it has no other place that does.
    is_said_elsewhere = metrics.parts.medium != "figure" and chart.note in (ALL_FORCED, NONE_FORCED)
    sentences = [chart.note] if chart.note and not is_said_elsewhere else []
    # In the window, the bars under the chart say whose the bounds are.
    if chart.bounds and chart.bounds_heading and metrics.parts.medium != "window":
        sentences.append(chart.bounds_heading)
    run_on = metrics.wrapped(". ".join(sentences), room, _NOTE_SIZE)
    apart = [line for text in sentences for line in metrics.wrapped(text, room, _NOTE_SIZE)]
    # Each sentence starts a line of its own, if that takes no more lines.
    lines = apart if len(apart) == len(run_on) else run_on
    return [line for line in lines[:_MOST_NOTE_LINES] if line]


def head_height(metrics: TextMetrics, note: Sequence[str]) -> float:
    """The height of the title's row and the note's lines together, in pixels."""
    return _title_height(metrics) + _NOTE_LINE * metrics.em * len(note)


def draw_note(painter: Painter, note: Sequence[str]) -> None:
    em = painter.em
    for row, line in enumerate(note):
        middle = _title_height(painter) + (_NOTE_FIRST_MIDDLE + _NOTE_LINE * row) * em
        painter.text(LEFT_MARGIN * em, middle, line, painter.theme.muted, _NOTE_SIZE)


def _title_height(metrics: TextMetrics) -> float:
    return (_TITLE_ROW if metrics.parts.title else _UNTITLED_ROW) * metrics.em
