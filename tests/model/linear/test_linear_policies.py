"""The linear policies against a direct solve, on features, contexts, bare rows and plain arms."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import block_diag

import bandit_explorer as be
from bandit_explorer.simulation import state_checkpoints, trace
from bandit_explorer.simulation.batch_engine import BatchEngine
from tests.oracles.plain_linear import LinearPlayer, theta_of
from tests.support.contexts import FORMS, LINEAR, with_context
from tests.support.covering import covering
from tests.support.long_experiments import compare
from tests.support.samples import alone, each, each_pair, gaussians

RANDOM = np.random.default_rng(5)
POLICIES = [
    be.LinUcb(0.5, delta=0.2, sigma=0.4, norm=2),
    be.LinUcb(alpha=0.7),
    be.LinThompson(2, 0.6),
    be.LinGreedy(epsilon="1/sqrt(t)"),
]
FIFTY_FEATURES = be.Scenario(
    theta=RANDOM.normal(size=50) / 7,
    arms=[be.Gaussian(features=row) for row in RANDOM.normal(size=(30, 50)) / 7],
    policies=[be.LinUcb()],
    horizon=60,
)
FIFTY_COORDINATES = with_context(
    be.Context(rows=RANDOM.normal(size=(9, 50)) / 7),
    [be.Gaussian(weights=row) for row in RANDOM.normal(size=(2, 50))],
)
SCENARIOS = {
    "features": LINEAR,
    "circle": be.load("circle"),
    "drawn": FORMS["drawn"],
    "a table": FORMS["a table"],
    "three rows": FORMS["three rows"],
    "plain": alone(be.LinUcb(), gaussians(0.2, 0.5, -0.1)),
    "fifty features": FIFTY_FEATURES,
    "fifty coordinates": FIFTY_COORDINATES,
}


def with_policy(scenario, policy, horizon=60):
    return replace(scenario, policies=[policy], horizon=horizon)


def assert_is_the_fit(fit, expected):
    theta, matrix, radius, draw = expected
    np.testing.assert_allclose(fit.theta.ravel(), theta, atol=1e-10)
    np.testing.assert_allclose(block_diag(*fit.inverse), np.linalg.inv(matrix), atol=1e-10)
    assert fit.radius == pytest.approx(radius)
    if draw is None:
        assert fit.draw is None
    else:
        np.testing.assert_allclose(fit.draw.ravel(), draw, atol=1e-10)


@each_pair([*covering(POLICIES[:2], SCENARIOS), *covering(POLICIES[2:], SCENARIOS)])
def test_a_run_follows_the_definition_alone_and_in_a_batch(policy, arms, monkeypatch):
    monkeypatch.setattr(state_checkpoints, "_MOST_BYTES", 500)  # Most rounds must be replayed.
    scenario = with_policy(SCENARIOS[arms], policy, horizon=40)
    (played,) = be.simulate(scenario, run=2)
    player = LinearPlayer(scenario, policy, run=2).play()
    assert played.arms.tolist() == player.arms
    together = BatchEngine(policy, [scenario.environment], scenario.seed, range(1, 4)).play(40)
    assert (together[:, 1] + 1).tolist() == player.arms
    for round in (1, 2, 23, 40):
        np.testing.assert_allclose(played.at(round).indices, player.indices[round], atol=1e-10)
        fit = policy.linear_fit(played.stats_at(round, updated=False))
        assert_is_the_fit(fit, player.fits[round])


@pytest.mark.parametrize("name", ["circle", "three-lines", "three-audiences"])
def test_the_default_radius_takes_the_arms_own_noise_and_the_true_norm(name):
    scenario = with_policy(be.load(name), be.LinUcb())
    player = LinearPlayer(scenario, be.LinUcb()).play()
    np.testing.assert_allclose(be.simulate(scenario)[0].at(60).indices, player.indices[60])


@pytest.mark.parametrize("name", ["circle", "drawn"])
@each(POLICIES[::2])
def test_a_run_is_rounded_alike_in_a_wide_batch(policy, name):
    """Large arrays take other paths through the sums."""
    scenario = with_policy(SCENARIOS[name], policy, horizon=12)
    wide, narrow = (
        BatchEngine(policy, [scenario.environment], 0, runs)
        for runs in (range(1, 2001), range(2000, 2001))
    )
    assert wide.play(12)[:, -1].tolist() == narrow.play(12)[:, 0].tolist()
    np.testing.assert_array_equal(wide.state["columns"][-1], narrow.state["columns"][0])


@pytest.mark.parametrize("name", ["features", "drawn", "three rows"])
@pytest.mark.parametrize("room", [500, 4000])
def test_many_rounds_are_read_in_pieces_and_in_any_order(name, room, monkeypatch):
    monkeypatch.setattr(state_checkpoints, "_MOST_BYTES", room)
    monkeypatch.setattr(trace, "_MOST_STATE_BYTES", 3000)
    scenario = with_policy(SCENARIOS[name], POLICIES[0], horizon=100)
    (played,) = be.simulate(scenario)
    rounds = np.random.default_rng(0).integers(1, 101, 50)
    _, indices = played.read(played.estimates_and_indices, rounds, played.pulls_after(rounds - 1))
    expected = LinearPlayer(scenario, POLICIES[0]).play().indices
    np.testing.assert_allclose(indices, [expected[round] for round in rounds], atol=1e-10)


def test_arms_that_differ_only_by_rounding_share_the_first_pull():
    circle = be.load("circle")
    first = BatchEngine(be.LinUcb(), [circle.environment], 0, range(1, 1201)).play(1)[0]
    assert np.bincount(first, minlength=12).min() > 60  # Each expects 100, with an sd of 10.


@pytest.mark.parametrize("name", ["circle", "three-lines"])
def test_theta_stays_in_the_ellipse_as_often_as_promised(name):
    """It must leave in at most a share δ of runs; and in many, if the noise is understated."""
    scenario = replace(be.load(name), horizon=150)
    environment, runs = scenario.environment, 400

    def share_that_leave(policy):
        engine = BatchEngine(policy, [environment], 0, range(1, runs + 1))
        has_left = np.zeros(runs, bool)

        def look():
            columns = engine.state["columns"].swapaxes(2, 3)
            errors = columns[..., -1] - theta_of(scenario).reshape(columns.shape[1:3])
            whitened = np.linalg.solve(columns[..., :-1], errors[..., None])
            growth = engine.state["log_growth"]
            radius = policy.confident_radius(growth, *policy.problem(environment).known[1:])
            has_left[np.sqrt(np.square(whitened).sum(axis=(1, 2, 3))) > radius] = True

        engine.play(150, after_each=look)
        return has_left.mean()

    assert share_that_leave(be.LinUcb(0.1, delta=0.3)) <= 0.3
    assert share_that_leave(be.LinUcb(0.1, delta=0.3, sigma=environment.scale / 4)) > 0.5


@pytest.mark.parametrize(
    ("name", "policy", "runs", "mean", "error"),
    [
        ("circle", be.LinUcb(), 150, 61.2, 0.2),
        ("circle", be.LinUcb(alpha=1), 400, 39.7, 0.4),
        ("circle", be.LinThompson(), 200, 44.4, 0.4),
        ("three-lines", be.LinUcb(), 150, 37.27, 0.07),
        ("three-lines", be.LinUcb(alpha=1), 150, 12.25, 0.07),
        ("three-lines", be.LinThompson(), 200, 17.1, 0.3),
        ("three-lines", be.LinGreedy(epsilon=0.1), 200, 37.2, 0.3),
        ("three-audiences", be.Ucb1(), 100, 490.1, 0.4),
        ("three-audiences", be.Ucb1(per_context=True), 100, 129.3, 0.3),
    ],
)
def test_the_regret_is_that_of_an_independent_simulation(name, policy, runs, mean, error):
    """A lesson has just these runs of the three audiences."""
    (summary,) = compare(replace(be.load(name), policies=[policy]), runs)
    assert summary.regret_mean == pytest.approx(mean, abs=3 * np.hypot(error, summary.regret_se))


NOT_LINEAR = be.Scenario(
    arms=[be.Gaussian(mean, features=[1, x]) for x, mean in ((-1, 1), (0, 0), (1, 1))],
    policies=[be.LinUcb()],
    horizon=60,
)


@pytest.mark.parametrize(
    ("policy", "scenario", "warning"),
    [
        (be.LinUcb(), LINEAR, ""),
        (be.LinUcb(norm=0.56), LINEAR, ""),
        (be.LinUcb(norm=0.55), LINEAR, "assumes ‖θ‖ ≤ 0.55, but θ is longer"),
        (be.LinUcb(sigma=0.5), LINEAR, "assumes σ = 0.5, but the noisiest arm needs 1"),
        (be.LinUcb(alpha=1, sigma=0.5, norm=0), LINEAR, ""),
        (be.LinThompson(sigma=0.5), LINEAR, "assumes σ = 0.5"),
        (be.LinUcb(), NOT_LINEAR, "assumes that the means are linear in the features"),
        (be.LinThompson(), FORMS["a table"], "assumes that the means are linear in the context"),
        (be.LinGreedy(), be.load("switch"), "assumes that θ never changes"),
    ],
)
def test_a_broken_assumption_is_named(policy, scenario, warning):
    said = policy.warning(scenario.environment)
    assert said.startswith(warning)
    assert bool(said) == bool(warning)


def test_where_the_means_are_not_linear_the_norm_is_that_of_the_best_fit():
    automatic = be.LinUcb().automatic_values(NOT_LINEAR.environment)
    assert automatic["norm"] == pytest.approx(2 / 3)  # The fit is level, at the average mean.


def test_a_policy_is_not_told_theta():
    other = replace(LINEAR, theta=[0.25, 0.125])
    for policy in POLICIES:
        assert policy.problem(LINEAR.environment) == policy.problem(other.environment)


def test_a_state_past_the_limit_is_refused():
    context = be.Context(draw=["uniform(-1, 1)"] * 200)
    arms = [be.Gaussian(weights=[0] * 200)] * 53
    assert with_context(context, arms[:52], [be.LinUcb()])
    with pytest.raises(be.BanditError, match=r"policies.1: LinUCB .* 17 MB .* the limit is 16"):
        with_context(context, arms, [be.LinUcb()])
