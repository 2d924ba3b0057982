"""Going through a lesson, straying from it, and writing one."""

from dataclasses import replace

import pytest
from pypdf import PdfReader
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QMessageBox

from bandit_explorer import Sweep, load, save
from bandit_explorer.io import library
from bandit_explorer.lessons.lesson import WORDS, Lesson, Page
from bandit_explorer.lessons.markup import parsed
from bandit_explorer.presentation.charts.registry import notice_for, request_for
from bandit_explorer.render import typeset
from bandit_explorer.render.prose import as_plain, formula_of
from bandit_explorer.render.theme import LIGHT
from tests.support.cards import texts_of_card
from tests.support.lecturer import (
    LEFT,
    PLAIN,
    activate,
    answer,
    click,
    dialogs,
    pick,
    press,
    type_text,
)
from tests.support.samples import COURSE_EXAMPLE, gaussians

COURSE = replace(load(COURSE_EXAMPLE), horizon=200)
SWEPT = replace(COURSE, sweep=Sweep(vary="gap", values=[0.1, 0.2], runs=20))
LESSON = Lesson(
    title="Short",
    notation="book",
    pages=[
        Page.read(
            COURSE,
            title="First <b>",
            caption=r"It costs $5 or $6, and $\sqrt{T}$.",
            question="Which?",
            answer="The middle one.",
            round=10,
            means_hidden=True,
            reward_range=[0, 2],
            beats=["phase", "play to 150", "reveal means"],
        ),
        Page.read(SWEPT, title="Second", view="sweep"),
        Page.read(replace(COURSE, runs=30), title="Third", view="histogram", policy=2),
    ],
)
OK = QDialogButtonBox.StandardButton.Ok


@pytest.fixture
def user(launch):
    return launch(LESSON)


def test_a_clicker_alone_takes_the_beats_and_then_turns_the_page(user, qtbot):
    assert user.card().startswith("First <b> It costs $5 or $6, and . Which?")
    assert (user.cursor, user.arms.shown_frame.y) == ((10, "draw"), (0, 2))
    user.press("Z")
    assert "pulls Tᵢ" in user.texts(user.arms)
    user.press("PgDown")
    assert user.cursor == (10, "update")
    press("PgDown")
    qtbot.waitUntil(lambda: 10 < user.cursor[0] < 150)
    user.press("PgDown")  # ends the playing, and no more
    assert (user.cursor, "true mean" in user.texts(user.arms)) == ((150, "draw"), False)
    user.press("PgDown")
    assert "true mean" in user.texts(user.arms)
    assert "middle one" not in user.card()
    user.press("PgDown")
    assert "The middle one." in user.card()
    user.press("PgDown")
    assert (user.card().split()[0], user.arms.isVisible()) == ("Second", False)
    user.press("PgUp")
    assert ("The middle one." in user.card(), user.cursor) == (True, (150, "draw"))
    user.press("PgUp", "PgUp", "PgUp", "PgUp", "PgUp")
    assert (user.cursor, "true mean" in user.texts(user.arms)) == ((10, "draw"), False)


@pytest.mark.usefixtures("looking_ahead")
def test_a_page_turn_never_shows_an_empty_chart(user, qtbot):
    scenes = [page.scene() for page in LESSON.pages[1:]]
    ahead = [request_for(s.scenario, s.view) for s in scenes]
    qtbot.waitUntil(lambda: set(ahead) <= set(user.session.coordinator.experiment_worker.ready))
    notices = []
    user.session.shown.connect(lambda snapshot, *_: notices.append(notice_for(snapshot)))
    user.press("Ctrl+PgDown")
    user.press("PgDown")
    assert "Final regret of 30 runs" in user.read(user.chart)
    assert set(notices) == {""}


def test_straying_is_no_change_to_the_lesson_and_one_key_returns(user):
    user.press("H", "End", "T")
    type_text("50")
    user.press("Return")
    assert "Backspace returns" in user.card()
    assert not user.window.isWindowModified()
    user.press("PgDown", "PgDown", "PgDown")  # a beat leaves the edit, and ends at its horizon
    assert user.scenario.horizon == 50
    user.press("PgUp", "PgUp", "PgUp", "Backspace")
    assert (user.scenario, user.cursor) == (COURSE, (10, "draw"))
    assert "Backspace" not in user.card()


def add_page(title, *beats, caption=""):
    def fill(dialog):
        type_text(title)
        click(dialog.texts["caption"])
        type_text(caption)
        for beat in beats:
            menu = dialog.beats.add_button.menu()
            next(action for action in menu.actions() if action.text() == beat).trigger()
        click(dialog.buttons.button(OK))

    with dialogs(fill):
        press("Ctrl+M")


