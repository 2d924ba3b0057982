"""A user's class: its runs, its random numbers, its faults, and the process that keeps it apart."""

import ast
import multiprocessing
import os
import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.experiments import schedule
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.result_cache import ResultCache
from bandit_explorer.experiments.workers import Workers
from bandit_explorer.io.class_file import STARTER
from bandit_explorer.model.class_code.user_code import CodeFiles
from bandit_explorer.simulation import class_host, isolation
from bandit_explorer.simulation.run import play
from tests.oracles import plain
from tests.support.classes import in_round_5, policy_in, scripted
from tests.support.samples import alone, coins, gaussians, trace_of

# ruff: noqa: NPY002

COINS = coins(0.3, 0.6, 0.5)
UNTIED = {
    "fixed": gaussians(0, 0.5, 0.3),
    "changing": [be.Gaussian(1, changes=[(40, -1)]), be.Gaussian(0)],
    "drawn": [be.Gaussian(mean_from="normal(0, 1)")] * 3,
}


class Dice:
    def __init__(self, arms, horizon):
        self.arms = arms

    def choose(self):
        return (random.randrange(self.arms) + np.random.randint(self.arms)) % self.arms

    def update(self, arm, reward):
        pass


@pytest.mark.parametrize("arms", UNTIED)
def test_the_starter_is_ucb1(tmp_path, arms):
    scenario = be.Scenario(
        arms=UNTIED[arms], policies=[policy_in(tmp_path), be.Ucb1()], horizon=600, seed=3
    )
    ours, theirs = be.simulate(scenario, run=2)
    assert ours.arms.tolist() == theirs.arms.tolist()
    assert ours.regret.tolist() == theirs.regret.tolist()
    for round in (1, 2, 4, 300, 600):
        assert ours.at(round).indices == pytest.approx(theirs.at(round).indices)
    ours, theirs = be.compare(replace(scenario, horizon=80), 9)
    for key in ("final_regret", "mean_curve", "best_arm_curve", "total_reward_curve", "mean_pulls"):
        assert getattr(ours, key) == pytest.approx(getattr(theirs, key)), key
    np.testing.assert_equal(ours.each_round, theirs.each_round)


def test_each_run_has_a_new_object_that_is_told_the_sizes_and_the_tapes_rewards(capsys):
    class Listener:
        def __init__(self, arms, horizon):
            self.told = [(arms, horizon)]

        def give_pull(self):
            return np.int8(len(self.told) % 3 == 0)

        def get_reward(self, arm, reward):
            assert (type(arm), type(reward)) == (int, int)
            self.told.append((arm, reward))
            if len(self.told) > 900:
                print(self.told)

    policy = be.PythonPolicy(Listener, choose="give_pull", update="get_reward")
    be.compare(alone(policy, COINS, 900, seed=4), 2, workers=1)
    made = list(map(ast.literal_eval, capsys.readouterr().err.splitlines()))
    assert len(made) == 2
    for run, (sizes, *told) in enumerate(made, 1):
        assert (sizes, len(told)) == ((3, 900), 900)
        for arm, count in ((0, 600), (1, 300)):
            luck = [plain.uniform(4, run, plain.REWARDS, arm + 1, n + 1) for n in range(count)]
            paid = [reward for pulled, reward in told if pulled == arm]
            assert paid == [plain.reward(COINS[arm], cell) for cell in luck]


def test_its_generators_are_seeded_from_the_seed_and_the_run():
    def arms(seed, run):
        random.random(), np.random.random()
        return tuple(trace_of(be.PythonPolicy(Dice), COINS, 40, seed, run).arms)

    assert arms(0, 1) == arms(0, 1)
    assert len({arms(seed, run) for seed in (0, 1, 2) for run in (1, 2, 3)}) == 9


