"""Printing a lesson as a PDF, with its experiments run meanwhile off the window's thread."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from bandit_explorer.app import messages
from bandit_explorer.app.background import Background, Cooperate
from bandit_explorer.app.preferences import Preferences
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.figures import FigureSpec
from bandit_explorer.core.lessons.lesson import Lesson
from bandit_explorer.core.lessons.printing import final_pictures
from bandit_explorer.core.storage import write_atomically
from bandit_explorer.views.deck import encode_deck

_STEPS = 1000


def export_deck(parent: QWidget, lesson: Lesson) -> Path | None:
    """The file, unless the lecturer cancels or it fails."""
    start = Preferences().folder / "lesson.pdf"
    path = messages.choose_file(parent, "Print the lesson", start, "PDF files (*.pdf)", saving=True)
    if path is None:
        return None

    def work(_: int, cooperate: Cooperate) -> object:
        return list(final_pictures(lesson, cooperate))

    dialog = QProgressDialog("Running the lesson's experiments…", "Cancel", 0, _STEPS, parent)
    dialog.setWindowTitle("Print the lesson")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    thread, timer, outcome = Background(dialog, grace_s=0), QTimer(dialog, interval=100), []
    timer.timeout.connect(lambda: dialog.setValue(min(round(thread.progress * _STEPS), _STEPS - 1)))
    for signal in (thread.finished, thread.failed):
        signal.connect(lambda _, result: outcome.append(result), Qt.ConnectionType.DirectConnection)
        signal.connect(dialog.accept)
    thread.start(work)
    timer.start()
    finished = dialog.exec()
    timer.stop()
    thread.close()
    dialog.deleteLater()
    try:
        if finished and isinstance(outcome[0], Exception):
            raise outcome[0]
        if finished:
            write_atomically(path, encode_deck(lesson, outcome[0], FigureSpec()))
    except BanditError as error:
        messages.complain(parent, "The lesson was not printed.", error)
        return None
    return path if finished else None
