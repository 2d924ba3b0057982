"""Small widgets that the panels share."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QRect, QSize, Qt, QTimer
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QIcon,
    QIconEngine,
    QMouseEvent,
    QPainter,
    QPalette,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QProxyStyle,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QToolButton,
    QWidget,
)

from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.intervals import INTERVALS

PaletteRole = QPalette.ColorRole
Role = PaletteRole
SEPARATOR = ("", None)  # among a dropdown's items
ERROR, CAUTION, MUTED = (
    PaletteRole.BrightText,
    PaletteRole.LinkVisited,
    PaletteRole.PlaceholderText,
)  # see Theme.palette


@cache
def load_icons() -> Callable[..., QIcon]:
    """Load the icon font. Until then, icons are blank.

    `qtawesome.icon` would load twelve fonts, and on Windows install them for the user. A font
    whose folder is named is only read.
    """
    import qtawesome

    folder = Path(qtawesome.__file__).with_name("fonts")
    (font,), (names,) = (folder.glob(f"materialdesignicons6-*.{end}") for end in ("ttf", "json"))
    maker: Callable[..., QIcon] = qtawesome.IconicFont(("mdi6", font.name, names.name, folder)).icon
    return maker


@guarded
class _GlyphIcon(QIconEngine):
    """A glyph in the text colour of the moment, so that icons follow the theme."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size.expandedTo(QSize(2, 2)))  # a squeezed button asks for none at all
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as qpainter:
            self.paint(qpainter, pixmap.rect(), mode, state)
        return pixmap

    def paint(self, qpainter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        disabled = mode == QIcon.Mode.Disabled
        group = QPalette.ColorGroup.Disabled if disabled else QPalette.ColorGroup.Active
        colour = QApplication.palette().color(group, PaletteRole.ButtonText).name()
        if load_icons.cache_info().currsize:
            load_icons()(f"mdi6.{self._name}", color=colour).paint(qpainter, rect)

    def clone(self) -> QIconEngine:
        return _GlyphIcon(self._name)


def icon(name: str) -> QIcon:
    return QIcon(_GlyphIcon(name))


def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(12, 12)
    pixmap.fill(QColor(colour))
    glyph = QIcon(pixmap)
    glyph.addPixmap(pixmap, QIcon.Mode.Selected)
    return glyph


def literal(text: str) -> str:
    """Text for a button or a menu, where a single & would mark a shortcut."""
    return text.replace("&", "&&")


class Note(QLabel):
    """Wrapped plain text, which takes no room while it is empty."""

    def __init__(self, role: QPalette.ColorRole, text: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setForegroundRole(role)
        self.setMinimumWidth(1)
        self.say(text)

    def say(self, text: str) -> None:
        if self.foregroundRole() == ERROR and text != self.text():
            announce(self, text)
        self.setText(text)
        if not text or self.parent():  # shown with no parent, it would be a window
            self.setVisible(bool(text))


class Toast(QLabel):
    """A passing remark. It stands in a row that has room to spare, so that it covers nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(8, 0, 8, 0)
        self.setAutoFillBackground(True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setBackgroundRole(PaletteRole.Highlight)
        self.setForegroundRole(PaletteRole.HighlightedText)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self._room: Callable[[], int] = lambda: 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)

    def stand_in(self, row: QHBoxLayout, room: Callable[[], int]) -> None:
        """Move to the start of a row. `room` gives the most width that it may take there."""
        self._room = room
        row.insertWidget(0, self)
        self.hide()

    def say(self, text: str, milliseconds: int | None = None) -> None:
        self.setText(
            self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self._room() - 20)
        )
        self.show()
        self._timer.start(INTERVALS.toast_ms if milliseconds is None else milliseconds)
        announce(self, text)


@guarded
class _GrowingIndicator(QProxyStyle):
    def pixelMetric(self, metric: Any, option: Any = None, widget: QWidget | None = None) -> int:
        sides = (QStyle.PixelMetric.PM_IndicatorWidth, QStyle.PixelMetric.PM_IndicatorHeight)
        if metric in sides and widget:
            return widget.fontMetrics().height()
        return super().pixelMetric(metric, option, widget)


@cache
def _growing_indicator() -> QStyle:
    style = _GrowingIndicator("Fusion")
    style.setParent(QApplication.instance())
    return style


def checkbox(text: str) -> QCheckBox:
    """A check box whose box grows with its font."""
    box = QCheckBox(text)
    box.setStyle(_growing_indicator())
    return box


@guarded
class Dropdown(QComboBox):
    """A combo box that may be narrower than its items, and that scrolling past does not change."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def offer(self, items: Sequence[tuple[str, object]], current: object) -> None:
        """Offer texts with their values. They are put in anew only if they have changed."""
        if [(self.itemText(at), self.itemData(at)) for at in range(self.count())] != list(items):
            self.clear()
            for text, value in items:
                if (text, value) == SEPARATOR:
                    self.insertSeparator(self.count())
                else:
                    self.addItem(text, value)
        self.setCurrentIndex(self.findData(current))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


@guarded
class Scroller(QScrollArea):
    """A scroll area that scrolls up and down only, and is never narrower than its contents."""

    def __init__(self, contents: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(contents)
        self._contents = contents

    def minimumSizeHint(self) -> QSize:
        bar = self.verticalScrollBar().sizeHint().width()
        return QSize(self._contents.minimumSizeHint().width() + bar, 60)


def scroll_to(widget: QWidget) -> None:
    for scroller in widget.window().findChildren(Scroller):
        if scroller.isAncestorOf(widget):
            scroller.ensureWidgetVisible(widget, 0, 5 * widget.fontMetrics().height())


@guarded
class FlatButton(QToolButton):
    """A tool button whose icon grows with its font. A click does not give it the keyboard."""

    def __init__(self, icon_size: float = 1.15) -> None:
        super().__init__(autoRaise=True)
        self._icon_size = icon_size
        self.removes = False  # something, so that a double click must count as one
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._size_icon()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self.removes:
            super().mouseDoubleClickEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_icon()

    def _size_icon(self) -> None:
        side = round(self._icon_size * self.fontMetrics().height())
        self.setIconSize(QSize(side, side))


def tool_button(
    glyph: str, tip: str, on_click: Callable[[], object] | None = None, text: str = ""
) -> FlatButton:
    button = FlatButton()
    button.setIcon(icon(glyph))
    button.setToolTip(tip)
    button.setAccessibleName(text or tip)
    if text:
        button.setText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if on_click:
        button.clicked.connect(lambda: on_click())
    return button


def embolden(widget: QWidget) -> None:
    font = QFont()  # only the weight is set, so the size is still inherited
    font.setBold(True)
    widget.setFont(font)


def heading(text: str, *buttons: QWidget) -> QHBoxLayout:
    row, label = QHBoxLayout(), QLabel(text)
    embolden(label)
    row.setSpacing(0)
    row.addWidget(label, 1)
    for button in buttons:
        row.addWidget(button)
    return row


def discard(widget: QWidget) -> None:
    """Remove a widget, safely even from within one of its own signals."""
    widget.hide()
    widget.deleteLater()


def button_for(action: QAction, text: str = "", icon_size: float = 1.5) -> FlatButton:
    button = FlatButton(icon_size)
    button.setAccessibleName(action.toolTip())
    if text:
        action.setIconText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setDefaultAction(action)
    return button
