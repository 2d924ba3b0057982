"""Remake every picture in assets: `.venv/bin/python scripts/assets.py`. It needs no display."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import bandit_explorer as be
from bandit_explorer.api import display
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState

ASSETS = Path(__file__).parent.parent / "assets"
COINS = be.Scenario(
    title="Three coins",
    arms=[be.Bernoulli(0.3), be.Bernoulli(0.75), be.Bernoulli(0.5)],
    policies=[be.UcbHoeffding(), be.UcbAnytime()],
    horizon=1000,
)
TYPED = replace(
    COINS,
    policies=[be.Index("mean + c*sqrt(log(t)/N)", {"c": 0.5})],
    sweep=be.Sweep(vary="policies.1.c", values=[0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2], runs=1000),
)


def window(path: Path, document: be.Scenario | Scene) -> None:
    from PySide6.QtCore import QSettings
    from PySide6.QtTest import QTest

    from bandit_explorer.app.window import Window
    from bandit_explorer.render import typeset

    with tempfile.TemporaryDirectory() as folder:  # not as this user last left it
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        shown = Window(document)
        shown.showNormal()
        shown.resize(1600, 900)
        while not (shown.session.snapshot and typeset.is_loaded()):
            QTest.qWait(20)
        QTest.qWait(600)
        while shown.session.coordinator.experiment_worker.running:
            QTest.qWait(200)
        shown.grab().save(str(path))
        shown.close()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    display.application(needs_screen=False)
    be.save_figure(
        COINS,
        ASSETS / "run.gif",
        rounds="1:1000:log40",
        size=(1024, 576),
        fps=3,
        detail="picture",
        bounds=[],
    )
    be.save_deck("ucb-lecture", ASSETS / "lecture.png", page=22, size=(1280, 720))
    window(ASSETS / "window.png", COINS)
    window(ASSETS / "index.png", Scene(TYPED, Cursor(120), ViewState(chart="sweep")))
    window(ASSETS / "change.png", Scene(be.load("switch"), Cursor(1400), ViewState(policy=1)))
