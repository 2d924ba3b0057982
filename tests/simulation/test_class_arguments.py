"""A class's constructor and methods are filled by name, and by the arguments that a user gives."""

import ast
import re
import tomllib
from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.io.class_file import STARTER
from tests.support.classes import policy_in
from tests.support.samples import alone, coins, trace_of

pytestmark = pytest.mark.usefixtures("shared_class_host")

COINS = coins(0, 0, 1)
TELLING = """
class Mine:
    def __init__(self, {made}):
        print({{k: v for k, v in locals().items() if k != "self"}})
    def choose(self, {asked}):
        return 2
    def update(self, {told}):
        print({{k: v for k, v in locals().items() if k != "self"}})
"""
# On COINS, its regret is the number of rounds for which it waits.
WAITING = """
class Mine:
    def __init__(self, k, wait=2):
        self.arms = iter([0] * wait)
    def choose(self):
        return next(self.arms, 2)
    def update(self, arm, reward):
        pass
"""


@pytest.fixture
def heard(tmp_path, capsys):
    """Gives what the constructor is told, and then `update` in each of 7 rounds."""

    def play(made="", told="arm, reward", asked="", more="", **keywords):
        text = TELLING.format(made=made, told=told, asked=asked) + more
        trace_of(policy_in(tmp_path, text, **keywords), COINS, 7)
        return list(map(ast.literal_eval, capsys.readouterr().err.splitlines()))

    return play


@pytest.mark.parametrize(
    ("parameters", "arguments", "expected"),
    [
        ("arms, horizon", {}, {"arms": 3, "horizon": 7}),
        ("T, K", {}, {"T": 7, "K": 3}),
        ("k, explore=0.1", {}, {"k": 3, "explore": 0.1}),
        ("c=2, nbArms=10, *, n_rounds=None", {}, {"c": 2, "nbArms": 3, "n_rounds": 7}),
        ("n_bandit_arms=2", {}, {"n_bandit_arms": 3}),
        ("size, c=2", {}, {"size": 3, "c": 2}),
        ("n=2", {}, {"n": 3}),
        ("num_arms, T=0.5, t=0", {}, {"num_arms": 3, "T": 0.5, "t": 0}),
        ("k=2, n_arms=5, rounds=4", {}, {"k": 2, "n_arms": 3, "rounds": 4}),
        ("c=1, k=5, /", {}, {"c": 1, "k": 3}),
        ("epsilon, n_arms", {"epsilon": 0.2}, {"epsilon": 0.2, "n_arms": 3}),
        ("a, b", {"a": "T", "b": "K"}, {"a": 7, "b": 3}),
        ("k, horizon", {"horizon": 99}, {"k": 3, "horizon": 99}),
        ("k, start=0.0, window=1", {"start": 5, "window": 5}, {"k": 3, "start": 5.0, "window": 5}),
        ("k, name, prior", {"name": "a", "prior": (1, 2)}, {"k": 3, "name": "a", "prior": [1, 2]}),
        ("", {}, {}),
    ],
)
def test_the_constructor_is_filled_by_name(heard, parameters, arguments, expected):
    given = heard(parameters, arguments=arguments)[0]
    assert repr(sorted(given.items())) == repr(sorted(expected.items()))


def test_keywords_that_a_subclass_hands_on_reach_its_base(tmp_path, capsys):
    text = TELLING.format(made="n_arms=2, c=1", told="arm, reward", asked="")
    text += "class Mine(Mine):\n    def __init__(self, **rest):\n        super().__init__(**rest)\n"
    trace_of(policy_in(tmp_path, text, arguments={"c": 4}), COINS, 1)
    assert ast.literal_eval(capsys.readouterr().err.splitlines()[0]) == {"n_arms": 3, "c": 4}


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("reward, arm", {"arm": 2, "reward": 1}),
        ("r, a", {"a": 2, "r": 1}),
        ("x, chosenArm", {"chosenArm": 2, "x": 1}),
        ("arm_reward, which", {"which": 2, "arm_reward": 1}),
        ("value, lever", {"lever": 2, "value": 1}),
        ("p, q", {"p": 2, "q": 1}),
        ("reward", {"reward": 1}),
        ("t, k, reward, step=0.1", {"t": 7, "k": 2, "reward": 1, "step": 0.1}),
        ("context=None, *, reward, action", {"context": None, "action": 2, "reward": 1}),
    ],
)
def test_update_is_filled_by_name(heard, parameters, expected):
    last = heard(told=parameters, asked="t")[-1]
    assert repr(sorted(last.items())) == repr(sorted(expected.items()))


INITIALIZE = "    def initialize(self, n_arms, c=1):\n        print([n_arms, c])\n"


