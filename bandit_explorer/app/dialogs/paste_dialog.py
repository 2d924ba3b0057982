"""Replacing the arms by a pasted or typed list of means."""

from dataclasses import replace

from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QPlainTextEdit,
    QWidget,
)

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.typed_numbers import parse_means
from bandit_explorer.model.bandit.arms import ARM_KINDS
from bandit_explorer.model.scenario import Scenario, check_count
from bandit_explorer.widgets.controls import ERROR, MUTED, Dropdown, Note
from bandit_explorer.widgets.guard import guarded

_LONGEST_TEXT = 50_000


@guarded
class PasteDialog(QDialog):
    def __init__(self, session: Session, kind: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Paste means")
        self._session = session
        self.text = QPlainTextEdit(tabChangesFocus=True, placeholderText="0.9  0.8  0.5")
        self.text.setAccessibleName("Means")
        self.kinds = Dropdown()
        self.kinds.setAccessibleName("Kind")
        for key, arm in ARM_KINDS.items():
            self.kinds.addItem(arm.title, key)
        self.kinds.setCurrentIndex(self.kinds.findData(kind))
        self.message = Note(ERROR)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.ok = buttons.button(standard.Ok)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(Note(MUTED, "One arm for each value: a row, a column, or names beside means."))
        form.addRow(self.text)
        form.addRow("Kind", self.kinds)
        form.addRow(self.message)
        form.addRow(buttons)
        self.resize(420, 340)
        self.text.textChanged.connect(self._check)
        self.kinds.currentIndexChanged.connect(self._check)
        clipboard = QApplication.clipboard().text()
        if len(clipboard) <= _LONGEST_TEXT and any(map(str.isdigit, clipboard)):
            self.text.setPlainText(clipboard)
            self.text.selectAll()
        self._check()

    def accept(self) -> None:
        self._session.edit("paste means", self._scenario())
        super().accept()

    def _scenario(self) -> Scenario:
        """The scenario with the pasted means.

        Arms keep their other fields if their kind stays, and their names if none is given.
        """
        text, scenario = self.text.toPlainText(), self._session.scenario
        if len(text) > _LONGEST_TEXT:
            raise BanditError(f"the list is longer than the limit of {_LONGEST_TEXT:,} characters")
        means, kind = parse_means(text), ARM_KINDS[self.kinds.currentData()]
        check_count("arms", len(means))
        same_count = len(means) == len(scenario.arms)
        alike = next((replace(a, changes=()) for a in scenario.arms if type(a) is kind), None)
        arms = []
        for position, (name, mean) in enumerate(means):
            old = scenario.arms[position] if same_count else None
            model = old if type(old) is kind else alike
            with inside(f"value {position + 1}"):
                arm = model.with_mean(mean) if model else kind.around(mean)
                arms.append(replace(arm, name=name or (old.name if old else "")))
        return replace(scenario, arms=arms)

    def _check(self) -> None:
        try:
            count = len(self._scenario().arms)
            self.message.say("")
        except BanditError as error:
            text = str(error).removeprefix("arms: ").replace(".mean:", ":")
            self.message.say(f"{text[0].upper()}{text[1:]}." if self.text.toPlainText() else "")
            count = 0
        self.ok.setEnabled(count > 0)
        self.ok.setText(f"Use these {count} arms" if count else "Use these arms")
