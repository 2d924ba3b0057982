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

# A parameter that declares no step moves through 1, 2, 5, 10, 20, 50 and so on.
_ROUND_VALUES = [float(f"{n}e{power}") for power in range(-30, 10) for n in (1, 2, 5)]
_FIRST_VALUE = 0.01  # An arrow puts this in an empty box whose automatic value is unknown.


@guarded
class NumberBox(QAbstractSpinBox):
    """A spin box that, unlike Qt's, takes any text, so that a refusal can be explained."""

    stepped = Signal()

    def __init__(self, parameter: Number, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.parameter = parameter
        self._automatic_value: float | None = None
        # Qt's own line edit will not do: PySide may invalidate its wrapper.
        self.line = QLineEdit(self)
        self.setLineEdit(self.line)
        self.line.setPlaceholderText(parameter.automatic)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint() + QSize(self.fontMetrics().horizontalAdvance("000"), 0)

    def number(self) -> float | None:
        """The number typed, or None for the automatic value. Other text raises `BanditError`."""
        text = self.line.text().strip()
        automatic = self.parameter.automatic
        if automatic and text.replace("^2", "²") in ("", automatic):
            return None
        return parse_number(text, whole=self.parameter.whole)

    def set_number(self, value: float | str | None) -> None:
        """Show a number, or the formula that a schedule has in its place. None empties the box."""
        if value is None:
            self.line.setText("")
        elif isinstance(value, str):
            self.line.setText(value)
        else:
            self.line.setText(as_typed(value))

    def show_automatic(self, value: float | None) -> None:
        """Show what the empty box stands for; with None, only that it is automatic."""
        self._automatic_value = value
        automatic = self.parameter.automatic
        self.line.setPlaceholderText(automatic if value is None else f"{value:.6g} ({automatic})")

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        parameter = self.parameter
        try:
            value = self.number()
        except BanditError:
            return
        if value is None:
            value = self._automatic_value
        value = _FIRST_VALUE if value is None else self._stepped_from(value, steps)
        value = min(max(value, parameter.low), parameter.high)
        if parameter.allows(value):
            self.set_number(int(value) if parameter.whole else value)
            self.stepped.emit()

    def _stepped_from(self, value: float, steps: int) -> float:
        """The value after so many steps up, or down if negative. Round values go one at a time."""
        if self.parameter.step is not None:
            return round(value + steps * self.parameter.step, 12)  # This hides rounding errors.
        if steps > 0:
            return min((each for each in _ROUND_VALUES if each > value), default=value)
        if steps < 0:
            return max((each for each in _ROUND_VALUES if each < value), default=value)
        return value

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():  # Scrolling past the box must not change it.
            super().wheelEvent(event)
        else:
            event.ignore()
