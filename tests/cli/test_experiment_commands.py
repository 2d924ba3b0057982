"""`compare` and `sweep` print the numbers of the API."""

import csv
import io
from dataclasses import fields, replace

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from tests.support.samples import coins

SCENARIO = be.Scenario(
    arms=coins(0.3, 0.6, 0.5),
    policies=[be.UcbHoeffding(0.2), be.Thompson(name="TS")],
    horizon=120,
    seed=9,
    runs=30,
    sweep=be.Sweep(vary="gap", values=[0.1, 0.3], runs=8),
)
NAMES = ["ucb-hoeffding", "TS"]
COLUMNS = [field.name for field in fields(be.Standing) if not field.name.startswith("regret_sd")]


@pytest.fixture
def printed(tmp_path, monkeypatch, capsys):
    """Gives the rows that a command prints, once it has ended well and given no warning."""
    monkeypatch.chdir(tmp_path)

    def run(command, *options, scenario=SCENARIO):
        be.save(scenario, tmp_path / "race.toml")
        status = main([command, "race.toml", *options])
        out, errors = capsys.readouterr()
        assert (status, errors) == (0, "")
        return list(csv.reader(io.StringIO(out)))

    return run


def row(name, standing):
    return [name, *(repr(getattr(standing, column)) for column in COLUMNS)]


@pytest.mark.parametrize(
    ("options", "runs"), [([], 30), (["--runs", "1e2", "--workers", "2"], 100)]
)
def test_compare_prints_a_row_a_policy_at_full_precision(printed, options, runs):
    header, *rows = printed("compare", *options)
    assert header[:4] == ["policy", "runs", "regret_mean", "regret_se"]
    assert header[1:] == COLUMNS
    assert rows == list(map(row, NAMES, be.compare(SCENARIO, runs)))


def test_compare_saves_the_chart_of_the_numbers_that_it_prints(printed, tmp_path):
    _, *rows = printed("compare", "-o", "bars.csv", "--view", "histogram", "--policy", "2")
    comparison = be.compare(SCENARIO)
    be.save_figure(comparison, tmp_path / "expected.csv", view="histogram", policy=2)
    assert rows == list(map(row, NAMES, comparison))
    assert (tmp_path / "bars.csv").read_bytes() == (tmp_path / "expected.csv").read_bytes()


def test_a_single_run_has_an_empty_standard_error(printed):
    _, first, _ = printed("compare", "--runs", "1")
    assert first[1:4] == ["1", str(be.simulate(SCENARIO)[0].regret[-1]), ""]


@pytest.mark.parametrize(
    ("options", "vary", "values", "runs"),
    [
        ("", "gap", [0.1, 0.3], 8),
        ("--vary horizon --values 50,20 --runs 5", "horizon", [50, 20], 5),
        ("--vary horizon --range 1:100:3:log --runs 5", "horizon", [1, 10, 100], 5),
    ],
)
def test_sweep_prints_the_same_columns_after_the_value(printed, options, vary, values, runs):
    header, *rows = printed("sweep", *options.split())
    result = be.sweep(SCENARIO, vary, values, runs)
    assert header == ["value", "policy", *COLUMNS]
    assert rows == [
        [str(value), *each]
        for value, standings in zip(values, result.standings, strict=True)
        for each in map(row, NAMES, standings)
    ]


def test_sweep_takes_negative_values_and_reports_the_worst_gap(printed):
    policies = [be.UcbAnytime(), be.Thompson()]  # These do not assume rewards in [0, 1].
    scenario = replace(SCENARIO, arms=[be.Gaussian(0), be.Gaussian(1)], policies=policies)
    options = ["--vary", "arms.1.mean", "--values", "-1,2", "--worst-gaps", "0.1,1", "--runs", "5"]
    header, *rows = printed("sweep", *options, scenario=scenario)
    result = be.sweep(scenario, "arms.1.mean", [-1, 2], 5, worst_gaps=[0.1, 1])
    assert header[-3:] == ["worst_gap", "reward_mean", "reward_se"]
    assert [float(row[0]) for row in rows] == [-1, -1, 2, 2]
    assert [float(row[3]) for row in rows] == result.regret_mean.ravel().tolist()
    assert [float(row[-3]) for row in rows] == result.worst_gaps.ravel().tolist()
    assert [float(row[-2]) for row in rows] == result.reward_mean.ravel().tolist()


@pytest.mark.parametrize(
    ("flags", "expected"), [((), 30), (("--regret", "best-fixed"), 0)], ids=["usual", "flag"]
)
def test_the_flag_chooses_what_regret_is_measured_against(printed, flags, expected):
    """Taking turns earns 30 in 60 rounds, as does either arm; each round's best earns 60."""
    arms = [be.Bernoulli(1, changes=[(31, 0)]), be.Bernoulli(0, changes=[(31, 1)])]
    scenario = be.Scenario(arms=arms, policies=[be.ExploreThenCommit(30)], horizon=60)
    header, found = printed("compare", "--runs", "3", *flags, scenario=scenario)
    assert float(found[header.index("regret_mean")]) == expected
