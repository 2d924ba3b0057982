"""Starting Qt, with a plain message wherever it would abort or fail to import."""

import atexit
import ctypes
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from bandit_explorer.api.qt_thread import QtThread
from bandit_explorer.base.errors import BanditError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

T = TypeVar("T")

# Debian's name for a library is its file name, lowercased, with the ABI number; but for these.
_IRREGULAR_PACKAGES = {
    "libglib-2.0": "libglib2.0-0",
    "libgthread-2.0": "libglib2.0-0",
}


_IN_USE = threading.RLock()  # PySide makes its types on first use, and crashes if two threads do
_owner: QtThread | None = None


def application(*, needs_screen: bool) -> "QApplication":
    """The process's one QApplication, on a screen if there is one."""
    global _owner
    asked_for = os.environ.get("QT_QPA_PLATFORM", "")
    with _IN_USE:
        try:
            from PySide6.QtWidgets import QApplication
        except ImportError as error:
            raise BanditError(missing_library(error)) from None
        app = QApplication.instance()
        if not isinstance(app, QApplication):
            if threading.current_thread() is not threading.main_thread():
                _owner = QtThread()
            app = on_qt_thread(partial(_start, asked_for))
            if _owner:
                atexit.register(_owner.call, app.shutdown)  # which so runs before PySide's own
    if needs_screen and app.platformName() == "offscreen" and "offscreen" not in asked_for:
        raise BanditError(_why_no_screen(asked_for))
    return app


@contextmanager
def drawing() -> Iterator[None]:
    """Have Qt, screen or no screen, to this thread alone."""
    with _IN_USE:
        application(needs_screen=False)
        yield


def on_qt_thread(work: Callable[[], T]) -> T:
    """Do what only the application's thread may do, such as opening a window."""
    return _owner.call(work) if _owner else work()


def _start(asked_for: str) -> "QApplication":
    from PySide6.QtCore import qInstallMessageHandler

    from bandit_explorer.widgets.application import Application

    arguments = ["bandit-explorer"]
    if sys.platform == "linux":
        # Qt aborts when no platform starts, so the last in its list is one that always does.
        found = (("wayland", "WAYLAND_DISPLAY"), ("xcb", "DISPLAY"))
        screens = [asked_for] if asked_for else [p for p, key in found if os.environ.get(key)]
        arguments += ["-platform", ";".join([*screens, "offscreen"])]
    elif _is_barred_from_the_screen():
        arguments += ["-platform", "offscreen"]
    # Qt blames libxcb-cursor0 for every such failure; `_why_no_screen` finds the real cause.
    handler = qInstallMessageHandler(lambda *message: None)
    app = Application(arguments)
    qInstallMessageHandler(handler)
    return app


def _is_barred_from_the_screen() -> bool:
    return sys.platform == "darwin" and _owner is not None


def missing_library(error: Exception) -> str:
    """The message for a loader's error, with the package that mends it."""
    match = re.search(r"(lib[\w.+-]+?)\.so\.(\d+)\S*: cannot open", str(error))
    if not match:
        return f"Qt cannot be loaded: {error}"
    stem, abi = match.groups()
    package = _IRREGULAR_PACKAGES.get(stem, f"{stem.lower()}{'-' * stem[-1].isdigit()}{abi}")
    return (
        f"the system library {stem}.so.{abi} is missing; "
        f"on Debian or Ubuntu, run: sudo apt-get install {package}"
    )


def _why_no_screen(asked_for: str) -> str:
    from PySide6.QtCore import QLibraryInfo

    if _is_barred_from_the_screen():
        return "macOS opens a window only if the first figure or window is made on the main thread"
    remedy = "the other commands need none"
    screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not screen:
        return f"there is no display (DISPLAY and WAYLAND_DISPLAY are unset); {remedy}"
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    pattern = "libqxcb.so" if os.environ.get("DISPLAY") else "libqwayland*.so"
    try:
        for plugin in (plugins / "platforms").glob(pattern):
            ctypes.CDLL(str(plugin))
    except OSError as error:
        return missing_library(error)
    platform = f" with QT_QPA_PLATFORM={asked_for}" if asked_for else ""
    return f"the display {screen} cannot be opened{platform}; {remedy}"
