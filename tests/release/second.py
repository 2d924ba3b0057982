"""What is pinned of the second release, commit 2f51e40, which wrote format version 2.

It adds to what is pinned of the first release, all of which this one kept.
"""

import dataclasses
import warnings
from functools import partial
from pathlib import Path

import bandit_explorer as be
from tests.release.observations import (
    attributes,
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
    table_of,
    traces_of,
)

DATA = Path(__file__).parent / "data" / "second"
LESSON = DATA / "lesson.toml"
PAGES = range(2, 7)  # Page 1 has words alone.
WITH_CLASS = DATA / "with-class.toml"
COMMANDS = ("run", "bounds", "compare", "sweep", "export", "check", "import", "lessons")
VIEWS = (
    *("mean-reward", "running-reward", "total-reward", "best-arm-now", "arm-shares"),
    *("history", "bonuses", "sweep-reward"),
)
BUILT_IN_SCENARIOS = (
    *("easy", "close-call", "many-arms", "rare-clicks", "unequal-noise", "unlucky-start"),
    *("testbed", "switch"),
)
IMPORTS = {
    "clicks": "clicks.csv --arm page --reward event --win click --weight visitors",
    "totals": "totals.csv --arm 1 --reward clicks --out-of views --top 2 --encoding utf-8",
    "wide": "wide.csv --wide --header 2 --decimal comma",
    "some columns": "wide.csv --columns old new --header 2",
}

SCENARIOS = {
    "rules": be.Scenario(
        title="The textbook's rules",
        arms=[
            be.Bernoulli(mean_from="uniform(0.2, 0.6)"),
            be.Bernoulli(mean_from="beta(1, 3)"),
            be.Beta(0.5, concentration=5),
        ],
        policies=[
            be.Index("mean + c*sqrt(log(t)/N) + sd/K", {"c": 0.5}, step=0.2),
            be.Index(r"\hat{\mu} + \sqrt{\frac{2 \ln T}{N}}"),
            be.EpsilonGreedy("1/sqrt(t)", initial=0),
            be.FollowTheLeader(initial=5, step=0.1),
            be.Softmax("1/log(t + 1)", initial=1, step=0.5),
            be.Gradient(0.4, baseline=False),
            be.Gradient(name="With baseline"),
            be.Thompson(sigma=1, prior=[0.5, 2]),
            be.BayesUcb(sigma=1, prior=[2, 5]),
            be.Exp3(),
        ],
        horizon=40,
        seed=6,
        sweep=be.Sweep(vary="policies.1.c, policies.6.step", values=[0.25, 0.5], runs=4),
    ),
    "changing": be.Scenario(
        arms=[
            be.Gaussian(0.2, sd=0.5, drift=0.05),
            be.Bernoulli(0.8, changes=[(20, 0.1), (45, 0.6)], name="Fickle"),
            be.Beta(0.4, concentration=6, drift=0.1, changes=[(30, 0.9)]),
            be.Gaussian(mean_from="normal(0, 1)"),
        ],
        policies=[
            be.SwUcb(window=15, sigma=1),
            be.DUcb(discount=0.9, sigma=1),
            be.Exp3(0.2),
            be.Thompson(sigma=1),
        ],
        horizon=60,
        seed=3,
        regret="best-fixed",
    ),
    # The release wrote a σ of 1 for arms of any scale, and a σ that is written is kept.
    "observed": be.Scenario(
        arms=[
            be.Empirical([0, 0.5, 30], counts=[40, 25, 5], name="Long tail"),
            be.Empirical([1.25, 2.5, 2.75]),
            be.Gaussian(3, sd=4),
        ],
        policies=[be.UcbAnytime(sigma=1), be.Thompson(sigma=1), be.Moss(sigma=15)],
        horizon=50,
    ),
    "views": be.Scenario(
        arms=[be.Bernoulli(0.7, name="A", changes=[(13, 0.2)]), be.Bernoulli(0.4, name="B")],
        policies=[be.SwUcb(window=8, sigma=0.5), be.EpsilonGreedy(0.2)],
        horizon=24,
        seed=11,
        runs=20,
        sweep=be.Sweep(vary="policies.2.epsilon", start=0.1, stop=0.5, points=3, runs=8),
    ),
}


def stored(name):
    return DATA / f"{name}.toml"


# Each autosave's name, the file that is open, and the keys that change it.
AUTOSAVES = (
    ("autosave-scenario.toml", stored("changing"), ("T", "Ctrl+A", "3", "2", "1", "Return")),
    ("autosave-lesson.toml", LESSON, ("Ctrl+PgDown", "Alt+L", "L")),  # This deletes page 2.
)


