"""Pages that build, the clicker's keys, the speaker view, and writing such pages."""

from dataclasses import replace

import pytest
from pypdf import PdfReader
from PySide6.QtWidgets import QDialogButtonBox, QInputDialog

from bandit_explorer import simulate
from bandit_explorer.app.controllers.presenter import Presenter
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.io import library
from bandit_explorer.render.charts.style import policy_style
from tests.support.exports import words
from tests.support.fresh_drawing import differing_pixels
from tests.support.lecturer import (
    activate,
    choose,
    click,
    dialogs,
    painted_texts,
    pick,
    press,
    type_text,
)
from tests.support.samples import DATA

LESSON = library.read(DATA / "building-lesson.toml")
OK = QDialogButtonBox.StandardButton.Ok


@pytest.fixture
def user(launch):
    return launch(LESSON)


def at(user):
    return user.window.lesson_player.place + 1, user.window.lesson_player.beats


def test_a_title_page_has_no_plot_and_a_page_builds_click_by_click_both_ways(user):
    assert [plot.isVisible() for plot in user.window.plot_layout.plots] == [False] * 3
    user.press("PgDown")
    scenario = user.scenario
    assert f"First , regret is {brief(simulate(scenario)[0].regret[-1])}" in user.card()
    assert "Second" not in user.card()
    user.press("PgDown")
    assert ("Second" in user.card(), "Third" in user.card()) == (True, False)
    assert [mark.is_faded for mark in user.chart.drawing.chart.curves] == [True, False]
    user.press("PgDown")
    assert (user.scenario.policies[0].delta, user.session.view.ghost) == (0.5, scenario)
    assert f"regret is {brief(simulate(user.scenario)[0].regret[-1])}" in user.card()
    assert ("changed" in user.card(), user.session.history.count()) == (False, 0)
    user.press("PgUp", "PgUp")
    assert (at(user), user.session.scene) == ((2, 0), LESSON.pages[1].opening)


def test_a_page_calls_up_its_own_strip_which_leaves_with_it(user):
    user.press("F5", *["PgDown"] * 5)
    strip = user.window.plot_area.strip
    assert [b.text() for b in strip.buttons if b.isVisible()] == ["δ = 0.5", "mean of Arm 2 = 0.7"]
    user.press("+", "PgDown")
    assert (at(user), strip.isVisible(), user.session.view.ghost) == ((3, 0), False, None)


def test_back_past_the_last_arm_goes_back_a_page_and_finds_the_ghost_of_many_runs(user, qtbot):
    user.press(*["Ctrl+PgDown"] * 3, "PgUp", "PgUp")
    assert (at(user), user.session.view.pointed) == ((4, 0), 1)
    user.press("PgUp")
    qtbot.waitUntil(lambda: "T = 100" in user.read(user.chart))
    assert (at(user), user.scenario.horizon) == ((3, 1), 50)


def test_a_policy_keeps_its_colour_from_page_to_page(user):
    user.press("Ctrl+PgDown")
    ucb, thompson = (policy_style(k, user.chart.metrics).colour for k in (0, 1))
    user.press("Ctrl+PgDown")
    first, uniform = (policy_style(k, user.chart.metrics).colour for k in (0, 1))
    assert (first, len({ucb, thompson, uniform})) == (thompson, 3)
    curve = user.chart.drawing.chart.curves[0]
    assert user.has_colour_near(user.chart, curve.x[-9], curve.y[-9], thompson)


def test_arrows_turn_pages_only_while_a_lesson_is_presented(user):
    user.press("PgDown")
    user.press("Left")
    assert (at(user), user.cursor) == ((2, 0), (100, "draw"))
    user.press("F5", "Right", "Down")
    assert at(user) == (2, 3)
    assert user.window.presenter.speaker is None, "one display has no speaker view"
    user.press("Left", "Up", "Shift+Left", "Shift+Left", "Shift+Right")
    assert (at(user), user.cursor) == ((2, 0), (99, "draw"))


