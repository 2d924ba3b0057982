"""Importing a table, against a bare pass of `csv.reader`; and how its cost grows."""

import csv
import tempfile
import time
import warnings
from collections import deque
from functools import partial
from pathlib import Path

import numpy as np

from bandit_explorer.api.tables import import_table
from tests.benchmarks.harness import Result, in_turns

ROWS = 10**6


def write(path, rows, kind):
    """A log of four arms, with clicks or with amounts that nearly all differ."""
    chance = np.random.default_rng(0)
    arms = chance.choice(list("ABCD"), rows).tolist()
    clicks, amounts = (chance.random(rows) < 0.02).astype(int), chance.normal(20, 5, rows).round(6)
    if kind == "wide":
        header, lines = (
            "A,B,C,D",
            map("{},{},{},{}".format, *(np.roll(clicks, k) for k in range(4))),
        )
    elif kind == "clicks":
        header, lines = "user_id,arm,reward", map("{},{},{}".format, range(rows), arms, clicks)
    else:
        header, lines = "arm,reward", map("{},{}".format, arms, amounts.tolist())
    text = "\n".join([header, *lines])
    if kind == "decimal commas":
        text = text.replace(",", ";").replace(".", ",")
    path.write_text(text, encoding="utf-8")
    return path


def bare_pass(path, delimiter):
    with path.open(encoding="utf-8", newline="") as file:
        deque(csv.reader(file, delimiter=delimiter), maxlen=0)


def measure():
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for kind in ("clicks", "amounts", "decimal commas", "wide"):
            path = write(Path(folder, "a.csv"), ROWS, kind)
            ours = partial(import_table, path, wide=kind == "wide")
            delimiter = ";" if kind == "decimal commas" else ","
            taken, bare = in_turns(
                ours, partial(bare_pass, path, delimiter), times=7, clock=time.process_time
            )
            detail = f"{taken:.2f} against {bare:.2f} s"
            yield Result(f"10^6 rows, {kind} / csv.reader", taken / bare, detail, at_most=5)
            if kind in ("clicks", "amounts"):
                longer = write(Path(folder, "b.csv"), 10 * ROWS, kind)
                grown, taken = in_turns(
                    partial(import_table, longer), ours, clock=time.process_time
                )
                detail = f"{grown:.2f} against {taken:.2f} s"
                yield Result(f"Ten times the rows, {kind}", grown / taken, detail, at_most=12)
