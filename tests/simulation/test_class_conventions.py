"""Classes with labels for arms, schedules, records, extras in a pull, or a table of rewards."""

import re

import pytest

import bandit_explorer as be
from tests.support.classes import policy_in
from tests.support.samples import coins, trace_of

pytestmark = pytest.mark.usefixtures("shared_class_host")

COINS = coins(0.2, 0.5, 0.8)
HORIZON = 30
# Every class here stays with an arm that pays, and otherwise moves to the next.
TEMPLATE = """
import enum, types
import numpy as np
Colour = enum.Enum("Colour", "RED GREEN BLUE")
class Mine:
    def __init__(self, k, {parameters}):
        self.arm = self.t = 0
        {made}
    def _move(self, arm, reward):
        self.arm, self.t = (arm + 1 - reward) % 3, self.t + 1
    {methods}
"""
CHOOSE = "def choose(self): return self.arm"
UPDATE = "def update(self, arm, reward): self._move(arm, reward)"
BY_LABEL = [
    "def choose(self): return list(self.ads)[self.arm]",
    "def update(self, arm, reward): self._move(list(self.ads).index(arm), reward)",
]


def mine(*methods, made="pass", parameters=""):
    return TEMPLATE.format(parameters=parameters, made=made, methods="\n    ".join(methods))


def labelled(labels, choose=BY_LABEL[0]):
    return mine(choose, BY_LABEL[1], made=f"self.ads = {labels}")


def pulling(pull):
    step = f"def step(self): self._move(self.arm, self.env.{pull})"
    return mine(step, parameters="env", made="self.env = env; self.group = 0; self.size = 10")


def told(parameters, *lines):
    return mine(CHOOSE, "\n        ".join([f"def update(self, {parameters}):", *lines]))


def reading(cell, loop="t in range(len(data))"):
    return mine(f"def fit(self, data):\n        for {loop}: self._move(self.arm, {cell})")


def scheduled(call):
    choose = f"def choose(self, t): return int(self.rate{call})"
    return mine(choose, UPDATE, parameters="epsilon", made="self.rate = epsilon")


def played(folder, text, **settings):
    return trace_of(policy_in(folder, text, **settings), COINS, HORIZON)


@pytest.fixture(scope="module")
def usual_arms(tmp_path_factory):
    arms = played(tmp_path_factory.mktemp("usual"), mine(CHOOSE, UPDATE)).arms.tolist()
    assert set(arms) == {1, 2, 3}
    return arms


