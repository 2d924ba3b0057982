import pytest
from PySide6.QtCore import QAbstractAnimation, QPoint
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest

from bandit_explorer import Gaussian, TwoPoint, Ucb1, UcbHoeffding
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.theme import DARK, LIGHT
from tests.oracles import plain
from tests.support.lecturer import LEFT, click, press
from tests.support.samples import alone, coins


def test_the_numbers_are_the_plain_loops(user):
    user.go_to(37)
    step = plain.play(user.scenario, user.scenario.policies[0])[36]
    texts = user.texts(user.arms)
    for pulls, total, index in zip(step.pulls, step.totals, step.indices, strict=True):
        mean = total / pulls
        assert {str(pulls), f"{mean:.4f}", f"{index - mean:.4f}", f"{index:.3f}"} <= set(texts)
    assert f"pulled, paid {step.reward:.0f}" in texts
    assert "after 36 rounds" in "".join(user.texts(user.chart))


def test_hovering_over_an_arm_shows_its_formula(user):
    policy = user.scenario.policies[0]
    step = plain.play(user.scenario, policy)[499]
    for arm, name in enumerate(user.scenario.arm_labels):
        user.hover(user.arms, user.point(user.arms, arm, 1.0))
        texts = user.texts(user.arms)
        caption, *_, index = texts[texts.index(policy.title) + 1 :]
        assert caption.endswith(name)
        assert float(index) == pytest.approx(step.indices[arm], abs=0.0005)


def test_the_plot_follows_the_theme(user):
    estimate = user.arms.snapshot.state.estimates[1]
    assert user.colour(user.arms, 1, estimate) == LIGHT.arm(1)
    user.press("Ctrl+D")
    assert user.colour(user.arms, 1, estimate) == DARK.arm(1)


def test_pointing_at_a_mark_says_what_it_is(launch):
    arms = [Gaussian(0.2, 0, name="<b>A</b>"), Gaussian(0.7, 0, name="B"), *coins(0.5)]
    user = launch(alone(UcbHoeffding(), arms))
    state = user.arms.snapshot.state

    def tip(arm, value, shift=0):
        user.hover(user.arms, user.point(user.arms, arm, value) + QPoint(shift, 0))
        return " ".join(QTextDocumentFragment.fromHtml(user.arms.toolTip()).toPlainText().split())

    index, estimate = state.indices[2], state.estimates[2]
    assert tip(2, estimate).startswith(f"The estimate of Arm 3, {estimate:.3f}: what its mean")
    assert tip(0, state.indices[0]).startswith(f"The index of <b>A</b>, {state.indices[0]:.3f}")
    assert tip(2, index - 0.08, 25).startswith(f"The bonus of Arm 3, {index - estimate:.3f}")
    assert tip(0, 0.08, 25).startswith("The confidence interval of <b>A</b>, from −")
    assert tip(0, 0.2, 25).startswith("The true mean of <b>A</b>, 0.2, which no policy sees. Drag")
    assert tip(0.5, state.indices.max()) == "The dashed line is level with the highest index."
    assert tip(0, user.arms.shown_frame.y.low + 0.015).startswith("The arrow means")
    assert tip(0.5, 0.3) == ""
    assert tip(2.5, 0.3, 30).startswith("These words name the marks")
    user.press("H")
    assert "true mean of" not in tip(0, 0.2, 25)


def test_the_choice_and_the_reward_wait_for_their_phases(user):
    user.press("Home")
    marks = []
    for _ in range(4):
        marks.append([t for t in user.texts(user.arms) if t.startswith(("chosen", "pulled,"))])
        press("PgDown")
    assert marks == [[], ["chosen"], ["pulled, paid 0"], ["pulled, paid 0"]]


@pytest.mark.usefixtures("repainting")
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


def test_hiding_the_means_hides_all_that_gives_them_away(launch):
    user = launch(alone(UcbHoeffding(), [TwoPoint(0, 1, 0.37), *coins(0.81)]))
    editor, rows = user.arm_details(0), user.window.regret.bounds.rows
    assert editor.form.fields["p"].editor.isVisible()
    click(user.window.transport.buttons["means-hidden"])
    user.hover(user.arms, user.point(user.arms, 0, 0.37))
    assert [user.mean(arm).line.text() for arm in (0, 1)] == ["hidden", "hidden"]
    assert not editor.form.fields["p"].editor.isVisible()
    assert not {"0.37", "true mean"} & set(user.texts(user.arms))
    chart = " ".join(user.texts(user.chart))
    assert "Regret is hidden" in chart
    assert not any(word in chart for word in ("Hoeffding UCB", "Gap bound", "vacuous"))
    assert [key for key, row in rows.items() if row.tick.isVisible()] == ["slides"]
    assert rows["slides"].bar.bar.remark == "holds in 95% of runs"
    user.drag(user.arms, user.point(user.arms, 1, 0.81), user.point(user.arms, 1, 0.5))
    assert user.scenario.arms[1].mean == 0.81


def test_dragging_a_mean_is_one_undoable_edit_that_keeps_round_and_axis(user):
    frame = user.arms.shown_frame
    user.drag(user.arms, user.point(user.arms, 0, 0.1), user.point(user.arms, 0, 0.7))
    assert user.scenario.arms[0].mean == pytest.approx(0.7, abs=0.011)
    assert (user.cursor, user.arms.shown_frame) == ((500, "draw"), frame)
    user.drag(user.arms, user.point(user.arms, 2, 0.4), user.point(user.arms, 2, 1.3))
    assert user.scenario.arms[2].mean == 1
    user.press("Ctrl+Z", "Ctrl+Z")
    assert [arm.mean for arm in user.scenario.arms] == [0.1, 0.8, 0.4]


def test_the_axis_waits_for_the_end_of_a_drag_to_take_in_a_higher_index(user):
    arms, frame = user.arms, user.arms.shown_frame
    QTest.mousePress(arms.viewport(), LEFT, pos=user.point(arms, 0, 0.1))
    arms.mean_dragged.emit(0, 1.0, 0)
    user.settle()
    assert arms.snapshot.state.indices.max() > frame.y.high
    assert arms.shown_frame == frame
    QTest.mouseRelease(arms.viewport(), LEFT)
    user.settle()
    assert arms.snapshot.state.indices.max() < arms.shown_frame.y.high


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


def test_the_wheel_spreads_out_200_arms_until_their_numbers_show(launch):
    user = launch(alone(Ucb1(), coins(*(k / 200 for k in range(200)))))
    assert not {"+ bonus", "Arm 151"} & set(user.texts(user.arms))
    user.wheel(user.arms, user.point(user.arms, 150, 0.5), 22)
    assert {"+ bonus", "Arm 151"} <= set(user.texts(user.arms))


def test_names_are_shown_as_typed(launch):
    names = ["<b>A</b> & =B1", "μ₁", "红"]
    user = launch(alone(Ucb1(name="<i>x</i> & y"), [Gaussian(0, name=name) for name in names]))
    assert set(names) <= set(user.texts(user.arms))
    assert "<i>x</i> & y" in user.texts(user.chart)
    assert user.window.setup.policies.cards[0].title.text() == "<i>x</i> & y"


def test_an_error_in_paint_is_reported_and_does_not_crash(user, qtbot, monkeypatch):
    with qtbot.captureExceptions() as errors, monkeypatch.context() as broken:
        broken.setattr(ArmsDrawing, "draw", lambda *_: 1 / 0)
        user.arms.grab()
    assert {kind for kind, *_ in errors} == {ZeroDivisionError}
