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
from xml.etree import ElementTree

import numpy as np
from PIL import Image

import bandit_explorer as be
from bandit_explorer.cli import main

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
    assert status == 0, errors.getvalue()
    if words[0] != "import":  # That command tells of what it leaves out.
        assert all(line.startswith("warning: ") for line in errors.getvalue().splitlines())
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


def attributes(thing, *names):
    return {name: getattr(thing, name) for name in names}


def table_of(text):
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


def printed(*words, folder):
    return table_of(command(*words))


def exported(file, *options, folder):
    command("export", file, "-o", out := folder / "numbers.csv", *options)
    return table_of(out.read_text(encoding="utf-8"))


def traces_of(file, folder):
    scenario = be.load(file)
    rounds = (1, 2, len(scenario.arms) + 1, 17, scenario.horizon)
    traces = be.simulate(scenario)
    assert [trace.policy for trace in traces] == list(scenario.policies)
    return [
        attributes(trace, "arms", "rewards", "regret", "realised_regret")
        | {"at": [attributes(trace.at(round), *_ROUND) for round in rounds]}
        | {"arms in run 1000": later.arms}
        for trace, later in zip(traces, be.simulate(scenario, run=1000), strict=True)
    ]


def long_run_of(file, folder):
    """Far enough for any batching of rounds or rewards to matter."""
    scenario = dataclasses.replace(be.load(file), horizon=5000)
    return [
        {
            "pulls": trace.at(5000).pulls,
            "checksum of the choices": int(trace.arms @ np.arange(5000, dtype=np.int64)),
            "total reward": trace.rewards.sum(),
        }
        for trace in be.simulate(scenario, run=2)
    ]


def bounds_of(file, folder):
    """By policy and id, so that bounds may be added. Reasons may be reworded."""
    found = {}
    for row in be.bounds(be.load(file)):
        name = row.policy.partition(" (")[0]  # What follows tells namesakes apart.
        entry = [row.kind, row.applies, row.value, bool(row.reason)]
        found.setdefault(name, {}).setdefault(row.bound, []).append(entry)
    return found


def comparison_of(file, folder):
    comparison = be.compare(be.load(file), 12, workers=1)
    summaries = [
        attributes(summary, *STANDING, "final_regret", "mean_pulls", "crossed")
        for summary in comparison
    ]
    curves = attributes(comparison[len(comparison) - 1], *_CURVES)
    return {"summaries": summaries, "curves of the last": curves}


def sweep_of(file, *arguments, folder):
    result = be.sweep(be.load(file), *arguments, workers=1)
    standings = [[[getattr(s, key) for key in STANDING] for s in row] for row in result.standings]
    tables = attributes(result, "values", "slopes", "regret_mean", "regret_se", "worst_gaps")
    return tables | {"standings": standings}


def printed_bounds(*words, folder):
    table = table_of(command("bounds", *words))
    rows = {f"{row[0]} {row[1]}": row[2:5] for row in table["rows"]}
    return {"columns": table["columns"], "by policy and id": rows}


def page_metadata(lesson, page, folder):
    figure = folder / "page.svg"
    command("export", lesson, "--page", page, "-o", figure, "--size", "640x360", "--metadata")
    written = tomllib.loads(lesson.read_text(encoding="utf-8"))["pages"][page - 1]
    if not any("set " in beat for beat in written.get("beats", ())):
        assert be.load(figure) == be.load(lesson, page=page)
    return {"metadata": json.dumps(metadata(figure), sort_keys=True)}


def lesson_names(folder):
    table = table_of(command("lessons"))
    return {"columns": table["columns"], "names": {row[0]: True for row in table["rows"]}}


def flags_of(*words, folder):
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
    unsigned = (*results, "BanditError", "AssumptionWarning", "__version__")
    found = {name: [] if name in unsigned else parameters(getattr(be, name)) for name in be.__all__}
    return found | {"Trace.at": parameters(be.Trace.at)}
