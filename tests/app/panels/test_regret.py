import math

import pytest
from PySide6.QtCore import QPoint, Qt

from bandit_explorer import Ucb1, UcbAnytime, UcbDelta, UcbHoeffding
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.model.scenario import example
from bandit_explorer.render import typeset
from bandit_explorer.render.charts.style import bound_colour
from bandit_explorer.render.theme import LIGHT
from bandit_explorer.theory.bounds import BOUNDS
from bandit_explorer.widgets.formula_label import FormulaLabel
from tests.oracles import plain
from tests.support.lecturer import choose, click, press
from tests.support.samples import alone, coins, gaussians
from tests.widgets.test_degenerate_charts import DEGENERATE_RUNS

LOG_TERM = math.log(2 * 3 * 1000 / 0.05)  # This is ln(2KT/δ) for both of the usual scenarios.


def wait_for_bars(user):
    user.qtbot.waitUntil(lambda: not user.window.regret.bounds.is_behind)


def said_by(user, bound_id):
    wait_for_bars(user)
    return user.window.regret.bounds.rows[bound_id].tick.accessibleDescription()


def draw_other_bound(user, bound_id):
    bounds = user.window.regret.bounds
    click(bounds.others_button)
    user.settle()
    click(bounds.others.ticks[bound_id])
    click(bounds.details.close_button)
    user.settle()
    assert not bounds.details.isVisible()


def ticked(user):
    rows = user.window.regret.bounds.rows
    return {key for key, row in rows.items() if row.tick.isChecked() and row.tick.isVisible()}


@pytest.mark.usefixtures("new_windows")
def test_at_first_the_plot_is_wide_and_the_regret_and_the_tightest_bounds_are_in_it(launch):
    user = launch(example(), size=(1366, 768))
    user.go_to(423)
    axes = user.chart.places.axes
    assert axes.width >= 400
    regret = plain.play(user.scenario, user.scenario.policies[0])[421].regret
    assert axes.bottom - axes.y(regret) > 0.25 * axes.height
    assert ticked(user) == {"slides-sqrt-kt", "slides-gap"}  # They cross near round 450.
    gap_bound = 0.7 + 2 * LOG_TERM * (1 / 0.45 + 1 / 0.25)
    assert axes.top < axes.y(gap_bound) < axes.break_y
    assert "Basic" not in user.read(user.chart)
    assert said_by(user, "slides-gap") == f"146, {gap_bound / regret:.1f} × this run"
    bounds = user.window.regret.bounds
    click(bounds.others_button)
    assert bounds.others.reasons["slides"].text() == "918 at T: more than can be lost"
    assert bounds.others.reasons["lai-robbins"].text().endswith("a long-run trend, not a limit")


def test_a_panel_that_comes_back_has_the_bounds_of_what_changed_while_it_was_away(launch):
    user = launch(example())
    user.press("P")
    bounds_of_the_second = ticked(user)
    user.press("Ctrl+2", "P")
    user.go_to(423)
    user.press("Ctrl+2")
    assert ticked(user) == {"slides-sqrt-kt", "slides-gap"} != bounds_of_the_second
    regret = plain.play(user.scenario, user.scenario.policies[0])[421].regret
    gap_bound = 0.7 + 2 * LOG_TERM * (1 / 0.45 + 1 / 0.25)
    assert said_by(user, "slides-gap") == f"146, {gap_bound / regret:.1f} × this run"


@pytest.mark.parametrize("size", [(1366, 768), (1024, 768)])
def test_the_longest_list_of_bars_needs_no_scrolling_and_leaves_the_chart_room(launch, size):
    user = launch(alone(UcbAnytime(), gaussians(0, 0.5)), size=size)
    panel = user.window.regret
    ticks = {(UcbAnytime().kind, bound.id): True for bound in BOUNDS if bound.policy is UcbAnytime}
    user.session.set_view(ticks=ticks)
    user.settle()
    assert len(panel.bounds.rows) >= 6
    for row in panel.bounds.rows.values():
        for widget in row.widgets:
            assert widget.visibleRegion().boundingRect() == widget.rect()
    assert user.window.height() <= size[1]
    assert panel.chart.height() > 0.55 * panel.height()


