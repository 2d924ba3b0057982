"""Python policies as students write them, and files that hold them."""

from textwrap import dedent

import bandit_explorer as be
from bandit_explorer.io.class_file import STARTER

# Line 8 is whatever a test has it do in round 5.
_PLAIN = """\
import os, random, sys
import numpy as np
class Mine:
    def __init__(self, arms, horizon):
        self.t = 1
    def choose(self):
        if self.t == 5:
            {}
        return self.t % 2
    def update(self, arm, reward):
        self.t += 1
"""
# It leaves a file beside itself as soon as any of it runs.
TELLTALE = STARTER + "\nopen(__file__ + '.ran', 'w').close()\nclass Other(Mine): pass\n"


def in_round_5(statement):
    return _PLAIN.format(statement)


def policy_in(folder, text=STARTER, file="mine.py", **methods):
    """Write a file, and give its class `Mine`, allowed to run."""
    (folder / file).write_text(dedent(text), encoding="utf-8")
    return be.PythonPolicy(f"{folder / file}:Mine", **methods)


def scripted(arms):
    """A class that pulls these arms, from 1, whatever they pay."""

    class Scripted:
        def __init__(self, count, horizon):
            self.arms = iter(arms)

        def choose(self):
            return next(self.arms) - 1

        def update(self, arm, reward):
            pass

    return Scripted
