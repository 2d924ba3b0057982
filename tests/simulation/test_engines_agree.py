"""What holds for every kind of policy: a run is the same however it comes to be played."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.experiments import schedule
from bandit_explorer.experiments.batch import Batch
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.measure import checkpoints
from bandit_explorer.experiments.regret import RegretMeasure
from bandit_explorer.experiments.runners import Runner
from bandit_explorer.experiments.workers import Workers
from bandit_explorer.io.documents.scenario_file import to_toml
from bandit_explorer.model.policies.registry import POLICY_KINDS
from bandit_explorer.simulation.batch_engine import BatchEngine
from tests.oracles.own_rules import FORMS, PRIORS
from tests.support.covering import covering
from tests.support.samples import (
    EVERY_KIND,
    SYMMETRIC,
    alone,
    coins,
    each,
    each_pair,
    from_toml,
    gaussians,
    suiting,
)

MIXED = [be.TwoPoint(-1, 2, 0.45), be.Bernoulli(0.6), be.Gaussian(0.5, 2), be.Beta(0.4, 5)]
COINS = coins(0.4, 0.6, 0.6)
SHARES = [be.Beta(0.4, 5), be.Bernoulli(0.5), be.TwoPoint(0.25, 0.75, 0.6)]
ARMS = {"coins": COINS, "mixed": MIXED}
# These have other code for coins than for other arms.
BY_KIND_OF_ARM = [p for p in EVERY_KIND if p.kind in ("thompson", "bayes-ucb", "kl-ucb", "imed")]
# Each has the arms, the key that is varied, the position of its arm, and the values.
SWEEPS = {
    "first mean": (coins(0.5, 0.5), "mean", 0, [0.1, 0.9]),
    "second mean": (coins(0.2, 0.5), "mean", 1, [0.1, 1]),
    "sd": ([be.Gaussian(0.4), be.Gaussian(0.6, 0)], "sd", 0, [0, 0.5, 3]),
}
AWKWARD = {
    "fewer rounds than arms": (coins(0.1, 0.9, 0.5, 0.3), 2),
    "one round": (gaussians(0, 1), 1),
    "equal means": (coins(0.5, 0.5, 0.5), 14),
    "a tiny gap": (coins(0.5, 0.5 + 1e-9), 14),
    "means 0 and 1": (coins(0, 1, 0, 1), 14),
    "nothing but 0": (coins(0, 0), 14),
    "constants in [0, 1]": (gaussians(0.1, 1, 0, sd=0), 14),
    "constants outside": (gaussians(-3, 7, 7, sd=0), 14),
    "huge rewards": (gaussians(-1e9, 1e9, sd=1e9), 14),
}
TINY_DELTA = [replace(p, delta=1e-320) for p in EVERY_KIND if "delta" in p.parameters()]


def assert_same(results, expected):
    """To the last bit, in every field that the expected ones have."""
    for result, other in zip(results, expected, strict=True):
        np.testing.assert_equal({key: getattr(result, key) for key in vars(other)}, vars(other))


def force_engine(monkeypatch, *, together):
    monkeypatch.setattr(Batch, "uses_batch_engine", together)


def test_every_kind_is_public_and_survives_its_file():
    assert len(POLICY_KINDS) == 30
    assert {policy.kind for policy in EVERY_KIND} == set(POLICY_KINDS) - {"python"}
    assert "PythonPolicy" in be.__all__
    for policy in EVERY_KIND + FORMS + PRIORS:
        scenario = alone(policy, suiting(policy, COINS))
        assert type(policy).__name__ in be.__all__
        assert from_toml(to_toml(scenario)) == scenario


@each_pair([*covering(EVERY_KIND + FORMS + PRIORS, ARMS), *product(BY_KIND_OF_ARM, ARMS)])
def test_a_run_is_the_same_alone_and_in_a_batch(policy, arms, monkeypatch):
    arms = SHARES if policy in PRIORS and arms == "mixed" else ARMS[arms]
    scenario, runs = alone(policy, suiting(policy, arms), 50, seed=11), range(4, 6)
    traces = [be.simulate(scenario, run=run)[0] for run in runs]
    choices = BatchEngine(policy, [scenario.environment], 11, runs).play(50)
    assert (choices.T + 1).tolist() == [trace.arms.tolist() for trace in traces]
    outcomes = []
    for together in (True, False):
        force_engine(monkeypatch, together=together)
        outcomes += Batch(
            policy, (scenario.environment,), 11, runs, RegretMeasure(detailed=True)
        ).play()
    np.testing.assert_equal(*outcomes)
    assert outcomes[0].regret.tolist() == [t.regret[checkpoints(50) - 1].tolist() for t in traces]


@each([p for p in EVERY_KIND if p.relative_cost > 1] + PRIORS)
def test_a_run_is_the_same_in_a_wide_batch(policy):
    """Some arithmetic takes another path once its arrays are large."""
    scenario = alone(policy, COINS, 40)
    choices = BatchEngine(policy, [scenario.environment], 0, range(1, 2501)).play(40)
    for run in (1, 1234, 2500):
        assert (choices[:, run - 1] + 1).tolist() == be.simulate(scenario, run=run)[0].arms.tolist()


@pytest.fixture(scope="module")
def races():
    """Every kind, in as few scenarios as hold them, each with its comparison in this thread."""
    scenarios = [
        be.Scenario(arms=COINS, policies=SYMMETRIC[:9], horizon=24, seed=3, runs=50),
        be.Scenario(arms=COINS, policies=SYMMETRIC[9:18], horizon=24, seed=3, runs=50),
        be.Scenario(arms=SHARES, policies=SYMMETRIC[18:] + PRIORS[1:4], horizon=24, runs=50),
        be.Scenario(
            arms=suiting(be.OneArmedUcb(), MIXED),
            policies=[be.OneArmedUcb(), be.Peeker(), be.FixedArm(), be.Thompson()],
            horizon=24,
            runs=50,
        ),
    ]
    assert {p.kind for s in scenarios for p in s.policies} == set(POLICY_KINDS) - {"python"}
    return [(scenario, be.compare(scenario, workers=1)) for scenario in scenarios]


def test_other_policies_change_no_result(races):
    for scenario, expected in races:
        singles = [be.compare(replace(scenario, policies=[p]))[0] for p in scenario.policies]
        assert_same(singles, expected)


def test_threads_change_no_result(races, monkeypatch):
    monkeypatch.setattr(schedule, "_LONE_BATCH_S", 1e-4)  # small jobs are shared out too
    for (scenario, expected), workers in covering(races, [2, 5]):
        monkeypatch.setattr(schedule, "_MOST_ROWS", 60 // workers + 7)
        with ThreadPoolExecutor(workers) as executor:
            assert_same(be.compare(scenario, workers=workers, executor=executor), expected)


def test_worker_processes_change_no_result(races, monkeypatch):
    monkeypatch.setattr(schedule, "_MOST_ROWS", 30)
    runner = Workers(2)
    try:
        for scenario, expected in races:
            found = schedule.run_specs(Comparison.specs(scenario), lambda seconds: runner)
            assert_same(Comparison.of(scenario, found), expected)
    finally:
        runner.close()


def test_early_news_is_of_the_first_runs_and_changes_no_result(races, monkeypatch):
    # Any job is then worth pilot batches, and every batch is worth news.
    monkeypatch.setattr(schedule, "_FIRST_NEWS_S", 0)
    monkeypatch.setattr(schedule, "_NEWS_INTERVAL_S", -1)
    monkeypatch.setattr(Batch, "seconds", property(lambda batch: batch.rows * 1e-3))
    force_engine(monkeypatch, together=True)
    for scenario, expected in races:
        news, specs = [], Comparison.specs(scenario)
        found = schedule.run_specs(specs, lambda seconds: Runner(), news=news.append)
        assert_same(Comparison.of(scenario, found), expected)
        for spec, whole in zip(specs, expected, strict=True):
            early = next(told[spec] for told in news if spec in told)
            assert early.runs < 50
            assert early.final_regret.tolist() == whole.final_regret[: early.runs].tolist()


@each_pair([*covering(EVERY_KIND, SWEEPS), *product(BY_KIND_OF_ARM, SWEEPS)])
def test_a_sweeps_point_is_that_scenarios_comparison(policy, arms, monkeypatch):
    arms, key, position, values = SWEEPS[arms]
    force_engine(monkeypatch, together=True)  # in which points share a batch
    scenario = alone(policy, suiting(policy, arms), 20)
    result = be.sweep(scenario, f"arms.{position + 1}.{key}", values, 12)
    for value, standings in zip(values, result.standings, strict=True):
        point = scenario.with_arm(position, replace(scenario.arms[position], **{key: value}))
        assert_same(be.compare(point, 12), standings)


def awkward_cases_for(policy):
    """Each kind meets every case. Its other forms each meet huge rewards and a few of the rest."""
    if policy not in FORMS:
        return list(AWKWARD)
    cases = list(AWKWARD)
    pairs = [*covering(FORMS, cases[:4]), *covering(FORMS, cases[4:-1])]
    return [*(case for form, case in pairs if form == policy), "huge rewards"]


@each(EVERY_KIND + TINY_DELTA + FORMS)
def test_awkward_input_gives_no_warning_and_no_nan(policy, monkeypatch):
    force_engine(monkeypatch, together=True)
    for case in awkward_cases_for(policy):
        arms, horizon = AWKWARD[case]
        scenario = alone(policy, suiting(policy, arms), horizon)
        (summary,), (trace,) = be.compare(scenario, 3), be.simulate(scenario)
        curves = [summary.mean_curve, summary.se_curve, *summary.quantile_curves.values()]
        assert np.isfinite(curves).all(), case
        assert summary.mean_pulls.sum() == pytest.approx(horizon), case
        assert summary.final_regret[0] == trace.regret[-1], case
        last = trace.at(horizon)
        has_index = policy.kind not in ("uniform", "greedy", "etc", "peeker", "fixed-arm")
        if policy.kind == "softmax" and policy.initial is None and horizon <= len(arms):
            has_index = False  # a forced pull is drawn by no chances
        assert not (has_index and np.isnan(last.indices).any()), case


@each(SYMMETRIC)
def test_the_place_of_the_best_arm_does_not_matter(policy):
    first, last = (be.compare(alone(policy, coins(*m), 60), 400)[0] for m in [(1, 0, 0), (0, 0, 1)])
    error = np.hypot(first.regret_se, last.regret_se)
    assert first.regret_mean == pytest.approx(last.regret_mean, abs=4 * error)


@pytest.mark.parametrize("mean", [0, 0.5])
@each(SYMMETRIC)
def test_equal_arms_get_equal_pulls(policy, mean):
    runs = BatchEngine(
        policy, [alone(policy, coins(*[mean] * 3), 40).environment], 0, range(1, 1001)
    )
    runs.play(40)
    lead = runs.pulls[:, 0] - runs.pulls[:, 2]
    # A queue is in order, as are arms that wait their turn to fade; the horizon cuts either short.
    assert abs(lead.mean()) <= 4 * lead.std() / np.sqrt(1000) + (policy.kind in ("dmed", "d-ucb"))
