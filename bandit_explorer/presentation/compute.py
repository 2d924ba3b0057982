"""From a scene to its picture, at once and with no window."""

from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.execution import conduct
from bandit_explorer.presentation.charts.request import Inquiry
from bandit_explorer.presentation.game import Game
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Picture, Results
from bandit_explorer.simulation.run import play


def picture_of(scene: Scene, progress: Progress | None = None, results: Results = None) -> Picture:
    """Any experiment that it needs is run, unless its `results` are given."""
    scenario, options = scene.scenario, scene.options
    if scene.game:
        game = Game.deal(scenario, scene.run)
        return (game if options.means_hidden else game.revealed()).picture(options)
    inquiry = (
        None if results is not None else Inquiry.of(scenario, scene.policy, scene.run, options)
    )
    # Beside an experiment, the one run is no part worth counting.
    run = play(scenario, scene.run, progress and (lambda share: progress(0 if inquiry else share)))
    if inquiry:
        trials, conclude = inquiry.plan(progress or (lambda _: None))
        results = conclude(conduct(trials, progress=progress) if trials else {})
        if isinstance(results, str):
            raise BanditError(results)
    return Picture(run, scene.policy, scene.cursor, options, results)
