"""What must hold for any scenario that is allowed, and for any text at all."""

from dataclasses import replace

import numpy as np
from hypothesis import assume, example, given
from hypothesis import strategies as st

from bandit_explorer import (
    BanditError,
    Bernoulli,
    Beta,
    Gaussian,
    Scenario,
    TwoPoint,
    Ucb1,
    UcbAnytime,
    UcbDelta,
    UcbHoeffding,
    simulate,
)
from bandit_explorer.base.typed_numbers import as_typed, parse_means, parse_number
from bandit_explorer.io.documents.scenario_file import to_toml
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.theory.bounds import evaluate_bounds
from tests.oracles import plain
from tests.support.fuzzing import seeded, spelled_from
from tests.support.samples import DATA, EVERY_KIND, coins, from_toml, trace_of

names = st.text(max_size=8)
chances = st.floats(0, 1)
amounts = st.floats(-1e9, 1e9)
deltas = st.floats(0, 1, exclude_min=True, exclude_max=True)
sigmas = st.floats(0, 1e9, exclude_min=True)
arms = st.one_of(
    st.builds(Bernoulli, chances, name=names),
    st.builds(Gaussian, amounts, st.floats(0, 1e9)),
    st.builds(Beta, chances, st.floats(0.001, 1e6)),
    st.builds(
        lambda ends, p: TwoPoint(*sorted(ends), p),
        st.sets(amounts, min_size=2, max_size=2),
        chances,
    ),
)
policies = st.one_of(
    st.builds(UcbHoeffding, deltas, st.sampled_from(["all", "horizon", "round", "none"])),
    st.builds(UcbAnytime, st.sampled_from([*plain.EXPLORATION, "1e308", "1e-320"]), sigmas),
    st.builds(UcbDelta, st.none() | deltas, sigmas),
    st.builds(Ucb1, name=names),
)
scenarios = st.builds(
    Scenario,
    arms=st.lists(arms, min_size=2, max_size=5)
    | st.lists(st.builds(Bernoulli, chances), min_size=2, max_size=3),
    policies=st.lists(policies, min_size=1, max_size=3),
    title=names,
    horizon=st.integers(1, 150),
    seed=st.integers(0, 2**63 - 1),
)


@seeded(40)
@given(scenarios, st.integers(1, 10**6))
def test_a_run_is_consistent(scenario, run):
    rounds, gaps = np.arange(1, scenario.horizon + 1), scenario.environment.gaps
    for trace in simulate(scenario, run=run):
        pulls = trace.pulls_after(rounds - 1)
        _, indices = trace.estimates_and_indices(trace.stats(rounds, pulls))
        assert (pulls.sum(axis=1) == rounds - 1).all()
        assert (np.isfinite(indices) == (pulls > 0)).all()
        assert (indices[rounds - 1, trace.arms - 1] == indices.max(axis=1)).all()
        assert (np.diff(trace.regret, prepend=0) >= 0).all()
        np.testing.assert_allclose(trace.regret, gaps[trace.arms - 1].cumsum())
        assert np.isfinite(trace.realised_regret).all()
        low, high = np.array([arm.support for arm in scenario.arms])[trace.arms - 1].T
        assert ((low <= trace.rewards) & (trace.rewards <= high)).all()


@seeded(40)
@given(scenarios)
@example(Scenario(arms=coins(0, 1), policies=[UcbAnytime("t + 9/t")], horizon=9))
def test_bounds_are_finite_and_never_fall(scenario):
    rounds = np.arange(1, scenario.horizon + 1)
    for evaluation in evaluate_bounds(scenario, scenario.policies[0]):
        values = evaluation.after(rounds)
        assert np.isfinite(values).all(), evaluation.bound.id
        if evaluation.applies:
            assert (np.diff(values, prepend=0) >= -1e-12 * values).all(), evaluation.bound.id


@seeded(40)
@given(scenarios, st.sampled_from([p for p in EVERY_KIND if p.kind != "one-armed-ucb"]))
def test_any_policy_plays_any_arms_alike_alone_and_in_a_batch(scenario, policy):
    scenario = replace(scenario, policies=[policy], horizon=min(scenario.horizon, 40))
    together = BatchEngine(policy, [scenario.environment], scenario.seed, range(1, 3))
    assert together.play(scenario.horizon)[:, 0].tolist() == simulate(scenario)[0].choices.tolist()
    assert np.isfinite(
        [evaluation.at_horizon for evaluation in evaluate_bounds(scenario, policy)]
    ).all()


@seeded(20)
@given(scenarios)
def test_other_policies_change_nothing(scenario):
    crowded = simulate(replace(scenario, policies=[Ucb1(), *scenario.policies]))[-1]
    (single,) = simulate(replace(scenario, policies=scenario.policies[-1:]))
    assert crowded.arms.tolist() == single.arms.tolist()
    assert crowded.rewards.tolist() == single.rewards.tolist()


@seeded(40)
@given(scenarios)
def test_a_scenario_survives_its_file(scenario):
    assert from_toml(to_toml(scenario)) == scenario


@seeded(40)
@given(arms, chances)
def test_an_arm_can_be_dragged_anywhere_in_its_range(arm, share):
    low, high = arm.mean_range
    mean = min(high, low + share * (high - low))
    assert abs(arm.with_mean(mean).mean - mean) <= 1e-14 * max(abs(low), abs(high), 1e-300)


def unless_refused(read, *arguments, **options):
    """The result, or None after a `BanditError` of one line. Any other error fails the test."""
    try:
        return read(*arguments, **options)
    except BanditError as error:
        message = str(error)
    assert len(message.splitlines()) == 1
    return None


@seeded(150)
@given(spelled_from(*"tTKe029.+-*/^(), ²√", "log", "log ", "(t)", "min(", "exp", "1e999") | names)
@example("(" * 99 + "t" + ")" * 99)
@example("-" * 199 + "t")
@example("√" * 199 + "t")
@example("min(" * 28 + "t" + ",t)" * 28)
def test_any_text_is_a_working_f_or_is_refused(text):
    trace = unless_refused(lambda: trace_of(UcbAnytime(text), coins(0.2, 0.8), 10))
    assert trace is None or np.isfinite(trace.at(10).indices).all()


@seeded(100)
@given(spelled_from(*"019.,-e/^% ;\t\n²٣", "999", "A", "[") | names, st.booleans())
def test_any_text_is_numbers_or_is_refused(text, whole):
    number = unless_refused(parse_number, text, whole=whole)
    assert number is None or isinstance(number, int | float)
    assert all(isinstance(mean, int | float) for _, mean in unless_refused(parse_means, text) or [])


@seeded(40)
@given(amounts | st.integers(0, 2**63 - 1))
def test_a_number_reads_back_as_it_is_shown(value):
    shown = parse_number(as_typed(value))
    assert shown == value if isinstance(value, int) else abs(shown - value) <= 1e-11 * abs(value)


LINES = (DATA / "every-arm-kind.toml").read_text(encoding="utf-8").splitlines()
VALUES = ["nan", "-inf", "-1", "1e400", "true", "[]", "[1]", "{}", "1979-05-27", '"a\\nb"', "0"]


@seeded(100)
@given(
    st.integers(0, len(LINES) - 1),
    st.sampled_from(["", "arms", "policies", "kind", "name", "f", '"a\\nb"']),
    st.sampled_from(VALUES) | names,
)
def test_a_damaged_file_is_a_working_scenario_or_is_refused(at, key, value):
    assume(key or "=" in LINES[at])
    line = f"{key or LINES[at].partition('=')[0]} = {value}"
    scenario = unless_refused(from_toml, "\n".join([*LINES[:at], line, *LINES[at + 1 :]]))
    assert scenario is None or from_toml(to_toml(scenario)) == scenario
