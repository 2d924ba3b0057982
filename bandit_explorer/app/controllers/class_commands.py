"""Python classes in the window: adding one, asking before it runs, stopping and checking it."""

import os
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QInputDialog, QWidget

from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.storage import write_atomically
from bandit_explorer.experiments import check
from bandit_explorer.io import class_file
from bandit_explorer.io.documents import document_scenarios
from bandit_explorer.model.class_code.user_code import CodeFiles
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation import isolation
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.messages import Button
from bandit_explorer.widgets.progress import run_with_progress

_FILE_FILTER = "Python files (*.py)"
_CODE_FILTER = "Python files and notebooks (*.py *.ipynb)"
_STARTER = class_file.STARTER.encode()
_PATHS_A_QUESTION = 8  # With more, a path might be allowed without being seen.


class ClassCommands(QObject):
    """The commands about policies that a user has written as Python classes.

    When a document that names such code is opened, this asks whether the code may run.

    Args:
        window: The parent of the dialogs.
        session: The session, whose `code` records the files that may run.
        documents: What holds the open document.
    """

    said = Signal(str)  # It gives a remark for the toast.

    def __init__(self, window: QWidget, session: Session, documents: Documents) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._documents = documents
        self._had_fault = False
        # The question waits for the event loop, so that the document is on screen behind it.
        self._question_timer = QTimer(self, singleShot=True, interval=0)
        self._question_timer.timeout.connect(self._ask_about_code)
        self._question_timer.start()
        documents.opened.connect(self._question_timer.start)
        session.code.reloaded.connect(self._say_reloaded)
        session.coordinator.faults_changed.connect(self._say_fault)

    def write_starter(self) -> None:
        """Write a class to start from, in a file that the lecturer chooses, and add it."""
        start = self._documents.folder / "mine.py"
        title = "Write a starter"
        path = messages.choose_file(self._window, title, start, _FILE_FILTER, saving=True)
        if path is None:
            return
        try:
            write_atomically(path, _STARTER)
        except BanditError as error:
            messages.complain(self._window, "No file was written.", error)
            return
        self.add_from(path)
        self.said.emit(f"Edit {path.name} in your editor. It is reloaded when saved")

    def choose_file(self) -> None:
        """Add a class from a file that the lecturer chooses."""
        title = "Open and run a Python class"
        folder = self._documents.folder
        if path := messages.choose_file(self._window, title, folder, _CODE_FILTER, saving=False):
            self.add_from(path)

    def offer(self, path: Path) -> None:
        """Add a class from a file that was dropped, if the lecturer wants it run."""
        if self._may_run("Add a class from this file?", [str(path.resolve())]):
            self.add_from(path)

    def add_from(self, path: Path) -> None:
        """Add a class from this file to the scenario, and allow the file to run."""
        session = self._session
        try:
            class_name = self._choose_class(path)
            if class_name is None:
                return
            policy = PythonPolicy(file=str(path), class_name=class_name)
            session.code.allow(policy.file)
            policies = [*session.scenario.policies, policy]
            scenario = replace(session.scenario, policies=policies)
            session.edit("add policy", scenario, select=len(policies) - 1)
        except BanditError as error:
            messages.complain(self._window, "The policy was not added.", error)

    def _choose_class(self, path: Path) -> str | None:
        """The name of the file's policy class. Of several the lecturer picks one, or cancels."""
        names = CodeFiles.read(os.path.realpath(path)).policy_names()
        if len(names) == 1:
            return names[0]
        name, accepted = QInputDialog.getItem(
            self._window, "Open a Python class", "Which class?", names, editable=False
        )
        return name if accepted else None

    def stop(self) -> bool:
        """Stop the class that the run is waiting for, and say whether there is one."""
        if not self._session.busy:
            return False
        reasons = {
            policy.file: f"{policy.class_name} was stopped {where}"
            for policy, where in isolation.busy()
        }
        if not reasons:
            return False
        self._session.code.halt(reasons)
        self._session.coordinator.run_worker.end_grace()
        return True

    @property
    def waiting(self) -> str:
        """Words on the class that the run is waiting for; empty if there is none."""
        busy_classes = isolation.busy()
        if not busy_classes:
            return ""
        policy, where = busy_classes[0]
        return f"{policy.class_name} is {where}. Esc stops it"

    def find_bug(self, candidate: int, reference: int) -> None:
        """Show the earliest pull of a class that a built-in policy could not have made.

        Args:
            candidate: The position of the class among the scenario's policies, from 0.
            reference: The position of the built-in policy that it should agree with.
        """
        scenario = self._session.scenario
        user_class = scenario.policies[candidate]
        built_in = scenario.policies[reference]
        assert isinstance(user_class, PythonPolicy)
        if reason := check.why_not(built_in, scenario.environment):
            messages.ask(self._window, "It cannot be checked against that policy.", f"{reason}.")
            return
        results: list[check.Findings] = []

        def search(progress: Progress) -> None:
            results.append(
                check.findings(scenario, user_class, built_in, check.USUAL_RUNS, progress)
            )

        if not run_with_progress(self._window, "Checking…", search, "The check did not finish."):
            return
        runs = f"{check.USUAL_RUNS} runs"
        departures, only_counts_t_differently = results[0]
        labels = scenario.policy_labels
        if not departures:
            detail = (
                f"In {runs}, {labels[reference]} could have made every pull of {labels[candidate]}."
            )
            messages.inform(self._window, "No bug was found.", detail)
        elif self._session.scenario == scenario:  # The class's file may have been saved meanwhile.
            first = min(departures, key=lambda departure: departure.round)
            self._session.show_departure(candidate, reference, first.run, first.round)
            when = f"earliest in round {first.round:,} of run {first.run}"
            self.said.emit(f"It departs in {len(departures)} of {runs}; {when}")
            if only_counts_t_differently:
                detail = f"{check.words_on_t(labels[reference])}."
                messages.inform(self._window, "It differs only in how it counts t.", detail)

    def _ask_about_code(self) -> None:
        """Ask whether to run the files that the open document names, a few files at a time."""
        permits = self._session.code
        paths = []
        for policy in document_scenarios.classes_in(self._documents.document):
            if policy.held_back and not permits.allows(policy) and policy.file not in paths:
                paths.append(policy.file)
        for start in range(0, len(paths), _PATHS_A_QUESTION):
            listed = paths[start : start + _PATHS_A_QUESTION]
            if not self._may_run("This document names Python code. Run it?", listed):
                return
            for path in listed:
                permits.allow(path)

    def _may_run(self, question: str, paths: list[str]) -> bool:
        warning = "Code can do anything that you can do on this computer. Run only what you trust."
        detail = "\n".join([*paths, "", warning])
        buttons = Button.Yes | Button.Cancel
        labels = {Button.Yes: "&Run it", Button.Cancel: "&Not now"}
        answer = messages.ask(
            self._window, question, detail, buttons, labels, default=Button.Cancel
        )
        return answer == Button.Yes

    def _say_reloaded(self, file_name: str) -> None:
        self.said.emit(f"Reloaded {file_name}")

    def _say_fault(self) -> None:
        fault = next(iter(self._session.coordinator.faults.values()), "")
        if fault:
            self.said.emit(fault)
        elif self._had_fault:  # This replaces the old error, which may still be on screen.
            self.said.emit("No error now")
        self._had_fault = bool(fault)
