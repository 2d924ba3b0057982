"""The proofs' measurements against the plain loop, and against exact values."""

import csv
import io
from dataclasses import replace
from itertools import accumulate
from math import exp, inf, log, pi, sqrt
from statistics import mean, stdev

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.experiments import schedule
from bandit_explorer.presentation.charts.proofs.coverage import Coverage
from bandit_explorer.presentation.charts.proofs.reward_tape import RewardTape
from bandit_explorer.presentation.charts.registry import chart_of, overlay_of
from tests.oracles import plain
from tests.support.samples import COURSE_EXAMPLE, alone, coins, csv_of, gaussians, shown

RECKLESS = replace(alone(be.UcbHoeffding(0.99, "none"), coins(0.3, 0.6, 0.5), 30, 3), runs=400)
TIMID = replace(alone(be.UcbAnytime(sigma=0.4), gaussians(0, 0.5, 0.2), 60, 3), runs=40)


def table(snapshot):
    text = csv_of(snapshot, snapshot.view.chart).decode()
    return list(csv.DictReader(io.StringIO(text)))


def column(rows, key):
    return [float(row[key] or "nan") for row in rows]


def after_each_round(scenario, run):
    """For each round, each arm's pulls and the error of its estimate."""
    for step in plain.play(scenario, scenario.policies[0], run):
        step.pulls[step.arm - 1] += 1
        step.totals[step.arm - 1] += step.reward
        parts = zip(step.pulls, step.totals, scenario.arms, strict=True)
        yield [(n, total / n - arm.mean if n else 0) for n, total, arm in parts]


def cells(scenario, run, arm, count):
    draws = (plain.uniform(scenario.seed, run, plain.REWARDS, arm + 1, n + 1) for n in range(count))
    return [plain.reward(scenario.arms[arm], u) for u in draws]


def running_means(rewards):
    return [total / n for n, total in enumerate(accumulate(rewards), 1)]


def test_each_interval_is_measured_in_its_own_event():
    def missed(arms, events):
        return any(n and abs(e) > sqrt(log(2 * events / 0.99) / (2 * n)) for n, e in arms)

    runs = [list(after_each_round(RECKLESS, run)) for run in range(1, 401)]
    snapshot = shown(RECKLESS, "coverage", arm=1)
    rows = table(snapshot)
    for t in (1, 7, 30):
        events = [
            [missed([run[t - 1][1]], 1) for run in runs],
            [missed([run[t - 1][1]], t) for run in runs],
            [missed([arms[1] for arms in run[:t]], 30) for run in runs],
            [any(missed(arms, 90) for arms in run[:t]) for run in runs],
        ]
        coverage, (pulls, errors) = (
            Coverage(snapshot.at(Cursor(t))),
            np.array(runs)[:80, t - 1, 1].T,
        )
        assert coverage.estimates[pulls > 0] == approx(0.6 + errors[pulls > 0])
        for own, flags, size in zip(coverage.columns, events, (1, t, 30, 90), strict=True):
            assert (own.share, own.missed.tolist()) == (mean(flags), flags[:80])
            widths = [sqrt(log(2 * size / 0.99) / (2 * n)) if n else inf for n in pulls]
            assert own.widths == approx(widths)
        rates = column([row for row in rows if row["round"] == str(t)], "miss_rate")
        assert rates == [mean(flags) for flags in events]
    assert min(rates[0], *rates[2:]) > 0


def test_bias_is_the_mean_estimate_of_the_runs_that_have_one():
    scenario = replace(RECKLESS, runs=30)
    runs = np.array([list(after_each_round(scenario, run)) for run in range(1, 31)])
    rows = table(shown(scenario, "bias"))
    assert (rows[1]["Arm 3"], column(rows, "round t")) == ("", list(range(1, 31)))
    for k, arm in enumerate(scenario.arms):
        errors = runs[:, 2:, k, 1]
        assert column(rows[2:], f"Arm {k + 1}") == approx(arm.mean + errors.mean(axis=0))
        assert column(rows[2:], f"Arm {k + 1}, s.e.") == approx(stats.sem(errors), abs=1e-9)


