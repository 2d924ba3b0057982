"""A lecturer's own slides and pictures in the window."""

import os
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication

from bandit_explorer import save_figure
from bandit_explorer.app.state import direct_edits
from bandit_explorer.app.state.undo import Bookmark
from bandit_explorer.experiments.request import Ready
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.io.pictures import lesson_pictures, store
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.widgets.messages import Button
from tests.support.lecturer import (
    activate,
    answer,
    click,
    dialogs,
    enter,
    painted_texts,
    pick,
    type_text,
)
from tests.support.slides import BAND, SLIDES, outline, with_slide, write_slides


@pytest.fixture
def pdf(tmp_path):
    return write_slides(tmp_path / "deck.pdf")


def names(user):
    return outline(user.window.lesson_player.lesson)


def colour_at(widget, across, down):
    image = widget.grab().toImage()
    return image.pixelColor(int(across * image.width()), int(down * image.height())).name()


def entitle(title):
    def fill(dialog):
        click(dialog.title)
        type_text(title)
        click(dialog.buttons.button(dialog.buttons.StandardButton.Ok))

    return fill


def red():
    image = QImage(40, 40, QImage.Format.Format_RGB32)
    image.fill(QColor("red"))
    return image


def test_a_dropped_pdf_takes_a_live_page_and_is_followed_through_a_compilation(user, pdf, qtbot):
    window, player = user.window, user.window.lesson_player
    user.drop(pdf)
    assert (names(user), window.documents.path) == (list(SLIDES), None)
    user.press("PgDown")
    assert SLIDES["Intervals"] in window.plot_area.picture.accessibleDescription()
    assert not user.arms.isVisible()
    user.press("Ctrl+L")
    assert user.arms.isVisible()
    with dialogs(entitle("Live")):
        user.press("Ctrl+M")
    activate(window)
    with dialogs(pick(pdf.with_suffix(".toml"))):
        user.press("Ctrl+S")
    activate(window)
    user.press("Left")
    moment = user.cursor

    os.truncate(pdf, 3000)
    qtbot.waitUntil(lambda: "being written" in store.problem_of(str(pdf)))
    assert store.pdf_at(str(pdf)).page_count == 4
    write_slides(pdf, {"Regret": SLIDES["Regret"]})  # Only one frame is compiled.
    qtbot.waitUntil(lambda: names(user) == ["Live", "Regret"])
    write_slides(pdf, with_slide(1), band="#008000")
    expected = ["Arms", "Optimism", "Intervals", "Live", "Algorithm", "Regret"]
    qtbot.waitUntil(lambda: names(user) == expected)
    assert (player.place, user.cursor, window.documents.modified) == (3, moment, False)

    user.press("Ctrl+Z")  # The live page goes, and the lesson still suits the new PDF.
    qtbot.waitUntil(lambda: names(user) == [name for name in expected if name != "Live"])
    assert (player.place, player.page.pdf_page) == (2, 3)
    user.press("F5")
    assert window.plot_area.picture.geometry() == window.rect()
    write_slides(pdf, with_slide(1))
    top = (1 - window.width() * 9 / 16 / window.height()) / 2
    qtbot.waitUntil(lambda: colour_at(window, 0.5, max(top, 0) + 0.02) == BAND)
    user.press("B")
    assert colour_at(window, 0.5, 0.5) == "#000000"


def test_what_returns_with_a_compilation_is_unsaved_if_the_file_lacks_it(user, pdf, qtbot):
    first, second, *rest = (lesson := library.read(pdf)).pages
    pages = [first, replace(second, notes="Slowly"), Page(title="Live", layout="text"), *rest]
    document_file.write(replace(lesson, pages=pages), pdf.with_suffix(".toml"))
    user.drop(pdf.with_suffix(".toml"))
    write_slides(pdf, {"Regret": SLIDES["Regret"]})  # Only one frame is compiled.
    qtbot.waitUntil(lambda: names(user)[-2:] == ["Live", "Regret"])
    user.press("Ctrl+S")
    write_slides(pdf)
    qtbot.waitUntil(lambda: names(user) == ["Arms", "Intervals", "Live", "Algorithm", "Regret"])
    assert outline(library.read(pdf.with_suffix(".toml"))) != names(user)
    assert user.window.documents.modified


@pytest.mark.parametrize("button", [Button.Yes, Button.Open])
def test_a_figure_that_is_dropped_on_a_lesson_is_added_or_reopened(launch, tmp_path, button):
    easy = library.built_in("easy")
    save_figure(easy, tmp_path / "figure.png", round=7, size=(400, 300), metadata=True)
    user = launch(Lesson(pages=[Page(title="Words", layout="text")]))
    with dialogs(answer(button)):
        user.drop(tmp_path / "figure.png")
    lesson = user.window.lesson_player.lesson
    if button == Button.Yes:
        assert lesson.files == [str(tmp_path / "figure.png")]
    else:
        assert (lesson, user.session.scenario.arms, user.cursor[0]) == (None, easy.arms, 7)


def test_the_speaker_sees_the_next_page(launch, pdf, qtbot):
    user = launch(library.read(pdf))
    speaker = user.window.presenter.speaker = user.window._speaker_view()
    speaker.open_on(user.window.screen(), user.window.presenter.theme)
    qtbot.waitUntil(lambda: not speaker.next_page.picture.isNull())
    assert speaker.next_click.text() == "Next click: Turn to page 2: Intervals"
    assert colour_at(speaker.next_page, 0.5, 0.05) == BAND
    user.window.lesson_player.turn_to(3)
    qtbot.waitUntil(speaker.next_page.isHidden)


def test_the_next_page_waits_for_the_windows_experiment(launch, looking_ahead, pdf, qtbot):
    many_runs = Page.read(replace(library.built_in("easy"), runs=5, horizon=50), view="mean-regret")
    pages = [Page.of_slide(str(pdf), 1), many_runs]
    user = launch(Lesson(pages=pages[:1]))
    speaker = user.window.presenter.speaker = user.window._speaker_view()
    assert speaker.next_page.needs_experiment(Bookmark(Lesson(pages=pages), 1))
    user.window.lesson_player.rewrite(Lesson(pages=pages), 0)
    speaker.open_on(user.window.screen(), user.window.presenter.theme)
    qtbot.waitUntil(lambda: not speaker.next_page.picture.isNull())
    assert isinstance(speaker.next_page.session.snapshot.result, Ready)


def test_pasted_and_dropped_pictures_are_saved_with_the_lesson(launch, tmp_path):
    user = launch(Lesson(pages=[Page(caption="Words", layout="text")]))
    window, area = user.window, user.window.plot_area
    QApplication.clipboard().setImage(red())
    user.press("Ctrl+V")
    QApplication.processEvents()
    user.settle()
    assert colour_at(area.picture, 0.5, 0.5) == "#ff0000"
    assert area.card.geometry().right() < area.picture.geometry().left()
    red().save(str(tmp_path / "dropped.jpg"))
    user.drop(tmp_path / "dropped.jpg")
    assert area.picture.size() == area.size()
    (tmp_path / "talk").mkdir()
    with dialogs(pick(tmp_path / "talk" / "lesson.toml")):
        user.press("Ctrl+S")
    pasted, dropped = library.read(tmp_path / "talk" / "lesson.toml").files
    assert QImage(pasted).pixelColor(0, 0).name() == "#ff0000"
    assert (Path(pasted).parent, Path(dropped)) == (tmp_path / "talk", tmp_path / "dropped.jpg")
    assert not window.documents.modified

    cells = QMimeData()  # A spreadsheet offers its cells as a picture too.
    cells.setText("0.1\t0.2")
    cells.setImageData(red())
    assert not window.picture_commands.takes(cells)


