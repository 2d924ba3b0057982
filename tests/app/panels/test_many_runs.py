"""The regret panel over many runs. Expected values come from the plain loop, run by run."""

import multiprocessing
import statistics
from dataclasses import replace
from functools import cache

import pytest
from PySide6.QtWidgets import QDialogButtonBox

from bandit_explorer import UcbHoeffding, load
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments import schedule
from bandit_explorer.presentation.charts.registry import CHARTS, charts_needing
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.view.axes.scales import SCALES
from bandit_explorer.render.theme import LIGHT
from tests.oracles import plain
from tests.support.lecturer import click, dialogs, pick, press, type_text
from tests.support.samples import COURSE_EXAMPLE, alone, coins, gaussians

SMALL = replace(load(COURSE_EXAMPLE), horizon=200, runs=100)
ENDLESS = replace(SMALL, horizon=20_000, runs=10**6)


@cache
def plain_runs(policy=0):
    return [plain.play(SMALL, SMALL.policies[policy], run) for run in range(1, 101)]


def regrets(policy=0, round=200):
    return [steps[round - 1].regret for steps in plain_runs(policy)]


def mean_text(values):
    error = statistics.stdev(values) / len(values) ** 0.5
    decimals = 2 if error < 0.095 else 1
    return f"{statistics.mean(values):.{decimals}f} ± {error:.{decimals}f}"


def test_one_control_turns_this_run_into_many_and_back(launch):
    user = launch(replace(SMALL, runs=1))
    user.press("End")
    click(user.window.regret.controls.many_runs)
    user.choose("runs", "100 runs")
    user.press("Shift+X", "E")
    said, ordered = user.read(user.chart), sorted(regrets())
    for expected in (
        "Mean regret of 100 runs, after 200 rounds",
        mean_text(regrets(0)),
        mean_text(regrets(1)),
        f"{brief(ordered[9])} to {brief(ordered[89])}",
        "95% quantile",
        brief(ordered[94]),
        "no run crossed",
    ):
        assert expected in said
    assert user.has_colour_near(user.chart, 200, statistics.mean(regrets(1)), LIGHT.policy(1), -1)
    user.press("M")
    assert "Regret after 200 rounds" in user.read(user.chart)
    user.press("Ctrl+Z")
    assert "of 100 runs" in user.read(user.chart)


def test_any_number_of_runs_can_be_typed_and_is_saved(launch, tmp_path):
    user = launch(SMALL)

    def fill(dialog):
        type_text("37")
        click(dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok))

    with dialogs(fill):
        user.choose("runs", "Another number…")
    user.press("End")
    assert mean_text(regrets()[:37]) in user.read(user.chart)
    with dialogs(pick(tmp_path / "a.toml")):
        press("Ctrl+S")
    assert "of 37 runs" in (again := launch(path=tmp_path / "a.toml")).read(again.chart)


def test_hovering_reads_another_round(launch):
    user = launch(SMALL)
    user.press("E")
    user.hover(user.chart, user.point(user.chart, 50, 5))
    assert "after 50 rounds" in user.read(user.chart)
    assert mean_text(regrets(round=50)) in user.read(user.chart)


def test_the_share_that_crossed_a_bound_is_given_beside_it(launch):
    """Noisy Gaussians break Hoeffding's assumption, and some runs then stick to the worse arm."""
    scenario = replace(alone(UcbHoeffding(), gaussians(1, 0, sd=3), 200), runs=100)
    user = launch(scenario)
    bounds = user.window.regret.bounds
    click(bounds.others_button)
    user.settle()
    click(bounds.others.ticks["slides-gap"])
    user.settle()
    click(bounds.rows["slides-gap"].unfold)
    limit = 1 + 2 * 9.680344  # Δ + 2 ln(2KT/δ) / Δ
    finals = [plain.play(scenario, UcbHoeffding(), run)[-1].regret for run in range(1, 101)]
    count = sum(regret > limit for regret in finals)
    assert 0 < count < 100
    assert f"crossed by {count} of 100 runs" in bounds.card.claim.text()
    assert f"{count}% crossed, does not apply" in user.read(user.chart)


def test_the_worst_and_the_median_run_open_in_the_arms_view(launch):
    user, finals = launch(SMALL), regrets()
    click(user.window.regret.controls.options_button)
    for key, wanted in (("worst", max(finals)), ("median", sorted(finals)[49])):
        click(user.window.regret.controls.buttons[key])
        user.settle()
        run = user.arms.snapshot.run.number
        assert finals[run - 1] == pytest.approx(wanted)
        assert user.arms.snapshot.trace.arms.tolist() == [s.arm for s in plain_runs()[run - 1]]
        assert f"of 200, run {run}" in user.read(user.arms)
        assert f"Run {run}, the {key}" in user.read(user.chart)
    user.enter(user.window.regret.controls.run, "12")
    assert user.arms.snapshot.run.number == 12
    user.press("Shift+M")
    assert user.arms.snapshot.run.number == 1


def test_a_click_on_a_bar_opens_its_runs_one_after_another(launch):
    user, finals = launch(SMALL), regrets()
    user.choose("contents", "Final regret")
    user.press("E")
    assert not user.arms.isVisible()
    _, *bars = user.chart.drawing.chart.table()
    _, low, high, count = max(bars, key=lambda bar: bar[-1])
    user.hover(user.chart, user.point(user.chart, (low + high) / 2, 1))
    assert f": {sum(low <= regret < high for regret in finals)} runs" in user.read(user.chart)
    opened = set()
    for _ in range(3):
        user.click_at(user.chart, (low + high) / 2, count / 3)
        assert user.arms.isVisible()
        opened.add(user.arms.snapshot.run.number)
    assert len(opened) == 3
    assert all(low <= finals[run - 1] < high for run in opened)


