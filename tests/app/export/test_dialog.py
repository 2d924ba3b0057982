"""The export dialog, and the keys that copy and repeat a figure."""

from dataclasses import replace

from pypdf import PdfReader
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit

from bandit_explorer import load, save_figure
from bandit_explorer.io import library
from bandit_explorer.render.theme import DARK, LIGHT
from tests.oracles import plain
from tests.support.exports import (
    export,
    fill,
    pixels,
    remember_a_small_size,
    save_as,
    share_of,
    unfold,
    words,
)
from tests.support.lecturer import choose, click, dialogs, enter, press
from tests.support.samples import COURSE_EXAMPLE, DATA

COURSE = load(COURSE_EXAMPLE)


def test_a_png_has_the_chosen_size_and_is_on_white_even_from_the_dark_theme(user, tmp_path):
    press("Ctrl+D")
    export(tmp_path / "figure", width="901", height="507")
    image = pixels(tmp_path / "figure.png")
    assert image.shape == (507, 901, 3)
    assert share_of(image, "#ffffff") > 0.6
    assert all(share_of(image, LIGHT.arm(k)) > 0 for k in range(3))
    export(tmp_path / "dark", theme="Dark")
    assert share_of(pixels(tmp_path / "dark.png"), DARK.paper) > 0.6


def test_a_pdf_holds_the_screens_round_range_and_options(user, tmp_path):
    user.go_to(37)
    choose(user.window.regret.controls.scales, "Divided by ln t")
    user.wheel(user.arms, user.point(user.arms, 0.5, 0.8), 14)
    export(tmp_path / "figure", format="PDF")
    (page,) = PdfReader(tmp_path / "figure.pdf").pages
    assert (page.mediabox.width, page.mediabox.height, len(page.images)) == (450, 554, 0)
    text = words(tmp_path / "figure.pdf")
    top = max(plain.play(COURSE, COURSE.policies[0])[36].indices)
    for expected in ("Round 37", f"{top:.3f}", "Regret / ln t", "Square-root", "round t", "0.80"):
        assert expected in text


def test_hidden_means_stay_hidden_in_a_figure(user, tmp_path):
    press("H")
    export(tmp_path / "figure", format="PDF")
    text = words(tmp_path / "figure.pdf")
    assert "Regret is hidden" in text
    assert "Gap bound" not in text


def test_the_clipboard_gets_the_figure_that_the_api_draws(user, tmp_path):
    press("Ctrl+C")
    QApplication.clipboard().image().save(str(tmp_path / "copied.png"))
    save_figure(COURSE, tmp_path / "saved.png", round=500)
    assert (pixels(tmp_path / "copied.png") == pixels(tmp_path / "saved.png")).all()


def test_the_preview_follows_each_choice_and_is_what_is_saved(user, tmp_path):
    seen = []

    def look(dialog):
        for choice in (
            {"preset": "Slide, 16:9"},
            {"legend": False},
            {"title": False},
            {"means": False},
            {"text_size": 1.3},
        ):
            fill(dialog, **choice)
            dialog.preview.pixmap().save(str(tmp_path / "preview.png"))
            seen.append(pixels(tmp_path / "preview.png"))
        fill(dialog, width=seen[-1].shape[1], height=seen[-1].shape[0])
        fill(dialog, text_size=1.3)
        save_as(dialog, tmp_path / "a.png")

    with dialogs(look):
        press("Ctrl+E")
    assert len({image.tobytes() for image in seen}) == 5
    assert (seen[-1] == pixels(tmp_path / "a.png")).all()


def test_the_choices_are_remembered_and_one_key_repeats_them_under_a_free_name(launch, tmp_path):
    launch()
    export(tmp_path / "a", format="PDF", preset="Slide, 4:3", legend=False)
    (tmp_path / "a_2.pdf").write_text("mine")
    later = launch()
    for round in (7, 8):
        later.go_to(round)
        press("Ctrl+Shift+E")
    assert (tmp_path / "a_2.pdf").read_text() == "mine"
    for name, round in (("a", 500), ("a_3", 7), ("a_4", 8)):
        assert PdfReader(path := tmp_path / f"{name}.pdf").pages[0].mediabox[2:] == [720, 540]
        assert f"Round {round} " in words(path)
        assert "true mean" not in words(path)


