"""Running the window until it closes."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from bandit_explorer.app.jobs.stored_results import users_disk_cache
from bandit_explorer.app.window import Window
from bandit_explorer.base.storage import PathLike
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets.application import Application
from bandit_explorer.widgets.messages import ErrorReporter

# isort: split
from pyqtgraph.util.garbage_collector import GarbageCollector

_COLLECTION_INTERVAL_S = 0.25
_LAST_WRITES_S = 1.0  # Once the window has gone, the result cache has so long to finish writing.


def run_window(
    document: Scenario | Lesson | Scene, path: PathLike | None, *, stores_results: bool = False
) -> None:
    """Show a document, whose file is at `path`, and return once its window has closed.

    With `stores_results`, the window uses the user's cache of results on disk.
    """
    with ExitStack() as cleanup:
        disk = users_disk_cache() if stores_results else None
        if disk:
            cleanup.callback(disk.close, _LAST_WRITES_S)
        # Python may collect garbage on any thread, but Qt objects must die on this one. The
        # collector's timer also wakes the interpreter, so that it notices Ctrl-C.
        collector = GarbageCollector(interval=_COLLECTION_INTERVAL_S)
        cleanup.callback(collector.timer.stop)
        window = Window(document, None if path is None else Path(path), disk)
        # These three run in reverse order.
        cleanup.callback(QApplication.sendPostedEvents, None, QEvent.Type.DeferredDelete)
        cleanup.callback(window.deleteLater)
        cleanup.callback(window.shut_down)
        cleanup.enter_context(ErrorReporter(window))
        if threading.current_thread() is threading.main_thread():  # No other may handle signals.
            cleanup.enter_context(_handling(signal.SIGINT, window.close))
            cleanup.enter_context(_handling(signal.SIGTERM, lambda: _terminate(window)))
        application = QApplication.instance()
        if isinstance(application, Application):  # A script may have made a plain one of its own.
            application.file_wanted.connect(window.drops_and_pastes.take_file)
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        window.show()
        loop.exec()


@contextmanager
def _handling(number: signal.Signals, action: Callable[[], object]) -> Iterator[None]:
    """Answer one of the system's signals with an action, for the length of the block."""
    # A handler runs between any two lines of Python, even in a paint, so it only posts the action.
    previous = signal.signal(number, lambda *_: QTimer.singleShot(0, action))
    try:
        yield
    finally:
        signal.signal(number, previous)


def _terminate(window: Window) -> None:
    """Shut down with no question, and end the event loop of any dialog that is open."""
    window.shut_down()
    for dialog in window.findChildren(QDialog):
        dialog.done(0)
