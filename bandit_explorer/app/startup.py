"""Running the window until it closes."""

import signal
import threading
from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from bandit_explorer.app.window import Window
from bandit_explorer.base.storage import PathLike
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets.application import Application
from bandit_explorer.widgets.messages import ErrorReporter

# isort: split
from pyqtgraph.util.garbage_collector import GarbageCollector


def run_window(document: Scenario | Lesson | Scene, path: PathLike | None) -> None:
    with ExitStack() as cleanup:
        # Python may collect garbage on any thread, but Qt objects must die on this one. The
        # collector's timer also wakes the interpreter, so that it notices Ctrl-C.
        collector = GarbageCollector(interval=0.25)
        cleanup.callback(collector.timer.stop)
        window = Window(document, None if path is None else Path(path))
        cleanup.callback(QApplication.sendPostedEvents, None, QEvent.Type.DeferredDelete)
        cleanup.callback(window.deleteLater)
        cleanup.callback(window.shut_down)
        cleanup.enter_context(ErrorReporter(window))

        def terminate() -> None:
            window.shut_down()
            for dialog in window.findChildren(QDialog):
                dialog.done(0)

        if threading.current_thread() is threading.main_thread():
            # A handler runs between any two lines of Python, even in a paint, so it only posts.
            for number, act in ((signal.SIGINT, window.close), (signal.SIGTERM, terminate)):
                previous = signal.signal(number, lambda *_, act=act: QTimer.singleShot(0, act))
                cleanup.callback(signal.signal, number, previous)
        if isinstance(application := QApplication.instance(), Application):  # else a script's own
            application.file_wanted.connect(window.take_file)
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        window.show()
        loop.exec()
