"""A typed index: how it is read, refused, typeset and worked, and the built-ins as formulas."""

import ast
import builtins
import re
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandit_explorer as be
from bandit_explorer.base import expression
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.base.expression_latex import latex_of, symbol_of
from bandit_explorer.model.policies.index import name_to_ask
from bandit_explorer.model.policy_base.families.optimism import OptimisticPolicy
from bandit_explorer.model.policy_base.index_notation import TOTAL, spelled_out
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.run import play
from tests.oracles.calculator import calculate, shown
from tests.oracles.own_rules import FORMS, WITH_SD
from tests.support.covering import covering
from tests.support.fuzzing import seeded
from tests.support.samples import EVERY_KIND, alone, coins, each, each_pair, gaussians, trace_of

# After round 6 of `mean`, the first arm has had five pulls of 2, and t = 7, T = 50, K = 2.
STEADY = gaussians(2, -100, sd=0)
BONUS = sqrt(log(7) / 5)


def first_index(text, **constants):
    state = trace_of(be.Index(text, constants), STEADY, 50).at(7)
    assert state.pulls.tolist() == [5, 1]
    return state.indices[0]


@pytest.mark.parametrize(
    "text",
    [
        "mean + c*sqrt(log(t)/N)",
        "mean+c sqrt(ln(t)/N)",
        r"\hat{\mu} + c \sqrt{\frac{\ln t}{N}}",
        r"$\hat\mu + c \cdot \sqrt{\dfrac{\log(t)}{N}}$",
        r"\hat{\mu} + c\,\cdot\left(\frac{\ln t}{N}\right)^{1/2}",
        "mean + c * np.sqrt(np.log(t) / N)",
        "mean + c * math.sqrt(math.log(t) / N)",
        "mean + c * (numpy.log(t) / N) ** 0.5",
        "mean + c*np.sqrt(np.maximum(np.log(t), 0) / np.minimum(N, T))",
        "μ̂ + c·√(ln(t)/N)",
        "  mean + abs(−c) × SQRT(Log(t)/N)\t",
        "mean + c*sqrt(log(t)/N) + 0*sd*K",
        r"\hat{\mu}_i + c\sqrt{\frac{\ln t}{T_i(t-1)}}",
        r"\hat{\mu}_k(t) + c\sqrt{\frac{\ln t}{N_k(t)}}",
        r"\hat{Q}_t(a) + c\sqrt{\frac{\ln t}{N_t(a)}}",
        r"\bar{x}_j + c\sqrt{\frac{\ln t}{n_j(t)}}",
        r"\hat{\mu_i}(t) + c\sqrt{\log(t)/N(t)} + \hat\sigma_{i,t}",
        r"\hat\mu_t^{(k)} + c\sqrt{\ln t \cdot N_t^{(k)}}/N^{(k)}",
        r"B(n_i(t)) = \underset{a}{\mathrm{argmax}} \Big[\hat{\mu}(a) + c\sqrt{\ln(t)/n(a)}\Big],",
        "x̄_j + c √(ln(t)/N(s, a))",
        r"$$A_t\doteq\arg\max_{a \in \{1\}} \left[Q_t(a)+c\sqrt{\frac{\ln t}{N_t(a)}}\right].$$",
        r"a^* = \operatorname*{arg\,max}_a [\overline{X}_a + c\sqrt{\ln(t)/n(a)}]",
        r"\text{UCB}_{a}(t)=\widehat{\mu}_{a}(t - 1)+c*\Big(\frac{\log t}{N_{a}(t)}\Big)^{0.5}",
    ],
)
def test_an_index_is_read_as_people_write_it(text):
    assert first_index(text, c=3) == pytest.approx(2 + 3 * BONUS)


@pytest.mark.parametrize(
    ("text", "constants", "value"),
    [
        ("mean + T/K + t/N", {}, 2 + 25 + 1.4),
        ("mean + c - C", {"c": 5, "C": 2}, 5),
        ("mean + lambda*N", {"lambda": 0.5}, 4.5),
        (r"mean + \alpha/N", {"alpha": 10}, 4),
        ("mean + α/N + c_1 + c2", {"α": 10, "c_1": 100, "c2": 1000}, 1104),
        ("mean + n + mu + Q", {"n": 1, "mu": 2, "Q": 3}, 8),
        ("mean + c^2 - 2^c", {"c": -2}, 5.75),
        ("mean + Q_t(a) + N_t(a)", {"Q_t": 1, "N_t": 2}, 5),
        ("mean + N(a) + K(a) + T(t - 1)", {"a": 3}, 2 + 15 + 6 + 300),
        (r"\hat{\mu}N + c_{1} + \log_2(8) + x_bar", {"c_1": 100, "x_bar": 1000}, 1113),
        ("mean + 2KT - 1/N", {}, 201.8),
        ("mean + 1e-3", {}, 2.001),
    ],
)
def test_variables_and_constants(text, constants, value):
    assert first_index(text, **constants) == pytest.approx(value)


