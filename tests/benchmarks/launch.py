"""From starting a process to its first painted run, against a bare pyqtgraph window."""

import statistics
import subprocess
import sys
import time

from tests.benchmarks.commands import AS_INSTALLED
from tests.benchmarks.harness import Result

BARE = """
import os, time
from PySide6 import QtWidgets
import pyqtgraph as pg

class Bare(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(time.time(), flush=True)
        os._exit(0)

app = pg.mkQApp()
window = Bare()
window.plot([1, 3, 2])
window.show()
app.exec()
"""
# The real command, told to print the time when it paints a run, and again when it has formulas.
OURS = """
import os, time
from bandit_explorer import cli
from bandit_explorer.render import typeset
from bandit_explorer.widgets.views import arms_view

draw = arms_view.ArmsView.draw

def timed(view, painter):
    draw(view, painter)
    if view.snapshot:
        print(time.time(), flush=True)
        if typeset.is_loaded():
            os._exit(0)

arms_view.ArmsView.draw = timed
cli.main([])
"""


def paints(program):
    start = time.time()
    command = [sys.executable, "-c", program]
    stamps = subprocess.check_output(command, env=AS_INSTALLED, timeout=60)
    return [float(stamp) - start for stamp in stamps.split()]


def measure():
    for program in (BARE, OURS):
        paints(program)  # compiles the bytecode
    trials = [(paints(BARE)[0], paints(OURS)) for _ in range(9)]
    bare = statistics.median(bare for bare, _ in trials)
    first, formulas = (statistics.median(ours[at] for _, ours in trials) for at in (0, -1))
    detail = f"{first:.2f} against {bare:.2f} s; formulas at {formulas:.2f} s"
    yield Result("Launch to first painted run / bare window", first / bare, detail, at_most=2)
