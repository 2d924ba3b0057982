"""Write a release's folder in `data/` from the package that Python imports, which must be that one.

Copy `tests/release` into a checkout of the release, run this there, and copy the folder back:

    python -m tests.release.record second

The stored files stand for those that users already have. A test that fails on them is mended in
the package, not by recording again. Lessons, tables and classes are inputs, and stay as they are.
"""

import json
import os
import signal
import sys
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow

import bandit_explorer as be
from tests.release.observations import plain, signatures


def write_json(path, entries):
    """An entry to a line."""
    lines = (
        f"{json.dumps(key)}:{json.dumps(plain(value), separators=(',', ':'))}"
        for key, value in entries.items()
    )
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def record_autosave(target, source, keys, folder):
    """Edit a copy of a file in the window, and take the autosave while the window is open."""
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / target.name)
    )
    (folder / "mine.toml").write_bytes(source.read_bytes())
    keys = list(keys)

    def go_on():
        front = next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
        copies = list((folder / target.name).glob("bandit-explorer/unsaved/*.toml"))
        if QApplication.activeWindow() is not front:
            front.activateWindow()
        elif keys:
            key = QKeySequence(keys.pop(0))[0]
            focused = QApplication.activePopupWidget() or QApplication.focusWidget()
            QTest.keyClick(focused, key.key(), key.keyboardModifiers())
            QTimer.singleShot(1500 * (not keys), go_on)  # longer than an autosave waits
            return
        elif copies:
            target.write_bytes(copies[0].read_bytes())
            signal.raise_signal(signal.SIGTERM)  # closes it without a question
            return
        QTimer.singleShot(50, go_on)

    QTimer.singleShot(0, go_on)
    with chdir(folder):
        be.show("mine.toml")
    # The one change: the file that it belongs to is named without this temporary folder.
    text = target.read_text(encoding="utf-8").replace(f"{folder}/", "")
    target.write_text(text, encoding="utf-8")


def main(release):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    print(f"Recording {be.__version__} from {Path(be.__file__).parent}")
    for name, scenario in release.SCENARIOS.items():
        be.save(scenario, release.stored(name))
    release.record_figures()
    write_json(release.DATA / "signatures.json", signatures())
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        seen = {name: observe(folder=folder) for name, observe in release.OBSERVATIONS.items()}
        write_json(release.DATA / "expected.json", seen)
        for name, source, keys in release.AUTOSAVES:
            record_autosave(release.DATA / name, source, keys, folder)


if __name__ == "__main__":
    main(import_module(f"tests.release.{sys.argv[1]}"))
