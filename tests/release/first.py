"""What is pinned of the first release, commit 3cff045, which wrote format version 1."""

from functools import partial
from pathlib import Path

import bandit_explorer as be
from tests.release.observations import (
    bounds_of,
    command,
    comparison_of,
    exported,
    flags_of,
    lesson_names,
    long_run_of,
    page_metadata,
    printed,
    printed_bounds,
    sweep_of,
    traces_of,
)

DATA = Path(__file__).parent / "data" / "first"
LESSON, PAGES = DATA / "lesson.toml", range(1, 7)
_GAME = 4  # a page whose figure has no metadata
FIGURES = ("figure.png", "figure.svg")
COMMANDS = ("run", "bounds", "compare", "sweep", "export", "lessons")
VIEWS = (
    *("dashboard", "arms", "regret", "pulls"),
    *("mean-regret", "histogram", "best-arm", "decomposition", "sweep"),
    *("tape", "coverage", "bias", "ledger", "counts", "tail", "kappa", "sum-f"),
)

SCENARIOS = {
    "coins": be.Scenario(
        title="Three coins, δ and “quotes”",
        arms=[be.Bernoulli(0.3, name="Pièce"), be.Bernoulli(0.75), be.Bernoulli(0.5)],
        policies=[
            be.UcbHoeffding(),
            be.UcbAnytime(sigma=1),
            be.UcbDelta(sigma=1),
            be.Ucb1(),
            be.Moss(sigma=1),
            be.KlUcb(),
            be.KlUcbPlusPlus(),
            be.Thompson(sigma=1),
            be.BayesUcb(sigma=1),
            be.Imed(),
            be.Dmed(),
            be.Uniform(),
            be.FollowTheLeader(),
            be.Greedy(),
            be.ExploreThenCommit(),
            be.EpsilonGreedy(),
        ],
        horizon=60,
        seed=7,
    ),
    "tuned": be.Scenario(
        arms=[
            be.Bernoulli(0.4),
            be.Gaussian(0.6, sd=0.5),
            be.Beta(0.7, concentration=3),
            be.TwoPoint(low=-0.5, high=1.5, p=0.35, name="Wide"),
        ],
        policies=[
            be.UcbHoeffding(delta=0.2, union="horizon", name="=Tuned"),
            be.UcbHoeffding(delta=0.1, union="round"),
            be.UcbHoeffding(union="none"),
            be.UcbAnytime(f="t^2 + K log(T)", sigma=0.5),
            be.UcbDelta(delta=0.01, sigma=0.7),
            be.Moss(sigma=0.6),
            be.KlUcb(f="t"),
            be.Thompson(sigma=0.8),
            be.BayesUcb(sigma=0.4),
            be.Imed(),
            be.ExploreThenCommit(pulls=3, delta=0.1),
            be.EpsilonGreedy(epsilon=0.25),
            be.Peeker(delta=0.9, union="round"),
        ],
        horizon=40,
        seed=2**63 - 1,
        sweep=be.Sweep(vary="policies.1.delta", values=[0.01, 0.5], runs=6),
    ),
    "one-armed": be.Scenario(
        arms=[be.Gaussian(-0.3), be.Gaussian(0, sd=0)],
        policies=[be.OneArmedUcb(), be.UcbKnownVariance(), be.Peeker()],
        horizon=50,
        sweep=be.Sweep(vary="arms.1.mean", start=-1, stop=1, points=4, runs=8),
    ),
    "views": be.Scenario(
        title="Every view",
        arms=[be.Bernoulli(0.35, name="A"), be.Beta(0.7, concentration=4, name="B")],
        policies=[be.UcbHoeffding(), be.UcbAnytime(sigma=0.5)],
        horizon=24,
        seed=11,
        runs=20,
        sweep=be.Sweep(
            vary="horizon",
            start=10,
            stop=90,
            points=3,
            spacing="log",
            worst_gaps=[0.1, 0.3],
            runs=8,
        ),
    ),
}


def stored(name):
    return DATA / f"{name}.toml"


# Each autosave's name, the file that is open, and the keys that change it.
AUTOSAVES = (
    ("autosave-scenario.toml", stored("one-armed"), ("T", "Ctrl+A", "3", "2", "1", "Return")),
    ("autosave-lesson.toml", LESSON, ("Ctrl+PgDown", "Alt+L", "L")),  # This deletes page 2.
)


def record_figures():
    common = ("--size", "480x270", "--run", 5, "--round", 13, "--policy", 2)
    arms = ("--view", "arms", "--beside", 1, "--phase", "choose", "--notation", "slides")
    hidden = ("--no-means", "--metadata")
    command("export", stored("views"), "-o", DATA / "figure.png", *common, *arms, *hidden)
    regret = ("--view", "regret", "--follow", "--arm", 2, "--epsilon", 0.1)
    regret += ("--no-title", "--no-legend")  # for a small file
    command("export", stored("one-armed"), "-o", DATA / "figure.svg", *common, *regret)


def _observations():
    """Each is a function of a folder for scratch files."""
    views = stored("views")
    for name, scenario in SCENARIOS.items():
        yield f"simulate {name}", partial(traces_of, stored(name))
        yield f"long run {name}", partial(long_run_of, stored(name))
        yield f"bounds {name}", partial(bounds_of, stored(name))
        yield f"compare {name}", partial(comparison_of, stored(name))
        if scenario.sweep:
            yield f"sweep {name}", partial(sweep_of, stored(name))
    yield "sweep of the gap", partial(sweep_of, views, "gap", [0.05, 0.2], 5)
    for view in VIEWS:
        yield f"view {view}", partial(exported, views, "--view", view)
    for name, options in {
        "rounds": "--rounds 1:12:3 --policy 2 --run 4",
        "log rounds": "--rounds 1:24:log5",
        "exercise": "--rounds 4:6 --exercise",
        "hidden means": "--view arms --round 9 --phase compare --no-means",
        "proof options": "--view tail --arm 2 --epsilon 0.15",
    }.items():
        yield f"export {name}", partial(exported, views, *options.split())
    for name, (verb, *options) in {
        "run": ["run", "--run", "3"],
        "compare": ["compare"],
        "sweep": ["sweep"],
        "sweep values": ["sweep", "--vary", "arms.1.mean", "--values", "0.1,0.9", "--runs", "5"],
        "sweep range": ["sweep", "--range", "10:40:3:log", "--worst-gaps", "0.2,0.4"],
    }.items():
        yield f"command {name}", partial(printed, verb, views, *options)
    yield "command bounds", partial(printed_bounds, views)
    yield "command lessons", lesson_names
    for page in PAGES:
        if page != _GAME:
            yield f"lesson page {page}", partial(page_metadata, LESSON, page)
        yield f"lesson numbers {page}", partial(exported, LESSON, "--page", page)
    yield "lesson run", partial(printed, "run", LESSON, "--page", 6)
    yield "lesson bounds", partial(printed_bounds, LESSON)
    yield "lesson compare", partial(printed, "compare", LESSON, "--page", 5)
    yield "lesson sweep", partial(printed, "sweep", LESSON, "--vary", "gap", "--values", "0.1,0.2")
    for name in FIGURES:
        yield f"{name} run", partial(printed, "run", DATA / name)
        yield f"{name} numbers", partial(exported, DATA / name)
    yield "flags of the window", flags_of
    for name in COMMANDS:
        yield f"flags of {name}", partial(flags_of, name)


OBSERVATIONS = dict(_observations())
