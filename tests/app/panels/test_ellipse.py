"""A linear bandit in the window: the way in, dragging in the ellipse's plane, and its editors."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextDocumentFragment

import bandit_explorer as be
from bandit_explorer.model.scenario import example
from tests.support.lecturer import choose, click, dialogs, press, type_text, unfold
from tests.support.linear_bandits import linear_coins, ring


def drag_in_plane(user, start, end):
    user.drag(user.chart, user.point(user.chart, *start), user.point(user.chart, *end))


def tip_at(user, x, y):
    user.hover(user.chart, user.point(user.chart, x, y))
    return " ".join(QTextDocumentFragment.fromHtml(user.chart.toolTip()).toPlainText().split())


def test_plain_arms_become_a_linear_bandit_with_its_ellipse_and_go_back(launch):
    user = launch(example())
    editor = user.window.setup.arms
    assert user.window.regret.controls.contents.findText("Ellipse") < 0
    click(editor.fold.button)
    choose(editor.structure.box, "Linear: features · θ")
    assert "Ellipse in round 500, LinUCB" in user.read(user.chart)
    assert user.scenario.environment.means.tolist() == [0.3, 0.75, 0.5]
    choose(editor.structure.box, "Plain arms")
    assert (user.scenario.arms, user.session.view.chart) == (example().arms, "regret")
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.scenario == example()


def test_the_search_leads_to_a_linear_bandit_with_its_ellipse(launch):
    user = launch(example())

    def search(dialog):
        type_text("linear bandit")
        press("Return")

    with dialogs(search):
        press("Ctrl+K")
    assert "confidence ellipse" in user.read(user.chart)


def test_dragging_an_arm_or_theta_is_one_step_on_the_same_luck(launch):
    scenario = ring(4, be.Ucb1(), be.LinUcb())
    user = launch(scenario)
    assert (user.session.view.chart, user.session.view.policy) == ("ellipse", 1)
    drag_in_plane(user, scenario.arms[1].features, (-0.7, 0.5))
    assert user.scenario.arms[1].features == pytest.approx((-0.7, 0.5), abs=0.05)
    drag_in_plane(user, scenario.theta, (0.2, -0.6))
    assert user.scenario.theta == pytest.approx((0.2, -0.6), abs=0.05)
    assert (user.scenario.seed, user.session.history.count()) == (scenario.seed, 2)
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.scenario == scenario


def test_the_pointer_explains_the_marks_and_hidden_means_cannot_be_dragged(launch):
    scenario = ring(4)
    user = launch(scenario)
    assert tip_at(user, *scenario.theta).startswith("The true θ, at (0.9, 0.3)")
    assert tip_at(user, *scenario.arms[2].features).startswith("The features φ of Arm 3")
    tip_at(user, *scenario.theta)
    user.press("H")
    assert user.chart.toolTip() == ""
    assert "true θ" not in tip_at(user, *scenario.theta) + user.read(user.chart)
    assert user.window.setup.arms.theta.isHidden()
    drag_in_plane(user, scenario.arms[2].features, (0, 0))
    assert user.scenario == scenario


def test_zooming_and_panning_keep_the_scales_equal(launch):
    user = launch(ring(4))
    before = user.chart.places.axes
    corner = QPoint(round(before.left) + 8, round(before.top) + 8)
    user.drag(user.chart, corner, corner + QPoint(50, 30))
    axes = user.chart.places.axes
    assert (axes.x(0.0) - before.x(0.0), axes.y(0.0) - before.y(0.0)) == pytest.approx(
        (50, 30), abs=2
    )
    user.wheel(user.chart, corner, 2)
    axes = user.chart.places.axes
    assert axes.frame.x.length < 0.8 * before.frame.x.length
    assert axes.x(1.0) - axes.x(0.0) == pytest.approx(axes.y(0.0) - axes.y(1.0))


def test_a_mean_that_theta_fixes_is_dragged_by_moving_its_arm(launch):
    scenario = linear_coins()
    user = launch(scenario)
    mean = scenario.arms[0].mean
    user.drag(user.arms, user.point(user.arms, 0, mean), user.point(user.arms, 0, 0.9))
    assert user.scenario.arms[0].mean == pytest.approx(0.9, abs=0.02)
    assert (user.scenario.theta, user.scenario.arms[1:]) == (scenario.theta, scenario.arms[1:])


def test_pasted_means_are_not_overruled_by_theta(launch, qapp):
    user = launch(linear_coins())
    qapp.clipboard().setText("0.1 0.2 0.9")
    with dialogs(lambda dialog: click(dialog.ok)):
        press("Ctrl+V")
    assert (user.scenario.environment.means.tolist(), user.scenario.theta) == ([0.1, 0.2, 0.9], ())


def test_editing_features_theta_and_the_plane(launch):
    user = launch(linear_coins())
    editor = user.window.setup.arms
    user.enter(editor.theta.form.fields["up"], "0.1")
    assert user.scenario.theta == (0.9, 0.1)
    user.enter(editor.theta.form.fields["across"], "2")
    assert "give Arm 2 the mean 1.61" in editor.theta.form.fields["across"].message.text()
    user.press("Esc")
    unfold(editor.fold.button)
    click(editor.features.add_button)
    user.enter(editor.details.form.fields["features"], "0.3 0.6 -2")
    assert (user.scenario.arms[0].features, user.scenario.theta) == ((0.3, 0.6, -2), (0.9, 0.1, 0))
    choose(user.window.regret.controls.plane.boxes[1], "feature 3")
    assert "feature 3" in user.read(user.chart)
    choose(editor.details.form.fields["kind"].box, "Beta")
    assert (user.scenario.arms[0].kind, user.scenario.arms[0].features) == ("beta", (0.3, 0.6, -2))
    click(editor.add_button)
    assert len({arm.features for arm in user.scenario.arms}) == 4
    click(editor.features.remove_button)
    assert (user.scenario.theta, user.session.view.plane) == ((0.9, 0.1), (1, 2))
