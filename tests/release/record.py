"""Write `data/` from the package that Python imports, which must be a release:

    PYTHONPATH=RELEASE_CHECKOUT python tests/release/record.py

The stored files stand for those that users already have. A test that fails on them is mended in
the package, not by recording again. `data/lesson.toml` is an input, and is left as it is.
"""

import json
import os
import signal
import tempfile
from contextlib import chdir
from pathlib import Path

from observations import (
    DATA,
    LESSON,
    OBSERVATIONS,
    SCENARIOS,
    command,
    plain,
    signatures,
    stored,
)
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow

import bandit_explorer as be


def write_json(name, entries):
    """An entry to a line."""
    lines = (
        f"{json.dumps(key)}:{json.dumps(plain(value), separators=(',', ':'))}"
        for key, value in entries.items()
    )
    (DATA / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def record_figures():
    common = ("--size", "480x270", "--run", 5, "--round", 13, "--policy", 2)
    arms = ("--view", "arms", "--beside", 1, "--phase", "choose", "--notation", "slides")
    hidden = ("--no-means", "--metadata")
    command("export", stored("views"), "-o", DATA / "figure.png", *common, *arms, *hidden)
    regret = ("--view", "regret", "--follow", "--arm", 2, "--epsilon", 0.1)
    regret += ("--no-title", "--no-legend")  # for a small file
    command("export", stored("one-armed"), "-o", DATA / "figure.svg", *common, *regret)


def record_autosave(name, source, keys, folder):
    """Edit a copy of a file in the window, and take the autosave while the window is open."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / name))
    (folder / "mine.toml").write_bytes(source.read_bytes())
    keys = list(keys)

    def go_on():
        front = next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
        copies = list((folder / name).glob("bandit-explorer/unsaved/*.toml"))
        if QApplication.activeWindow() is not front:
            front.activateWindow()
        elif keys:
            key = QKeySequence(keys.pop(0))[0]
            target = QApplication.activePopupWidget() or QApplication.focusWidget()
            QTest.keyClick(target, key.key(), key.keyboardModifiers())
            QTimer.singleShot(1500 * (not keys), go_on)  # longer than an autosave waits
            return
        elif copies:
            (DATA / name).write_bytes(copies[0].read_bytes())
            signal.raise_signal(signal.SIGTERM)  # closes it without a question
            return
        QTimer.singleShot(50, go_on)

    QTimer.singleShot(0, go_on)
    with chdir(folder):
        be.show("mine.toml")
    # The one change: the file that it belongs to is named without this temporary folder.
    text = (DATA / name).read_text(encoding="utf-8").replace(f"{folder}/", "")
    (DATA / name).write_text(text, encoding="utf-8")


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    print(f"Recording {be.__version__} from {Path(be.__file__).parent}")
    for name, scenario in SCENARIOS.items():
        be.save(scenario, stored(name))
    record_figures()
    write_json("signatures.json", signatures())
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        write_json(
            "expected.json", {name: see(folder=folder) for name, see in OBSERVATIONS.items()}
        )
        keys = ("T", "Ctrl+A", "3", "2", "1", "Return")
        record_autosave("autosave-scenario.toml", stored("one-armed"), keys, folder)
        keys = ("Ctrl+PgDown", "Alt+L", "L")  # deletes page 2
        record_autosave("autosave-lesson.toml", LESSON, keys, folder)


if __name__ == "__main__":
    main()
