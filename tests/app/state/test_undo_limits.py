"""The undo history forgets its oldest steps, and nothing else changes."""

import gc
import weakref

import pytest

import bandit_explorer as be
from bandit_explorer.app.state import direct_edits, undo
from bandit_explorer.widgets.messages import Button
from tests.support.lecturer import answer, dialogs, press
from tests.support.samples import COURSE_EXAMPLE


@pytest.fixture
def short(monkeypatch):
    """A history of ten steps, for windows that are launched afterwards."""
    monkeypatch.setattr(undo, "MAX_STEPS", 10)


def test_the_newest_steps_stay_in_order_and_the_saved_state_is_still_known(short, launch):
    user, seeds = launch(path=COURSE_EXAMPLE), []
    for _ in range(25):
        press("L")
        seeds.append(user.session.scenario.seed)
    undone = []
    while user.window.commands["undo"].isEnabled():
        press("Ctrl+Z")
        undone.append(user.session.scenario.seed)
    assert undone == seeds[-2:-12:-1]
    with dialogs(answer(Button.Cancel)):  # the start, which was saved, is out of reach
        press("Ctrl+Q")
    press(*["Ctrl+Shift+Z"] * 10)
    assert user.scenario.seed == seeds[-1]
    user.enter(user.field("seed"), str(be.load(COURSE_EXAMPLE).seed))
    assert not user.window.isWindowModified()


def test_a_drag_at_the_limit_can_be_cancelled(short, user):
    press(*["L"] * 10)
    before = user.scenario
    for mean in (0.11, 0.12):
        direct_edits.set_mean(user.session, 0, mean)
    user.session.cancel_gesture()
    assert user.scenario == before


def test_forgotten_steps_let_go_of_their_scenarios(short, user, qtbot):
    held = []
    for step in range(20):
        direct_edits.set_mean(user.session, 0, step / 100)
        user.session.end_gesture()
        held.append(weakref.ref(user.scenario.arms[0]))

    def only_the_newest_are_held():
        qtbot.wait(300)  # Collecting is too costly to do at every poll.
        gc.collect()
        is_held = [arm() is not None for arm in held]
        # Ten steps lie between eleven scenarios, and the oldest of those has a ghost.
        assert is_held == [False] * 8 + [True] * 12

    user.settle()
    qtbot.waitUntil(only_the_newest_are_held, timeout=20_000)  # The autosave moves on later.
