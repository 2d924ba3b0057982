"""The thread that computes the run on screen."""

from PySide6.QtCore import QObject

from bandit_explorer.app.jobs.background import Background, Cooperate
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.run import Run, play
from bandit_explorer.theory.bounds import evaluate_bounds


class RunWorker(Background):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, grace_s=0.1)
        self._last_run: Run | None = None

    def request(self, scenario: Scenario, run_number: int) -> int:
        def work(_: int, cooperate: Cooperate) -> Run:
            run = self._last_run = play(scenario, run_number, cooperate, self._last_run)
            # This fills the bounds' caches here, off the window's thread.
            for policy in scenario.policies:
                evaluate_bounds(scenario, policy)
                cooperate(1.0)
            return run

        return self.start(work)
