"""Small widgets that the panels share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QMouseEvent,
    QPaintEvent,
    QPalette,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.icons import icon
from bandit_explorer.widgets.keyboard import leave_field
from bandit_explorer.widgets.style import flat_shapes
from bandit_explorer.widgets.style.flat_shapes import Look
from bandit_explorer.widgets.style.flat_style import LOOK_PROPERTY, grow_with_type

Child = TypeVar("Child", bound=QWidget)
PaletteRole = QPalette.ColorRole
# `Theme.palette` gives these roles the colours of errors, warnings and quiet text.
ERROR = PaletteRole.BrightText
CAUTION = PaletteRole.LinkVisited
MUTED = PaletteRole.PlaceholderText

SEPARATOR = ("", None)  # Among a dropdown's items, this is a dividing line.

_LEAST_SCROLLER_HEIGHT = 60  # This is in pixels.
_SCROLL_MARGIN_IN_LINES = 5
_LIST_MARGIN_IN_LINES = 3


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
        """Show a text, or hide if it is empty. A screen reader announces a new error."""
        if self.foregroundRole() == ERROR and text != self.text():
            announce(self, text)
        self.setText(text)
        if not text or self.parent():  # If shown with no parent, it would become a window.
            self.setVisible(bool(text))


def checkbox(text: str) -> QCheckBox:
    """A check box whose box grows with its font."""
    box = QCheckBox(text)
    grow_with_type(box)
    return box


@guarded
class Slider(QSlider):
    """A horizontal slider whose knob grows with its font, and that scrolling past does not move."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        grow_with_type(self)

    def set_colour(self, colour: str) -> None:
        """Give the knob a colour of its own, in place of the accent."""
        palette = QPalette()  # Only this role is set, so the others still follow the theme.
        palette.setColor(PaletteRole.Accent, QColor(colour))
        self.setPalette(palette)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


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
        """Offer `items`, each a text and its value, and select the one whose value is `current`.

        The items are put in anew only if they have changed.
        """
        offered = [(self.itemText(row), self.itemData(row)) for row in range(self.count())]
        if offered != list(items):
            self.clear()
            for text, value in items:
                if (text, value) == SEPARATOR:
                    self.insertSeparator(self.count())
                else:
                    self.addItem(text, value)
        self.setCurrentIndex(self.findData(current))

    def minimumSizeHint(self) -> QSize:
        """The usual size. Qt keeps its own first answer, even after the type has shrunk."""
        return self.sizeHint()

    def showPopup(self) -> None:
        """Open the list, wide enough to show each item in full."""
        metrics = self.fontMetrics()
        widths = [metrics.horizontalAdvance(self.itemText(row)) for row in range(self.count())]
        self.view().setMinimumWidth(
            max(widths, default=0) + _LIST_MARGIN_IN_LINES * metrics.height()
        )
        super().showPopup()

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
        return QSize(self._contents.minimumSizeHint().width() + bar, _LEAST_SCROLLER_HEIGHT)


def own_children(parent: QWidget, kind: type[Child]) -> list[Child]:
    """A widget's direct children of one kind. A search of all its descendants is far slower."""
    return list(parent.findChildren(kind, options=Qt.FindChildOption.FindDirectChildrenOnly))


def scroll_to(widget: QWidget) -> None:
    """Unfold a widget and scroll it into view, with a few lines above and below it."""
    for fold in widget.window().findChildren(Fold):
        if fold.contents.isAncestorOf(widget):
            fold.set_open(True)
    margin = _SCROLL_MARGIN_IN_LINES * widget.fontMetrics().height()
    for scroller in widget.window().findChildren(Scroller):
        if scroller.isAncestorOf(widget):
            scroller.ensureWidgetVisible(widget, 0, margin)