CALLED = CHOOSE.replace("choose", "__call__")
GREEDY_HALF = "def select_best(self): return 0"
AROUND_THE_HALF = "def tick(self): return self.arm or self.select_best()"
SAME_RULE = {
    "generated": (mine(CHOOSE.replace("choose", "generate_action"), UPDATE), "generate_action() "),
    "called": (mine(CALLED, UPDATE), "__call__() chooses"),
    "called, with a helper": (
        mine(AROUND_THE_HALF.replace("tick", "__call__"), GREEDY_HALF, UPDATE),
        "__call__() chooses",
    ),
    "called for something else": (
        mine("def __call__(self): return 0", CHOOSE.replace("choose", "act"), UPDATE),
        "act() chooses",
    ),
    "with a variant": (
        mine(CHOOSE.replace("choose", "act"), "def twice(self): return [self.act()] * 2", UPDATE),
        "act() chooses",
    ),
    "searched arms": (
        pulling("pull(self.env.actions.index(self.env.actions[self.arm]))"),
        "step() chooses",
    ),
    "texts": (labelled("['c', 'a', 'b']"), "The arms go by the order of ads, so 'c' is arm 1."),
    "keys": (labelled("dict.fromkeys('zyx', 0)"), "order of ads, so 'z' is arm 1."),
    "array": (labelled("np.array(['c', 'a', 'b'])"), "so 'c' is arm 1."),
    "enum": (labelled("Colour"), "order of Colour, so 'RED' is arm 1."),
    "objects": (labelled("[object() for _ in 'abc']"), "so the first is arm 1."),
    "reordered later": (
        mine(
            "def choose(self): self.ads.reverse(); return 'abc'[self.arm]",
            "def update(self, arm, reward): self._move('abc'.index(arm), reward)",
            made="self.ads = list('abc')",
        ),
        "so 'a' is arm 1.",
    ),
    "pool": (
        mine(
            "def decide(self, pool):\n        pool.reverse()\n"
            "        return next(each for each in pool if each.id == self.arm)",
            "def update(self, picked, click): self._move(picked.id, click)",
        ),
        "In decide(), pool gets a list of stand-in arms",
    ),
    "round last": (pulling("pull(self.arm, self.t + 1)"), "Argument 1 of pull() is taken for"),
    "round first": (pulling("pull(self.t, int(self.arm))"), "Argument 2 of pull() is taken for"),
    "keywords": (pulling("pull(t=5, arm=self.arm)"), "Argument 2 of pull()"),
    "zero": (pulling("pull(self.group, self.arm)"), "Argument 2 of pull()"),
    "an arm's own": (pulling("arms[self.arm].pull(self.t)"), "step() chooses"),
    "regret": (pulling("pull(self.arm) + 0 * int(self.env.regret(1))"), "for its bandit's regret"),
    "pair": (told("seen", "r, arm = seen", "self._move(arm, r)"), "seen gets (reward, arm)."),
    "dict": (
        told("arm, event", "self._move(arm, event['click'])"),
        "event gets {'click': reward}.",
    ),
    "dicts": (
        told("outcomes", "for each in outcomes: self._move(each['label'], each['reward'])"),
        "outcomes gets [{'label': arm, 'reward': reward}].",
    ),
    "pairs": (told("batch", "for a, r in batch: self._move(a, r)"), "batch gets [(arm, reward)]."),
    "cell": (reading("data.values[t, self.arm]"), "The parameter data gets a table"),
    "rows": (reading("row[self.arm] * row[self.arm]", "row in data"), "fit() chooses, pulls"),
    "columns": (reading("data[data.columns[self.arm]].tolist()[t]"), "data gets a table"),
}


@pytest.mark.parametrize(("text", "said"), SAME_RULE.values(), ids=SAME_RULE)
def test_it_plays_as_the_same_rule_does_in_the_usual_form(tmp_path, usual_arms, text, said):
    trace = played(tmp_path, text)
    assert trace.arms.tolist() == usual_arms
    assert said in trace.recognised


