"""A range of rounds, exported from the window."""

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from tests.support.exports import export, fill, remember_a_small_size, save_as, words
from tests.support.lecturer import answer, click, dialogs, press


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def test_the_dialog_makes_overlays_and_copies_their_frame(user, out):
    choices = {"format": "PDF", "spacing": "Every n-th round", "step": 400}
    export(out / "run", lambda snippet: click(snippet.copy_button), **choices)
    assert "Round 801" in words(out / "run.pdf", 2)
    assert r"\includegraphics<3>[page=3]{run.pdf}" in QApplication.clipboard().text()


def test_a_series_keeps_one_axis_unless_it_is_to_grow(user, out):
    def axis_ends(name):
        return [words(out / name, page).partition(" round t")[0].split()[-1] for page in (0, 1)]

    def close(snippet):
        snippet.reject()

    export(out / "a.pdf", close, view="Regret", spacing="Every n-th round", step=39, last=40)
    export(out / "b.pdf", close, follow=True)
    assert [axis_ends("a.pdf"), axis_ends("b.pdf")] == [["40", "40"], ["10", "50"]]


def test_the_window_lives_during_a_long_export_and_cancel_stops_it(user, out):
    remember_a_small_size()

    def cancel(progress):
        click(progress.findChild(QPushButton))

    def begin(dialog):
        fill(dialog, format="MP4 (video)", last=1000)
        save_as(dialog, out / "a.mp4")
        assert dialog.isVisible()
        dialog.reject()

    with dialogs(begin, on_progress=cancel):
        press("Ctrl+E")
    assert list(out.iterdir()) == []


def test_the_dialog_refuses_too_long_a_gif(user):
    def look(dialog):
        fill(dialog, format="GIF (animation)", last=1000)
        assert "limit is 192" in dialog.refusal.text()
        assert not dialog.save_button.isEnabled()
        fill(dialog, format="PNG")
        assert dialog.choices.fields["spacing"].box.currentText() == "This moment"
        press("Esc")

    with dialogs(look):
        press("Ctrl+E")


def test_numbered_files_are_not_replaced_unasked(user, out):
    (out / "a-002.png").write_text("mine")

    def begin(dialog):
        fill(dialog, spacing="Every round", last=3)
        save_as(dialog, out / "a.png")
        dialog.reject()

    with dialogs(begin, answer(QMessageBox.StandardButton.Cancel)):
        press("Ctrl+E")
    assert [path.read_text() for path in out.iterdir()] == ["mine"]
