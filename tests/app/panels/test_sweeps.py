"""Sweeps in the window, on arms whose regret can be worked out by hand."""

import csv
from dataclasses import replace

import pytest
from pypdf import PdfReader

from bandit_explorer import ExploreThenCommit, Greedy, Scenario, Sweep, load, sweep
from bandit_explorer.render.theme import LIGHT
from tests.app.export.test_dialog import export
from tests.support.lecturer import choose, click, dialogs, pick, press
from tests.support.samples import gaussians

# With constant arms, each pull of exploring costs the gap once, and nothing else costs anything.
CONSTANTS = Scenario(
    arms=gaussians(1, 0.5, sd=0), policies=[ExploreThenCommit(pulls=10), Greedy()], horizon=100
)


def field(user, key):
    return user.window.regret.sweep.form.fields[key]


def test_a_sweep_over_the_gap_is_one_key_away_and_edits_nothing(launch):
    user = launch(CONSTANTS)
    user.press("S")
    said = user.read(user.chart)
    assert all(text in said for text in ("gap Δ", "mean regret at T = 100", "worst 10 at 1"))
    assert user.has_colour_near(user.chart, 0.5, 5, LIGHT.policy(0))
    assert not user.arms.isVisible()
    assert not user.window.isWindowModified()
    user.press("S")
    assert user.arms.isVisible()


def test_any_field_can_be_swept_over_a_range_or_a_list(launch):
    user = launch(CONSTANTS)
    user.press("S")
    choose(field(user, "vary").box, "pulls n of Explore-then-commit")
    choose(field(user, "spacing").box, "Evenly spaced")
    for key, text in (("start", "2"), ("stop", "8"), ("points", "4")):
        user.enter(field(user, key), text)
    assert user.chart.snapshot.result.value.regret_mean.T.tolist() == [[1, 2, 3, 4], [0.5] * 4]
    choose(field(user, "spacing").box, "A list")
    assert field(user, "values").line.text() == "2  4  6  8"
    user.enter(field(user, "values"), "30, 6")
    assert "best at 6" in user.read(user.chart)
    user.hover(user.chart, user.point(user.chart, 6, 3))
    assert {"3", "0.5"} <= set(user.texts(user.chart))


def test_a_value_that_cannot_be_is_explained_and_undone(launch):
    user = launch(replace(CONSTANTS, sweep=Sweep(vary="arms.2.sd", values=[0, 1], runs=5)))
    user.press("S")
    user.enter(field(user, "values"), "1 -2")
    assert "The value -2 does not work: arms.2.sd: must be from 0" in user.read(user.chart)
    user.press("Ctrl+Z")
    assert "sd of Arm 2" in user.read(user.chart)


def test_a_sweep_follows_its_policy_and_goes_with_it(launch):
    policies = [Greedy(), *CONSTANTS.policies]
    saved = Sweep(vary="policies.2.pulls", values=[1, 2])
    user = launch(replace(CONSTANTS, policies=policies, sweep=saved))
    user.press("S")
    for axis in ("pulls n of Explore-then-commit", "gap Δ"):
        user.remove_policy(0)
        assert axis in user.texts(user.chart)


def test_a_sweep_of_something_absent_says_so(launch):
    user = launch(replace(CONSTANTS, sweep=Sweep(vary="arms.3.mean", values=[1, 2])))
    user.press("S")
    assert "'arms.3.mean' is no number of this scenario" in user.read(user.chart)
    choose(field(user, "vary").box, "gap Δ")
    assert "worst 10" in user.read(user.chart)


def test_a_horizon_sweep_retunes_takes_the_worst_gap_and_measures_slopes(launch):
    user = launch(replace(CONSTANTS, policies=[ExploreThenCommit(), Greedy()]))
    user.press("S")
    user.enter(field(user, "runs"), "2")
    choose(field(user, "vary").box, "horizon T")
    click(user.window.regret.sweep.worst)
    said = user.read(user.chart)
    # n = (T/2 × sqrt(ln(80)/2))^(2/3) is 18 at T = 100 and 380 at 10,000; the widest gap is 1.
    assert ("commit slope 0.66" in said, "greedy slope 0.00" in said) == (True, True)
    user.press("Shift+J")
    assert "380 slope 0.66, gap 1" in (said := user.read(user.chart))
    assert "1 slope 0.00, gap 1" in said
    assert user.has_colour_near(user.chart, 3, 1.9138, LIGHT.policy(0))  # 82 at T = 1,000


def test_a_click_on_a_point_opens_its_scenario_and_the_sweep_is_kept(launch):
    user = launch(CONSTANTS)
    user.press("S")
    user.click_at(user.chart, 0.8, 0.8)
    assert user.arms.isVisible()
    assert [arm.mean for arm in user.scenario.arms] == [1, 0.2]
    assert (user.scenario.runs, user.arms.snapshot.trace.policy) == (200, Greedy())
    assert "Mean regret of 200 runs" in user.read(user.chart)
    user.press("S")
    assert "worst 10" in user.read(user.chart)
    user.press("Ctrl+Z")
    assert user.scenario == CONSTANTS


def test_the_sweep_is_saved_and_its_figure_and_numbers_export(launch, tmp_path):
    user = launch(replace(CONSTANTS, arms=gaussians(1, 0.5)))
    user.press("S")
    user.enter(field(user, "points"), "3")
    with dialogs(pick(tmp_path / "a.toml")):
        press("Ctrl+S")
    expected = sweep(load(tmp_path / "a.toml"))
    assert expected.values.tolist() == [0, 1, 2]
    export(tmp_path / "numbers", format="CSV (numbers)")
    with (tmp_path / "numbers.csv").open() as file:
        means = [float(row["regret_mean"]) for row in csv.DictReader(file)]
    assert means == expected.regret_mean.ravel().tolist()
    export(tmp_path / "figure", format="PDF")
    text = PdfReader(tmp_path / "figure.pdf").pages[0].extract_text()
    assert all(word in " ".join(text.split()) for word in ("Sweep", "gap Δ", "Pure greedy"))


@pytest.mark.parametrize("values", [[0.5], [0, 0], [1e-9, 1e9]])
def test_degenerate_sweeps_draw_on_every_scale(launch, values):
    user = launch(replace(CONSTANTS, sweep=Sweep(vary="gap", values=values, runs=1)))
    user.press("S")
    for scale in ("Automatic scale", "Linear", "Log", "Log x", "Log–log"):
        user.choose("scales", scale)
        user.hover(user.chart, user.chart.places.axes.rect.center().toPoint())
        assert all(0 < span.length < float("inf") for span in user.chart.shown_frame)
        assert not any("nan" in text or "inf" in text for text in user.texts(user.chart))
