"""What the window says while a run is slow, and when one fails."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.controllers.class_commands import ClassCommands
from bandit_explorer.app.controllers.plot_layout import PlotLayout
from bandit_explorer.app.state.session import Session
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import Toast

_PROGRESS_MS = 250  # a run that is quicker than this needs no word
_COMPUTING = "Computing the run…"


class RunProgress(QObject):
    def __init__(
        self,
        window: QWidget,
        session: Session,
        plots: PlotLayout,
        classes: ClassCommands,
        toast: Toast,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._plots = window, session, plots
        self._classes, self._toast = classes, toast
        self._timer = QTimer(self, interval=_PROGRESS_MS)
        self._timer.timeout.connect(self._show)
        session.busy_changed.connect(self._on_busy)
        session.failed.connect(self._on_failed)
        self._on_busy(session.busy)

    def stop_class(self) -> bool:
        """Stop a user's class that keeps the run waiting, and say whether there is one."""
        return self._plots.run_is_late and self._classes.stop()

    def _on_busy(self, busy: bool) -> None:
        if busy:
            self._timer.start()
        else:
            self._timer.stop()
            if self._toast.text().startswith(_COMPUTING):
                self._toast.hide()
            self._plots.fade(False)

    def _show(self) -> None:
        self._plots.fade(True)
        news = self._classes.waiting or f"{self._session.run_worker.progress:.0%}"
        self._toast.say(f"{_COMPUTING} {news}", round(1.3 * _PROGRESS_MS))

    def _on_failed(self, error: Exception) -> None:
        if not isinstance(error, MemoryError):
            raise error
        advice = "The last run is still shown. Shorten the horizon, or remove a policy."
        messages.ask(self._window, "There is not enough memory for this run.", advice)
