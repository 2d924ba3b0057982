"""Scenarios check themselves, and state the limit that a value breaks."""

import re
from dataclasses import FrozenInstanceError, replace
from math import inf, nan

import numpy as np
import pytest

from bandit_explorer import (
    BanditError,
    Bernoulli,
    Beta,
    Gaussian,
    PythonPolicy,
    Scenario,
    TwoPoint,
    Ucb1,
    UcbAnytime,
    UcbDelta,
    UcbHoeffding,
    simulate,
)
from bandit_explorer.model.bandit.arms import ARM_KINDS
from tests.support.samples import alone, coins

BASE = alone(UcbHoeffding(), coins(0.2, 0.8), 100)


@pytest.mark.parametrize(
    ("key", "allowed", "refused", "limit"),
    [
        ("arms", coins(0, 0), coins(0), "2 to 200 arms"),
        ("arms", coins(0) * 200, coins(0) * 201, "2 to 200 arms"),
        ("policies", [Ucb1()], [], "1 to 16 policies"),
        ("policies", [Ucb1()] * 16, [Ucb1()] * 17, "1 to 16 policies"),
        ("horizon", 1, 0, "from 1 to 10,000,000"),
        ("horizon", 10**7, 10**7 + 1, "from 1 to 10,000,000"),
        ("horizon", 1e4, 10.5, "a whole number"),
        ("horizon", np.int64(5), inf, "a whole number"),
        ("seed", 0, -1, "from 0 to"),
        ("seed", 2**63 - 1, 2**63, "9,223,372,036,854,775,807"),
        ("title", "x" * 200, "x" * 201, "at most 200 characters"),
    ],
)
def test_each_limit_is_exact_and_stated(key, allowed, refused, limit):
    stored = tuple(allowed) if isinstance(allowed, list) else allowed
    assert getattr(replace(BASE, **{key: allowed}), key) == stored
    with pytest.raises(BanditError, match=rf"^{key}: .*{limit}"):
        replace(BASE, **{key: refused})


@pytest.mark.parametrize("run", [0, 10**6 + 1, 1.5])
def test_the_run_number_is_limited(run):
    with pytest.raises(BanditError, match=r"^run: .* from 1 to 1,000,000"):
        simulate(BASE, run=run)


@pytest.mark.parametrize("delta", [0, 1, -0.1, nan])
@pytest.mark.parametrize("policy", [UcbHoeffding, UcbDelta])
def test_a_delta_out_of_range_is_refused(policy, delta):
    with pytest.raises(BanditError, match=r"^delta: must be above 0 and below 1, not"):
        policy(delta)


@pytest.mark.parametrize(
    ("kind", "values", "message"),
    [
        (Bernoulli, [1.1], "mean: must be from 0 to 1, not 1.1"),
        (Bernoulli, [True], "mean: must be a number, not True"),
        (Bernoulli, ["0.5"], "mean: must be a number without quotes"),
        (Gaussian, [inf], "mean: must be from -1,000,000,000 to 1,000,000,000"),
        (Gaussian, [10**5000], "not a number so large"),
        (Gaussian, [0, -1], "sd: must be from 0"),
        (Beta, [0.5, 0], "concentration: must be from 0.001"),
        (TwoPoint, [1, 1, 0.5], "high: must be above low (1), not 1"),
        (TwoPoint, [0, 1, nan], "p: must be from 0 to 1"),
        (UcbAnytime, ["t", 0], "sigma: must be above 0"),
        (UcbAnytime, [2], "f: must be text in quotes"),
        (UcbHoeffding, [None], "delta: must be a number"),
        (UcbHoeffding, [0.1, "rounds"], "did you mean 'round'?"),
    ],
)
def test_a_bad_field_is_named(kind, values, message):
    with pytest.raises(BanditError, match=re.escape(message)):
        kind(*values)


def test_a_bare_number_is_no_arm():
    with pytest.raises(BanditError, match=r"^arms\.2: must be an arm, as Bernoulli"):
        replace(BASE, arms=[Bernoulli(0.1), 0.5])


def test_a_scenario_never_changes():
    arms = coins(0.2, 0.8)
    scenario = alone(UcbHoeffding(), arms, 100)
    arms.clear()
    with pytest.raises(FrozenInstanceError):
        scenario.horizon = 5
    assert scenario.with_arm(1, Bernoulli(0.1)) == alone(UcbHoeffding(), coins(0.2, 0.1), 100)
    assert scenario.with_policy(0, Ucb1()) == alone(Ucb1(), coins(0.2, 0.8), 100)
    assert {scenario} == {BASE}


def test_a_longer_horizon_checks_f_again():
    scenario = alone(UcbAnytime("exp(t)"), coins(0, 1), 700)
    with pytest.raises(BanditError, match=r"^policies\.1\.f: .* round 710"):
        replace(scenario, horizon=800)


def test_a_class_is_not_taken_for_the_built_in_policy_of_its_name():
    own = PythonPolicy(file="ann.py", class_name="Ucb1")
    assert replace(BASE, policies=[Ucb1(), own]).policy_labels == ("UCB1", "Class Ucb1")
    assert replace(BASE, policies=[UcbDelta(), own]).policy_labels[1] == "Ucb1"


def test_labels_tell_parts_apart():
    arms = [Bernoulli(0, name="<b>A</b>\n& =B1"), Bernoulli(0, name=" ")]
    scenario = replace(BASE, arms=arms, policies=[Ucb1(), Ucb1(name="μ₁"), Ucb1()])
    assert scenario.arm_labels == ("<b>A</b> & =B1", "Arm 2")
    assert scenario.policy_labels == ("UCB1 #1", "μ₁", "UCB1 #3")


@pytest.mark.parametrize("kind", ARM_KINDS.values())
def test_any_kind_of_arm_can_take_over_a_mean_and_a_name(kind):
    arm = kind.around(0.3, "A")
    assert (type(arm), arm.mean, arm.name) == (kind, pytest.approx(0.3), "A")


def test_policies_of_one_kind_are_labelled_by_what_differs():
    policies = [UcbHoeffding(), UcbHoeffding(1e-6), UcbAnytime("t"), UcbAnytime("t^2"), Ucb1()]
    assert Scenario(arms=coins(0, 1), policies=policies, horizon=9).policy_labels == (
        "Hoeffding UCB, δ = 0.05",
        "Hoeffding UCB, δ = 1e-6",
        "Anytime UCB, f(t) = t",
        "Anytime UCB, f(t) = t²",
        "UCB1",
    )
