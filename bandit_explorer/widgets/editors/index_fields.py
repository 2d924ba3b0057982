"""The editors of a typed index: its formula, which asks about new names, and its sliders."""

from collections.abc import Collection
from typing import Any

from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.policies.index import IndexText, name_to_ask
from bandit_explorer.model.policy_base.constants import slider_range
from bandit_explorer.model.policy_base.index_notation import spelled_out
from bandit_explorer.presentation.slider_stops import FINE_STEPS, even_stops
from bandit_explorer.widgets.controls import ERROR
from bandit_explorer.widgets.editors.fields import Apply, TextField
from bandit_explorer.widgets.editors.name_question import NameQuestion
from bandit_explorer.widgets.editors.slider_field import SliderField

_LOW_END_SHARE = 0.01  # A value typed in this lowest part of a slider gets a finer range.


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

    def set_visible(self, visible: bool) -> None:
        self.editor.setVisible(visible)  # Its label is in no form, and would become a window.

    def _ask(self, name: str) -> None:
        """Ask about a name, or stop if it is empty. A question is not coloured as an error."""
        self.question.ask(name)
        self.message.setForegroundRole(self.label.foregroundRole() if name else ERROR)

    def _forget_answers(self) -> None:
        self._answers = {}

    def _on_answered(self, name: str, meaning: str) -> None:
        self._answers[name] = meaning
        self._finish()


class ConstantField(SliderField):
    """The field for a constant. A value typed beyond its slider gives that a new range."""

    def display(self, value: Any) -> None:
        super().display(value)
        if self._needs_new_range(value):
            self.offer(even_stops(*slider_range(value), FINE_STEPS))

    def _needs_new_range(self, value: float) -> bool:
        stops = self.slider.stops
        if not stops:
            return True
        if self.slider.is_in_use:
            return False
        low, high = stops[0], stops[-1]
        return not low + _LOW_END_SHARE * (high - low) <= value <= high
