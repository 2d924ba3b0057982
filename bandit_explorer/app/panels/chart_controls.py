"""The controls under the chart: how many runs, what to show, its scale, and which run to open."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QVBoxLayout, QWidget

from bandit_explorer.app.panels.proof_controls import ProofControls
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.limits import MAX_RUNS
from bandit_explorer.experiments.request import USUAL_RUNS, usual_runs
from bandit_explorer.model.scenario import REGRET
from bandit_explorer.presentation.charts.registry import CHARTS, GROUP_STARTS
from bandit_explorer.presentation.view.scales import SCALES
from bandit_explorer.simulation.run import RUN_NUMBER
from bandit_explorer.widgets.controls import SEPARATOR, Dropdown, button_for
from bandit_explorer.widgets.fields import NumberField

_RUNS = (1, 100, USUAL_RUNS, 10_000, 100_000)
_REALISED = ", realised"  # after a chart's key, in the dropdown


class ChartControls(QWidget):
    def __init__(self, session: Session, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self.runs, self.contents, self.scales = Dropdown(), Dropdown(), Dropdown()
        self.regret = Dropdown()
        for box, name, tip, act in (
            (self.regret, REGRET.label, REGRET.help, self._on_regret),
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
        column.addWidget(self.regret)
        column.addWidget(self.run.message)
        column.setContentsMargins(6, 4, 6, 0)
        column.setSpacing(3)
        self._column = column
        self.proof: ProofControls | None = None
        session.edited.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        view, chart, runs = session.view, session.chart, session.scenario.runs
        takes_runs = "runs" in chart.takes  # such a proof is always of many runs
        numbers = sorted(n for n in {*_RUNS, runs} if n > 1 or not takes_runs)
        counts = [(f"{n:,} runs" if n > 1 else "This run", n) for n in numbers]
        self.runs.offer(
            [*counts, ("Another number…", 0)], USUAL_RUNS if takes_runs and runs == 1 else runs
        )
        self.runs.setVisible(takes_runs or bool(chart.counterpart))  # a sweep has its own
        suiting = "comparison" if runs > 1 else "run"
        charts: list[tuple[str, object]] = []
        for key, each in CHARTS.items():
            if each.needs == suiting or not each.counterpart:
                charts += [SEPARATOR] * (each in GROUP_STARTS)
                charts.append((each.name, key))
                charts += [(each.realised_name, key + _REALISED)] if each.realised_name else []
        self.contents.offer(
            charts, view.chart + _REALISED * bool(view.realised and chart.realised_name)
        )
        self.scales.offer([(SCALES[key].title, key) for key in chart.scales], chart.scale_in(view))
        self.scales.setVisible(len(chart.scales) > 1)
        kinds = [(f"Regret {words}", key) for key, words in REGRET.options.items()]
        self.regret.offer(kinds, session.scenario.regret)
        varies = not (session.scenario.environment.is_stationary or view.means_hidden)
        self.regret.setVisible(varies and (chart.has_bounds or chart.needs == "sweep"))
        if chart.takes and self.proof is None:
            self.proof = ProofControls(session, self)
            self._column.addWidget(self.proof)
        self.setEnabled(not session.game)
        self.buttons["follow"].setVisible(chart.unfolds)
        for key in ("worst", "median"):
            self.buttons[key].setVisible(chart.needs == "comparison")
        self.run.set_visible(
            chart.needs == "comparison" or (chart.needs == "run" and session.view.run > 1)
        )
        self.run.display(session.view.run)

    def _on_runs(self) -> None:
        runs, scenario = self.runs.currentData(), self._session.scenario
        if not runs:
            usual = usual_runs(scenario)
            runs, sure = QInputDialog.getInt(
                self, "Many runs", "How many runs?", usual, 1, MAX_RUNS
            )
            runs = runs if sure else scenario.runs
        self._session.edit("number of runs", replace(scenario, runs=runs))
        self._refresh()

    def _on_regret(self) -> None:
        scenario = replace(self._session.scenario, regret=self.regret.currentData())
        self._session.edit("kind of regret", scenario)

    def _on_contents(self) -> None:
        chart = self.contents.currentData()
        self._session.show_chart(chart.removesuffix(_REALISED), realised=chart.endswith(_REALISED))

    def _on_scale(self) -> None:
        chosen = {self._session.chart.scale_group(): self.scales.currentData()}
        self._session.set_view(scales={**self._session.view.scales, **chosen})