def test_a_picture_is_chosen_for_a_live_page_in_its_dialog(launch, tmp_path):
    user = launch(Lesson(pages=[Page.read(library.built_in("easy"))]))
    red().save(str(tmp_path / "red.png"))

    def choose_picture(dialog):
        with dialogs(pick(tmp_path / "red.png"), within=dialog):
            click(dialog.picture.choose)
        activate(dialog)
        enter(dialog.picture.alt, "A red square")

    with dialogs(choose_picture):
        user.press("F2")
    user.settle()
    picture = user.window.plot_area.picture
    assert picture.accessibleDescription() == "A red square"
    assert user.arms.isVisible()
    assert picture.geometry().right() < user.arms.geometry().left()


def test_slides_are_added_to_a_lesson_which_is_then_gathered(launch, pdf, tmp_path):
    pages = [Page(title=title, layout="text") for title in ("First", "Last")]
    user = launch(Lesson(pages=pages))
    with dialogs(pick(pdf)):
        user.menu("Lessons", "Slides and pictures", "Add the slides")
    activate(user.window)
    with dialogs(pick(tmp_path)):
        user.menu("Lessons", "Slides and pictures", "Gather")
    gathered = library.read(tmp_path / "deck" / "deck.toml")
    assert outline(gathered) == ["First", *SLIDES, "Last"]
    assert gathered.files == [str(tmp_path / "deck" / "deck.pdf")]


def test_a_gathered_lesson_keeps_its_comments(user, pdf, tmp_path):
    (tmp_path / "talks").mkdir()
    file = tmp_path / "talks" / "week.toml"
    file.write_text('version = 3\n\n# Skip this if late.\n[[pages]]\npdf = "../deck.pdf"\n')
    user.drop(file)
    with dialogs(pick(tmp_path)):
        user.menu("Lessons", "Slides and pictures", "Gather")
    text = (tmp_path / "week" / "week.toml").read_text()
    assert '# Skip this if late.\n[[pages]]\npdf = "deck.pdf"\n' in text


def test_a_moved_pdf_is_reported_and_can_be_found_again(user, pdf, tmp_path):
    file = tmp_path / "lesson.toml"
    file.write_text('version = 3\n[[pages]]\npdf = "old.pdf"\npdf_page = 3\n')

    def read(box):
        assert "Page 1: old.pdf is missing." in box.text()
        answer(Button.Ok)(box)

    with dialogs(read):
        user.drop(file)
        QApplication.processEvents()
    activate(user.window)
    assert painted_texts(user.window.plot_area.picture.grab) == ["old.pdf is missing."]
    with dialogs(pick(pdf)):
        user.menu("Lessons", "Slides and pictures", "Replace")
    user.qtbot.waitUntil(lambda: names(user) == ["Algorithm"])


def test_a_missing_pdf_is_reported_with_all_its_pages_and_located(user, pdf, tmp_path):
    slides = [f'[[pages]]\npdf = "old.pdf"\npdf_page = {number}\n' for number in range(1, 5)]
    words = '[[pages]]\ntitle = "Words"\nlayout = "text"\n'
    file = tmp_path / "lesson.toml"
    file.write_text("".join(["version = 3\n", words, *slides[:3], words, slides[3]]))

    def locate(box):
        assert "Pages 2–4, 6: old.pdf is missing." in box.text()
        assert box.button(Button.Open).text() == "&Locate old.pdf…"
        answer(Button.Open)(box)

    with dialogs(locate, pick(pdf)):
        user.drop(file)
        QApplication.processEvents()
    expected = ["Words", "Arms", "Intervals", "Algorithm", "Words", "Regret"]
    user.qtbot.waitUntil(lambda: names(user) == expected)


def test_a_pdf_offers_its_saved_lesson_and_never_that_name_for_another(user, pdf):
    saved = pdf.with_suffix(".toml")
    lesson = library.read(pdf)
    pages = [*lesson.pages, Page(title="Live", layout="text")]
    document_file.write(replace(lesson, pages=pages), saved)
    with dialogs(answer(Button.Cancel)):
        user.drop(pdf)
        QApplication.processEvents()
    assert names(user) == list(SLIDES)
    assert user.window.documents.proposed_path().name == "deck_2.toml"

    renamed = saved.rename(saved.with_stem("week-5"))
    saved.write_text("This names deck.pdf, but is no lesson.")
    with dialogs(answer(Button.Open)):
        user.drop(pdf)
        QApplication.processEvents()
    assert (names(user)[-1], user.window.documents.path) == ("Live", renamed)


