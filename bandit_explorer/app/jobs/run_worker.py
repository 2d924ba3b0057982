"""The thread that computes the run on screen."""

from itertools import permutations
from typing import NamedTuple

from PySide6.QtCore import QObject

from bandit_explorer.app.jobs.background import Background, Cooperate
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.snapshot import leader_of
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.run import Run, play
from bandit_explorer.theory.bounds import evaluate_bounds


class Runs(NamedTuple):
    shown: Run
    ghost: Run | None


class RunWorker(Background):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, grace_s=0.1, urgent=True)
        self._last: Runs | None = None

    def request(self, scenario: Scenario, view: ViewState) -> int:
        run_number, ghost = view.run, view.ghost

        def work(_: int, cooperate: Cooperate) -> Runs:
            run = self._played(scenario, run_number, cooperate)
            runs = self._last = Runs(
                run, self._played(ghost, run_number, cooperate) if ghost else None
            )
            pair = (
                (view.policy, view.beside) if view.same_history and view.beside is not None else ()
            )
            for own, other in permutations(pair, 2):
                if leader_of(run, own, other) is not None:
                    run.following(own, other, lambda rounds: cooperate(1.0))
            # This fills the bounds' caches here, off the window's thread.
            for each in filter(None, (scenario, ghost)):
                for policy in each.policies:
                    evaluate_bounds(each, policy)
                    cooperate(1.0)
            return runs

        return self.start(work)

    def _played(self, scenario: Scenario, number: int, cooperate: Cooperate) -> Run:
        """A run, which takes what it can from the last two."""
        known = [run for run in self._last or () if run]
        earlier = next((run for run in known if run.scenario == scenario), next(iter(known), None))
        return play(scenario, number, cooperate, earlier, tolerant=True)
