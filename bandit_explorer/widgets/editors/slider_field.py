"""The editor of a number that is dragged as well as typed."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt

from bandit_explorer.base.parameters import Number
from bandit_explorer.model.policy_base.schedule import Schedule
from bandit_explorer.widgets.editors.fields import Apply, NumberField
from bandit_explorer.widgets.editors.slider import StopSlider
from bandit_explorer.widgets.guard import guarded

_USUAL_TEXT = "0.0000"  # The box has room for at least this.
_BOX_PADDING_IN_LINES = 0.9


@guarded
class SliderField(NumberField):
    """A slider, and a box for typing. A drag is applied as it goes, and is one gesture.

    Its owner gives it stops, through `offer`.
    """

    def __init__(self, parameter: Number, apply: Apply) -> None:
        super().__init__(parameter, apply)
        # A box that may hold words or a formula is too wide to share a row with the slider.
        self.has_wide_box = bool(parameter.automatic) or isinstance(parameter, Schedule)
        self.label.setTextFormat(Qt.TextFormat.PlainText)
        self.box.setButtonSymbols(self.box.ButtonSymbols.NoButtons)
        self.slider = StopSlider()
        self.slider.setAccessibleName(parameter.label)
        self.slider.setToolTip(parameter.help)
        self.slider.slid.connect(self._on_slid)
        self.slider.finished.connect(self._on_let_go)

    def offer(self, stops: Sequence[Any]) -> None:
        """Give the slider other stops. During a drag it keeps those that it has."""
        if not self.slider.isSliderDown():
            self.slider.offer(stops, self._value)

    def display(self, value: Any) -> None:
        super().display(value)
        self.offer(self.slider.stops)
        self._fit_box()

    def _texts_to_fit(self) -> list[str]:
        return [self.line.text(), _USUAL_TEXT]

    def _fit_box(self) -> None:
        """Make the box wide enough for its text, unless that would move a slider that is held."""
        if self.has_wide_box or self.slider.isSliderDown():
            return
        metrics = self.box.fontMetrics()
        width = max(map(metrics.horizontalAdvance, self._texts_to_fit()))
        self.box.setFixedWidth(width + round(_BOX_PADDING_IN_LINES * metrics.height()))

    def set_visible(self, visible: bool) -> None:
        super().set_visible(visible)
        self.slider.setVisible(visible)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:
            self._fit_box()
        return super().eventFilter(watched, event)

    def _on_slid(self, stop: Any) -> None:
        self.box.set_number(stop)
        self.commit()

    def _on_let_go(self) -> None:
        """End the gesture. If the last stop was refused, go back to the value in force."""
        self.write(self._value)
        self.offer(self.slider.stops)
        self.finished.emit()