def test_a_lesson_is_written_reordered_saved_and_reopened_without_an_editor(launch, tmp_path):
    save(replace(COURSE, horizon=60), path := tmp_path / "coins.toml")
    original = path.read_bytes()
    user = launch(path=path)
    user.go_to(37)
    user.wheel(user.arms, user.point(user.arms, 0.5, 0.8), 3)
    zoomed = user.arms.shown_frame.y
    add_page("One", "Step a phase", caption="With $x^2$")
    user.press("P", "M", "X", "E")
    add_page("Two")
    user.press("M")
    add_page("Three")
    buttons = user.window.lesson_commands.panel.buttons
    click(buttons["delete-page"])
    user.menu("Edit", "Undo change of the pages")
    click(buttons["page-up"])
    assert user.window.isWindowModified()
    with dialogs(pick(tmp_path / "mine.toml")):  # never over the scenario that it began with
        press("Ctrl+S")
    assert path.read_bytes() == original
    again = launch(library.read(tmp_path / "mine.toml"))
    assert (again.cursor, again.arms.shown_frame.y) == ((37, "draw"), zoomed)
    again.press("PgDown")
    assert again.cursor == (37, "update")
    again.press("PgDown")
    assert again.card().startswith("Three")
    again.press("PgDown")
    assert "Final regret of 1,000 runs" in again.read(again.chart)
    assert "Bounds for Anytime UCB" in again.texts(again.chart)


def test_a_bad_page_is_explained_and_stays_in_the_dialog(user):
    def edit(dialog):
        click(dialog.texts["question"])
        type_text("")
        click(dialog.buttons.button(OK))
        assert dialog.message.text() == "The answer needs a question."
        click(dialog.texts["question"])
        type_text("Why?")
        click(dialog.buttons.button(OK))

    with dialogs(edit):
        press("F2")
    assert "Why?" in user.card()
    with dialogs(answer(QMessageBox.StandardButton.Cancel)):
        user.menu("Lessons", "Close the lesson")
    with dialogs(answer(QMessageBox.StandardButton.Discard)):
        user.menu("Lessons", "Close the lesson")
    assert user.window.regret.isVisible()
    assert not user.window.plot_area.card.isVisible()


def test_a_lesson_prints_as_a_deck(user, tmp_path, qtbot):
    with dialogs(lambda dialog: click(dialog.buttons.button(OK)), pick(tmp_path / "deck.pdf")):
        press("Ctrl+P")
    pages = [
        " ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "deck.pdf").pages
    ]
    assert [page.split()[0] for page in pages] == ["First<b>", "Second", "Third"]
    assert "The middle one." in pages[0]
    assert "Round 150" in pages[0]


@pytest.mark.usefixtures("repainting")
def test_ready_scenarios_and_lessons_are_in_the_menus(launch):
    user = launch()
    user.menu("File", "Ready scenarios", "Close call")
    assert [arm.mean for arm in user.scenario.arms] == [0.5, 0.53]
    user.patient = False  # The card does not wait for a page's experiment.
    user.menu("Lessons", "Open a ready lesson", "A first tour")
    user.press("F5")
    for number, page in enumerate(library.built_in("tour").pages, 1):
        assert f"{number} / 12" in user.card()
        assert user.card().startswith(page.title)
        while user.window.lesson_player.place == number - 1 and number < 12:
            user.press("PgDown")


@pytest.mark.parametrize("name", library.LESSONS)
def test_every_formula_of_the_built_in_lessons_is_typeset(qapp, name):
    lesson = library.built_in(name)
    for text in (getattr(page, key) for page in lesson.pages for key in WORDS):
        for span in (span for line in parsed(text) for span in line.spans):
            assert formula_of(span.maths, lesson.notation) if span.maths else "$" not in span.text


@pytest.mark.parametrize("latex", [r"\frac{", r"\def\a{\a}\a", "x^^", r"\left(", "{" * 300])
def test_maths_that_cannot_be_typeset_stays_as_typed(qapp, latex):
    assert typeset.written(latex, inline=True) is None
    assert texts_of_card(f"${latex}$") == [f"${latex}$"]


def test_a_title_is_listed_without_its_markup():
    assert as_plain(r"Over $\samples \le \sqrt{T}$, $T^{2/3}$", "short") == "Over n ≤ √T, T²ᐟ³"


def test_saving_asks_about_an_edit_that_is_only_on_screen(user, tmp_path):
    user.press("T")
    type_text("777")
    user.press("Return")
    with dialogs(pick(tmp_path / "a.toml"), answer(QMessageBox.StandardButton.Yes)):
        press("Ctrl+S")
    page = library.read(tmp_path / "a.toml").pages[0]
    assert (page.scenario.horizon, page.title) == (777, "First <b>")


