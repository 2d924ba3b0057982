"""Replacing the arms by a pasted or typed list of means, or by a pasted table's."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QSize, Qt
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
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.arms import ARM_KINDS
from bandit_explorer.model.scenario import Scenario, check_count
from bandit_explorer.presentation.charts.registry import on_opening
from bandit_explorer.presentation.contexts.forms import without_context
from bandit_explorer.presentation.linear_edits import with_plain_arms
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets.controls import CAUTION, ERROR, MUTED, Dropdown, Note
from bandit_explorer.widgets.guard import guarded

_MOST_MEANS_SHOWN = 8
_SIZE = QSize(420, 340)


@guarded
class PasteDialog(QDialog):
    """Edits the session's arms when it is accepted. It starts with the clipboard's text.

    Args:
        session: The session whose arms are replaced.
        kind: The kind of arm to propose. If that has no key in `ARM_KINDS`, it is Gaussian.
        parent: The widget over which the dialog opens.
    """

    def __init__(self, session: Session, kind: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Paste means")
        self._session = session
        self._parent = parent
        self._clipboard = QApplication.clipboard().text()
        self.text = QPlainTextEdit(tabChangesFocus=True, placeholderText="0.9  0.8  0.5")
        self.text.setAccessibleName("Means")
        self.text.installEventFilter(self)
        self.kinds = Dropdown()
        self.kinds.setAccessibleName("Kind")
        items = [(arm_class.title, key) for key, arm_class in ARM_KINDS.items()]
        self.kinds.offer(items, kind if kind in ARM_KINDS else "gaussian")
        self.message = Note(ERROR)
        self.reading = Note(MUTED)
        self.notices = Note(CAUTION)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.ok = buttons.button(standard.Ok)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._lay_out(buttons)
        self.text.textChanged.connect(self._check)
        self.kinds.currentIndexChanged.connect(self._check)
        has_digits = any(map(str.isdigit, self._clipboard[:MAX_PASTED_MEANS]))
        if has_digits and len(self._clipboard) <= MAX_PASTED_MEANS:
            self.text.setPlainText(self._clipboard)
            self.text.selectAll()
        self._check()

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        form = QFormLayout(self)
        form.addRow(Note(MUTED, "A row, a column or a list of means, with or without names."))
        form.addRow(self.text)
        form.addRow("Kind", self.kinds)
        for note in (self.reading, self.notices, self.message):
            form.addRow(note)
        form.addRow(buttons)
        self.resize(_SIZE)

    def exec(self) -> int:
        """Ask for the means; or, if a whole table was copied, for its columns instead."""
        if is_table_text(self._clipboard):
            return self._take_table(self._parent, self._clipboard)
        return super().exec()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Let Enter accept while all of the text is selected, which it would otherwise erase."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        selected = self.text.textCursor().selection().toPlainText()
        if not selected or selected != self.text.toPlainText():
            return False
        self.ok.click()
        return True

    def accept(self) -> None:
        """Replace the arms and close. If the user gives up on a table, the dialog stays open."""
        text = self.text.toPlainText()
        if not is_table_text(text):
            self._session.edit("paste means", self._scenario_with(read_means(text).means))
            super().accept()
        elif self._take_table(self, text):
            super().accept()

    def _take_table(self, parent: QWidget, text: str) -> bool:
        """Ask for a table's columns, and go to the scenario that they give. False is a cancel."""
        scenario = ask_for_scenario(parent, text)
        if scenario is None:
            return False
        session = self._session
        view = session.view.following(session.scenario, scenario).selecting(0)
        view = on_opening(scenario, replace(view, ghost=None, ranges={}).for_another_run())
        scene = Scene(scenario, Cursor(scenario.horizon // 2), view)
        session.turn(Checkpoint(scene, session.bookmark), "paste a table")
        return True

    def _scenario_with(self, means: list[tuple[str, float]]) -> Scenario:
        """The scenario with an arm for each pair of a name and a mean.

        If the number of arms stays the same, each keeps its name unless it is given a new one.
        """
        scenario = self._plain_scenario()
        check_count("arms", len(means))
        is_same_count = len(means) == len(scenario.arms)
        arms = []
        for position, (name, mean) in enumerate(means):
            old_arm = scenario.arms[position] if is_same_count else None
            if old_arm and not name:
                name = old_arm.name
            with inside(f"value {position + 1}"):
                arms.append(replace(self._arm_with(mean, old_arm), name=name))
        return replace(scenario, arms=arms)

    def _plain_scenario(self) -> Scenario:
        """The scenario without the features or the context that would overrule pasted means."""
        scenario = self._session.scenario
        if scenario.context is not None:
            return without_context(scenario)
        return with_plain_arms(scenario) if scenario.environment.has_features else scenario

    def _arm_with(self, mean: float, old_arm: Arm | None) -> Arm:
        """An arm of the chosen kind with this mean.

        Its other fields, such as its spread, are those of the arm that it replaces if that is of
        the same kind. Failing that, they are those of the scenario's first arm of that kind.
        """
        arm_class = ARM_KINDS[self.kinds.currentData()]
        if old_arm is not None and type(old_arm) is arm_class:
            return old_arm.with_mean(mean)
        for arm in self._plain_scenario().arms:
            if type(arm) is arm_class:
                return replace(arm, changes=()).with_mean(mean)
        return arm_class.around(mean)

    def _check(self) -> None:
        """Say how the text is read, and let OK be clicked only if it can be used."""
        text = self.text.toPlainText()
        reading = problem = ok_text = ""
        notices: list[str] = []
        if is_table_text(text):
            reading = "This is a table, not a list of means."
            ok_text = "Choose its columns…"
        elif text.strip():
            try:
                means, notices = read_means(text)
                ok_text = f"Use these {len(self._scenario_with(means).arms)} arms"
                reading = _how_it_was_read(means)
            except BanditError as error:
                problem = self._sentence_for(error)
        self.reading.say(reading)
        self.notices.say("\n".join(notices))
        self.message.say(problem)
        self.ok.setEnabled(bool(ok_text))
        self.ok.setText(ok_text if ok_text else "Use these arms")

    def _sentence_for(self, error: BanditError) -> str:
        """The error without the names of a file's keys, which mean nothing here."""
        problem = str(error).removeprefix("arms: ").replace(".mean:", ":")
        sentence = f"{problem[0].upper()}{problem[1:]}."
        if error.field.endswith(".mean") and self.kinds.currentData() != "gaussian":
            sentence += " Gaussian arms take any mean."
        return sentence


def _how_it_was_read(means: list[tuple[str, float]]) -> str:
    shown = [f"{name} {in_full(mean)}".lstrip() for name, mean in means[:_MOST_MEANS_SHOWN]]
    if len(means) > _MOST_MEANS_SHOWN:
        shown.append("…")
    return f"Read as: {';  '.join(shown)}"
