"""The card of a Python class in the setup panel."""

import html
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from bandit_explorer.app.panels.setup.arguments_editor import ArgumentsEditor
from bandit_explorer.app.panels.setup.policy_card import PolicyCard
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.parameters import Parameter
from bandit_explorer.experiments import check
from bandit_explorer.model.class_code.method_question import MOST_OFFERED, MethodQuestion
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.presentation.wording import counted
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import MUTED, Note, link_button, literal, text_button

_LETTERS_ON_A_BUTTON = 22


class MethodAnswers(QWidget):
    """A button for each method that a question offers. It is hidden while there is no question.

    Args:
        answer: Is called with the role that was asked about, and the method that was clicked.
    """

    def __init__(self, answer: Callable[[str, str], None]) -> None:
        super().__init__()
        self._answer = answer
        self._question: MethodQuestion | None = None
        self.buttons: list[QToolButton] = []
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        for position in range(MOST_OFFERED):
            button = text_button("Method", "Use this method", partial(self._on_click, position))
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            column.addWidget(button)
            self.buttons.append(button)
        self.hide()

    def offer(self, question: MethodQuestion | None) -> None:
        self._question = question
        methods = question.methods if question else ()
        for button, method in zip(self.buttons, methods, strict=False):
            name = f"{method}()"
            metrics = button.fontMetrics()
            room = _LETTERS_ON_A_BUTTON * metrics.averageCharWidth()
            button.setText(metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room))
            button.setAccessibleName(name)
            button.setToolTip(f"Use {name}")
        for position, button in enumerate(self.buttons):
            button.setVisible(position < len(methods))
        self.setVisible(bool(methods))

    def _on_click(self, position: int) -> None:
        if self._question:
            self._answer(self._question.role, self._question.methods[position])


