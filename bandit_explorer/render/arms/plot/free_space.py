"""Finding room for the words in the arms' plot, so that they hide no mark and no other word."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_ROUNDING = 0.01  # Boxes that overlap by less than this many pixels only touch.


class Box(NamedTuple):
    """A rectangle by its middle, in pixels."""

    x: float
    y: float
    half_width: float
    half_height: float

    def shares_x_with(self, other: "Box") -> bool:
        return abs(self.x - other.x) < self.half_width + other.half_width - _ROUNDING

    def shares_y_with(self, other: "Box") -> bool:
        return abs(self.y - other.y) < self.half_height + other.half_height - _ROUNDING

    def overlaps(self, other: "Box") -> bool:
        return self.shares_x_with(other) and self.shares_y_with(other)

    def holds(self, x: float, y: float, reach: float) -> bool:
        """Whether a point lies in the box, or within `reach` of it."""
        return self.overlaps(Box(x, y, reach, reach))


class ColumnSpace:
    """The room between a `top` and a `bottom` that marks and words have not yet taken."""

    def __init__(self, top: float, bottom: float) -> None:
        self._top = top
        self._bottom = bottom
        self._marks: dict[int, list[Box]] = defaultdict(list)
        self._words: list[Box] = []

    def add_mark(self, arm: int, box: Box) -> None:
        self._marks[arm].append(box)

    def is_free(self, arm: int, box: Box) -> bool:
        """Whether a box in an arm's column is clear of its marks and of all words."""
        is_inside = self._top + box.half_height <= box.y <= self._bottom - box.half_height
        return is_inside and not any(map(box.overlaps, [*self._marks[arm], *self._words]))

    def take(self, box: Box) -> None:
        """Keep later words out of a box."""
        self._words.append(box)

    def place(self, arm: int, wanted: Box) -> Box | None:
        """Take the free place in an arm's column that is the least way up or down from `wanted`.

        Short of room, the word may cover a mark. If it would cover a word, the result is None.
        """
        for obstacles in ([*self._marks[arm], *self._words], self._words):
            if box := self._nearest_clear_of(obstacles, wanted):
                self.take(box)
                return box
        return None

    def _nearest_clear_of(self, obstacles: Iterable[Box], wanted: Box) -> Box | None:
        in_the_way = [box for box in obstacles if box.shares_x_with(wanted)]
        highest = self._top + wanted.half_height
        lowest = self._bottom - wanted.half_height
        candidates = [min(max(wanted.y, highest), lowest)]
        for box in in_the_way:
            distance = box.half_height + wanted.half_height
            candidates += [box.y - distance, box.y + distance]
        for y in sorted(candidates, key=lambda y: abs(y - wanted.y)):
            moved = wanted._replace(y=y)
            if highest <= y <= lowest and not any(map(moved.shares_y_with, in_the_way)):
                return moved
        return None