@pytest.mark.parametrize("run", [1, 2, 3, 4])
def test_the_ledger_and_each_rounds_inequalities(run):
    level, means = log(2 / 0.99), [0.3, 0.6, 0.5]
    snapshot = shown(RECKLESS, "ledger", run=run)
    widths, failures = [], []
    for t, step in enumerate(plain.play(RECKLESS, RECKLESS.policies[0], run), 1):
        k, now = step.arm - 1, snapshot.at(Cursor(t))
        widths.append(sqrt(2 * level / step.pulls[k]) if step.pulls[k] else 1)
        arms = zip(step.pulls, step.totals, means, strict=True)
        if any(n and abs(s / n - m) > sqrt(level / 2 / n) for n, s, m in arms):
            failures.append(t)
        if t <= 3:
            assert overlay_of(now).chain is None
            continue
        terms = [top - means[k] for top in (0.6, step.indices[1], step.indices[k])] + widths[-1:]
        holds = [step.indices[1] >= 0.6, True, terms[2] <= terms[3]]
        assert (list(overlay_of(now).chain.terms), overlay_of(now).chain.holds) == (
            approx(terms),
            holds,
        )
        assert ("fails" in overlay_of(now).sentence) == (not all(holds))
        assert overlay_of(now).formula.latex.count(r"\gt") == holds.count(False)
        assert overlay_of(snapshot.at(Cursor(t, Phase.COMPARE))).chain is None
    assert column(table(snapshot), "Summed widths") == approx(list(accumulate(widths)))
    assert chart_of(snapshot).failures.tolist() == failures


def test_the_course_examples_ledger_is_a_chain_in_every_round():
    rows = table(shown(scenario := be.load(COURSE_EXAMPLE), "ledger"))
    keys = ("Regret", "Summed widths", "2√(2KtL)", "2K√(2tL)")
    lines = np.array([column(rows, key) for key in keys])
    assert (np.diff(lines, axis=0) >= 0).all()
    assert lines[2:, -1].round().tolist() == [530, 918]
    steps = plain.play(scenario, scenario.policies[0])
    widths = [sqrt(2 * log(120_000) / step.pulls[step.arm - 1]) for step in steps[3:]]
    assert lines[:2, -1] == approx([steps[-1].regret, 3 + sum(widths)])


@pytest.mark.parametrize(("arm", "gap"), [(0, 0.5), (2, 0.3)])
def test_the_two_counts(arm, gap):
    runs = [plain.play(TIMID, TIMID.policies[0], run) for run in range(1, 41)]
    snapshot = shown(TIMID, "counts", arm=arm)
    for t in (2, 10, 60):
        rows = table(snapshot.at(Cursor(t, Phase.UPDATE)))
        epsilons, one, two = (np.array(column(rows, k)) for k in ("ε", "Count 1", "Count 2"))
        assert epsilons == approx(gap * np.arange(1, 50) / 50)
        best = [step.indices[1] for run in runs for step in run[3:t]]  # once indices decide
        own = [step.indices[arm] for run in runs for step in run[:t] if step.arm == arm + 1]
        assert one == approx([sum(index <= 0.5 - e for index in best) / 40 for e in epsilons])
        assert two == approx([sum(index >= 0.5 - e for index in own) / 40 for e in epsilons])
        assert column(rows, "Mean pulls") == approx([len(own) / 40] * 49)
        assert (one + two >= len(own) / 40 - 1e-9).all()
        a = log(1 + t * log(t) ** 2)
        lemma = 1 + 2 * 0.16 * (a + sqrt(pi * a) + 1) / (gap - epsilons) ** 2
        assert column(rows, "Lemma 8.1") == approx(lemma)
        assert column(rows, "Both bounds") == approx(lemma + 5 * 0.16 / epsilons**2)
    assert one.min() > 0


def test_the_line_on_the_arms_counts_what_the_chart_counts():
    scenario = replace(TIMID, arms=gaussians(0.5, 0, 0.2), runs=8)
    snapshots = [shown(scenario, "counts", run=run, epsilon=0.06) for run in range(1, 9)]
    lines = [overlay_of(p.at(Cursor(t))) for p in snapshots for t in range(1, 61)]
    row = table(snapshots[0])[9]
    assert {(line.level, line.arm) for line in lines} == {(0.44, 2)}
    assert sum(line.second for line in lines) / 8 == float(row["Count 2"])
    assert sum(line.first for line in lines) / 8 == float(row["Count 1"])


def test_the_least_bound_is_the_published_theorems():
    scenario = replace(alone(be.UcbAnytime(), gaussians(0.5, 0)), runs=2)
    ring = chart_of(shown(scenario, "counts")).unlisted[0]
    a, epsilons = log(1 + 1000 * log(1000) ** 2), np.arange(1, 50_000) / 10**5
    bound = 1 + 5 / epsilons**2 + 2 * (a + sqrt(pi * a) + 1) / (0.5 - epsilons) ** 2
    assert ring.x[0] == approx(epsilons[bound.argmin()], abs=1e-5)
    assert 0.5 * ring.y[0] == approx(248.5076)


