"""Harmless submissions, such as a lab's folder would hold."""

import io
import json
import zipfile

UCB1 = """\
import math


class Ucb:
    def __init__(self, arms):
        self.pulls = [0] * arms
        self.totals = [0.0] * arms

    def choose(self):
        t = sum(self.pulls) + 1
        pass
        if 0 in self.pulls:
            return self.pulls.index(0)
        indices = [s / n + math.sqrt(2 * math.log(t) / n) for s, n in zip(self.totals, self.pulls)]
        return indices.index(max(indices))

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.totals[arm] += reward
"""
MISTAKE_LINE = 11

RANDOM = """\
import random
import numpy as np


class Dice:
    def __init__(self, arms):
        self.arms = arms

    def choose(self):
        return (random.randrange(self.arms) + np.random.randint(self.arms)) % self.arms

    def update(self, arm, reward):
        pass
"""


def ucb1_that(statement, in_round=7):
    """UCB1, which runs a statement on the line `MISTAKE_LINE` of one round in each run."""
    return UCB1.replace("        pass\n", f"        if t == {in_round}: {statement}\n")


def always(arm):
    return RANDOM.replace("return (random", f"return {arm}  # (random")


def notebook(*sources):
    cells = [
        {"cell_type": "code", "source": text, "metadata": {}, "outputs": [], "execution_count": 1}
        for text in sources
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """The bytes of a zip that holds these texts, by their paths."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def write_folder(folder, files):
    """Write texts or bytes by their paths within a folder, and give the folder."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder
