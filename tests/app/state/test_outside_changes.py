"""The open file is changed, broken or deleted by another program, and nobody's work is lost."""

import os
import shutil

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from bandit_explorer import load
from bandit_explorer.io import library
from bandit_explorer.widgets.messages import Button
from tests.support.lecturer import activate, answer, dialogs, pick, press
from tests.support.samples import COURSE_EXAMPLE

# The version is the one that a save writes, so that a save changes nothing but what was edited.
TEXT = "# Week 3\n" + COURSE_EXAMPLE.read_text(encoding="utf-8").replace(
    "version = 1", "version = 3"
)
THEIRS = TEXT.replace("horizon = 1000", "horizon = 2000")
SCENARIO = """
[scenarios.coins]
horizon = 50
arms = [{ kind = "bernoulli", mean = 0.3 }, { kind = "bernoulli", mean = 0.8 }]
policies = [{ kind = "ucb1" }]
"""
LONG_ENOUGH_MS = 600  # for a change to be noticed


def lesson(*titles, caption="Before"):
    page = '\n[[pages]]\nscenario = "coins"\ntitle = "{}"\ncaption = "{}"\nround = 3\n'
    pages = (page.format(title, caption) + 'beats = ["round", "round"]\n' for title in titles)
    return "version = 3\n" + "".join(pages) + SCENARIO


def in_place(file, text):
    file.write_bytes(text.encode())


def by_rename(file, text):
    in_place(draft := file.with_name("draft"), text)
    draft.replace(file)


def with_backup(file, text):
    file.replace(file.with_name("backup"))
    in_place(file, text)


def read(file):
    return file.read_text(encoding="utf-8")


def asks(words, button):
    def reply(box):
        assert words in box.text()
        answer(button)(box)

    return reply


@pytest.fixture
def file(tmp_path):
    (folder := tmp_path / "course").mkdir()
    in_place(path := folder / "week.toml", TEXT)
    return path


@pytest.fixture
def user(launch, file):
    return launch(path=file)


@pytest.fixture
def offered(qtbot):
    """Waits for a question that comes by itself, and answers it."""

    def offered(words, button, *later):
        asked = []
        with dialogs(lambda box: (asked.append(box), asks(words, button)(box)), *later):
            qtbot.waitUntil(lambda: bool(asked))

    return offered


def test_saving_keeps_comments_and_so_does_save_as(user, file, qtbot):
    user.enter(user.field("horizon"), "300")
    with dialogs():
        press("Ctrl+S")
        qtbot.wait(LONG_ENOUGH_MS)  # its own saving is no change from outside
    with dialogs(pick(copy := file.with_name("copy.toml"))):
        press("Ctrl+Shift+S")
    assert read(file) == read(copy) == TEXT.replace("horizon = 1000", "horizon = 300")


@pytest.mark.parametrize("button", [Button.Yes, Button.Save, Button.Cancel])
def test_save_asks_before_it_overwrites_a_change_of_the_same_size_and_time(user, file, button):
    user.enter(user.field("horizon"), "300")
    before, mine = file.stat(), file.with_name("week_2.toml")
    in_place(file, THEIRS)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    naming = [lambda dialog: press("Return")] * (button == Button.Save)
    with dialogs(asks("changed elsewhere. Overwrite it?", button), *naming):
        press("Ctrl+S")
    assert load(file).horizon == (300 if button == Button.Yes else 2000)
    assert (mine.exists() and load(mine).horizon) == (button == Button.Save and 300)
    assert user.window.isWindowModified() == (button == Button.Cancel)


def test_a_second_window_asks_too_and_cancel_stops_the_quitting(launch, user, file, offered):
    user.enter(user.field("horizon"), "300")
    second = launch(path=file)
    second.enter(second.field("horizon"), "400")
    press("Ctrl+S", "Ctrl+Q")
    user.window.activateWindow()
    offered("Reload it?", Button.Cancel)
    activate(user.window)
    with dialogs(answer(Button.Save), asks("Overwrite it?", Button.Cancel)):
        press("Ctrl+Q")
    assert (load(file).horizon, user.window.isVisible()) == (400, True)


