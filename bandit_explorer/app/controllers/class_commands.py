"""Python classes in the window: adding one, asking before it runs, stopping and checking it."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QInputDialog, QWidget

from bandit_explorer.app.state.documents import Documents
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import write_atomically
from bandit_explorer.experiments import check
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io import class_file, document_scenarios
from bandit_explorer.model.class_code.user_code import Source
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation import isolation
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.messages import Button
from bandit_explorer.widgets.progress import run_with_progress

_FILTER = "Python files (*.py)"
_STARTER = class_file.STARTER.encode()
_MOST_LISTED = 8
_LONG_MS = 8000


class ClassCommands(QObject):
    said = Signal(str, int)  # and for how many milliseconds

    def __init__(self, window: QWidget, session: Session, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._session, self._documents = window, session, documents
        self._has_fault = False
        self._asking = QTimer(self, singleShot=True, interval=0)
        self._asking.timeout.connect(self._ask_about_code)
        self._asking.start()
        documents.opened.connect(self._asking.start)
        session.code.reloaded.connect(lambda name: self.said.emit(f"Reloaded {name}", 2500))
        session.faults_changed.connect(self._say_fault)

    def write_starter(self) -> None:
        start = self._documents.folder / "mine.py"
        path = messages.choose_file(self._window, "Write a starter", start, _FILTER, saving=True)
        if path and self._try("No file was written.", lambda: write_atomically(path, _STARTER)):
            self.add_from(path)
            self.said.emit(f"Edit {path.name} in your editor. It is reloaded when saved", _LONG_MS)

    def choose_file(self) -> None:
        title, folder = "Open and run a Python class", self._documents.folder
        if path := messages.choose_file(self._window, title, folder, _FILTER, saving=False):
            self.add_from(path)

    def offer(self, path: Path) -> None:
        """Add a class from a file that was dropped, if the lecturer wants it run."""
        if self._may_run("Add a class from this file?", [str(path.resolve())]):
            self.add_from(path)

    def add_from(self, path: Path) -> None:
        self._try("The policy was not added.", lambda: self._add_from(path))

    def stop(self) -> bool:
        """Stop the class that the run is waiting for, and say whether there is one."""
        if not (busy := isolation.busy() if self._session.busy else []):
            return False
        self._session.code.halt(
            {p.file: f"{p.class_name} was stopped {where}" for p, where in busy}
        )
        return True

    @property
    def waiting(self) -> str:
        """Words on the class that the run is waiting for; empty if there is none."""
        return next(
            (f"{p.class_name} is {where}. Esc stops it" for p, where in isolation.busy()), ""
        )

    def find_bug(self, candidate: int, reference: int) -> None:
        scenario, found = self._session.scenario, list[check.Departure]()
        own, labels = scenario.policies[candidate], scenario.policy_labels
        assert isinstance(own, PythonPolicy)
        if reason := check.why_not(scenario.policies[reference], scenario.environment):
            messages.ask(self._window, "It cannot be checked against that policy.", f"{reason}.")
            return

        def search(progress: Progress) -> None:
            each = check.departures(
                scenario, own, scenario.policies[reference], check.USUAL_RUNS, progress
            )
            found.extend(each)

        if not run_with_progress(self._window, "Checking…", search, "The check did not finish."):
            return
        runs = f"{check.USUAL_RUNS} runs"
        if not found:
            detail = (
                f"In {runs}, {labels[reference]} could have made every pull of {labels[candidate]}."
            )
            messages.inform(self._window, "No bug was found.", detail)
        elif self._session.scenario == scenario:  # its file may have been saved meanwhile
            first = min(found, key=lambda departure: departure.round)
            self._session.show_departure(candidate, reference, first.run, first.round)
            when = f"earliest in round {first.round:,} of run {first.run}"
            self.said.emit(f"It departs in {len(found)} of {runs}; {when}", _LONG_MS)

    def _add_from(self, path: Path) -> None:
        names, is_sure = Source.read(os.path.realpath(path)).policy_names(), True
        if len(names) > 1:
            names[0], is_sure = QInputDialog.getItem(
                self._window, "Open a Python class", "Which class?", names, 0, False
            )
        if is_sure:
            policy, session = PythonPolicy(file=str(path), class_name=names[0]), self._session
            session.code.allow(policy.file)
            longer = replace(session.scenario, policies=[*session.scenario.policies, policy])
            session.edit("add policy", longer, select=len(longer.policies) - 1)

    def _try(self, failure: str, act: Callable[[], None]) -> bool:
        try:
            act()
        except BanditError as error:
            messages.complain(self._window, failure, error)
            return False
        return True

    def _ask_about_code(self) -> None:
        code, classes = self._session.code, document_scenarios.classes_in(self._documents.document)
        paths = list(dict.fromkeys(p.file for p in classes if p.held_back and not code.allows(p)))
        for start in range(0, len(paths), _MOST_LISTED):  # so that no path is allowed unseen
            some = paths[start : start + _MOST_LISTED]
            if not self._may_run("This document names Python code. Run it?", some):
                return
            for path in some:
                code.allow(path)

    def _may_run(self, question: str, paths: list[str]) -> bool:
        warning = "Code can do anything that you can do on this computer. Run only what you trust."
        labels = {Button.Yes: "&Run it", Button.Cancel: "&Not now"}
        detail, buttons = "\n".join([*paths, "", warning]), Button.Yes | Button.Cancel
        answer = messages.ask(
            self._window, question, detail, buttons, labels, default=Button.Cancel
        )
        return answer == Button.Yes

    def _say_fault(self) -> None:
        if fault := next(iter(self._session.faults.values()), ""):
            self.said.emit(fault, _LONG_MS)
        elif self._has_fault:  # in place of words that may still stand
            self.said.emit("No error now", 1500)
        self._has_fault = bool(fault)