def test_the_guessing_works_from_a_clicker_alone_and_names_a_winner(user):
    user.press("F5", *["Ctrl+PgDown"] * 3)
    arms = simulate(user.scenario)[0].arms
    user.press(*["PgUp"] * arms[19], "PgDown")
    assert "Right!" in user.read(user.arms)
    theme, axes = user.arms.metrics.theme, user.arms.places.axes
    height = axes.y_at(axes.bottom - 2.4 * user.arms.metrics.em)
    assert user.has_colour_near(user.arms, arms[19] - 1, height, theme.success)
    user.press("PgDown", *["PgUp"] * (3 - arms[20]), "PgDown")
    axes = user.arms.places.axes
    height = axes.y_at(axes.bottom - 2.5 * user.arms.metrics.em)
    assert user.has_colour_near(user.arms, 2 - arms[20], height, theme.alert)
    assert "A draw, at 1 each" in user.read(user.arms)


def test_a_game_works_from_a_clicker_alone_and_no_click_gives_it_away(launch):
    user = launch(library.built_in("ucb-lecture"))
    user.press("F5", "Right", "Right")
    assert (user.session.game.choices, user.session.game.is_revealed) == ((), False)
    user.press("Right", "Left", "Right", "Left", "Left", *["Right"] * 28)
    assert user.session.game.choices == (0, 1, *[0] * 28)
    theirs, ours = (int(trace.rewards.sum()) for trace in user.session.snapshot.run.traces)
    expected = f"wins, {max(ours, theirs)} to {min(ours, theirs)}"
    expected = ("The class " if ours > theirs else "Hoeffding UCB ") + expected
    assert (f"A draw, at {ours} each" if ours == theirs else expected) in user.read(user.arms)
    assert not user.session.game.is_revealed
    user.press("Right")
    assert (user.session.game.is_revealed, at(user)) == (True, (2, 1))


def test_the_speaker_has_notes_the_next_click_the_time_the_editors_and_the_keys(
    user, monkeypatch, qtbot
):
    monkeypatch.setattr(Presenter, "_laptop", lambda self, projector, own: own)
    user.press("F5")
    speaker = user.window.presenter.speaker
    activate(speaker)
    qtbot.waitUntil(lambda: speaker.next_click.text() == "Next click: Turn to page 2: Lines")
    assert "Say hello." in " ".join(painted_texts(speaker.notes.grab))
    assert ("hello" in user.card(), speaker.clock.text()[:3]) == (False, "0:0")
    user.press("Right")
    qtbot.waitUntil(lambda: "Reveal “- Second.”; Highlight curve 2" in speaker.next_click.text())
    user.enter(speaker.setup.form.fields["horizon"], "60")
    assert (user.scenario.horizon, user.window.setup.isVisible()) == (60, False)
    qtbot.waitUntil(lambda: not differing_pixels(speaker.mirror.picture, user.window.grab()))
    user.press("Z")
    assert user.window.toast.window() is speaker
    user.press("B")
    assert user.window.presenter.blank.isVisible()
    user.press("Right")
    assert (user.window.presenter.blank.isVisible(), at(user)) == (False, (2, 0))
    user.press("Esc")
    assert (speaker.isVisible(), user.window.presenter.presenting) == (False, False)


def add_beat(dialog, title, *answers):
    def answering(text):
        def give(box):
            assert isinstance(box, QInputDialog)
            if box.comboBoxItems():
                box.setTextValue(next(item for item in box.comboBoxItems() if text in item))
            else:
                type_text(text)
            press("Return")

        return give

    menu = dialog.beats.add_button.menu()
    (action,) = (action for action in menu.actions() if action.text().startswith(title))
    with dialogs(*map(answering, answers), within=dialog):
        action.trigger()


