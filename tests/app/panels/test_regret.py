import math

import pytest
from PySide6.QtCore import QPoint

from bandit_explorer import Ucb1, UcbAnytime, UcbDelta, UcbHoeffding
from bandit_explorer.model.scenario import example
from bandit_explorer.render import typeset
from bandit_explorer.render.theme import LIGHT
from bandit_explorer.theory.bounds import BOUNDS
from bandit_explorer.widgets.formula_label import FormulaLabel
from tests.oracles import plain
from tests.support.lecturer import choose, click, press
from tests.support.samples import alone, coins, gaussians
from tests.widgets.test_degenerate_charts import DEGENERATE_RUNS


@pytest.mark.parametrize("scenario", [example(), None])
def test_at_first_the_regret_and_a_bound_are_both_readable(launch, scenario):
    user = launch(scenario)
    top = user.chart.shown_frame.y.high
    assert user.arms.snapshot.trace.regret[498] > 0.15 * top
    gap_bound = user.chart.drawing.chart.bounds[1].evaluation.at_horizon
    assert gap_bound < top
    assert f"Gap bound {gap_bound:.3g} at T" in user.read(user.chart)
    assert "Basic K√t bound 918 at T" in user.read(user.chart)  # off the scale


def test_the_curve_is_painted_up_to_the_cursor_and_no_further(launch):
    user = launch(alone(UcbHoeffding(), coins(0, 1)))
    regret = plain.play(user.scenario, UcbHoeffding())[-1].regret  # flat from early on
    assert user.colour(user.chart, 450, regret) == LIGHT.policy(0)
    assert user.colour(user.chart, 700, regret) != LIGHT.policy(0)
    press("End")
    assert user.colour(user.chart, 700, regret) == LIGHT.policy(0)


def test_hovering_reads_each_curve(user):
    user.hover(user.chart, user.point(user.chart, 100, 50))
    round, texts = user.chart.hovered, user.texts(user.chart)
    assert round == pytest.approx(100, abs=3)
    assert f" after {round} rounds" in texts
    for policy in user.scenario.policies:
        assert f"{plain.play(user.scenario, policy)[round - 1].regret:.3g}" in texts
    assert f"{6 * math.sqrt(2 * round * math.log(120_000)):.0f}, vacuous" in texts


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


def test_a_tick_draws_a_bound_and_fit_brings_it_in(user):
    rows = user.window.regret.bounds.rows
    assert "Vacuous" in rows["slides"].remark.text()
    click(rows["slides"].tick)
    click(rows["slides-sqrt-kt"].tick)
    assert "Basic" not in user.read(user.chart)
    assert "Sharper √(Kt) bound 217 at T" in user.read(user.chart)
    user.press("F")
    assert 217 < user.chart.shown_frame.y.high < 300


def test_a_bound_that_does_not_apply_says_why_and_can_be_drawn_in_grey(user):
    bounds = user.window.regret.bounds
    click(bounds.others_button)
    user.settle()
    row = bounds.rows["theorem-8.1"]
    assert "is for Anytime UCB only" in row.remark.text()
    click(row.tick)
    assert any(text.strip().startswith("does not apply") for text in user.texts(user.chart))
    user.press("P")
    assert row.tick.isChecked()
    assert not row.remark.isVisible()


def test_another_f_swaps_theorem_8_1_for_the_general_bound(launch):
    user = launch(alone(UcbAnytime(), gaussians(0, 0.5)))
    rows = user.window.regret.bounds.rows
    assert rows["theorem-8.1"].value.text() == "267 at T"
    user.enter(user.field("f", 0), "t")
    assert [key for key, row in rows.items() if row.tick.isChecked()] == ["general-f"]


def test_a_bound_at_the_horizon_is_a_marker_not_a_line(launch):
    user = launch(alone(UcbDelta(), gaussians(0, 0.5)))
    colour = LIGHT.bound([bound.id for bound in BOUNDS].index("theorem-7.1"))
    assert user.colour(user.chart, 1000, 222.5) == colour
    assert colour not in {user.colour(user.chart, t, 222.5) for t in range(100, 200, 10)}


def test_a_bounds_formula_and_source_unfold(user):
    row = user.window.regret.bounds.rows["slides"]
    click(row.unfold)
    user.settle()
    image = row.findChild(FormulaLabel).grab().toImage()
    dark = [
        x for x in range(image.width()) if image.pixelColor(x, image.height() // 2).value() < 120
    ]
    assert len(dark) > 5


@pytest.mark.parametrize("bound", BOUNDS, ids=lambda bound: bound.id)
def test_every_bounds_formula_typesets_to_its_own_outline(bound):
    for latex in filter(None, [bound.latex, *bound.where.split(r" \\ ")]):
        shape = typeset.TypesetFormula(latex).shape
        drawn = shape.outline.boundingRect()
        assert shape.box.adjusted(-9, -9, 9, 9).contains(drawn)
        assert drawn.width() > 0.9 * shape.box.width()


def test_the_axis_can_follow_the_cursor(user):
    press("C")
    ends = []
    for round in (30, 45, 180, 900):
        user.go_to(round)
        ends.append(user.chart.shown_frame.x.high)
    assert ends == [50, 50, 200, 1000]


def test_the_chart_zooms_and_pans_within_the_run(user):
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


def test_a_label_says_whose_bound_it_is_and_whether_it_is_vacuous_where_it_is_read(user):
    user.enter(user.field("horizon"), "2000")  # 6 sqrt(2tL) falls below 0.7 t at t = 1,821
    click(user.window.regret.bounds.rows["slides-gap"].tick)
    user.press("E")
    for round, is_vacuous in ((1800, True), (1850, False)):
        user.hover(user.chart, user.point(user.chart, round, 5))
        assert "Bounds for Hoeffding UCB" in (said := user.read(user.chart))
        assert "prob. 95%" in said
        assert ("vacuous" in said) == is_vacuous
