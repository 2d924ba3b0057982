"""Setting the screen against a computation and a drawing that have no past."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QPainter, QPixmap

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.experiments.request import Ready
from bandit_explorer.presentation.charts.registry import ghost_request
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.game import game_snapshot
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Ghost, Snapshot
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.painter import Painter
from bandit_explorer.simulation.run import play
from tests.support.lecturer import Lecturer, finish_easing


@lru_cache(maxsize=32)
def fresh_result(scenario, view):
    return snapshot_of(Scene(scenario, Cursor(1), view)).result


def awaits_ghost(session):
    request = ghost_request(session.scenario, session.scene.view)
    return request is not None and request not in session.experiment_worker.ready


def drawn_afresh(plot, snapshot):
    """With nothing kept from an earlier picture, but for the range, which is meant to linger."""
    is_arms = hasattr(plot, "pose")
    drawing = ArmsDrawing(snapshot) if is_arms else chart_drawing(snapshot)
    layout = drawing.layout(QSizeF(plot.size()), plot.metrics, plot.shown_frame)
    pixmap = QPixmap(plot.viewport().size())
    pixmap.fill()
    with QPainter(pixmap) as qpainter:
        drawing.draw(
            Painter(qpainter, plot.metrics, live=True), layout, snapshot, hovered=plot.hovered
        )
    return pixmap


def differing_pixels(first, second):
    images = [pixmap.toImage() for pixmap in (first, second)]
    if first.size() != second.size():
        return first.width() * first.height()
    a, b = (np.frombuffer(image.constBits(), np.uint8).astype(np.int16) for image in images)
    return int((abs(a - b) > 100).sum())


def check_screen(user):
    window, session, worker = user.window, user.session, user.session.experiment_worker
    Lecturer.settle(user)
    if session.busy:  # a pause in typing has just ended
        return check_screen(user)
    shown, scenario = session.snapshot, session.scenario
    if session.shows_last_good_run:
        assert session.faults
        return None
    if session.game:
        fresh = game_snapshot(session.view)
    else:
        result, view = shown.result, session.view
        assert (shown.scenario, shown.view) == (scenario, view)
        if isinstance(result, Ready) and not (worker.running or worker.stopped):
            result = fresh_result(scenario, replace(view, ghost=None))
        ghost = view.ghost and Ghost(play(view.ghost, view.run, tolerant=True), shown.ghost.result)
        if ghost and isinstance(ghost.result, Ready):
            assert ghost.result.request == ghost_request(scenario, view)
        run = play(scenario, view.run, tolerant=True)  # a policy that fails shows a notice
        assert run.failures == session.faults
        fresh = Snapshot(run, session.scene.cursor, view, result, ghost=ghost)
    snapshots = dict(zip(window.plot_layout.plots[:2], fresh.pair, strict=False)) | {
        user.chart: fresh
    }
    for plot, snapshot in snapshots.items():
        finish_easing(plot)
        if plot.isVisible() and not plot.stale:
            seen, expected = plot.viewport().grab(), drawn_afresh(plot, snapshot)
            if differing_pixels(seen, expected):
                seen.save(str(user.folder.parent / "seen.png"))
                expected.save(str(user.folder.parent / "expected.png"))
                raise AssertionError(f"{plot.accessibleName()} is stale; see {user.folder.parent}")
    assert window.setup.arms.table.arms.scenario == scenario
    assert [card.kind for card in window.setup.policies.cards] == [
        p.kind for p in scenario.policies
    ]
    if not ((horizon := user.field("horizon")).editor.hasFocus() or horizon.message.text()):
        assert horizon.line.text() == as_typed(scenario.horizon)
    return None
