"""The editors of a typed index: its formula, with the offer of new constants, and their sliders."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QSlider, QVBoxLayout, QWidget

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.expression import renamed
from bandit_explorer.model.policies.index import VARIABLES, IndexText, constants_in, lookalike
from bandit_explorer.model.policy_base.constants import Constant, slider_range
from bandit_explorer.widgets.controls import ERROR, literal
from bandit_explorer.widgets.fields import Apply, NumberField, TextField
from bandit_explorer.widgets.guard import guarded

_NOTCHES = 100


@guarded
class IndexField(TextField):
    """The field for an index. A formula with an unknown name waits until that has been settled."""

    below: QWidget

    def __init__(self, parameter: IndexText, apply: Apply) -> None:
        super().__init__(parameter, apply)
        self._unknown: list[str] = []
        self._accepted: set[str] = set()
        self.below = QWidget()
        self.column, row = QVBoxLayout(self.below), QHBoxLayout()
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(3)
        self.column.addLayout(row)
        self.use_button, self.add_button = QPushButton(), QPushButton()
        for button, act in ((self.use_button, self._use_variable), (self.add_button, self._accept)):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.clicked.connect(act)
            row.addWidget(button, 1 + (button is self.add_button))
        self._offer([])

    def read(self) -> Any:
        unknown: list[str] = []
        try:
            text = str(self.parameter.clean(self.line.text()))
            known = {*constants_in(self._value), *self._accepted}
            unknown = [name for name in constants_in(text) if name not in known]
        finally:  # just once: a button that is hidden, even for a moment, loses its click
            self._offer([name for name in unknown if lookalike(name)][:1] or unknown)
        if unknown and (meant := lookalike(self._unknown[0])):
            raise BanditError(f"Does {self._unknown[0]} stand for “{meant}”?")
        if unknown:
            raise BanditError(
                f"New here: {', '.join(unknown)}. Enter makes a constant of each. "
                f"The variables are {', '.join(VARIABLES)}"
            )
        return text

    def write(self, value: Any) -> None:
        super().write(value)
        self._accepted.clear()
        self._offer([])

    def _offer(self, unknown: list[str]) -> None:
        self._unknown, meant = unknown, lookalike(unknown[0]) if unknown else ""
        self.use_button.setText(f"Use {meant}")
        self.add_button.setText(literal(f"Add a slider for {', '.join(unknown)}"))
        if meant:
            self.add_button.setText("No, a constant")
        self.use_button.setVisible(bool(meant))
        self.add_button.setVisible(bool(unknown))
        self.message.setForegroundRole(self.label.foregroundRole() if unknown else ERROR)

    def _use_variable(self) -> None:
        name = self._unknown[0]
        self.line.setText(renamed(self.line.text(), name, lookalike(name)))
        self._finish()

    def _accept(self) -> None:
        self._accepted |= set(self._unknown)
        self._finish()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        is_enter = is_press and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)  # type: ignore[attr-defined]
        if is_enter and not self.commit() and not any(map(lookalike, self._unknown)):
            self._accepted |= set(self._unknown)
        return super().eventFilter(watched, event)


@guarded
class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past does not change it


class ConstantField(NumberField):
    """The field for a constant, with a slider. A value typed beyond it gives it a new range."""

    def __init__(self, parameter: Constant, apply: Apply) -> None:
        super().__init__(parameter, apply)
        self._range = (0.0, 0.0)
        self.label.setTextFormat(Qt.TextFormat.PlainText)
        self.box.setFixedWidth(self.box.fontMetrics().horizontalAdvance("0.00000") + 24)
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, _NOTCHES)
        self.slider.setAccessibleName(parameter.label)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(self._on_slid)
        self.slider.sliderReleased.connect(self.finished)

    def display(self, value: Any) -> None:
        super().display(value)
        low, high = self._range
        if not (self._is_sliding or low + 0.01 * (high - low) <= value <= high) or low == high:
            low, high = self._range = slider_range(value)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(_NOTCHES * (value - low) / (high - low)))

    @property
    def _is_sliding(self) -> bool:
        return self.slider.isSliderDown() or self.slider.hasFocus()

    def _on_slid(self, notch: int) -> None:
        low, high = self._range
        self.box.set_number(float(f"{low + (high - low) * notch / _NOTCHES:.10g}"))
        self.commit()
