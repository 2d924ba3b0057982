"""A class is given the round's context and the arms' features, by the names of its parameters."""

import ast
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from tests.oracles import plain_contexts
from tests.support.classes import policy_in
from tests.support.contexts import FORMS, LINEAR

pytestmark = pytest.mark.usefixtures("shared_class_host")

TELLING = """
import numpy as np
def tell(values):
    print({{k: np.asarray(v).tolist() for k, v in values.items() if k != "self"}})
class Mine:
    def __init__(self, {made}):
        tell(locals())
    def choose(self, {asked}):
        tell(locals())
        return 0
    def update(self, {told}):
        tell(locals())
"""
LIN_UCB = """
import numpy as np
class Mine:
    def __init__(self, n_arms, d):
        self.V = np.array([np.eye(d)] * n_arms)
        self.b = np.zeros((n_arms, d))
    def indices(self, context):
        towards = np.linalg.inv(self.V) @ context
        return (towards * self.b).sum(axis=1) + np.sqrt(towards @ context)
    def choose(self, context):
        best = int(np.argmax(self.indices(context)))
        context[:] = 0
        return best
    def update(self, arm, x, reward):
        self.V[arm] += np.outer(x, x)
        self.b[arm] += reward * x
"""


@pytest.fixture
def heard(tmp_path, capsys):
    """Gives what the constructor is told, and then `choose` and `update` in each of 3 rounds."""

    def play(scenario, made="", asked="", told="arm, reward"):
        policy = policy_in(tmp_path, TELLING.format(made=made, asked=asked, told=told))
        be.simulate(replace(scenario, policies=[policy], horizon=3))
        made, *calls = map(ast.literal_eval, capsys.readouterr().err.splitlines())
        return made, calls[::2], calls[1::2]

    return play


@pytest.mark.parametrize("form", ["drawn", "a table", "three rows"])
def test_choose_and_update_get_the_rounds_context(heard, form):
    made, chosen, updated = heard(FORMS[form], "dim", "context", "context, arm, reward")
    contexts = plain_contexts.contexts_of(FORMS[form], 1)[:3]
    assert made == {"dim": len(contexts[0])}
    for calls in (chosen, updated):
        np.testing.assert_allclose([call["context"] for call in calls], contexts, atol=1e-9)


def test_x_is_the_reward_unless_another_parameter_is(heard):
    _, _, updated = heard(FORMS["three rows"], told="arm, x")
    assert {call["x"] for call in updated} <= {0, 1}


def test_the_constructor_gets_the_features_and_never_theta(heard):
    made, _, _ = heard(LINEAR, "features, n_features, theta=0")
    assert made == {"features": [[1, 0], [0.5, 2], [-1, 1]], "n_features": 2, "theta": 0}


def test_without_features_or_a_context_such_parameters_keep_their_defaults(heard):
    plain = replace(LINEAR, theta=(), arms=[be.Gaussian(0), be.Gaussian(1)])
    made, chosen, _ = heard(plain, "features=5, d=7", "context=None")
    assert (made, chosen[0]) == ({"features": 5, "d": 7}, {"context": None})
    with pytest.raises(be.BanditError, match="needs features, but these arms have none"):
        heard(plain, "features")
    with pytest.raises(be.BanditError, match="needs context, but this scenario has none"):
        heard(plain, asked="context")


def test_a_students_lin_ucb_passes_the_check_and_shows_its_indices(tmp_path):
    policy = policy_in(tmp_path, LIN_UCB)
    scenario = replace(FORMS["drawn"], policies=[be.LinUcb(alpha=1)], horizon=40)
    assert be.check(scenario, policy, runs=2) == []
    assert be.check(replace(scenario, policies=[be.LinUcb(alpha=3)]), policy, runs=2) != []
    (trace,) = be.simulate(replace(scenario, policies=[policy]))
    context = trace.contexts[0]
    assert trace.at(1).indices == pytest.approx([np.linalg.norm(context)] * 3)
    assert trace.state(9, updated=True).indices.tolist() == trace.at(9).indices.tolist()


@pytest.mark.parametrize(("asked", "uses"), [("context", True), ("t, *, x", True), ("t", False)])
def test_a_class_is_known_to_use_the_context_without_being_run(tmp_path, asked, uses):
    text = TELLING.format(made="", asked=asked, told="arm, reward") + "class Heir(Mine): pass"
    (tmp_path / "mine.py").write_text(f"raise SystemExit\n{text}")
    assert be.PythonPolicy(f"{tmp_path / 'mine.py'}:Heir").uses_context is uses
