"""A slider that moves among given values, called its stops."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QMouseEvent
from PySide6.QtWidgets import QStyle, QStyleOptionSlider

from bandit_explorer.widgets.controls import Slider
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field

_LEAST_WIDTH_IN_LINES = 2.5
_HEIGHT_IN_LINES = 1.5  # It is taller than its knob, to be easy to hit.


@guarded
class StopSlider(Slider):
    """A slider with evenly spaced stops. Its knob comes to wherever it is pressed.

    A press gives the keyboard to the window's plot, so that the run's keys work after a drag.
    """

    slid = Signal(object)  # It gives the stop to which the user has moved the knob.
    finished = Signal()  # The user has let go of the knob, or has moved the keyboard on.

    def __init__(self) -> None:
        super().__init__()
        self.stops: Sequence[Any] = ()
        self._grip = 0.0  # The knob is held so many pixels to the right of its middle.
        self.valueChanged.connect(lambda place: self.slid.emit(self.stops[place]))
        self.sliderReleased.connect(self.finished)

    @property
    def is_in_use(self) -> bool:
        return self.isSliderDown() or self.hasFocus()

    def offer(self, stops: Sequence[Any], value: Any) -> None:
        """Take these stops, and put the knob at `value`, or at the nearest of them."""
        self.stops = stops
        with QSignalBlocker(self):
            self.setRange(0, max(len(stops) - 1, 0))
            self.setValue(_nearest_place(stops, value))

    def knob(self) -> QRectF:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        control, part = QStyle.ComplexControl.CC_Slider, QStyle.SubControl.SC_SliderHandle
        return QRectF(self.style().subControlRect(control, option, part, self))

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(round(_LEAST_WIDTH_IN_LINES * line), round(_HEIGHT_IN_LINES * line))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        leave_field(self)
        self.setSliderDown(True)
        self._grip = event.position().x() - self.knob().center().x()
        if abs(self._grip) > self.knob().width() / 2:
            self._grip = 0.0
            self._follow(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.isSliderDown():
            return
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._follow(event)
        else:  # A dialog took the release.
            self.setSliderDown(False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(False)

    def _follow(self, event: QMouseEvent) -> None:
        knob_width = self.knob().width()
        knob_left = event.position().x() - self._grip - knob_width / 2
        travel = max(self.width() - knob_width, 1)
        self.setValue(round(self.maximum() * knob_left / travel))

    def hideEvent(self, event: QHideEvent) -> None:
        self.setSliderDown(False)  # A hidden slider would never hear of the release.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finished.emit()


def _nearest_place(stops: Sequence[Any], value: Any) -> int:
    """The position of a value among the stops, or else that of the number nearest to it."""
    if value in stops:
        return stops.index(value)
    places = [place for place, stop in enumerate(stops) if isinstance(stop, int | float)]
    if not places or not isinstance(value, int | float):
        return 0
    return min(places, key=lambda place: abs(stops[place] - value))