def test_a_set_up_method_that_is_named_is_called_once_and_filled_by_name(heard):
    made, set_up, *rounds = heard("n=None", more=INITIALIZE, setup="initialize", arguments={"c": 2})
    assert (made, set_up, len(rounds)) == ({"n": 3}, [3, 2], 7)


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ({"made": "K, T, delta"}, "needs a value for delta. Give it under Arguments"),
        ({"made": "k, n"}, "with --argument n=VALUE, or as arguments = { n = VALUE }"),
        ({"made": "epsilon"}, "needs a value for epsilon"),
        ({"made": "k, eps=1", "arguments": {"esp": 1}}, "no argument 'esp'; did you mean 'eps'?"),
        ({"told": "context, reward"}, "Mine.update() needs context"),
        ({"told": "observation, reward"}, "Mine.update() needs observation"),
        ({"told": "arm, cost"}, "Mine.update() needs cost"),
        ({"choose": "select"}, "no method 'select'; did you mean 'choose'? Rename it, or name it"),
    ],
)
def test_a_class_that_cannot_be_filled_is_told_what_to_change(heard, shape, message):
    with pytest.raises(be.BanditError, match=re.escape(message)):
        heard(**shape)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([1], "arguments: must be a table"),
        ({"a b": 1}, "arguments: 'a b' cannot be the name of a parameter"),
        ({"f": print}, "arguments.f: must be a number, text"),
    ],
)
def test_arguments_that_no_file_could_hold_are_refused(tmp_path, arguments, message):
    with pytest.raises(be.BanditError, match=message):
        policy_in(tmp_path, arguments=arguments)


def test_a_number_sweeps_by_its_name_and_a_count_stays_whole(tmp_path):
    scenario = alone(policy_in(tmp_path, WAITING, arguments={"wait": 1}), COINS, 9)
    assert be.sweep(scenario, "policies.1.wait", [3, 5], 2).regret_mean.tolist() == [[3], [5]]


def test_arguments_are_saved_and_a_file_need_not_name_its_only_policy(tmp_path):
    arguments = {"Rate": 0.5, "n": "T", "flag": False, "prior": [1, 2.0]}
    text = "class Base:\n    def choose(self): raise NotImplementedError\nclass Arm: pass\n"
    scenario = alone(policy_in(tmp_path, text + STARTER, arguments=arguments, setup="go"), COINS, 9)
    be.save(scenario, path := tmp_path / "a.toml")
    assert tomllib.loads(path.read_text())["policies"][0]["arguments"] == arguments
    path.write_text(path.read_text().replace('class = "Mine"\n', ""))
    assert be.load(path, allow_code=True) == scenario
    assert be.PythonPolicy(tmp_path / "mine.py").class_name == "Mine"
    (policy,) = scenario.policies
    assert policy != replace(policy, arguments=arguments | {"flag": 0})


def test_a_file_with_two_policies_must_say_which(tmp_path):
    be.save(
        alone(policy_in(tmp_path, f"{STARTER}class B(Mine): pass"), COINS, 9), tmp_path / "a.toml"
    )
    path = tmp_path / "a.toml"
    path.write_text(path.read_text().replace('class = "Mine"\n', ""))
    scenario = be.load(path, allow_code=True)
    for use in (lambda: be.simulate(scenario), lambda: be.PythonPolicy(tmp_path / "mine.py")):
        with pytest.raises(be.BanditError, match=r"several classes \(Mine, B\); name one"):
            use()


@pytest.fixture
def compare(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    policy_in(tmp_path, file="starter.py")
    be.save(alone(policy_in(tmp_path, WAITING, arguments={"wait": 6}), COINS, 9), "own.toml")
    be.save(alone(be.Ucb1(), COINS, 9), "plain.toml")

    def run(words):
        status = main(["compare", "--runs", "2", *words.split()])
        out, err = capsys.readouterr()
        return float(out.splitlines()[-1].split(",")[-13]) if status == 0 else err

    return run


@pytest.mark.parametrize(
    ("words", "regret"),
    [
        ("plain.toml --python starter.py --python mine.py --argument wait=4", 4),
        ("own.toml --python mine.py", 6),
        ("own.toml --python mine.py --argument wait=K", 3),
    ],
)
def test_an_argument_of_a_command_goes_to_each_class_that_takes_it(compare, words, regret):
    assert compare(words) == regret


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--argument wait=4", "--argument: is for a class; add one with --python"),
        ("--setup go", "--setup: is for a class"),
        ("--python mine.py --argument wiat=4", "no class takes 'wiat'; did you mean 'wait'?"),
        ("--python mine.py --argument wait", "--argument: must be NAME=VALUE"),
        ("--python mine.py --argument wait=1 --argument wait=2", "gives wait twice"),
        ("--python mine.py --update 2", "--update: must be a name in Python"),
    ],
)
def test_a_flag_that_would_change_nothing_is_refused(compare, words, message):
    assert message in compare(f"plain.toml {words}")
