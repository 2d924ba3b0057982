"""Keeping the window alive, and offering to cancel, during long work on the window's thread."""

import time
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.intervals import INTERVALS

_STEPS = 1000
_LEAST_WIDTH_IN_LINES = 24


class _Cancelled(Exception):
    """Raised through the work, from its report of progress, to stop it."""


def run_with_progress(
    parent: QWidget,
    text: str | Callable[[], str],
    work: Callable[[Progress], None],
    failure: str = "Nothing was saved.",
) -> bool:
    """Do some work on the window's thread, and return whether it was finished.

    Quick work shows no dialog.

    Args:
        text: What the progress dialog says, or a function that gives its latest words.
        work: Does the work. It must often call its argument with the share that is done.
        failure: What the user is told, with the reason, if the work fails.
    """
    dialog = QProgressDialog(text() if callable(text) else text, "Cancel", 0, _STEPS, parent)
    dialog.setWindowTitle("Bandit Explorer")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setMinimumWidth(_LEAST_WIDTH_IN_LINES * dialog.fontMetrics().height())
    next_refresh = time.monotonic() + INTERVALS.progress_delay_s
    shown = False

    def advance(share: float) -> None:
        nonlocal next_refresh, shown
        if time.monotonic() < next_refresh:
            return
        if callable(text):
            dialog.setLabelText(text())
        if not shown:
            shown = True
            dialog.show()
        # The bar stops short of its end, where the dialog would close itself.
        dialog.setValue(min(round(share * _STEPS), _STEPS - 1))
        QApplication.processEvents()
        if dialog.wasCanceled() or not dialog.isVisible():
            raise _Cancelled
        next_refresh = time.monotonic() + INTERVALS.progress_refresh_s

    try:
        try:
            work(advance)
        finally:
            dialog.reset()
            dialog.deleteLater()
    except _Cancelled:
        return False
    except (BanditError, MemoryError) as error:
        why = str(error) if isinstance(error, BanditError) else "There is not enough memory."
        messages.ask(parent, failure, why)
        return False
    return True
