"""A card that floats over the window beside a panel, and so takes no room from the plots."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_explorer.widgets.controls import (
    Card,
    Note,
    Scroller,
    embolden,
    on_paper,
    tool_button,
)
from bandit_explorer.widgets.guard import guarded

_WIDTH_LINES = 31
_MOST_HEIGHT_SHARE = 0.7  # This is a share of the window's height.
_MARGIN_PX = 12
_GAP_PX = 6


@guarded
class Popover(Card):
    """A titled card beside `anchor`. It leaves the keys to the window, so a run can be stepped."""

    dismissed = Signal()  # The user has clicked its close button, or pressed Esc.

    def __init__(self, anchor: QWidget) -> None:
        super().__init__()
        self._anchor = anchor
        self.set_chosen(True)
        self.title = Note(self.foregroundRole())
        embolden(self.title)
        self.close_button = tool_button("close", "Close (Esc)", self.dismissed.emit)
        contents = QWidget()
        self._parts = QVBoxLayout(contents)
        self._parts.setContentsMargins(0, 0, 0, 0)
        self._scroller = Scroller(contents)
        on_paper(contents)
        self._head = QHBoxLayout()
        self._head.addWidget(self.title, stretch=1)
        self._head.addWidget(self.close_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(_MARGIN_PX, _GAP_PX, _MARGIN_PX, _MARGIN_PX)
        column.setSpacing(0)
        column.addLayout(self._head)
        column.addWidget(self._scroller, stretch=1)
        # A shortcut works only while its widget is visible.
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self.dismissed)
        self.setParent(anchor.window())
        anchor.installEventFilter(self)

    def add(self, part: QWidget) -> None:
        self._parts.addWidget(part)
        part.show()

    def open(self, title: str) -> None:
        self.title.say(title)
        self.show()
        self.raise_()
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            self.dismissed.emit()
        elif event.type() in (QEvent.Type.Move, QEvent.Type.Resize) and self.isVisible():
            self._place()
        return False

    def _place(self) -> None:
        """Stand to the left of the anchor, or else to its right, with the two feet level."""
        window = self.window()
        corner = window.mapFromGlobal(self._anchor.mapToGlobal(QPoint()))
        anchor = QRect(corner, self._anchor.size())
        width = min(_WIDTH_LINES * self.fontMetrics().height(), window.width())
        contents = self._parts.totalHeightForWidth(width - 2 * _MARGIN_PX)
        wanted = contents + self._head.sizeHint().height() + _GAP_PX + 2 * _MARGIN_PX
        height = min(wanted, round(_MOST_HEIGHT_SHARE * window.height()))
        left = anchor.left() - _GAP_PX - width
        if left < 0:
            left = anchor.right() + _GAP_PX
        left = min(left, window.width() - width)
        foot = min(anchor.bottom(), window.height())
        self.setGeometry(left, max(foot - height, 0), width, height)
