"""The bounds for the selected policy: a tick, the kind, the formula and the source of each."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.view.notation import said
from bandit_explorer.presentation.view.shown_bounds import kind_label, offered_bounds, ticked_bounds
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.theory.bounds import Bound, BoundEvaluation
from bandit_explorer.widgets.controls import (
    CAUTION,
    MUTED,
    Note,
    checkbox,
    embolden,
    icon,
    tool_button,
)
from bandit_explorer.widgets.formula_label import FormulaLabel

_INDENT_PX = 6  # Together with the width of the tick box, this aligns the notes with the title.
_LATEX_LINE_BREAK = r" \\ "


class BoundListItem(QWidget):
    """One bound: a tick, its value, and notes on it. Its formula and its source unfold beneath."""

    def __init__(self, bound: Bound[Any], parent: QWidget) -> None:
        super().__init__(parent)
        self.tick = checkbox(bound.title)
        self.tick.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tick.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.tick.setToolTip(bound.kind.meaning)
        self.value = QLabel()
        self.value.setToolTip("Its value at the horizon")
        self.unfold = tool_button("chevron-down", "Show its formula and source")
        self.unfold.setCheckable(True)
        self.kind = Note(MUTED)
        self.remark = Note(CAUTION)
        self.details = _formula_and_source(bound)
        self._lay_out()
        self.details.hide()
        self.unfold.toggled.connect(self._on_unfolded)

    def _lay_out(self) -> None:
        title_row = QHBoxLayout()
        title_row.addWidget(self.tick, stretch=1)
        title_row.addWidget(self.value)
        title_row.addWidget(self.unfold)
        notes = QVBoxLayout()
        notes.setContentsMargins(self.fontMetrics().height() + _INDENT_PX, 0, 0, 0)
        for part in (self.kind, self.remark, self.details):
            notes.addWidget(part)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(title_row)
        column.addLayout(notes)

    def display(self, evaluation: BoundEvaluation, snapshot: Snapshot, *, ticked: bool) -> None:
        """Show the bound.

        Args:
            evaluation: The bound's value on the scenario, or the reason why it does not apply.
            snapshot: What is on screen, for its notation and for its results of many runs.
            ticked: Whether the chart draws the bound.
        """
        view = snapshot.view
        in_notation = partial(said, notation=view.notation)
        # In a sweep the value differs from point to point, so only the chart gives it.
        has_value = evaluation.applies and CHARTS[view.chart].needs is not ChartData.SWEEP
        self.tick.setChecked(ticked)
        self.value.setText(in_notation(f"{brief(evaluation.at_horizon)} at T") if has_value else "")
        self.kind.say(in_notation(kind_label(evaluation)) + _crossings(snapshot, evaluation))
        remark = ""
        if not evaluation.applies:
            remark = f"Does not apply: it {evaluation.why_not}."
        elif has_value and evaluation.vacuous and not view.means_hidden:
            remark = in_notation(f"Vacuous: by T, regret cannot pass {brief(evaluation.ceiling)}.")
        self.remark.say(remark)
        for formula in self.details.findChildren(FormulaLabel):
            formula.set_notation(view.notation)

    def _on_unfolded(self, unfolded: bool) -> None:
        self.details.setVisible(unfolded)
        self.unfold.setIcon(icon("chevron-up" if unfolded else "chevron-down"))


def _formula_and_source(bound: Bound[Any]) -> QWidget:
    details = QWidget()
    column = QVBoxLayout(details)
    column.setContentsMargins(0, 2, 0, 4)
    column.setSpacing(1)
    column.addWidget(FormulaLabel(bound.latex))
    for definition in bound.where.split(_LATEX_LINE_BREAK):
        if definition:
            column.addWidget(FormulaLabel(definition, size=1.0))
    meaning = bound.kind.meaning
    if r"\sum_k" in bound.latex:
        meaning += " Sums run over the arms with a gap Δ > 0."
    column.addWidget(Note(MUTED, f"{meaning}\n{bound.source}."))
    return details


def _crossings(snapshot: Snapshot, evaluation: BoundEvaluation) -> str:
    """A clause on how many runs crossed the bound. It is empty if none were counted."""
    results = snapshot.comparison
    if results is None or results.scenario != snapshot.scenario.untitled:
        return ""
    summary = results.summaries.get(snapshot.policy)
    if summary is None:
        return ""
    share = summary.crossed.get(evaluation.bound.id)
    if share is None:
        return ""
    return f"; crossed by {round(share * summary.runs):,} of {summary.runs:,} runs"


class BoundsList(QWidget):
    """The list of bounds: the policy's own first, and those of other policies a click away."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._snapshot: Snapshot | None = None
        self.rows: dict[str, BoundListItem] = {}  # The keys are the ids of the bounds.
        self.title = Note(self.foregroundRole())
        embolden(self.title)
        self.note = Note(MUTED)
        tip = "They can be drawn all the same, in grey"
        self.others_button = tool_button("chevron-down", tip, self._refresh, "Other bounds")
        self.others_button.setCheckable(True)
        self._own_column = QVBoxLayout()
        self._others_column = QVBoxLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 2, 6, 6)
        column.setSpacing(3)
        column.addWidget(self.title)
        column.addLayout(self._own_column)
        column.addWidget(self.note)
        column.addWidget(self.others_button)
        column.addLayout(self._others_column)
        column.addStretch()

    def display(self, snapshot: Snapshot) -> None:
        """List the bounds for a snapshot. A mere move of the cursor changes nothing here."""
        previous = self._snapshot
        self._snapshot = snapshot
        if not snapshot.game and not snapshot.shares_results_with(previous):
            self._refresh()

    def _refresh(self) -> None:
        snapshot = self._snapshot
        if snapshot is None:
            return
        view = snapshot.view
        # A chart of one run has the bounds for the means that this run sampled.
        is_of_one_run = CHARTS[view.chart].needs is ChartData.RUN
        scenario = snapshot.run.sampled if is_of_one_run else snapshot.scenario
        evaluations = offered_bounds(scenario, view)
        ticked = ticked_bounds(evaluations, scenario, view)
        own, others = _own_and_others(evaluations, snapshot.trace.policy)
        self.title.say(f"Bounds for {snapshot.scenario.policy_labels[snapshot.policy]}")
        self.note.say(_note(snapshot, scenario, own))
        self.others_button.setText(f"{len(others)} more that do not apply")
        self.others_button.setVisible(bool(others))
        if not self.others_button.isChecked():
            others = [evaluation for evaluation in others if evaluation in ticked]
        for group, column in ((own, self._own_column), (others, self._others_column)):
            for place, evaluation in enumerate(group):
                row = self._row_for(evaluation.bound)
                self._move_row(row, column, place)
                row.display(evaluation, snapshot, ticked=evaluation in ticked)
        listed_ids = {evaluation.bound.id for evaluation in own + others}
        for bound_id, row in self.rows.items():
            row.setVisible(bound_id in listed_ids)

    def _row_for(self, bound: Bound[Any]) -> BoundListItem:
        """The bound's row, which is made when it is first wanted and then kept."""
        if bound.id not in self.rows:
            row = BoundListItem(bound, self)
            row.tick.clicked.connect(lambda ticked: self._on_ticked(bound, ticked))
            self.rows[bound.id] = row
        return self.rows[bound.id]

    def _move_row(self, row: BoundListItem, column: QVBoxLayout, place: int) -> None:
        if column.indexOf(row) != place:
            self._own_column.removeWidget(row)
            self._others_column.removeWidget(row)
            column.insertWidget(place, row)

    def _on_ticked(self, bound: Bound[Any], ticked: bool) -> None:
        assert self._snapshot is not None
        key = (self._snapshot.trace.policy.kind, bound.id)
        self._session.set_view(ticks={**self._session.view.ticks, key: ticked})


def _own_and_others(
    evaluations: Sequence[BoundEvaluation], policy: Policy
) -> tuple[list[BoundEvaluation], list[BoundEvaluation]]:
    """Split the bounds into the policy's own and all the others.

    Its own are those that apply, followed by those that are about this policy but do not apply.
    """
    applying = []
    not_applying = []
    others = []
    for evaluation in evaluations:
        if evaluation.applies:
            applying.append(evaluation)
        elif evaluation.bound.policy is type(policy):
            not_applying.append(evaluation)
        else:
            others.append(evaluation)
    return applying + not_applying, others


def _note(snapshot: Snapshot, evaluated_on: Scenario, own: Sequence[BoundEvaluation]) -> str:
    """The note under the policy's own bounds. It is usually empty."""
    if snapshot.view.means_hidden:
        return "Bounds that depend on the gaps are hidden too."
    any_applies = any(evaluation.applies for evaluation in own)
    if not evaluated_on.environment.is_stationary and not any_applies:
        return "None holds here, since the means change."
    if evaluated_on != snapshot.scenario:
        return "Those with gaps are about this run's arms only."
    return ""
