import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from bandit_explorer import Ucb1, save
from bandit_explorer.app.jobs import run_worker
from bandit_explorer.app.state.playback import speeds
from bandit_explorer.presentation.opening import opening_round
from bandit_explorer.render.theme import LIGHT
from tests.oracles import plain
from tests.support.context_scenarios import three_rows
from tests.support.lecturer import click, enter, press, type_text
from tests.support.samples import alone, coins


def test_keys_step_by_round_and_by_phase(user):
    walk = [
        ("Right", (501, "draw")),
        ("Left", (500, "draw")),
        ("Shift+Right", (500, "update")),
        ("PgDown", (501, "compare")),
        (".", (501, "choose")),
        ("Right", (501, "draw")),
        ("Shift+Left", (501, "choose")),
        ("Left", (500, "draw")),
        ("Home", (1, "compare")),
        ("Left", (1, "compare")),
        ("End", (1000, "update")),
        ("Right", (1000, "update")),
        ("Left", (1000, "draw")),
    ]
    for key, cursor in walk:
        press(key)
        assert user.cursor == cursor, key


def test_buttons_step_and_the_phase_button_names_what_comes(user):
    buttons = user.window.transport.buttons
    press("Home")
    for phase in ("choose", "draw", "update", "compare"):
        assert buttons["phase"].text() == f"Next phase: {phase}"
        click(buttons["phase"])
        assert user.cursor[1] == phase
    click(buttons["last"])
    click(buttons["back"])
    assert user.cursor == (1000, "draw")


@pytest.mark.usefixtures("new_windows")
def test_the_opening_mid_run_is_explained_until_the_run_is_taken_to_its_start(launch):
    user = launch(halfway=False)
    transport = user.window.transport
    assert user.cursor[0] > 1
    assert transport.timeline.accessibleDescription().startswith("Opened mid-run")
    assert transport.caption.isVisible()
    click(transport.buttons["first"])
    assert (user.cursor[0], user.window.playback.playing) == (1, False)
    assert transport.timeline.accessibleDescription() == ""


def test_the_opening_is_also_explained_if_it_is_on_a_later_policy(launch):
    policies = [Ucb1(), Ucb1(per_context=True)]
    user = launch(three_rows(policies=policies), halfway=False)
    snapshot = user.window.session.snapshot
    assert snapshot.policy == 1
    assert user.cursor[0] != opening_round(snapshot.run.traces[0])
    assert user.window.transport.timeline.accessibleDescription().startswith("Opened mid-run")


