"""The card of a Python class in the setup panel."""

import html
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QSizePolicy,
    QToolButton,
)

from bandit_explorer.app.panels.arguments_editor import ArgumentsEditor
from bandit_explorer.app.panels.policy_card import PolicyCard
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.parameters import Parameter
from bandit_explorer.experiments import check
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import (
    MUTED,
    Note,
    literal,
    tool_button,
)


class ClassCard(PolicyCard):
    """The card of a Python class: its file, whether it may run, and the search for its bug."""

    check_wanted = Signal(int, int)  # the positions of the class and of a built-in policy

    def __init__(self, session: Session, position: int) -> None:
        super().__init__(session, position)
        self._show_names(False)
        self._own_fault = ""  # that of the run on screen
        self.place = Note(MUTED)
        self.place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.rename_button.setToolTip("Name this policy, its class and its methods")
        self.run_button = tool_button("play", "Run this file's code", self._allow, "Run this code")
        tip = "The first round in which it pulls what a built-in policy could not have"
        self.check_button = tool_button("bug-outline", tip, text="Find the bug")
        self.check_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.check_button.setMenu(menu := QMenu(self, toolTipsVisible=True))
        menu.aboutToShow.connect(partial(self._list_references, menu))
        self.folder_button = tool_button("folder-outline", "Show the file's folder", self._browse)
        row = QHBoxLayout()
        for button in (self.run_button, self.check_button):
            row.addWidget(button)
        row.addStretch()
        row.addWidget(self.folder_button)
        self._column.insertWidget(1, self.place)
        self._column.addLayout(row)
        self.arguments = ArgumentsEditor(self._set_arguments, session)
        self._column.insertWidget(self._column.indexOf(self.form) + 1, self.arguments)
        session.experiment_worker.changed.connect(self._show_fault_of_many_runs)

    def refresh(self, theme: Theme) -> None:
        super().refresh(theme)
        policy = self._class()
        said = f"{Path(policy.file).name}, reloaded when saved"
        if policy.code is None:
            path = policy.file.replace(os.sep, f"{os.sep}\N{ZERO WIDTH SPACE}")  # so that it wraps
            said = f"Held back: {path}"
        elif policy.held_back:
            self.fault.say(f"{policy.held_back}.")
        self._own_fault = self.fault.text()
        self._show_fault_of_many_runs()
        self.arguments.display(policy.arguments)
        self.place.say("From the script that opened this window" if policy.live_class else said)
        self.place.setToolTip(html.escape(policy.file))
        self.run_button.setVisible(bool(policy.held_back))
        self.check_button.setVisible(not policy.held_back)
        self.folder_button.setVisible(bool(policy.file))

    def _class(self) -> PythonPolicy:
        policy = self._policy()
        assert isinstance(policy, PythonPolicy)
        return policy

    def _parameters(self) -> dict[str, Parameter]:
        declared = super()._parameters().items()
        return {key: each for key, each in declared if key not in ("file", "arguments")}

    def _set_arguments(self, what: str, arguments: Mapping[str, Any]) -> None:
        self._put(what, replace(self._class(), arguments=arguments))

    def _show_fault_of_many_runs(self) -> None:
        policies, faults = self._session.scenario.policies, self._session.experiment_worker.faults
        if self._position < len(policies):  # The card may be about to go.
            self.fault.say(self._own_fault or faults.get(policies[self._position], ""))

    def _rename(self) -> None:
        super()._rename()
        self._show_names(self.form.fields["name"].editor.isVisibleTo(self))

    def _show_names(self, visible: bool) -> None:
        for key in ("class_name", "choose", "update", "setup"):
            self.form.fields[key].set_visible(visible)

    def _allow(self) -> None:
        self._session.code.allow(self._class().file)

    def _browse(self) -> None:
        """Open the folder. On some systems, opening the file itself would run it."""
        if (folder := Path(self._class().file).parent).is_dir() and not folder.suffix:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))

    def _list_references(self, menu: QMenu) -> None:
        scenario = self._session.scenario
        menu.clear()
        menu.addAction("It should pull as this does:").setEnabled(False)
        for position, policy in enumerate(scenario.policies):
            if not isinstance(policy, PythonPolicy):
                text = literal(scenario.policy_labels[position])
                if check.why_not(policy, scenario.environment):
                    text += " (random)"
                menu.addAction(text, partial(self.check_wanted.emit, self._position, position))
        menu.addSeparator()
        menu.addAction("For another policy, add it first").setEnabled(False)
