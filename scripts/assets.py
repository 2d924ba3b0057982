"""Remake every picture in assets: `.venv/bin/python scripts/assets.py`. It needs no display."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QWidget

import bandit_explorer as be
from bandit_explorer.api import display
from bandit_explorer.app.export.dialog import ExportDialog
from bandit_explorer.app.export.settings import ExportSettings
from bandit_explorer.app.state import direct_edits
from bandit_explorer.app.window import Window
from bandit_explorer.base.cursor import Cursor, end
from bandit_explorer.model.scenario import example
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render import typeset

ASSETS = Path(__file__).parent.parent / "assets"
WINDOW_SIZE = (1366, 768)
DIALOG_SIZE = (1000, 480)
SETTLING_MS = 600  # Marks and axes have stopped gliding by then.

COINS = example()
TYPED = replace(
    COINS,
    policies=[be.Index("mean + c*sqrt(log(t)/N)", {"c": 0.5})],
    sweep=be.Sweep(vary="policies.1.c", values=[0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2], runs=1000),
)
SUBMISSION = """\
from math import log, sqrt

class Ucb:
    def __init__(self, arms):
        self.pulls = [0] * arms
        self.totals = [0] * arms

    def choose(self):
        if 0 in self.pulls:
            return self.pulls.index(0)
        t = sum(self.pulls) + 1
        indices = [total / n + {bonus} for total, n in zip(self.totals, self.pulls)]
        return indices.index(max(indices))

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.totals[arm] += reward
"""


def wait(milliseconds: int) -> None:
    """Run the event loop for a while. Unlike `QTest.qWait`, this lets the app's threads work."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_for_results(window: Window) -> None:
    session = window.session
    wait(SETTLING_MS)
    while session.busy or session.coordinator.experiment_worker.running or not typeset.is_loaded():
        wait(SETTLING_MS)


@contextmanager
def opened(document: be.Scenario | Scene) -> Iterator[Window]:
    """A window whose run, formulas and experiments are all ready."""
    with tempfile.TemporaryDirectory() as folder:
        # The pictures must not depend on the settings of whoever makes them.
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window = Window(document)
        window.showNormal()
        window.resize(*WINDOW_SIZE)
        wait_for_results(window)
        yield window
        window.shut_down()


def shrink(path: Path) -> None:
    """Reduce a PNG to a palette of 256 colours, which makes its file much smaller."""
    with Image.open(path) as picture:
        reduced = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    reduced.save(path, optimize=True)


def save(widget: QWidget, name: str) -> None:
    wait(SETTLING_MS)
    widget.grab().save(str(ASSETS / name))
    shrink(ASSETS / name)


def save_first_lecture() -> None:
    """The pictures of "Your first lecture", in the order of its steps."""
    with opened(COINS) as window:
        save(window, "window.png")
        window.session.move_to(Cursor(4))
        save(window.plot_area, "first-step.png")
        window.session.move_to(Cursor(400))
        wait(SETTLING_MS)
        formula_button = window.regret.bounds.rows["slides-gap"].unfold
        formula_button.click()
        save(window, "first-bound.png")
        formula_button.click()
        direct_edits.set_mean(window.session, 2, 0.7)
        wait_for_results(window)
        save(window, "first-edit.png")
    many_runs = Scene(replace(COINS, runs=1000), end(COINS.horizon), ViewState(chart="mean-regret"))
    with opened(many_runs) as window:
        save(window.regret, "first-many.png")
        save_export_dialog(window)


def save_export_dialog(window: Window) -> None:
    dialog = ExportDialog(window, ExportSettings.recall(window.preferences), window.exports.figures)
    dialog.choices.choose("view", "mean-regret")
    dialog.destination.folder.display(Path("Documents"))  # The real one would name the user.
    dialog.resize(*DIALOG_SIZE)
    dialog.show()
    save(dialog, "first-export.png")
    dialog.close()


def save_leaderboard() -> None:
    """The leaderboard of a lab whose thirty submissions are variations on UCB1."""
    lab = replace(COINS, policies=[be.Ucb1(), be.Thompson()], horizon=500)
    bonuses = [f"sqrt({c} * log(t) / n)" for c in (*[2] * 16, 0.1, 0.25, 0.5, 1, 1, 4, 8)]
    bonuses += ["0", "sqrt(2 * log(t)) / n", "2 * log(t) / n", "sqrt(2 * log(n) / t)"]
    bonuses += ["sqrt(2 * log(t) / (n - 1))", "sqrt(2 * ln(t) / n)", "sqrt(2 * log(t) / n"]
    with tempfile.TemporaryDirectory() as folder:
        for number, bonus in enumerate(bonuses):
            file = Path(folder, f"Student {7 * number % len(bonuses) + 1}.py")
            file.write_text(SUBMISSION.format(bonus=bonus), encoding="utf-8")
        book = be.grade(lab, folder, policy=1, runs=40)
    be.save_figure(book, ASSETS / "leaderboard.png", size=WINDOW_SIZE)
    shrink(ASSETS / "leaderboard.png")


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    display.application(needs_screen=False)
    be.save_figure(
        COINS,
        ASSETS / "run.gif",
        rounds="1:1000:log30",
        size=(960, 540),
        fps=2,
        detail="picture",
        follow=True,
    )
    be.save_deck("ucb-lecture", ASSETS / "lecture.png", page=22, size=(1280, 720))
    shrink(ASSETS / "lecture.png")
    save_first_lecture()
    save_leaderboard()
    with opened(Scene(TYPED, Cursor(120), ViewState(chart="sweep"))) as window:
        save(window, "index.png")
    with opened(Scene(be.load("switch"), Cursor(1400), ViewState(policy=1))) as window:
        save(window, "change.png")
    with opened(Scene(be.load("circle"), Cursor(60), ViewState(chart="ellipse"))) as window:
        save(window, "ellipse.png")
    with opened(Scene(be.load("three-lines"), Cursor(500), ViewState(chart="lines"))) as window:
        save(window, "lines.png")


if __name__ == "__main__":
    main()
