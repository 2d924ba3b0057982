"""The arms' means, each with a slider. There may be 200, so a few rows scroll through them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFont, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QHBoxLayout, QScrollBar, QWidget

from bandit_explorer.app.state import direct_edits
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import as_typed, to_digits
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.presentation.slider_stops import mean_stops
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets.editors.fields import Apply
from bandit_explorer.widgets.editors.slider_field import SliderField
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field
from bandit_explorer.widgets.text_colour import set_text_colour

MOST_ROWS = 6
_MEAN = Number("The mean", "The arm's true mean reward.", step=0.05)
_HIDDEN = "hidden"
_MOST_MEAN_CHARACTERS = 9  # A longer mean is shown rounded, and in full while it is edited.
_MOST_NAME_SHARE = 0.55  # A name takes at most this share of the width that the box leaves.
_LONGEST_WHOLE_NAME = "Arm 200"  # A name this short is never shortened.
_SPACING_PX = 6


def _shortened(mean: float) -> str:
    """A mean as typed. A long one gets four significant digits, or two decimals if it is large."""
    in_full = as_typed(mean)
    if len(in_full) <= _MOST_MEAN_CHARACTERS:
        return in_full
    return as_typed(to_digits(mean, 4) if abs(mean) < 100 else round(mean, 2))


@guarded
class MeanField(SliderField):
    """A row of the list: an arm's name, and the slider and the box of its mean."""

    name_clicked = Signal()
    name_double_clicked = Signal()

    widest_text = ""  # Every row's box has room for this, so that they line up.

    def __init__(self, apply: Apply) -> None:
        super().__init__(_MEAN, apply)
        self.label.setToolTip("Click to rename, remove or change this arm.")
        self.label.setCursor(Qt.CursorShape.PointingHandCursor)
        self.label.installEventFilter(self)

    def set_visible(self, visible: bool) -> None:
        """Show or hide the row. While it shows, a hidden mean's slider keeps its room."""
        policy = self.slider.sizePolicy()
        policy.setRetainSizeWhenHidden(visible)
        self.slider.setSizePolicy(policy)
        self.label.setVisible(visible)
        self.editor.setVisible(visible)
        if not visible:
            self.slider.hide()

    def display_arm(self, arm: Arm, label: str, mean: float | None) -> None:
        """Show an arm that has this `mean` in the run on screen. A hidden mean is None."""
        self.parameter = self.box.parameter = Number(
            _MEAN.label, _MEAN.help, *arm.mean_range, step=_MEAN.step
        )
        font = QFont()  # Only the slant is set, so the rest is still inherited.
        font.setItalic(bool(arm.mean_from))
        self.box.setFont(font)
        tip = _MEAN.help
        if arm.mean_from:
            tip = f"This run's mean, from {arm.mean_from}. Set a mean to fix it."
        for widget in (self.box, self.slider):
            widget.setAccessibleName(f"Mean of {label}")
            widget.setToolTip(tip)
        self.box.setEnabled(mean is not None)
        self.slider.setVisible(mean is not None)
        self.display(mean)

    def display_name(self, name: str, colour: str, room: int, *, is_selected: bool) -> None:
        """Show the arm's name, shortened if it is wider than `room` pixels."""
        font = QFont()
        font.setBold(True)
        font.setUnderline(is_selected)
        self.label.setFont(font)
        set_text_colour(self.label, colour)
        metrics = self.label.fontMetrics()
        least_room = (
            min(metrics.horizontalAdvance(text) for text in (name, _LONGEST_WHOLE_NAME)) + 1
        )
        self.label.setMinimumWidth(least_room)
        room = max(room, least_room)
        self.label.setText(metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room))

    def _texts_to_fit(self) -> list[str]:
        return [self.widest_text]

    def _show(self, value: Any) -> None:
        if value is None:
            self.line.setText(_HIDDEN)
        else:
            self.line.setText(as_typed(value) if self.box.hasFocus() else _shortened(value))

    def _on_slid(self, stop: Any) -> None:
        # The stops are those of all the arms, some of which may have a wider range.
        super()._on_slid(min(max(stop, self.box.parameter.low), self.box.parameter.high))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.label:
            if event.type() == QEvent.Type.MouseButtonPress:
                self.name_clicked.emit()
            elif event.type() == QEvent.Type.MouseButtonDblClick:
                self.name_double_clicked.emit()
            return False
        if event.type() == QEvent.Type.FocusIn and not self._half_typed:
            self.write(self._value)
        return super().eventFilter(watched, event)


