"""The chart of regret and its bars: readable in any round, with the tightest theorem in view."""

import random
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.presentation.charts.against_bounds import AgainstBounds
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.figure_request import usual_scene
from bandit_explorer.presentation.view.axes.scales import band_above_break
from bandit_explorer.render.axes import Axes
from bandit_explorer.theory.bounds import evaluate_bounds
from tests.oracles import plain
from tests.support.fuzzing import EFFORT
from tests.support.samples import alone, coins, csv_of, gaussians


def snapshot_after(scenario, completed, **options):
    snapshot = snapshot_of(usual_scene(scenario).viewed(**options))
    return snapshot.at(Cursor(completed, Phase.UPDATE))


def bars_by_id(snapshot):
    against = AgainstBounds(snapshot)
    ids = ["regret", *(each.bound.id for each in against.listed)]
    return dict(zip(ids, against.bars(snapshot.cursor), strict=True))


def unit_axes(chart):
    """The chart's own axes on a plot of one pixel, whose top is at 0."""
    frame = chart.frame()
    return Axes(0, 0, 1, 1, frame, band_above_break(frame.y, chart.bound_readings(frame.x)))


def random_scenario(luck):
    means = [round(luck.random(), luck.choice([1, 3])) for _ in range(luck.randint(2, 6))]
    delta = luck.choice([0.5, 0.05, 1e-6])
    policy = luck.choice(
        [
            be.UcbHoeffding(delta),
            be.UcbAnytime(),
            be.UcbAnytime(f=luck.choice(["t^2", "t", "1 + t^10"])),
            be.UcbDelta(),
            be.Ucb1(),
            be.Moss(),
            be.ExploreThenCommit(delta=delta),
        ]
    )
    scenario = alone(policy, coins(*means), luck.choice([30, 450, 2000]), luck.randrange(99))
    return replace(scenario, runs=luck.choice([1, 1, 1, 5]))


@pytest.mark.parametrize("seed", range(16 * EFFORT))
def test_in_any_round_the_regret_is_readable_and_the_tightest_theorem_is_in_view(seed):
    luck = random.Random(seed)
    scenario = random_scenario(luck)
    horizon = scenario.horizon
    evaluations = evaluate_bounds(scenario, scenario.policies[0])
    theorems = [each for each in evaluations if each.applies and each.bound.kind.is_guarantee]
    finished = snapshot_after(scenario, horizon)
    for round in (1, 12, min(400, horizon), luck.randint(1, horizon), horizon):
        chart = chart_of(finished.at(Cursor(round, Phase.UPDATE)))
        axes = unit_axes(chart)
        last = int(axes.frame.x.high)
        assert round <= last <= max(2.5 * round, 10)

        (curve,) = chart.curves
        regret = chart.y_at(curve, chart.stop_near(last))
        if regret > 0:
            assert axes.break_y < axes.y(regret) < 0.7
            # Below the break the axis is linear, so linear regret is a straight line.
            assert axes.y(regret / 2) == pytest.approx((1 + axes.y(regret)) / 2)

        def value(theorem, round=round):
            at = horizon if theorem.bound.horizon_only else round
            return float(theorem.after(np.array([at]))[0])

        drawn = [value(mark.evaluation) for mark in chart.bounds]
        assert min(drawn) == min(map(value, theorems))
        assert all(axes.holds_y(axes.y(each)) for each in drawn)


def test_the_axis_does_not_break_for_a_bound_near_the_regret_or_for_none():
    scenario = alone(be.EpsilonGreedy(epsilon=0.5), coins(0.2, 0.8))
    chart = chart_of(snapshot_after(scenario, 1000))
    assert [mark.evaluation.bound.id for mark in chart.bounds] == ["epsilon-floor"]
    assert unit_axes(chart).band is None
    assert unit_axes(chart_of(snapshot_after(scenario, 1000, chart="pulls"))).band is None


def test_floors_and_rates_are_not_shown_as_ceilings():
    policy = be.EpsilonGreedy(epsilon=0.5)
    ticks = {(policy.kind, bound_id): True for bound_id in ("minimax", "trivial")}
    snapshot = snapshot_after(alone(policy, gaussians(0, 1)), 1000, ticks=ticks)
    bars = bars_by_id(snapshot)
    assert bars["epsilon-floor"].remark == "the mean is at least this"
    assert bars["minimax"].remark == "forced by the hardest arms"
    assert [key for key, bar in bars.items() if bar.is_ceiling] == ["regret", "trivial"]
    assert AgainstBounds(snapshot).note == "No theorem here promises this policy a low regret."


