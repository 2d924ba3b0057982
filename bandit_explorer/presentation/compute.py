"""From a scene to its snapshot, at once and with no window."""

import contextlib

from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.request import PENDING, ChartRequest, Ready, Result
from bandit_explorer.presentation.charts.registry import ghost_request, request_for
from bandit_explorer.presentation.game import Game
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Ghost, Snapshot
from bandit_explorer.simulation.run import play

KnownResults = dict[ChartRequest, object]  # the values that requests have had


def snapshot_of(
    scene: Scene, progress: Progress | None = None, known: KnownResults | None = None
) -> Snapshot:
    """A scene's snapshot. An experiment that it needs is run and added to `known`, if absent."""
    scenario, view, known = scene.scenario, scene.view, {} if known is None else known
    if view.game:
        game = Game.deal(scenario, view.run)
        return (game if view.means_hidden else game.revealed()).snapshot(view)
    request, tell = request_for(scenario, view), progress or (lambda share: None)
    is_new = request is not None and request not in known
    # Beside an experiment, the one run is no part worth counting.
    run = play(scenario, view.run, progress and (lambda share: tell(0 if is_new else share)))
    result, ghost = _result(request, known, progress), None
    if view.ghost:
        waiting = progress and (lambda share: tell(1.0))
        ghost = Ghost(play(view.ghost, view.run, waiting, run))
        with contextlib.suppress(BanditError):  # a sweep may not suit the earlier scenario
            ghost = ghost._replace(result=_result(ghost_request(scenario, view), known, waiting))
    return Snapshot(run, scene.cursor, view, result, ghost=ghost)


def _result(request: ChartRequest | None, known: KnownResults, progress: Progress | None) -> Result:
    if request and request not in known:
        specs, conclude = request.experiment(request, progress or (lambda share: None))
        known[request] = conclude(run_experiment(specs, progress=progress) if specs else {})
    return Ready(request, known[request]) if request else PENDING
