"""Sweeps of the textbook's parameters and of typed constants, alone and on one shared axis."""

import csv
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from tests.support.samples import alone, gaussians

ARMS = gaussians(0, 0.5, 0.3)
TYPED = be.Index("mean + c*sqrt(log(t)/N) + C/N + Bonus*sd", {"c": 1, "C": 0, "Bonus": 0})
STUDY = be.Scenario(
    arms=ARMS,
    policies=[
        be.EpsilonGreedy(0.1, initial=0),
        be.Gradient(),
        be.Index("mean + c*sqrt(log(t)/N)", {"c": 2}),
        be.EpsilonGreedy(0, initial=5, step=0.1),
        be.Uniform(),
    ],
    horizon=40,
)
FIELDS = ("regret_mean", "regret_se", "reward_mean", "reward_se")


def numbers(policy):
    (summary,) = be.compare(alone(policy, ARMS, 40), 8)
    return [getattr(summary, key) for key in FIELDS]


def numbers_at(result, point, policy):
    return [getattr(result, key)[point, policy] for key in FIELDS]


@pytest.mark.parametrize(
    ("policy", "key", "changed"),
    [
        (TYPED, "c", be.Index(TYPED.index, {"c": 0.25, "C": 0, "Bonus": 0})),
        (TYPED, "C", be.Index(TYPED.index, {"c": 1, "C": 0.25, "Bonus": 0})),
        (TYPED, "bonus", be.Index(TYPED.index, {"c": 1, "C": 0, "Bonus": 0.25})),
        (TYPED, "step", replace(TYPED, step=0.25)),
        (be.FollowTheLeader(), "initial", be.FollowTheLeader(initial=0.25)),
        (be.EpsilonGreedy("1/t"), "epsilon", be.EpsilonGreedy(0.25)),
        (be.Softmax(), "temperature", be.Softmax(0.25)),
        (be.Gradient(), "step", be.Gradient(0.25)),
        (be.Exp3(), "eta", be.Exp3(0.25)),
    ],
    ids=lambda value: getattr(value, "kind", value),
)
def test_a_field_or_a_constant_is_swept(policy, key, changed, tmp_path):
    result = be.sweep(alone(policy, ARMS, 40), f"Policies.1.{key}", [0.9, 0.25], 8)
    assert result.opened(1, 0).policies == (changed,)
    assert numbers_at(result, 1, 0) == numbers(changed) != numbers_at(result, 0, 0)
    be.save(result.scenario, tmp_path / "a.toml")
    assert be.sweep(be.load(tmp_path / "a.toml")).opened(1, 0).policies == (changed,)


def test_a_study_gives_each_policy_the_value_for_its_own_parameter():
    result = be.sweep(STUDY, "own", [1 / 16, 4], 8)
    for point, value in enumerate([1 / 16, 4]):
        expected = [
            be.EpsilonGreedy(value, initial=0) if value <= 1 else None,
            be.Gradient(value),
            be.Index("mean + c*sqrt(log(t)/N)", {"c": value}),
            be.EpsilonGreedy(0, initial=value, step=0.1),
            be.Uniform(),
        ]
        for position, policy in enumerate(expected):
            wanted = numbers(policy) if policy else [np.nan] * 4
            np.testing.assert_equal(numbers_at(result, point, position), wanted)


def test_a_study_may_name_its_parameters():
    result = be.sweep(STUDY, "policies.4.step,policies.3.c", [0.5], 2)
    assert list(result.opened(0, 0).policies) == [
        *STUDY.policies[:2],
        be.Index("mean + c*sqrt(log(t)/N)", {"c": 0.5}),
        be.EpsilonGreedy(0, initial=5, step=0.5),
        be.Uniform(),
    ]


@pytest.mark.parametrize(
    ("policies", "vary", "message"),
    [
        ([be.Uniform()], "own", "no policy here has a parameter of its own"),
        ([TYPED], "policies.1.c, policies.1.C", "one for each at most"),
        ([TYPED], "policies.1.c, horizon", "only numbers of policies"),
        ([TYPED], "policies.1.d", "is no number of this scenario"),
        ([be.Gradient()], "policies.1.baseline", "is no number of this scenario"),
    ],
)
def test_a_bad_study_is_refused(policies, vary, message):
    with pytest.raises(be.BanditError, match=message):
        be.sweep(replace(STUDY, policies=policies), vary, [1], 2)


def test_the_command_prints_no_row_for_a_value_outside_a_policys_range(tmp_path, capsys):
    be.save(STUDY, path := tmp_path / "a.toml")
    assert (
        main(["sweep", str(path), "--vary", "own", "--range", "0.25:4:3:log", "--runs", "8"]) == 0
    )
    rows = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert [float(row["value"]) for row in rows] == [0.25] * 5 + [1] * 5 + [4] * 4
    assert [float(rows[10][key]) for key in FIELDS] == numbers(be.Gradient(4))
