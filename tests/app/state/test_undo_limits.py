"""The undo history forgets its oldest steps, and nothing else changes."""

import gc
import tracemalloc
import weakref
from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.app.state import undo
from bandit_explorer.base.memory import bytes_beyond
from bandit_explorer.widgets.messages import Button
from tests.support.lecturer import answer, dialogs, press
from tests.support.samples import COURSE_EXAMPLE


def heavy(shift, arms=10):
    values = [[shift + arm + k / 1000 for k in range(1000)] for arm in range(arms)]
    return be.Scenario(
        arms=[be.Empirical(values=v) for v in values], policies=[be.Greedy()], horizon=20
    )


@pytest.fixture
def short(monkeypatch):
    monkeypatch.setattr(undo, "MAX_STEPS", 10)


def test_the_newest_steps_stay_in_order_and_the_saved_state_is_still_known(launch, short):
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


def test_a_drag_at_the_limit_can_be_cancelled(user, short):
    press(*["L"] * 10)
    before = user.scenario
    for mean in (0.11, 0.12):
        user.session.set_mean(0, mean)
    user.session.cancel_gesture()
    assert user.scenario == before


def test_large_steps_are_let_go_of_sooner(launch, monkeypatch, qtbot):
    monkeypatch.setattr(undo, "MAX_BYTES", 2 * 2**20)
    user, held = launch(heavy(0)), []
    for shift in range(1, 20):
        user.session.edit("paste", heavy(shift))
        held.append(weakref.ref(user.scenario.arms[0]))

    def only_the_newest_are_held():
        gc.collect()
        is_held = [arm() is not None for arm in held]
        assert is_held == sorted(is_held)
        assert 3 <= sum(is_held) <= 9  # of 0.3 MB each; with those on screen, and the newest step's

    user.settle()
    qtbot.waitUntil(only_the_newest_are_held, timeout=20_000)  # once the autosave has moved on too


def test_the_weight_is_near_what_python_allocates_and_leaves_out_what_is_shared():
    first = heavy(0)
    tracemalloc.start()
    second = heavy(1)
    allocated = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert bytes_beyond(second, first) == pytest.approx(allocated, rel=0.5)
    assert bytes_beyond(second, replace(second, arms=second.arms[::-1])) < allocated / 20
