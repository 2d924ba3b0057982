"""Run by `test_other_systems`: the app's own application, with two displays."""

import json
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QScreen
from PySide6.QtWidgets import QApplication, QDialog

from bandit_explorer import Ucb1
from bandit_explorer.app.startup import run_window
from bandit_explorer.app.window import Window
from bandit_explorer.widgets import system
from bandit_explorer.widgets.application import Application
from tests.support.covering import covering
from tests.support.lecturer import activate
from tests.support.samples import COURSE_EXAMPLE, alone, gaussians

State = Qt.WindowState
STATES = [State.WindowNoState, State.WindowMaximized]
SYSTEMS = ["xcb", system.WAYLAND, system.WINDOWS, system.MACOS]


@pytest.fixture(scope="session")
def qapp(tmp_path_factory):
    screens = [{"name": str(x), "x": x, "y": 0, "width": 1600, "height": 900} for x in (0, 1600)]
    with chdir(tmp_path_factory.mktemp("screens")):  # a colon, as in "C:", would end the name
        Path("screens.json").write_text(json.dumps({"screens": screens}))
        return Application(["test", "-platform", "offscreen:configfile=screens.json"])


def where(window):
    """The number of the display that holds the middle of a window."""
    return window.geometry().center().x() // 1600


@pytest.mark.parametrize(("name", "state"), covering(SYSTEMS, STATES))
def test_the_page_goes_out_and_the_window_comes_back(launch, qtbot, monkeypatch, name, state):
    monkeypatch.setattr(system, "name", lambda: name)
    window = (user := launch()).window
    window.setWindowState(state)
    user.settle()
    before = window.geometry()
    user.press("F5")
    activate(speaker := window.presenter.speaker)
    assert (window.geometry(), where(speaker)) == (QRect(1600, 0, 1600, 900), 0)
    assert speaker.isFullScreen() == (name == system.WAYLAND)
    user.press("Esc")
    qtbot.waitUntil(lambda: (window.windowState(), window.size()) == (state, before.size()))
    assert (where(window), speaker.isVisible()) == (0, False)


def test_on_macos_the_window_moves_only_once_it_has_left_full_screen(user, qtbot, monkeypatch):
    monkeypatch.setattr(system, "name", lambda: system.MACOS)
    window, present = user.window, user.window.commands["present"]
    user.press("F5")
    qtbot.wait(20)
    present.trigger()  # with no turn of the event loop, in which the system would answer
    assert where(window) == 1
    present.trigger()
    qtbot.waitUntil(lambda: window.isFullScreen() and window.presenter.speaker.isVisible())
    assert (where(window), where(window.presenter.speaker)) == (1, 0)
    present.trigger()
    qtbot.waitUntil(lambda: where(window) == 0)
    assert (window.windowState(), window.size().toTuple()) == (State.WindowNoState, (1280, 720))


def test_the_second_of_two_displays_with_one_name_is_chosen_and_remembered(launch, monkeypatch):
    monkeypatch.setattr(QScreen, "name", lambda screen: "Twin")
    user = launch()
    user.menu("View", "While presenting", "Speaker view")
    user.menu("View", "Present on", "2  Twin (2)")
    assert where(user.window) == 1
    (again := launch()).press("F5")
    assert where(again.window) == 1


def test_a_file_dropped_on_the_dock_is_opened_once_a_dialog_has_closed(qapp, qtbot):
    seen = []

    def drop():
        (window,) = (each for each in qapp.topLevelWidgets() if isinstance(each, Window))
        try:
            (dialog := QDialog(window)).open()
            for path in (sys.orig_argv[0], COURSE_EXAMPLE):  # the first was on the command line
                QApplication.sendEvent(qapp, QFileOpenEvent(str(path)))
            seen.append(len(window.session.scenario.arms))
            dialog.close()
            qtbot.waitUntil(lambda: len(window.session.scenario.arms) != 5)
            seen.extend([len(window.session.scenario.arms), qapp.activeModalWidget()])
        finally:
            window.close()

    QTimer.singleShot(0, drop)
    run_window(alone(Ucb1(), gaussians(*range(5))), None)
    assert seen == [5, 3, None]