def test_a_right_click_leaves_the_what_if_slider_alone(user):
    user.press("I")
    slider = user.window.plot_area.strip.slider
    scenario = user.scenario
    far_end = QPoint(slider.width() - 3, slider.height() // 2)
    QTest.mouseClick(slider, Qt.MouseButton.RightButton, pos=far_end)
    assert user.scenario == scenario
    QTest.mouseClick(slider, Qt.MouseButton.LeftButton, pos=far_end)
    assert user.scenario != scenario


def test_stepping_back_restores_the_same_pixels(user):
    user.go_to(60)
    before = user.arms.grab().toImage()
    user.press("Right", "Right")
    assert user.arms.grab().toImage() != before
    user.press("Left", "Left")
    assert user.arms.grab().toImage() == before


def test_a_round_past_the_horizon_is_refused(user):
    user.go_to(1001)
    assert user.cursor == (500, "draw")
    assert "from 1 to 1,000" in user.window.transport.round.message.text()
    type_text("37")
    press("Return", "Right")  # the keys are the transport's again
    assert user.cursor == (38, "draw")


def test_jumps_visit_every_change_of_arm(launch):
    scenario = alone(Ucb1(), coins(0.2, 0.8), horizon=80)
    arms = [step.arm for step in plain.play(scenario, Ucb1())]
    changes = [t + 1 for t in range(1, 80) if arms[t] != arms[t - 1]]
    user = launch(scenario)
    press("Home")
    for change in changes:
        press("N")
        assert user.cursor[0] == change
    press("N")
    assert "no later change" in user.window.toast.text()
    press("Shift+N")
    assert user.cursor[0] == changes[-2]


@pytest.mark.usefixtures("repainting")
def test_slow_play_goes_through_the_phases_in_order(user, qtbot):
    seen = []
    press("Home", "+")
    user.session.shown.connect(lambda *_: seen.append(user.cursor))
    press("Space")
    qtbot.waitUntil(lambda: len(seen) >= 4, timeout=20_000)
    press("Space")
    assert seen[:4] == [(1, "choose"), (1, "draw"), (1, "update"), (2, "compare")]
    assert not user.window.playback.playing


@pytest.mark.usefixtures("repainting")
def test_fast_play_stops_at_the_end_and_then_starts_over(user, qtbot):
    user.go_to(900)
    press(*["+"] * 20)
    click(user.window.transport.buttons["play"])
    assert user.window.transport.buttons["play"].text() == "Pause"
    qtbot.waitUntil(lambda: not user.window.playback.playing, timeout=20_000)
    assert user.cursor == (1000, "update")
    press("Space")
    assert user.cursor == (1, "compare")


@pytest.fixture
def gate(user, monkeypatch):
    """Each later run takes until the gate is opened."""
    gate, play = threading.Event(), run_worker.play

    def slowly(*arguments, **keywords):
        gate.wait(60)
        return play(*arguments, **keywords)

    monkeypatch.setattr(run_worker, "play", slowly)
    yield gate
    gate.set()


def ask_for_horizon(user, text):
    enter(user.field("horizon").editor, text)
    click(user.window.transport.buttons["play"])


def test_play_waits_for_the_coming_run_and_goes_on_from_the_old_end(user, gate, qtbot):
    user.press("End", *["+"] * 6)
    ask_for_horizon(user, "90000")
    qtbot.wait(150)
    assert user.window.transport.buttons["play"].text() == "Pause"
    assert user.cursor == (1000, "update")
    gate.set()
    qtbot.waitUntil(lambda: user.cursor[0] > 1000, timeout=20_000)
    assert user.arms.snapshot.scenario.horizon == 90_000


def test_play_that_waits_can_be_called_off(user, gate):
    ask_for_horizon(user, "2000")
    click(play := user.window.transport.buttons["play"])
    assert play.text() == "Play"
    gate.set()
    assert user.scenario.horizon == 2000
    assert not user.window.playback.playing


def test_play_waits_for_a_file_that_is_opening_but_not_for_the_next(user, gate, tmp_path):
    save(alone(Ucb1(), coins(0.2, 0.8), horizon=77), path := tmp_path / "a.toml")
    play = user.window.transport.buttons["play"]
    for _ in range(2):
        user.window.documents.open(path)
        assert play.text() == "Play"
        click(play)
    gate.set()
    assert user.scenario.horizon == 77
    assert user.window.playback.playing


def test_playback_stands_still_while_a_slow_edit_is_computed(user, gate, qtbot):
    user.press("Home", *["+"] * 6, "Space")
    press("L")
    qtbot.waitUntil(lambda: "Computing" in user.window.toast.text(), timeout=20_000)

    def stands_still():
        before = user.cursor
        qtbot.wait(200)
        return user.cursor == before

    qtbot.waitUntil(stands_still, timeout=5000)
    held = user.cursor[0]
    gate.set()
    qtbot.waitUntil(lambda: user.cursor[0] > held, timeout=20_000)
    assert user.arms.snapshot.scenario.seed != 184


@pytest.mark.parametrize("horizon", [10, 1000, 12_345, 10**7])
def test_speeds_run_from_two_seconds_a_round_to_a_few_for_the_horizon(horizon):
    ladder = speeds(horizon)
    assert ladder[0] == 0.5
    assert ladder == sorted(set(ladder))
    assert 2 <= horizon / ladder[-1] <= 5


def test_the_timeline_scrubs(user):
    timeline = user.window.transport.timeline
    track = timeline.track
    user.drag(timeline, QPoint(20, 10), QPoint(round(track.left() + 0.8 * track.width()), 10))
    assert user.cursor[0] == pytest.approx(800, abs=2)


def test_the_timeline_shows_the_arms_and_hides_the_future_with_the_means(launch):
    user = launch(alone(Ucb1(), coins(0, 0, 1), horizon=4))  # pulls 1, 2, 3, 3
    timeline = user.window.transport.timeline

    def colours():
        image, track = timeline.grab().toImage(), timeline.track
        xs = [round(track.left() + (t + 0.2) / 4 * track.width()) for t in range(4)]
        return [image.pixelColor(x, timeline.height() // 2).name() for x in xs]

    press("End")
    assert colours() == [LIGHT.arm(k) for k in (0, 1, 2, 2)]
    press("Left", "Left", "H")
    assert colours() == [LIGHT.arm(0), LIGHT.arm(1), LIGHT.rule, LIGHT.rule]


def test_space_presses_a_focused_button_and_does_not_play(user):
    click(user.field("seed").editor)
    while not user.window.setup.luck_button.hasFocus():
        press("Tab")
    user.press("Space")
    assert user.scenario.seed != 184
    assert not user.window.playback.playing