def test_the_bars_follow_the_cursor(user):
    steps = plain.play(user.scenario, user.scenario.policies[0])
    bounds = user.window.regret.bounds
    for round in (700, 801):
        user.go_to(round + 1)
        wait_for_bars(user)
        regret = steps[round - 1].regret
        assert bounds.regret_bar.bar.in_words == f"{regret:.3g}, after {round} rounds"
        sharper = 1.1 + math.sqrt(4 * round * LOG_TERM)
        assert (
            said_by(user, "slides-sqrt-kt") == f"{sharper:.0f}, {sharper / regret:.1f} × this run"
        )
        share = bounds.regret_bar.bar.share / bounds.rows["slides-sqrt-kt"].bar.bar.share
        assert share == pytest.approx(regret / sharper)


def test_the_bars_catch_up_with_a_cursor_that_races(user):
    for round in range(600, 701):
        user.session.move_to(Cursor(round))
    wait_for_bars(user)
    assert user.window.regret.bounds.regret_bar.bar.remark == "after 699 rounds"


def test_the_curve_is_painted_up_to_the_cursor_and_no_further(launch):
    user = launch(alone(UcbHoeffding(), coins(0, 1)))
    user.press("C")
    regret = plain.play(user.scenario, UcbHoeffding())[-1].regret  # flat from early on
    assert user.colour(user.chart, 450, regret) == LIGHT.policy(0)
    assert user.colour(user.chart, 700, regret) != LIGHT.policy(0)
    press("End")
    assert user.colour(user.chart, 700, regret) == LIGHT.policy(0)


def test_hovering_reads_each_curve(user):
    user.hover(user.chart, user.point(user.chart, 100, 5))
    round, texts = user.chart.hovered, user.texts(user.chart)
    assert round == pytest.approx(100, abs=3)
    assert f" after {round} rounds" in texts
    for policy in user.scenario.policies:
        assert f"{plain.play(user.scenario, policy)[round - 1].regret:.3g}" in texts
    assert "Gap bound 93 holds in 95% of runs" in user.read(user.chart)


@pytest.mark.parametrize(
    ("scale", "place"),
    [
        ("Log", lambda t, r: (t, math.log10(r))),
        ("Log–log", lambda t, r: (math.log10(t), math.log10(r))),
        ("Log t", lambda t, r: (math.log10(t), r)),
        ("Divided by ln t", lambda t, r: (math.log10(t), r / math.log(t))),
    ],
)
def test_each_scale_puts_the_curve_where_it_belongs(launch, scale, place):
    user = launch(alone(Ucb1(), coins(0.1, 0.9)))
    click(user.window.regret.controls.options_button)
    assert user.window.regret.controls.scales.isVisible()
    choose(user.window.regret.controls.scales, scale)
    regret = plain.play(user.scenario, Ucb1())[498].regret
    assert user.colour(user.chart, *place(499, regret)) == LIGHT.policy(0)


def test_realised_regret_and_pull_counts_are_options(launch):
    user = launch(alone(Ucb1(), coins(0.1, 0.9)))
    steps = plain.play(user.scenario, Ucb1())
    choose(user.window.regret.controls.contents, "With realised")
    realised = 499 * 0.9 - sum(step.reward for step in steps[:499])
    assert f"UCB1, realised {realised:.3g}" in user.read(user.chart)
    choose(user.window.regret.controls.contents, "Pull counts")
    assert {"Arm 1", "Arm 2", *map(str, steps[499].pulls)} <= set(user.texts(user.chart))
    assert user.colour(user.chart, 499, steps[499].pulls[1]) == LIGHT.arm(1)