@guarded
class FlatButton(QToolButton):
    """A tool button whose icon grows with its font. A click does not give it the keyboard.

    Its `icon_size` is a multiple of the height of a line of text.
    """

    def __init__(self, icon_size: float = 1.15) -> None:
        super().__init__(autoRaise=True)
        self._icon_size = icon_size
        # A button that removes something counts a double click as one, so as not to remove two.
        self.removes = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._size_icon()

    def set_look(self, look: Look) -> None:
        self.setProperty(LOOK_PROPERTY, look.value)
        self.setAutoRaise(look not in (Look.PRIMARY, Look.OUTLINED))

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
    """A button with the `icon` named `glyph`, a tooltip, and any `text` beside the icon."""
    button = FlatButton()
    button.setIcon(icon(glyph))
    button.setToolTip(tip)
    button.setAccessibleName(text if text else tip)
    if text:
        button.setText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if on_click:
        button.clicked.connect(lambda: on_click())  # This drops the signal's argument.
    return button


def text_button(
    text: str, tip: str, on_click: Callable[[], object] | None = None, look: Look = Look.OUTLINED
) -> FlatButton:
    """A button with words and no icon."""
    button = FlatButton()
    button.set_look(look)
    button.setText(text)
    button.setToolTip(tip)
    button.setAccessibleName(text)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    if on_click:
        button.clicked.connect(lambda: on_click())  # This drops the signal's argument.
    return button


def link_button(text: str, tip: str, on_click: Callable[[], object] | None = None) -> FlatButton:
    """A button that is only its words, in the accent colour."""
    return text_button(text, tip, on_click, Look.LINK)


@guarded
class Card(QFrame):
    """A rounded sheet of paper that groups controls. One that is chosen has an accented edge."""

    def __init__(self) -> None:
        super().__init__()
        self._is_chosen = False

    def set_chosen(self, chosen: bool) -> None:
        self._is_chosen = chosen
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        flat_shapes.paint_on(self, partial(flat_shapes.card, chosen=self._is_chosen))


class Fold(QWidget):
    """A section whose `contents` are folded away under a quiet title until that is clicked."""

    def __init__(self, title: str, contents: QWidget, tip: str = "") -> None:
        super().__init__()
        self.contents = contents
        self.button = tool_button("chevron-right", tip or title, text=title)
        self.button.set_look(Look.QUIET)
        self.button.setCheckable(True)
        self.button.toggled.connect(self._show_contents)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.button, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addWidget(contents)
        contents.hide()

    @property
    def is_open(self) -> bool:
        return self.button.isChecked()

    def set_open(self, is_open: bool) -> None:
        self.button.setChecked(is_open)

    def _show_contents(self, shown: bool) -> None:
        focus = QApplication.focusWidget()
        if not shown and focus and self.contents.isAncestorOf(focus):
            leave_field(self)  # Qt would hand the keyboard to the next field.
        self.button.setIcon(icon("chevron-down" if shown else "chevron-right"))
        self.contents.setVisible(shown)


def on_paper(panel: QWidget) -> None:
    """Give a panel the plots' background, in place of the controls' grey."""
    panel.setBackgroundRole(PaletteRole.Base)
    panel.setAutoFillBackground(True)


def embolden(widget: QWidget) -> None:
    font = QFont()  # Only its weight is set, so the widget still inherits its size.
    font.setBold(True)
    widget.setFont(font)


def heading(text: str, *buttons: QWidget) -> QHBoxLayout:
    """A row with a bold text at the left and any buttons at the right."""
    label = QLabel(text)
    embolden(label)
    row = QHBoxLayout()
    row.setSpacing(0)
    row.addWidget(label, 1)
    for button in buttons:
        row.addWidget(button)
    return row


@contextmanager
def laid_out_once(layout: QLayout) -> Iterator[None]:
    """Have a layout wait for the end of a block that shows several of its widgets.

    Qt would otherwise lay out the whole window again for each widget that appears.
    """
    layout.setEnabled(False)
    try:
        yield
    finally:
        layout.setEnabled(True)
        layout.activate()


def discard(widget: QWidget) -> None:
    """Remove a widget, safely even from within one of its own signals."""
    widget.hide()
    widget.deleteLater()


def button_for(
    action: QAction, text: str = "", icon_size: float = 1.5, look: Look = Look.BARE
) -> FlatButton:
    """A button that triggers an action, with the action's icon and any `text` beside that."""
    button = FlatButton(icon_size)
    button.set_look(look)
    button.setAccessibleName(action.toolTip())
    if text:
        action.setIconText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setDefaultAction(action)
    return button
