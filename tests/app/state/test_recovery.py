"""Unsaved work survives the app's death, and nothing that it remembers can stop a launch."""

import signal
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from PySide6.QtCore import QRect, QSettings
from PySide6.QtWidgets import QApplication

from bandit_explorer import load, save
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.model.scenario import example
from bandit_explorer.widgets.messages import Button
from tests.support.lecturer import activate, answer, click, dialogs, pick, press
from tests.support.samples import COURSE_EXAMPLE
from tests.support.warm_python import STDERR, STDOUT

pytestmark = pytest.mark.usefixtures("new_windows")

COURSE = load(COURSE_EXAMPLE)
# The real program, with some keys pressed in it. A word in brackets is typed.
SCRIPT = """
import sys
from PySide6.QtCore import QSettings, QTimer
from bandit_explorer import show
from bandit_explorer.api import display
from tests.support.lecturer import press, type_text
settings, file, *keys = sys.argv[1:]
app = display.application(needs_screen=False)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
def go_on():
    if keys:
        QTimer.singleShot(100, go_on)
        front = app.activeModalWidget() or next(w for w in app.topLevelWidgets() if w.isVisible())
        if app.activeWindow() is not front:
            return front.activateWindow()
        key = keys.pop(0)
        type_text(key[1:-1]) if key[0] == "[" else press(key)
QTimer.singleShot(0, go_on)
show(file)
"""


def copies():
    return list(Preferences().own_folder.glob("unsaved/*.toml"))


@pytest.fixture
def file(tmp_path):
    save(COURSE, path := tmp_path / "my lecture é.toml")
    return path


@pytest.fixture
def die(qtbot, warm_python, file):
    def die(*keys, once_kept, by=lambda app: app.kill()):
        words = ["-c", SCRIPT, Preferences().own_folder.parent, file, *keys]
        root = Path(__file__).parents[3]
        folder = Preferences().own_folder / "unsaved"

        def is_kept():
            return any(once_kept in copy.read_text() for copy in folder.glob("*.toml"))

        with warm_python.start(*words, stdout=STDOUT, stderr=STDERR, cwd=root) as app:
            try:
                qtbot.waitUntil(is_kept, timeout=60_000)
                by(app)
                return app.wait(60)
            finally:
                app.kill()

    return die


def offered(qtbot, launch, *handlers):
    seen = []
    with dialogs(lambda box: (seen.append(box.text()), handlers[0](box)), *handlers[1:]):
        user = launch(example())
        qtbot.waitUntil(lambda: bool(seen))
    activate(user.window)
    return user, seen[0]


def test_a_scenario_comes_back_after_a_kill_and_saves_to_its_own_file(qtbot, launch, die, file):
    die("T", "[321]", "Return", once_kept="horizon = 321")
    assert load(file) == COURSE
    user, question = offered(qtbot, launch, answer(Button.Yes))
    assert file.name in question
    assert (user.scenario, user.window.isWindowModified()) == (replace(COURSE, horizon=321), True)
    assert len(copies()) == 1
    user.press("Ctrl+S")
    assert load(file).horizon == 321
    qtbot.waitUntil(lambda: copies() == [])


@pytest.mark.linux("a request to terminate")
def test_a_page_that_is_still_being_written_comes_back(qtbot, launch, die, file, tmp_path):
    keys = ("Ctrl+M", "[First]", "Return", "Ctrl+M", "[Half a thou]")
    assert die(*keys, once_kept="Half a thou", by=lambda app: app.send_signal(signal.SIGTERM)) == 0
    user, _ = offered(qtbot, launch, answer(Button.Yes))
    assert [page.title for page in user.window.lesson_player.lesson.pages] == [
        "First",
        "Half a thou",
    ]
    assert user.card().startswith("Half a thou")
    with dialogs(pick(tmp_path / "lesson.toml")):
        press("Ctrl+S")
    assert load(file) == COURSE


def test_it_can_be_put_off_and_then_discarded(qtbot, launch, file):
    first = launch(path=file)
    first.press("L")
    first.window.shut_down()  # This keeps the work, as the system's request to terminate does.
    first.window.hide()
    user, _ = offered(qtbot, launch, answer(Button.Cancel))
    assert (user.scenario, len(copies())) == (example(), 1)
    with dialogs(answer(Button.Discard)):
        press("Alt+F", "C")
    assert list(Preferences().own_folder.glob("unsaved/*")) == []


def test_the_work_of_a_living_window_is_not_offered_and_a_clean_exit_leaves_none(qtbot, launch):
    first = launch()
    first.press("L")
    qtbot.waitUntil(lambda: len(copies()) == 1)
    second = launch()
    second.menu("File", "Recover")
    assert second.window.toast.text() == "There is no unsaved work to recover"
    with dialogs(answer(Button.Discard)):
        first.window.close()
    assert list(Preferences().own_folder.glob("unsaved/*")) == []


def test_a_damaged_copy_is_explained_and_kept(qtbot, launch):
    (folder := Preferences().own_folder / "unsaved").mkdir(parents=True)
    (folder / "a.toml").write_text("version = 1\nhoriz")
    _, text = offered(qtbot, launch, answer(Button.Cancel))
    assert "a.toml: is not valid TOML" in text
    assert len(copies()) == 1


def test_autosave_says_when_it_fails(qtbot, user):
    Preferences().own_folder.mkdir(exist_ok=True)
    (Preferences().own_folder / "unsaved").write_text("in the way")
    user.press("L")
    qtbot.waitUntil(lambda: "Autosave is failing" in user.window.toast.text())


def export_to_clipboard():
    with dialogs(lambda dialog: click(dialog.copy_button)):
        press("Ctrl+E")


def settings_after_some_use(launch, file):
    launch(path=file)
    export_to_clipboard()
    press("Ctrl+Q")
    return (Preferences().own_folder / "settings.ini").read_text()


def with_wrong_values(text):
    chance = Random(1)
    keys = [*(line.partition("=")[0] for line in text.splitlines() if "=" in line), "last%20export"]
    values = ("@Rect(1 2 3 4)", "a, b", r"\0x", "@ByteArray(x)", "[1]", '{"width": -1}', "")
    return "".join(f"{key}={chance.choice(values)}\n" for key in keys)


@pytest.mark.parametrize("damage", ["noise", "values", "digits", "folder"])
def test_damaged_settings_never_stop_a_launch(launch, file, tmp_path, damage):
    settings = tmp_path / "bad" / "bandit-explorer" / "settings.ini"
    settings.parent.mkdir(parents=True)
    if damage == "noise":
        settings.write_bytes(Random(1).randbytes(5000))
    elif damage == "values":
        settings.write_text(with_wrong_values(settings_after_some_use(launch, file)))
    elif damage == "digits":
        settings.write_text(settings_after_some_use(launch, file).replace("0000", "7fff"))
    else:
        settings.mkdir()
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "bad"))
    user = launch()
    assert "Round 500" in user.read(user.arms)
    assert user.window.setup.isVisible()
    export_to_clipboard()
    assert QApplication.clipboard().image().width() == 1875  # 6.25 inches at 300 dpi


def test_a_window_last_seen_on_a_monitor_that_has_gone_opens_on_this_one(launch):
    first = launch()
    first.window.setGeometry(QRect(9000, 5000, 1000, 600))
    Preferences().set("display", "HDMI-7")
    first.window.close()
    user = launch()
    screen = QApplication.primaryScreen().geometry()
    assert screen.contains(user.window.geometry().topLeft())
    user.press("F5")
    assert user.window.geometry() == screen
