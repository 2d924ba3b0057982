"""The main window, from its first document to its closing, and the events that it answers."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent

from bandit_explorer.app.assembly import Assembly
from bandit_explorer.experiments.stored.disk_cache import DiskCache
from bandit_explorer.io.tables.limits import is_table
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.tab_order import move_focus


@guarded
class Window(Assembly):
    """The main window, on a document. `path` is the document's file, or a table to import."""

    closed = Signal()

    def __init__(
        self,
        document: Scenario | Lesson | Scene,
        path: Path | None = None,
        disk: DiskCache | None = None,
    ) -> None:
        super().__init__(document, disk)
        self.setWindowIcon(QIcon(str(Path(__file__).with_name("icon.svg"))))
        self.setAcceptDrops(True)
        # A click on a control that takes no focus leaves it here. That applies anything
        # half-typed, before the click acts, and gives the keys back to the transport.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._is_shut_down = False
        self._is_tab_pressed = False
        self._open_first_document(document, path)
        self.plot_area.take_focus()

    def _open_first_document(self, document: Scenario | Lesson | Scene, path: Path | None) -> None:
        if path and is_table(path):  # The table is offered once the document is on screen.
            self.documents.settle(None)
            QTimer.singleShot(0, self, partial(self.table_commands.take, path))
        elif isinstance(document, Scenario):  # The session has opened it already.
            self.documents.settle(path)
        else:
            self.documents.adopt(document, path)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # Qt sends this before each key press. Accepting it keeps the key from the shortcuts.
            self._is_tab_pressed = event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
            event.setAccepted(self._keys.claims(event))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and not event.isAutoRepeat():
            self._keys.escape()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.drops_and_pastes.can_drop(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self.drops_and_pastes.drop(event.mimeData()):
            event.acceptProposedAction()

    def focusNextPrevChild(self, next: bool) -> bool:
        """Move the focus for the Tab key.

        Qt also calls this when the focused widget is hidden, and the window then takes the keys.
        """
        is_tabbing = self._is_tab_pressed
        self._is_tab_pressed = False
        if is_tabbing and self.presenter.presenting and self.session.view.strip:
            self.plot_area.strip.choose_next(1 if next else -1)
            self.plot_area.take_focus()
        elif is_tabbing:
            move_focus(self, forwards=next)
        else:
            self.setFocus()
        return True

    def closeEvent(self, event: QCloseEvent) -> None:
        self.playback.pause()
        if self._is_shut_down or (self.grading.may_discard() and self.documents.may_discard()):
            self.shut_down(keep_work=False)
        else:
            event.ignore()

    def shut_down(self, *, keep_work: bool = True) -> None:
        """Shut down with no question. Unsaved work that is kept is offered at the next launch."""
        if self._is_shut_down:
            return
        self._is_shut_down = True
        self.recovery.close(discard=not keep_work)
        self.dock_layout.remember()
        self.playback.pause()
        self.presenter.close()
        self.slide_follower.close()
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.session.history.blockSignals(True)  # It would signal again as it is destroyed.
        self.session.close()
        self.grading.close()
        self.closed.emit()
