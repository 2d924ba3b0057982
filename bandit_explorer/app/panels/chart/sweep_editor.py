"""The sweep's settings. Each change is an edit of the scenario, and runs the sweep again."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Choice, Number, Parameter
from bandit_explorer.experiments import sweep_parameters
from bandit_explorer.model import paths
from bandit_explorer.model.sweep import OWN, Sweep
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.widgets.controls import MUTED, Note, checkbox, heading
from bandit_explorer.widgets.editors.fields import ChoiceField
from bandit_explorer.widgets.editors.form import ParameterForm

_LIST = "list"  # The dropdown of spacings also offers this, for values that are typed one by one.
_USAGE_NOTE = "Click a point to open its scenario. S comes back here."
_GAPS_NOTE = " At each gap, all arms but the best lie that far below it."
_USUAL_LOG_RANGE: list[float] = [1, 10]


def _form_parameters() -> dict[str, Parameter]:
    """The fields of a `Sweep`, as the form edits them."""
    declared = Sweep.parameters()
    spacing = declared["spacing"]
    assert isinstance(spacing, Choice)
    return {
        # What can be varied depends on the scenario, so the options are filled in later.
        "vary": Choice(declared["vary"].label, declared["vary"].help, {}),
        "spacing": replace(spacing, options={**spacing.options, _LIST: "A list"}),
        "start": Number(declared["start"].label, declared["start"].help),
        "stop": Number(declared["stop"].label, declared["stop"].help),
        "points": declared["points"],
        "values": declared["values"],
        "runs": declared["runs"],
        "last": declared["last"],
    }


class SweepEditor(QWidget):
    """Edits the sweep of the session's scenario. It shows itself only with a sweep's chart."""

    def __init__(self, session: Session, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._session = session
        self.form = ParameterForm(_form_parameters(), self._apply, session)
        self.worst = checkbox("Worst gap at each point")
        self.worst.setToolTip("Try several gaps, and plot the one that costs each policy most")
        self.worst.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.worst.clicked.connect(self._on_worst_ticked)
        self.gaps = ParameterForm(
            {"worst_gaps": Sweep.parameters()["worst_gaps"]}, self._apply, session
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 4, 6, 6)
        column.setSpacing(4)
        column.addLayout(heading("Sweep"))
        for part in (self.form, self.worst, self.gaps):
            column.addWidget(part)
        self.note = Note(MUTED)
        column.addWidget(self.note)
        session.edited.connect(self._refresh)
        self._refresh()

    @property
    def _sweep(self) -> Sweep:
        """The scenario's sweep, or the usual one if it has none."""
        sweep = sweep_parameters.with_some_sweep(self._session.scenario).sweep
        assert sweep is not None
        return sweep

    def _refresh(self) -> None:
        session = self._session
        self.setVisible(session.chart.needs is ChartData.SWEEP and not session.view.means_hidden)
        if self.isHidden():
            return
        sweep = self._sweep
        variables = sweep_parameters.sweep_parameters(session.scenario)
        varied_path = paths.among(sweep.vary, variables) or sweep.vary
        # A number that has no effect on this scenario is offered only while it is the varied one.
        titles = {
            path: variable.title
            for path, variable in variables.items()
            if not variable.idle or path == varied_path
        }
        self._offer_variables(titles, varied_path)
        self._show_note(sweep)
        self._show_range(sweep, varied_path)
        can_try_gaps = varied_path != "gap" and not variables["gap"].idle
        tries_gaps = bool(sweep.worst_gaps)
        self.worst.setVisible(tries_gaps or can_try_gaps)
        self.worst.setChecked(tries_gaps)
        self.gaps.setVisible(tries_gaps)
        self.gaps.display(sweep)

    def _offer_variables(self, titles: dict[str, str], varied_path: str) -> None:
        """Fill the dropdown of what to vary. `titles` gives the words for each number's path."""
        if varied_path == OWN or len(sweep_parameters.own_paths(self._session.scenario)) > 1:
            titles = {OWN: sweep_parameters.STUDY} | titles
        if varied_path not in titles:
            titles = {varied_path: varied_path} | titles
        field = self.form.fields["vary"]
        assert isinstance(field, ChoiceField)
        field.box.offer([(title, path) for path, title in titles.items()], varied_path)

    def _show_note(self, sweep: Sweep) -> None:
        note = _USAGE_NOTE
        sets_gaps = sweep.vary == "gap" or bool(sweep.worst_gaps)
        if sets_gaps and len(self._session.scenario.arms) > 2:
            note += _GAPS_NOTE
        self.note.say(note)

    def _show_range(self, sweep: Sweep, varied_path: str) -> None:
        """Fill the form, and show either the fields of a range or the field of a list."""
        is_list = bool(sweep.values)
        shown = SimpleNamespace(**vars(sweep))
        shown.vary = varied_path
        if is_list:
            shown.spacing = _LIST
        self.form.display(shown)
        for key in ("start", "stop", "points"):
            self.form.fields[key].set_visible(not is_list)
        self.form.fields["values"].set_visible(is_list)

    def _apply(self, key: str, value: Any) -> None:
        scenario = self._session.scenario
        sweep = self._sweep
        if key == "vary":
            usual = sweep_parameters.usual_sweep(scenario, value)
            if value != sweep.vary:
                sweep = replace(usual, runs=sweep.runs, last=sweep.last)
        elif key == "spacing":
            sweep = self._respaced(sweep, value)
        elif key in ("values", "worst_gaps") and not value:
            raise BanditError("need at least one number", key)
        else:
            sweep = replace(sweep, **{key: value})
        self._session.edit(f"sweep's {key}", replace(scenario, sweep=sweep), gesture=True)

    def _respaced(self, sweep: Sweep, spacing: str) -> Sweep:
        """The sweep over the same range with another spacing, or with its values as a list."""
        variable = sweep_parameters.sweep_parameters(self._session.scenario).get(sweep.vary)
        values = sweep.grid(whole=variable is not None and variable.number.whole)
        if spacing == _LIST:
            return replace(sweep, values=values, start=None, stop=None)
        if spacing == "log":  # A range from 0 then starts at its second value.
            values = [value for value in values if value > 0]
            if not values:
                values = _USUAL_LOG_RANGE
        points = max(len(values), 2) if sweep.values else sweep.points
        return replace(
            sweep, values=(), start=values[0], stop=values[-1], points=points, spacing=spacing
        )

    def _on_worst_ticked(self, ticked: bool) -> None:
        scenario = self._session.scenario
        try:
            gaps = sweep_parameters.usual_gaps(scenario) if ticked else ()
            sweep = replace(self._sweep, worst_gaps=gaps)
        except BanditError as error:
            self.worst.setChecked(False)
            self.form.fields["runs"].message.say(error.about("That"))
            return
        self._session.edit("sweep's gaps", replace(scenario, sweep=sweep))
