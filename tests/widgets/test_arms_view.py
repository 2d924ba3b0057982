import math

import pytest
from PySide6.QtCore import QAbstractAnimation, QPoint
from PySide6.QtTest import QTest

from bandit_explorer import Gaussian, TwoPoint, Ucb1, UcbAnytime, UcbDelta, UcbHoeffding
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.theme import BONUS_TINT, DARK, LIGHT, LOWER_TINT
from tests.oracles import plain
from tests.support.lecturer import LEFT, click, press
from tests.support.samples import alone, coins, gaussians

CONSTANTS = gaussians(0.2, 0.7, sd=0)
BESIDE_STEM = 20


def test_the_numbers_are_the_plain_loops(user):
    user.go_to(37)
    step = plain.play(user.scenario, user.scenario.policies[0])[36]
    texts = user.texts(user.arms)
    for pulls, total, index in zip(step.pulls, step.totals, step.indices, strict=True):
        mean = total / pulls
        assert {str(pulls), f"{mean:.4f}", f"{index - mean:.4f}", f"{index:.3f}"} <= set(texts)
    assert f"pulled, paid {step.reward:.0f}" in texts
    assert "after 36 rounds" in "".join(user.texts(user.chart))


@pytest.mark.parametrize(
    ("policy", "calculator"),
    [
        (UcbHoeffding(), lambda m, k, t, d, n: m + math.sqrt(math.log(2 * k * t / d) / (2 * n))),
        (
            UcbHoeffding(union="round"),
            lambda m, t, d, n: m + math.sqrt(math.log(2 * t / d) / 2 / n),
        ),
        (UcbAnytime(sigma=0.5), lambda m, s, f, n: m + s * math.sqrt(2 * math.log(f) / n)),
        (UcbDelta(), lambda m, s, t, n: m + s * math.sqrt(2 * math.log(t**2) / n)),
        (UcbDelta(0.01), lambda m, s, d, n: m + s * math.sqrt(2 * math.log(1 / d) / n)),
        (Ucb1(), lambda m, t, n: m + math.sqrt(2 * math.log(t) / n)),
    ],
)
def test_the_formulas_numbers_give_its_result_for_the_hovered_arm(launch, policy, calculator):
    user = launch(alone(policy, coins(0.4, 0.6, 0.5)))
    step = plain.play(user.scenario, policy)[499]
    for arm in range(3):
        user.hover(user.arms, user.point(user.arms, arm, 1.2))
        texts = user.texts(user.arms)
        *numbers, index = map(float, texts[texts.index(policy.title) + 2 :])
        assert texts[texts.index(policy.title) + 1].endswith(f"Arm {arm + 1}")
        assert numbers[-1] == step.pulls[arm]
        assert calculator(*numbers) == pytest.approx(index, abs=0.00056)
        assert index == pytest.approx(step.indices[arm], abs=0.0005)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_the_index_is_painted_as_estimate_plus_bonus(launch, theme):
    user = launch(alone(UcbDelta(math.exp(-0.5), sigma=0.3), [*CONSTANTS, *coins(0)]))
    user.press(*["Ctrl+D"] * (theme is DARK))
    user.go_to(4)  # each arm has one pull, so arm 2 stands at 0.7 ± 0.3
    colour = theme.arm(1)
    assert user.colour(user.arms, 1, 0.9, BESIDE_STEM) == theme.tint(colour, BONUS_TINT)
    assert user.colour(user.arms, 1, 0.5, BESIDE_STEM) == theme.tint(colour, LOWER_TINT)
    assert user.colour(user.arms, 1, 0.3, BESIDE_STEM) == theme.paper
    assert user.colour(user.arms, 1, 0.3) == colour
    assert user.has_colour_near(user.arms, 1, 0.7, theme.ink, 2 * BESIDE_STEM + 10)  # the true mean
    top_line = {user.colour(user.arms, 0.5, 1.0, shift) for shift in range(12)}
    assert len(top_line) > 1  # dashed
    assert top_line != {user.colour(user.arms, 0.5, 0.9, shift) for shift in range(12)}


def test_an_unpulled_arm_fills_the_axis(user):
    user.press("Home")
    low, high = user.arms.shown_frame.y
    for y in (low + 0.3, high - 0.3):
        assert user.colour(user.arms, 2, y, 30) == LIGHT.tint(LIGHT.arm(2), LOWER_TINT)
    assert user.texts(user.arms).count("∞") == 6  # an index and a bonus for each arm


def test_the_choice_and_the_reward_wait_for_their_phases(user):
    user.press("Home")
    marks = []
    for _ in range(4):
        marks.append([t for t in user.texts(user.arms) if t.startswith(("chosen", "pulled,"))])
        press("PgDown")
    assert marks == [[], ["chosen"], ["pulled, paid 0"], ["pulled, paid 0"]]


