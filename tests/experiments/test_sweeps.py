"""What a sweep varies, what it finds, and how it is saved."""

from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.experiments.sweep_parameters import sweep_parameters, usual_gaps, usual_sweep
from bandit_explorer.experiments.sweeps import SweepPlan
from bandit_explorer.io.documents.scenario_file import to_toml
from tests.support.samples import DATA, EVERY_KIND, alone, coins, from_toml, gaussians, one_armed

BASE = be.Scenario(
    arms=[be.Bernoulli(0.25), be.Gaussian(0.75, 2), be.TwoPoint(-1, 1, 0.5)],
    policies=[be.UcbHoeffding(), be.ExploreThenCommit()],
    horizon=40,
)


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        ("horizon", 1e2, replace(BASE, horizon=100)),
        (" Horizon ", 7, replace(BASE, horizon=7)),
        ("arms.1.mean", 1, BASE.with_arm(0, be.Bernoulli(1))),
        ("arms.2.sd", 0, BASE.with_arm(1, be.Gaussian(0.75, 0))),
        ("arms.3.p", 0.1, BASE.with_arm(2, be.TwoPoint(-1, 1, 0.1))),
        ("arms.3.mean", 0.5, BASE.with_arm(2, be.TwoPoint(-1, 1, 0.75))),
        ("policies.1.delta", 0.5, BASE.with_policy(0, be.UcbHoeffding(0.5))),
        ("policies.2.pulls", 3, BASE.with_policy(1, be.ExploreThenCommit(3))),
        ("gap", 0.25, replace(BASE, arms=[*coins(0.5), BASE.arms[1], be.TwoPoint(-1, 1, 0.75)])),
    ],
)
def test_a_path_changes_one_number_and_a_point_opens_that_scenario(path, value, expected):
    result = be.sweep(BASE, path, [value], 5)
    assert replace(result.opened(0, 0), sweep=None) == replace(expected, runs=5)
    summaries = be.compare(expected, 5)
    assert result.regret_mean.tolist() == [[summary.regret_mean for summary in summaries]]
    assert result.regret_se.tolist() == [[summary.regret_se for summary in summaries]]


@pytest.mark.parametrize(
    "values", [np.linspace(10, 30, 3), np.arange(10, 31, 10), range(10, 31, 10), (10, 20, 30)]
)
def test_values_may_be_any_sequence_of_numbers(values):
    result = be.sweep(alone(be.Greedy(), coins(0, 1)), "horizon", values, 2)
    assert result.values.tolist() == [10, 20, 30]


def test_values_keep_their_order_and_their_repeats():
    result = be.sweep(alone(be.Greedy(), gaussians(1, 0, sd=0), 9), "gap", [3, 1, 3, 0], 2)
    assert result.regret_mean.ravel().tolist() == [3, 1, 3, 0]


@pytest.mark.parametrize(
    ("vary", "settings", "values"),
    [
        ("gap", {"start": 0, "stop": 0.7, "points": 8}, [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]),
        ("arms.2.mean", {"start": 0.2, "stop": -0.1, "points": 4}, [0.2, 0.1, 0, -0.1]),
        ("horizon", {"start": 1, "stop": 100, "points": 5, "spacing": "log"}, [1, 3, 10, 32, 100]),
        ("horizon", {"start": 1, "stop": 3, "points": 9}, [1, 2, 3]),
    ],
)
def test_a_range_has_the_values_that_a_person_would_type(vary, settings, values):
    assert (
        be.sweep(replace(BASE, sweep=be.Sweep(vary=vary, runs=1, **settings))).values.tolist()
        == values
    )


