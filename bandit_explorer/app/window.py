"""The main window. It builds the parts and wires them together; the parts do the work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from bandit_explorer.app import actions, help, messages
from bandit_explorer.app.arrangement import Arrangement
from bandit_explorer.app.documents import Documents
from bandit_explorer.app.figures import Figures
from bandit_explorer.app.keyboard import focused_control_needs
from bandit_explorer.app.playback import Playback
from bandit_explorer.app.preferences import Preferences
from bandit_explorer.app.regret_panel import RegretPanel
from bandit_explorer.app.session import Session
from bandit_explorer.app.setup_panel import SetupPanel
from bandit_explorer.app.stage import Stage
from bandit_explorer.app.transport import Transport
from bandit_explorer.app.viewpoint import Viewpoint
from bandit_explorer.app.widgets import Toast, scroll_to
from bandit_explorer.core.cursor import START
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.scenario import Scenario
from bandit_explorer.views import typeset
from bandit_explorer.views.theme import DARK, LIGHT

_PROGRESS_MS = 250  # a run that is quicker than this needs no word


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, scenario: Scenario, path: Path | None = None) -> None:
        super().__init__()
        QApplication.setStyle("Fusion")  # the one style that takes a palette on every system
        self.setWindowIcon(QIcon(str(Path(__file__).with_name("icon.svg"))))
        self.setAcceptDrops(True)
        # A click on a control that takes no focus leaves it here. That applies anything
        # half-typed, before the click acts, and gives the keys back to the transport.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.preferences = Preferences()
        self.session = session = Session(scenario, self)
        self.playback = Playback(session)
        self.documents = Documents(self, session, self.preferences, path)
        self.commands = commands = actions.build_menus(self, self.documents.recent_menu)
        self.stage = Stage(session)
        self.arms = self.stage.arms
        self.setup = SetupPanel(session)
        self.regret = RegretPanel(session, commands)
        self.transport = Transport(session, self.playback, commands)
        self.figures = Figures(self, self.documents, self.arms, self.regret.chart)
        self.toast = Toast(self.stage)
        self.setCentralWidget(self.stage)
        self.arrangement = Arrangement(
            self, self.preferences, self.setup, self.regret, self.transport
        )
        self.viewpoint = Viewpoint(session, self.stage, self.regret, self.arrangement, commands)
        self._progress = QTimer(self, interval=_PROGRESS_MS)
        self._wire()
        self.set_dark(self.preferences.get("theme", "") == DARK.name)
        self._on_busy(session.busy)
        self._show_history()
        self.stage.take_keys()

    def _wire(self) -> None:
        session, commands = self.session, self.commands
        actions.connect(commands, self._handlers())
        session.shown.connect(self._display)
        session.busy_changed.connect(self._on_busy)
        session.failed.connect(self._on_failed)
        session.history.indexChanged.connect(self._show_history)
        self.viewpoint.said.connect(self.toast.say)
        self.arms.first_painted.connect(self._load_formulas, Qt.ConnectionType.QueuedConnection)
        self.documents.said.connect(self.toast.say)
        self.figures.said.connect(self.toast.say)
        self._progress.timeout.connect(self._show_progress)
        docks = {"setup": self.arrangement.setup_dock, "regret": self.arrangement.regret_dock}
        for key, dock in docks.items():
            commands[key].setChecked(not dock.isHidden())
            dock.toggleViewAction().toggled.connect(commands[key].setChecked)

    def _handlers(self) -> dict[str, Callable[..., object]]:
        session, playback, documents = self.session, self.playback, self.documents
        return self.viewpoint.handlers() | {
            "new": documents.new,
            "open": documents.open,
            "save": documents.save,
            "save-as": documents.save_as,
            "export": self._export,
            "quit": self.close,
            "undo": session.history.undo,
            "redo": session.history.redo,
            "copy": lambda: self.figures.copy(
                session.options.chart if session.options.enlarged else "dashboard"
            ),
            "copy-arms": partial(self.figures.copy, "arms"),
            "copy-chart": lambda: self.figures.copy(session.options.chart),
            "paste": self.setup.arms.paste,
            "edit-horizon": partial(self._start_editing, "horizon"),
            "edit-delta": partial(self._start_editing, "delta"),
            "edit-f": partial(self._start_editing, "f"),
            "luck": self.setup.new_luck,
            "play": playback.toggle,
            "faster": lambda: playback.set_notch(playback.notch + 1),
            "slower": lambda: playback.set_notch(playback.notch - 1),
            "forward": partial(playback.step_round, 1),
            "back": partial(playback.step_round, -1),
            "phase": partial(playback.step_phase, 1),
            "phase-back": partial(playback.step_phase, -1),
            "change": partial(self._jump_to_change, 1),
            "change-back": partial(self._jump_to_change, -1),
            "first": partial(playback.go_to, START),
            "last": playback.go_to_end,
            "go": self.transport.ask_for_round,
            "setup": self.arrangement.setup_dock.setVisible,
            "regret": self.arrangement.regret_dock.setVisible,
            "reset-layout": self.arrangement.reset,
            "full-screen": lambda: self.setWindowState(
                self.windowState() ^ Qt.WindowState.WindowFullScreen
            ),
            "dark": self.set_dark,
            "keys": self._show_keys,
            "about": partial(help.about, self),
        }

    def set_dark(self, dark: bool) -> None:
        theme = DARK if dark else LIGHT
        QApplication.setPalette(theme.palette())
        for part in (*self.viewpoint.plots, self.transport.timeline, self.setup):
            part.set_theme(theme)
        self.commands["dark"].setChecked(dark)
        self.preferences.set("theme", theme.name)

    def _display(self, picture: Picture, ease_ms: int, fresh: bool) -> None:
        if fresh:
            self.playback.pause()
        self.viewpoint.display(picture, ease_ms, fresh=fresh)
        self.transport.display(picture)

    def _load_formulas(self) -> None:
        """Only once the run is on screen, since loading takes a quarter of a second."""
        typeset.load()
        for plot in self.viewpoint.plots:
            plot.repaint_soon()
        self.regret.update()

    def _start_editing(self, key: str) -> None:
        if field := self.setup.field(key):
            self.arrangement.setup_dock.show()
            field.editor.setFocus(Qt.FocusReason.ShortcutFocusReason)
            scroll_to(field.editor)
        else:
            self.toast.say("No policy here has that setting")

    def _export(self) -> None:
        self.stage.take_keys()
        self.playback.pause()
        self.figures.ask_and_export()

    def _jump_to_change(self, step: int) -> None:
        if not self.playback.jump_to_change(step):
            self.toast.say(f"There is no {'later' if step > 0 else 'earlier'} change of arm")

    def _show_keys(self) -> None:
        sheet = help.ShortcutSheet(self)
        sheet.exec()
        sheet.deleteLater()

    def _show_history(self) -> None:
        history = self.session.history
        self.commands["undo"].setEnabled(history.canUndo())
        self.commands["undo"].setText(f"&Undo {history.undoText()}")
        self.commands["redo"].setEnabled(history.canRedo())
        self.commands["redo"].setText(f"&Redo {history.redoText()}")

    def _on_busy(self, busy: bool) -> None:
        if busy:
            self._progress.start()
        else:
            self._progress.stop()
            self.viewpoint.fade(False)

    def _show_progress(self) -> None:
        self.viewpoint.fade(True)
        text = f"Computing the run… {self.session.simulator.progress:.0%}"
        self.toast.say(text, round(1.3 * _PROGRESS_MS))

    def _on_failed(self, error: Exception) -> None:
        if not isinstance(error, MemoryError):
            raise error
        advice = "The last run is still shown. Shorten the horizon, or remove a policy."
        messages.ask(self, "There is not enough memory for this run.", advice)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(focused_control_needs(self.focusWidget(), event))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.session.laboratory.running:
            self.session.laboratory.stop()
        elif event.key() == Qt.Key.Key_Escape:
            self.setWindowState(self.windowState() & ~Qt.WindowState.WindowFullScreen)
            self.stage.take_keys()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        # Later, or the program dragged from would hang on any question that opening asks.
        QTimer.singleShot(0, self, partial(self.documents.open, path))
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.playback.pause()
        if not self.documents.may_discard():
            event.ignore()
            return
        self.arrangement.remember()
        self._progress.stop()
        self.session.history.blockSignals(True)  # it would signal once more while being destroyed
        self.session.close()
        self.closed.emit()
