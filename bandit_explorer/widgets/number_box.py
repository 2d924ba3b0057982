"""A box for one number, with arrows that step through sensible values."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QLineEdit,
    QSizePolicy,
    QWidget,
)

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import as_typed, parse_number
from bandit_explorer.widgets.guard import guarded

_LADDER = [float(f"{n}e{power}") for power in range(-30, 10) for n in (1, 2, 5)]


@guarded
class NumberBox(QAbstractSpinBox):
    """A spin box that, unlike Qt's, takes any text, so that a refusal can be explained."""

    stepped = Signal()

    def __init__(self, parameter: Number, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._parameter = parameter
        self._automatic_value: float | None = None
        # Our own: PySide invalidates the wrapper of Qt's when the box is a table's editor.
        self.line = QLineEdit(self)
        self.setLineEdit(self.line)
        self.line.setPlaceholderText(parameter.automatic)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint() + QSize(self.fontMetrics().horizontalAdvance("000"), 0)

    def number(self) -> float | None:
        text, automatic = self.line.text().strip(), self._parameter.automatic
        if automatic and text.replace("^2", "²") in ("", automatic):
            return None
        return parse_number(text, whole=self._parameter.whole)

    def set_number(self, value: float | str | None) -> None:
        """Show a number; or the formula that a schedule has in its place."""
        self.line.setText(value or "" if isinstance(value, str | None) else as_typed(value))

    def show_automatic(self, value: float) -> None:
        """Show what the empty box stands for."""
        self._automatic_value = value
        self.line.setPlaceholderText(f"{value:.6g} ({self._parameter.automatic})")

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        parameter = self._parameter
        try:
            value = self.number()
        except BanditError:
            return
        if value is None:
            value = self._automatic_value
        if value is None:
            value = 0.01
        elif parameter.step is None:
            rungs = [rung for rung in _LADDER if (rung - value) * steps > 0] or [value]
            value = rungs[0 if steps > 0 else -1]
        else:
            value = round(value + steps * parameter.step, 12)
        value = min(max(value, parameter.low), parameter.high)
        if parameter.allows(value):
            self.set_number(int(value) if parameter.whole else value)
            self.stepped.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()