def test_each_policy_gets_its_own_worst_gap_at_each_horizon():
    gaps, horizons = [0.05, 0.3, 1, 2], [20, 300]
    policies = [be.Uniform(), be.UcbAnytime()]
    scenario = be.Scenario(arms=gaussians(0, -1), policies=policies, horizon=1)
    result = be.sweep(scenario, "horizon", horizons, 40, worst_gaps=gaps)
    for point, horizon in enumerate(horizons):
        cases = [replace(scenario, arms=gaussians(0, -gap), horizon=horizon) for gap in gaps]
        means = np.array([[s.regret_mean for s in be.compare(case, 40)] for case in cases])
        assert result.regret_mean[point].tolist() == means.max(axis=0).tolist()
        assert result.worst_gaps[point].tolist() == [gaps[k] for k in means.argmax(axis=0)]
        assert result.opened(point, 1).environment == cases[means[:, 1].argmax()].environment
    assert result.worst_gaps[1].tolist() == [2, 0.3]


def test_the_slopes_of_the_worst_case_are_one_two_thirds_and_a_half():
    policies = [be.Uniform(), be.ExploreThenCommit(), be.Moss(0.5)]
    scenario = be.Scenario(arms=coins(0.5, 0.4), policies=policies, horizon=1)
    gaps = [0.02, 0.04, 0.08, 0.16, 0.3, 0.5]
    result = be.sweep(scenario, "horizon", [200, 800, 3200], 100, worst_gaps=gaps, workers=1)
    fitted = np.polyfit(np.log(result.values), np.log(result.regret_mean), 1)[0]
    assert result.slopes == pytest.approx(fitted)
    assert result.slopes[:2] == pytest.approx([1, 2 / 3], abs=0.02)
    assert result.slopes[2] == pytest.approx(1 / 2, abs=0.1)  # a grid of gaps, and short horizons


def test_a_slope_leaves_out_what_has_no_logarithm():
    scenario = alone(be.Greedy(), gaussians(1, 0, sd=0), 9)
    assert be.sweep(scenario, "gap", [0, 1, 4], 1).slopes == pytest.approx([1])
    assert np.isnan(be.sweep(scenario, "gap", [0, 2, 2], 1).slopes).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "^vary: is missing"),
        ({"vary": "gap"}, "^values: are missing"),
        ({"vary": "gap", "values": []}, "is missing; give values"),
        ({"vary": "gap", "values": "0.1"}, "^values: must be a list"),
        ({"vary": "gap", "values": [np.nan]}, "^values: must be"),
        ({"vary": "gap", "values": [-0.1]}, "^values: -0.1 does not work"),
        ({"vary": "gap", "values": [0.8]}, "at most 0.75"),
        ({"vary": "gap", "values": [0.1], "worst_gaps": [0.1]}, "^worst_gaps: cannot be used"),
        ({"vary": "gap", "values": [0.1], "runs": 10**6 + 1}, "^runs: .* 1,000,000"),
        ({"vary": "gap", "values": [0.1], "workers": 0}, "^workers: "),
        ({"vary": "gap", "values": [0.1] * 1001}, "limit of 1,000"),
        ({"vary": "horizon", "values": [9] * 501, "worst_gaps": [0.1, 0.2]}, "1,002 sweep points"),
        ({"vary": "horizon", "values": [9], "worst_gaps": [2]}, "^worst_gaps: .* at most 0.75"),
        ({"vary": "horizon", "values": [1.5]}, "1.5 does not work: .* whole number"),
        ({"vary": "horizon", "values": [10**7 + 1]}, "10,000,000"),
        ({"vary": "arms.4.mean", "values": [0]}, "^vary: 'arms.4.mean' is no number"),
        ({"vary": "arms.1.p", "values": [0]}, "arms.1.mean"),
        ({"vary": "policies.1.union", "values": [0]}, "policies.1.delta"),
        ({"vary": "policies.1.delta", "values": [0]}, "policies.1.delta: must be above 0"),
    ],
)
def test_an_impossible_sweep_is_refused(arguments, message):
    with pytest.raises(be.BanditError, match=message):
        be.sweep(BASE, **arguments)


