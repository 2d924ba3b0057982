"""The order in which Tab visits the controls, and the ring that shows where it has got to.

Tab goes through the panels from the left and then the bars, each row by row. Qt's own order will
not do. It is the order of creation, while many controls are made only when first wanted; and it
takes in a panel that lies hidden behind another's tab.
"""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDockWidget,
    QGraphicsView,
    QLineEdit,
    QListWidget,
    QMainWindow,
    QScrollArea,
    QSlider,
    QTabBar,
    QTableView,
    QToolBar,
    QWidget,
)

from bandit_explorer.widgets.controls import own_children, scroll_to
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.style import flat_shapes

_CONTROLS: tuple[type[QWidget], ...] = (
    QAbstractButton,
    QComboBox,
    QAbstractSpinBox,
    QLineEdit,
    QSlider,
    QListWidget,
    QTableView,
    QGraphicsView,
)


def move_focus(window: QMainWindow, *, forwards: bool) -> None:
    """Give the focus to the window's next or previous control, and draw a ring round that."""
    stops = _tab_stops(window)
    if not stops:
        return
    if not forwards:
        stops.reverse()
    stop = _stop_after(window.focusWidget(), stops)
    stop.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
    scroll_to(stop)
    FocusRing(stop)


def _stop_after(focus: QWidget | None, stops: list[QWidget]) -> QWidget:
    """The stop after the one that holds the focus; or the first, if none or the last does."""
    if focus is not None:
        for position, stop in enumerate(stops):
            if stop is focus or stop.isAncestorOf(focus):
                return stops[(position + 1) % len(stops)]
    return stops[0]


def _tab_stops(window: QMainWindow) -> list[QWidget]:
    """Every control that Tab visits, in order."""

    def is_in_sight(part: QWidget) -> bool:
        # Qt hides a panel behind another's tab by moving it out of the window.
        return part.isVisible() and window.rect().intersects(part.geometry())

    centre: QWidget | None = window.centralWidget()
    panels: list[QWidget] = [
        *own_children(window, QDockWidget),
        window if centre is None else centre,
    ]
    panels = sorted(filter(is_in_sight, panels), key=QWidget.x)
    bars = [*own_children(window, QToolBar), window.menuBar()]
    stops: list[QWidget] = list(filter(is_in_sight, own_children(window, QTabBar)))
    for container in (*panels, *bars):
        stops += _in_reading_order(_corners_of_controls(container))
    return stops


def _takes_tab(control: QWidget) -> bool:
    wants_tab = bool(control.focusPolicy() & Qt.FocusPolicy.TabFocus)
    return wants_tab and control.isVisible() and control.isEnabled() and not control.focusProxy()


def _corners_of_controls(container: QWidget) -> dict[QWidget, QPoint]:
    """The top left corner of each control that takes Tab, as if nothing had been scrolled."""
    widgets = container.findChildren(QWidget)
    corners = {
        widget: widget.mapTo(container, QPoint())
        for widget in widgets
        if isinstance(widget, _CONTROLS) and _takes_tab(widget)
    }
    scrollers = [widget for widget in widgets if isinstance(widget, QScrollArea)]
    for scroller in scrollers:
        for control in filter(scroller.isAncestorOf, corners):
            corners[control] += QPoint(0, scroller.verticalScrollBar().value())
    return corners


def _in_reading_order(corners: dict[QWidget, QPoint]) -> list[QWidget]:
    """The controls row by row, each row from the left.

    A control is in a row if its top lies above the middle of the row's highest control.
    """
    rows: list[list[QWidget]] = []
    row_middle = 0.0
    for control in sorted(corners, key=lambda control: corners[control].y()):
        top = corners[control].y()
        if not rows or top >= row_middle:
            rows.append([])
            row_middle = top + control.height() / 2
        rows[-1].append(control)
    ordered = []
    for row in rows:
        ordered += sorted(row, key=lambda control: corners[control].x())
    return ordered


@guarded
class FocusRing(QWidget):
    """A ring round a control, which deletes itself when the focus moves.

    The style's own ring is faint, and a plot has none.
    """

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(control.rect())
        self.show()
        control.installEventFilter(self)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self.deleteLater)

    def paintEvent(self, event: QPaintEvent) -> None:
        flat_shapes.paint_on(self, flat_shapes.focus_ring)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        return False
