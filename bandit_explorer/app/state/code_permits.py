"""Which Python files the lecturer has allowed to run, and their code as it was last saved."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from bandit_explorer.app.state.file_watcher import FileWatcher
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.documents import document_scenarios
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.class_code.fence import Fence
from bandit_explorer.model.class_code.user_code import CodeFiles
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene

_ANY_CLASS = ""


class CodePermits(QObject):
    """The permissions of one window. They are never stored, and end with it."""

    changed = Signal()
    reloaded = Signal(str)  # This passes the name of a file that was read again.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._permits: set[tuple[str, str]] = set()  # Each is a path and the name of a class.
        self._sources: dict[str, CodeFiles] = {}  # The code of the allowed files is kept by path.
        self._halts: dict[str, str] = {}  # This says, by path, why an allowed file does not run.
        self._fences: dict[str, Fence] = {}  # A graded file keeps its fence, by path.
        self._watcher = FileWatcher(self)
        self._watcher.may_have_changed.connect(self._reread)

    def take_from(self, document: Scenario | Lesson | Scene) -> None:
        """Allow the classes that a command or a script has allowed already."""
        for policy in document_scenarios.classes_in(document):
            if isinstance(policy.code, CodeFiles):
                self.allow(policy.file, policy.class_name)

    def allow(self, path: str, class_name: str = _ANY_CLASS, fence: Fence | None = None) -> None:
        """Let one class of a Python file run, or by default any. A `fence` limits its imports."""
        if fence:
            self._fences[path] = fence
        self._permits.add((path, class_name))
        self._halts.pop(path, None)
        if path:  # A script's own class has no file.
            self._read(path)
            self._watch()
        self.changed.emit()

    def halt(self, reasons: dict[str, str]) -> None:
        """Hold some files back, by path, until they are saved again or allowed again."""
        self._halts |= reasons
        self.changed.emit()

    def allows(self, policy: PythonPolicy) -> bool:
        return any((policy.file, name) in self._permits for name in (_ANY_CLASS, policy.class_name))

    def given(self, scenario: Scenario, *, keep_older: bool = False) -> Scenario:
        """The scenario with the present code of each class that may run, and no other code.

        With `keep_older`, a class that has code already keeps it, as a ghost must.
        """

        def give(policy: PythonPolicy) -> PythonPolicy:
            if keep_older and not policy.held_back:
                return policy
            if policy.file in self._halts:
                return policy.halted(self._halts[policy.file])
            return policy.with_code(self._sources.get(policy.file) if self.allows(policy) else None)

        return scenario.with_classes(give)

    @property
    def _paths(self) -> set[str]:
        return {path for path, _ in self._permits if path}

    def _watch(self) -> None:
        helpers = [path for source in self._sources.values() for path in source.layout.helpers]
        self._watcher.watch(map(Path, [*self._paths, *helpers]))

    def _read(self, path: str) -> bool:
        """Read a file that is allowed, and return whether it has changed."""
        old = self._sources.pop(path, None)
        try:
            new = CodeFiles.read(path, self._fences.get(path))
        except BanditError as error:
            self._halts[path] = f"{Path(path).name} {error.problem}"
            return old is not None
        if old is not None and old == new:
            self._sources[path] = old
            return False
        self._sources[path] = new
        self._halts.pop(path, None)
        return True

    def _reread(self) -> None:
        changed = [path for path in self._paths if self._read(path)]
        if not changed:
            return
        self._watch()  # A file may now import other helpers.
        self.changed.emit()
        for path in changed:
            if path in self._sources:
                self.reloaded.emit(Path(path).name)
