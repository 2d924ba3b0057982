"""The bars under the chart, which set the regret at the cursor against each bound that applies."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.presentation.charts.against_bounds import AgainstBounds
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.charts.style import bound_colour
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.theory.bounds import Bound, BoundEvaluation
from bandit_explorer.widgets.bound_bar import BoundBar, Widest
from bandit_explorer.widgets.controls import (
    MUTED,
    Note,
    checkbox,
    discard,
    embolden,
    laid_out_once,
    link_button,
    tool_button,
)
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.intervals import INTERVALS

if TYPE_CHECKING:
    from bandit_explorer.app.panels.chart.bound_details import BoundCard, OtherBounds
    from bandit_explorer.app.panels.chart.popover import Popover

_MARGIN_PX = 12
_UNDRAWN_TINT = 0.6
_OTHERS = "others"  # This is unfolded in place of a bound, and is the id of none.
_REGRET_TIP = "Regret is the mean reward lost so far by not always pulling the best arm."
_CEILING_TIP = (
    "Pulling the worst arm in every round would lose this much.\n"
    "A bound above it is true, but says nothing: it is vacuous."
)


class BoundListRow:
    """A bound's line in the list: a tick that draws it, its bar, and a button for its formula."""

    def __init__(self, bound: Bound[Any], parent: QWidget) -> None:
        self.tick = checkbox(bound.title)
        self.tick.setParent(parent)
        self.tick.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar = BoundBar(parent)
        self.bar.setCursor(Qt.CursorShape.PointingHandCursor)
        self.unfold = tool_button("function-variant", f"{bound.title}: its formula and source")
        self.unfold.setParent(parent)
        self.unfold.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.unfold.setCheckable(True)
        self.widgets = (self.tick, self.bar, self.unfold)