def test_a_comment_added_elsewhere_needs_no_question_and_stays(user, file):
    user.enter(user.field("horizon"), "300")
    in_place(file, f"# Theirs\n{TEXT}")
    with dialogs():
        press("Ctrl+S")
    assert read(file) == "# Theirs\n" + TEXT.replace("horizon = 1000", "horizon = 300")


def test_a_name_without_its_suffix_replaces_nothing_unasked(user, file):
    in_place(other := file.with_name("other.toml"), THEIRS)
    naming = pick(other.with_suffix(""))
    with dialogs(naming, asks("other.toml already", Button.Cancel), lambda _: press("Esc")):
        press("Ctrl+Shift+S")
    assert read(other) == THEIRS
    with dialogs(naming, answer(Button.Yes)):
        press("Ctrl+Shift+S")
    assert read(other) == TEXT


@pytest.mark.parametrize("write", [in_place, by_rename, with_backup])
def test_each_edit_is_offered_for_reloading(user, file, offered, write):
    for horizon in (2000, 3000):
        write(file, TEXT.replace("horizon = 1000", f"horizon = {horizon}"))
        offered("Reload it?", Button.Yes)
        assert (user.scenario.horizon, user.window.isWindowModified()) == (horizon, False)


def test_undo_brings_back_the_edits_that_reloading_replaced(user, file, offered):
    user.enter(user.field("horizon"), "300")
    in_place(file, THEIRS)
    offered("your unsaved changes", Button.Yes)
    assert user.scenario.horizon == 2000
    user.window.plot_area.take_focus()
    user.press("Ctrl+Z")
    assert (user.scenario.horizon, user.window.isWindowModified()) == (300, True)


def test_a_version_that_is_kept_is_unsaved_work_and_is_asked_about_once(user, file, offered, qtbot):
    in_place(file, THEIRS)
    offered("Reload it?", Button.Cancel)
    with dialogs():
        file.touch()
        qtbot.wait(LONG_ENOUGH_MS)
    with dialogs(answer(Button.Save), asks("Overwrite it?", Button.Yes)):
        press("Ctrl+Q")
    assert read(file) == TEXT


def test_a_broken_file_gives_its_error_and_is_offered_once_mended(user, file, offered):
    in_place(file, THEIRS.replace("mean = 0.8", "mean = 1.8"))
    offered("arms.2.mean: must be from 0 to 1", Button.Ok)
    assert user.scenario == load(COURSE_EXAMPLE)
    in_place(file, THEIRS)
    offered("what is open here", Button.Yes)
    assert (user.scenario.horizon, user.window.isWindowModified()) == (2000, False)


def test_nothing_is_asked_in_front_of_a_class(user, file, offered, qtbot):
    user.press("F5")
    activate(user.window)
    with dialogs():
        in_place(file, THEIRS)
        qtbot.wait(LONG_ENOUGH_MS)
    press("Esc")
    offered("Reload it?", Button.Yes)


def test_nor_in_the_middle_of_another_dialog(user, file, qtbot):
    def linger(sheet):
        in_place(file, THEIRS)
        qtbot.wait(LONG_ENOUGH_MS)
        assert QApplication.activeModalWidget() is sheet
        press("Esc")

    with dialogs(linger, asks("Reload it?", Button.Yes)):
        press("F1")
        user.window.activateWindow()
        qtbot.waitUntil(lambda: user.session.scenario.horizon == 2000)


def test_nor_while_the_editor_has_the_keys(user, file, offered, qtbot):
    qtbot.addWidget(editor := QWidget())
    editor.show()
    activate(editor)
    with dialogs():
        in_place(file, THEIRS)
        qtbot.wait(LONG_ENOUGH_MS)
    editor.close()
    user.window.activateWindow()
    offered("Reload it?", Button.Yes)


