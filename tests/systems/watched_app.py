"""The app as its command starts it, but that it keeps writing its state to a file.

`python -m tests.systems.watched_app STATE_FILE [ARGUMENT...]`
"""

import json
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from bandit_explorer import cli
from bandit_explorer.api import display
from bandit_explorer.app.window import Window


def state_of(window):
    session, presenter, focus = window.session, window.presenter, QApplication.focusWidget()
    speaker = presenter.speaker if presenter.speaker and presenter.speaker.isVisible() else None
    dialog = QApplication.activeModalWidget()
    windowed = "maximised" if window.isMaximized() else "normal"
    return {
        "platform": QApplication.platformName(),
        "ready": not session.busy and window.windowHandle().isExposed(),
        "has_keys": focus is not None,
        "shape": "full" if window.isFullScreen() else windowed,
        "size": window.size().toTuple(),
        "display": QApplication.screens().index(window.screen()),
        "speaker": speaker and QApplication.screens().index(speaker.screen()),
        "presenting": presenter.presenting,
        "blank": presenter.blank.isVisible(),
        "zoom": presenter.zoom,
        "page": session.bookmark and window.lesson_player.place + 1,
        "pulls": session.game and [int(arm) + 1 for arm in session.game.choices],
        "ticked": sorted(key for key, action in window.commands.items() if action.isChecked()),
        "typed": focus.text() if isinstance(focus, QLineEdit) else None,
        "dialog": dialog and type(dialog).__name__,
    }


def write_state(path):
    for window in QApplication.topLevelWidgets():
        if isinstance(window, Window) and window.windowHandle():
            (draft := path.with_suffix(".draft")).write_text(json.dumps(state_of(window)))
            draft.replace(path)


if __name__ == "__main__":
    state_file = Path(sys.argv.pop(1))
    timer = QTimer(display.application(needs_screen=True), interval=40)
    timer.timeout.connect(lambda: write_state(state_file))
    timer.start()
    sys.exit(cli.main())
