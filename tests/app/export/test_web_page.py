"""Exporting a web page from the window."""

import pytest
from PySide6.QtWidgets import QPushButton

import bandit_explorer as be
from bandit_explorer.lessons.lesson import Lesson, Page
from tests.support.lecturer import click, dialogs, pick
from tests.support.samples import alone, coins
from tests.support.web_pages import everything_in, reels_in

TINY = alone(be.UcbAnytime(), coins(0.3, 0.7), horizon=4)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def export(user, *handlers, **options):
    with dialogs(*handlers, **options):
        user.menu("File", "Other exports", "Export a web page…")


def test_an_open_lesson_is_exported_whole(launch, out):
    pages = [Page(layout="text", title=title, notes="SECRET") for title in ("First", "Second")]
    export(launch(Lesson(pages=pages), halfway=False), pick(out / "lecture"))
    text = everything_in(out / "lecture.html")
    assert ("First" in text, "Second" in text, "SECRET" in text) == (True, True, False)


def test_a_scenario_with_hidden_means_ends_at_the_round_on_screen(launch, out):
    user = launch(TINY)
    user.press("H")
    export(user, pick(out / "run.html"))
    (reel,) = reels_in(out / "run.html")
    assert max(frame["round"] for frame in reel["frames"]) == user.cursor[0] < 4
    assert "true mean" not in "".join(reel["pieces"])


def test_cancel_and_each_refusal_leave_no_file(user, out):
    reasons = []

    def read(box):
        reasons.append(box.text())
        box.accept()

    export(user, pick(out / "a.html"), on_progress=lambda bar: click(bar.findChild(QPushButton)))
    export(user, pick(out / "a.png"), read)
    user.press("A")
    export(user, pick(out / "a.html"), read)
    assert "a.png must end in .html" in reasons[0]
    assert "game that is under way" in reasons[1]
    assert list(out.iterdir()) == []
