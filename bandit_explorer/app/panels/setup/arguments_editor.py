"""The editor of a class's arguments: a line that holds them all, and a slider for each number."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.base.parameters import Text
from bandit_explorer.io.toml.toml_values import as_typed, key_text
from bandit_explorer.model.class_code.arguments import Arguments, NumberArgument, has_slider
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.widgets.controls import discard
from bandit_explorer.widgets.editors.fields import TextField
from bandit_explorer.widgets.editors.form import Gestures, ParameterForm

_ARGUMENTS = PythonPolicy.parameters()["arguments"]


class ArgumentsEditor(QWidget):
    """Edits the keyword arguments of a user's class.

    Args:
        apply: Is called with the name of what was edited, for the undo step, and all the arguments.
        session: The undo history, in which each visit to a field is one step.
    """

    def __init__(self, apply: Callable[[str, Mapping[str, Any]], None], session: Gestures) -> None:
        super().__init__()
        self._apply = apply
        self._session = session
        self._arguments: Mapping[str, Any] = Arguments({})
        self._integer_names: set[str] = set()  # These arguments were given as integers.
        self._is_sliding = False
        declared = {"arguments": Text(_ARGUMENTS.label, _ARGUMENTS.help)}
        self._form = ParameterForm(declared, self._on_typed, session)
        field = self._form.fields["arguments"]
        assert isinstance(field, TextField)
        field.line.setPlaceholderText("name = value")
        self.field = field
        self.sliders = ParameterForm({}, self._on_slid, session)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(2)
        self._column.addWidget(self._form)

    def display(self, arguments: Mapping[str, Any]) -> None:
        """Show the arguments, which are given by name."""
        if arguments != self._arguments and not self._is_sliding:
            self._integer_names = {
                name for name, value in arguments.items() if isinstance(value, int)
            }
        self._arguments = arguments
        self.field.display(_as_one_line(arguments))
        numbers = {name: value for name, value in arguments.items() if has_slider(value)}
        if list(numbers) != list(self.sliders.fields):
            self._replace_sliders(list(numbers))
        for name, value in numbers.items():
            self.sliders.fields[name].display(value)

    def _replace_sliders(self, names: list[str]) -> None:
        old_sliders = self.sliders
        declared = {name: NumberArgument(name) for name in names}
        self.sliders = ParameterForm(declared, self._on_slid, self._session)
        self._column.addWidget(self.sliders)
        old_sliders.abandon()
        discard(old_sliders)

    def _on_typed(self, key: str, text: str) -> None:
        self._apply("arguments", _ARGUMENTS.read(text))  # type: ignore[arg-type]

    def _on_slid(self, name: str, value: float) -> None:
        """Apply a slider's value.

        An integer that is slid through fractions is an integer again at the next whole number.
        """
        if name in self._integer_names and value.is_integer():
            value = int(value)
        self._is_sliding = True
        try:
            self._apply(name, {**self._arguments, name: value})
        finally:
            self._is_sliding = False


def _as_one_line(arguments: Mapping[str, Any]) -> str:
    """The arguments as they are typed, such as `c = 2, mode = "fast"`."""
    pairs = [f"{key_text(name)} = {as_typed(value)}" for name, value in arguments.items()]
    return ", ".join(" ".join(pair.splitlines()) for pair in pairs)
