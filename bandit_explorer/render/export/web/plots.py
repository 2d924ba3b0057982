"""A scene's plots for a web page, each in a shape for a phone and, if alone, one for a laptop."""

import math
from functools import cache, partial
from html import escape
from typing import Any, NamedTuple

from PySide6.QtCore import QSizeF

from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation.charts.registry import VIEWS
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.plot import key
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.export.web.plan import chart_moves
from bandit_explorer.render.export.web.vectors import Vectors
from bandit_explorer.render.slide import panes_of
from bandit_explorer.render.text_metrics import Parts, TextMetrics
from bandit_explorer.render.theme import Theme

_EM = 20
# These are the width and the height of each shape, in ems. On a phone an em is then 14 pixels.
_SHAPES = {"narrow": (27, 23), "wide": (44, 27)}
_HEIGHT_OF_FORMULA = 4
_SIGN_SIDE = 1.3  # A sign of the key is painted on a square of so many ems.


class PaintedPlot(NamedTuple):
    """One plot at one moment.

    Attributes:
        heading: The policy whose arms these are, if there are several.
        sentence: What the round's choice was and why. It is text, and so is not painted.
        shapes: The pieces of its HTML, for each of the plot's shapes.
    """

    heading: str
    sentence: str
    shapes: dict[str, list[str]]


class Plots:
    """Paints the plots of one run in one view, at any cursor."""

    def __init__(self, vectors: Vectors, theme: Theme, parts: Parts) -> None:
        self._vectors = vectors
        self._theme = theme
        self._parts = parts
        self._drawings: dict[str, Any] = {}
        self._still_chart: PaintedPlot | None = None
        self._key_entry = cache(self._new_key_entry)

    def at(self, snapshot: Snapshot) -> list[PaintedPlot]:
        """The snapshot's plots, from the left or from the top."""
        panes = panes_of(snapshot.view)
        shapes = list(_SHAPES) if len(panes) == 1 else ["narrow"]
        return [
            self._chart(snapshot, shapes)
            if pane == "chart"
            else self._arms(pane, snapshot.pair[position], shapes)
            for position, pane in enumerate(panes)
        ]

    def _chart(self, snapshot: Snapshot, shapes: list[str]) -> PaintedPlot:
        if self._still_chart:
            return self._still_chart
        if "chart" not in self._drawings or self._drawings["chart"].outdated_by(snapshot):
            self._drawings["chart"] = chart_drawing(snapshot)
        label = VIEWS[snapshot.view.chart]
        plot = PaintedPlot(
            "", "", {shape: self._svg("chart", snapshot, shape, label) for shape in shapes}
        )
        if not chart_moves(snapshot.view):
            self._still_chart = plot
        return plot

    def _arms(self, pane: str, snapshot: Snapshot, shapes: list[str]) -> PaintedPlot:
        if pane not in self._drawings:
            self._drawings[pane] = ArmsDrawing(snapshot)
        labels = snapshot.scenario.policy_labels
        label = labels[snapshot.policy]
        return PaintedPlot(
            heading=label if len(labels) > 1 else "",
            sentence=sentence(snapshot),
            shapes={shape: self._svg(pane, snapshot, shape, f"Arms: {label}") for shape in shapes},
        )

    def _svg(self, pane: str, snapshot: Snapshot, shape: str, label: str) -> list[str]:
        is_arms = pane != "chart"
        width, height = _SHAPES[shape]
        if is_arms and snapshot.view.detail == "formula":
            height += _HEIGHT_OF_FORMULA
        if not is_arms and shape == "narrow":
            height = max(height, math.ceil(self._drawings[pane].scrolled_height))
        size = QSizeF(width, height) * _EM
        theme = self._theme.reslotted(snapshot.view.policy_slots)
        parts = self._parts._replace(title=not is_arms)
        # The painter's key has one row, which would be tiny on a phone. One in HTML can wrap.
        has_own_key = is_arms and parts.legend and shape == "narrow"
        if has_own_key:
            parts = parts._replace(legend=False)
        metrics = TextMetrics(theme, _EM, parts)
        drawing = self._drawings[pane]
        frame = drawing.frame(snapshot).with_ranges(snapshot.view.ranges, of_arms=is_arms)
        layout = drawing.layout(size, metrics, frame)
        pieces = self._vectors.pieces(
            size, metrics, lambda painter: drawing.draw(painter, layout, snapshot)
        )
        role = "img"
        if is_arms and snapshot.view.quiz:
            role = "group"  # A screen reader would skip the buttons inside an image.
            if snapshot.concealed:
                pieces += _arm_buttons(layout, snapshot)
        box = f"0 0 {size.width():g} {size.height():g}"
        start = f'<svg viewBox="{box}" role="{role}" aria-label="{escape(label)}">'
        return [start, *pieces, "</svg>", self._key(snapshot) if has_own_key else ""]

    def _key(self, snapshot: Snapshot) -> str:
        style = snapshot.trace.index_style
        entries = " ".join(self._key_entry(label, style) for label in key.key_labels(snapshot))
        return f'<p class="key">{entries}</p>'

    def _new_key_entry(self, label: str, style: IndexStyle) -> str:
        side = _SIGN_SIDE * _EM
        sign = partial(key.draw_sign, label, style, x=0, y=side / 2, em=_EM)
        metrics = TextMetrics(self._theme, _EM, self._parts)
        drawing = "".join(self._vectors.pieces(QSizeF(side, side), metrics, sign))
        return f'<span><svg viewBox="0 0 {side:g} {side:g}">{drawing}</svg>{label}</span>'


def _arm_buttons(layout: ArmsLayout, snapshot: Snapshot) -> list[str]:
    """A clear button over each arm's column, with which the student predicts the choice."""
    top = layout.axes.top
    height = layout.pulls_y + layout.row_height - top
    return [
        f'<rect class="pick" data-arm="{arm}" role="button" tabindex="0" '
        f'aria-label="{escape(snapshot.scenario.arm_labels[arm])}" rx="{_EM / 2:g}" '
        f'x="{layout.centre(arm - 0.5):.1f}" y="{top:.1f}" '
        f'width="{layout.column:.1f}" height="{height:.1f}"/>'
        for arm in layout.visible
    ]
