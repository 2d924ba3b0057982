"""The toast: a short remark that the window shows for a moment."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import (
    QPaintEvent,
    QPalette,
)
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QSizePolicy,
)

from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.style import flat_shapes

_MARGIN = 8
_SLACK = 4

# A remark stays for as long as it takes to read, between a shortest and a longest time.
_MS_PER_CHARACTER = 100
_SHORTEST_MS = 2500
_LONGEST_MS = 8000


def reading_ms(text: str) -> int:
    """For how many milliseconds the toast shows a text."""
    return min(max(_MS_PER_CHARACTER * len(text), _SHORTEST_MS), _LONGEST_MS)


@guarded
class Toast(QLabel):
    """A passing remark. It stands in a row that has room to spare, so that it covers nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(_MARGIN, 0, _MARGIN, 0)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setForegroundRole(QPalette.ColorRole.HighlightedText)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self._room: Callable[[], int] = lambda: 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)

    def paintEvent(self, event: QPaintEvent) -> None:
        flat_shapes.paint_on(self, flat_shapes.toast)
        super().paintEvent(event)

    def stand_in(self, row: QHBoxLayout, room: Callable[[], int]) -> None:
        """Move to the start of a row. `room` gives the most width that it may take there."""
        self._room = room
        row.insertWidget(0, self)
        self.hide()

    def say(self, text: str) -> None:
        """Show a text for long enough to read it."""
        room = self._room() - 2 * _MARGIN - _SLACK
        self.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room))
        self.show()
        self._timer.start(reading_ms(text))
        announce(self, text)