def test_a_page_that_builds_is_written_in_the_window_and_previewed_as_it_is_projected(
    launch, qtbot
):
    user, previews = launch(), []
    user.press("E")

    def write(dialog):
        type_text("Mine")
        for key, text in (("caption", "One"), ("notes", r"Say $\frac{a}$ and $\nope$")):
            click(dialog.texts[key])
            type_text(text)
        dialog.texts["caption"].appendPlainText("**Two**")
        qtbot.waitUntil(lambda: "cannot be typeset" in dialog.warning.text())
        assert r"\nope is no command" in dialog.warning.text()
        choose(dialog.layouts, "Wide words and plot")
        add_beat(dialog, "Reveal the caption's")
        add_beat(dialog, "Reveal the caption's")
        add_beat(dialog, "Reveal the caption's")
        assert "reveal 3 lines, but the caption has 2" in dialog.message.text()
        click(dialog.beats.remove_button)
        add_beat(dialog, "Change a number", "δ of Hoeffding", "0.5")
        click(dialog.beats.join_button)
        qtbot.waitUntil(lambda: bool(dialog.preview.session.snapshot.ghost))
        previews.append(dialog.preview.picture.copy())
        click(dialog.buttons.button(OK))

    with dialogs(write):
        press("Ctrl+M")
    page = user.window.lesson_player.page
    beats = ["next line", "next line", "and set policies.1.delta = 0.5"]
    assert ([str(beat) for beat in page.beats], page.layout) == (beats, "wide")
    user.press("F5", "PgDown", "PgDown")
    area = user.window.plot_area
    user.window.resize(user.window.size() + previews[0].size() - area.size())
    user.press("0")
    user.chart.take(user.chart.drawing.chart.frame())
    assert differing_pixels(area.grab(), area.grab().fromImage(previews[0])) == 0


def test_a_deck_prints_every_beat_and_the_notes_if_asked(user, tmp_path):
    def accept(dialog):
        click(dialog.buttons.button(OK))

    def ask_for_all(dialog):
        click(dialog.beats)
        click(dialog.notes)
        accept(dialog)

    def printed(handler, path):
        with dialogs(handler, pick(path)):
            press("Ctrl+P")
        return len(PdfReader(path).pages), "hello" in words(path), "Third" in words(path, 1)

    assert printed(accept, tmp_path / "usual.pdf") == (6, False, True)
    assert printed(ask_for_all, tmp_path / "all.pdf") == (13, True, False)


def test_a_new_prediction_has_beats_that_ask_and_reveal_in_turn(launch):
    user = launch(library.built_in("easy"))
    user.press("Q")
    first = user.cursor[0]

    def accept(dialog):
        assert dialog.beats.texts == ["reveal choice", *["next question", "reveal choice"] * 2]
        user.qtbot.waitUntil(lambda: not dialog.preview.picture.isNull())
        assert dialog.preview.session.snapshot.concealed
        click(dialog.buttons.button(dialog.buttons.StandardButton.Ok))

    with dialogs(accept):
        user.press("Ctrl+M")
    activate(user.window)
    player = user.window.lesson_player
    assert player.coming == f"Reveal the choice in round {first}"
    user.press("PgDown")
    assert player.coming == f"Ask about round {first + 1}"
    assert player.page.scenes == replace(player.page, beats=["round"] * 5).scenes


def test_the_page_dialog_has_the_remedies_that_its_warnings_name(launch):
    user = launch(library.built_in("easy"))

    def define(dialog):
        dialog.editor.setPlainText(r"\newcommand{\muh}{\hat\mu}")
        click(dialog.buttons.button(dialog.buttons.StandardButton.Ok))

    def write(dialog):
        dialog.texts["caption"].setPlainText("The estimate $\\muh$\none\ntwo\nthree")
        user.qtbot.waitUntil(lambda: "Choose one plot" in dialog.warning.text())
        assert "macros" in dialog.warning.text()
        with dialogs(define, within=dialog):
            click(dialog.macros_button)
        activate(dialog)
        choose(dialog.plots, "Arms alone")
        user.qtbot.waitUntil(lambda: dialog.warning.text() == "")
        click(dialog.buttons.button(dialog.buttons.StandardButton.Ok))

    with dialogs(write):
        user.press("Ctrl+M")
    player = user.window.lesson_player
    assert (player.page.opening.view.layout, r"\muh" in player.lesson.macros) == ("arms", True)