@guarded
class ArmsList(QWidget):
    """A row for each arm of the session's scenario, or for as many as are scrolled into view."""

    # Each of these gives the position of an arm.
    name_clicked = Signal(int)
    name_double_clicked = Signal(int)
    mean_edited = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.theme: Theme = LIGHT
        self.marked_arm: int | None = None  # This arm's name is underlined.
        self.rows: list[MeanField] = []
        self._first = 0  # The top row shows the arm at this position.
        self._stops: list[float] = []
        self._widest_text = ""
        self.scroll_bar = QScrollBar()
        self.scroll_bar.setPageStep(MOST_ROWS)
        self.scroll_bar.valueChanged.connect(self._on_scrolled)
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        row.addLayout(self._grid)
        row.addWidget(self.scroll_bar)
        self._grid.setHorizontalSpacing(_SPACING_PX)
        session.started.connect(self._forget_stops)

    def row_of(self, arm: int) -> MeanField:
        """Scroll the arm at a position into view, and give its row."""
        self.scroll_bar.setValue(min(max(self._first, arm - MOST_ROWS + 1), arm))
        return self.rows[arm - self._first]

    def refresh(self) -> None:
        """Show the arms as the session now has them."""
        scenario = self._session.scenario
        count = len(scenario.arms)
        while len(self.rows) < min(count, MOST_ROWS):
            self._append_row()
        last_first = max(count - MOST_ROWS, 0)
        self._first = min(self._first, last_first)
        self.scroll_bar.setMaximum(last_first)
        self.scroll_bar.setVisible(last_first > 0)
        means = self._means()
        if not any(row.slider.isSliderDown() for row in self.rows):  # A held slider holds still.
            self._suit_rows_to(means)
        for position, row in enumerate(self.rows, self._first):
            if position >= count:
                row.revert()  # Losing the focus would apply half-typed text to an arm that is gone.
                row.set_visible(False)
                continue
            row.set_visible(True)
            row.widest_text = self._widest_text
            mean = means[position] if means else None
            row.display_arm(scenario.arms[position], scenario.arm_labels[position], mean)
            row.offer(self._stops)
            row.slider.set_colour(self.theme.arm(position))
        self._show_names()

    def _means(self) -> list[float]:
        """The means with which the run on screen starts. There are none while they are hidden."""
        scenario, view = self._session.scenario, self._session.view
        if view.means_hidden:
            return []
        sampled_arms = scenario.environment.sampled(scenario.seed, view.run).arms
        return [
            to_digits(sampled.mean, 3) if arm.mean_from else arm.mean
            for arm, sampled in zip(scenario.arms, sampled_arms, strict=True)
        ]

    def _suit_rows_to(self, means: list[float]) -> None:
        """Choose the stops of the sliders and the width of the boxes."""
        environment = self._session.scenario.environment
        self._stops = mean_stops(environment, means, self._stops) if means else []
        self._widest_text = max(map(_shortened, means + self._stops), key=len, default=_HIDDEN)

    def _forget_stops(self) -> None:
        """Let another document choose the sliders' stops afresh."""
        self._stops = []

    def _show_names(self) -> None:
        labels = self._session.scenario.arm_labels
        free_width = self.width() - self.rows[0].box.width() - 2 * _SPACING_PX
        if not self.scroll_bar.isHidden():
            free_width -= self.scroll_bar.sizeHint().width()
        room = round(_MOST_NAME_SHARE * free_width)
        for row, position in zip(self.rows, range(self._first, len(labels)), strict=False):
            colour = self.theme.legible(self.theme.arm(position))
            row.display_name(
                labels[position], colour, room, is_selected=position == self.marked_arm
            )

    def _append_row(self) -> None:
        place = len(self.rows)
        row = MeanField(partial(self._set_mean, place))
        row.finished.connect(self._session.end_gesture)
        row.cancelled.connect(self._session.cancel_gesture)
        row.slider.sliderReleased.connect(self.refresh)  # The range may now grow.
        row.name_clicked.connect(partial(self._tell, self.name_clicked.emit, place))
        row.name_double_clicked.connect(partial(self._tell, self.name_double_clicked.emit, place))
        for column, widget in enumerate((row.label, row.slider, row.editor)):
            self._grid.addWidget(widget, 2 * place, column)
        self._grid.addWidget(row.message, 2 * place + 1, 0, 1, 3)
        self.rows.append(row)

    def _tell(self, emit: Callable[[int], None], place: int) -> None:
        """Emit a signal with the position of the arm that a row now shows."""
        emit(self._first + place)

    def _set_mean(self, place: int, mean: float) -> None:
        direct_edits.set_mean(self._session, self._first + place, mean)
        self._tell(self.mean_edited.emit, place)

    def _on_scrolled(self, first: int) -> None:
        if first == self._first:
            return
        focus = QApplication.focusWidget()
        if focus and self.isAncestorOf(focus):
            leave_field(self)  # This applies what was typed, while the row still has its arm.
        self._first = first
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_names()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The panel scrolls instead, unless the bar takes the event.
        if self.scroll_bar.isVisible() and not event.buttons():
            self.scroll_bar.event(event)
