"""Fixtures for the tests that open a window."""

import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from bandit_explorer import load
from bandit_explorer.app.jobs.experiment_worker import ExperimentWorker
from tests.support.lecturer import LEFT, Lecturer
from tests.support.samples import COURSE_EXAMPLE


@pytest.fixture(autouse=True)
def _nothing_leaks(qapp, tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "cfg"))
    qapp.clipboard().clear()
    threads = set(threading.enumerate())
    yield
    # A double click sent to a widget has no release, so later tests would find the button held.
    QTest.mouseRelease(QWidget(), LEFT)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [widget for widget in qapp.topLevelWidgets() if widget.isVisible()] == []
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def looking_ahead():
    """Lets the windows of `launch` compute a lesson's coming pages ahead, as the app's do."""


@pytest.fixture
def repainting():
    """Lets the windows of `launch` repaint after each event, so that every state is drawn."""


@pytest.fixture
def launch(qtbot, monkeypatch, request):
    """Opens a window, by default on the course example at round 500, and gives its user.

    A lesson's experiment is run only when its page is shown, unless the test is `looking_ahead`.
    A window that opens halfway paints only on demand, unless the test is `repainting`.
    """
    if "looking_ahead" not in request.fixturenames:
        monkeypatch.setattr(ExperimentWorker, "look_ahead", lambda worker, *requests: None)
    lecturers = []

    def launch(scenario=None, path=None, size=(1280, 720), halfway=True, disk=None):
        document = scenario or load(path or COURSE_EXAMPLE)
        repaints = not halfway or "repainting" in request.fixturenames
        lecturer = Lecturer(
            qtbot, document, path, size, halfway=halfway, repaints=repaints, disk=disk
        )
        lecturers.append(lecturer)
        return lecturer

    yield launch
    for lecturer in lecturers:
        lecturer.leave()


@pytest.fixture
def user(launch):
    return launch()