def test_escape_in_the_page_editor_asks_before_typing_is_lost(user):
    def write(dialog):
        type_text("Precious")
        press("Esc")
        activate(dialog)
        click(dialog.buttons.button(OK))

    with dialogs(write, answer(QMessageBox.StandardButton.Cancel)):
        press("F2")
    assert user.card().startswith("Precious")
    user.press("Ctrl+Z")
    assert user.card().startswith("First")


def test_a_game_survives_a_slip_of_the_clicker_and_the_list_of_pages_stays_in_front(launch):
    game = Page.read(COURSE, activity="game")
    user = launch(replace(LESSON, pages=[LESSON.pages[2], game]))
    user.press("PgDown")
    user.press("1", "2", "Ctrl+PgUp")
    assert not user.window.lesson_commands.panel.visibleRegion().isEmpty()
    user.press("PgDown")
    assert user.arms.snapshot.state.pulls.tolist() == [1, 1, 0]
    assert "true mean" not in user.texts(user.arms)
    user.press("Backspace")
    assert user.arms.snapshot.state.pulls.sum() == 0


def test_closing_a_lesson_brings_back_the_scenario_that_was_open(launch):
    user = launch()
    user.menu("Help", "Take the tour")
    user.menu("Lessons", "Close the lesson")
    assert user.scenario == load(COURSE_EXAMPLE)


def test_edits_left_on_a_page_and_an_undone_page_both_come_back(user):
    user.press("L")
    edited = user.scenario
    user.press("Ctrl+PgDown", "Ctrl+Z")
    assert (user.scenario, user.window.lesson_player.place) == (edited, 0)
    user.menu("Lessons", "Delete the page")
    user.press("Ctrl+Z")
    assert (user.window.lesson_player.lesson, user.scenario) == (LESSON, edited)
    user.press("Ctrl+Y")
    assert user.window.lesson_player.lesson.pages == LESSON.pages[1:]


def test_the_marked_page_is_the_one_on_show(user):
    pages = user.window.lesson_commands.panel.pages
    while not pages.hasFocus():
        press("Tab")
    user.press("Down")
    assert user.card().startswith(LESSON.pages[1].title)


def test_a_double_click_on_the_bin_deletes_one_page(user):
    click(user.window.lesson_commands.panel.editing)
    user.settle()
    button = user.window.lesson_commands.panel.buttons["delete-page"]
    at = button.mapTo(user.window, button.rect().center())
    QTest.mouseDClick(user.window.windowHandle(), LEFT, PLAIN, at)
    assert user.window.lesson_player.lesson.pages == LESSON.pages[1:]


def test_a_page_keeps_a_zoom_into_a_large_regret_against_log_t(launch):
    user = launch(replace(COURSE, arms=gaussians(0, 900)))
    user.choose("scales", "Log t")
    user.wheel(user.chart, user.point(user.chart, 1, 800), 3)
    zoomed = user.chart.shown_frame.y
    add_page("Zoomed")
    user.press("Z", "Backspace")
    assert user.chart.shown_frame.y == zoomed
    assert zoomed.high > 800


def test_a_zoom_that_no_file_can_hold_is_explained(launch):
    user = launch(replace(COURSE, arms=gaussians(0, 1e6)))
    for _ in range(40):
        user.wheel(user.chart, user.chart.rect().center(), -5)
    assert user.chart.shown_frame.y.high > 1e9
    said = []

    def read(box):
        said.append(box.text())
        click(box.button(QMessageBox.StandardButton.Ok))

    with dialogs(read):
        press("Ctrl+M")
    assert said[0].startswith("The page cannot be added.\n\ny_range: must be from -1,000,000,000")
    assert not user.window.isWindowModified()


def test_the_timeline_hides_the_future_until_the_pages_question_is_answered(launch):
    def colours_at_the_end():
        timeline = user.window.transport.timeline
        image, track = timeline.grab().toImage(), timeline.track
        columns = range(round(0.6 * track.right()), round(track.right()) - 12)
        return {image.pixelColor(x, round(track.bottom()) - 1).name() for x in columns}

    def click_on():
        user.press("PgDown")
        if user.window.lesson_player.is_playing:
            user.press("PgDown")

    user = launch(library.built_in("changing-arms"))
    user.press("Ctrl+PgDown")
    click_on()
    click_on()
    assert "When will it move to B?" in user.card()
    assert colours_at_the_end() == {LIGHT.rule}
    click_on()
    assert "still gives A" in user.card()
    assert {LIGHT.arm(0), LIGHT.arm(1)} <= colours_at_the_end()
    user.press("PgUp")
    assert colours_at_the_end() == {LIGHT.rule}
