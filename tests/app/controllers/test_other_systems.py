"""Clickers, other layouts and macOS, by the events that Qt gives on each system.

`tests/systems` has the same on a real X server and under Wayland.
"""

import os
from pathlib import Path
from unittest.mock import patch

import pytest
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolBar

from bandit_explorer import Ucb1
from bandit_explorer.app.actions import MENUS
from bandit_explorer.io import library
from bandit_explorer.widgets import system
from tests.support.lecturer import PLAIN, click
from tests.support.samples import alone, gaussians

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
SYSTEMS = ["xcb", system.WINDOWS, system.MACOS]
# The codes of a US key's place: X11's key code, Windows's scan code and macOS's virtual key.
CODES = {
    "2": (11, 0x03, 0x13),
    "6": (15, 0x07, 0x16),
    "D": (40, 0x20, 0x02),
    "H": (43, 0x23, 0x04),
    "T": (28, 0x14, 0x11),
    "E": (26, 0x12, 0x0E),
    "U": (30, 0x16, 0x20),
    ".": (60, 0x34, 0x2F),
}


class Claimed(QObject):
    """Qt offers a press that it is sent to the shortcuts anew, but without the key's codes."""

    def eventFilter(self, watched, event):
        if is_offer := event.type() == QKeyEvent.Type.ShortcutOverride:
            watched.removeEventFilter(self)
            event.accept()
        return is_offer


def strike(place, character, held=PLAIN, repeat=False):
    """Press the key in a US key's place, which in the layout types a given character."""
    x11, windows, macos = CODES[place]
    codes = {"xcb": (x11, 0), system.WINDOWS: (windows, 0), system.MACOS: (0, macos)}
    key, text = ord(character.upper()), "" if held & CTRL else character
    offer, press = (
        QKeyEvent(kind, key, held, *codes[system.name()], 0, text, repeat)
        for kind in (QKeyEvent.Type.ShortcutOverride, QKeyEvent.Type.KeyPress)
    )
    offer.ignore()
    QApplication.sendEvent(focus := QApplication.focusWidget(), offer)
    if offer.isAccepted():
        focus.installEventFilter(Claimed(focus))
    QApplication.sendEvent(focus, press)


def on_system(name):
    """Within this block, the app takes itself to be on the system with that name."""
    return patch.object(system, "name", lambda: name)


@pytest.fixture
def _macos(monkeypatch):
    monkeypatch.setattr(system, "name", lambda: system.MACOS)


@pytest.mark.parametrize("name", SYSTEMS)
def test_cyrillic_letters_are_the_keys_in_their_places_but_in_a_field(launch, monkeypatch, name):
    monkeypatch.setattr(system, "name", lambda: name)
    user = launch()
    commands = user.window.commands
    strike("H", "р")
    strike("D", "в", CTRL)
    strike(".", "ю")
    assert (user.session.view.means_hidden, commands["dark"].isChecked()) == (True, True)
    user.settle()
    assert user.cursor == (500, "update")
    strike("T", "е")
    field = user.field("horizon").editor
    assert (field.hasFocus(), user.scenario.horizon, "е" in field.text()) == (True, 1000, False)
    user.press("Esc", "F5")
    user.press("T")
    strike("H", "р")
    strike("2", "é")
    strike("U", "ґ", Qt.KeyboardModifier.GroupSwitchModifier)  # with AltGr
    assert (QApplication.focusWidget().text(), user.session.view.means_hidden) == ("рéґ", True)


def test_a_latin_layout_keeps_its_own_letters(user):
    for name in SYSTEMS:
        with on_system(name):
            strike("D", "h")
            strike(".", "z")
        user.settle()
        assert (user.session.view.means_hidden, user.cursor) == (True, (500, "draw")), name
        user.press("H")


def test_azerty_digits_pick_arms_and_its_minus_is_a_minus_otherwise(launch):
    user = launch(alone(Ucb1(), gaussians(*range(6))))
    for name in SYSTEMS:
        user.press("]")
        notch = user.window.playback.notch
        with on_system(name):
            strike("6", "-")
            user.press("A")
            strike("2", "é")
            strike("6", "-")
            strike("2", "2", SHIFT)
        assert user.session.game.choices == (1, 5, 1), name
        assert user.window.playback.notch == notch - 1, name
        user.press("Esc")