def test_sd_is_the_deviation_of_an_arms_own_rewards_however_far_from_0():
    trace = trace_of(be.Index("sd - N"), gaussians(1e8, -1e8, sd=0.001), 40)
    own = [trace.rewards[:39][trace.arms[:39] == arm] for arm in (1, 2)]
    state = trace.at(40)
    assert state.indices + state.pulls == pytest.approx([each.std() for each in own], rel=1e-6)


@pytest.mark.parametrize(
    ("text", "constants", "message"),
    [
        ("mean + c", {}, "index: does not know 'c'; give it a value"),
        ("mean + 1/n", {}, "did you mean t (the round) or N (its pulls) or T (the horizon)?"),
        ("mu + 1/N", {}, "did you mean mean (its estimate)?"),
        ("Q + 1/N", {}, "did you mean mean (its estimate)?"),
        ("mean + 1/nj", {}, "does not know 'nj'; did you mean N (its pulls)?"),
        (r"mean + \ln(N)/n_i(t)", {}, "does not know 'n_i'"),
        (r"Q(a) + \ln(N)/N(a)", {}, "does not know 'N_a'; did you mean N (its pulls)?"),
        (r"\hat{\mu}_1 - \hat{\mu}_i", {}, "does not know 'mu_hat_1'"),
        (r"\hat{\mu}_{i^*}", {}, "does not know 'mu_hat_star_i'"),
        (r"mean + \log f(t)", {}, "has no function 'f'"),
        ("mean + c_1(t - 1)", {"c_1": 1}, "write c_1*(...) to multiply"),
        ("mean + c/N, c = 2", {}, "does not know '='"),
        ("mean + C", {"c": 1}, "does not know 'C'"),
        ("mean + c(t + 1)", {"c": 1}, "write c*(...) to multiply"),
        ("mean + sin(t)", {}, "has no function 'sin'"),
        ("mean + step", {}, "cannot call a constant 'step'"),
        *(("mean", {name: 1}, f"{name!r} is no free name") for name in ("N", "log", "e", "kind")),
        *(("mean", {name: 1}, f"{name!r} is no free name") for name in ("", "a b", "2c", "KT")),
        ("mean + c", {"c": "big"}, "constants.c: "),
        ("mean + c", {"c": float("nan")}, "constants.c: "),
        ("mean + c", {"c": None}, "constants.c: "),
        ("mean + c", [1], "must be a table"),
        ("mean", {f"c{k}": 1 for k in range(100)}, "more than the limit"),
        ("", {}, "is empty"),
        ("mean +", {}, "not a complete formula"),
        ("mean, N", {}, "not a complete formula"),
        ("mean + ()", {}, "not a complete formula"),
        ("mean + )N(", {}, "not a complete formula"),
        ("mean + sqrt(N", {}, "bracket without its partner"),
        (r"mean + \frac{1}", {}, r"two parts after \frac"),
        ("mean + 1/2N", {}, "ambiguous"),
        ("mean + 0,5/N", {}, "decimals with a point"),
        ("mean + max(N)", {}, "max takes 2 arguments"),
        ("mean + max(*N, 1)", {}, "not a complete formula"),
        ("mean + N//2", {}, "not a complete formula"),
        ("mean if N > 1 else 9", {}, "does not know '>'"),
        ("mean + " + "N+" * 200 + "1", {}, "at most 200 characters"),
    ],
)
def test_a_bad_index_is_refused_with_its_cause(text, constants, message):
    with pytest.raises(be.BanditError, match=re.escape(message)):
        be.Index(text, constants)


@pytest.mark.parametrize(
    "text",
    [
        "open('made', 'w')",
        "__import__(os)",
        "print(N)",
        "np.save(N, N)",
        "mean.fill(0)",
        "(lambda: 1)()",
        "[N for N in mean]",
        "sqrt(N, mean)",
        "(c := 1)",
    ],
)
def test_python_is_no_formula(text):
    with pytest.raises(be.BanditError):
        be.Index.usual().retyped(text)


def test_a_formula_reaches_neither_eval_nor_exec(monkeypatch):
    first_index("mean")  # whatever is imported on first use
    with monkeypatch.context() as patch:
        for name in ("eval", "exec"):
            patch.delattr(builtins, name)
        index = first_index("mean + exit + quit/N", exit=1, quit=5)
    assert index == 4


PIECES = [*"()+-*/^,{} ", "mean", "N", "t", "c", "2", "0.5", "log", "max", r"\frac", "np.", "²"]
PIECES += [r"\hat", r"\mu", "_", "_i", "(a)", "="]


@seeded(150)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_is_played_and_typeset_or_refused(text):
    try:
        policy = be.Index.usual().retyped(text)
        run = play(alone(policy, coins(0.3, 0.6), 5))
    except be.BanditError:
        return
    latex = policy.worked_formula(Snapshot(run, Cursor(5, Phase.COMPARE)).explainer, 0).latex
    assert latex.count("{") == latex.count("}")


def test_retyping_keeps_the_constants_that_stay_and_starts_new_ones_at_1():
    policy = be.Index("mean + a/N + b", {"a": 3, "b": 4}).retyped("mean + z*a")
    assert dict(policy.constants) == {"z": 1, "a": 3}


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("sqrt(mean)", "round 3 for arm 2"),
        ("mean + sqrt(4.5 - N)", "round 7 for arm 1"),
        ("mean + 0/(t - 30)", "round 30 for arm 1"),
        ("mean + log(sd)*sd", "round 3 for arm 1"),
    ],
)
def test_an_index_that_gives_no_number_names_the_first_round_and_arm(text, place):
    scenario = alone(be.Index(text), STEADY, 50)
    for compute in (be.simulate, lambda scenario: be.compare(scenario, 300)):
        with pytest.raises(be.BanditError, match=f"gives no number in {place},"):
            compute(scenario)


def test_a_round_that_is_never_played_raises_nothing():
    """The look-ahead also scores histories that do not come about."""
    trace = trace_of(be.Index("-N + 0*sqrt(t/2 + 1 - N)"), coins(1, 1), 400)
    assert np.bincount(trace.arms).tolist() == [0, 200, 200]


def test_of_many_runs_the_one_that_is_named_fails_there_when_opened():
    scenario = alone(be.Index("sqrt(mean)"), gaussians(2.5, 2.5), 6)
    with pytest.raises(be.BanditError, match=r"\(run \d+\)") as many:
        be.compare(scenario, 500)
    with pytest.raises(be.BanditError) as one:
        be.simulate(scenario, run=int(re.search(r"\(run (\d+)\)", str(many.value))[1]))
    assert one.value.problem == many.value.problem


def test_an_infinite_index_is_a_number():
    assert trace_of(be.Index("1/(N - 1)^2"), coins(0, 0, 0), 6).at(6).indices.max() == np.inf


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("t + K*sqrt(log(t)/T)", r"t + K \sqrt{\frac{\ln(t)}{T}}"),
        ("t - (K - T)", "t - (K - T)"),
        ("t + (K - T)", "t + K - T"),
        ("(t + 1)*2", r"(t + 1) \cdot 2"),
        ("(-t)^2 - t^2", "{(-t)}^{2} - {t}^{2}"),
        ("1 + t*log(t)^2", r"1 + t \ln^{2}(t)"),
        ("log(t)^-1", r"{(\ln(t))}^{-1}"),
        ("t^(1/3)", "{t}^{1/3}"),
        ("1/(t/(2*K))", r"\frac{1}{t/(2 K)}"),
        ("abs(t) + log2(t)", r"\left|t\right| + \log_2(t)"),
    ],
)
def test_a_formula_is_typeset_with_the_brackets_that_it_needs(text, latex):
    assert latex_of(expression.parse(text), {name: name for name in "tTK"}) == latex


@pytest.mark.parametrize(
    ("name", "latex"),
    [("alpha", r"\alpha "), ("c_1", r"\mathit{c}_{\mathrm{1}}"), ("bonus", r"\mathrm{bonus}")],
)
def test_a_constant_is_set_as_in_print(name, latex):
    assert symbol_of(name) == latex


ARITHMETIC = st.recursive(
    st.sampled_from(["t", "K", "2", "0.5"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds("-({})".format, inner)
    ),
    max_leaves=5,
)


@seeded(100)
@given(ARITHMETIC)
def test_what_is_typeset_or_respelled_means_what_was_typed(text):
    tree, numbers = expression.parse(text), {"t": "1.5", "K": "3"}
    assert ast.dump(expression.parse(expression.plain_text(text))) == ast.dump(tree)
    try:
        value = eval(text.replace("^", "**"), {"t": 1.5, "K": 3.0})
    except ArithmeticError:
        return
    if not isinstance(value, complex):
        latex = latex_of(tree, {name: f"<{name}>" for name in numbers})
        assert calculate(latex, numbers) == pytest.approx(value)


@pytest.mark.parametrize("arms", [coins(0.3, 0.6, 0.5), gaussians(-3, -2, -2.5)])
@each([*(p for p in FORMS if p.kind == "index"), be.Index("c^2*mean - mean^2 - c/N", {"c": -1.5})])
def test_the_worked_numbers_give_the_index(policy, arms):
    run = play(alone(policy, arms, 60))
    for round in (4, 37, 60):
        explainer = Snapshot(run, Cursor(round, Phase.COMPARE)).explainer
        for arm, index in enumerate(run.traces[0].at(round).indices):
            working = policy.worked_formula(explainer, arm)
            *_, worked, result = (side.strip() for side in working.latex.split("="))
            digit = 10.0 ** -len(working.numbers["index"].partition(".")[2])
            assert result == "<index>"
            assert shown(working.numbers["index"]) == pytest.approx(index, abs=digit / 2 + 1e-12)
            assert calculate(worked, working.numbers) == pytest.approx(index, abs=2 * digit)


def test_the_bonus_is_the_index_less_the_mean_and_has_no_lower_end():
    state = trace_of(be.Index("mean - 1/N"), STEADY, 50).at(7)
    assert state.upper - state.estimates == pytest.approx([-0.2, -1])
    assert np.isnan(state.lower).all()
    assert be.Index(WITH_SD).convention(None) == "first pulls forced"


CLOSED_FORMS = [
    *(be.UcbHoeffding(0.1, union) for union in ("all", "horizon", "round", "none")),
    *(be.UcbAnytime(f, 0.5) for f in ("1 + t*log(t)^2", "t ln² t", "0.5", "1e6/t", "t/50", "2KT")),
    be.UcbDelta(),
    be.UcbDelta(0.01, 2),
    be.UcbDelta(1e-30),
    be.Ucb1(),
    be.Moss(),
    be.Moss(0.25),
]


ARMS = {
    "coins": coins(0.4, 0.6, 0.5),
    "equal coins": coins(0.5, 0.5, 0.5),
    "sure coins": coins(0, 1, 1),
    "gaussians": gaussians(0, 0.3, 0.2),
}


@each_pair(covering(CLOSED_FORMS, ARMS))
def test_a_built_in_as_a_formula_makes_the_same_choices(policy, arms):
    arms = ARMS[arms]
    typed = be.Index(*policy.as_formula(alone(policy, arms, 300).environment))
    for run in (1, 2, 3):
        ours, theirs = (trace_of(each, arms, 300, run=run) for each in (typed, policy))
        assert ours.arms.tolist() == theirs.arms.tolist()
        assert ours.at(300).indices == pytest.approx(theirs.at(300).indices)


def test_every_built_in_that_offers_a_formula_is_held_to_it():
    size = alone(be.Ucb1(), coins(0, 1)).environment
    offers = {p.kind for p in EVERY_KIND if isinstance(p, OptimisticPolicy) and p.as_formula(size)}
    assert offers == {policy.kind for policy in CLOSED_FORMS}


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        (be.EpsilonGreedy, "sqrt(20 - t)", "epsilon: gives no number at round 21"),
        (be.EpsilonGreedy, "1/N", "does not know 'N'"),
        (be.EpsilonGreedy, "3/2", "must be from 0 to 1"),
        (be.Softmax, "1 - t/40", "temperature: must be above 0, but is 0 at round 40"),
        (be.Softmax, "0", "above 0"),
    ],
)
def test_a_bad_schedule_is_refused_with_its_round(kind, text, message):
    with pytest.raises(be.BanditError, match=re.escape(message)):
        alone(kind(text), coins(0.2, 0.8), 50)


@pytest.mark.parametrize(("text", "number"), [("0.1", 0.1), ("1e-2", 0.01), ("(1/2)^3", 0.125)])
def test_a_schedule_without_a_variable_is_a_number(text, number):
    assert be.EpsilonGreedy(text) == be.EpsilonGreedy(number)


@pytest.mark.parametrize(
    ("text", "answers", "plain"),
    [
        ("mean + sqrt(2*log(n)/n_j)", {"n": "t", "n_j": "N"}, "mean + sqrt(2*log(t)/N)"),
        ("wi/ni + ln(N)/ni", {"wi": TOTAL, "ni": "N", "N": "t"}, "(mean*N)/N + ln(t)/N"),
        (r"\bar{X}_j + \ln{N}/2/n_{j}(t)", {"n_j": "N", "N": "t"}, r"mean + \ln{t}/2/N"),
        (
            r"\mu_a + \ln(k)\cdot\tau_i(t)",
            {"mu_a": "mean", "k": "K", "tau_i": "N"},
            r"mean + \ln(K)\cdot N",
        ),
    ],
)
def test_each_name_is_asked_about_in_turn_and_all_are_replaced_at_once(text, answers, plain):
    given = {}
    while name := name_to_ask(text, (), given):
        given[name] = answers[name]
    assert list(given) == list(answers)
    assert spelled_out(text, (), given) == plain
