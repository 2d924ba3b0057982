"""From a scene to its picture, at once and with no window."""

from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.presentation.charts.request import ChartRequest
from bandit_explorer.presentation.game import Game
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Results, Snapshot
from bandit_explorer.simulation.run import play


def snapshot_of(
    scene: Scene, progress: Progress | None = None, results: Results = None
) -> Snapshot:
    """Any experiment that it needs is run, unless its `results` are given."""
    scenario, options = scene.scenario, scene.options
    if scene.game:
        game = Game.deal(scenario, scene.run)
        return (game if options.means_hidden else game.revealed()).snapshot(options)
    request = (
        None if results is not None else ChartRequest.of(scenario, scene.policy, scene.run, options)
    )
    # Beside an experiment, the one run is no part worth counting.
    run = play(scenario, scene.run, progress and (lambda share: progress(0 if request else share)))
    if request:
        specs, conclude = request.plan(progress or (lambda _: None))
        results = conclude(run_experiment(specs, progress=progress) if specs else {})
        if isinstance(results, str):
            raise BanditError(results)
    return Snapshot(run, scene.policy, scene.cursor, options, results)
