"""The controls that only some charts have, such as the smoothing."""

from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.presentation.charts.comparisons.per_round import PerRoundChart
from bandit_explorer.presentation.charts.comparisons.pulls_per_arm import PullsPerArm
from bandit_explorer.presentation.charts.lines.chart import Lines, shown_coordinate
from bandit_explorer.presentation.view.context_words import varying_coordinates
from bandit_explorer.presentation.view.options.coordinate import GRID
from bandit_explorer.presentation.view.options.smoothing import Smoothing
from bandit_explorer.presentation.view.state import OPTIONS
from bandit_explorer.widgets.controls import Dropdown, checkbox

_OFFERED_LENGTHS = (10, 20, 50, 100, 1000, 10_000, 100_000)
_ASK_FOR_LENGTH = 0  # This is the value of the item "Another number…".


class CurveOptions(QWidget):
    """The smoothing, the coordinate of the lines, or a tick for all policies; or else hidden."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.smoothing = Dropdown()
        self.smoothing.setAccessibleName(OPTIONS["smooth"].parameter.label)
        self.smoothing.setToolTip(OPTIONS["smooth"].parameter.help)
        self.smoothing.activated.connect(self._on_smoothing)
        self.all_policies = checkbox(OPTIONS["all_policies"].parameter.label)
        self.all_policies.setToolTip(OPTIONS["all_policies"].parameter.help)
        self.all_policies.clicked.connect(self._on_all_policies)
        self.coordinate = Dropdown()
        self.coordinate.setAccessibleName(OPTIONS["coordinate"].parameter.label)
        self.coordinate.setToolTip("What the arms are drawn against")
        self.coordinate.activated.connect(self._on_coordinate)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.smoothing)
        row.addWidget(self.all_policies)
        row.addWidget(self.coordinate)
        session.edited.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        chart, view = session.chart, session.view
        can_smooth = issubclass(chart, PerRoundChart)
        if issubclass(chart, PerRoundChart):
            self._offer_smoothing(chart.automatic_length(session.scenario))
        # Two policies that stand side by side are drawn alone, whatever the tick says.
        has_choice = len(session.scenario.policies) > 1 and view.beside is None
        can_show_all = chart is PullsPerArm and has_choice
        self.all_policies.setChecked(view.all_policies)
        self.smoothing.setVisible(can_smooth)
        self.all_policies.setVisible(can_show_all)
        context = session.scenario.context
        can_choose_coordinate = False
        if chart is Lines and context:
            self._offer_coordinates(context)
            can_choose_coordinate = self.coordinate.count() > 1
        self.coordinate.setVisible(can_choose_coordinate)
        self.setVisible(can_smooth or can_show_all or can_choose_coordinate)

    def _offer_coordinates(self, context: Context) -> None:
        """Offer the grid if there are rows, and each coordinate that differs between rounds."""
        shown = shown_coordinate(context, self._session.view)
        items: list[tuple[str, object]] = [("Rows by arms", GRID)] if context.row_count else []
        if context.has_features:
            coordinates = set(varying_coordinates(context))
            if shown is not None:
                coordinates.add(shown)
            items += [
                (f"Against {context.name_of(each)}", each + 1) for each in sorted(coordinates)
            ]
        self.coordinate.offer(items, GRID if shown is None else shown + 1)

    def _on_coordinate(self) -> None:
        self._session.set_view(coordinate=self.coordinate.currentData(), ranges={})

    def _offer_smoothing(self, automatic: int) -> None:
        current = self._session.view.smooth
        lengths = {length for length in _OFFERED_LENGTHS if length < self._session.scenario.horizon}
        lengths.add(1)
        if current != "auto":
            lengths.add(current)
        items: list[tuple[str, object]] = [(f"{_named(automatic)} (auto)", "auto")]
        items += [(_named(length), length) for length in sorted(lengths)]
        self.smoothing.offer([*items, ("Another number…", _ASK_FOR_LENGTH)], current)

    def _on_smoothing(self) -> None:
        smooth = self.smoothing.currentData()
        if smooth == _ASK_FOR_LENGTH:
            smooth = self._ask_for_length()
        self._session.set_view(smooth=smooth)
        self._refresh()  # Even with no change, the dropdown must leave "Another number…".

    def _ask_for_length(self) -> Smoothing:
        """The length that the user types, or the present choice if the user cancels."""
        session = self._session
        chart, scenario = session.chart, session.scenario
        assert issubclass(chart, PerRoundChart)
        length, accepted = QInputDialog.getInt(
            self,
            "Smoothing",
            "Show the mean of how many last rounds?",
            chart.length_for(scenario, session.view),
            1,
            scenario.horizon,
        )
        return length if accepted else session.view.smooth

    def _on_all_policies(self, is_checked: bool) -> None:
        self._session.set_view(all_policies=is_checked)


def _named(length: int) -> str:
    return "Not smoothed" if length == 1 else f"Smoothed over {length:,} rounds"