def test_a_drag_on_the_histogram_opens_nothing(launch):
    user = launch(SMALL)
    user.choose("contents", "Final regret")
    middle = statistics.median(regrets())
    user.drag(user.chart, user.point(user.chart, middle, 2), user.point(user.chart, middle, 9))
    assert user.arms.snapshot.run.number == 1


def test_the_best_arms_share_and_the_decomposition(launch):
    user = launch(SMALL)
    pulls = [
        statistics.mean(sum(step.arm == arm for step in steps) for steps in plain_runs())
        for arm in (1, 2, 3)
    ]
    user.choose("contents", "Best-arm share")
    assert f"{pulls[1] / 2:.1f}".removesuffix(".0") + "%" in user.texts(user.chart)
    user.choose("contents", "Pulls per arm")
    click(user.window.regret.controls.curve_options.all_policies)
    user.settle()
    said = user.read(user.chart)
    assert f"{brief(pulls[0])} × 0.7" in said
    assert f"{brief(pulls[2])} × 0.4 = {brief(0.4 * pulls[2])}" in said
    assert user.colour(user.chart, 1, pulls[1] / 2) == LIGHT.arm(1)


def test_hidden_means_hide_the_experiment_too(launch):
    user = launch(SMALL)
    user.press("H", "W")
    assert user.read(user.chart) == "Regret is hidden with the true means"
    assert user.arms.snapshot.run.number == 1


@pytest.mark.usefixtures("repainting")
def test_every_chart_and_scale_can_be_chosen_hovered_and_fitted(launch):
    user = launch(replace(alone(UcbHoeffding(), coins(0.5, 0.5), 50), runs=20))
    for key in charts_needing(ChartData.COMPARISON):
        if not CHARTS[key].suits(user.scenario):  # The box then leaves it out.
            continue
        user.choose("contents", CHARTS[key].name)
        for scale in CHARTS[key].scales:
            user.choose("scales", SCALES[scale].title)
            chart = user.chart.drawing.chart
            assert (chart.key, chart.scale_in(chart.view)) == (key, scale)
            assert scale == "auto" or chart.scale == SCALES[scale]
        user.hover(user.chart, user.chart.places.axes.rect.center().toPoint())
        user.press("F")
        assert all(0 < span.length < float("inf") for span in user.chart.shown_frame)
        assert not any("nan" in text or "inf" in text for text in user.texts(user.chart))


@pytest.fixture
def waiting(launch, new_windows, monkeypatch):
    """A lecturer who has the first results of an experiment that would take half an hour."""
    monkeypatch.setattr(schedule, "_NEWS_INTERVAL_S", 0.02)
    user = launch(replace(ENDLESS, runs=1))
    user.patient = False
    user.session.edit("runs", ENDLESS)
    user.wait_to_read(user.chart, "of 1,000,000 runs")
    return user


def runs_shown(user):
    return min(summary.runs for summary in user.chart.snapshot.result.value)


@pytest.mark.usefixtures("repainting")
def test_results_sharpen_during_playback_and_stay_when_stopped(waiting, qtbot):
    user, bar, first = waiting, waiting.window.regret.bar, runs_shown(waiting)
    user.press("+", "+", "+", "Space")
    qtbot.waitUntil(lambda: runs_shown(user) > first and user.cursor[0] > 10_001, timeout=60_000)
    qtbot.waitUntil(bar.stop.isVisible)
    click(bar.stop)
    stopped = runs_shown(user)
    qtbot.wait(300)
    assert f"of {stopped:,} of 1,000,000 runs" in user.read(user.chart)
    assert bar.resume.isVisible()
    user.press("W")
    assert user.arms.snapshot.run.number == user.chart.snapshot.result.value[0].worst_run
    counts = []
    user.session.shown.connect(lambda *_: counts.append(runs_shown(user)))
    click(bar.resume)
    qtbot.waitUntil(lambda: len(counts) > 3, timeout=60_000)
    assert min(counts) >= stopped


def test_the_export_dialog_follows_a_running_experiment_and_says_if_a_worker_dies(waiting, qtbot):
    def watch(dialog):
        first = dialog.preview.pixmap().toImage()
        assert "unfinished" in dialog.caution.text()
        qtbot.waitUntil(lambda: dialog.preview.pixmap().toImage() != first, timeout=60_000)
        multiprocessing.active_children()[0].kill()
        qtbot.waitUntil(lambda: "worker process ended" in dialog.caution.text(), timeout=60_000)
        dialog.reject()

    with dialogs(watch):
        press("Ctrl+E")


def test_a_dead_worker_is_replaced_an_edit_drops_stale_work_and_closing_ends_the_workers(waiting):
    user = waiting
    multiprocessing.active_children()[0].kill()
    user.wait_to_read(user.chart, "worker process ended")
    click(user.window.regret.bar.resume)
    user.wait_to_read(user.chart, "of 1,000,000 runs")

    user.qtbot.waitUntil(lambda: bool(multiprocessing.active_children()), timeout=60_000)
    user.enter(user.field("horizon"), "200")
    user.choose("runs", "100 runs")
    user.patient = True
    assert mean_text(regrets()) in user.read(user.chart)
    user.patient = False
    user.press("Ctrl+Z", "Ctrl+Z")
    user.window.documents.may_discard = lambda: True
    press("Ctrl+Q")
    assert multiprocessing.active_children() == []


def test_a_small_experiment_starts_no_process(launch, new_windows):
    launch(SMALL)
    assert multiprocessing.active_children() == []
