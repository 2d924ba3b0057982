"""From a scene to its snapshot, at once and with no window."""

import contextlib

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.request import PENDING, ChartRequest, Ready, Result
from bandit_explorer.presentation.charts.registry import ghost_request, request_for
from bandit_explorer.presentation.game import deal_game, game_snapshot
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Ghost, Snapshot
from bandit_explorer.simulation.run import play

KnownResults = dict[ChartRequest, object]  # It holds the value of each request computed so far.


def snapshot_of(
    scene: Scene, progress: Progress | None = None, known: KnownResults | None = None
) -> Snapshot:
    """A scene's snapshot, with its run, its chart's experiment and its ghost all computed.

    Args:
        scene: What is to be shown.
        progress: It is told the share of the work that is done, and may raise to stop the work.
        known: Results to reuse. An experiment that is not among them is run and added.
    """
    scenario, view = scene.scenario, scene.view
    if view.game:
        return game_snapshot(view.playing(deal_game(scenario, view.run)))
    if known is None:
        known = {}
    request = request_for(scenario, view)
    # Beside an experiment, the one run is too small a part of the work to count.
    runs_experiment = request is not None and request not in known
    run = play(scenario, view.run, _held_at(0, progress) if runs_experiment else progress)
    result = result_of(request, known, progress)
    ghost = None
    if view.ghost:
        finishing = _held_at(1.0, progress)
        ghost = Ghost(play(view.ghost, view.run, finishing, run))
        with contextlib.suppress(BanditError):  # A sweep may not suit the earlier scenario.
            ghost = ghost._replace(
                result=result_of(ghost_request(scenario, view), known, finishing)
            )
    return Snapshot(run, scene.cursor, view, result, ghost=ghost)


def _held_at(share: float, progress: Progress | None) -> Progress | None:
    """A callback that always reports one share, and so still lets `progress` stop the work."""
    if progress is None:
        return None
    return lambda actual_share: progress(share)


def result_of(
    request: ChartRequest | None, known: KnownResults, progress: Progress | None = None
) -> Result:
    """The result of a chart's request. The other arguments are those of `snapshot_of`."""
    if request is None:
        return PENDING
    if request not in known:
        plan_progress = ignore_progress if progress is None else progress
        specs, conclude = request.experiment(request, plan_progress)
        results = run_experiment(specs, progress=progress) if specs else {}
        known[request] = conclude(results)
    return Ready(request, known[request])