def test_an_update_eases_from_the_old_interval_to_the_new(user):
    user.go_to(5)
    arm, before = user.arms.snapshot.chosen, user.arms.pose().indices
    press("PgDown")
    running = QAbstractAnimation.State.Running
    (ease,) = (a for a in user.arms.findChildren(QAbstractAnimation) if a.state() == running)
    ease.setCurrentTime(ease.duration() // 2)
    after = user.arms.snapshot.state.indices
    assert before[arm] != after[arm]
    assert user.arms.pose().indices[arm] == pytest.approx((before[arm] + after[arm]) / 2)


def test_a_miss_is_flagged_unless_the_means_are_hidden(launch):
    # One pull of a fair coin gives 0 or 1, and this bonus is far less than a half.
    user = launch(alone(UcbDelta(0.5, sigma=0.01), coins(0.5, 1)))
    user.go_to(3)
    assert user.read(user.arms).count("miss") == 1
    assert user.has_colour_near(user.arms, 0, 0.5, LIGHT.alert, BESIDE_STEM)
    press("H")
    assert "miss" not in user.texts(user.arms)
    assert user.colour(user.arms, 0, 0.5, BESIDE_STEM) == LIGHT.paper


def test_hiding_the_means_hides_all_that_gives_them_away(launch):
    user = launch(alone(UcbHoeffding(), [TwoPoint(0, 1, 0.37), *coins(0.81)]))
    editor, rows = user.window.setup.arms, user.window.regret.bounds.rows
    assert editor.form.fields["p"].editor.isVisible()
    click(user.window.transport.buttons["means-hidden"])
    user.hover(user.arms, user.point(user.arms, 0, 0.37))
    assert [editor.table.arms.index(row, 2).data() for row in (0, 1)] == ["hidden", "hidden"]
    assert not editor.form.fields["p"].editor.isVisible()
    assert not {"0.37", "true mean"} & set(user.texts(user.arms))
    chart = " ".join(user.texts(user.chart))
    assert "Regret is hidden" in chart
    assert not any(word in chart for word in ("Hoeffding UCB", "Gap bound", "vacuous"))
    assert [key for key, row in rows.items() if row.isVisible()] == ["slides"]
    assert not rows["slides"].remark.isVisible()
    user.drag(user.arms, user.point(user.arms, 1, 0.81), user.point(user.arms, 1, 0.5))
    assert user.scenario.arms[1].mean == 0.81


def test_dragging_a_mean_is_one_undoable_edit_that_keeps_round_and_axis(user):
    frame = user.arms.shown_frame
    user.drag(user.arms, user.point(user.arms, 0, 0.1), user.point(user.arms, 0, 0.9))
    assert user.scenario.arms[0].mean == pytest.approx(0.9, abs=0.011)
    assert (user.cursor, user.arms.shown_frame) == ((500, "draw"), frame)
    user.drag(user.arms, user.point(user.arms, 2, 0.4), user.point(user.arms, 2, 1.3))
    assert user.scenario.arms[2].mean == 1
    user.press("Ctrl+Z", "Ctrl+Z")
    assert [arm.mean for arm in user.scenario.arms] == [0.1, 0.8, 0.4]


def test_the_plot_zooms_pans_fits_and_resets(user):
    arms, home = user.arms, user.arms.shown_frame
    at = user.point(arms, 0.5, 0.8)
    user.wheel(arms, at, 3)
    assert arms.shown_frame.y.length == pytest.approx(home.y.length * 0.85**3)
    assert arms.places.axes.y_at(at.y()) == pytest.approx(0.8, abs=0.01)
    user.drag(arms, at, user.point(arms, 0.5, 0.6))
    assert arms.places.axes.y_at(at.y()) == pytest.approx(1.0, abs=0.02)
    held = arms.shown_frame
    user.press("Home")
    assert arms.shown_frame == held
    user.go_to(500)
    user.press("F")
    state = arms.snapshot.state
    assert arms.shown_frame.y.low < state.lower.min() < home.y.low
    assert arms.shown_frame.y.high > state.indices.max()
    QTest.mouseDClick(arms.viewport(), LEFT, pos=at)
    user.settle()
    assert arms.shown_frame == home


def test_endless_zooming_stops_while_the_axis_still_works(user):
    for plot in (user.arms, user.chart):
        for notches in (40, -40):
            for _ in range(12):
                user.wheel(plot, QPoint(150, 200), notches)
            assert 1e-8 < plot.shown_frame.y.length < 1e8
            assert user.texts(plot)


def test_the_axis_only_narrows_and_always_holds_the_top_index(user):
    snapshot = user.arms.snapshot
    drawing, spans = ArmsDrawing(snapshot), []
    for round in range(4, 1001):
        moment = Snapshot(snapshot.run, Cursor(round))
        spans.append(drawing.frame(moment).y)
        assert moment.state.indices.max() < spans[-1].high
    assert [span.length for span in spans] == sorted((span.length for span in spans), reverse=True)
    assert len(set(spans)) == 3


def test_the_wheel_spreads_out_200_arms_until_their_numbers_show(launch):
    user = launch(alone(Ucb1(), coins(*(k / 200 for k in range(200)))))
    assert "estimate" not in user.texts(user.arms)
    user.wheel(user.arms, user.point(user.arms, 150, 0.5), 22)
    assert {"estimate", "Arm 151"} <= set(user.texts(user.arms))


def test_names_are_shown_as_typed(launch):
    names = ["<b>A</b> & =B1", "μ₁", "红"]
    user = launch(alone(Ucb1(name="<i>x</i> & y"), [Gaussian(0, name=name) for name in names]))
    assert set(names) <= set(user.texts(user.arms))
    assert "<i>x</i> & y" in user.texts(user.chart)
    assert user.window.setup.policies.cards[0].radio.text() == "<i>x</i> && y"


def test_an_error_in_paint_is_reported_and_does_not_crash(user, qtbot, monkeypatch):
    with qtbot.captureExceptions() as errors, monkeypatch.context() as broken:
        broken.setattr(ArmsDrawing, "draw", lambda *_: 1 / 0)
        user.arms.grab()
    assert {kind for kind, *_ in errors} == {ZeroDivisionError}
