"""Classes as students write them: their methods are recognised, or the user is asked."""

import re

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from tests.support.classes import policy_in
from tests.support.samples import alone, coins, trace_of

pytestmark = pytest.mark.usefixtures("shared_class_host")

COINS = coins(0, 0, 1)
# Each class below stays with an arm that pays, and otherwise moves to the next.
STAYING = [1, 2, 3, 3, 3]
MADE = "def __init__(self, k): self.arm = 0"
CHOOSE = "def choose(self): return self.arm"
UPDATE = "def update(self, arm, reward): self.arm = arm + 1 - reward"
STEP = "def step(self, previous_arm, reward):\n        "
DECAY = "def decay(self): self.eps /= 2"
SELECT = CHOOSE.replace("choose", "select_arm")


def class_of(*methods):
    return "class Mine:\n" + "".join(f"    {method}\n" for method in methods)


def played(folder, methods, **names):
    return trace_of(policy_in(folder, class_of(*methods), **names), COINS, 5)


@pytest.mark.parametrize(
    ("methods", "said"),
    [
        ([MADE, CHOOSE, UPDATE], ""),
        ([MADE, SELECT, UPDATE], "select_arm() chooses, and update() learns."),
        (
            [MADE, CHOOSE.replace("choose", "give_pull"), UPDATE.replace("update", "get_reward")],
            "give_pull() chooses, and get_reward() learns.",
        ),
        (
            [MADE, CHOOSE.replace("choose", "act"), UPDATE.replace("update", "remember")],
            "act() chooses, and remember() learns.",
        ),
        (
            [MADE, SELECT, UPDATE, "def get_action(self): return self.select_arm()"],
            "get_action() chooses, and update() learns.",
        ),
        (
            [MADE, SELECT, UPDATE, "def play(self): return self.update(self.select_arm(), 0)"],
            "select_arm() chooses, and update() learns.",
        ),
        (
            [MADE, SELECT, UPDATE, "def pull(self, arm): return arm", "def get_arm_count(s): 1"],
            "select_arm() chooses, and update() learns.",
        ),
        (
            [STEP + "return 0 if reward is None else previous_arm + 1 - reward"],
            "step() both learns and chooses. It is not told the number of arms; "
            'if a parameter is for that, give it "K".',
        ),
        (
            [
                MADE,
                SELECT,
                "def update(self, reward): self.arm += 1 - reward",
                STEP
                + "if reward is not None: self.update(reward)\n        return self.select_arm()",
            ],
            "step() both learns and chooses.",
        ),
        (
            [MADE, SELECT, UPDATE.replace("update", "step")],
            "select_arm() chooses, and step() learns.",
        ),
        (
            [MADE, CHOOSE.replace("self)", "self, observation)"), UPDATE],
            "In choose(), observation gets None, since the method never reads it.",
        ),
        (
            [MADE.replace("k)", "size)"), CHOOSE, "def update(s, p, q): s.arm = p + 1 - q"],
            "The parameter size gets the number of arms. In update(), p gets the arm. "
            "In update(), q gets the reward.",
        ),
        (
            ["def initialize(self, n_arms): self.arm = n_arms - 3", CHOOSE, UPDATE],
            "initialize() sets it up, choose() chooses, and update() learns.",
        ),
        (
            [
                "def __init__(self, k): self.arm = None",
                "def reset(self): self.arm = 0",
                *(CHOOSE, UPDATE),
            ],
            "reset() sets it up, choose() chooses, and update() learns.",
        ),
        (
            [MADE, "def choose(self, t): return min(t - 1, 2)", UPDATE],
            "In choose(), t gets the round, from 1.",
        ),
        (
            [MADE, "def choose(self, t):\n        if t < 3: return t\n        return 2", UPDATE],
            "In choose(), t gets the round, from 0.",
        ),
        (
            [MADE, "def choose(self, arms): return arms[self.arm % len(arms)]", UPDATE],
            "In choose(), arms gets a list of the arms' numbers.",
        ),
        ([MADE, "def choose(self, arms): return self.arm % arms", UPDATE], ""),
        (
            [MADE, "def choose(self, env): return self.arm % env.n_arms", UPDATE],
            "In choose(), env gets a stand-in bandit, which pays this run's rewards.",
        ),
        (
            [MADE, "def choose(s): return s.arm + s.eps", "eps = 0", UPDATE, DECAY],
            "decay() is never called; if it belongs in each round, call it from update().",
        ),
        (
            ["def __init__(self, num_flavours=9): self.arm = num_flavours - 3", CHOOSE, UPDATE],
            "The parameter num_flavours gets the number of arms.",
        ),
        (
            [MADE, CHOOSE, "def update(self, arm, l_t): self.arm = arm + l_t"],
            "In update(), l_t gets the loss, which is 1 minus the reward.",
        ),
        (
            [MADE, "def choose(self, rng): return self.arm + rng.integers(1)", UPDATE],
            "In choose(), rng gets a numpy generator, seeded from the run.",
        ),
        (
            [MADE, SELECT, UPDATE.replace("update", "learn"), "def reward(s, p): return p > 0"],
            "select_arm() chooses, and learn() learns.",
        ),
        ([MADE, "def reset(self): self.arm = 1", CHOOSE, UPDATE], ""),
        (
            [MADE, CHOOSE, UPDATE.replace("reward)", "reward, k)")],
            "In update(), k gets the number of arms.",
        ),
        ([MADE, "def choose(self): return __import__('numpy').array([self.arm])", UPDATE], ""),
    ],
)
def test_the_usual_forms_play_and_what_was_recognised_is_said(tmp_path, methods, said):
    trace = played(tmp_path, methods)
    assert (trace.arms.tolist(), trace.recognised) == (STAYING, said)