def test_a_tick_draws_a_bound_above_the_break_and_fit_removes_the_break(user):
    user.press("End")
    draw_other_bound(user, "slides")
    assert "Basic K√t bound 918" in user.read(user.chart)
    axes = user.chart.places.axes
    assert axes.top < axes.y(918.0) < axes.break_y
    user.press("F")
    assert user.chart.places.axes.band is None
    assert 918 < user.chart.shown_frame.y.high < 1200


def test_zooming_keeps_the_bounds_in_view_until_the_break_is_not_needed(launch):
    user = launch(alone(UcbHoeffding(), coins(0.1, 0.9)))
    user.press("End")
    bound = 0.8 + 2 * math.log(80_000) / 0.8
    for notches, is_broken in ((2, True), (-20, False)):
        user.wheel(user.chart, user.point(user.chart, 500, 0), notches)
        axes = user.chart.places.axes
        assert (axes.band is not None) == is_broken
        assert axes.holds_y(axes.y(bound))


def test_a_bound_that_does_not_apply_says_why_and_can_be_drawn_in_grey(user):
    bounds = user.window.regret.bounds
    click(bounds.others_button)
    user.settle()
    assert bounds.others.reasons["theorem-8.1"].text() == "is for Anytime UCB only"
    click(bounds.others.ticks["theorem-8.1"])
    user.settle()
    assert "does not apply" in user.read(user.chart)
    assert said_by(user, "theorem-8.1").endswith("does not apply")
    assert "theorem-8.1" in ticked(user)
    user.press("P")
    assert bounds.others.reasons["slides"].text() == "is for Hoeffding UCB only"
    assert not said_by(user, "theorem-8.1").endswith("does not apply")


def test_another_f_leaves_only_the_general_bound(launch):
    user = launch(alone(UcbAnytime(), gaussians(0, 0.5)))
    user.press("End")
    assert said_by(user, "theorem-8.1").startswith("267, ")
    user.enter(user.field("f", 0), "t^2")
    assert ticked(user) == {"general-f"}
    assert not user.window.regret.bounds.rows["theorem-8.1"].tick.isVisible()


def test_a_bound_at_the_horizon_is_a_marker_at_the_end_of_the_axis(launch):
    user = launch(alone(UcbDelta(), gaussians(0, 0.5)))
    (mark,) = user.chart.drawing.chart.bounds
    colour = bound_colour(mark.evaluation, LIGHT)
    assert user.colour(user.chart, 500, 222.5) == colour
    assert colour not in {user.colour(user.chart, t, 222.5) for t in range(100, 200, 10)}
    assert said_by(user, "theorem-7.1").startswith("223 at T, ")


def test_a_click_on_a_bar_unfolds_its_formula_with_the_numbers_at_the_cursor(user):
    bounds = user.window.regret.bounds
    draw_other_bound(user, "slides")
    click(bounds.rows["slides"].bar)
    user.go_to(201)
    wait_for_bars(user)
    assert bounds.card.worked.accessibleName() == r"2 \cdot 3 \sqrt{2 \cdot 200 \cdot 11.7} = 410"
    assert "probability 95%" in bounds.card.claim.text()
    assert "slides" in bounds.card.source.text()
    for formula in bounds.card.findChildren(FormulaLabel):
        image = formula.grab().toImage()
        middle = image.height() // 2
        assert sum(image.pixelColor(x, middle).value() < 120 for x in range(image.width())) > 5
    click(bounds.rows["slides"].unfold)
    assert not bounds.details.isVisible()


@pytest.mark.parametrize("bound", BOUNDS, ids=lambda bound: bound.id)
def test_every_bounds_formula_typesets_to_its_own_outline(bound):
    for latex in filter(None, [bound.latex, *bound.where.split(r" \\ ")]):
        shape = typeset.TypesetFormula(latex).shape
        drawn = shape.outline.boundingRect()
        assert shape.box.adjusted(-9, -9, 9, 9).contains(drawn)
        assert drawn.width() > 0.9 * shape.box.width()


