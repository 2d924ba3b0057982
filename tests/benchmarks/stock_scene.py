"""The arms view and the regret chart from stock pyqtgraph items, as the yardstick for a frame.

It is written as well as those items allow: made once and updated in place, with fixed ranges and
pyqtgraph's own downsampling. It has no formula, timeline or controls, which favours it.
"""

import numpy as np
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

# isort: split
import pyqtgraph as pg

from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.render.theme import LIGHT


class StockScene(QWidget):
    def __init__(self, window):
        super().__init__()
        snapshot, self.em = window.session.snapshot, window.arms.metrics.em
        self.type = QFont()
        self.type.setPixelSize(round(self.em))
        self.sentence = QLabel(wordWrap=True)
        self.sentence.setFont(self.type)
        self.sentence.setFixedHeight(round(5 * self.em))
        left, right = self._arms(snapshot, window.arms), self._chart(snapshot, window.regret.chart)
        left.setFixedSize(window.arms.width(), window.arms.height() - self.sentence.height())
        right.setFixedSize(window.regret.chart.size())
        column, row = QVBoxLayout(), QHBoxLayout(self)
        column.addWidget(self.sentence)
        column.addWidget(left)
        row.addLayout(column)
        row.addWidget(right)
        self.setFixedSize(window.size())

    def _plot(self, frame):
        plot = pg.PlotWidget(background="w")
        plot.setAntialiasing(True)
        plot.showGrid(y=True)
        plot.setRange(xRange=frame.x, yRange=frame.y, padding=0)
        for side in ("left", "bottom"):
            plot.getAxis(side).setTickFont(self.type)
        return plot

    def _text(self, plot):
        item = pg.TextItem(color="k", anchor=(0.5, 1))
        item.setFont(self.type)
        plot.addItem(item)
        return item

    def _arms(self, snapshot, view):
        plot, means = self._plot(view.shown_frame), snapshot.scenario.environment.means
        self.x, self.floor = np.arange(len(means)), view.shown_frame.y.low
        colours = [LIGHT.arm(k) for k in self.x]

        def bars(width, tint):
            brushes = [pg.mkBrush(LIGHT.tint(colour, tint)) for colour in colours]
            return pg.BarGraphItem(x=self.x, width=width, y0=means, y1=means, brushes=brushes)

        self.bonus, self.lower = bars(0.54, 0.46), bars(0.54, 0.16)
        self.stems, self.pulls = bars(0.14, 1), bars(0.9, 0.46)
        self.caps = pg.ErrorBarItem(x=self.x, y=means, beam=0.54, pen=pg.mkPen("k", width=3))
        self.brushes = [pg.mkBrush(colour) for colour in colours]
        self.dots = pg.ScatterPlotItem(size=self.em)
        self.star = pg.ScatterPlotItem(size=self.em, symbol="star")
        self.top = pg.InfiniteLine(angle=0, pen=pg.mkPen("k", width=2.5, dash=[4, 3]))
        truth = pg.ErrorBarItem(x=self.x, y=means, width=0.88, pen=pg.mkPen("k", width=3.5))
        handles = pg.ScatterPlotItem(self.x + 0.44, means, symbol="d", size=15, brush="k")
        bar_items = (self.bonus, self.lower, self.stems, self.pulls, self.caps)
        for item in (*bar_items, truth, handles, self.dots, self.star, self.top):
            plot.addItem(item)
        self.labels = [[self._text(plot) for _ in range(4)] for _ in self.x]
        self.chosen = self._text(plot)
        return plot

    def _chart(self, snapshot, view):
        plot, chart = self._plot(view.shown_frame), chart_of(snapshot)
        plot.addLegend()
        self.rounds, self.regret = np.arange(1, chart.horizon + 1), snapshot.trace.regret
        sample = np.linspace(1, chart.horizon, 160).astype(int)
        for bound in chart.bounds:
            pen = pg.mkPen("r", width=3, dash=[5, 2])
            plot.plot(sample, bound.after(sample), pen=pen, name=bound.label, antialias=True)
        self.curve = plot.plot(pen=pg.mkPen("k", width=4), name="Anytime UCB", antialias=True)
        self.curve.setDownsampling(auto=True)
        self.marker = plot.addLine(x=0)
        self.readout = self._text(plot)
        return plot

    def display(self, snapshot):
        state, done = snapshot.state, snapshot.cursor.completed
        estimates, bonuses = state.estimates, state.bonuses
        self.sentence.setText(f"Round {state.round}. {sentence(snapshot)}")
        self.bonus.setOpts(y0=estimates, y1=state.indices)
        self.lower.setOpts(y0=state.lower, y1=estimates)
        self.stems.setOpts(y0=0, y1=estimates)
        self.pulls.setOpts(y0=self.floor, y1=self.floor + 0.1 * state.pulls / state.pulls.max())
        self.caps.setData(y=estimates, top=bonuses, bottom=bonuses)
        self.dots.setData(self.x, estimates, brush=self.brushes)
        self.star.setData([snapshot.chosen - 0.4], [state.reward])
        self.top.setValue(state.indices.max())
        for k, labels in enumerate(self.labels):
            texts = [*map(snapshot.number, (state.indices[k], estimates[k], bonuses[k]))]
            heights = [state.indices[k], self.floor + 0.24, self.floor + 0.12, self.floor]
            for label, text, y in zip(labels, [*texts, str(state.pulls[k])], heights, strict=True):
                label.setText(text)
                label.setPos(k, y)
        self.chosen.setText(f"pulled, paid {snapshot.reward_text}")
        self.chosen.setPos(snapshot.chosen, 1.5)
        self.curve.setData(self.rounds[:done], self.regret[:done])
        self.marker.setValue(done)
        self.readout.setText(f"{self.regret[done - 1]:.1f}")
        self.readout.setPos(done, self.regret[done - 1])
