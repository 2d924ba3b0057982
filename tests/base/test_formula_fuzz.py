"""Whatever is typed into a formula's field plays, is explained and is saved; or it is refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.io.documents.scenario_file import to_toml
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.run import play
from tests.support.fuzzing import seeded
from tests.support.samples import alone, coins, from_toml

COINS = coins(0.3, 0.6)
FIELDS = {
    "f": lambda text: alone(be.UcbAnytime(text), COINS, 6),
    "epsilon": lambda text: alone(be.EpsilonGreedy(text), COINS, 6),
    "temperature": lambda text: alone(be.Softmax(text), COINS, 6),
    "index": lambda text: alone(be.Index.usual().retyped(f"mean + {text}"), COINS, 6),
    "mean_from": lambda text: alone(be.Ucb1(), [be.Gaussian(mean_from=f"normal({text})")] * 2, 6),
}
SHAPES = [
    "{}+{}",
    "{} - {}",
    "{}*{}",
    "{}/{}",
    "({})^({})",
    "{}**{}",
    "{} {}",
    "{}, {}",
    "{}.{}",
    "min({}, {})",
    "np.log({})/{}",
    "sqrt({})*exp({})",
    "abs(-{})²{}",
    "√{}·{}",
    r"\frac{{{}}}{{{}}}",
    r"\log^{{{}}}({})",
    r"\sqrt{{{}}} \cdot {}",
    r"\left({}\right){}",
]
FORMULAS = st.recursive(
    st.sampled_from([*"tTKNce012", "sd", "0.5", "0,5", "1e308", "1e-320", "pi", "inf", "()"]),
    lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner),
    max_leaves=5,
)
STRAYS = st.just("") | st.just("") | st.text(max_size=2)


@pytest.mark.parametrize("field", FIELDS)
@seeded(120)
@given(FORMULAS, st.integers(0, 30), STRAYS)
def test_a_formula_works_throughout_or_is_refused(field, text, at, stray):
    try:
        scenario = FIELDS[field](text[:at] + stray + text[at:])
        run = play(scenario)
    except be.BanditError:
        return
    policy, explainer = scenario.policies[0], Snapshot(run, Cursor(6, Phase.DRAW)).explainer
    latex = policy.worked_formula(explainer, 0).latex
    assert latex.count("{") == latex.count("}")
    assert "nan" not in f"{policy.explain(explainer)} {latex}".lower().split()
    assert from_toml(to_toml(scenario)) == scenario