def test_the_axis_follows_the_cursor_unless_it_is_told_not_to(user):
    ends = []
    for round in (30, 45, 180, 900, 30):
        user.go_to(round)
        ends.append(user.chart.shown_frame.x.high)
    user.press("C")
    assert [*ends, user.chart.shown_frame.x.high] == [50, 50, 200, 1000, 50, 1000]


def test_the_axis_glides_when_a_step_outgrows_it(user):
    user.go_to(51)
    user.session.move_to(Cursor(52))
    assert (user.chart.shown_frame.x.high, user.chart.settled_frame.x.high) == (50, 100)


def test_the_chart_zooms_and_pans_within_the_run(user):
    user.press("End")
    user.wheel(user.chart, user.point(user.chart, 20, 10), 4)
    assert user.chart.shown_frame.x.high == pytest.approx(20 + 980 * 0.85**4, abs=5)
    start = user.point(user.chart, 450, 20)
    user.drag(user.chart, start, start - QPoint(100, 0))
    assert user.chart.shown_frame.x.low > 100
    user.press("0")
    assert tuple(user.chart.shown_frame.x) == (0, 1000)


@pytest.mark.parametrize(("arms", "horizon"), DEGENERATE_RUNS)
def test_degenerate_runs_have_finite_axes_after_each_key(launch, arms, horizon):
    user = launch(alone(UcbAnytime(), arms, horizon))
    for key in ("Home", "End", "F", "0"):
        user.press(key)
        for plot in (user.arms, user.chart):
            assert all(0 < span.length < math.inf for span in plot.shown_frame)
            assert not any("nan" in text or "inf" in text for text in user.texts(plot))


def test_the_panel_says_once_that_every_bound_is_vacuous_and_no_label_does(user):
    bounds = user.window.regret.bounds
    for round, is_vacuous in ((11, True), (901, False)):
        user.go_to(round)
        wait_for_bars(user)
        assert bounds.title.text() == "Hoeffding UCB against its bounds"
        assert bounds.ceiling.text().startswith("Every bound is above") == is_vacuous
        assert "holds in 95% of runs" in user.read(user.chart)
        assert "vacuous" not in user.read(user.chart)


def test_a_formula_leaves_the_chart_as_it_is_and_esc_closes_it(user):
    bounds = user.window.regret.bounds
    size = user.chart.size()
    click(bounds.rows["slides-gap"].unfold)
    user.settle()
    assert bounds.details.isVisible()
    assert user.chart.size() == size
    assert bounds.details.geometry().right() < user.chart.mapTo(user.window, QPoint()).x()
    user.press("Esc")
    assert not bounds.details.isVisible()
    assert not bounds.rows["slides-gap"].unfold.isChecked()


def test_the_switch_goes_between_one_run_and_many(launch):
    user = launch(alone(Ucb1(), coins(0.1, 0.9), 20))
    controls = user.window.regret.controls
    for side, runs in (
        (controls.many_runs, 1000),
        (controls.many_runs, 1000),
        (controls.one_run, 1),
    ):
        click(side)
        user.settle()
        assert (user.scenario.runs, side.isChecked()) == (runs, True)
        assert controls.runs.isVisible() == (runs > 1)


def test_a_proof_that_takes_the_arms_place_leaves_a_way_back_in_the_panel(user):
    panel = user.window.regret
    choose(panel.controls.contents, "Steps of the proofs…")
    menu = panel.controls.proofs_menu
    user.qtbot.mouseClick(
        menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[0]).center()
    )
    user.settle()
    assert panel.controls.contents.currentText() == "Reward tape"
    assert panel.index.buttons["coverage"].isVisible()
    click(panel.index.back_button)
    user.settle()
    assert user.arms.isVisible()
    assert not panel.index.isVisible()
