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
from bandit_explorer.widgets.controls import MUTED, Note, checkbox, heading
from bandit_explorer.widgets.fields import ChoiceField
from bandit_explorer.widgets.form import Form

_LIST = "list"
_HOW = "Click a point to open its scenario. S comes back here."
_GAPS = " At each gap, all arms but the best lie that far below it."


def _parameters() -> dict[str, Parameter]:
    declared = Sweep.parameters()
    vary, spacing = declared["vary"], declared["spacing"]
    assert isinstance(spacing, Choice)
    return {
        "vary": Choice(vary.label, vary.help, {}),
        "spacing": replace(spacing, options={**spacing.options, _LIST: "A list"}),
        **{key: Number(declared[key].label, declared[key].help) for key in ("start", "stop")},
        **{key: declared[key] for key in ("points", "values", "runs")},
    }


class SweepEditor(QWidget):
    def __init__(self, session: Session, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._session = session
        self.form = Form(_parameters(), self._apply, session)
        self.worst = checkbox("Worst gap at each point")
        self.worst.setToolTip("Try several gaps, and plot the one that costs each policy most")
        self.worst.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.worst.clicked.connect(self._on_worst)
        self.gaps = Form({"worst_gaps": Sweep.parameters()["worst_gaps"]}, self._apply, session)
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
        sweep = sweep_parameters.with_some_sweep(self._session.scenario).sweep
        assert sweep is not None
        return sweep

    def _refresh(self) -> None:
        view = self._session.view
        self.setVisible(self._session.chart.needs == "sweep" and not view.means_hidden)
        if self.isHidden():
            return
        sweep, fields = self._sweep, self.form.fields
        known, vary = sweep_parameters.sweep_parameters(self._session.scenario), fields["vary"]
        current = paths.among(sweep.vary, known) or sweep.vary
        titles = {path: p.title for path, p in known.items() if not p.idle or path == current}
        if current == OWN or len(sweep_parameters.own_paths(self._session.scenario)) > 1:
            titles = {OWN: sweep_parameters.STUDY} | titles
        titles = titles if current in titles else {current: current} | titles
        assert isinstance(vary, ChoiceField)
        vary.box.offer([(title, path) for path, title in titles.items()], current)
        several = sweep.vary == "gap" or sweep.worst_gaps
        self.note.say(_HOW + _GAPS * bool(several and len(self._session.scenario.arms) > 2))
        shown = vars(sweep) | {"vary": current, "spacing": _LIST if sweep.values else sweep.spacing}
        self.form.display(SimpleNamespace(**shown))
        for key in ("start", "stop", "points", "values"):
            fields[key].set_visible((key == "values") == bool(sweep.values))
        self.worst.setVisible(bool(sweep.worst_gaps) or not (current == "gap" or known["gap"].idle))
        self.worst.setChecked(bool(sweep.worst_gaps))
        self.gaps.setVisible(bool(sweep.worst_gaps))
        self.gaps.display(sweep)

    def _apply(self, key: str, value: Any) -> None:
        scenario, sweep = self._session.scenario, self._sweep
        if key == "vary":
            usual = replace(sweep_parameters.usual_sweep(scenario, value), runs=sweep.runs)
            sweep = sweep if value == sweep.vary else usual
        elif key == "spacing":
            sweep = self._respaced(sweep, value)
        elif key in ("values", "worst_gaps") and not value:
            raise BanditError("need at least one number", key)
        else:
            sweep = replace(sweep, **{key: value})
        self._session.edit(f"sweep's {key}", replace(scenario, sweep=sweep), gesture=True)

    def _respaced(self, sweep: Sweep, spacing: str) -> Sweep:
        known = sweep_parameters.sweep_parameters(self._session.scenario).get(sweep.vary)
        values = sweep.grid(whole=bool(known and known.number.whole))
        if spacing == _LIST:
            return replace(sweep, values=values, start=None, stop=None)
        if spacing == "log":  # a range from 0 starts at its second value
            values = [value for value in values if value > 0] or [1, 10]
        points = max(len(values), 2) if sweep.values else sweep.points
        return replace(
            sweep, values=(), start=values[0], stop=values[-1], points=points, spacing=spacing
        )

    def _on_worst(self, ticked: bool) -> None:
        scenario = self._session.scenario
        try:
            sweep = replace(self._sweep, worst_gaps=sweep_parameters.usual_gaps(scenario) * ticked)
        except BanditError as error:
            self.worst.setChecked(False)
            self.form.fields["runs"].message.say(error.about("That"))
            return
        self._session.edit("sweep's gaps", replace(scenario, sweep=sweep))