@pytest.mark.parametrize(
    "statement", ["random.seed(1); np.random.seed(1)", "1/random.randrange(1)"]
)
def test_the_callers_generators_are_left_as_they_were(tmp_path, statement):
    scenario = alone(policy_in(tmp_path, in_round_5(statement)), COINS, 9)
    before = random.getstate(), np.random.get_state()
    assert bool(play(scenario, tolerant=True).failures) == statement.startswith("1/")
    np.testing.assert_equal((random.getstate(), np.random.get_state()), before)


class Sampler(Dice):
    """It samples from a generator of its own, and counts the calls of `indices`."""

    def __init__(self, arms):
        self.arms, self.calls = arms, 0
        self.generator = np.random.default_rng()

    def indices(self):
        self.calls += 1
        return self.calls + self.generator.random(self.arms)

    def choose(self):
        return self.indices().argmax()


class SamplerWithFirstPulls(Sampler):
    opening = (0, 1, 2)

    def choose(self):
        if not self.opening:
            return super().choose()
        arm, *self.opening = self.opening
        return arm


class SamplerThatNeverAsks(Dice):
    def indices(self):
        return 1 + np.random.random(self.arms)

    def choose(self):
        return np.random.random(self.arms).argmax()


@pytest.mark.parametrize(
    ("cls", "first_round", "whole_parts"),
    [
        (Sampler, 1, range(1, 31)),
        (SamplerWithFirstPulls, 4, range(1, 28)),
        (SamplerThatNeverAsks, 1, [1] * 30),
    ],
)
def test_the_indices_on_show_are_those_that_it_chose_by(cls, first_round, whole_parts):
    trace = trace_of(be.PythonPolicy(cls), COINS, 30)
    shown = np.array([trace.at(t).indices for t in range(first_round, 31)])
    assert (shown.argmax(axis=1) + 1).tolist() == trace.arms[first_round - 1 :].tolist()
    assert shown[:, 0].astype(int).tolist() == list(whole_parts)
    assert not np.isnan(trace.at(1).indices).any()


def test_indices_that_change_more_than_their_object_are_refused():
    calls = []

    class Meddler(Dice):
        def indices(self):
            calls.append(1)
            return [0, 0, 0]

        def choose(self):
            return len(calls) % 3

    with pytest.raises(be.BanditError, match="Asking Meddler for its indices changes its run"):
        trace_of(be.PythonPolicy(Meddler), COINS, 9).at(5)


def test_indices_are_refused_for_a_run_that_cannot_be_replayed():
    class Clocked(Dice):
        def choose(self):
            return hash(str(time.perf_counter_ns())) % 3

        def indices(self):
            return [0, 0, 0]

    with pytest.raises(be.BanditError, match="Clocked chose otherwise"):
        trace_of(be.PythonPolicy(Clocked), COINS, 100).at(5)


@pytest.mark.parametrize("where", ["threads", "processes"])
def test_workers_change_no_result(tmp_path, monkeypatch, where):
    class Local(Dice):
        """No other process could import it."""

    policies = [policy_in(tmp_path), be.PythonPolicy(Dice), be.PythonPolicy(Local)]
    scenario = be.Scenario(arms=COINS, policies=policies, horizon=40, runs=12)
    expected = be.compare(scenario, workers=1)
    monkeypatch.setattr(schedule, "_MOST_ROWS", 5)
    monkeypatch.setattr(schedule, "_LONE_BATCH_S", 1e-4)
    if where == "threads":
        with ThreadPoolExecutor(3) as executor:
            found = be.compare(scenario, workers=3, executor=executor)
    else:
        runner = Workers(2)
        try:
            results = schedule.run_specs(Comparison.specs(scenario), lambda seconds: runner)
        finally:
            runner.close()
        found = Comparison.of(scenario, results)
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_equal(vars(ours), vars(theirs))


WANTED = "but an arm is a whole number from 0 to 2"


