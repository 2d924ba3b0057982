"""From a scene to its snapshot, at once and with no window."""

from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.request import PENDING, ChartRequest, Ready
from bandit_explorer.presentation.charts.registry import request_for
from bandit_explorer.presentation.game import Game
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.run import play

Known = dict[ChartRequest, object]  # the values that requests have had


def snapshot_of(
    scene: Scene, progress: Progress | None = None, known: Known | None = None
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
    if request and is_new:
        specs, conclude = request.experiment(request, tell)
        known[request] = conclude(run_experiment(specs, progress=progress) if specs else {})
    return Snapshot(run, scene.cursor, view, Ready(request, known[request]) if request else PENDING)