def with_tally(name, start, keeping="pass", reading="repr"):
    return [
        f"{MADE}; import collections, numpy as np; self.{name} = {start}",
        f"def choose(self): {reading}(self.{name}); return self.arm",
        f"{UPDATE}; {keeping}",
    ]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("seen", "[0] * k"),
        ("steps", "dict.fromkeys(range(k), 0)"),
        ("N", "np.ones((k, 1))"),
        ("arm_counts", "collections.Counter()"),
        ("t", "1"),
    ],
)
def test_a_tally_that_is_left_to_the_caller_is_warned_of(tmp_path, name, start):
    assert played(tmp_path, with_tally(name, start)).recognised == (
        f"Its results may be wrong, because it reads {name} but never updates it; "
        "if its caller does that, move the line into update()."
    )


@pytest.mark.parametrize(
    "methods",
    [
        with_tally("counts", "[0] * k", "alias = self.counts; alias[arm] += 1"),
        with_tally("costs", "[0] * k", "self.costs[arm] += 0"),
        with_tally("counts", "[0] * k", reading="len"),
        with_tally("prior_counts", "[0] * k"),
        with_tally("weights", "[1] * k"),
        with_tally("t", "1; t = 1; self.t = t"),
    ],
)
def test_a_constant_or_a_tally_that_is_kept_gets_no_warning(tmp_path, methods):
    assert played(tmp_path, methods).recognised == ""


def test_a_class_that_plays_whole_rounds_leaves_no_tally_to_its_caller(tmp_path):
    made = "def __init__(self, bandit): self.bandit, self.groups = bandit, [0] * bandit.k"
    trace = played(tmp_path, [made, "def step(self): self.bandit.pull(self.groups[0])"])
    assert trace.recognised.startswith("step() chooses, pulls and learns.")


def test_a_comparison_also_warns_of_a_tally(tmp_path, capsys):
    be.compare(alone(policy_in(tmp_path, class_of(*with_tally("visits", "0"))), COINS, 5), runs=3)
    assert capsys.readouterr().err.count("Mine: Its results may be wrong") == 1


def test_a_class_in_the_manuals_form_has_no_other_method_called(tmp_path):
    others = ["def initialize(self): self.arm = 1", "def select_arm(self): return 1"]
    others.append("def reset(self): self.arm = self.last = 1")
    methods = [MADE.replace("k)", "k, horizon)"), CHOOSE, f"{UPDATE}; self.last = arm"]
    trace = played(tmp_path, [*methods, *others])
    assert trace.arms.tolist() == STAYING
    assert trace.recognised.startswith("initialize() is not called. If initialize() must be")


