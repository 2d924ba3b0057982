"""Where Qt would abort, the user gets one line. Each case needs a process of its own."""

import os
from functools import partial

import pytest

from bandit_explorer.api.display import missing_library
from tests.support.warm_python import ColdPython

linux_only = pytest.mark.linux("a session without a screen")

OPEN_WINDOW = "from bandit_explorer.cli import main; raise SystemExit(main([]))"
NOT_FOUND = "{}: cannot open shared object file: No such file or directory"


def without_a_screen(runner, script, **variables):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {key: value for key, value in os.environ.items() if key not in screens} | variables
    return runner.run("-c", script, env=env)


@pytest.fixture
def python(warm_python):
    return partial(without_a_screen, warm_python)


@pytest.fixture
def refusal(python):
    def line_of(prelude="", **variables):
        result = python(f"{prelude}\n{OPEN_WINDOW}", **variables)
        assert (result.returncode, result.stdout) == (2, ""), result.stderr
        (line,) = result.stderr.splitlines()
        return line

    return line_of


@pytest.fixture
def dead(tmp_path):
    """Displays on which nothing listens. Neither name leads to a socket."""
    return {"DISPLAY": "dead", "WAYLAND_DISPLAY": str(tmp_path / "dead")}


@linux_only
@pytest.mark.parametrize("variables", [{}, {"QT_QPA_PLATFORM": "xcb"}])
def test_no_display(refusal, variables):
    assert "there is no display" in refusal(**variables)


@linux_only
def test_a_dead_display(refusal, dead):
    assert "the display dead cannot be opened" in refusal(DISPLAY=dead["DISPLAY"])


@linux_only
@pytest.mark.parametrize(
    ("variable", "plugin", "library", "package"),
    [
        ("DISPLAY", "libqxcb", "libxcb-icccm.so.4", "libxcb-icccm4"),
        ("WAYLAND_DISPLAY", "libqwayland", "libwayland-cursor.so.0", "libwayland-cursor0"),
    ],
)
def test_a_library_that_the_screens_plugin_lacks(
    refusal, dead, tmp_path, variable, plugin, library, package
):
    prelude = f"""
import ctypes
from bandit_explorer.api import display

def load(path):
    if {plugin!r} in path:
        raise OSError({NOT_FOUND.format(library)!r})

ctypes.CDLL = load
"""
    line = refusal(prelude, XDG_RUNTIME_DIR=str(tmp_path), **{variable: dead[variable]})
    assert line.endswith(f"apt-get install {package}")


def test_a_library_that_qt_itself_lacks(refusal, tmp_path):
    (tmp_path / "PySide6.py").write_text(f"raise ImportError({NOT_FOUND.format('libEGL.so.1')!r})")
    assert refusal(f"import sys; sys.path.insert(0, {str(tmp_path)!r})").endswith(
        "apt-get install libegl1"
    )


@linux_only
def test_drawing_needs_no_screen(python, dead):
    script = "from bandit_explorer.api.display import application as f; a = f(needs_screen=False)"
    result = python(f"{script}; print(a.platformName())", DISPLAY=dead["DISPLAY"])
    assert (result.returncode, result.stdout, result.stderr) == (0, "offscreen\n", "")


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libGL.so.1", "libgl1"),
        ("libX11.so.6", "libx11-6"),
        ("libX11-xcb.so.1", "libx11-xcb1"),
        ("libdbus-1.so.3", "libdbus-1-3"),
        ("libfontconfig.so.1", "libfontconfig1"),
        ("libglib-2.0.so.0", "libglib2.0-0"),
        ("libgthread-2.0.so.0", "libglib2.0-0"),
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libxcb-render-util.so.0", "libxcb-render-util0"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ],
)
def test_a_library_is_named_with_its_package(library, package):
    message = missing_library(OSError(NOT_FOUND.format(library)))
    assert library in message
    assert message.endswith(f"apt-get install {package}")


def test_any_other_loading_error_is_passed_on():
    assert "undefined symbol: x" in missing_library(ImportError("undefined symbol: x"))


def test_threads_may_draw_the_first_figures_and_the_program_ends_cleanly():
    script = """
from concurrent.futures import ThreadPoolExecutor
import bandit_explorer as be

def draw(round):
    return be.figure("easy", round=round, size=(320, 200)).png

with ThreadPoolExecutor(4) as threads:
    drawn = list(threads.map(draw, [5, 6, 7, 8]))
print(drawn == [draw(round) for round in (5, 6, 7, 8)], len(set(drawn)))
"""
    result = without_a_screen(ColdPython(), script)  # The threads also load the package.
    assert (result.returncode, result.stdout, result.stderr) == (0, "True 4\n", "")


def test_a_window_opens_on_qts_thread_after_another_thread_has_drawn(python, tmp_path):
    script = """
import threading
import bandit_explorer as be

thread = threading.Thread(target=be.figure, args=["easy"], kwargs={"size": (320, 200)})
thread.start(), thread.join()

from PySide6.QtCore import QThread, QTimer
from bandit_explorer.app.window import Window

def show(window, show=Window.show):
    print(QThread.isMainThread())
    show(window), QTimer.singleShot(0, window.close)

Window.show = show
be.show()
"""
    result = python(script, QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=str(tmp_path))
    assert (result.returncode, result.stdout) == (0, "True\n"), result.stderr


def test_a_script_can_use_pysides_features_after_plain_imports(python):
    result = python("""
import builtins
from bandit_explorer.api import display
from PySide6.QtCore import QObject

with_hook = builtins.__import__
with display.plain_imports():
    print(builtins.__import__ is with_hook)
from __feature__ import snake_case
print(hasattr(QObject(), "object_name"))
""")
    assert (result.stdout.split(), result.stderr) == (["False", "True"], "")


def test_the_application_that_is_started_hears_of_files_from_finder(warm_python):
    script = (
        "from bandit_explorer.api.display import application\n"
        "app = application(needs_screen=False)\n"
        "from PySide6.QtGui import QFileOpenEvent\n"
        "app.file_wanted.connect(lambda path: print(path.name))\n"
        "app.sendEvent(app, QFileOpenEvent('coins.toml'))\n"
    )
    result = warm_python.run("-c", script)
    assert (result.returncode, result.stdout) == (0, "coins.toml\n")
