"""Editors made from declared parameters. A bad value gets a message and changes nothing."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Choice, Flag, Number, Numbers, Parameter
from bandit_explorer.base.typed_numbers import as_typed, to_digits
from bandit_explorer.widgets.controls import ERROR, Dropdown, Note, checkbox
from bandit_explorer.widgets.editors.number_box import NumberBox
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.intervals import INTERVALS
from bandit_explorer.widgets.keyboard import is_for_the_window, leave_field

# An error message calls a field by these words, where its label would not do as a subject.
_SUBJECTS = {
    "f": "f(t)",
    "high": "High",
    "mean": "The mean",
    "changes": "The arm's changes",
    "index": "The index",
    "mean_from": "The distribution",
    "prior": "The prior",
    "temperature": "The temperature",
    "horizon": "Horizon T",
}

_LONGEST_UNROUNDED = 7  # This counts the characters of one number in a list.

Apply = Callable[[Any], None]  # It accepts a new value, or refuses it by raising BanditError.


class Field(QObject):
    """The editor of one parameter, with its label and a line for its message."""

    finished = Signal()  # The user has left the value, so a further edit is another undo step.
    cancelled = Signal()  # The user wants the value back as it was before they began.

    def __init__(self, parameter: Parameter, editor: QWidget, apply: Apply) -> None:
        super().__init__(editor)
        self.parameter = parameter
        self.editor = editor
        self.label = QLabel(parameter.label)
        self.message = Note(ERROR)
        self.below: QWidget | None = None  # Any further controls go under the message.
        self._apply = apply
        self._value: Any = None
        self._applying = False
        editor.setAccessibleName(parameter.label)
        for widget in (editor, self.label):
            widget.setToolTip(parameter.help)

    def read(self) -> Any:
        """The value in the editor. This may raise `BanditError`."""
        raise NotImplementedError

    def write(self, value: Any) -> None:
        """Put a value in the editor, in place of whatever is there."""
        raise NotImplementedError

    def display(self, value: Any) -> None:
        """Take the value that the record now has, and show it."""
        self._value = value
        self.message.say("")
        if not self._applying:  # The field's own edit must not rewrite the text being typed.
            self.write(value)

    def revert(self) -> None:
        """Drop any edit that has not been applied."""
        self.display(self._value)

    def commit(self) -> bool:
        """Apply the value in the editor, or say why it is refused. Return whether it was taken."""
        self._applying = True
        try:
            self._apply(self.read())
        except BanditError as error:
            self.message.say(self._explain(error))
            return False
        finally:
            self._applying = False
        self.message.say("")
        return True

    def set_visible(self, visible: bool) -> None:
        self.label.setVisible(visible)
        self.editor.setVisible(visible)

    def _explain(self, error: BanditError) -> str:
        """A sentence that names the field at fault.

        That may be another field than this one: a longer horizon can make f(t) invalid.
        """
        key = error.field.rpartition(".")[2]
        subject = _SUBJECTS.get(key, self.parameter.label)
        return error.about(subject)


class ChoiceField(Field):
    def __init__(self, parameter: Choice, apply: Apply) -> None:
        self.box = Dropdown()
        super().__init__(parameter, self.box, apply)
        self.box.offer([(text, value) for value, text in parameter.options.items()], None)
        self.box.activated.connect(self._on_chosen)

    def read(self) -> Any:
        return self.box.currentData()

    def write(self, value: Any) -> None:
        self.box.setCurrentIndex(self.box.findData(value))

    def _on_chosen(self) -> None:
        self.commit()
        self.write(self._value)
        self.finished.emit()


class FlagField(Field):
    """A field for a flag. Its check box carries its own label."""

    def __init__(self, parameter: Flag, apply: Apply) -> None:
        self.box = checkbox(parameter.label)
        super().__init__(parameter, self.box, apply)
        self.label.clear()
        self.box.clicked.connect(self.commit)

    def read(self) -> Any:
        return self.box.isChecked()

    def write(self, value: Any) -> None:
        self.box.setChecked(value)


@guarded
class TextField(Field):
    """A typed field, which is applied on Enter and on leaving it. Esc takes it back.

    Args:
        editor: The widget that the form shows. By default it is the line edit itself.
        line: The line edit within that editor. By default there is a new one.
        live: Whether the text is also applied after each pause in typing.
    """

    is_typed_over = False  # The click that enters the field selects its text, to be replaced.

    def __init__(
        self,
        parameter: Parameter,
        apply: Apply,
        editor: QWidget | None = None,
        line: QLineEdit | None = None,
        *,
        live: bool = True,
    ) -> None:
        self.line = QLineEdit() if line is None else line
        super().__init__(parameter, self.line if editor is None else editor, apply)
        self._half_typed = False
        self._live = live
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self.commit)
        self.line.textEdited.connect(self._on_typed)
        self.editor.installEventFilter(self)

    def read(self) -> Any:
        return self.line.text()

    def write(self, value: Any) -> None:
        self._half_typed = False
        self._pause.stop()
        self._show(value)
        if not self.editor.hasFocus():
            self.line.setCursorPosition(0)

    def commit(self) -> bool:
        self._pause.stop()
        accepted = super().commit()
        self._half_typed = not accepted
        return accepted

    def _show(self, value: Any) -> None:
        self.line.setText(value)

    def _on_typed(self) -> None:
        self._half_typed = True
        if self._live:
            self._pause.start(INTERVALS.typing_pause_ms)

    def _finish(self) -> bool:
        """End the edit, and show the value in its usual form. Return False if it is refused."""
        if self._half_typed and not self.commit():
            return False
        self.write(self._value)
        self.finished.emit()
        return True

    def _is_entered_to_type_over(self, event: QFocusEvent) -> bool:
        is_click = event.gotFocus() and event.reason() == Qt.FocusReason.MouseFocusReason
        return is_click and self.is_typed_over

    def _select_text(self) -> None:
        if self.editor.hasFocus() and not self._half_typed:
            self.line.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and self._is_entered_to_type_over(event):
            QTimer.singleShot(0, self, self._select_text)  # Qt first places the caret.
        if event.type() == QEvent.Type.FocusOut:
            self._finish()
        if is_for_the_window(event, half_typed=self._half_typed):
            return True
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if event.key() == Qt.Key.Key_Escape:
            self.revert()
            self.cancelled.emit()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        if not self._finish():
            return True  # The focus stays with the refused text.
        # In a dialog this is False, so the key goes on to press the dialog's button.
        return leave_field(self.editor)


class NumberField(TextField):
    is_typed_over = True

    def __init__(self, parameter: Number, apply: Apply, *, live: bool = True) -> None:
        self.box = NumberBox(parameter)
        super().__init__(parameter, apply, self.box, self.box.line, live=live)
        self.box.stepped.connect(self.commit)

    def read(self) -> Any:
        return self.parameter.read(self.line.text())

    def _show(self, value: Any) -> None:
        self.box.set_number(value)


@guarded
class NumbersField(TextField):
    """A list of numbers. Long ones are shown rounded, and in full while they are edited."""

    def __init__(self, parameter: Numbers, apply: Apply) -> None:
        super().__init__(parameter, apply)
        self.line.setPlaceholderText(parameter.example)

    def read(self) -> Any:
        return self.parameter.read(self.line.text())

    def _show(self, value: Any) -> None:
        written = as_typed if self.line.hasFocus() else _rounded
        self.line.setText("  ".join(map(written, value or ())))  # It is None until displayed.

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and not self._half_typed:
            self.write(self._value)
        return super().eventFilter(watched, event)


def _rounded(number: float) -> str:
    """A number as typed or, if that is long, to three decimals or three significant digits."""
    if len(as_typed(number)) <= _LONGEST_UNROUNDED:
        return as_typed(number)
    return as_typed(round(number, 3) if abs(number) >= 1 else to_digits(number, 3))
