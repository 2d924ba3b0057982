"""The bounds for the selected policy: a tick, the kind, the formula and the source of each."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.presentation.charts.registry import CHARTS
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


class BoundRow(QWidget):
    """One bound's row, with its kind or objection beneath. The formula and source unfold."""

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
        self.details = QWidget()
        inner = QVBoxLayout(self.details)
        inner.setContentsMargins(0, 2, 0, 4)
        inner.setSpacing(1)
        inner.addWidget(FormulaLabel(bound.latex))
        for line in filter(None, bound.where.split(r" \\ ")):
            inner.addWidget(FormulaLabel(line, size=1.0))
        sums = " Sums run over the arms with a gap Δ > 0." * (r"\sum_k" in bound.latex)
        inner.addWidget(Note(MUTED, f"{bound.kind.meaning}{sums}\n{bound.source}."))
        top, below, column = QHBoxLayout(), QVBoxLayout(), QVBoxLayout(self)
        for widget in (self.tick, self.value, self.unfold):
            top.addWidget(widget, widget is self.tick)
        below.setContentsMargins(self.fontMetrics().height() + 6, 0, 0, 0)
        for part in (self.kind, self.remark, self.details):
            below.addWidget(part)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(top)
        column.addLayout(below)
        self.details.hide()
        self.unfold.toggled.connect(self._on_unfolded)

    def display(self, evaluation: BoundEvaluation, snapshot: Snapshot, *, ticked: bool) -> None:
        """Show a bound's evaluation. In a sweep its value varies, so the chart alone gives it."""
        view, say = snapshot.view, partial(said, notation=snapshot.view.notation)
        valued = evaluation.applies and CHARTS[view.chart].needs != "sweep"
        self.tick.setChecked(ticked)
        self.value.setText(say(f"{brief(evaluation.at_horizon)} at T") if valued else "")
        self.kind.say(say(kind_label(evaluation)) + _crossed(snapshot, evaluation))
        remark = ""
        if not evaluation.applies:
            remark = f"Does not apply: it {evaluation.why_not}."
        elif valued and evaluation.vacuous and not view.means_hidden:
            remark = say(f"Vacuous: by T, regret cannot pass {brief(evaluation.ceiling)}.")
        self.remark.say(remark)
        for formula in self.details.findChildren(FormulaLabel):
            formula.set_notation(view.notation)

    def _on_unfolded(self, unfolded: bool) -> None:
        self.details.setVisible(unfolded)
        self.unfold.setIcon(icon("chevron-up" if unfolded else "chevron-down"))


def _crossed(snapshot: Snapshot, evaluation: BoundEvaluation) -> str:
    results = snapshot.comparison
    if results is None or results.scenario != snapshot.scenario.untitled:
        return ""
    summary = results.summaries.get(snapshot.policy)
    if summary is None or (share := summary.crossed.get(evaluation.bound.id)) is None:
        return ""
    return f"; crossed by {round(share * summary.runs):,} of {summary.runs:,} runs"


class BoundsList(QWidget):
    """The list of bounds: the policy's own first, and those of other policies a click away."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._snapshot: Snapshot | None = None
        self.rows: dict[str, BoundRow] = {}
        self.title = Note(self.foregroundRole())
        embolden(self.title)
        self.note = Note(MUTED)
        tip = "They can be drawn all the same, in grey"
        self.others_button = tool_button("chevron-down", tip, self._refresh, "Other bounds")
        self.others_button.setCheckable(True)
        self._own, self._others = QVBoxLayout(), QVBoxLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 2, 6, 6)
        column.setSpacing(3)
        column.addWidget(self.title)
        column.addLayout(self._own)
        column.addWidget(self.note)
        column.addWidget(self.others_button)
        column.addLayout(self._others)
        column.addStretch()

    def display(self, snapshot: Snapshot) -> None:
        previous, self._snapshot = self._snapshot, snapshot
        if not (snapshot.game or snapshot.shares_results_with(previous)):
            self._refresh()

    def _refresh(self) -> None:
        if (snapshot := self._snapshot) is None:
            return
        view, policy = snapshot.view, snapshot.trace.policy
        is_of_one = CHARTS[view.chart].needs == "run"
        scenario = snapshot.run.sampled if is_of_one else snapshot.scenario
        evaluations = offered_bounds(scenario, view)
        ticked, hidden = ticked_bounds(evaluations, scenario, view), view.means_hidden
        own = [v for v in evaluations if v.applies or v.bound.policy is type(policy)]
        own.sort(key=lambda evaluation: not evaluation.applies)
        others = [evaluation for evaluation in evaluations if evaluation not in own]
        self.title.say(f"Bounds for {snapshot.scenario.policy_labels[snapshot.policy]}")
        note = "Those with gaps are about this run's arms only." * (scenario != snapshot.scenario)
        if not (scenario.environment.is_stationary or any(v.applies for v in own)):
            note = "None holds here, since the means change."
        self.note.say("Bounds that depend on the gaps are hidden too." if hidden else note)
        self.others_button.setText(f"{len(others)} more that do not apply")
        self.others_button.setVisible(bool(others))
        if not self.others_button.isChecked():
            others = [evaluation for evaluation in others if evaluation in ticked]
        for group, column in ((own, self._own), (others, self._others)):
            for place, evaluation in enumerate(group):
                row = self._row(evaluation.bound)
                if column.indexOf(row) != place:
                    self._own.removeWidget(row)
                    self._others.removeWidget(row)
                    column.insertWidget(place, row)
                row.display(evaluation, snapshot, ticked=evaluation in ticked)
        listed = {evaluation.bound.id for evaluation in own + others}
        for key, row in self.rows.items():
            row.setVisible(key in listed)

    def _row(self, bound: Bound[Any]) -> BoundRow:
        if bound.id not in self.rows:
            row = self.rows[bound.id] = BoundRow(bound, self)
            row.tick.clicked.connect(lambda ticked: self._tick(bound, ticked))
        return self.rows[bound.id]

    def _tick(self, bound: Bound[Any], ticked: bool) -> None:
        assert self._snapshot is not None
        key = (self._snapshot.trace.policy.kind, bound.id)
        self._session.set_view(ticks={**self._session.view.ticks, key: ticked})
