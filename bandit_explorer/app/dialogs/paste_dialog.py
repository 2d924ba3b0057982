"""Replacing the arms by a pasted or typed list of means, or by a pasted table's."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QPlainTextEdit,
    QWidget,
)

from bandit_explorer.app.dialogs.table_dialog import ask_for_scenario
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Checkpoint
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.typed_numbers import in_full
from bandit_explorer.io.tables.limits import MAX_PASTED_MEANS
from bandit_explorer.io.tables.means import is_table_text, read_means
from bandit_explorer.model.bandit.arms import ARM_KINDS
from bandit_explorer.model.scenario import Scenario, check_count
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets.controls import CAUTION, ERROR, MUTED, Dropdown, Note
from bandit_explorer.widgets.guard import guarded

_SHOWN = 8  # arms


@guarded
class PasteDialog(QDialog):
    def __init__(self, session: Session, kind: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Paste means")
        self._session, self._parent = session, parent
        self.text = QPlainTextEdit(tabChangesFocus=True, placeholderText="0.9  0.8  0.5")
        self.text.setAccessibleName("Means")
        self.text.installEventFilter(self)
        self.kinds = Dropdown()
        self.kinds.setAccessibleName("Kind")
        for key, arm in ARM_KINDS.items():
            self.kinds.addItem(arm.title, key)
        self.kinds.setCurrentIndex(self.kinds.findData(kind if kind in ARM_KINDS else "gaussian"))
        self.message = Note(ERROR)
        self.reading = Note(MUTED)
        self.notices = Note(CAUTION)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.ok = buttons.button(standard.Ok)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(Note(MUTED, "A row, a column or a list of means, with or without names."))
        form.addRow(self.text)
        form.addRow("Kind", self.kinds)
        for note in (self.reading, self.notices, self.message):
            form.addRow(note)
        form.addRow(buttons)
        self.resize(420, 340)
        self.text.textChanged.connect(self._check)
        self.kinds.currentIndexChanged.connect(self._check)
        self._clipboard = clipboard = QApplication.clipboard().text()
        if len(clipboard) <= MAX_PASTED_MEANS and any(map(str.isdigit, clipboard)):
            self.text.setPlainText(clipboard)
            self.text.selectAll()
        self._check()

    def exec(self) -> int:
        """Ask for the means; or, if a whole table was copied, for its columns instead."""
        if is_table_text(self._clipboard):
            return self._take_table(self._parent, self._clipboard)
        return super().exec()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Let Enter accept while all of the text is selected, which it would otherwise erase."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        selected = self.text.textCursor().selection().toPlainText()
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if takes := is_enter and bool(selected) and selected == self.text.toPlainText():
            self.ok.click()
        return takes

    def accept(self) -> None:
        if not is_table_text(text := self.text.toPlainText()):
            self._session.edit("paste means", self._scenario(read_means(text).means))
        elif not self._take_table(self, text):
            return
        super().accept()

    def _take_table(self, parent: QWidget, text: str) -> bool:
        if scenario := ask_for_scenario(parent, text):
            session = self._session
            view = session.view.following(session.scenario, scenario).selecting(0)
            view = replace(view, ghost=None, ranges={}, guesses=view.guesses and {})
            scene = Scene(scenario, Cursor(scenario.horizon // 2), view)
            session.turn(Checkpoint(scene, session.bookmark), "paste a table")
        return scenario is not None

    def _scenario(self, means: list[tuple[str, float]]) -> Scenario:
        """The scenario with the pasted means.

        Arms keep their other fields if their kind stays, and their names if none is given.
        """
        scenario, kind = self._session.scenario, ARM_KINDS[self.kinds.currentData()]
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
        text = self.text.toPlainText()
        reading = problem = action = ""
        notices: list[str] = []
        if is_table_text(text):
            reading, action = "This is a table, not a list of means.", "Choose its columns…"
        elif text.strip():
            try:
                means, notices = read_means(text)
                action = f"Use these {len(self._scenario(means).arms)} arms"
                shown = [f"{name} {in_full(mean)}".lstrip() for name, mean in means[:_SHOWN]]
                if len(means) > _SHOWN:
                    shown.append("…")
                reading = f"Read as: {';  '.join(shown)}"
            except BanditError as error:
                problem = str(error).removeprefix("arms: ").replace(".mean:", ":")
                problem = f"{problem[0].upper()}{problem[1:]}."
                if error.field.endswith(".mean") and self.kinds.currentData() != "gaussian":
                    problem += " Gaussian arms take any mean."
        self.reading.say(reading)
        self.notices.say("\n".join(notices))
        self.message.say(problem)
        self.ok.setEnabled(bool(action))
        self.ok.setText(action or "Use these arms")
