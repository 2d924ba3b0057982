"""The controls under the chart: how many runs, what to show, its scale, and which run to open."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QVBoxLayout, QWidget

from bandit_explorer.app.actions import button_for
from bandit_explorer.app.fields import NumberField
from bandit_explorer.app.session import Session
from bandit_explorer.app.widgets import Dropdown
from bandit_explorer.core.limits import MAX_RUNS
from bandit_explorer.core.options import CHARTS, USUAL_RUNS
from bandit_explorer.core.scales import SCALES
from bandit_explorer.core.simulation import RUN_NUMBER

_RUNS = (1, 100, USUAL_RUNS, 10_000, 100_000)
_REALISED = "With realised"


def _fill(box: Dropdown, items: Mapping[str, object], current: object) -> None:
    if [box.itemText(place) for place in range(box.count())] != list(items):
        box.clear()
        for text, value in items.items():
            box.addItem(text, value)
    box.setCurrentIndex(box.findData(current))


class ChartControls(QWidget):
    def __init__(self, session: Session, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self.runs, self.contents, self.scales = Dropdown(), Dropdown(), Dropdown()
        for box, name, tip, act in (
            (self.runs, "Runs", "This run, or many: is it typical? (M)", self._on_runs),
            (self.contents, "Chart", "What the chart shows", self._on_contents),
            (self.scales, "Scale", "The chart's scale", self._on_scale),
        ):
            box.setAccessibleName(name)
            box.setToolTip(tip)
            box.activated.connect(act)
        words = {"follow": "Follow", "worst": "Worst", "median": "Median", "enlarge": ""}
        self.buttons = {key: button_for(commands[key], text, 1.15) for key, text in words.items()}
        self.run = NumberField(RUN_NUMBER, session.open_run)
        first, second, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        for widget in (self.runs, self.contents, self.buttons["enlarge"]):
            first.addWidget(widget)
        second.addWidget(self.scales, 3)
        for key in ("follow", "worst", "median"):
            second.addWidget(self.buttons[key])
        second.addWidget(self.run.label)
        second.addWidget(self.run.editor, 2)
        for row in (first, second):
            row.setSpacing(4)
            column.addLayout(row)
        column.addWidget(self.run.message)
        column.setContentsMargins(6, 4, 6, 0)
        column.setSpacing(3)
        session.edited.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        options, runs = session.options, session.scenario.runs
        counts = {f"{n:,} runs" if n > 1 else "This run": n for n in sorted({*_RUNS, runs})}
        _fill(self.runs, {**counts, "Another number…": 0}, runs)
        self.runs.setVisible(options.needs != "sweep")  # a sweep has its own number
        suiting = ("comparison" if runs > 1 else "run", "sweep")
        charts = [(chart.title, key) for key, chart in CHARTS.items() if chart.needs in suiting]
        charts[1:1] = [(_REALISED, _REALISED)] * (runs == 1)
        realised = options.realised and options.chart == "regret"
        _fill(self.contents, dict(charts), _REALISED if realised else options.chart)
        scales = {SCALES[key].title: key for key in CHARTS[options.chart].scales}
        _fill(self.scales, scales, options.chart_scale)
        self.buttons["follow"].setVisible(options.needs == "run")
        for key in ("worst", "median"):
            self.buttons[key].setVisible(options.needs == "comparison")
        self.run.set_visible(
            options.needs == "comparison" or (options.needs == "run" and session.run_number > 1)
        )
        self.run.display(session.run_number)

    def _on_runs(self) -> None:
        runs, scenario = self.runs.currentData(), self._session.scenario
        if not runs:
            usual = scenario.runs if scenario.runs > 1 else USUAL_RUNS
            runs, sure = QInputDialog.getInt(
                self, "Many runs", "How many runs?", usual, 1, MAX_RUNS
            )
            runs = runs if sure else scenario.runs
        self._session.edit("number of runs", replace(scenario, runs=runs))
        self._refresh()

    def _on_contents(self) -> None:
        chart = self.contents.currentData()
        self._session.show_chart(
            "regret" if chart == _REALISED else chart, realised=chart == _REALISED
        )

    def _on_scale(self) -> None:
        self._session.set_options(**self._session.options.rescaled(self.scales.currentData()))
