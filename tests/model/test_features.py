"""Features, θ and contexts: what follows from them, what is refused, and their files."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base import limits
from bandit_explorer.experiments.stored.encoding import encode
from bandit_explorer.io.documents.scenario_file import to_toml
from tests.support.contexts import FOR_TABLE, FORMS, LINEAR, TABLE, with_context
from tests.support.samples import from_toml

LINE = '[context]\ndraw = [1, "uniform(-1, 1)"]'
TWO_ROWS = "[context]\nrows = 2"


def read(top, first, second=None, kind="gaussian"):
    """The scenario of a file with some lines at its top, and some in each of two arms."""
    arms = [f'[[arms]]\nkind = "{kind}"\n{lines}' for lines in (first, second or first)]
    return from_toml(
        "\n".join(["version = 3\nhorizon = 9", top, *arms, '[[policies]]\nkind = "uniform"'])
    )


def means_of(scenario):
    return [arm.mean for arm in scenario.arms]


def test_means_follow_every_edit_of_theta_and_features():
    assert means_of(LINEAR) == [0.5, 0.75, -0.25]
    assert means_of(replace(LINEAR, theta=[0, 0.5])) == [0, 1, 0.5]
    assert means_of(LINEAR.with_arm(0, replace(LINEAR.arms[0], features=[2, 4])))[0] == 2
    assert means_of(replace(LINEAR, theta=())) == [0.5, 0.75, -0.25]
    assert LINEAR.environment.has_fixed_means


def test_with_a_context_a_mean_is_the_average_over_contexts():
    # The average context is (1, 0, 1, 1/4); and the table's average row is (7/8, 3/16).
    assert means_of(FORMS["drawn"]) == pytest.approx([0.35, 0.45, 0.45])
    assert means_of(FORMS["a table"]) == pytest.approx([0.5125, 0.375, 0.5])
    assert not FORMS["drawn"].environment.has_fixed_means


def test_means_that_no_theta_gives_have_their_least_squares_fit():
    def environment(*means):
        pairs = zip(means, [(1, 0), (0, 1), (1, 1)], strict=True)
        arms = [be.Gaussian(mean, features=features) for mean, features in pairs]
        return replace(LINEAR, theta=(), arms=arms).environment

    assert environment(1, 2, 3).is_linear
    assert not environment(1, 1, 5).is_linear
    assert environment(1, 1, 5).true_weights == pytest.approx([2, 2])
    assert environment(1, 1, 5).largest_feature_norm == pytest.approx(math.sqrt(2))


def test_an_arm_with_one_mean_is_linear_only_if_the_context_has_a_constant():
    arms = [be.Gaussian(weights=[1, 2]), be.Gaussian(3)]
    with_constant = with_context(be.Context(draw=["uniform(-1, 1)", 2]), arms).environment
    assert with_constant.is_linear
    np.testing.assert_allclose(with_constant.true_weights, [[1, 2], [0, 1.5]], atol=1e-12)
    assert with_constant.largest_feature_norm == pytest.approx(math.sqrt(5))
    without = with_context(be.Context(draw=["uniform(0, 1)", "normal(0, 1)"]), arms).environment
    assert not without.is_linear
    # The best slope through 0 is 3 E[x] / E[x²], which is 3 × (1/2) / (1/3).
    np.testing.assert_allclose(without.true_weights[1], [4.5, 0], atol=1e-12)
    assert without.largest_feature_norm == math.inf


@pytest.mark.parametrize("scenario", [LINEAR, *FORMS.values()], ids=["theta", *FORMS])
def test_a_scenario_survives_its_file_and_pickling(scenario):
    assert from_toml(to_toml(scenario)) == scenario
    assert hash(pickle.loads(pickle.dumps(scenario))) == hash(scenario)


def test_a_file_has_no_mean_that_follows_from_the_rest():
    assert "mean =" not in to_toml(LINEAR)
    assert to_toml(FORMS["a table"]).count("mean =") == 1


@pytest.mark.parametrize(
    ("top", "first", "second", "message"),
    [
        ("theta = [1, 0]", "mean = 1", None, "arms.1.features: are missing; give 2"),
        ("theta = [1, 0]", "features = [1]", None, "arms.1.features: must be 2 numbers"),
        ("theta = [1]", "features = [1]\nmean = 2", None, "arms.1.mean: is 2, but features · "),
        ("theta = [1]", "features = [1]\ndrift = 1", None, "arms.1.drift: cannot go with theta"),
        ("theta = 1", "features = [1]", None, "theta: must be a list"),
        ("theta = [1e9]", "features = [2]", None, "arms.1.features: · theta is 2e"),
        ("", "features = [1]", None, "arms.1.mean: is missing"),
        ("", "features = [1]\nmean = 0", "mean = 0", "arms.2.features: are missing"),
        ("", "weights = [1]", None, "arms.1.weights: need a context"),
        (f"theta = [1]\n{LINE}", "mean = 0", None, "theta: cannot go with a context"),
        (LINE, "features = [1, 1]\nmean = 0", None, "arms.1.features: cannot go with a context"),
        (LINE, "weights = [1]", None, r"arms.1.weights: must hold one .* \(2\), not 1"),
        (LINE, "means = [1, 2]", None, "arms.1.means: are for a context with rows"),
        (LINE, "weights = [1, 1]\nchanges = [[5, 1]]", None, "arms.1.changes: cannot go with"),
        (LINE, 'weights = [1, 1]\nmean_from = "n(0, 1)"', None, "arms.1.mean_from: cannot go"),
        (TWO_ROWS, "means = [1, 2, 3]", None, r"arms.1.means: must hold one .* \(2\), not 3"),
        (TWO_ROWS, "means = [1, 2]\nweights = [1, 2]", None, "arms.1.means: cannot go with weig"),
        (TWO_ROWS, "means = [1, nan]", None, "arms.1.means.2: must be from"),
        (TWO_ROWS, "means = [1, true]", None, "arms.1.means.2: must be a number"),
        ("[context]", "mean = 0", None, "context: needs draw"),
        ("context = 3", "mean = 0", None, r"context: must be one section .* \[context\]"),
        (f"{LINE}\nrows = 2", "mean = 0", None, "context: has both draw and rows"),
        (f'{LINE}\norder = "shuffled"', "mean = 0", None, "context.order: is for rows"),
        (f'{LINE}\nlabels = ["a"]', "mean = 0", None, "context.labels: are for rows"),
        (f'{LINE}\nnames = ["a"]', "mean = 0", None, "context.names: must hold one entry"),
        (f"{LINE}\nseed = 1", "mean = 0", None, "context: unknown key 'seed'; move it above"),
        (f'{TWO_ROWS}\nnames = ["a", "b"]', "mean = 0", None, "context.names: are for coordin"),
        (f'{TWO_ROWS}\norder = "shufled"', "mean = 0", None, "did you mean 'shuffled'"),
        ('[context]\ndraw = [1, "x"]', "mean = 0", None, "context.draw.2: must be normal"),
        ("[context]\nrows = 0", "mean = 0", None, "context.rows: must be a whole number from 1"),
        ("[context]\nrows = [[1, 0], [1]]", "mean = 0", None, "context.rows.2: must hold 2 numb"),
        ('[context]\nrows = [[1], ["a"]]', "mean = 0", None, "context.rows.2.1: must be a number"),
        ("[context]\nrows = [1, 0]", "mean = 0", None, "context.rows.1: must be a list of numbers"),
    ],
)
def test_a_contradiction_is_refused_with_its_place(top, first, second, message):
    with pytest.raises(be.BanditError, match=message):
        read(top, first, second)


@pytest.mark.parametrize(
    ("top", "lines", "message"),
    [
        ("theta = [1, 1]", "features = [0.6, 0.6]", "theta is 1.2, but a Bernoulli"),
        (LINE, "weights = [0.5, -0.6]", "weights: give means from -0.1 to 1.1"),
        ('[context]\ndraw = [1, "normal(0, 1)"]', "weights = [0.5, 1e-9]", "from -inf to inf"),
        ("[context]\nrows = [[1, 0], [1, 2]]", "weights = [0.5, 0.3]", "from 0.5 to 1.1"),
        (TWO_ROWS, "means = [0.5, -1]", "means: give means from -1 to 0.5"),
    ],
)
def test_a_coin_refuses_means_that_can_leave_0_to_1(top, lines, message):
    with pytest.raises(be.BanditError, match=message):
        read(top, lines, kind="bernoulli")


def test_a_mean_that_only_rounding_takes_past_1_is_1():
    weights = "weights = [0.2, 0.4, 0.3, 0.1]\nconcentration = 2"
    assert 0.2 + 0.4 + 0.3 + 0.1 > 1
    (trace,) = be.simulate(read("[context]\ndraw = [1, 1, 1, 1]", weights, kind="beta"))
    assert set(trace.rewards) == {1}


def test_only_an_arm_with_a_mean_to_set_can_be_linear():
    with pytest.raises(be.BanditError, match="weights: are for Bernoulli, Gaussian and Beta"):
        be.Empirical([1, 2], weights=[1])
    with pytest.raises(be.BanditError, match=r"arms\.1\.kind: must be bernoulli"):
        LINEAR.with_arm(0, be.TwoPoint(0, 1, 0.5, features=[1, 0]))


@pytest.mark.parametrize(
    "make",
    [
        lambda more: be.Gaussian(features=[0] * (limits.MAX_FEATURES + more)),
        lambda more: be.Context(draw=[1] * (limits.MAX_FEATURES + more)),
        lambda more: be.Context(rows=limits.MAX_ROWS + more),
        lambda more: be.Context(rows=np.zeros((2, limits.MAX_FEATURES + more))),
        lambda more: be.Context(rows=np.zeros((100_000 + more, 40))),
        lambda more: be.Gaussian(means=np.zeros(limits.MAX_ROWS + more)),
        lambda more: with_context(be.Context(rows=100_000 + more), [be.Gaussian(0)] * 40),
    ],
)
def test_each_limit_is_reached_and_not_passed(make):
    make(0)
    with pytest.raises(be.BanditError, match=r"limit|at most|from 1 to"):
        make(1)


def test_a_table_is_a_frozen_copy_that_edits_share():
    given = np.array(TABLE)
    context = be.Context(rows=given)
    given[0, 0] = 7
    assert context == be.Context(rows=TABLE)
    assert replace(context, order="shuffled").rows is context.rows
    assert list(context.rows) == [tuple(row) for row in TABLE]
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(context.rows)[0, 0] = 7


def test_a_stored_results_key_tells_contexts_apart_but_not_their_labels():
    def key(**fields):
        return encode(with_context(be.Context(**fields), FOR_TABLE).environment.nameless)

    other_rows = [*TABLE[:3], [0.5, 1e-9]]
    assert len({key(rows=TABLE), key(rows=other_rows), key(rows=TABLE, order="shuffled")}) == 3
    assert key(rows=TABLE) == key(rows=TABLE, labels=list("abcd"), names=["one", "x"])
