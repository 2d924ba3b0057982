"""Fixtures for the tests that open a window."""

import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from bandit_explorer import load
from tests.support.lecturer import Lecturer
from tests.support.samples import COURSE_EXAMPLE


@pytest.fixture(autouse=True)
def _nothing_leaks(qapp, tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "cfg"))
    qapp.clipboard().clear()
    threads = set(threading.enumerate())
    yield
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [widget for widget in qapp.topLevelWidgets() if widget.isVisible()] == []
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def launch(qtbot):
    """Opens a window, by default on the course example at round 500, and gives its user."""
    lecturers = []

    def launch(scenario=None, path=None, size=(1280, 720), halfway=True):
        document = scenario or load(path or COURSE_EXAMPLE)
        lecturer = Lecturer(qtbot, document, path, size, halfway=halfway)
        lecturers.append(lecturer)
        return lecturer

    yield launch
    for lecturer in lecturers:
        lecturer.leave()


@pytest.fixture
def user(launch):
    return launch()
