"""The editors of a typed index: its formula, which asks about new names, and its sliders."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider, QVBoxLayout, QWidget

from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.policies.index import IndexText, name_to_ask
from bandit_explorer.model.policy_base.constants import Constant, slider_range
from bandit_explorer.model.policy_base.index_notation import spelled_out
from bandit_explorer.widgets.controls import ERROR
from bandit_explorer.widgets.fields import Apply, NumberField, TextField
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.name_question import NameQuestion

_NOTCHES = 100
_LOW_END_SHARE = 0.01  # A value typed in this lowest part of a slider gets a finer range.
_ARROWS_WIDTH_PIXELS = 24


class IndexField(TextField):
    """The field for an index. It asks about each unknown name, and waits for all the answers."""

    below: QWidget

    def __init__(self, parameter: IndexText, apply: Apply) -> None:
        super().__init__(parameter, apply)
        self.constants: Collection[str] = ()  # Those that the policy has are not asked about.
        self._answers: dict[str, str] = {}
        self.question = NameQuestion()
        self.question.answered.connect(self._on_answered)
        self.line.textEdited.connect(self._forget_answers)
        self.below = QWidget()
        self.column = QVBoxLayout(self.below)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(3)
        self.column.addWidget(self.question)
        self._ask("")

    def read(self) -> Any:
        name = ""
        try:
            text = str(self.parameter.clean(self.line.text()))
            name = name_to_ask(text, self.constants, self._answers)
        finally:
            # The question is updated only here: a button that is hidden, even for a moment, loses
            # its click.
            self._ask(name)
        if name:
            raise BanditError(f"What does “{name}” stand for?")
        are_all_constants = all(asked == meaning for asked, meaning in self._answers.items())
        if are_all_constants:
            return text
        return spelled_out(text, self.constants, self._answers)

    def write(self, value: Any) -> None:
        super().write(value)
        self._forget_answers()
        self._ask("")

    def _ask(self, name: str) -> None:
        """Ask about a name, or stop if it is empty. A question is not coloured as an error."""
        self.question.ask(name)
        self.message.setForegroundRole(self.label.foregroundRole() if name else ERROR)

    def _forget_answers(self) -> None:
        self._answers = {}

    def _on_answered(self, name: str, meaning: str) -> None:
        self._answers[name] = meaning
        self._finish()


@guarded
class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past the slider must not change it.


class ConstantField(NumberField):
    """The field for a constant, with a slider. A value typed beyond it gives it a new range."""

    def __init__(self, parameter: Constant, apply: Apply) -> None:
        super().__init__(parameter, apply)
        self._range = (0.0, 0.0)
        self.label.setTextFormat(Qt.TextFormat.PlainText)
        self.box.setFixedWidth(
            self.box.fontMetrics().horizontalAdvance("0.00000") + _ARROWS_WIDTH_PIXELS
        )
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, _NOTCHES)
        self.slider.setAccessibleName(parameter.label)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(self._on_slid)
        self.slider.sliderReleased.connect(self.finished)

    def display(self, value: Any) -> None:
        super().display(value)
        if self._needs_new_range(value):
            self._range = slider_range(value)
        low, high = self._range
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(_NOTCHES * (value - low) / (high - low)))

    def _needs_new_range(self, value: float) -> bool:
        low, high = self._range
        if low == high:  # The slider has no range yet.
            return True
        if self.slider.isSliderDown() or self.slider.hasFocus():  # It must hold still while in use.
            return False
        return not low + _LOW_END_SHARE * (high - low) <= value <= high

    def _on_slid(self, notch: int) -> None:
        low, high = self._range
        value = low + (high - low) * notch / _NOTCHES
        self.box.set_number(float(f"{value:.10g}"))  # Ten digits hide any rounding error.
        self.commit()
