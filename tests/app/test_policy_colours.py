"""A policy keeps its colour for as long as it exists."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor, QImage

from bandit_explorer import Greedy, Ucb1, Uniform
from bandit_explorer.render.theme import LIGHT
from tests.support.exports import export
from tests.support.samples import alone, coins

PURPLE, TEAL = LIGHT.policies[1:3]


def colours_in(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32)
    return {colour for colour in (PURPLE, TEAL) if (pixels == QColor(colour).rgb()).sum() > 20}


def test_removing_a_policy_recolours_no_other(launch, tmp_path):
    policies = [Ucb1(), Greedy(), Uniform()]
    user = launch(replace(alone(Ucb1(), coins(0.3, 0.7), 100), policies=policies))

    def on_the_chart():
        user.settle()
        return colours_in(user.chart.grab().toImage())

    assert on_the_chart() == {PURPLE, TEAL}
    user.remove_policy(1)
    assert on_the_chart() == {TEAL}
    user.remove_policy(0)
    assert on_the_chart() == {TEAL}
    user.press("Ctrl+Z")
    assert on_the_chart() == {TEAL}

    export(tmp_path / "chart.png")
    assert colours_in(QImage(str(tmp_path / "chart.png"))) == {TEAL}

    user.add_policy("MOSS")
    assert on_the_chart() == {PURPLE, TEAL}