def test_a_point_at_which_a_policy_cannot_run_is_refused():
    with pytest.raises(be.BanditError, match=r"1 does not work: policies\.1: .* a constant"):
        be.sweep(alone(be.OneArmedUcb(), one_armed(0.4)), "arms.2.sd", [0, 1])


def test_what_is_not_given_comes_from_the_saved_sweep():
    saved = replace(BASE, sweep=be.Sweep(vary="horizon", start=5, stop=9, points=2, runs=3))
    for arguments, values, runs in [
        ({}, [5, 9], 3),
        ({"values": [7]}, [7], 3),
        ({"runs": 2}, [5, 9], 2),
    ]:
        result = be.sweep(saved, **arguments)
        assert (result.values.tolist(), result.standings[0][0].runs) == (values, runs)
    with pytest.raises(be.BanditError, match=r"^values: are missing"):
        be.sweep(saved, "gap")


@pytest.mark.parametrize(
    "scenario",
    [
        replace(be.load(DATA / "every-arm-kind.toml"), policies=EVERY_KIND[:14]),
        alone(be.Moss(), coins(0, 1), 1),
        alone(be.Thompson(), gaussians(5, 5, sd=0)),
        alone(be.Peeker(), gaussians(1e9, -1e9)),
        alone(be.UcbAnytime(), one_armed(0.4)),
    ],
    ids=["every kind", "one round", "constants", "extremes", "one-armed"],
)
def test_the_range_offered_for_a_number_can_be_run(scenario):
    refused = {}
    # The number of arms is offered only where they are alike.
    # Drift is offered once an arm has some, and a policy that is told the means refuses that.
    for path, each in sweep_parameters(scenario).items():
        if each.idle and (path == "arms" or "drift" in path):
            continue
        try:
            SweepPlan(replace(scenario, sweep=usual_sweep(scenario, path)))
        except be.BanditError as error:
            refused[path] = str(error)
    assert refused == {}
    assert SweepPlan(
        scenario.swept(vary="horizon", values=[9], worst_gaps=usual_gaps(scenario))
    ).specs


@pytest.mark.parametrize(
    "sweep",
    [
        None,
        be.Sweep(vary="arms.3.p", values=[0, 0.5], runs=30),
        be.Sweep(vary="gap", start=0, stop=0.5),
        be.Sweep(vary="horizon", start=10, stop=1e4, points=4, spacing="log", worst_gaps=[0.1]),
        be.Sweep(vary="arms.9.mean", values=[0]),  # an edit may leave a sweep behind
    ],
)
def test_experiment_settings_survive_their_file(sweep, tmp_path):
    scenario = replace(BASE, runs=250, sweep=sweep)
    be.save(scenario, tmp_path / "saved.toml")
    assert be.load(tmp_path / "saved.toml") == scenario


def test_a_typed_sweep_section_opens():
    text = "runs = 1e3\n" + to_toml(BASE) + '[sweep]\nVary = "Gap"\nvalues = [0, 0.5]\n'
    assert from_toml(text) == replace(BASE, runs=1000, sweep=be.Sweep(vary="gap", values=(0, 0.5)))


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("[sweep]\nvalues = [1]", "^sweep.vary: is missing"),
        ('[sweep]\nvary = "gap"\nvalue = [1]', "did you mean 'values'"),
        ('[sweep]\nvary = "gap"\nvalues = 1', "^sweep.values: must be a list"),
        ('[sweep]\nvary = "gap"\nstart = 0', "^sweep.stop: is missing"),
        ('[sweep]\nvary = "gap"\nvalues = [1]\nstop = 1', "keep one or the other"),
        ('[sweep]\nvary = "gap"\nstart = 0\nstop = 1\nspacing = "log"', "^sweep.start: .* above 0"),
        ('[[sweep]]\nvary = "gap"', "^sweep: must be one section"),
    ],
)
def test_a_faulty_sweep_section_names_its_field(section, message):
    with pytest.raises(be.BanditError, match=message):
        from_toml(to_toml(BASE) + section)
