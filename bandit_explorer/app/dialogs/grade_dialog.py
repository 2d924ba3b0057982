"""The question that comes before a folder is graded: may its code run, and how?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QVBoxLayout, QWidget

from bandit_explorer.base.limits import MAX_RUNS
from bandit_explorer.base.names import first_few
from bandit_explorer.base.parameters import Number, Text
from bandit_explorer.experiments.check import why_not
from bandit_explorer.experiments.grading import settings
from bandit_explorer.experiments.grading.submissions import Contents
from bandit_explorer.model.class_code.arguments import Arguments, ArgumentsTable
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.wording import counted
from bandit_explorer.widgets.controls import MUTED, Dropdown, Note, checkbox, embolden
from bandit_explorer.widgets.editors.fields import NumberField, TextField
from bandit_explorer.widgets.guard import guarded

_RUNS = Number("Runs", "Each submission plays so many, on the same luck.", 1, MAX_RUNS, whole=True)
_TIME_LIMIT = replace(settings.TIME_LIMIT, label="Time limit (s)", automatic="automatic")
_ARGUMENTS = ArgumentsTable(
    "Arguments",
    "Values such as c = 2, for each class that takes them. They replace a student's own default.",
)
_CLASS = replace(
    PythonPolicy.parameters()["class_name"],
    help="The class to take from a submission that has several.",
)
_WIDTH_IN_LINES = 28
_NO_POLICY = 0
_INK = QPalette.ColorRole.WindowText


class GradeChoices(NamedTuple):
    """What the lecturer has chosen. All but the last are for `grade_folder`."""

    runs: int
    time_limit: float | None = None
    policy: int | None = None
    either_t: bool = False
    arguments: Mapping[str, Any] = Arguments({})
    class_name: str = ""
    hides_names: bool = False


@guarded
class GradeDialog(QDialog):
    """Asks whether to run a folder's code. Enter runs nothing.

    It names only the files that are left out, and only while the names are not to be hidden.

    Args:
        parent: The main window.
        scenario: What the submissions are to play.
        folder: The folder to grade.
        contents: What the folder holds.
        hides_names: Whether "Hide the names" starts ticked.
    """

    def __init__(
        self,
        parent: QWidget,
        scenario: Scenario,
        folder: Path,
        contents: Contents,
        hides_names: bool,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Grade a folder")
        self.choices = GradeChoices(settings.usual_runs(scenario))
        self.runs = NumberField(_RUNS, self._take_runs)
        self.runs.display(self.choices.runs)
        self.time_limit = NumberField(_TIME_LIMIT, self._take_time_limit)
        self.time_limit.display(None)
        typed_arguments = Text(_ARGUMENTS.label, _ARGUMENTS.help)
        self.arguments = TextField(typed_arguments, self._take_arguments, live=False)
        self.arguments.line.setPlaceholderText("optional, such as c = 2")
        self.arguments.display("")
        self.class_name = TextField(_CLASS, self._take_class_name, live=False)
        self.class_name.line.setPlaceholderText("its name, if a file has several classes")
        self.class_name.display("")
        self._fields = (self.runs, self.time_limit, self.arguments, self.class_name)
        self.policy = Dropdown()
        self.policy.setAccessibleName("Should match")
        self.policy.setToolTip("Every pull is checked against this policy's own choice.")
        self.policy.offer(_policy_items(scenario), _NO_POLICY)
        self.either_t = checkbox("&Accept t = pulls so far")
        self.either_t.setToolTip("Auer's UCB1 has ln(t − 1) where this app has ln t.")
        self.either_t.setEnabled(False)
        self.policy.currentIndexChanged.connect(
            lambda: self.either_t.setEnabled(self.policy.currentData() != _NO_POLICY)
        )
        self.names = checkbox("&Hide the names on the leaderboard")
        self.names.setChecked(hides_names)
        self.left_out = Note(_INK, _left_out(contents.skipped, hides_names))
        self.names.toggled.connect(
            lambda hides: self.left_out.say(_left_out(contents.skipped, hides))
        )
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.run_button = self.buttons.addButton(
            "&Run the code", QDialogButtonBox.ButtonRole.AcceptRole
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._lay_out(scenario, folder, contents)

    def _lay_out(self, scenario: Scenario, folder: Path, contents: Contents) -> None:
        submissions = counted(len(contents.submissions), "submission")
        question = Note(_INK, f"Run the code of {submissions}, and grade it?")
        embolden(question)
        facts = [
            str(folder),
            f"Each plays this scenario: {counted(len(scenario.arms), 'arm')}, and "
            f"{counted(scenario.horizon, 'round')}. Its policies are the references.",
        ]
        form = QFormLayout()
        for field in self._fields:
            form.addRow(field.label, field.editor)
            form.addRow(field.message)
        form.addRow("Should match", self.policy)
        form.addRow("", self.either_t)
        column = QVBoxLayout(self)
        column.addWidget(question)
        column.addWidget(Note(_INK, settings.NO_SANDBOX))
        column.addWidget(Note(MUTED, "\n".join(facts)))
        column.addWidget(self.left_out)
        column.addLayout(form)
        column.addWidget(self.names)
        column.addWidget(self.buttons)
        width = _WIDTH_IN_LINES * self.fontMetrics().height()
        self.setMinimumWidth(width)
        self.resize(width, column.totalHeightForWidth(width))

    def _take_runs(self, runs: int) -> None:
        self.choices = self.choices._replace(runs=runs)
        self.runs.display(runs)

    def _take_time_limit(self, seconds: float | None) -> None:
        self.choices = self.choices._replace(time_limit=seconds)
        self.time_limit.display(seconds)

    def _take_arguments(self, text: str) -> None:
        self.choices = self.choices._replace(arguments=_ARGUMENTS.read(text))
        self.arguments.display(text)

    def _take_class_name(self, text: str) -> None:
        self.choices = self.choices._replace(class_name=str(_CLASS.clean(text)))
        self.class_name.display(self.choices.class_name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter in a field only takes its number. Running the code needs the button itself.
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def accept(self) -> None:
        if all(field.commit() for field in self._fields):
            policy = self.policy.currentData()
            self.choices = self.choices._replace(
                policy=None if policy == _NO_POLICY else policy,
                either_t=policy != _NO_POLICY and self.either_t.isChecked(),
                hides_names=self.names.isChecked(),
            )
            super().accept()


def _left_out(files: Sequence[str], hides_names: bool) -> str:
    """Words on the folder's files that are no submissions."""
    if not files:
        return ""
    which = counted(len(files), "other file") if hides_names else first_few(files)
    return f"Left out: {which}."


def _policy_items(scenario: Scenario) -> list[tuple[str, object]]:
    """The policies against which a pull can be checked, with their numbers from 1."""
    items: list[tuple[str, object]] = [("No policy: only rank the regret", _NO_POLICY)]
    for position, policy in enumerate(scenario.policies):
        if not why_not(policy, scenario.environment):
            items.append((scenario.policy_labels[position], position + 1))
    return items