@pytest.mark.parametrize(
    ("statement", "line", "problem"),
    [
        ("1/0", 8, "ZeroDivisionError: division by zero"),
        ("np.ones(2).reshape(3)", 8, "ValueError: cannot reshape"),
        ("random.choice([])", 8, "IndexError"),
        ("sys.exit(3)", 8, "SystemExit: 3"),
        ("self.choose()", 8, "RecursionError"),
        ("raise BaseException('two\\nlines')", 8, "BaseException: two lines"),
        ("return 3", 6, f"choose() gave 3, {WANTED}"),
        ("return -1", 6, f"choose() gave -1, {WANTED}"),
        ("return np.int64(7)", 6, f"choose() gave 7, {WANTED}"),
        ("return 1.5", 6, f"choose() gave 1.5, {WANTED}"),
        ("return", 6, f"choose() gave None, {WANTED}"),
        ("return True", 6, "choose() gave "),
        ("return np.array([0, 1])", 6, "choose() gave "),
    ],
)
def test_a_fault_gives_the_file_the_line_and_the_round(tmp_path, statement, line, problem):
    scenario = alone(policy_in(tmp_path, in_round_5(statement)), COINS, 9)
    message = re.escape(f"In mine.py, line {line}, round 5: {problem}")
    with pytest.raises(be.BanditError, match=message):
        be.simulate(scenario)
    with pytest.raises(be.BanditError, match=message):
        be.compare(scenario, 3)
    with pytest.raises(be.BanditError, match="round 5 of run 7: "):
        be.simulate(scenario, run=7)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Mine:", "class Mine", "mine.py, line 4, before round 1: SyntaxError"),
        ("import math", "import maths", "line 1, before round 1: ModuleNotFoundError"),
        ("class Mine:", "class Mien:", "has no class 'Mine'; did you mean 'Mien'"),
        ("def choose", "def chose", "Mine has no method 'choose'; did you mean 'chose'"),
        ("[0] * arms", "[0] * len(arms)", "no len(). It was made as Mine(arms=3, horizon=30)"),
        ("arm, reward):", "arm):", "Mine.update() has no parameter for the reward"),
        ("totals[arm] +=", "totals[arm + 1] +=", "mine.py, line 26, round 3: IndexError"),
    ],
)
def test_a_class_of_the_wrong_shape_is_explained(tmp_path, old, new, message):
    with pytest.raises(be.BanditError, match=re.escape(message)):
        trace_of(policy_in(tmp_path, STARTER.replace(old, new)), COINS, 30)


@pytest.mark.parametrize("given", ["[1, 2]", "None", "'abc'", "[[1, 2]] * 3", "{1: 5, 2: 6, 3: 7}"])
def test_bad_indices_are_explained(tmp_path, given):
    text = in_round_5("pass") + f"    def indices(self):\n        return {given}\n"
    with pytest.raises(be.BanditError, match=r"line 12, round 1: indices\(\) gave .* of 3 arms"):
        trace_of(policy_in(tmp_path, text), COINS, 9).at(1)


@pytest.mark.parametrize("given", ["np.arange(5, 8)", "range(5, 8)", "{2: 7, 0: 5, 1: 6}"])
def test_indices_may_be_any_sequence_or_a_dict_by_arm(tmp_path, given):
    text = in_round_5("pass") + f"    def indices(self):\n        return {given}\n"
    assert trace_of(policy_in(tmp_path, text), COINS, 9).at(4).indices.tolist() == [5, 6, 7]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (Dice(2, 2), "must be a class itself"),
        ("mine.py:2", "names no class; write mine.py, or mine.py:Mine"),
        ("no.py:A", "no.py"),
    ],
)
def test_what_is_no_class_is_refused(given, message):
    with pytest.raises(be.BanditError, match=message):
        be.PythonPolicy(given)


def test_a_file_may_be_a_script_with_dataclasses_and_neighbours(tmp_path):
    text = """
        from __future__ import annotations
        from dataclasses import dataclass
        from neighbour import ARM

        @dataclass
        class Mine:
            arms: int
            horizon: int
            def choose(self): return ARM
            def update(self, arm, reward): pass

        if __name__ == "__main__":
            raise SystemExit
    """
    path = list(sys.path)
    for arm in (0, 2):  # two students' folders, whose files are named alike
        (folder := tmp_path / str(arm)).mkdir()
        (folder / "neighbour.py").write_text(f"ARM = {arm}")
        assert trace_of(policy_in(folder, text), COINS, 2).arms.tolist() == [arm + 1] * 2
    assert sys.path == path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8"])
