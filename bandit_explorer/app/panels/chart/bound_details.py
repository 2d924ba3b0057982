"""What unfolds beside the list of bounds: one bound's formula, or why the others have no bar."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from bandit_explorer.presentation.charts.against_bounds import AgainstBounds, round_of_value
from bandit_explorer.presentation.view.notation import said
from bandit_explorer.render import typeset
from bandit_explorer.theory.bounds import BoundEvaluation, Kind
from bandit_explorer.widgets.controls import MUTED, Note, checkbox, embolden
from bandit_explorer.widgets.formula_label import FormulaLabel

_LEFT_SIDES = {
    Kind.MEAN: r"\text{mean regret} \le",
    Kind.HIGH_PROBABILITY: r"\text{regret} \le",
    Kind.TRIVIAL: r"\text{regret} \le",
    Kind.ASYMPTOTIC: r"\text{rate} =",
    Kind.FLOOR: r"\text{mean regret} \ge",
    Kind.WORST_CASE: r"\text{worst-case regret} \ge",
}
_LATEX_LINE_BREAK = r" \\ "


class WorkedLabel(FormulaLabel):
    """A formula whose places, such as <K>, are filled with numbers that may change in any frame."""

    def __init__(self, template: str) -> None:
        super().__init__(template)
        self.numbers: Mapping[str, str] = {}

    def set_numbers(self, numbers: Mapping[str, str]) -> None:
        if numbers != self.numbers:
            self.numbers = numbers
            filled = typeset.NUMBER_PLACE.sub(lambda place: numbers[place[1]], self._latex)
            self.setAccessibleName(filled)
            self.update()

    def _typeset(self) -> typeset.TypesetFormula:
        return typeset.TypesetFormula(self._latex, self.numbers)


class BoundCard(QWidget):
    """One bound: its formula, the same with this scenario's numbers, its meaning and its source."""

    def __init__(self, evaluation: BoundEvaluation) -> None:
        super().__init__()
        bound = evaluation.bound
        self.bound = bound
        definitions = [each for each in bound.where.split(_LATEX_LINE_BREAK) if each]
        self.formulas = [FormulaLabel(f"{_LEFT_SIDES[bound.kind]} {bound.latex}")]
        self.formulas += [FormulaLabel(each, size=1.0) for each in definitions]
        self.round = QLabel()
        self.round.setForegroundRole(MUTED)
        self.worked = WorkedLabel(evaluation.worked(1).latex)
        self.claim = Note(self.foregroundRole())
        self.source = Note(MUTED, f"Source: {bound.source}.")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.claim)
        for formula in self.formulas:
            column.addWidget(formula)
        worked_row = QHBoxLayout()
        worked_row.setSpacing(8)
        worked_row.addWidget(self.round)
        worked_row.addWidget(self.worked, stretch=1)
        column.addLayout(worked_row)
        column.addWidget(self.source)

    def display(
        self, evaluation: BoundEvaluation, against: AgainstBounds, completed: int, notation: str
    ) -> None:
        """Show the bound as it stands after so many rounds."""
        self.claim.say(against.claim(evaluation))
        for formula in self.formulas:
            formula.set_notation(notation)
        self.worked.setVisible(against.has_values)
        self.round.setVisible(against.has_values)
        round = round_of_value(evaluation, completed)
        where = said("at T", notation) if evaluation.bound.horizon_only else "at t"
        self.round.setText(f"Here, {where} = {round:,}:")
        self.worked.set_numbers(evaluation.worked(round).numbers)


def _subheading(text: str) -> QLabel:
    label = QLabel(text)
    label.setContentsMargins(0, 6, 0, 0)
    embolden(label)
    return label


class OtherBounds(QWidget):
    """The bounds that say little or do not apply, each with the reason and a tick that draws it.

    Args:
        on_ticked: It is called with a bound's id, and whether that is now ticked.
    """

    def __init__(self, on_ticked: Callable[[str, bool], None]) -> None:
        super().__init__()
        self._on_ticked = on_ticked
        # The keys are the ids of the bounds.
        self.ticks: dict[str, QCheckBox] = {}
        self.reasons: dict[str, Note] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(1, 1)
        self._loose_title = _subheading("These hold, but say little here")
        self._others_title = _subheading("These do not apply. A tick draws one in grey")

    def display(self, against: AgainstBounds, notation: str) -> None:
        sections = [(self._loose_title, against.loose), (self._others_title, against.others)]
        line = 0
        for title, evaluations in sections:
            self._grid.removeWidget(title)
            self._grid.addWidget(title, line, 0, 1, 2)
            title.setVisible(bool(evaluations))
            line += 1
            for evaluation in evaluations:
                self._show_line(evaluation, against, notation, line)
                line += 1
        listed = {evaluation.bound.id for evaluation in (*against.loose, *against.others)}
        for bound_id, tick in self.ticks.items():
            tick.setVisible(bound_id in listed)
            self.reasons[bound_id].setVisible(bound_id in listed)

    def _show_line(
        self, evaluation: BoundEvaluation, against: AgainstBounds, notation: str, line: int
    ) -> None:
        bound = evaluation.bound
        if bound.id not in self.ticks:
            self._make_line(evaluation)
        tick, reason = self.ticks[bound.id], self.reasons[bound.id]
        tick.setChecked(evaluation in against.drawn)
        tick.setToolTip(f"{against.claim(evaluation)}\nSource: {bound.source}.")
        words = against.why_loose(evaluation) if evaluation.applies else evaluation.why_not
        reason.setText(said(words, notation))
        tick.setAccessibleDescription(reason.text())
        for column, widget in enumerate((tick, reason)):
            self._grid.removeWidget(widget)
            self._grid.addWidget(widget, line, column, Qt.AlignmentFlag.AlignTop)

    def _make_line(self, evaluation: BoundEvaluation) -> None:
        bound = evaluation.bound
        tick = checkbox(bound.title)
        tick.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tick.clicked.connect(lambda ticked: self._on_ticked(bound.id, ticked))
        self.ticks[bound.id] = tick
        self.reasons[bound.id] = Note(MUTED)
