"""The controls over the chart: how many runs and what to show, with the rest one click away."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QVBoxLayout, QWidget

from bandit_explorer.app.panels.curve_options import CurveOptions
from bandit_explorer.app.panels.proof_controls import ProofControls
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.limits import MAX_RUNS
from bandit_explorer.experiments.request import USUAL_RUNS, usual_runs
from bandit_explorer.model.scenario import REGRET
from bandit_explorer.presentation.charts.per_round import RegretNow
from bandit_explorer.presentation.charts.registry import CHARTS, GROUP_STARTS, with_scale
from bandit_explorer.presentation.charts.traits import ChartData, ChartInput
from bandit_explorer.presentation.view.scales import SCALES
from bandit_explorer.simulation.run import RUN_NUMBER
from bandit_explorer.widgets.controls import SEPARATOR, Dropdown, button_for, tool_button
from bandit_explorer.widgets.fields import NumberField

_OFFERED_RUNS = (1, 100, USUAL_RUNS, 10_000, 100_000)
_ASK_FOR_RUNS = 0  # This is the value of the item "Another number…".
_REALISED = ", realised"  # In the dropdown, this follows the key of a chart of realised regret.
_BUTTON_TEXTS = {
    "follow": "Follow the round",
    "spread": "Spread",
    "worst": "Worst run",
    "median": "Median run",
    "enlarge": "",
}
_ICON_SIZE = 1.15  # lines of text


class ChartControls(QWidget):
    """The dropdowns and buttons that choose the chart.

    Args:
        session: The session whose view they change.
        commands: The window's actions by key. The buttons trigger these.
    """

    def __init__(self, session: Session, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self.runs = _dropdown("Runs", "This run, or many: is it typical? (M)", self._on_runs)
        self.contents = _dropdown("Chart", "What the chart shows", self._on_contents)
        self.scales = _dropdown("Scale", "The chart's scale", self._on_scale)
        self.regret = _dropdown(REGRET.label, REGRET.help, self._on_regret)
        self.buttons = {
            key: button_for(commands[key], text, _ICON_SIZE) for key, text in _BUTTON_TEXTS.items()
        }
        self.curve_options = CurveOptions(session, self)
        self.run = NumberField(RUN_NUMBER, session.open_run)
        tip = "The scale, following the round, and which of many runs is open"
        self.options_button = tool_button("tune-variant", tip, self._refresh, "Options")
        self.options_button.setCheckable(True)
        self.proof: ProofControls | None = None  # These are made when a proof is first shown.
        self._column = QVBoxLayout(self)
        self._lay_out()
        session.edited.connect(self._refresh)
        self._refresh()

    def _lay_out(self) -> None:
        first_row = QHBoxLayout()
        first_row.addWidget(self.runs, stretch=2)
        first_row.addWidget(self.contents, stretch=3)
        first_row.addWidget(self.options_button)
        first_row.addWidget(self.buttons["enlarge"])
        axes_row = QHBoxLayout()
        axes_row.addWidget(self.curve_options)
        for widget in (self.scales, self.buttons["follow"], self.buttons["spread"]):
            axes_row.addWidget(widget)
        run_row = QHBoxLayout()
        run_row.addWidget(self.run.label)
        run_row.addWidget(self.run.editor, stretch=1)
        for key in ("worst", "median"):
            run_row.addWidget(self.buttons[key])
        for row in (first_row, axes_row, run_row):
            row.setSpacing(4)
            self._column.addLayout(row)
        self._column.addWidget(self.regret)
        self._column.addWidget(self.run.message)
        self._column.setContentsMargins(12, 6, 4, 0)
        self._column.setSpacing(3)

    def _refresh(self) -> None:
        session = self._session
        chart = session.chart
        self._offer_runs()
        self._offer_charts()
        self._offer_scales()
        self._offer_kinds_of_regret()
        if chart.takes and self.proof is None:
            self.proof = ProofControls(session, self)
            self._column.addWidget(self.proof)
        self.setEnabled(not session.game)
        self._show_options()

    def _show_options(self) -> None:
        """Show the options that the chart has, if they are unfolded."""
        session = self._session
        chart = session.chart
        is_of_many_runs = chart.needs is ChartData.COMPARISON
        offered = {
            self.scales: len(chart.scales) > 1,
            self.buttons["follow"]: chart.follows(replace(session.view, follow=True)),
            self.buttons["spread"]: is_of_many_runs and chart.has_bounds,
            self.buttons["worst"]: is_of_many_runs,
            self.buttons["median"]: is_of_many_runs,
        }
        is_unfolded = self.options_button.isChecked()
        self.options_button.setVisible(any(offered.values()))
        for widget, is_offered in offered.items():
            widget.setVisible(is_offered and is_unfolded)
        # Any run but the first is always named, so that there is a way back.
        has_later_run = session.view.run > 1 and (is_of_many_runs or chart.needs is ChartData.RUN)
        self.run.set_visible(has_later_run or (is_of_many_runs and is_unfolded))
        self.run.display(session.view.run)

    def _offer_runs(self) -> None:
        chart = self._session.chart
        runs = self._session.scenario.runs
        counts = {*_OFFERED_RUNS, runs}
        is_proof_of_many_runs = ChartInput.RUNS in chart.takes
        if is_proof_of_many_runs:
            counts.remove(1)
            if runs == 1:
                runs = USUAL_RUNS
        items = [
            (f"{count:,} runs" if count > 1 else "This run", count) for count in sorted(counts)
        ]
        self.runs.offer([*items, ("Another number…", _ASK_FOR_RUNS)], runs)
        # A sweep has a number of runs of its own.
        self.runs.setVisible(is_proof_of_many_runs or bool(chart.counterpart))

    def _offer_charts(self) -> None:
        """Offer the charts that suit the scenario's number of runs."""
        session = self._session
        items: list[tuple[str, object]] = []
        for key, chart in CHARTS.items():
            if not chart.suits_runs(session.scenario.runs):
                continue
            if chart in GROUP_STARTS:
                items.append(SEPARATOR)
            items.append((chart.name, key))
            if chart.realised_name:
                items.append((chart.realised_name, key + _REALISED))
        current = session.view.chart
        if session.view.realised and session.chart.realised_name:
            current += _REALISED
        self.contents.offer(items, current)

    def _offer_scales(self) -> None:
        chart = self._session.chart
        items = [(SCALES[key].title, key) for key in chart.scales]
        self.scales.offer(items, chart.scale_in(self._session.view))

    def _offer_kinds_of_regret(self) -> None:
        """Offer the definitions of regret, which differ only when the means change."""
        session = self._session
        items = [(f"Regret {words}", key) for key, words in REGRET.options.items()]
        self.regret.offer(items, session.scenario.regret)
        means_change = not session.scenario.environment.is_stationary
        chart = session.chart
        shows_regret = chart.has_bounds or chart.needs is ChartData.SWEEP or chart is RegretNow
        self.regret.setVisible(means_change and shows_regret and not session.view.means_hidden)

    def _on_runs(self) -> None:
        scenario = self._session.scenario
        runs = self.runs.currentData()
        if runs == _ASK_FOR_RUNS:
            runs, accepted = QInputDialog.getInt(
                self, "Many runs", "How many runs?", usual_runs(scenario), 1, MAX_RUNS
            )
            if not accepted:
                runs = scenario.runs
        self._session.edit("number of runs", replace(scenario, runs=runs))
        self._refresh()  # Even with no edit, the dropdown must leave "Another number…".

    def _on_regret(self) -> None:
        scenario = replace(self._session.scenario, regret=self.regret.currentData())
        self._session.edit("kind of regret", scenario)

    def _on_contents(self) -> None:
        chart = self.contents.currentData()
        self._session.show_chart(chart.removesuffix(_REALISED), realised=chart.endswith(_REALISED))

    def _on_scale(self) -> None:
        rescaled = with_scale(self._session.view, self.scales.currentData())
        self._session.set_view(scales=rescaled.scales)


def _dropdown(name: str, tip: str, on_chosen: Callable[[], None]) -> Dropdown:
    box = Dropdown()
    box.setAccessibleName(name)
    box.setToolTip(tip)
    box.activated.connect(on_chosen)
    return box
