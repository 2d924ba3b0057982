"""The base class of the charts that need more than the run on screen."""

from abc import abstractmethod

from bandit_explorer.base.progress import Progress
from bandit_explorer.experiments.request import ChartRequest, Failed, Plan, Ready
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import HIDDEN, RUNNING, Chart
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState


class ExperimentChart(Chart):
    """A chart of an experiment, whose result is computed apart from the run and may come later."""

    @staticmethod
    @abstractmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        """The plan that answers a request. Charts that share this function share its results."""

    @classmethod
    def request(cls, scenario: Scenario, view: ViewState) -> ChartRequest:
        """What must be computed for this scenario and view."""
        return ChartRequest(cls.experiment, scenario.untitled)

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        return HIDDEN if view.means_hidden else ""

    @classmethod
    def why_empty(cls, snapshot: Snapshot) -> str:
        if reason := super().why_empty(snapshot):
            return reason
        result = snapshot.result
        if isinstance(result, Ready) and result.request.experiment is cls.experiment:
            return ""
        return result.reason if isinstance(result, Failed) else RUNNING
