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
from bandit_explorer.presentation.view.scales import band_above_break
from bandit_explorer.render.axes import Axes
from bandit_explorer.theory.bounds import evaluate_bounds
from tests.oracles import plain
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


@pytest.mark.parametrize("seed", range(40))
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
    snapshot = snapshot_after(alone(be.EpsilonGreedy(epsilon=0.5), gaussians(0, 1)), 1000)
    bars = bars_by_id(snapshot)
    assert bars["epsilon-floor"].remark == "the mean is at least this"
    assert bars["minimax"].remark == "a floor for other arms"
    assert [key for key, bar in bars.items() if bar.is_ceiling] == ["regret", "trivial"]
    assert AgainstBounds(snapshot).note == "No theorem here gives this policy a ceiling."


def test_many_runs_are_read_at_the_cursor():
    scenario = replace(alone(be.UcbHoeffding(), coins(0.1, 0.9), 200), runs=10)
    regrets = [plain.play(scenario, be.UcbHoeffding(), run)[149].regret for run in range(1, 11)]
    mean = np.mean(regrets)
    snapshot = snapshot_after(scenario, 150)
    chart = chart_of(snapshot)
    assert chart.y_at(chart.curves[0], chart.stop_read(snapshot, None)) == pytest.approx(mean)
    bars = bars_by_id(snapshot)
    assert bars["regret"].in_words == f"{mean:.3g}, after 150 rounds"
    gap_bound = 0.8 + 2 * np.log(16_000) / 0.8
    assert bars["slides-gap"].in_words == f"25, {gap_bound / mean:.1f} times, no run crossed"


def test_with_hidden_means_the_bars_are_the_same_whatever_the_means():
    def hidden(*means):
        scenario = alone(be.UcbHoeffding(), coins(*means))
        return repr(bars_by_id(snapshot_after(scenario, 900, means_hidden=True)))

    assert hidden(0, 1) == hidden(0.5, 0.51)
    assert "with probability 95%" in hidden(0, 1)


def test_the_columns_of_a_table_do_not_depend_on_the_tightest_bound():
    snapshot = snapshot_after(alone(be.UcbHoeffding(), coins(0.3, 0.75, 0.5)), 12)
    assert [mark.evaluation.bound.id for mark in chart_of(snapshot).bounds] == ["slides-sqrt-kt"]
    heading = csv_of(snapshot, "regret").decode().splitlines()[0]
    assert [column.split(":")[1] for column in heading.split(",")[2:]] == ["slides", "slides-gap"]
