"""What the screen copies from a kept picture equals what painting afresh would give."""

import numpy as np
import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from bandit_explorer import Ucb1
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.painter import CachedLayer, Painter
from bandit_explorer.render.text_metrics import Parts, TextMetrics
from bandit_explorer.render.theme import DARK, LIGHT
from bandit_explorer.render.typeset import TypesetFormula
from tests.support.samples import alone, coins, shown


def painted(draw, *, live, ratio=1):
    image = QImage(600, 200, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(QColor(LIGHT.paper))
    with QPainter(image) as qpainter:
        draw(Painter(qpainter, TextMetrics(LIGHT, 20), live=live))
    return image


@pytest.mark.parametrize("ratio", [1, 1.5, 2])
@pytest.mark.parametrize(("left", "colour"), [(10, "#102030"), (10.4, "#102030"), (10, "#c04000")])
def test_a_formula_on_screen_has_the_pixels_of_one_in_a_figure(ratio, left, colour):
    formula = TypesetFormula(r"\hat\mu + \sqrt{\frac{2 \ln t}{<pulls>}}", {"pulls": "17"})

    def draw(painter):
        formula.draw(painter, left, 50.3, 24, colour)

    on_screen = painted(draw, live=True, ratio=ratio)
    assert on_screen == painted(draw, live=False, ratio=ratio)
    assert on_screen != painted(lambda painter: None, live=True, ratio=ratio)


def test_a_layer_that_is_painted_again_keeps_nothing_of_its_last_picture():
    layer = CachedLayer()

    def block_at(x):
        def paint(painter):
            painter.block(x, 10, 30, 30, LIGHT.ink)

        return lambda painter: layer.draw(painter, QSizeF(600, 200), x, paint)

    painted(block_at(10), live=True)
    assert painted(block_at(100), live=True) == painted(block_at(100), live=False)


@pytest.mark.parametrize("ratio", [1, 1.5, 2])
@pytest.mark.parametrize("shape", ["circle", "star", "open diamond"])
@pytest.mark.parametrize("x", [50, 50.3, 50.9])
def test_a_marker_on_screen_is_within_an_eighth_of_a_pixel_of_one_in_a_figure(ratio, shape, x):
    def draw(painter):
        painter.marker(x, 40.6, shape, 9, "#c04000", "#000000")

    def levels(live):
        image = painted(draw, live=live, ratio=ratio)
        return np.array(image.constBits(), int)

    # An edge that moves by an eighth along each axis covers at most a quarter more of a pixel.
    assert np.abs(levels(live=True) - levels(live=False)).max() <= 255 / 4
    assert levels(live=True).min() < 255 / 4


@pytest.mark.parametrize(
    "change",
    [
        {"size": QSizeF(501, 400)},
        {"size": QSizeF(500, 401)},
        {"metrics": TextMetrics(DARK, 15)},
        {"metrics": TextMetrics(LIGHT, 16)},
        {"metrics": TextMetrics(LIGHT, 15, Parts(legend=False))},
        {"frame": Frame(Span(0, 30), Span(0, 9))},
    ],
)
def test_a_chart_is_laid_out_again_only_if_something_has_changed(change):
    drawing = chart_drawing(shown(alone(Ucb1(), coins(0.2, 0.7), 30), "regret"))

    def usual():
        frame = Frame(Span(0, 30), Span(0, 8))
        return {"size": QSizeF(500, 400), "metrics": TextMetrics(LIGHT, 15), "frame": frame}

    first = drawing.layout(**usual())
    assert drawing.layout(**usual() | change) is not first
    assert drawing.layout(**usual()) is first
