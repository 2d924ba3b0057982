"""A window that one test has finished with, in which the file's next test opens its scenario.

Building a window costs three times as much as opening a document in one. But some of what a user
does outlasts the document, such as the theme or the speed of play. A window with any such
leftover is closed, and the next test has a new one.
"""

import shutil

from PySide6.QtCore import SIGNAL, QEvent, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QDockWidget, QScrollBar, QToolButton, QWidget

from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.app.window import Window
from bandit_explorer.experiments.request import USUAL_RUNS
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.widgets.editors.fields import TextField
from tests.support.lecturer import close

_PLAIN_TYPES = (bool, int, float, str, type(None))
# The window's parts set these attributes anew as a document opens, or before they next read them.
_SET_ANEW = {
    "_is_recovered",
    "_last_page",
    "_many_runs",
    "_is_tab_pressed",
    "_requested_shares",
    "_view_slots",
    "_steps_due",
    "_outdated_ms",
    "_kept",
}


def _attributes_of(name, part):
    """The plain attributes of one part. Of any other attribute, only the type and the length."""
    found = {}
    for key, value in vars(part).items():
        if key in _SET_ANEW or type(value).__name__ == "SignalInstance":
            continue
        if isinstance(value, _PLAIN_TYPES):
            found[f"{name}.{key}"] = value
        else:
            found[f"{name}.{key}"] = type(value), _count_entries(value)
    return found


def _count_entries(value):
    """How many entries a collection has that are not empty. Anything else has none."""
    if isinstance(value, dict):
        return sum(entry != () for entry in value.values())
    return len(value) if isinstance(value, list | set) else 0


def lasting_state(window):
    """All in a window that opening another document may leave as it is, by name."""
    session = window.session
    experiments = session.coordinator.experiment_worker
    state = _attributes_of("window", window) | _attributes_of("permits", session.code)
    for name, part in vars(window).items():
        is_controller = type(part).__module__.startswith("bandit_explorer.app.")
        if is_controller and not isinstance(part, QWidget) and part is not session:
            state |= _attributes_of(name, part)
    docks = window.findChildren(QDockWidget)
    return state | {
        "is shown": window.isVisible(),
        "is blank": window.presenter.blank.isVisible(),
        "shape": (window.size(), window.windowState()),
        "docks": {dock.objectName(): dock.geometry() for dock in docks if not dock.isHidden()},
        "is working": session.busy or experiments.running or window.playback.playing,
        "has processes": experiments._workers is not None,
        "listeners": session.receivers(SIGNAL("shown(PyObject,int,bool)")),
        "open folds": _open_folds(window),
        "is half typed": any(field._half_typed for field in window.findChildren(TextField)),
        "dialog or menu": QApplication.activeModalWidget() or QApplication.activePopupWidget(),
        "settings": _settings(),
    }


def _open_folds(window):
    """The side panels' buttons that are down, other than those that follow the document."""
    controls = window.regret.controls
    buttons = [*window.setup.findChildren(QToolButton), *window.regret.findChildren(QToolButton)]
    return [
        button
        for button in buttons
        if button.isChecked()
        and not button.defaultAction()
        and button not in (controls.one_run, controls.many_runs)
    ]


def _tidy(window):
    """Take back the commonest leftovers, which are also the simplest."""
    for button in _open_folds(window):
        if button.isVisible():
            button.click()
    for bar in window.dock_layout.setup_dock.findChildren(QScrollBar):
        bar.setValue(0)
    window.setup.arms.selected = 0
    window.view_commands._many_runs = USUAL_RUNS
    if figures := vars(window.exports).pop("figures", None):  # It is made anew when next wanted.
        figures.deleteLater()


def _settings():
    """The stored keys, less those that a window reads only when it needs them."""
    keys = Preferences()._store.allKeys()
    return {key for key in keys if "export" not in key and not key.startswith("recent/")}


class SpareWindow:
    """The one window that a file's tests hand on, and the folder of those tests' settings."""

    def __init__(self, settings_folder):
        self._settings_folder = settings_folder
        self._window = None
        self._state_when_new = None

    @property
    def threads(self):
        """The threads of the window's two workers."""
        if self._window is None:
            return set()
        coordinator = self._window.session.coordinator
        return coordinator.run_worker._pool._threads | coordinator.experiment_worker._pool._threads

    def clear_settings(self):
        """Have the app remember nothing, as on its first launch."""
        scope = QSettings.Scope.UserScope
        QSettings.setPath(QSettings.Format.IniFormat, scope, str(self._settings_folder))
        preferences = Preferences()
        preferences._store.clear()
        preferences._store.sync()
        shutil.rmtree(preferences.own_folder, ignore_errors=True)

    def open(self, document, path):
        """A hidden window with the document open: the spare one if it suits, or else a new one."""
        is_plain = isinstance(document, Scenario) and not document.classes
        if not is_plain or (path and path.suffix != ".toml") or _settings():
            return Window(document, path)
        if self._window is None:
            self._window = Window(document, path)
        else:
            self._window.session.view = ViewState()  # Some choices of view would be kept.
            self._window.documents.adopt(document, path)
            self._window.plot_area.take_focus()
        return self._window

    def note_if_new(self, window):
        """Note the state of a window that has just been shown, if that was for the first time."""
        if window is self._window and self._state_when_new is None:
            self._state_when_new = lasting_state(window)

    def keep(self, window):
        """Hide a window for the next test if nothing is left over in it, and say whether it was."""
        if window is not self._window:
            return False
        if window.isVisible():
            _tidy(window)
        if lasting_state(window) != self._state_when_new:
            self._window = self._state_when_new = None
            return False
        window.hide()
        window.destroy()  # Off the screen, only a new native window can become active again.
        window.toast.hide()
        window.toast.clear()
        window.documents.settle(None)  # It must not autosave the test's edits, or watch its file.
        window.recovery.keep()
        # A hidden window must do nothing. It could offer to recover the next test's work.
        for timer in window.findChildren(QTimer):
            timer.stop()
        return True

    def discard(self):
        """Close the window, if there is one."""
        if self._window:
            close(self._window)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self._window = self._state_when_new = None