@pytest.mark.parametrize(
    ("methods", "role", "offered"),
    [
        ([MADE, SELECT, "def pick(self): return 1", UPDATE], "choose", "select_arm() or pick()"),
        ([MADE, CHOOSE.replace("choose", "which"), UPDATE], "choose", "which()"),
        ([MADE, SELECT, "def note(s, p, q): s.arm = p + 1 - q"], "update", "note()"),
        (
            [MADE, SELECT, UPDATE.replace("update", "learn"), "def tell(s, reward): s.x = reward"],
            "update",
            "learn() or tell()",
        ),
        (
            ["def start(self): self.arm = 0", "def reset(self): self.arm = 1", CHOOSE, UPDATE],
            "setup",
            "start() or reset()",
        ),
    ],
)
def test_two_readings_are_asked_about_and_the_answer_settles_it(tmp_path, methods, role, offered):
    first = offered.partition("(")[0]
    question = f"{offered}? To say so, name it with --{role} {first}"
    with pytest.raises(be.BanditError, match=re.escape(question)):
        played(tmp_path, methods)
    assert played(tmp_path, methods, **{role: first}).arms.tolist() == STAYING


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ([MADE, SELECT, "def run(self): Coins().pull(0)"], "no method that is told the reward"),
        ([MADE, "def get_name(self): return 'a'", UPDATE], "no method that chooses an arm"),
        (
            [
                MADE,
                SELECT,
                "def update_means(self, reward): pass",
                "def update_history(self, reward): pass",
                "def run(s): s.select_arm(), s.update_means(1), s.update_history(1)",
            ],
            "Mine learns through update_means() and update_history(), but the app calls one",
        ),
        (
            [
                "def __init__(self, k): self.pulls, self.totals = [0] * k, [0] * k",
                "def pick(self): return self.pulls.index(min(self.pulls))",
                "def update_totals(self, arm, reward): self.totals[arm] += reward",
                "def update_pulls(self, arm): self.pulls[arm] += 1",
            ],
            "Mine learns through update_totals() and update_pulls(), but the app calls one",
        ),
        (
            [MADE, "def choose(self, total_steps): return total_steps % 3", UPDATE],
            'Or give it as an argument, in which "t" stands for the round',
        ),
        (
            [
                "def __init__(self, k): self.best, self.totals = 0, [0] * k",
                "def estimate(self): self.best = self.totals.index(max(self.totals))",
                "def pick(self): return self.best",
                "def update(self, arm, reward): self.totals[arm] += reward",
            ],
            "reaches pick() only through estimate(), which the app does not call",
        ),
        (
            ["def __init__(self, p): self.p = p", "def pull(s): return 1", "def update(s, x): x"],
            "But if p tells it what an arm pays, take it out",
        ),
        ([MADE, "def choose(self): {}.iteritems()", UPDATE], "That is Python 2. Write items()"),
        ([MADE, UPDATE], "no method that chooses an arm. The app pulls the arms, so write choose("),
        ([MADE, "def act(self, state): return state", UPDATE], "Mine.act() needs state"),
    ],
)
def test_a_class_that_cannot_play_is_told_what_to_change(tmp_path, methods, message):
    with pytest.raises(be.BanditError, match=re.escape(message)):
        played(tmp_path, methods)


@pytest.mark.parametrize(
    ("value", "arms"),
    [(1, [2] * 5), ("K", [1] * 5), ("t", [2, 3, 1, 2, 3]), ("t-1", [1, 2, 3, 1, 2])],
)
def test_an_argument_may_be_for_a_method_of_each_round(tmp_path, value, arms):
    methods = [MADE, "def pick(self, so_far): return so_far % 3", UPDATE]
    assert played(tmp_path, methods, arguments={"so_far": value}).arms.tolist() == arms


def test_the_generator_that_a_class_is_given_follows_from_the_run(tmp_path):
    methods = ["def __init__(s, k, rng): s.rng = rng", "def choose(s): return s.rng.integers(3)"]
    policy = policy_in(tmp_path, class_of(*methods, UPDATE))
    first, again, other = (trace_of(policy, COINS, 30, run=run).arms.tolist() for run in (1, 1, 2))
    assert first == again != other


def test_a_command_says_once_what_it_recognised(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    policy_in(tmp_path, class_of(MADE, SELECT, UPDATE))
    be.save(alone(be.Ucb1(), COINS, 5), "plain.toml")
    assert main(["compare", "plain.toml", "--runs", "3", "--python", "mine.py"]) == 0
    assert capsys.readouterr().err == "mine.py:Mine: select_arm() chooses, and update() learns.\n"
