"""f(t) as a lecturer types it."""

import re
from math import e, exp, log, pi, sqrt

import numpy as np
import pytest

from bandit_explorer import BanditError, EpsilonGreedy, Index, Softmax, UcbAnytime
from bandit_explorer.base.expression import evaluate
from tests.support.samples import alone, coins, trace_of

DEFAULT_AT_10 = 1 + 10 * log(10) ** 2


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + t*log(t)^2", DEFAULT_AT_10),
        ("1 + t log^2(t)", DEFAULT_AT_10),
        ("f(t) = 1 + t ln² t", DEFAULT_AT_10),
        ("1+tlog^{2}(t)", DEFAULT_AT_10),
        ("1 + t·LN(t)²", DEFAULT_AT_10),
        ("t*ln(t)**2", DEFAULT_AT_10 - 1),
        ("T log t", 500 * log(10)),
        ("t log log t", 10 * log(log(10))),
        ("2KT/0.05", 60_000),
        ("2t(t + 1)", 220),
        ("2^3^2", 512),
        ("−t^2 + 1e3", 900),
        ("√t × π", sqrt(10) * pi),
        ("e^2 + exp(t)", e**2 + exp(10)),
        ("log2(8) + log10(t)", 4),
        ("max(t,20) + min(1,2)", 21),
    ],
)
def test_a_formula_is_understood(text, value):
    assert evaluate(text, np.array([10.0]), 3, 500) == pytest.approx([value])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exp(t)", "overflows or divides by zero at round 710"),
        ("t - 5", "is -2 at round 3"),
        ("500 - t", "is 0 at round 500"),
        ("1 + sqrt(40000 - t)", "is undefined at round 40001"),
        ("1/0", "divides by zero at round 3"),
        ("9^9^9", "overflows or divides by zero at round 3"),
        ("foo(t)", "does not know 'foo'"),
        ("t +", "not a complete formula"),
        ("", "is empty"),
        ("log(t", "bracket without its partner"),
        ("t log", "needs an argument after log"),
        ("log(t, t)", "log takes 1 argument"),
        ("log t^2", "as in log(t)^2"),
        ("t/2K", "ambiguous"),
        ("t^1,5", "decimals with a point"),
        ("t*log(t)^alpha", "needs a number in place of alpha"),
        ("t.real", "does not know '.'"),
        ("t[0]", "does not know '['"),
        ("t" + "+1" * 100, "at most 200 characters"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(text, message):
    with pytest.raises(BanditError, match=re.escape(message)) as refusal:
        alone(UcbAnytime(text), coins(0.2, 0.8), 50_000)
    assert refusal.value.field in ("f", "policies.1.f")


@pytest.mark.parametrize(
    ("text", "arm_count", "horizon", "last"),
    [("exp(t)", 2, 709, 709), ("t - 5", 5, 50, log(45)), ("t log log t", 2, 3, 0)],
)
def test_f_need_only_be_defined_where_it_decides(text, arm_count, horizon, last):
    trace = trace_of(UcbAnytime(text), coins(*[0.5] * arm_count), horizon)
    assert not any(np.isnan(trace.at(t).indices).any() for t in range(1, arm_count + 2))
    state = trace.at(horizon)
    assert state.bonuses == pytest.approx(np.sqrt(2 * last / state.pulls))


@pytest.mark.parametrize("text", [r"1 + t \log^2(t)", "1 + t * np.log(t)**2"])
def test_latex_and_numpy_are_read_in_every_formula_field(text):
    """At t = 100 the formula is 2121.76."""
    anytime, typed = (trace_of(p(text), coins(0, 0), 100).at(100) for p in (UcbAnytime, Index))
    assert np.exp(anytime.indices**2 * anytime.pulls / 2) == pytest.approx(2121.76, abs=0.005)
    assert typed.indices == pytest.approx(2121.76, abs=0.005)
    for kind, key in ((EpsilonGreedy, "epsilon"), (Softmax, "temperature")):
        policies = (kind(**{key: f"99/({each})"}) for each in (text, "1 + t*log(t)^2"))
        first, second = (trace_of(policy, coins(0.2, 0.7), 100).arms for policy in policies)
        assert first.tolist() == second.tolist()