def test_a_file_saved_on_windows_plays(tmp_path, encoding):
    (path := tmp_path / "my rule é.py").write_text(f"# ε\n{STARTER}", encoding, newline="\r\n")
    assert CodeFiles.read(str(path)).policy_names() == ["Mine"]
    assert trace_of(be.PythonPolicy(f"{path}:Mine"), COINS, 3).arms.tolist() == [1, 2, 3]


def test_results_are_kept_by_the_source_and_not_by_the_path(tmp_path):
    def scenario(arm):
        return alone(policy_in(tmp_path, in_round_5(f"return {arm}")), COINS, 5)

    cache, first = ResultCache(), replace(scenario(0), runs=2)
    cache.keep(dict(zip(Comparison.specs(first), be.compare(first), strict=True)))
    earlier = play(first)
    for arm, is_kept in ((2, False), (0, True)):
        again = replace(scenario(arm), runs=2)
        assert bool(cache.recall(Comparison.specs(again))) == is_kept
        assert play(again, earlier=earlier).traces[0].arms[4] == arm + 1


def test_a_class_that_fails_leaves_the_other_policies_their_run():
    policies = [be.PythonPolicy(scripted([1, 9])), be.Ucb1()]
    run = play(be.Scenario(arms=COINS, policies=policies, horizon=20), tolerant=True)
    assert "round 2: choose() gave 8" in run.failures[policies[0]]
    assert run.traces[1].arms.tolist() == trace_of(be.Ucb1(), COINS, 20).arms.tolist()


@pytest.fixture
def apart():
    before = set(multiprocessing.active_children())
    with isolation.isolated():
        yield
    assert set(multiprocessing.active_children()) <= before


def assert_still_plays(folder):
    assert trace_of(policy_in(folder), COINS, 3).arms.tolist() == [1, 2, 3]


def test_apart_a_class_plays_the_same_run_in_another_process(tmp_path, capfd):
    talker = policy_in(tmp_path, in_round_5("print(os.getpid()); os.write(1, b'raw')"))
    expected = trace_of(be.PythonPolicy(Dice), COINS, 50).arms.tolist()
    with isolation.isolated():
        assert trace_of(be.PythonPolicy(Dice), COINS, 50).arms.tolist() == expected
        trace_of(talker, COINS, 9)
    out, err = capfd.readouterr()
    assert (out, "raw" in err) == ("", True)
    assert int(re.search(r"\d+", err)[0]) != os.getpid()


@pytest.mark.linux("signals")
def test_apart_an_exit_or_a_crash_gives_its_round_and_harms_nothing(tmp_path, apart):
    for statement, problem in {
        "sys.exit()": "SystemExit",
        "input()": "EOFError",
        "os._exit(7)": "ended with status 7",
        "os.kill(os.getpid(), 9)": "crashed (signal 9)",
    }.items():
        with pytest.raises(be.BanditError, match=rf"mine.py.* round 5: .*{re.escape(problem)}"):
            trace_of(policy_in(tmp_path, in_round_5(statement)), COINS, 9)
    assert_still_plays(tmp_path)


def test_apart_an_endless_loop_is_placed_and_can_be_stopped(tmp_path, apart, monkeypatch):
    monkeypatch.setattr(class_host, "_PATIENCE_S", 0.05)  # The loop spins for as long as this.
    policy, asked = policy_in(tmp_path, in_round_5("while True: pass")), iter(range(3000))

    def progress(share):
        next(asked)
        if isolation.busy() == [(policy, "in round 5, at line 8")]:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        play(alone(policy, COINS, 9), progress=progress)
    assert isolation.busy() == []
    assert_still_plays(tmp_path)