def record_figures():
    small = ("--size", "320x180", "--no-title", "--no-legend")
    command("export", LESSON, "--page", 2, "-o", DATA / "ghost.png", *small)
    history = ("--view", "history", "--run", 3, "--round", 17, "--arm", 1, "--scale", "log-t")
    command("export", stored("views"), "-o", DATA / "history.svg", *history, *small)
    beside = ("--view", "arms", "--policy", 2, "--beside", 1, "--same-history", "--round", 9)
    command("export", WITH_CLASS, "--allow-code", "-o", DATA / "class.png", *beside, *small)
    command(
        "export", stored("observed"), "-o", DATA / "observed.png", "--detail", "picture", *small
    )


def _imported(options, folder):
    table, *flags = options.split()
    text = command("import", DATA / table, *flags, "-o", scenario := folder / "imported.toml")
    arms = [dataclasses.asdict(arm) for arm in be.load(scenario).arms]
    return table_of(text) | {"arms": arms}


def _imported_in_python(folder):
    with warnings.catch_warnings(action="ignore"):
        scenario = be.import_table({"old": [4, 5, 5], "new": [2, 4, 4]}, wide=True)
    return [attributes(arm, "name", "values", "counts", "mean") for arm in scenario.arms]


def _departures(folder):
    found = be.check(WITH_CLASS, f"{DATA / 'mine.py'}:Timid", policy=1, runs=3, allow_code=True)
    return [attributes(departure, "run", "round", "arm", "allowed") for departure in found]


def _class_runs(folder):
    scenario = be.load(WITH_CLASS, allow_code=True)
    summaries = be.compare(scenario, 6, workers=1)
    return {
        "arms": [trace.arms for trace in be.simulate(scenario, run=2)],
        "regret": [summary.final_regret for summary in summaries],
    }


def _rewards_of_many_runs(folder):
    scenario = be.load(stored("views"))
    kept = ("reward_mean", "reward_se", "final_realised_regret", "total_reward_curve")
    summaries = [attributes(summary, *kept) for summary in be.compare(scenario, workers=1)]
    swept = attributes(be.sweep(scenario, workers=1), "reward_mean", "reward_se")
    return {"summaries": summaries, "sweep": swept}


def _built_in(name, folder):
    scenario = dataclasses.replace(be.load(name), horizon=200)
    return [
        {"pulls": trace.at(200).pulls, "total reward": trace.rewards.sum()}
        for trace in be.simulate(scenario)
    ]


def _observations():
    """Each is a function of a folder for scratch files."""
    views = stored("views")
    for name, scenario in SCENARIOS.items():
        yield f"simulate {name}", partial(traces_of, stored(name))
        yield f"bounds {name}", partial(bounds_of, stored(name))
        yield f"compare {name}", partial(comparison_of, stored(name))
        if scenario.sweep:
            yield f"sweep {name}", partial(sweep_of, stored(name))
    for name in ("changing", "observed"):
        yield f"long run {name}", partial(long_run_of, stored(name))
    yield "sweep of each one's own", partial(sweep_of, stored("rules"), "own", [0.5], 3)
    yield "rewards of many runs", _rewards_of_many_runs
    for view in VIEWS:
        yield f"view {view}", partial(exported, views, "--view", view)
    yield "export answers", partial(exported, views, "--round", 7, "--answers")
    yield "command run", partial(printed, "run", views, "--regret", "best-fixed")
    yield "command compare", partial(printed, "compare", views)
    yield "command sweep", partial(printed, "sweep", views)
    yield "command bounds", partial(printed_bounds, stored("observed"))
    yield "command lessons", lesson_names
    yield "command run of a class", partial(printed, "run", WITH_CLASS, "--allow-code")
    mine = ("--python", f"{DATA / 'mine.py'}:Mine")
    yield "command compare with a class", partial(printed, "compare", views, *mine, "--runs", 4)
    yield "command check", partial(printed, "check", WITH_CLASS, "--allow-code", *mine, "--runs", 2)
    yield "departures", _departures
    yield "runs of classes", _class_runs
    for name, options in IMPORTS.items():
        yield f"import {name}", partial(_imported, options)
    yield "import in Python", _imported_in_python
    for page in PAGES:
        yield f"lesson page {page}", partial(page_metadata, LESSON, page)
        yield f"lesson numbers {page}", partial(exported, LESSON, "--page", page)
    for name in ("ghost.png", "history.svg", "observed.png"):
        yield f"{name} run", partial(printed, "run", DATA / name)
        yield f"{name} numbers", partial(exported, DATA / name)
    yield "class.png numbers", partial(exported, DATA / "class.png", "--allow-code")
    for name in BUILT_IN_SCENARIOS:
        yield f"built-in {name}", partial(_built_in, name)
    yield "flags of the window", flags_of
    for name in COMMANDS:
        yield f"flags of {name}", partial(flags_of, name)


OBSERVATIONS = dict(_observations())