class Remarks(QWidget):
    """What was recognised in a class. All but the first sentence are folded away."""

    def __init__(self) -> None:
        super().__init__()
        self._sentences: list[str] = []
        self._is_unfolded = False
        self.words = Note(MUTED)
        self.fold_button = link_button("More notes", "How the app reads this class", self._toggle)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.words)
        column.addWidget(self.fold_button, alignment=Qt.AlignmentFlag.AlignLeft)
        self.hide()

    def say(self, text: str) -> None:
        self._sentences = text.replace(". ", ".\n").splitlines()
        self._show_sentences()

    def _toggle(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self._show_sentences()

    def _show_sentences(self) -> None:
        further = len(self._sentences) - 1
        self.words.say("\n".join(self._sentences if self._is_unfolded else self._sentences[:1]))
        offer = "Fewer notes" if self._is_unfolded else counted(further, "more note")
        self.fold_button.setText(offer)
        self.fold_button.setAccessibleName(offer)
        self.fold_button.setVisible(further > 0)
        self.setVisible(bool(self._sentences))


class ClassCard(PolicyCard):
    """The card of a Python class: its file, whether it may run, and the search for its bug."""

    check_wanted = Signal(int, int)  # It gives the positions of the class and a built-in policy.

    def __init__(self, session: Session, position: int) -> None:
        super().__init__(session, position)
        self._fault_of_this_run = ""
        self.place = Note(MUTED)
        self.place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.run_button = text_button("Run this code", "Run this file's code", self._allow_code)
        tip = "The first round in which it pulls what a built-in policy could not have"
        self.check_button = link_button("Find the bug", tip)
        self.check_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self, toolTipsVisible=True)
        self.check_button.setMenu(menu)
        menu.aboutToShow.connect(partial(self._list_references, menu))
        self.folder_button = link_button("Folder", "Show the file's folder", self._open_folder)
        row = QHBoxLayout()
        for button in (self.run_button, self.check_button):
            row.addWidget(button)
        row.addStretch()
        row.addWidget(self.folder_button)
        self._column.insertWidget(1, self.place)
        self._column.insertLayout(self._column.indexOf(self._commands), row)
        self.arguments = ArgumentsEditor(self._set_arguments, session)
        self._column.insertWidget(self._column.indexOf(self.form) + 1, self.arguments)
        self.recognised = Remarks()
        self._column.insertWidget(self._column.indexOf(self.place) + 1, self.recognised)
        self.answers = MethodAnswers(self._name_method)
        self._column.insertWidget(self._column.indexOf(self.fault) + 1, self.answers)
        session.coordinator.run_arrived.connect(self._show_reading)
        session.coordinator.experiment_worker.changed.connect(self._show_fault)

    def refresh(self, theme: Theme) -> None:
        super().refresh(theme)
        policy = self._class()
        if policy.code is not None and policy.held_back:
            self.fault.say(f"{policy.held_back}.")
        self._fault_of_this_run = self.fault.text()
        self._show_fault()
        self._show_reading()
        self.arguments.display(policy.arguments)
        self.place.say(_origin_of(policy))
        self.place.setToolTip(html.escape(policy.file))
        self.run_button.setVisible(bool(policy.held_back))
        self.check_button.setVisible(not policy.held_back)
        self.folder_button.setVisible(bool(policy.file))

    def _class(self) -> PythonPolicy:
        policy = self._policy()
        assert isinstance(policy, PythonPolicy)
        return policy

    def _parameters(self) -> dict[str, Parameter]:
        declared = super()._parameters()
        return {key: declared[key] for key in declared if key not in ("file", "arguments")}

    def _set_arguments(self, what: str, arguments: Mapping[str, Any]) -> None:
        self._replace_policy(what, replace(self._class(), arguments=arguments))

    def _name_method(self, role: str, method: str) -> None:
        self._replace_policy("method", self._class().with_setting(role, method), gesture=False)

    def _show_reading(self) -> None:
        """Show what the newest run recognised in the class, or the question that stopped it."""
        run = self._session.coordinator.newest_run
        policies = self._session.scenario.policies
        if run is None or self._position >= len(policies):
            return
        # While the run of an edit is awaited, the words stay, so that a slider does not jump.
        for trace in run.traces:
            if trace.policy == policies[self._position]:
                self.recognised.say(trace.recognised)
                self.answers.offer(trace.question)
                if trace.question:
                    self._fault_of_this_run = f"{trace.question.words}?"
                    self._show_fault()

    def _show_fault(self) -> None:
        """Show the class's error in the run on screen, or else its error in many runs."""
        policies = self._session.scenario.policies
        if self._position >= len(policies):  # The card is about to be removed.
            return
        if self._fault_of_this_run:
            self.fault.say(self._fault_of_this_run)
        else:
            faults = self._session.coordinator.experiment_worker.faults
            self.fault.say(faults.get(policies[self._position], ""))

    def _allow_code(self) -> None:
        self._session.code.allow(self._class().file)

    def _open_folder(self) -> None:
        """Open the file's folder. On some systems, opening the file itself would run it."""
        folder = Path(self._class().file).parent
        if folder.is_dir() and not folder.suffix:  # On macOS, a folder such as X.app would run too.
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))

    def _list_references(self, menu: QMenu) -> None:
        """Fill a menu with the built-in policies against which the class can be checked."""
        scenario = self._session.scenario
        menu.clear()
        menu.addAction("It should pull as this does:").setEnabled(False)
        for position, policy in enumerate(scenario.policies):
            if policy.is_user_class:
                continue
            text = literal(scenario.policy_labels[position])
            if check.why_not(policy, scenario.environment):
                text += " (random)"
            menu.addAction(text, partial(self.check_wanted.emit, self._position, position))
        menu.addSeparator()
        menu.addAction("For another policy, add it first").setEnabled(False)


def _origin_of(policy: PythonPolicy) -> str:
    """The line that says where a class comes from."""
    if policy.live_class:
        return "From the script that opened this window"
    if policy.code is None:
        # The line can wrap at each zero-width space.
        path = policy.file.replace(os.sep, f"{os.sep}\N{ZERO WIDTH SPACE}")
        return f"Held back: {path}"
    return f"{Path(policy.file).name}, reloaded when saved"
