"""Each stated limit, under a 2 GB cap on address space: `python -m tests.endurance.limits`.

At the limit the job must end well, or show progress and then be cancelled. Past it, it must be
refused at once. Linux only.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import bandit_explorer as be
from bandit_explorer.io.documents import document_file
from bandit_explorer.lessons.lesson import Lesson, Page

CAP, PATIENCE_S, QUICK_S = 2 * 10**9, 40, 2


class Cancelled(Exception):
    pass


def scenario(arms=3, policies=1, horizon=100, f="t", **more):
    coins = [be.Bernoulli((k + 0.5) / arms) for k in range(arms)]
    tunings = [be.UcbAnytime(f, sigma=0.5 + k / 50) for k in range(policies)]
    return be.Scenario(arms=coins, policies=tunings, horizon=horizon, **more)


def draw(subject, name="a.png", **choices):
    be.save_figure(subject, name, progress=watch, **choices)


def deck(*pages):
    document_file.write(Lesson(pages=pages), "lesson.toml")
    be.save_deck("lesson.toml", "deck.pdf", progress=watch)


def padded(name, size):
    if name.endswith("toml"):
        be.save(scenario(), name)
    else:
        draw(scenario(), name, metadata=True)
    with Path(name).open("ab") as file:
        file.write(b"\n" * (size - file.tell()))
    be.load(name)


def gaps(count):
    return [(k + 1) / 2000 for k in range(count)]


def varying(arms, horizon, policy=None, **how):
    coins = [be.Bernoulli((k + 0.5) / arms, **how) for k in range(arms)]
    return be.Scenario(arms=coins, policies=[policy or be.Ucb1()], horizon=horizon)


def zigzag(count):
    return [(100 * k + 2, k % 2) for k in range(count)]


def linear(arms, features, policy, **more):
    vectors = np.random.default_rng(0).normal(size=(arms + 1, features))
    gaussians = [be.Gaussian(features=vector) for vector in vectors[1:]]
    return be.Scenario(theta=vectors[0], arms=gaussians, policies=[policy], horizon=1000, **more)


def contextual(context, arms, policy, horizon=10**4, **more):
    weights = np.random.default_rng(0).normal(size=(arms, context.dimension))
    key = "weights" if context.has_features else "means"
    gaussians = [be.Gaussian(**{key: own}) for own in weights]
    return be.Scenario(context=context, arms=gaussians, policies=[policy], horizon=horizon, **more)


def shuffled(rows, columns):
    table = np.random.default_rng(0).normal(size=(rows, columns)).round(3)
    return be.Context(rows=table, order="shuffled")


def normals(count):
    return be.Context(draw=["normal(0, 1)"] * count)


def reopened(subject):
    be.save(subject, "a.toml")
    return be.load("a.toml")


# Each takes 0 for the limit itself and 1 for just past it.
CASES = {
    "200 arms": lambda n: draw(scenario(arms=200 + n, horizon=10**5)),
    "16 policies": lambda n: draw(scenario(policies=16 + n)),
    "horizon 10^7": lambda n: draw(scenario(arms=10, horizon=10**7 + n)),
    "16 policies at 10^7": lambda n: draw(scenario(10, 16, 10**7 + n)),
    "200 arms, 16 policies at 10^7": lambda n: draw(scenario(200, 16, 10**7 + n)),
    "10^6 runs of 16 policies": lambda n: draw(
        scenario(2, 16, 10, runs=10**6 + n), view="histogram"
    ),
    "10^6 runs at 10^7": lambda n: be.compare(scenario(200, 16, 10**7), 10**6 + n, progress=watch),
    "10^6 runs of a proof": lambda n: draw(scenario(runs=10**6 + n), view="coverage"),
    "1,000 sweep points": lambda n: draw(
        be.sweep(scenario(200, 16, 10), "gap", gaps(1000 + n), 2, progress=watch)
    ),
    "1,024 workers": lambda n: be.compare(scenario(), 10**6, workers=1024 + n, progress=watch),
    "1,000 changes of 200 arms": lambda n: draw(varying(200, 10**5, changes=zigzag(1000 + n))),
    "a change at 10^7": lambda n: draw(varying(10, 10**7 + n, changes=zigzag(1))),
    "200 arms that drift": lambda n: draw(varying(200, 10**5 + n, drift=0.01)),
    "10 arms that drift": lambda n: draw(varying(10, 2 * 10**6 + n, drift=0.01)),
    "a window of 100,000": lambda n: be.compare(
        varying(3, 10**5, be.SwUcb(10**5 + n)), 3000, workers=1, progress=watch
    ),
    "1,000 values of 200 arms": lambda n: draw(
        be.Scenario(
            arms=[be.Empirical(range(k, k + 1000 + n)) for k in range(200)],
            policies=[be.Thompson(500)],
            horizon=1000,
            runs=500,
        )
    ),
    "200 features of 200 arms": lambda n: draw(linear(200, 200 + n, be.LinUcb())),
    "1,000 runs of 200 features": lambda n: be.compare(
        linear(200, 200 + n, be.LinThompson()), 1000, workers=1, progress=watch
    ),
    "200 coordinates of a context": lambda n: draw(contextual(normals(200 + n), 10, be.LinUcb())),
    "a context at 10^7": lambda n: draw(contextual(normals(2), 3, be.Ucb1(), 10**7 + n)),
    "200,000 rows of 20, in a file": lambda n: draw(
        reopened(contextual(shuffled(200_000 + n, 20), 20, be.LinUcb()))
    ),
    "10^6 runs of 100,000 rows of 40": lambda n: be.compare(
        contextual(shuffled(100_000 + n, 40), 40, be.LinUcb()), 10**6, progress=watch
    ),
    "20,000 rows of 200 arms": lambda n: draw(
        reopened(contextual(be.Context(rows=20_000 + n), 200, be.Ucb1()))
    ),
    "run 10^6, seed 2^63 - 1": lambda n: draw(scenario(seed=2**63 - 1 + n), run=10**6),
    "a mean of 10^9": lambda n: draw(
        be.Scenario(
            arms=[be.Gaussian(1e9 + n, 1e9), be.Gaussian(-1e9)],
            policies=[be.Thompson()],
            horizon=99,
        )
    ),
    "f(t) of 200 characters": lambda n: draw(scenario(horizon=10**7, f="t+" * 99 + "1" * (2 + n))),
    "a title of 200": lambda n: draw(scenario(title="W" * (200 + n))),
    "a caption of 2,000": lambda n: deck(
        Page.read(scenario(), caption=("$x^2$ " * 400)[: 2000 + n])
    ),
    "500 pages": lambda n: deck(*[Page.read(scenario())] * (500 + n)),
    "200 beats": lambda n: deck(Page.read(scenario(), round=1, beats=["phase"] * (200 + n))),
    "a file of 5 MB": lambda n: padded("a.toml", 5 * 2**20 + n),
    "a figure of 100 MB": lambda n: padded("a.svg", 100 * 2**20 + n),
    "10,000 pixels a side": lambda n: draw(scenario(), size=(10_000 + n, 10_000), transparent=True),
    "500 frames of a GIF": lambda n: draw(
        scenario(horizon=600), "a.gif", rounds=f"1:{500 + n}", size=(1000, 800)
    ),
    "a GIF of 400 million pixels": lambda n: draw(
        scenario(), "a.gif", rounds=f"1:{48 + n}", size=(3840, 2160)
    ),
    "a 4K GIF": lambda n: draw(scenario(), "a.gif", rounds="1:2", size=(3840 + n, 2160)),
    "a 4K MP4": lambda n: draw(scenario(), "a.mp4", rounds="1:100", size=(3840 + n, 2160)),
    "100,000 pages": lambda n: draw(scenario(horizon=10**6), "a.pdf", rounds=f"1:{100_000 + n}"),
    "100,000 rounds of CSV": lambda n: draw(
        scenario(horizon=10**6), "a.csv", rounds=f"1:{100_000 + n}"
    ),
    "3,000 rows of LaTeX": lambda n: draw(scenario(horizon=2000), "a.tex", rounds=f"1:{1000 + n}"),
}
began = time.monotonic()


def watch(share):
    if time.monotonic() > began + PATIENCE_S:
        raise Cancelled(f"cancelled at {share:.1%}")


def attempt(name):
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    start, outcome = time.monotonic(), "done"
    try:
        CASES[name](0)
    except Cancelled as stop:
        outcome = str(stop)
    middle, peak = time.monotonic(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    try:
        CASES[name](1)
    except be.BanditError as error:
        waited = time.monotonic() - middle
        print(f"{outcome}, {middle - start:.0f} s, {peak} MB; refused in {waited:.2f} s: {error}")
        return waited > QUICK_S
    print("NOT REFUSED")
    return True


def main(names):
    failures, env = 0, os.environ | {"PYTHONPATH": str(Path.cwd())}
    for name in names or CASES:
        print(f"{name:<32}", end="", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", __spec__.name, "--one", name]
            failures += subprocess.run(command, cwd=folder, env=env).returncode != 0
    print(f"{failures} failed")
    return failures > 0


if __name__ == "__main__":
    sys.exit(attempt(sys.argv[2]) if sys.argv[1:2] == ["--one"] else main(sys.argv[1:]))
