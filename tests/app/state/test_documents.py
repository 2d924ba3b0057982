import errno
import os
import shutil
import sys

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel

from bandit_explorer import load
from bandit_explorer.app.actions import MENUS
from bandit_explorer.cli import main_without_console
from bandit_explorer.model.scenario import example
from bandit_explorer.render.theme import DARK
from bandit_explorer.widgets.messages import Button, ErrorReporter
from tests.support.lecturer import answer, click, dialogs, pick, press, type_text
from tests.support.samples import COURSE_EXAMPLE, DATA

OTHER = DATA / "every-arm-kind.toml"


@pytest.fixture
def file(tmp_path):
    return shutil.copyfile(COURSE_EXAMPLE, tmp_path / "my lecture.toml")


def says(words):
    def read(box):
        assert words in box.text()
        click(box.button(Button.Ok))

    return read


def test_save_as_adds_the_suffix_and_save_then_asks_nothing(user, tmp_path):
    user.enter(user.field("horizon"), "300")
    assert user.window.isWindowModified()
    with dialogs(pick(tmp_path / "räumlich 红")):
        press("Ctrl+S")
    path = tmp_path / "räumlich 红.toml"
    assert load(path) == user.scenario
    assert not user.window.isWindowModified()
    click(user.field("horizon").editor)
    type_text("400")
    press("Ctrl+S")  # with the value still half-typed
    assert load(path).horizon == 400


def test_undoing_to_the_saved_state_needs_no_saving(launch, file):
    user = launch(path=file)
    user.press("L", "Ctrl+Z")
    assert user.window.close()


@pytest.mark.parametrize("last_button", [Button.Save, Button.Discard])
@pytest.mark.parametrize("key", ["Ctrl+N", "Ctrl+Q"])
def test_unsaved_work_is_asked_about(launch, file, key, last_button):
    user = launch(path=file)
    user.enter(user.field("horizon"), "300")
    for button in (Button.Cancel, last_button):
        with dialogs(answer(button)):
            press(key)
        assert load(file).horizon == (300 if button == Button.Save else 1000)
        still_there = user.window.isVisible() and user.session.scenario.horizon == 300
        assert still_there == (button == Button.Cancel)


def test_a_full_disk_loses_neither_the_file_nor_the_work(launch, file, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    user = launch(path=file)
    user.enter(user.field("horizon"), "300")
    monkeypatch.setattr(os, "fsync", full)
    with dialogs(answer(Button.Save), says("No space left")):
        press("Ctrl+Q")
    assert user.window.isVisible()
    assert user.window.isWindowModified()
    assert file.read_bytes() == COURSE_EXAMPLE.read_bytes()


def test_open_and_recent_files(launch, file):
    user = launch(path=file)
    with dialogs(pick(OTHER)):
        press("Ctrl+O")
    assert user.scenario == load(OTHER)
    assert not user.window.commands["undo"].isEnabled()
    menu = user.window.documents.menus["recent"]
    menu.popup(QPoint(50, 50))
    click(menu, menu.actionGeometry(menu.actions()[1]).center())
    assert user.scenario == load(file)


def test_a_bad_file_is_explained_and_changes_nothing(user, file):
    file.write_text(file.read_text().replace("mean = 0.8", "mean = 1.8"))
    user.press("L")
    before = user.scenario
    with dialogs(pick(file), says("arms.2.mean: must be from 0 to 1")):
        press("Ctrl+O")
    assert user.scenario == before


def test_a_dropped_file_opens(user, qtbot):
    user.drop(OTHER)
    qtbot.waitUntil(lambda: user.session.scenario == load(OTHER))


@pytest.mark.usefixtures("new_windows")
def test_theme_and_layout_are_remembered_and_can_be_reset(launch):
    first = launch()
    press("Ctrl+D", "Ctrl+1", "Ctrl+Q")
    assert not first.window.isVisible()
    user = launch(example())
    assert user.arms.grab().toImage().pixelColor(2, 2).name() == DARK.paper
    assert not user.window.setup.isVisible()
    assert not user.window.commands["setup"].isChecked()
    press("Alt+V", "L", "R")
    assert user.window.setup.isVisible()
    assert user.window.commands["setup"].isChecked()


def test_no_key_has_two_commands_and_the_sheet_lists_them(user):
    keys = [key for menu in MENUS.values() for command in menu for key in command.keys.split()]
    assert len(keys) == len(set(keys))

    def read(sheet):
        texts = [label.text() for label in sheet.findChildren(QLabel)]
        assert texts[texts.index("Play or pause") + 1] == "Space"
        assert sheet.height() < 680
        press("Esc")

    with dialogs(read):
        press("F1")


def test_an_unexpected_error_becomes_one_dialog_and_the_app_goes_on(user, qtbot):
    def read(box):
        assert "ZeroDivisionError" in box.detailedText()
        click(next(button for button in box.buttons() if "Copy" in button.text()))
        assert "ZeroDivisionError" in QApplication.clipboard().text()

    user.session.shown.connect(lambda *_: 1 / 0)
    with ErrorReporter(user.window), dialogs(read):
        press("Right", "Right")
        qtbot.wait(200)
    assert user.cursor == (502, "draw")


def test_the_controls_fit_the_window(user):
    window = user.window
    for size in [(1280, 680), (960, 510), (1024, 700), (1100, 700), (1920, 1080)]:
        user.show(size)
        assert (window.width(), window.height()) == size
        assert window.arms.width() > max(window.regret.width(), window.setup.width()), size
        for button in window.transport.buttons.values():
            visible_width = button.visibleRegion().boundingRect().width()
            assert visible_width >= button.minimumSizeHint().width(), size


def test_with_no_console_a_bad_file_is_explained_in_a_dialog(monkeypatch, file):
    file.write_text("version = 99")
    for name, value in (("argv", ["gui", str(file)]), ("stdout", None), ("stderr", None)):
        monkeypatch.setattr(sys, name, value)
    with dialogs(says("made by a newer release")):
        assert main_without_console() == 2


@pytest.mark.usefixtures("new_windows")
def test_a_lesson_that_seems_to_have_lost_a_backslash_opens_with_a_warning(user, tmp_path):
    page = '[[pages]]\nlayout = "text"\ncaption = "The bandit $$\\nu$$"'
    (path := tmp_path / "a.toml").write_text(f"version = 1\n{page}")
    with dialogs(pick(path), says(r"pages.1.caption: has a line break where \nu may be meant")):
        press("Ctrl+O")
        QApplication.processEvents()
    assert user.window.documents.path == path
