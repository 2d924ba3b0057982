"""Classes that are handed their bandit: they get a stand-in, which pays from the run's tape."""

import re
from dataclasses import replace

import pytest

import bandit_explorer as be
from tests.support.classes import policy_in
from tests.support.samples import alone, coins, trace_of

pytestmark = pytest.mark.usefixtures("shared_class_host")

COINS = coins(0.2, 0.5, 0.8)
HORIZON = 70
# Every class here stays with an arm that pays, and otherwise moves to the next.
PLAIN = """
class Mine:
    def __init__(self, k): self.k, self.arm = k, 0
    def choose(self): return self.arm
    def update(self, arm, reward): self.arm = (arm + 1 - reward) % self.k
"""
HANDED = """
class Mine:
    def __init__(self, {given}):
        self.{given} = {given}
        self.k, self.arm = {count}, 0
    def update(self, arm, reward): self.arm = (arm + 1 - reward) % self.k
    {method}
"""
ROUND = "self.update(self.arm, self.env.pull(self.arm))"
STEP = f"def step(self): {ROUND}"
RUN = f"def run(self, steps=1000):\n        for _ in range(steps): {ROUND}"


def handed(method, given="env", count="env.k"):
    return HANDED.format(method=method, given=given, count=count)


IN_PARTS = "def step(self): was_best, r = self.env.pull(self.arm); self.update(self.arm, r)"
CHECKS_ITS_TYPE = "class Coins: pass" + handed(STEP).replace(
    "self.env = env", "assert isinstance(env, Coins); self.env = env"
)
HANDED_LATER = handed(STEP).replace("__init__", "set_bandit")
ARMS_TWICE = handed(STEP, count="len(range(self.arms))").replace(
    "self.env = env", "self.env, self.arms = env, len(env.arms)"
)
SET_LENGTH = (
    handed(RUN.replace(", steps=1000", "").replace("(steps)", "(self.steps)"))
    .replace("env):", "env, steps=1000):")
    .replace("self.env = env", "self.env = env; self.steps = steps")
)


def played(folder, text, **settings):
    return trace_of(policy_in(folder, text, **settings), COINS, HORIZON)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (handed("def choose(self): return self.arm"), "The parameter env gets a stand-in bandit"),
        (handed(STEP), "step() chooses, pulls and learns."),
        (handed(STEP, count="len(env.arms)"), "The parameter env gets a stand-in bandit"),
        (ARMS_TWICE, "step() chooses"),
        (SET_LENGTH, "The parameter steps gets the horizon."),
        (handed(STEP, count="env.get_n_arms()"), "step() chooses"),
        (handed(STEP.replace("env", "sm"), "sm", "sm.n"), "The parameter sm gets"),
        (handed(RUN), "The parameter steps gets the horizon."),
        (handed(RUN.replace("steps=1000", "n").replace("steps", "n")), "n gets the horizon."),
        (handed(RUN.replace("(steps)", "(steps + 3)")), "run() chooses"),
        (handed(f"{STEP}\n    def run(self, T): [self.step() for _ in range(T)]"), "run() chooses"),
        (handed(STEP.replace("env.pull(self.arm)", "env.arms[self.arm].pull()")), "step() "),
        (
            handed(
                STEP.replace("env.pull(self.arm)", "arms[self.arm].draw()"), "arms", "len(arms)"
            ),
            "The parameter arms gets a list of stand-in arms",
        ),
        (
            handed("def choose(self): return self.arms[self.arm]", "arms", "len(arms)"),
            "The parameter arms gets a list of stand-in arms",
        ),
        (
            handed(
                "def train(self, done=False):\n        while not done:\n"
                "            _, reward, done, _ = self.env.step(self.arm)\n"
                "            self.update(self.arm, reward)",
                count="env.action_space.n",
            ),
            "train() chooses",
        ),
        (
            handed(RUN.replace("self, ", "self, env, ").replace("self.env", "env"), "k", "k"),
            "The parameter env gets a stand-in bandit",
        ),
        (handed(STEP.replace("pull", "sendAction"), count="env.A"), "step() chooses"),
        (handed(IN_PARTS), "It gets made-up numbers for its bandit's was_best."),
        (
            handed(STEP.replace("env.pull", "payer.get_reward"), "payer", "3"),
            "The parameter payer gets a stand-in bandit",
        ),
        (
            handed("def choose(self): return self.pages[self.arm].name", "pages", "len(pages)"),
            "The parameter pages gets a list of stand-in arms",
        ),
        (CHECKS_ITS_TYPE, "step() chooses"),
        (HANDED_LATER, "set_bandit() sets it up, step() chooses"),
        (
            handed(f"{STEP}; self.regret = max(self.env.means) - self.env.means[self.arm]"),
            "It gets made-up numbers for its bandit's means.",
        ),
    ],
)
def test_it_plays_as_the_same_rule_does_in_the_usual_form(tmp_path, text, said):
    expected = played(tmp_path, PLAIN)
    trace = played(tmp_path, text, file="other.py")
    assert set(expected.arms) == {1, 2, 3}
    assert trace.arms.tolist() == expected.arms.tolist()
    assert said in trace.recognised


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("def step(self): self.update(0, self.env.pull(self.env.best_arm))", "bandit's best_arm"),
        ("def choose(self): return self.env.probs.argmax()", "no policy may know the true means"),
        ("def choose(self): return int(max(self.env.means) > 0.5)", "depend on its bandit's means"),
        (f"{IN_PARTS}; self.arm = was_best", "depend on its bandit's was_best"),
        (IN_PARTS.replace(" r", " x"), "It takes was_best, x from pull(). Name one of them reward"),
        (f"{STEP}; self.env.total_steps", "its bandit has no total_steps"),
        (RUN.replace("(steps)", "(steps - 1)"), "pulled only 69 times, but the horizon is 70"),
        (RUN.replace("(steps)", "(2 * steps)"), "pulled more than 73 times"),
        (f"{STEP}; self.env.pull(0)", "pulled only 2 times"),
        (f"{STEP}; self.arm and self.env.pull(0)", "times"),
        (f"{RUN}; self.env.reset()", "resets its bandit in the middle of a run"),
        (STEP.replace("pull(self.arm)", "pull(3)"), "round 1: It pulled 3, but an arm is"),
        (STEP.replace("pull(self.arm)", "pull(1, 0)"), "Write reward = bandit.pull(arm)"),
        (f"{STEP}; self.env.sigma", "its bandit has no sigma. Its bandit is a stand-in"),
        ("def choose(self): return self.env.pull(0)", "but is also told rewards by the app"),
        (f"{STEP}\n    {STEP.replace('step', 'play')}", "step() or play()? To say so"),
    ],
)
def test_what_would_give_a_wrong_result_is_refused(tmp_path, method, message):
    with pytest.raises(be.BanditError, match=re.escape(message)):
        played(tmp_path, handed(method))