@pytest.mark.parametrize("chart", ["counts", "kappa"])
def test_bounds_are_disowned_when_sigma_is_too_small(chart):
    for sigma in (0.4, 1):
        diagram = chart_of(shown(TIMID.with_policy(0, be.UcbAnytime(sigma=sigma)), chart))
        limits = [curve for curve in diagram.curves if curve.role == "limit"]
        assert {"does not apply" in curve.remark(None) for curve in limits} == {sigma < 1}


def test_the_tail_counts_a_mean_that_is_exactly_epsilon_too_high():
    scenario = replace(RECKLESS, runs=200)
    rows = table(shown(scenario, "tail", arm=2, epsilon=0.2))
    sums = np.array([cells(scenario, run, 2, len(rows)) for run in range(1, 201)]).cumsum(axis=1)
    samples = np.arange(1, len(rows) + 1)
    assert column(rows, "Measured") == approx((10 * sums >= 7 * samples).mean(axis=0))
    assert column(rows, "Subgaussian bound") == approx([exp(-2 * n * 0.04) for n in samples])


def test_kappa():
    scenario = TIMID.with_policy(0, be.UcbAnytime("exp(2)", 1.5))
    kappas = []
    for run in range(1, 41):
        means = enumerate(running_means(cells(scenario, run, 1, 60)), 1)
        kappas.append(sum(m - 0.5 + 1.5 * sqrt(4 / n) >= 0.8 for n, m in means))
    last = table(shown(scenario, "kappa", arm=1, epsilon=0.8))[-1]
    bound = 1 + 2 * 1.5**2 * (3 + sqrt(2 * pi)) / 0.64
    expected = [60, mean(kappas), stdev(kappas) / sqrt(40), bound, 4 * 1.5**2 / 0.64]
    assert [*map(float, last.values())] == approx(expected)


@pytest.mark.parametrize(
    ("text", "f", "start"),
    [
        ("1 + t*log(t)^2", lambda t: 1 + t * log(t) ** 2, 1),
        ("t*log(t)^0.5", lambda t: t * sqrt(log(t)), 2),
        ("t - 2", lambda t: t - 2, 3),
    ],
)
def test_the_sum_of_reciprocals_starts_where_f_is_positive(text, f, start):
    rows = table(shown(alone(be.UcbAnytime(text), gaussians(3, 0), 70_000), "sum-f"))
    sums = [0] * start + list(accumulate(1 / f(t) for t in range(start, 70_001)))
    assert column(rows, f"f = {text}") == approx([sums[int(t)] for t in column(rows, "round t")])
    assert ("5/2" in rows[0]) == (start == 1)


def test_the_tape_sheet():
    snapshot = shown(RECKLESS, "tape", run=2).at(Cursor(12))
    rows, pulls = table(snapshot), plain.play(RECKLESS, RECKLESS.policies[0], 2)[11].pulls
    widths = np.sqrt(log(60 / 0.99) / (2 * np.arange(1, 31)))
    for k, strip in enumerate(RewardTape(snapshot).strips):
        own, rewards = [row for row in rows if row["arm"] == str(k + 1)], cells(RECKLESS, 2, k, 30)
        assert column(own, "reward") == rewards
        assert column(own, "running_mean") == strip.means.tolist() == running_means(rewards)
        assert [row["read"] for row in own] == ["true"] * pulls[k] + ["false"] * (30 - pulls[k])
        assert column(own, "band_upper") == approx(RECKLESS.arms[k].mean + widths)
        assert column(own, "band_lower") == approx(RECKLESS.arms[k].mean - strip.widths)
    assert len(rows) == 90


@pytest.mark.parametrize("chart", ["coverage", "bias", "counts"])
def test_how_runs_are_cut_into_batches_changes_nothing(monkeypatch, chart):
    scenario = replace(TIMID, runs=100)
    whole = shown(scenario, chart).result.value
    monkeypatch.setattr(schedule, "_MOST_ROWS", 7)
    cut = shown(scenario, chart).result.value
    assert cut.runs == whole.runs == 100
    np.testing.assert_allclose(cut.sums, whole.sums, rtol=1e-12 if chart == "bias" else 0)
    np.testing.assert_array_equal(cut.first, whole.first)