@guarded
class BoundsList(QWidget):
    """The list of bars. Its `details` float beside it, and show only while unfolded."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._snapshot: Snapshot | None = None
        self._against: AgainstBounds | None = None
        self._theme = LIGHT
        self._unfolded = ""  # This is a bound's id, or `_OTHERS`, or empty.
        self._listed_ids: list[str] = []
        self.is_behind = False  # The cursor has moved during the pause.
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._catch_up)
        self.rows: dict[str, BoundListRow] = {}  # The keys are the ids of the bounds.
        self.title = Note(self.foregroundRole())
        embolden(self.title)
        tip = "The bounds that say little here, or do not apply. They can be drawn all the same"
        self.others_button = link_button("Other bounds", tip, lambda: self._unfold(_OTHERS))
        self.regret_name = QLabel()
        self.regret_bar = BoundBar(self)
        for widget in (self.regret_name, self.regret_bar):
            widget.setToolTip(_REGRET_TIP)
        self.note = Note(MUTED)
        self.ceiling = QLabel()  # It never wraps, so that its words cannot resize the chart.
        self.ceiling.setForegroundRole(MUTED)
        self.ceiling.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.ceiling.setToolTip(_CEILING_TIP)
        # These three are made when they are first unfolded, to keep the launch short.
        self.card: BoundCard | None = None
        self.others: OtherBounds | None = None
        self.details: Popover | None = None
        self._column = QVBoxLayout(self)
        self._grid = QGridLayout()
        self._lay_out()

    def _lay_out(self) -> None:
        head = QHBoxLayout()
        head.addWidget(self.title, stretch=1)
        head.addWidget(self.others_button)
        self._grid.setVerticalSpacing(0)
        self._grid.setHorizontalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self._grid.addWidget(self.regret_name, 0, 0)
        self._grid.addWidget(self.regret_bar, 0, 1)
        self._column.setContentsMargins(_MARGIN_PX, 0, 4, 4)
        self._column.setSpacing(1)
        self._column.addLayout(head)
        self._column.addLayout(self._grid)
        self._column.addWidget(self.ceiling)
        self._column.addWidget(self.note)

    def set_theme(self, theme: Theme) -> None:
        if theme != self._theme:
            self._theme = theme
            self._colour_bars()

    def display(self, snapshot: Snapshot | None) -> None:
        """Show a snapshot's bounds, or hide for None. A step of the cursor changes only bars."""
        self._snapshot = snapshot
        if snapshot is not None and self.isVisible():
            self._follow(snapshot)
            return
        # A list that is out of sight, as in a lesson, is filled when it next appears.
        self._against = None
        self._fold()
        self.setVisible(snapshot is not None)

    def showEvent(self, event: QShowEvent) -> None:
        if self._snapshot is not None:
            self._follow(self._snapshot)

    def _follow(self, snapshot: Snapshot) -> None:
        """Bring the list up to date with a snapshot."""
        if self._against is None or self._against.is_outdated_by(snapshot):
            self._against = AgainstBounds(snapshot)
            with laid_out_once(self._column):
                self._list_bounds(self._against, snapshot)
            self._show_details()
        elif self._pause.isActive():
            self.is_behind = True
            return
        self._show_numbers()

    def _show_numbers(self) -> None:
        """Show the numbers at the cursor. Nobody could read new ones in every frame."""
        self.is_behind = False
        if self._against and self._snapshot:
            self._show_bars(self._against, self._snapshot)
            self._show_card(self._against, self._snapshot)
            self._pause.start(INTERVALS.bars_ms)

    def _catch_up(self) -> None:
        if self.is_behind:
            self._show_numbers()

    def _list_bounds(self, against: AgainstBounds, snapshot: Snapshot) -> None:
        self.title.say(f"{snapshot.scenario.policy_labels[snapshot.policy]} against its bounds")
        self.regret_name.setText(against.regret_name)
        for widget in (self.regret_name, self.regret_bar):
            widget.setVisible(against.has_values and not snapshot.view.means_hidden)
        self.note.say(against.note)
        self.others_button.setVisible(bool(against.loose or against.others))
        self.ceiling.setVisible(bool(against.ceiling_words(snapshot.cursor)))
        for evaluation in against.listed:
            row = self._row_for(evaluation.bound)
            row.tick.setChecked(evaluation in against.drawn)
            row.tick.setToolTip(f"{against.claim(evaluation)}\nA tick draws it on the chart.")
            row.bar.setToolTip(against.tip(evaluation))
        self._arrange_rows([evaluation.bound.id for evaluation in against.listed])
        self._colour_bars()

    def _row_for(self, bound: Bound[Any]) -> BoundListRow:
        """The bound's row, which is made when it is first wanted and then kept."""
        if bound.id not in self.rows:
            row = BoundListRow(bound, self)
            row.tick.clicked.connect(lambda ticked: self._on_ticked(bound.id, ticked))
            row.unfold.clicked.connect(lambda: self._unfold(bound.id))
            row.bar.clicked.connect(lambda: self._unfold(bound.id))
            self.rows[bound.id] = row
        return self.rows[bound.id]

    def _arrange_rows(self, listed_ids: list[str]) -> None:
        if listed_ids == self._listed_ids:
            return
        self._listed_ids = listed_ids
        for bound_id, row in self.rows.items():
            for column, widget in enumerate(row.widgets):
                self._grid.removeWidget(widget)
                if bound_id in listed_ids:
                    self._grid.addWidget(widget, 1 + listed_ids.index(bound_id), column)
                widget.setVisible(bound_id in listed_ids)

    def _colour_bars(self) -> None:
        """Give each bar the colour of its curve. That of a bound that is not drawn is grey."""
        if self._against is None or self._snapshot is None:
            return
        theme = self._theme
        self.regret_bar.set_colours(theme, theme.policy(self._snapshot.policy))
        for evaluation in self._against.listed:
            colour = theme.tint(theme.muted, _UNDRAWN_TINT)
            if evaluation in self._against.drawn:
                colour = bound_colour(evaluation, theme)
            self.rows[evaluation.bound.id].bar.set_colours(theme, colour)

    def _show_bars(self, against: AgainstBounds, snapshot: Snapshot) -> None:
        bars = against.bars(snapshot.cursor)
        widest = Widest.of(bars)
        regret, *of_bounds = bars
        self.regret_bar.display(regret, widest)
        self.ceiling.setText(against.ceiling_words(snapshot.cursor))
        self.regret_name.setAccessibleDescription(regret.in_words)
        for bound_id, bar in zip(self._listed_ids, of_bounds, strict=True):
            row = self.rows[bound_id]
            row.bar.display(bar, widest)
            row.tick.setAccessibleDescription(bar.in_words)

    def _unfold(self, key: str) -> None:
        """Unfold a bound or `_OTHERS`, in place of anything else; or fold it if it is unfolded."""
        self._unfolded = "" if key == self._unfolded else key
        self._show_details()

    def _fold(self) -> None:
        self._unfolded = ""
        for row in self.rows.values():
            row.unfold.setChecked(False)
        if self.details:
            self.details.hide()

    def _popover(self) -> "Popover":
        if self.details is None:
            from bandit_explorer.app.panels.chart.popover import Popover

            self.details = Popover(self)
            self.details.dismissed.connect(self._fold)
        return self.details

    def _unfolded_bound(self, against: AgainstBounds) -> BoundEvaluation | None:
        return next((each for each in against.listed if each.bound.id == self._unfolded), None)

    def _show_details(self) -> None:
        """Show what is unfolded. A bound that has left the list folds away."""
        assert self._against is not None
        assert self._snapshot is not None
        evaluation = self._unfolded_bound(self._against)
        shows_others = self._unfolded == _OTHERS and not self.others_button.isHidden()
        if evaluation is None and not shows_others:
            self._fold()
            return
        for bound_id, row in self.rows.items():
            row.unfold.setChecked(bound_id == self._unfolded)
        self._make_card(evaluation)
        if shows_others:
            self._other_bounds().display(self._against, self._snapshot.view.notation)
        if self.others:
            self.others.setVisible(shows_others)
        self._show_card(self._against, self._snapshot)
        self._popover().open(evaluation.bound.title if evaluation else "Other bounds")

    def _make_card(self, evaluation: BoundEvaluation | None) -> None:
        if self.card and (evaluation is None or evaluation.bound is not self.card.bound):
            discard(self.card)
            self.card = None
        if evaluation and self.card is None:
            from bandit_explorer.app.panels.chart.bound_details import BoundCard

            self.card = BoundCard(evaluation)
            self._popover().add(self.card)

    def _other_bounds(self) -> "OtherBounds":
        if self.others is None:
            from bandit_explorer.app.panels.chart.bound_details import OtherBounds

            self.others = OtherBounds(self._on_ticked)
            self._popover().add(self.others)
        return self.others

    def _show_card(self, against: AgainstBounds, snapshot: Snapshot) -> None:
        evaluation = self._unfolded_bound(against)
        if self.card and evaluation:
            completed = against.round_read(snapshot.cursor)
            self.card.display(evaluation, against, completed, snapshot.view.notation)

    def _on_ticked(self, bound_id: str, ticked: bool) -> None:
        assert self._snapshot is not None
        key = (self._snapshot.trace.policy.kind, bound_id)
        self._session.set_view(ticks={**self._session.view.ticks, key: ticked})
