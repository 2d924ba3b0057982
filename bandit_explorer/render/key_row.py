"""A row of a key, which has a small sign and a label for each kind of mark in a plot.

Each view has its own `key.py`, with its signs and its labels. The names and values of a chart's
curves are another matter, which `charts/labelling/legend.py` lays out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics

KEY_SIZE = 0.85  # This is the labels' full size of type, in ems.


class KeyEntry(NamedTuple):
    """A label, and a function that draws the sign before it.

    `draw_sign(painter, x, y, em)` is given the sign's left end, its middle, and the row's em in
    pixels. That is less than the painter's em if the row is shrunk.
    """

    label: str
    draw_sign: Callable[[Painter, float, float, float], None]


class KeySpacing(NamedTuple):
    """The lengths in a row, in ems: of a sign, from a sign to its label, and between entries."""

    sign_width: float
    sign_gap: float
    entry_gap: float

    @property
    def per_entry(self) -> float:
        """The length that an entry takes besides its label, with the gap after it."""
        return self.sign_width + self.sign_gap + self.entry_gap


@dataclass(frozen=True)
class KeyRow:
    """Entries side by side. At a `size` below `KEY_SIZE`, the signs and the gaps shrink too."""

    entries: list[KeyEntry]
    spacing: KeySpacing
    size: float = KEY_SIZE

    def at_size(self, size: float) -> Self:
        return replace(self, size=size)

    def width(self, metrics: TextMetrics) -> float:
        """The width in pixels, from the first sign to the end of the last label."""
        labels = sum(metrics.width(entry.label, self.size) for entry in self.entries)
        other_ems = len(self.entries) * self.spacing.per_entry - self.spacing.entry_gap
        return labels + other_ems * self._em(metrics)

    def wrapped(self, metrics: TextMetrics, room: float) -> list[Self]:
        """The entries in as many rows as they need, if a row may be `room` pixels wide."""
        rows: list[Self] = []
        for entry in self.entries:
            if rows:
                longer = replace(self, entries=[*rows[-1].entries, entry])
                if longer.width(metrics) <= room:
                    rows[-1] = longer
                    continue
            rows.append(replace(self, entries=[entry]))
        return rows

    def draw(self, painter: Painter, left: float, y: float) -> None:
        """Draw the row from its left end. `y` is its middle."""
        em = self._em(painter)
        indent = (self.spacing.sign_width + self.spacing.sign_gap) * em
        x = left
        for entry in self.entries:
            entry.draw_sign(painter, x, y, em)
            label_width = painter.text(x + indent, y, entry.label, painter.theme.muted, self.size)
            x += self.spacing.per_entry * em + label_width

    def _em(self, metrics: TextMetrics) -> float:
        return metrics.em * self.size / KEY_SIZE
