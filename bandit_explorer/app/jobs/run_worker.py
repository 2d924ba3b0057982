"""The thread that computes the run on screen."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject

from bandit_explorer.app.jobs.background import Background, Cooperate
from bandit_explorer.experiments.stored.disk_cache import DiskCache
from bandit_explorer.experiments.stored.traces import recall_or_play
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.shown_bounds import evaluations_for
from bandit_explorer.presentation.view.snapshot import leader_of
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.engines import play_alone
from bandit_explorer.simulation.run import PlayPolicy, Run, play
from bandit_explorer.theory.bounds import evaluate_bounds


class Runs(NamedTuple):
    shown: Run
    ghost: Run | None


class RunWorker(Background):
    """The thread that plays a scenario and its ghost. Its results are `Runs`."""

    def __init__(self, parent: QObject, disk: DiskCache | None = None) -> None:
        super().__init__(parent, grace_s=0.1, quick_cpu_s=0.6, urgent=True)
        self._last: Runs | None = None
        self._play_policy: PlayPolicy = partial(recall_or_play, disk) if disk else play_alone

    def request(self, scenario: Scenario, view: ViewState) -> int:
        """Ask for the run that a view state shows, and return the number of the request."""

        def work(_: int, cooperate: Cooperate) -> Runs:
            run = self._play(scenario, view.run, cooperate)
            ghost_run = self._play(view.ghost, view.run, cooperate) if view.ghost else None
            runs = Runs(run, ghost_run)
            self._last = runs
            # These fill caches, which would otherwise be filled on the window's thread.
            _prepare_same_history(run, view, cooperate)
            _prepare_bounds(scenario, view.policy, cooperate)
            if view.ghost:
                _prepare_bounds(view.ghost, view.policy, cooperate)
            return runs

        return self.start(work)

    def _play(self, scenario: Scenario, number: int, cooperate: Cooperate) -> Run:
        earlier = self._run_to_reuse(scenario)
        return play(
            scenario, number, cooperate, earlier, tolerant=True, play_policy=self._play_policy
        )

    def _run_to_reuse(self, scenario: Scenario) -> Run | None:
        """The one of the last two runs from which a run of this scenario can take the most."""
        if self._last is None:
            return None
        shown, ghost = self._last
        if ghost and shown.scenario != scenario and ghost.scenario == scenario:
            return ghost
        return shown


def _prepare_same_history(run: Run, view: ViewState, cooperate: Cooperate) -> None:
    """Work out a policy's numbers on the pulls of the class beside it, if those are shown."""
    if not view.same_history or view.beside is None:
        return
    for own, other in ((view.policy, view.beside), (view.beside, view.policy)):
        if leader_of(run, own, other) is not None:
            run.following(own, other, lambda rounds: cooperate(1.0))


def _prepare_bounds(scenario: Scenario, selected: int, cooperate: Cooperate) -> None:
    """Evaluate every policy's bounds. Those of the `selected` one are kept for the chart."""
    for position, policy in enumerate(scenario.policies):
        if position == selected:
            evaluations_for(scenario, position)
        else:
            evaluate_bounds(scenario, policy)
        cooperate(1.0)
