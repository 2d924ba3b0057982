"""What the window says while a run is slow, and when one fails."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.controllers.class_commands import ClassCommands
from bandit_explorer.app.controllers.plot_layout import PlotLayout
from bandit_explorer.app.state.session import Session
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.toast import Toast

_PROGRESS_MS = 250  # Nothing is said of a run that is quicker than this.
_COMPUTING = "Computing the run…"


class RunProgress(QObject):
    """Fades the plots and shows the progress while a slow run is computed.

    Args:
        window: The parent of the message about a lack of memory.
        session: The session that computes the run.
        plots: What fades the plots.
        classes: What knows of a user's class that the run is waiting for.
        toast: Where the progress is shown.
    """

    def __init__(
        self,
        window: QWidget,
        session: Session,
        plots: PlotLayout,
        classes: ClassCommands,
        toast: Toast,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._plots = plots
        self._classes = classes
        self._toast = toast
        self._shown_text: str | None = None  # The toast may have shortened what it was given.
        self._timer = QTimer(self, interval=_PROGRESS_MS)
        self._timer.timeout.connect(self._show)
        session.coordinator.busy_changed.connect(self._on_busy)
        session.coordinator.failed.connect(self._on_failed)
        self._on_busy(session.busy)

    def stop_class(self) -> bool:
        """Stop a user's class that keeps the run waiting, and say whether there is one."""
        if not self._plots.run_is_late:
            return False
        return self._classes.stop()

    def _on_busy(self, busy: bool) -> None:
        if busy:
            self._timer.start()
        else:
            self._timer.stop()
            if self._toast.text() == self._shown_text:
                self._toast.hide()
            self._shown_text = None
            self._plots.fade(False)

    def _show(self) -> None:
        self._plots.fade(True)
        news = self._classes.waiting
        if not news:
            news = f"{self._session.coordinator.run_worker.progress:.0%}"
        self._toast.say(f"{_COMPUTING} {news}")
        self._shown_text = self._toast.text()

    def _on_failed(self, error: Exception) -> None:
        if not isinstance(error, MemoryError):
            raise error
        advice = "The last run is still shown. Shorten the horizon, or remove a policy."
        messages.ask(self._window, "There is not enough memory for this run.", advice)