REFUSED = [
    (mine(AROUND_THE_HALF, GREEDY_HALF, UPDATE), "chooses an arm: tick() or select_best()?"),
    (mine(CALLED, "def tick(self): return 0", UPDATE), "chooses an arm: tick() or __call__()?"),
    (
        mine(
            CHOOSE.replace("choose", "act"),
            "def update(self, arm, reward, max_reward): self.model.add(arm, reward / max_reward)",
            "def log(self, arm, reward): self.last = arm, reward",
        ),
        "Mine.update() needs max_reward",
    ),
    (pulling("pull(self.env.actions[0])"), "not a list. For the arms, write range(bandit.n_arms)"),
    (labelled("['a', 'b']"), "gave 'a', one of the 2 in ads, but there are 3 arms"),
    (labelled("list('abc'); self.more = list('cab')"), "ads and more list the arms differently"),
    (labelled("list('abc')", "def choose(self): return 'az'[self.t]"), "'z', which is not in ads"),
    (labelled("set('abc')"), "but an arm is a whole number"),
    (labelled("[0.5, 0.6, 0.7]"), "gave 0.5, but an arm is a whole number"),
    (pulling("pull(self.arm, self.size)"), "Write reward = bandit.pull(arm), or"),
    (pulling("pull(self.group, self.size)"), "Write reward = bandit.pull(arm), or"),
    (pulling("pull(min(range(3), key=lambda a: self.env.regret(a)))"), "depend on its bandit's"),
    (pulling("pull(int(self.env.mean_of_arm(0) > 0.3))"), "depend on its bandit's mean_of_arm"),
    # It starts afresh in each call, so one pull at a time would teach it nothing.
    (told("history", "self.t = 0", "for a, r in history: self._move(a, r)"), "TypeError"),
    (told("event", "self._move(event['arm'], event['reward'] - event['cost'])"), "TypeError"),
    (reading("data[t][0] * data[t][1]"), "It reads two rewards in row 0"),
    (reading("data[t + 1][0]"), "It reads row 1 when row 0 is next"),
    (reading("data[self.arm][t]"), "Its table is a stand-in"),
    (reading("max(data[t])"), "It reads many rewards at once"),
    (reading("np.mean(data)"), "It reads many rewards at once"),
    (reading("data.mean()"), "Its table is a stand-in"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=range(len(REFUSED)))
def test_what_would_give_a_wrong_result_is_refused(tmp_path, text, message):
    with pytest.raises(be.BanditError, match=re.escape(message)):
        played(tmp_path, text)


def test_a_method_that_gets_only_the_reward_is_told_how_to_get_the_arm(tmp_path):
    learn = "def learn(self, result): self._move(result['where'], result['paid'])"
    text = mine(CHOOSE, learn, parameters="env", made="self.k = env.k")
    with pytest.raises(be.BanditError) as refusal:
        played(tmp_path, text)
    advice = "as a number in result. For the arm too, write learn(self, arm, reward)"
    assert str(refusal.value).endswith(advice)


def test_a_class_that_is_called_may_read_the_context(tmp_path):
    assert not policy_in(tmp_path, mine(CALLED, UPDATE)).uses_context
    reader = mine(CALLED.replace("(self)", "(self, context)"), UPDATE)
    assert policy_in(tmp_path, reader, file="other.py").uses_context


def test_labels_keep_the_order_in_which_they_are_given(tmp_path):
    choose, update = "def choose(self): return self.ads[0]", "def update(self, arm, reward): pass"
    text = mine(choose, update, parameters="names", made="self.ads = sorted(names)")
    trace = played(tmp_path, text, arguments={"names": ["c", "a", "b"]})
    assert set(trace.arms) == {2}
    assert trace.recognised == "The arms go by the order of names, so 'c' is arm 1."


def test_a_class_that_can_be_told_its_rewards_gets_no_table(tmp_path, usual_arms):
    text = mine(CHOOSE.replace("choose", "pick"), UPDATE, "def fit(self, data): data.mean()")
    assert played(tmp_path, text).arms.tolist() == usual_arms


@pytest.mark.parametrize(
    ("given", "arms", "said"),
    [
        (2, [3] * HORIZON, "It calls epsilon, which gives 2 each time."),
        ("min(K - 1, t/10)", [1] * 9 + [2] * 10 + [3] * 11, "where t is what it passes."),
    ],
)
def test_an_argument_that_it_calls_is_a_function(tmp_path, given, arms, said):
    trace = played(tmp_path, scheduled("(t)"), arguments={"epsilon": given})
    assert trace.arms.tolist() == arms
    assert said in trace.recognised


@pytest.mark.parametrize(
    ("call", "given", "message"),
    [
        ("(t)", "__import__('os').getpid()", "epsilon"),
        ("(t)", "sqrt(2 - t)", "round 3: epsilon = 'sqrt(2 - t)' gives no number at t = 3"),
        ("(t, 1)", "1/t", "epsilon is a formula in t, so call it with one number"),
    ],
)
def test_a_formula_is_arithmetic_on_one_number(tmp_path, call, given, message):
    with pytest.raises(be.BanditError, match=re.escape(message)):
        played(tmp_path, scheduled(call), arguments={"epsilon": given})


@pytest.mark.parametrize(
    "use",
    [
        ".count('x')",
        "(t) if callable(self.rate) else len(self.rate)",
        ".count(types.SimpleNamespace(rate=str).rate('x'))",  # Like `beta` and `np.random.beta`.
    ],
)
def test_an_argument_that_it_need_not_call_stays_as_it_is(tmp_path, use):
    assert set(played(tmp_path, scheduled(use), arguments={"epsilon": "xx"}).arms) == {3}
