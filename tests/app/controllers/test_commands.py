"""The menus, their keys, the buttons at the top, and the search over all commands."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu, QMessageBox

from bandit_explorer.app.actions import MENUS
from bandit_explorer.app.help.search import matches
from bandit_explorer.app.help.sentences import HELP
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.presentation.charts.registry import CHARTS
from tests.support.lecturer import answer, click, dialogs, press, type_text
from tests.support.samples import DATA

# Each line has commands of the last release, each with its keys.
RELEASED_KEYS = """
new Ctrl+N | open Ctrl+O | save Ctrl+S | save-as Ctrl+Shift+S | export Ctrl+E
export-again Ctrl+Shift+E | quit Ctrl+Q | undo Ctrl+Z | redo Ctrl+Shift+Z Ctrl+Y | copy Ctrl+C
paste Ctrl+V | edit-horizon T | edit-delta D | edit-f Shift+F | edit-change Shift+C | luck L
strip I | pinned Shift+U | clear-ghost U | play Space | faster + = ] | slower - [ | forward Right
back Left | phase Shift+Right . | phase-back Shift+Left , | change N Ctrl+Right
change-back Shift+N Ctrl+Left | first Home | last End | go G Ctrl+G | many M | next-chart X
history Shift+H | spread Shift+X | worst W | median Shift+W | first-run Shift+M | sweep S
read-on J | read-back Shift+J | open-read O | next-arm K | more-epsilon Up Ctrl+Up
less-epsilon Down Ctrl+Down | present F5 Shift+F5 | advance PgDown | retreat PgUp | blank B
larger > | smaller < | predict Q | game A | new-game Shift+A | reveal R | next-page Ctrl+PgDown
previous-page Ctrl+PgUp | as-written Backspace | add-page Ctrl+M | edit-page F2 | deck Ctrl+P
means-hidden H | detail Z | policy P | beside V | next-beside Shift+P | enlarge E
arms-alone Shift+E | next-notation Y | fit F | reset-zoom 0 | zoom-in Ctrl++ Ctrl+=
zoom-out Ctrl+- | follow C | setup Ctrl+1 | regret Ctrl+2 | full-screen F11 | dark Ctrl+D
keys F1 ?
"""


def search(user, query, *keys):
    """Type in the search, and press keys there. Gives the first row's three columns, and help."""
    seen = []

    def work(dialog):
        type_text(query)
        if row := dialog.results.topLevelItem(0):
            seen.extend(row.text(column) for column in range(3))
        seen.append(dialog.help.text())
        press(*keys)

    with dialogs(work):
        press("Ctrl+K")
    user.settle()
    return seen


@pytest.mark.usefixtures("new_windows")
def test_every_key_of_the_release_triggers_the_command_that_it_did(user):
    triggered = []
    for name, action in user.window.commands.items():
        action.triggered.disconnect()
        action.triggered.connect(lambda _, name=name: triggered.append(name))
        action.setEnabled(True)
    for entry in RELEASED_KEYS.strip().replace("\n", " | ").split(" | "):
        name, *keys = entry.split()
        triggered.clear()
        press(*keys)
        assert triggered == [name] * len(keys)


def test_there_are_at_most_seven_menus_of_twelve_items_and_no_letter_is_shared(user):
    bar = user.window.menuBar()
    assert len(bar.actions()) <= 7
    menus = [menu for menu in user.window.findChildren(QMenu) if menu.title()]
    assert {"&View", "&Layout", "&Proofs"} <= {menu.title() for menu in menus}
    for menu in (bar, *menus):
        texts = [action.text() for action in menu.actions() if not action.isSeparator()]
        letters = [QKeySequence.mnemonic(text).toString() for text in texts if "&" in text]
        assert len(texts) <= 12, texts
        assert len(letters) == len(set(letters)), texts


def test_the_search_finds_every_command_chart_scenario_and_lesson_by_its_name(user):
    listed = []

    def look(dialog):
        listed.extend(dialog.found)
        press("Esc")

    with dialogs(look):
        press("Ctrl+K")
    commands = user.window.commands
    assert set(commands.values()) - {entry.action for entry in listed} == {commands["search"]}
    assert all(key in commands or f"chart-{key}" in commands for key in CHARTS)
    titles = map(library.title_of, (*library.SCENARIOS, *library.LESSONS))
    assert set(titles) <= {entry.name for entry in listed}
    assert all(entry in matches(entry.name, listed) for entry in listed)
    assert set(HELP) <= {command.id for menu in MENUS.values() for command in menu}


def test_the_search_shows_the_menu_and_the_key_and_runs_what_is_chosen(user):
    first = search(user, "SEED another", "Return")
    assert first == ["New luck", "Edit", "L", HELP["luck"]]
    assert user.session.history.undoText() != ""
    assert search(user, "szepesvari symbols", "Esc")[1] == "View ▸ Notation"
    assert user.session.view.notation == "short"
    search(user, "symbols", "Down", "Return")
    assert user.session.view.notation == "slides"
    search(user, "add thompson", "Return")
    assert user.scenario.policies[-1].kind == "thompson"


def test_the_search_runs_nothing_that_is_disabled_or_not_found(user):
    assert search(user, "xyzzy", "Return", "Esc") == ["No command has all of these words."]
    assert search(user, "", "Return", "Esc")[-1].startswith("Up and Down choose")
    *_, help = search(user, "delete the page", "Return", "Esc")
    assert help.startswith("This cannot be used just now")
    search(user, "close call", "Return")
    assert user.scenario.title == library.title_of("close-call")


def test_a_chart_from_the_menu_brings_the_runs_that_it_needs(launch):
    user = launch(replace(library.built_in("easy"), horizon=20, runs=1))
    user.menu("Charts", "Of many runs", CHARTS["mean-regret"].name)
    assert (user.session.view.chart, user.scenario.runs > 1) == ("mean-regret", True)
    user.menu("Charts", "Of this run", CHARTS["pulls"].name)
    assert (user.session.view.chart, user.scenario.runs) == ("pulls", 1)
    assert user.window.commands["chart-pulls"].isChecked()
    assert not user.window.commands["chart-mean-regret"].isChecked()


def test_a_new_lesson_has_one_page_without_words_that_opens_on_the_view(user):
    user.press("Right", "H")
    scenario = user.scenario
    user.menu("Lessons", "New lesson")
    (page,) = user.window.lesson_player.lesson.pages
    assert (page.title, page.caption, page.opening.scenario) == ("", "", scenario)
    assert (page.opening.cursor.round, page.opening.view.means_hidden) == (501, True)
    user.press("Ctrl+Z")
    assert (user.window.lesson_player.lesson, user.scenario) == (None, scenario)
    assert user.chart.metrics.parts.medium == "window"


def test_a_new_lesson_asks_about_the_open_one_and_does_not_take_its_file(launch, tmp_path):
    path = tmp_path / "mine.toml"
    document_file.write(library.read(DATA / "lesson.toml"), path)
    user = launch(library.read(path), path)
    user.menu("Lessons", "Move the page", "Move the page down")
    edited = user.window.lesson_player.lesson
    with dialogs(answer(QMessageBox.StandardButton.Cancel)):
        user.window.commands["new-lesson"].trigger()
    assert user.window.lesson_player.lesson == edited
    with dialogs(answer(QMessageBox.StandardButton.Discard)):
        user.window.commands["new-lesson"].trigger()
    documents = user.window.documents
    assert (len(documents.document.pages), documents.path, documents.modified) == (1, None, True)


@pytest.mark.parametrize("size", [(1024, 700), (1366, 740)])
def test_play_step_export_and_present_show_their_words(launch, size):
    window = launch(size=size).window
    buttons = window.transport.buttons | window.header.buttons
    words = {"play": "Play", "forward": "Step a round", "export": "Export…", "present": "Present"}
    for key, text in words.items():
        button = buttons[key]
        assert (button.text(), button.toolButtonStyle().name) == (text, "ToolButtonTextBesideIcon")
        assert button.visibleRegion().boundingRect() == button.rect()
    click(buttons["present"])
    assert window.presenter.presenting


@pytest.mark.usefixtures("new_windows")
def test_an_earlier_releases_layout_is_ignored_and_a_dragged_edge_is_remembered(launch):
    preferences = Preferences()
    preferences.set("setup panel", "nan")
    narrow = QMainWindow()
    dock = QDockWidget(objectName="Regret")
    narrow.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
    preferences.set_state("docks", narrow.saveState())
    preferences.set("screen", f"{narrow.screen().size().width()} px")
    user = launch(size=(1366, 740))
    window = user.window
    widths = [part.width() for part in (window.dock_layout.setup_dock, window.arms, window.regret)]
    assert widths == pytest.approx([240, 610, 510], abs=6)
    edge = QPoint(window.dock_layout.regret_dock.x() - 2, 300)
    user.drag(window, edge, edge - QPoint(80, 0))
    user.settle()
    user.press("Ctrl+1")
    window.dock_layout.remember()
    later = launch(size=(1920, 1080)).window
    assert later.regret.width() / 1920 == pytest.approx(590 / 1366, abs=0.01)
    assert not later.setup.isVisible()
    press("Ctrl+1")
    later.layout().activate()
    assert later.dock_layout.setup_dock.width() / 1920 == pytest.approx(240 / 1366, abs=0.01)