def test_a_clickers_blanking_button_on_azerty_even_when_it_is_held(user):
    user.press("F5")
    for name in SYSTEMS:
        for is_blank in (True, False):
            with on_system(name):
                strike(".", ":")
                strike(".", ":", repeat=True)
            assert user.window.presenter.blank.isVisible() == is_blank, name


def test_a_full_stop_that_needs_shift_unblanks(user):
    user.press("F5", "Shift+.")  # Shift goes down first, as a key of its own
    assert user.window.presenter.blank.isVisible()
    user.press("Shift+.")
    assert not user.window.presenter.blank.isVisible()


@pytest.mark.parametrize(("on", "back"), [("Right", "Left"), ("Down", "Up")])
def test_arrows_move_a_lesson_past_the_strip_and_step_rounds_with_shift(launch, on, back):
    user = launch(library.built_in("tour"))
    user.press("F5", "Ctrl+PgDown")
    (round, _), bookmark = user.cursor, user.session.bookmark
    user.press(f"Shift+{on}")
    assert (user.cursor[0], user.session.bookmark) == (round + 1, bookmark)
    user.press("I", back)
    assert user.window.lesson_player.place == 0


def test_without_a_lesson_up_and_down_click_unless_they_set_a_number(user):
    user.press("F5", "Down")
    assert user.cursor == (500, "update")
    user.press("Up", "Right")
    assert user.cursor == (501, "draw")
    before = user.scenario
    user.press("I", "Up")
    assert (user.cursor[0], user.scenario != before) == (501, True)
    user.press("Esc", "A", "Left", "Left", "Right")  # points at the second arm, and picks it
    assert user.session.game.choices == (1,)


@pytest.mark.usefixtures("_macos")
def test_no_key_is_one_that_macos_owns_and_none_has_two_commands():
    owned = "F11 Ctrl+H Ctrl+Alt+H Ctrl+M Ctrl+Alt+M Ctrl+, Ctrl+W Ctrl+Tab Ctrl+` Ctrl+Space"
    owned += " Ctrl+? Ctrl+Shift+Q Ctrl+Meta+Q Ctrl+Alt+D Ctrl+Shift+3 Ctrl+Shift+4 Ctrl+Shift+5"
    owned += " Meta+Up Meta+Down Meta+Left Meta+Right"
    ours = [keys for menu in MENUS.values() for command in menu for keys in command.shortcuts]
    names = [keys.toString() for keys in ours]
    assert all(names)
    assert len(set(names)) == len(names)
    assert [keys for keys in owned.split() if QKeySequence(keys) in ours] == []


@pytest.mark.usefixtures("_macos")
def test_on_macos_only_quit_and_about_leave_their_menus(user):
    menus = user.window.findChildren(QMenu)
    menus = [menu for menu in menus if "&" in menu.title()]  # The others are not in the menu bar.
    items = [item for menu in menus for item in menu.actions() if not item.isSeparator()]
    roles = {item.text(): item.menuRole() for item in items}
    role = QAction.MenuRole
    moved = {text: each for text, each in roles.items() if each != role.NoRole}
    assert moved == {"&Quit": role.QuitRole, "&About": role.AboutRole}


@pytest.mark.usefixtures("_macos")
def test_on_macos_the_buttons_and_the_toast_have_a_row_of_their_own(user):
    window, bar = user.window, user.window.findChild(QToolBar, "Header")
    click(window.welcome.decline)
    user.settle()
    height = window.plot_area.height()
    user.press("End", "N")
    assert (window.toast.isVisible(), bar.isAncestorOf(window.toast)) == (True, True)
    assert window.toast.text() == "There is no later change of arm"
    assert (window.menuBar().cornerWidget(), window.plot_area.height()) == (None, height)
    assert all(button.isVisible() for button in window.header.buttons.values())
    user.press("Ctrl+Return")
    assert (window.isFullScreen(), bar.isVisible()) == (True, False)
    user.press("Esc")
    assert (window.isFullScreen(), bar.isVisible()) == (False, True)


def test_two_displays_and_the_dock(warm_python):
    """They need an application of their own, so a process of their own."""
    tests = Path(__file__).with_name("two_displays.py")
    plugins = ["-p", "pytestqt.plugin", "-p", "no:cacheprovider"]
    variables = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = warm_python.run("-m", "pytest", "-q", *plugins, tests, env=variables)
    assert done.returncode == 0, done.stdout + done.stderr
