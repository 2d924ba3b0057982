"""The controls over the chart: how many runs and what to show, with the rest one click away."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QMenu, QVBoxLayout, QWidget

from bandit_explorer.app.panels.chart.curve_options import CurveOptions
from bandit_explorer.app.panels.chart.proof_controls import ProofControls
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.limits import MAX_RUNS
from bandit_explorer.experiments.request import USUAL_RUNS, usual_runs
from bandit_explorer.model.scenario import REGRET
from bandit_explorer.presentation.charts.comparisons.per_round import RegretNow
from bandit_explorer.presentation.charts.registry import CHARTS, GROUP_STARTS, PROOFS, with_scale
from bandit_explorer.presentation.charts.traits import ChartData, ChartInput
from bandit_explorer.presentation.view.axes.scales import SCALES
from bandit_explorer.simulation.run import RUN_NUMBER
from bandit_explorer.widgets.controls import (
    SEPARATOR,
    Dropdown,
    FlatButton,
    button_for,
    text_button,
    tool_button,
)
from bandit_explorer.widgets.editors.fields import NumberField

if TYPE_CHECKING:
    from bandit_explorer.app.panels.chart.plane_choice import PlaneChoice

_OFFERED_RUNS = (100, USUAL_RUNS, 10_000, 100_000)
_ASK_FOR_RUNS = 0  # This is the value of the item "Another number…".
_ASK_FOR_PROOF = "proofs"  # This is the value of the item that opens the menu of proofs.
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
        self._many_command = commands["many"]
        self.one_run = self._switch_side("One run", "The run on screen (M)", is_many=False)
        tip = "The mean of many runs: is this run typical? (M)"
        self.many_runs = self._switch_side("Many runs", tip, is_many=True)
        self.runs = _dropdown("Runs", "How many runs", self._on_runs)
        self.proofs_menu: QMenu | None = None  # It is made when first wanted.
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
        self.plane: PlaneChoice | None = None  # These are made when an ellipse is.
        self._column = QVBoxLayout(self)
        self._lay_out()
        session.edited.connect(self._refresh)
        self._refresh()

    def _switch_side(self, text: str, tip: str, *, is_many: bool) -> FlatButton:
        """One side of the switch between one run and many."""

        def choose() -> None:
            if is_many != (self._session.scenario.runs > 1):
                self._many_command.trigger()
            self._offer_runs()  # A click on the side that is on must not turn it off.

        button = text_button(text, tip, choose)
        button.setCheckable(True)
        return button

    def _lay_out(self) -> None:
        first_row = QHBoxLayout()
        first_row.addWidget(self.contents, stretch=1)
        first_row.addWidget(self.options_button)
        first_row.addWidget(self.buttons["enlarge"])
        switch_row = QHBoxLayout()
        switch_row.addWidget(self.one_run)
        switch_row.addWidget(self.many_runs)
        switch_row.addWidget(self.runs, stretch=1)
        switch_row.addStretch(1)
        axes_row = QHBoxLayout()
        axes_row.addWidget(self.curve_options)
        for widget in (self.scales, self.buttons["follow"], self.buttons["spread"]):
            axes_row.addWidget(widget)
        run_row = QHBoxLayout()
        run_row.addWidget(self.run.label)
        run_row.addWidget(self.run.editor, stretch=1)
        for key in ("worst", "median"):
            run_row.addWidget(self.buttons[key])
        for row in (first_row, switch_row, axes_row, run_row):
            row.setSpacing(4)
            self._column.addLayout(row)
        self._column.addWidget(self.regret)
        self._column.addWidget(self.run.message)
        self._column.setContentsMargins(12, 4, 4, 0)
        self._column.setSpacing(3)

    def _refresh(self) -> None:
        session = self._session
        chart = session.chart
        self._offer_runs()
        self._offer_charts()
        self._offer_scales()
        self._offer_kinds_of_regret()
        if ChartInput.PLANE in chart.takes and self.plane is None:
            from bandit_explorer.app.panels.chart.plane_choice import PlaneChoice

            self.plane = PlaneChoice(session, self)
            self._column.addWidget(self.plane)
        if ChartInput.ARM in chart.takes and self.proof is None:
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
        has_many = runs > 1
        self.one_run.setChecked(not has_many)
        self.many_runs.setChecked(has_many)
        # A sweep has a number of runs of its own, and a proof is either of one run or of many.
        has_switch = bool(chart.counterpart)
        self.one_run.setVisible(has_switch)
        self.many_runs.setVisible(has_switch)
        count = usual_runs(self._session.scenario)
        items = [(f"{each:,} runs", each) for each in sorted({*_OFFERED_RUNS, count})]
        self.runs.offer([*items, ("Another number…", _ASK_FOR_RUNS)], count)
        self.runs.setVisible(ChartInput.RUNS in chart.takes or (has_switch and has_many))

    def _offer_charts(self) -> None:
        """Offer the charts that suit the number of runs. The proofs have a menu of their own."""
        session = self._session
        items: list[tuple[str, object]] = []
        for key, chart in CHARTS.items():
            if key in PROOFS or not chart.suits_runs(session.scenario.runs):
                continue
            if chart in GROUP_STARTS:
                items.append(SEPARATOR)
            if not chart.suits(session.scenario) and chart is not session.chart:
                continue
            items.append((chart.variant_for(session.scenario, session.view).name, key))
            if chart.realised_name:
                items.append((chart.realised_name, key + _REALISED))
        current = session.view.chart
        items.append(SEPARATOR)
        if current in PROOFS:
            items.append((session.chart.name, current))
        items.append(("Steps of the proofs…", _ASK_FOR_PROOF))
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
        if chart == _ASK_FOR_PROOF:
            self._offer_charts()  # The dropdown goes back to naming the chart on show.
            self._open_proofs_menu()
            return
        self._session.show_chart(chart.removesuffix(_REALISED), realised=chart.endswith(_REALISED))

    def _open_proofs_menu(self) -> None:
        if self.proofs_menu is None:
            self.proofs_menu = QMenu(self)
            for key, chart in PROOFS.items():
                self.proofs_menu.addAction(chart.name).setData(key)
            self.proofs_menu.triggered.connect(lambda item: self._session.show_chart(item.data()))
        self.proofs_menu.popup(self.contents.mapToGlobal(self.contents.rect().bottomLeft()))

    def _on_scale(self) -> None:
        rescaled = with_scale(self._session.view, self.scales.currentData())
        self._session.set_view(scales=rescaled.scales)


def _dropdown(name: str, tip: str, on_chosen: Callable[[], None]) -> Dropdown:
    box = Dropdown()
    box.setAccessibleName(name)
    box.setToolTip(tip)
    box.activated.connect(on_chosen)
    return box
