"""What a user sees of the package through its public API and its commands, as plain data.

`record.py` stores these from a release, and the tests hold the present code to them. Nothing in
this folder may import an internal module.
"""

import csv
import dataclasses
import inspect
import io
import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image

import bandit_explorer as be
from bandit_explorer.cli import main

DATA = Path(__file__).parent / "data"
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
            be.UcbAnytime(),
            be.UcbDelta(),
            be.Ucb1(),
            be.Moss(),
            be.KlUcb(),
            be.KlUcbPlusPlus(),
            be.Thompson(),
            be.BayesUcb(),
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

STANDING = (
    *("runs", "regret_mean", "regret_se", "regret_q10", "regret_median", "regret_q90", "delta"),
    *("regret_q_1_minus_delta", "regret_max", "best_arm_share", "median_run", "worst_run"),
)
_CURVES = ("rounds", "mean_curve", "se_curve", "best_arm_curve", "quantile_curves")
_ROUND = ("round", "arm", "reward", "pulls", "estimates", "bonuses", "indices", "lower", "upper")


def command(*words):
    """Run a command that must succeed, and give what it prints."""
    out, errors = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(errors):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:  # after --help
            status = stop.code
    assert (status, errors.getvalue()) == (0, "")
    return out.getvalue()


def plain(value):
    """In JSON's types, with floats to 12 digits, which is finer than they are compared."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return float(f"{value:.12g}") if isinstance(value, float) else value


def metadata(figure):
    """A figure's lesson, read from where the manual says that it is."""
    if figure.suffix == ".png":
        with Image.open(figure) as image:
            text = image.info["bandit-explorer"]
    else:
        text = ElementTree.parse(figure).findtext("{*}metadata/{urn:bandit-explorer}origin")
    return tomllib.loads(json.loads(text))


def stored(name):
    return DATA / f"{name}.toml"


def _attributes(thing, *names):
    return {name: getattr(thing, name) for name in names}


def _table(text):
    """A CSV's rows, with numbers as numbers."""

    def cell(word):
        for kind in (int, float):
            try:
                return kind(word)
            except ValueError:
                continue
        return word

    header, *rows = csv.reader(io.StringIO(text))
    return {"columns": header, "rows": [[cell(word) for word in row] for row in rows]}


def _printed(*words, folder):
    return _table(command(*words))


def _exported(file, *options, folder):
    command("export", file, "-o", out := folder / "numbers.csv", *options)
    return _table(out.read_text(encoding="utf-8"))


def _traces(name, folder):
    scenario = be.load(stored(name))
    rounds = (1, 2, len(scenario.arms) + 1, 17, scenario.horizon)
    traces = be.simulate(scenario)
    assert [trace.policy for trace in traces] == list(scenario.policies)
    return [
        _attributes(trace, "arms", "rewards", "regret", "realised_regret")
        | {"at": [_attributes(trace.at(round), *_ROUND) for round in rounds]}
        | {"arms in run 1000": later.arms}
        for trace, later in zip(traces, be.simulate(scenario, run=1000), strict=True)
    ]


def _long_run(name, folder):
    """Far enough for any batching of rounds or rewards to matter."""
    scenario = dataclasses.replace(be.load(stored(name)), horizon=5000)
    return [
        {
            "pulls": trace.at(5000).pulls,
            "checksum of the choices": int(trace.arms @ np.arange(5000, dtype=np.int64)),
            "total reward": trace.rewards.sum(),
        }
        for trace in be.simulate(scenario, run=2)
    ]


def _bounds(name, folder):
    """By policy and id, so that bounds may be added. Reasons may be reworded."""
    found = {}
    for row in be.bounds(be.load(stored(name))):
        entry = [row.kind, row.applies, row.value, bool(row.reason)]
        found.setdefault(row.policy, {}).setdefault(row.bound, []).append(entry)
    return found


def _comparison(name, folder):
    comparison = be.compare(be.load(stored(name)), 12, workers=1)
    summaries = [
        _attributes(summary, *STANDING, "final_regret", "mean_pulls", "crossed")
        for summary in comparison
    ]
    curves = _attributes(comparison[len(comparison) - 1], *_CURVES)
    return {"summaries": summaries, "curves of the last": curves}


def _sweep(name, *arguments, folder):
    result = be.sweep(be.load(stored(name)), *arguments, workers=1)
    standings = [[[getattr(s, key) for key in STANDING] for s in row] for row in result.standings]
    tables = _attributes(result, "values", "slopes", "regret_mean", "regret_se", "worst_gaps")
    return tables | {"standings": standings}