def mean_regrets(scenario):
    """The mean regret after each round from 1, by the plain loop."""
    runs = [plain.play(scenario, scenario.policies[0], run + 1) for run in range(scenario.runs)]
    return np.mean([[step.regret for step in steps] for steps in runs], axis=0)


def read_at_cursor(snapshot):
    chart = chart_of(snapshot)
    stop = chart.stop_read(snapshot, None)
    value, _ = chart.readout(chart.curves[0], stop)
    return chart.subtitle(stop), value


@pytest.mark.parametrize("completed", [11, 399, 400])
def test_many_runs_are_read_exactly_at_the_cursors_own_round(completed):
    scenario = replace(alone(be.UcbHoeffding(), coins(0.1, 0.9), 1000), runs=4)
    mean = mean_regrets(scenario)[completed - 1]
    snapshot = snapshot_after(scenario, completed)
    subtitle, value = read_at_cursor(snapshot)
    assert subtitle == f"of 4 runs, after {completed} rounds"
    bars = bars_by_id(snapshot)
    assert bars["regret"].share / bars["slides-gap"].share == pytest.approx(
        mean / (0.8 + 2 * np.log(80_000) / 0.8)
    )
    digits = value.partition(" ± ")[0]
    assert digits == f"{mean:.{len(digits.partition('.')[2])}f}"
    assert bars["regret"].in_words == f"{digits}, after {completed} rounds"


def test_a_mean_between_checkpoints_is_marked_unless_its_digits_are_certain():
    scenario = replace(alone(be.Ucb1(), coins(0.4, 0.6), 3000), runs=2)
    means = mean_regrets(scenario)
    finished = snapshot_after(scenario, 3000)
    marked = set()
    for completed in range(1, 3001, 37):
        _, value = read_at_cursor(finished.at(Cursor(completed, Phase.UPDATE)))
        digits = value.partition(" ± ")[0]
        marked.add(digits.startswith("≈"))
        if not digits.startswith("≈"):
            half_unit = 0.5 * 10.0 ** -len(digits.partition(".")[2])
            assert abs(float(digits) - means[completed - 1]) <= half_unit + 1e-9
    assert marked == {True, False}


def test_the_rows_and_the_drawn_bounds_are_the_same_in_every_round():
    finished = snapshot_after(alone(be.UcbHoeffding(), coins(0.3, 0.75, 0.5)), 1000)
    for completed in (1, 12, 422, 1000):
        against = AgainstBounds(finished.at(Cursor(completed, Phase.UPDATE)))
        assert [each.bound.id for each in against.listed] == ["slides-gap", "slides-sqrt-kt"]
        assert set(against.drawn) == set(against.listed)
    early, late = (against.ceiling_words(Cursor(round, Phase.UPDATE)) for round in (10, 1000))
    assert early == "Every bound is above the most that can be lost, 4.5."
    assert late == "The most that can be lost by now is 450."


def test_a_figures_setting_names_the_means_and_the_settings_unless_the_means_are_hidden():
    policies = [be.UcbHoeffding(0.1), be.UcbAnytime(f="t^2")]
    scenario = be.Scenario(arms=coins(0.3, 0.75), policies=policies, horizon=50)
    assert chart_of(snapshot_after(scenario, 50)).setting == [
        "Means 0.3, 0.75; T = 50",
        "Hoeffding UCB: δ = 0.1",
        "Anytime UCB: f(t) = t²",
    ]
    assert chart_of(snapshot_after(scenario, 50, means_hidden=True)).setting == []


def test_a_figures_setting_gives_large_means_as_they_were_typed():
    arms = [be.Gaussian(1000.4), be.Gaussian(1000)]
    scenario = be.Scenario(arms=arms, policies=[be.Ucb1()], horizon=5)
    assert chart_of(snapshot_after(scenario, 5)).setting == ["Means 1000.4, 1000; T = 5"]


def test_with_hidden_means_the_bars_are_the_same_whatever_the_means():
    def hidden(*means):
        scenario = alone(be.UcbHoeffding(), coins(*means))
        return repr(bars_by_id(snapshot_after(scenario, 900, means_hidden=True)))

    assert hidden(0, 1) == hidden(0.5, 0.51)
    assert "holds in 95% of runs" in hidden(0, 1)


def test_the_columns_of_a_table_do_not_depend_on_the_tightest_bound():
    snapshot = snapshot_after(alone(be.UcbHoeffding(), coins(0.3, 0.75, 0.5)), 12)
    drawn = [mark.evaluation.bound.id for mark in chart_of(snapshot).bounds]
    assert drawn == ["slides-sqrt-kt", "slides-gap"]
    heading = csv_of(snapshot, "regret").decode().splitlines()[0]
    assert [column.split(":")[1] for column in heading.split(",")[2:]] == ["slides", "slides-gap"]