def test_the_means_that_it_reads_are_not_the_true_ones(tmp_path):
    text = handed(f"{STEP}; assert not {{0.2, 0.8}} & set(self.env.means)")
    assert len(played(tmp_path, text).arms) == HORIZON


def test_an_argument_for_the_bandits_parameter_comes_first(tmp_path):
    text = handed("def choose(self): return self.env", count="3")
    assert set(played(tmp_path, text, arguments={"env": 1}).arms) == {2}


def test_it_is_graded_on_the_same_luck_and_one_that_peeks_is_not(tmp_path):
    environment = "class Coins:\n    def step(self, arm): return 1\n"
    (tmp_path / "plain.py").write_text(PLAIN)
    (tmp_path / "loop.py").write_text(environment + handed(RUN))
    (tmp_path / "peek.py").write_text(handed("def choose(self): return self.env.best_arm"))
    book = be.grade(alone(be.Ucb1(), COINS, HORIZON), tmp_path, runs=4)
    grades = {each.submission: each for each in book}
    assert grades["loop"].regret_mean == grades["plain"].regret_mean > 0
    assert "true means" in grades["peek"].message


def test_many_runs_agree_with_the_usual_form(tmp_path):
    policies = policy_in(tmp_path, PLAIN), policy_in(tmp_path, handed(RUN), file="other.py")
    scenario = replace(alone(be.Ucb1(), COINS, HORIZON), policies=policies)
    plain, own_loop = be.compare(scenario, 4)
    assert own_loop.final_regret.tolist() == plain.final_regret.tolist()


def test_a_helper_is_found_above_the_file_but_hides_no_library(tmp_path):
    (tmp_path / "agents").mkdir()
    (tmp_path / "rules.py").write_text(PLAIN.replace("Mine", "Base"))
    (tmp_path / "colorsys.py").write_text("raise SystemExit")
    text = "import colorsys\nfrom rules import Base\nclass Mine(Base): pass\n"
    trace = played(tmp_path / "agents", text)
    assert trace.recognised == "It imports rules from a folder above its own."


def test_the_folders_of_its_package_do_not_count_among_the_two_above(tmp_path):
    agents = tmp_path / "src" / "lab" / "agents"
    agents.mkdir(parents=True)
    (tmp_path / "rules.py").write_text(PLAIN.replace("Mine", "Base"))
    text = "from rules import Base\nclass Mine(Base): pass\n"
    with pytest.raises(be.BanditError, match="No module named 'rules'"):
        played(agents, text)
    (agents.parent / "__init__.py").touch()
    assert "It imports rules from a folder above" in played(agents, text).recognised


def test_a_helpers_environment_may_need_a_library_that_is_missing(tmp_path):
    coins_class = "import no_gym\nclass Coins(no_gym.Env): pass\n"
    (tmp_path / "world.py").write_text(coins_class + PLAIN.replace("Mine", "Base"))
    text = "from world import Coins, Base\nclass Mine(Base): pass\n"
    assert "It runs without no_gym" in played(tmp_path, text).recognised
    with pytest.raises(be.BanditError, match="No module named 'no_gym'"):
        played(tmp_path, text.replace("(Base)", "(Base, Coins)"))
    with pytest.raises(be.BanditError, match="cannot import name 'Dice'"):
        played(tmp_path, text.replace("Coins", "Dice"))


def test_a_number_of_arms_stays_a_number_beside_a_list_of_the_same_name(tmp_path):
    text = """
        import numpy as np
        class Mine:
            def __init__(self, arms): self.k = arms; self.arms = np.arange(arms)
            def choose(self):
                arms = self.arms[1:]
                return len(arms) + len(self.arms) - self.k
            def update(self, arm, reward): pass
    """
    trace = played(tmp_path, text)
    assert (set(trace.arms), trace.recognised) == ({3}, "")