def test_a_reloaded_lesson_stays_on_its_page_and_beat(launch, file, offered):
    in_place(file, lesson("One", "Two", "Three"))
    user = launch(library.read(file), file)
    user.press(*["PgDown"] * 4)
    assert (user.card().split()[:2], user.cursor[0]) == (["Two", "Before"], 4)
    in_place(file, lesson("Zero", "One", "Two", "Three", caption="After"))
    offered("Reload it?", Button.Yes)
    assert (user.card().split()[:2], user.cursor[0]) == (["Two", "After"], 4)
    in_place(file, lesson("Last"))
    offered("Reload it?", Button.Yes)
    assert (user.card().split()[0], user.window.isWindowModified()) == ("Last", False)


def test_a_scenario_that_has_become_a_lesson_is_reloaded_as_one(user, file, offered):
    in_place(file, lesson("One"))
    offered("cannot be undone", Button.Yes)
    assert (user.card().split()[0], user.window.documents.path) == ("One", file)


def test_a_scenario_beneath_a_lesson_is_not_forgotten(user, file, offered):
    user.window.commands["tour"].trigger()
    in_place(file, THEIRS)
    user.window.commands["close-lesson"].trigger()
    offered("Reload it?", Button.Yes)
    assert user.scenario.horizon == 2000


def test_code_that_a_reloaded_file_names_is_held_back(user, file, offered):
    mark = file.with_name("ran")
    in_place(file.with_name("mine.py"), f"open({str(mark)!r}, 'w')\nclass Mine: pass\n")
    in_place(file, TEXT + '\n[[policies]]\nkind = "python"\nfile = "mine.py"\nclass = "Mine"\n')
    offered("Reload it?", Button.Yes, asks("names Python code", Button.Cancel))
    assert user.scenario.policies[-1].held_back
    assert not mark.exists()


@pytest.mark.parametrize("key", ["Ctrl+Q", "Ctrl+N"])
def test_a_deleted_file_is_offered_for_saving_with_its_comments(user, file, key):
    file.unlink()
    with dialogs(asks("deleted or moved. Save it again?", Button.Save)):
        press(key)
    assert read(file) == TEXT


def test_if_its_folder_has_gone_too_another_place_is_asked_for(user, file, tmp_path, qtbot):
    shutil.rmtree(file.parent)
    qtbot.waitUntil(lambda: "deleted or moved" in user.window.toast.text())
    assert user.window.isWindowModified()
    with dialogs(pick(tmp_path / "rescued.toml")):
        press("Ctrl+S")
    assert read(tmp_path / "rescued.toml") == TEXT


def test_a_file_that_comes_back_needs_no_saving(user, file, qtbot):
    file.unlink()
    qtbot.waitUntil(user.window.isWindowModified)
    in_place(file, TEXT)
    qtbot.waitUntil(lambda: not user.window.isWindowModified())


@pytest.mark.parametrize("is_changed", [False, True])
def test_recovered_work_does_not_overwrite_what_was_saved_since(
    launch, user, file, qtbot, is_changed
):
    user.enter(user.field("horizon"), "300")
    user.window.shut_down()
    user.window.close()
    in_place(file, THEIRS if is_changed else TEXT)
    answers = [asks("Recover the unsaved", Button.Yes), asks("Reload it?", Button.Cancel)]
    with dialogs(*answers[: 1 + is_changed]):
        window = launch(load(COURSE_EXAMPLE), halfway=False).window
        qtbot.waitUntil(window.isWindowModified)
        window.activateWindow()
        qtbot.wait(LONG_ENOUGH_MS)
    activate(window)
    with dialogs(*[asks("Overwrite it?", Button.Cancel)] * is_changed):
        press("Ctrl+S")
    assert read(file) == (THEIRS if is_changed else TEXT.replace("horizon = 1000", "horizon = 300"))