def _bounds_command(*words, folder):
    table = _table(command("bounds", *words))
    rows = {f"{row[0]} {row[1]}": row[2:5] for row in table["rows"]}
    return {"columns": table["columns"], "by policy and id": rows}


def _page(page, folder):
    figure = folder / "page.svg"
    command("export", LESSON, "--page", page, "-o", figure, "--size", "640x360")
    assert be.load(figure) == be.load(LESSON, page=page)
    return {"metadata": json.dumps(metadata(figure), sort_keys=True)}


def _lessons(folder):
    table = _table(command("lessons"))
    return {"columns": table["columns"], "names": {row[0]: True for row in table["rows"]}}


def _flags(*words, folder):
    """Each flag of the usage line, with its choices and whether it is required."""
    text = command(*words, "--help")
    usage = " ".join(text.partition("\n\n")[0].split())
    required = re.sub(r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]", "", usage).split()
    flags = {}
    for line in re.findall(r"^  (-\S.*?)(?:  |$)", text, re.MULTILINE):
        choices = re.search(r"\{(.*?)\}", line)
        for flag in re.findall(r"(?:^|, )(--?[a-z][a-z-]*)", line):
            flags[flag] = {
                "choices": dict.fromkeys(choices[1].split(",") if choices else (), True),
                "required": flag in required,
            }
    return flags


def signatures():
    """Of each public name: its parameters in order, as name, kind and default."""

    def parameters(function):
        return [
            [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
            for p in inspect.signature(function).parameters.values()
        ]

    # Users are given these, and do not make them. Their attributes are read above.
    results = ("Trace", "Round", "Comparison", "Standing", "Summary", "SweepResult", "Figure")
    unsigned = (*results, "BanditError", "__version__")
    found = {name: [] if name in unsigned else parameters(getattr(be, name)) for name in be.__all__}
    return found | {"Trace.at": parameters(be.Trace.at)}


def _observations():
    """Each is a function of a folder for scratch files."""
    views = stored("views")
    for name, scenario in SCENARIOS.items():
        yield f"simulate {name}", partial(_traces, name)
        yield f"long run {name}", partial(_long_run, name)
        yield f"bounds {name}", partial(_bounds, name)
        yield f"compare {name}", partial(_comparison, name)
        if scenario.sweep:
            yield f"sweep {name}", partial(_sweep, name)
    yield "sweep of the gap", partial(_sweep, "views", "gap", [0.05, 0.2], 5)
    for view in VIEWS:
        yield f"view {view}", partial(_exported, views, "--view", view)
    for name, options in {
        "rounds": "--rounds 1:12:3 --policy 2 --run 4",
        "log rounds": "--rounds 1:24:log5",
        "exercise": "--rounds 4:6 --exercise",
        "hidden means": "--view arms --round 9 --phase compare --no-means",
        "proof options": "--view tail --arm 2 --epsilon 0.15",
    }.items():
        yield f"export {name}", partial(_exported, views, *options.split())
    for name, (verb, *options) in {
        "run": ["run", "--run", "3"],
        "compare": ["compare"],
        "sweep": ["sweep"],
        "sweep values": ["sweep", "--vary", "arms.1.mean", "--values", "0.1,0.9", "--runs", "5"],
        "sweep range": ["sweep", "--range", "10:40:3:log", "--worst-gaps", "0.2,0.4"],
    }.items():
        yield f"command {name}", partial(_printed, verb, views, *options)
    yield "command bounds", partial(_bounds_command, views)
    yield "command lessons", _lessons
    for page in PAGES:
        if page != _GAME:
            yield f"lesson page {page}", partial(_page, page)
        yield f"lesson numbers {page}", partial(_exported, LESSON, "--page", page)
    yield "lesson run", partial(_printed, "run", LESSON, "--page", 6)
    yield "lesson bounds", partial(_bounds_command, LESSON)
    yield "lesson compare", partial(_printed, "compare", LESSON, "--page", 5)
    yield "lesson sweep", partial(_printed, "sweep", LESSON, "--vary", "gap", "--values", "0.1,0.2")
    for name in FIGURES:
        yield f"{name} run", partial(_printed, "run", DATA / name)
        yield f"{name} numbers", partial(_exported, DATA / name)
    yield "flags of the window", _flags
    for name in COMMANDS:
        yield f"flags of {name}", partial(_flags, name)


OBSERVATIONS = dict(_observations())
