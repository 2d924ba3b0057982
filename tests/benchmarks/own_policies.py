"""Typed indices, the textbook's rules and a Python class, each against its nearest built-in."""

import statistics
import time
from dataclasses import replace

import numpy as np

import bandit_explorer as be
from bandit_explorer.io.class_file import STARTER
from tests.benchmarks import plain_loop
from tests.benchmarks.harness import Result, in_turns

TYPED = be.Index("mean + sqrt(2*log(t)/N)")
RULES = {
    "index with sd": be.Index("mean + sd*sqrt(2*log(t)/N) + 3*log(t)/N"),
    "index with a step": replace(TYPED, step=0.1),
    "initial and step": be.EpsilonGreedy(0.1, initial=1, step=0.1),
    "epsilon as a formula": be.EpsilonGreedy("1/sqrt(t)"),
    "softmax": be.Softmax(),
    "gradient": be.Gradient(),
    "Exp3": be.Exp3(),
}
PRIORS = {
    "Thompson, prior [2, 5]": be.Thompson(prior=[2, 5]),
    "Thompson, prior [0.5, 0.5]": be.Thompson(prior=[0.5, 0.5]),
    "Bayes-UCB, prior [2, 5]": be.BayesUcb(prior=[2, 5]),
}
HORIZON = 2000


def coins(policy, seed=0):
    arms = [be.Bernoulli(mean) for mean in plain_loop.MEANS]
    return be.Scenario(arms=arms, policies=[policy], horizon=HORIZON, seed=seed)


def many(policy, runs=1000):
    return lambda: be.compare(coins(policy), runs, workers=1)


def bare_loop(cls):
    player, generator = cls(10, HORIZON), np.random.default_rng(0)
    means, luck = plain_loop.MEANS.tolist(), generator.random(HORIZON).tolist()
    for draw in luck:
        arm = player.choose()
        player.update(arm, float(draw < means[arm]))


def measure():
    be.simulate(coins(be.Thompson(prior=[1, 2])))  # loads scipy
    for name, policy in {"typed UCB1": TYPED, **RULES}.items():
        ours, built_in = in_turns(many(policy), many(be.Ucb1()))
        detail, goal = f"{ours:.2f} against {built_in:.2f} s", 0.6 if policy is TYPED else 0.25
        yield Result(f"Many runs, {name} / UCB1", built_in / ours, detail, goal)
    for name, policy in PRIORS.items():
        ours, without = in_turns(many(policy, 300), many(replace(policy, prior=()), 300), 9)
        detail = f"{ours:.2f} against {without:.2f} s"
        yield Result(f"Many runs, {name} / none", without / ours, detail, 0.8)
    for name, policy in {"typed UCB1": TYPED, **RULES, **PRIORS}.items():
        ours, plain = [], []
        for seed in range(7):
            plain.append(HORIZON / plain_loop.rounds_per_second(HORIZON))
            scenario, start = coins(policy, seed), time.perf_counter()
            be.simulate(scenario)
            ours.append(time.perf_counter() - start)
        ours, plain = statistics.median(ours), statistics.median(plain)
        detail, goal = (
            f"{1000 * ours:.0f} against {1000 * plain:.0f} ms",
            30 if name in PRIORS else 15,
        )
        yield Result(f"One run, {name} / plain loop", ours / plain, detail, at_most=goal)
    exec(STARTER, names := {})
    policy = be.PythonPolicy(names["Mine"])
    for name, runs, play in (
        ("One run", 1, lambda: be.simulate(coins(policy))),
        ("Many runs", 50, many(policy, 50)),
    ):
        ours, bare = in_turns(
            play, lambda runs=runs: [bare_loop(names["Mine"]) for _ in range(runs)], 7
        )
        detail = f"{1000 * ours:.0f} against {1000 * bare:.0f} ms"
        yield Result(f"{name} of a class / a bare loop", ours / bare, detail, at_most=3)
