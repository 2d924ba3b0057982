"""Where all the words on a plot go: its marks' names, and the notes on its points and lines."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Form, Mark, Role
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labelling.anchors import Anchors, HeadPath
from bandit_explorer.render.charts.labelling.free_space import FreeSpace
from bandit_explorer.render.charts.labelling.label_text import (
    NAME_LINE,
    NARROW,
    WIDE,
    LabelText,
    Wording,
)
from bandit_explorer.render.charts.labelling.label_words import Brevity, LabelWords
from bandit_explorer.render.charts.labelling.labels import has_secret_curves
from bandit_explorer.render.charts.labelling.legend import Legend
from bandit_explorer.render.charts.labelling.obstacles import Obstacles
from bandit_explorer.render.charts.labelling.placement import (
    POLE_MARGIN,
    Anchor,
    Spot,
    best_spot,
    is_in_order,
    leader_for,
    take,
)
from bandit_explorer.render.charts.labelling.tracks import Tracks
from bandit_explorer.render.charts.pixels import x_pixels
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths and costs are in ems.
_LEFT_INSET = 0.25
_TOP_OVERHANG = 0.45
_FOOT_INSET = 0.1
_RIGHT_OVERHANG = 1.05
_KEY_SPACING = 1.25  # The keys of a track lie this far apart.
_RESHAPING_COST = 1.0  # A label is made narrower or briefer only if that gains this much.

# Each attempt says whether the highest label chooses first, and whether the policies' labels must
# come out in the order of their curves. They need not if each is plainly beside its own.
_ATTEMPTS = ((False, True), (True, True), (False, False))
_OFF_AXIS_ARROWS = {"top": "↑", "left": "←", "right": "→"}


class _Shape(NamedTuple):
    """One way to write a label. Without `words`, it says the same at every stop."""

    text: LabelText
    words: LabelWords | None = None


class StandingLabel(NamedTuple):
    """A label that the cursor does not move."""

    spot: Spot
    words: LabelWords | None
    backing: str
    shown_from: float  # On a chart of one run, it appears once the cursor reaches this x.


class LabelPlan:
    """The places of the words on a plot, each where it hides no mark and no other words.

    Args:
        chart: The chart.
        axes: Its plot.
        metrics: The type.
        brevity: The most that is kept of a remark.
        margin: So many more pixels are free to the right of the plot.
        legend: If this is given, the marks that it lists get no label on the plot.

    Attributes:
        fits: Whether every mark has its name. If not, this plan must not be used.
        is_clear: Whether each name is also close to its own line, with no other between.
        standing: The labels that the cursor does not move.
        riders: The labels that it moves, in the order of their `tracks`.
        pole_tops: The height at which each upright line starts.
        dots: The point whose value a line's label gives, if that is not the line's end.
        leaders: A line to its curve from each policy's label that is nearer to another's.
    """

    def __init__(
        self,
        chart: Chart,
        axes: Axes,
        metrics: TextMetrics,
        brevity: Brevity,
        *,
        margin: float = 0,
        legend: Legend | None = None,
    ) -> None:
        em = metrics.em
        self.chart = chart
        self.axes = axes
        self.metrics = metrics
        self.legend = legend
        self._rooms = (NARROW,) if margin else (WIDE, NARROW)
        self.words = LabelWords(chart, axes, metrics, brevity)
        self._word_choices = [self.words]  # A label that stands still may choose among these.
        if brevity is Brevity.FULL:
            for briefer in (Brevity.FIRST_CLAUSE, Brevity.WARNING_ONLY):
                self._word_choices.append(LabelWords(chart, axes, metrics, briefer))
        overhang = _TOP_OVERHANG * em if axes.band is None else 0  # A band has a tint to stay on.
        region = axes.rect.adjusted(
            _LEFT_INSET * em, -overhang, _RIGHT_OVERHANG * em + margin, -_FOOT_INSET * em
        )
        self._space = FreeSpace(region, em)
        if axes.band is not None and not margin:
            beside_band = QRectF(
                QPointF(axes.right, axes.top), QPointF(region.right(), axes.break_y)
            )
            self._space.taken[self._space.window(beside_band)] = True
        self._obstacles = Obstacles(chart, axes, metrics)
        self._anchors = Anchors(chart, axes, self._obstacles, self._space)
        self.standing: list[StandingLabel] = []
        self.tracks: Tracks | None = None
        self.riders: list[LabelText] = []
        self.pole_tops: dict[Mark, float] = {}
        self.dots: dict[Mark, QPointF] = {}
        self.leaders: dict[Mark, QLineF] = {}

        listed = legend.marks if legend else []
        self._marks = [mark for mark in chart.labelled if mark not in listed]
        for mark in listed:
            if mark.form == Form.UPRIGHT:
                self._raise_pole(mark, axes.top)
        # A bar writes its own caption. A ring's has the fewest places, and a band's the most.
        noted = [mark for mark in chart.unlisted if mark.caption and mark.form != Form.BARS]
        self._add_notes([mark for mark in noted if mark.form == Form.RING])
        self.is_clear = True
        self.fits = self._name_moving_curves() and self._name_still_marks(has_margin=margin > 0)
        self.is_clear = self.is_clear and self.fits
        if self.fits and not has_secret_curves(chart):  # A note's place would tell of the rest.
            others = [mark for mark in noted if mark.form != Form.RING]
            self._add_notes(sorted(others, key=lambda mark: mark.form == Form.BAND))

    def _texts(
        self, mark: Mark, name: str, resting: Wording, widest: Wording
    ) -> Iterator[LabelText]:
        """A mark's label at each width that gives it another shape, from the widest."""
        height = 0.0
        for room in self._rooms:
            text = LabelText(mark, name, resting, widest, self.metrics, room=room)
            if text.height != height:
                yield text
            height = text.height

    def _shapes(self, mark: Mark) -> Iterator[_Shape]:
        """The ways to write the label of a mark that is always whole, from the best."""
        edge = self._anchors.edge_passed_by(mark)
        name = f"{_OFF_AXIS_ARROWS[edge]} {mark.label}" if edge else mark.label
        tried = None
        for words in self._word_choices:
            said = words.resting(mark, is_off_axis=bool(edge)), words.widest(mark)
            if said != tried:
                yield from (_Shape(text, words) for text in self._texts(mark, name, *said))
            tried = said

    def _name_moving_curves(self) -> bool:
        """Give a track to each curve that ends at the cursor, and return whether all found one."""
        chart, axes = self.chart, self.axes
        if not isinstance(chart, OneRunChart):
            return True
        curves = [mark for mark in self._marks if mark not in chart.bounds]
        if not curves:
            return True
        key_count = int(axes.width / (_KEY_SPACING * self.metrics.em)) + 2
        rounds = chart.sample_rounds(axes.frame.x, key_count, chart.horizon)
        heads = np.clip(x_pixels(axes, chart.scale, rounds), axes.left, axes.right)
        paths = {mark: self._anchors.path_of(mark, heads) for mark in curves}
        is_secret = has_secret_curves(chart)
        # The lowest goes first, since at the plot's foot labels can only stack upwards. If they
        # end in a stack beneath the curves, the highest must go first.
        rising = sorted(curves, key=lambda mark: -paths[mark].heights[-1])
        orders = [curves] if is_secret else [rising, rising[::-1]]
        for order in orders:
            tracks = Tracks(self._space, rounds, heads, len(curves), looks_ahead=not is_secret)
            ghosts_last = sorted(order, key=lambda mark: mark.is_ghost)
            if not all(self._add_track(tracks, mark, paths[mark]) for mark in ghosts_last):
                continue
            if self.tracks is None or tracks.is_in_order:
                self.tracks = tracks
            if tracks.is_in_order:
                break
        if self.tracks is None:
            return False
        self.tracks.put_in_order()
        self.tracks.take_space()
        self.riders = [track.text for track in self.tracks.tracks]
        self.is_clear = all(track.is_clear for track in self.tracks.tracks)
        return True

    def _add_track(self, tracks: Tracks, mark: Mark, path: HeadPath) -> bool:
        """Add a track for the widest shape of a label that has one, and return whether any has."""
        widest = self.words.widest(mark)
        for text in self._texts(mark, mark.label, widest, widest):
            if track := tracks.best_track(text, *path):
                tracks.add(track)
                return True
        return False

    def _name_still_marks(self, *, has_margin: bool) -> bool:
        """Place the name of each mark that is always whole, and return whether all found room."""
        chart = self.chart
        marks = [mark for mark in self._marks if mark in chart.bounds or not chart.ends_at_cursor()]
        anchors = {mark: anchor for mark in marks if (anchor := self._anchors.of(mark))}
        texts = {mark: next(self._shapes(mark)).text for mark in anchors}
        if has_margin:
            anchors = self._anchors.spread(anchors, texts)
        taken, standing = self._space.taken, self.standing
        for from_top, needs_order in _ATTEMPTS:
            self._space.taken = taken.copy()
            self.standing = standing.copy()
            order = self._anchors.in_placing_order(anchors, texts, from_top=from_top)
            spots = self._place_in_turn({mark: anchors[mark] for mark in order})
            if spots is None:
                continue
            ranked = [spot for spot in spots if _is_policys_curve(spot.text.mark)]
            ends = [(anchors[spot.text.mark].focus.y(), spot.box.top()) for spot in ranked]
            is_excused = not needs_order and all(spot.is_clear for spot in ranked)
            if is_excused or is_in_order(ends, self.metrics.em):
                self.is_clear = self.is_clear and all(spot.is_clear for spot in spots)
                self._add_leaders(ranked, anchors)
                return True
        return False

    def _add_leaders(self, spots: list[Spot], anchors: dict[Mark, Anchor]) -> None:
        outlines = {spot.text.mark: anchors[spot.text.mark].outline for spot in spots}
        curves = {mark: line for mark, line in outlines.items() if np.isfinite(line.tops).any()}
        for spot in spots:
            mark = spot.text.mark
            if mark not in curves:
                continue
            rivals = [line for other, line in curves.items() if other is not mark]
            leader = leader_for(self._space, spot, curves[mark], rivals)
            if leader is not None:
                self.leaders[mark] = leader

    def _place_in_turn(self, anchors: dict[Mark, Anchor]) -> list[Spot] | None:
        """Place some marks' names in the order given; None if one has no room."""
        spots = []
        for mark, anchor in anchors.items():
            if mark.form == Form.UPRIGHT:
                anchor = anchor._replace(highest=self._foot_of_words_at(anchor.focus.x()))
            spot = self._place(self._shapes(mark), anchor)
            if spot is None:
                return None
            spots.append(spot)
            if mark.form == Form.UPRIGHT:
                self._raise_pole(mark, spot.box.top() + self._half_line)
            elif dot := self._anchors.point_read_at_rest(mark):
                self.dots[mark] = dot
        return spots

    @property
    def _half_line(self) -> float:
        return NAME_LINE * self.metrics.em / 2

    def _foot_of_words_at(self, x: float) -> float:
        """The height below which an upright line crosses none of the labels placed so far."""
        margin = POLE_MARGIN * self.metrics.em
        boxes = [label.spot.box for label in self.standing]
        crossed = [box for box in boxes if box.left() - margin < x < box.right() + margin]
        return max((box.bottom() for box in crossed), default=-np.inf)

    def _raise_pole(self, mark: Mark, top: float) -> None:
        """Let an upright line start at a height, and keep later words off it."""
        if self._anchors.edge_passed_by(mark):
            return
        self.pole_tops[mark] = top
        x = self._obstacles.upright_x(mark)
        margin = POLE_MARGIN * self.metrics.em
        pole = QRectF(x - margin, top - margin, 2 * margin, self.axes.bottom - top + margin)
        self._space.taken[self._space.window(pole)] = True

    def _add_notes(self, marks: list[Mark]) -> None:
        """Place the captions of some marks that have no name. One with no room is left out."""
        for mark in marks:
            if anchor := self._anchors.of_note(mark):
                self._place(self._note_shapes(mark), anchor)

    def _note_shapes(self, mark: Mark) -> Iterator[_Shape]:
        """The ways to write a mark's caption, which has no value and no remark."""
        nothing = Wording()
        for room in (WIDE, NARROW):
            text = LabelText(
                mark, mark.caption, nothing, nothing, self.metrics, room=room, is_note=True
            )
            yield _Shape(text)

    def _place(self, shapes: Iterable[_Shape], anchor: Anchor) -> Spot | None:
        """Keep the best place of any shape of a label, if there is one."""
        best, words = None, None
        for shape in shapes:
            spot = best_spot(self._space, shape.text, anchor)
            if spot and (best is None or spot.cost + _RESHAPING_COST < best.cost):
                best, words = spot, shape.words
            if best and best.cost < _RESHAPING_COST:
                break
        if best:
            take(self._space, best.box)
            backing = self.backing_of(best.box)
            self.standing.append(StandingLabel(best, words, backing, self._shown_from(best)))
        return best

    def _shown_from(self, spot: Spot) -> float:
        mark = spot.text.mark
        if mark.role == Role.CHANGE:
            return self._obstacles.upright_x(mark)
        if mark in self.chart.unlisted:
            return spot.box.center().x()
        return -np.inf

    def backing_of(self, box: QRectF) -> str:
        """The colour that hides grid lines behind a label; none in a margin or on a shade."""
        # A secret curve's label is always ahead of the cursor, where no shade is drawn yet.
        is_on_shade = self._space.shaded[self._space.window(box)].any()
        if box.left() > self.axes.right or (is_on_shade and not has_secret_curves(self.chart)):
            return ""
        return self.axes.ground_at(box.center().y(), self.metrics.theme)


def _is_policys_curve(mark: Mark) -> bool:
    return mark.role == Role.POLICY and mark.form != Form.UPRIGHT and not mark.is_ghost