def test_the_dialog_starts_from_what_is_on_screen_with_a_pages_words(launch, tmp_path):
    launch().press("E")
    export(tmp_path / "chart", format="PDF")
    assert "Left coin" not in words(tmp_path / "chart.pdf")
    launch(library.read(DATA / "lesson.toml"))
    export(tmp_path / "page")
    assert words(tmp_path / "page.pdf").startswith("First")
    assert "1 pull" in words(tmp_path / "page.pdf")


def controls_of(dialog):
    kinds = (QAbstractButton, QComboBox, QLineEdit)
    controls = [each for kind in kinds for each in dialog.choices.findChildren(kind)]
    return {each.accessibleName() for each in controls if each.isVisible()}


def test_the_dialog_starts_with_three_choices_and_a_large_preview_and_refuses_a_bad_size(user):
    def look(dialog):
        assert controls_of(dialog) == {"Show", "Format", "Size", "More options"}
        assert dialog.preview.height() > 0.75 * dialog.height()
        assert dialog.preview.pixmap().width() > 0.5 * dialog.width()
        unfold(dialog)
        assert {"Rounds", "Colours", "Legend", "Can be reopened"} < controls_of(dialog)
        fill(dialog, preset="Custom")
        enter(dialog.choices.fields["width"].editor, "50000")
        click(dialog.copy_button)
        assert "10,000" in dialog.choices.fields["width"].message.text()
        dialog.reject()

    with dialogs(look):
        press("Ctrl+E")
    assert QApplication.clipboard().image().isNull()


def test_a_folded_choice_that_is_in_force_is_named_and_can_be_reset(user, tmp_path):
    def look(dialog):
        note = dialog.choices.unusual
        assert not dialog.choices.fold.is_open
        assert note.isVisible()
        assert note.text().splitlines() == ["Colours: Dark", "Legend: off", "True means: off"]
        fill(dialog, view="Arms", format="CSV (numbers)")
        assert note.text() == "True means: off"  # The others do nothing to a table.
        fill(dialog, view="Regret")
        ticked = [
            f"bound:{key}" for key, tick in dialog.choices.bounds.fields.items() if tick.read()
        ]
        assert dialog.table.toPlainText().splitlines()[0].split(",")[3:] == ticked != []
        fill(dialog, view="Arms")
        fill(dialog, format="PDF")
        click(dialog.choices.reset_button)
        assert not note.isVisible()
        save_as(dialog, tmp_path / "b")

    export(tmp_path / "a.pdf", theme="Dark", legend=False, means=False)
    with dialogs(look):
        press("Ctrl+E")
    assert "true mean" in words(tmp_path / "b.pdf")


def test_a_tick_leaves_the_ghost_out_of_the_picture_the_metadata_and_the_numbers(user, tmp_path):
    def untick(dialog):
        assert "Earlier curve" in controls_of(dialog)
        fill(dialog, ghost=False, metadata=True)
        save_as(dialog, tmp_path / "a.png")

    remember_a_small_size()
    user.enter(user.field("delta", 0), "0.5")
    with dialogs(untick):
        press("Ctrl+E")
    export(tmp_path / "a.csv")
    assert user.session.view.ghost is not None
    save_figure(user.scenario, tmp_path / "b.png", round=500, size=(480, 270))
    save_figure(user.scenario, tmp_path / "b.csv", round=500)
    assert library.read(tmp_path / "a.png").view.ghost is None
    assert (pixels(tmp_path / "a.png") == pixels(tmp_path / "b.png")).all()
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()


def test_a_chart_that_needs_more_of_the_runs_than_the_screens_gets_them(launch, qtbot, tmp_path):
    def save(dialog):
        dialog.choices.choose("view", "mean-reward")
        assert not dialog.save_button.isEnabled()
        qtbot.waitUntil(lambda: not dialog.caution.text(), timeout=60_000)
        save_as(dialog, tmp_path / "a.png")

    remember_a_small_size()
    scenario = replace(COURSE, horizon=60, runs=20)
    user = launch(scenario)
    user.menu("Charts", "Of many runs", "Best arm in each round")
    on_screen = user.read(user.chart)
    with dialogs(save):
        press("Ctrl+E")
    save_figure(scenario, tmp_path / "b.png", view="mean-reward", size=(480, 270))
    assert (pixels(tmp_path / "a.png") == pixels(tmp_path / "b.png")).all()
    user.settle()
    assert "smoothed" in on_screen
    assert user.read(user.chart) == on_screen
