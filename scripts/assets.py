"""Remake every picture in assets: `.venv/bin/python scripts/assets.py`. It needs no display."""

import os
import tempfile
from pathlib import Path

import bandit_explorer as be
from bandit_explorer.api import display

ASSETS = Path(__file__).parent.parent / "assets"
COINS = be.Scenario(
    title="Three coins",
    arms=[be.Bernoulli(0.3), be.Bernoulli(0.75), be.Bernoulli(0.5)],
    policies=[be.UcbHoeffding(), be.UcbAnytime()],
    horizon=1000,
)


def window(path: Path) -> None:
    from PySide6.QtCore import QSettings
    from PySide6.QtTest import QTest

    from bandit_explorer.app.window import Window
    from bandit_explorer.render import typeset

    with tempfile.TemporaryDirectory() as folder:  # not as this user last left it
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        shown = Window(COINS)
        shown.showNormal()
        shown.resize(1600, 900)
        while not (shown.session.snapshot and typeset.is_loaded()):
            QTest.qWait(20)
        QTest.qWait(600)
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
    window(ASSETS / "window.png")
