"""Starting Qt, with a plain message wherever it would abort or fail to import."""

import atexit
import builtins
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

# Debian's package for a library is its file's name in lower case, followed by the ABI number.
# These are the exceptions.
_IRREGULAR_PACKAGES = {
    "libglib-2.0": "libglib2.0-0",
    "libgthread-2.0": "libglib2.0-0",
}
# For each of Qt's platforms on Linux, in order of preference, the variable that names its screen.
_SCREEN_VARIABLES = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}

_QT_LOCK = threading.RLock()  # PySide makes its types on first use, and crashes if two threads do.
_qt_thread: QtThread | None = None  # It is None while the main thread owns Qt, or none does.


def application(*, needs_screen: bool) -> "QApplication":
    """The process's one QApplication, on a screen if there is one.

    With `needs_screen`, the lack of one is a `BanditError`, unless the user asked for "offscreen".
    """
    global _qt_thread
    requested_platform = os.environ.get("QT_QPA_PLATFORM", "")
    with _QT_LOCK:
        try:
            from PySide6.QtWidgets import QApplication
        except ImportError as error:
            raise BanditError(missing_library(error)) from None
        app = QApplication.instance()
        if not isinstance(app, QApplication):
            if threading.current_thread() is not threading.main_thread():
                _qt_thread = QtThread()
            app = on_qt_thread(partial(_start, requested_platform))
            if _qt_thread:
                # The last to be registered runs first, so this runs before PySide's own handler.
                atexit.register(_qt_thread.call, app.shutdown)
    fell_back = app.platformName() == "offscreen" and "offscreen" not in requested_platform
    if needs_screen and fell_back:
        raise BanditError(_why_no_screen(requested_platform))
    return app


@contextmanager
def drawing() -> Iterator[None]:
    """Start Qt, with or without a screen, and keep other threads from it during the block."""
    with _QT_LOCK:
        application(needs_screen=False)
        yield


@contextmanager
def plain_imports() -> Iterator[None]:
    """Import without PySide's hook during the block. Qt must have been loaded.

    The hook serves `from __feature__ import ...`, which the app does not use. It reads the source
    of each module that is imported, and so takes a fifth of the time that loading the window does.
    """
    with_hook = builtins.__import__
    builtins.__import__ = getattr(builtins, "__orig_import__", with_hook)
    try:
        yield
    finally:
        builtins.__import__ = with_hook


def on_qt_thread(work: Callable[[], T]) -> T:
    """Do what only the application's thread may do, such as opening a window."""
    return _qt_thread.call(work) if _qt_thread else work()


def _start(requested_platform: str) -> "QApplication":
    from PySide6.QtCore import qInstallMessageHandler

    from bandit_explorer.widgets.application import Application

    arguments = ["bandit-explorer"]
    if sys.platform == "linux":
        # Qt aborts when no platform starts, so the last in its list is one that always does.
        platforms = [*_linux_platforms(requested_platform), "offscreen"]
        arguments += ["-platform", ";".join(platforms)]
    elif _is_barred_from_the_screen():
        arguments += ["-platform", "offscreen"]
    # Qt blames libxcb-cursor0 for every such failure; `_why_no_screen` finds the real cause.
    handler = qInstallMessageHandler(lambda *message: None)
    app = Application(arguments)
    qInstallMessageHandler(handler)
    return app


def _linux_platforms(requested_platform: str) -> list[str]:
    if requested_platform:
        return [requested_platform]
    return [name for name, variable in _SCREEN_VARIABLES.items() if os.environ.get(variable)]


def _is_barred_from_the_screen() -> bool:
    """Whether Qt is off the main thread on macOS, where only that thread may use the screen."""
    return sys.platform == "darwin" and _qt_thread is not None


def missing_library(error: Exception) -> str:
    """The message for a loader's error, with the package that mends it."""
    match = re.search(r"(lib[\w.+-]+?)\.so\.(\d+)\S*: cannot open", str(error))
    if not match:
        return f"Qt cannot be loaded: {error}"
    stem, abi = match.groups()
    return (
        f"the system library {stem}.so.{abi} is missing; "
        f"on Debian or Ubuntu, run: sudo apt-get install {_debian_package(stem, abi)}"
    )


def _debian_package(library: str, abi: str) -> str:
    if library in _IRREGULAR_PACKAGES:
        return _IRREGULAR_PACKAGES[library]
    if library[-1].isdigit():
        return f"{library.lower()}-{abi}"
    return f"{library.lower()}{abi}"


def _why_no_screen(requested_platform: str) -> str:
    """The likely reason why Qt fell back to drawing off the screen."""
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
        # Loading the plugin by hand makes the system name any library that it lacks.
        for plugin in (plugins / "platforms").glob(pattern):
            ctypes.CDLL(str(plugin))
    except OSError as error:
        return missing_library(error)
    platform = f" with QT_QPA_PLATFORM={requested_platform}" if requested_platform else ""
    return f"the display {screen} cannot be opened{platform}; {remedy}"
