"""Fixtures for the tests that open a window."""

import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from bandit_explorer import load
from bandit_explorer.app.jobs.experiment_worker import ExperimentWorker
from bandit_explorer.app.window import Window
from bandit_explorer.presentation.view.scene import Scene
from tests.support.lecturer import LEFT, Lecturer, close
from tests.support.samples import COURSE_EXAMPLE
from tests.support.spare_window import SpareWindow

_USUAL_SIZE = (1280, 720)
# A test that uses any of these fixtures has new windows, and leaves none for another test.
_NEED_NEW_WINDOWS = {"new_windows", "looking_ahead", "monkeypatch"}


@pytest.fixture(scope="module")
def _spare_window(qapp, tmp_path_factory):
    threads = set(threading.enumerate())
    spare = SpareWindow(tmp_path_factory.mktemp("settings"))
    yield spare
    spare.discard()
    assert set(threading.enumerate()) <= threads


@pytest.fixture(autouse=True)
def _nothing_leaks(qapp, _spare_window):
    _spare_window.clear_settings()
    qapp.clipboard().clear()
    threads = set(threading.enumerate())
    yield
    # A double click sent to a widget has no release, so later tests would find the button held.
    QTest.mouseRelease(QWidget(), LEFT)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [widget for widget in qapp.topLevelWidgets() if widget.isVisible()] == []
    assert set(threading.enumerate()) <= threads | _spare_window.threads


@pytest.fixture
def new_windows():
    """Has `launch` build each window anew and close it, for a test of starting or of closing."""


@pytest.fixture
def looking_ahead():
    """Lets the windows of `launch` compute a lesson's coming pages ahead, as the app's do."""


@pytest.fixture
def repainting():
    """Lets the windows of `launch` repaint after each event, so that every state is drawn."""


@pytest.fixture
def launch(qtbot, request, _spare_window):
    """Opens a window, by default on the course example at round 500, and gives its user.

    A lesson's experiment is run only when its page is shown, unless the test is `looking_ahead`.
    A window that opens halfway paints only on demand, unless the test is `repainting`.
    The test's first window may be the spare one, unless the test asks for `new_windows`.
    """
    fixtures = set(request.fixturenames)
    lecturers = []

    def launch(scenario=None, path=None, size=_USUAL_SIZE, halfway=True, disk=None):
        document = scenario or load(path or COURSE_EXAMPLE)
        is_usual = halfway and size == _USUAL_SIZE and not disk
        if is_usual and not lecturers and not fixtures & _NEED_NEW_WINDOWS:
            window = _spare_window.open(document, path)
        else:
            window = Window(document, path, disk)
        lecturer = Lecturer(qtbot, window, repaints=not halfway or "repainting" in fixtures)
        lecturers.append(lecturer)
        if halfway:
            lecturer.show_halfway(size, is_figure=isinstance(document, Scene))
        else:
            lecturer.show(size)
        _spare_window.note_if_new(window)
        return lecturer

    with pytest.MonkeyPatch.context() as patches:
        if "looking_ahead" not in fixtures:
            patches.setattr(ExperimentWorker, "look_ahead", lambda worker, *requests: None)
        yield launch
        for lecturer in lecturers:
            lecturer.take_a_last_look()
            if not _spare_window.keep(lecturer.window):
                close(lecturer.window)


@pytest.fixture
def user(launch):
    return launch()
