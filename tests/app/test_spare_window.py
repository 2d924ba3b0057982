"""The window that tests hand on is as good as new, or else it is not handed on."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer

from bandit_explorer import Thompson, load
from bandit_explorer.app.documents import recovery
from bandit_explorer.model.scenario import example
from tests.support.lecturer import Lecturer, click, close, finish_easing
from tests.support.samples import COURSE_EXAMPLE
from tests.support.spare_window import SpareWindow

SIZE = (1280, 720)


@pytest.fixture
def spare(tmp_path):
    spare = SpareWindow(tmp_path)
    spare.clear_settings()
    yield spare
    spare.discard()


def user_of(qtbot, spare, document):
    user = Lecturer(qtbot, spare.open(document, None), repaints=False)
    user.show_halfway(SIZE, is_figure=False)
    spare.note_if_new(user.window)
    return user


def picture_of(user):
    user.qtbot.waitUntil(lambda: not user.window.regret.bounds.is_behind)
    for plot in user.window.plot_layout.plots:
        finish_easing(plot)
    return user.window.grab().toImage()


def test_a_used_window_shows_the_next_document_as_a_new_one_does(qtbot, spare):
    first = user_of(qtbot, spare, load(COURSE_EXAMPLE))
    as_new = picture_of(first)
    first.window.documents.adopt(replace(example(), policies=[Thompson()]), None)
    first.enter(first.field("seed"), "7")
    first.press("Z", "F", "H", "End")
    click(first.window.regret.controls.options_button)
    assert picture_of(first) != as_new
    first.take_a_last_look()
    assert spare.keep(first.window)
    second = user_of(qtbot, spare, load(COURSE_EXAMPLE))
    assert second.window is first.window
    assert picture_of(second) == as_new
    assert second.session.history.count() == 0


@pytest.mark.parametrize("key", ["Ctrl+D", "+", "Ctrl+1", "F5"])
def test_a_choice_that_outlasts_the_document_keeps_a_window_from_the_next_test(qtbot, spare, key):
    user = user_of(qtbot, spare, example())
    user.press(key)
    assert not spare.keep(user.window)
    close(user.window)


def test_a_window_that_waits_for_the_next_test_offers_no_recovery(qtbot, spare, monkeypatch):
    an_hour_ms = 3_600_000
    monkeypatch.setattr(recovery, "_OFFER_MS", an_hour_ms)
    user = user_of(qtbot, spare, example())
    timers = user.window.recovery.findChildren(QTimer)
    assert any(timer.isActive() for timer in timers)
    assert spare.keep(user.window)
    assert not any(timer.isActive() for timer in timers)