def test_space_leaves_a_slide_and_plays_a_live_page_which_alone_has_the_controls(launch, pdf):
    lesson = library.read(pdf)
    live = Page.read(library.built_in("easy"), round=1, title="Live")
    user = launch(replace(lesson, pages=[*lesson.pages[:2], live]), halfway=False)
    window = user.window
    controls = (window.transport.buttons["play"], window.transport.timeline)
    size = window.plot_area.size()
    assert not any(control.isVisible() for control in controls)
    user.press("Space", "Space")
    assert window.lesson_player.page.title == "Live"
    assert all(control.isVisible() for control in controls)
    assert (window.plot_area.size(), "3 / 3" in user.card()) == (size, False)
    user.press("PgUp", "F5", "Shift+Space")
    assert window.lesson_player.place == 0
    user.press("Space", "Space", "Space")
    assert (window.lesson_player.place, window.playback.playing) == (2, True)


def test_the_export_dialog_saves_a_slide_as_a_page_or_the_whole_lesson(launch, pdf, tmp_path):
    user = launch(library.read(pdf))
    user.press("PgDown")

    def choose_web_page(dialog):
        assert dialog.destination.name.text() == "deck-page-2.png"
        assert not dialog.choices.fields["view"].editor.isVisible()
        enter(dialog.destination.name, str(tmp_path / "slide.csv"))
        assert "has no plot" in dialog.refusal.text()
        click(dialog.lesson_buttons["web-page"])

    with dialogs(choose_web_page, pick(tmp_path / "home.html")):
        user.press("Ctrl+E")
    assert SLIDES["Regret"] in (tmp_path / "home.html").read_text(encoding="utf-8")


def test_a_pdf_is_not_replaced_by_another_of_the_lesson(launch, pdf, tmp_path):
    longer = write_slides(tmp_path / "longer.pdf", with_slide(0))
    pages = [Page.of_slide(str(pdf), 3), Page.of_slide(str(longer), 1)]
    user = launch(lesson_pictures.up_to_date(Lesson(pages=pages)))

    def read(box):
        assert "is in the lesson already" in box.text()
        answer(Button.Ok)(box)

    with dialogs(pick(longer), read):
        user.menu("Lessons", "Slides and pictures", "Replace")
    assert names(user) == ["Algorithm", "Optimism"]


def test_an_edit_on_a_page_of_words_brings_out_the_plots_but_not_for_the_class(launch):
    user = launch(Lesson(pages=[Page(title="Words", layout="text")]))
    direct_edits.set_mean(user.session, 0, 0.11)
    assert ("A new live page" in user.card(), user.arms.isVisible()) == (True, True)
    user.press("F5")
    assert ("Words" in user.card(), user.arms.isVisible()) == (True, False)
    user.press("Esc", "Backspace")
    assert ("Words" in user.card(), user.arms.isVisible()) == (True, False)


@pytest.mark.parametrize(("button", "changed"), [(Button.YesToAll, 2), (Button.Yes, 1)])
def test_a_changed_scenario_is_offered_to_the_pages_that_share_it(launch, button, changed):
    easy = library.built_in("easy")
    other = replace(easy, seed=easy.seed + 1)
    pages = [Page.read(easy), Page.read(easy, round=7), Page.read(other)]
    user = launch(Lesson(pages=pages))
    direct_edits.set_mean(user.session, 0, 0.11)
    with dialogs(answer(button)):
        user.menu("Lessons", "Make the page open")
    pages = user.window.lesson_player.lesson.pages
    is_changed = [page.scenario.arms[0].mean == 0.11 for page in pages]
    assert is_changed == [True] * changed + [False] * (3 - changed)
    assert pages[1].opening.cursor.round == 7
