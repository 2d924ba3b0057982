"""Setting the screen against a computation and a drawing that have no past."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QPainter, QPixmap

from bandit_explorer.app.panels.setup.arms_list import MOST_ROWS
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.experiments.request import Ready
from bandit_explorer.presentation.charts.registry import ghost_request, request_for
from bandit_explorer.presentation.compute import result_of
from bandit_explorer.presentation.game import game_snapshot
from bandit_explorer.presentation.view.snapshot import Ghost, Snapshot
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.painter import Painter
from bandit_explorer.simulation.run import play
from bandit_explorer.widgets.views.arms_view import ArmsView
from tests.support.lecturer import Lecturer, finish_easing


@lru_cache(maxsize=32)
def fresh_result(request):
    """An experiment's result that owes nothing to the window."""
    return result_of(request, known={})


@lru_cache(maxsize=16)
def fresh_run(scenario, number):
    """A run that owes nothing to the window. A policy that fails in it shows a notice."""
    return play(scenario, number, tolerant=True)


def awaits_ghost(session):
    request = ghost_request(session.scenario, session.scene.view)
    return request is not None and request not in session.coordinator.experiment_worker.ready


def drawn_afresh(plot, snapshot):
    """With nothing kept from an earlier picture, but for the range, which is meant to linger."""
    is_arms = isinstance(plot, ArmsView)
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
    """How many colour channels differ clearly between two pixmaps, over all their pixels."""
    if first.size() != second.size():
        return first.width() * first.height()
    images = [pixmap.toImage() for pixmap in (first, second)]
    if images[0] == images[1]:  # This is the usual case, and far cheaper to test.
        return 0
    a, b = (np.frombuffer(image.constBits(), np.uint8).astype(np.int16) for image in images)
    return int((abs(a - b) > 100).sum())


def check_screen(user):
    """Assert that the plots and the setup show the session's scenario, with nothing left over."""
    session = user.session
    Lecturer.settle(user)
    while session.busy:  # A pause in typing has just ended.
        Lecturer.settle(user)
    if session.coordinator.shows_last_good_run:
        assert session.coordinator.faults
        return
    fresh = game_snapshot(session.view) if session.game else _computed_afresh(session)
    arms_views = user.window.plot_layout.plots[:2]
    for plot, snapshot in zip(arms_views, fresh.pair, strict=False):
        _check_plot(plot, snapshot, user.folder.parent)
    _check_plot(user.chart, fresh, user.folder.parent)
    _check_setup(user)


def _computed_afresh(session):
    """The snapshot that should be on screen.

    An experiment is taken as it is only if it is unfinished, or a user's class has failed in it.
    """
    shown = session.snapshot
    scenario, view = session.scenario, session.view
    assert (shown.scenario, shown.view) == (scenario, view)
    worker = session.coordinator.experiment_worker
    result = shown.result
    if isinstance(result, Ready) and not (worker.running or worker.stopped or worker.faults):
        result = fresh_result(request_for(scenario, view))
    ghost = None
    if view.ghost:
        ghost = Ghost(fresh_run(view.ghost, view.run), shown.ghost.result)
        if isinstance(ghost.result, Ready):
            assert ghost.result.request == ghost_request(scenario, view)
    run = fresh_run(scenario, view.run)
    assert run.failures == session.coordinator.faults
    return Snapshot(run, session.scene.cursor, view, result, ghost=ghost)


def _check_plot(plot, snapshot, folder_for_pictures):
    finish_easing(plot)
    if not plot.isVisible() or plot.stale:
        return
    seen = plot.viewport().grab()
    expected = drawn_afresh(plot, snapshot)
    if differing_pixels(seen, expected):
        seen.save(str(folder_for_pictures / "seen.png"))
        expected.save(str(folder_for_pictures / "expected.png"))
        raise AssertionError(f"{plot.accessibleName()} is stale; see {folder_for_pictures}")


def _check_setup(user):
    scenario = user.session.scenario
    setup = user.window.setup
    rows = [row for row in setup.arms.list.rows if not row.editor.isHidden()]
    assert len(rows) == min(len(scenario.arms), MOST_ROWS)
    for position, row in enumerate(rows, setup.arms.list.scroll_bar.value()):
        arm = scenario.arms[position]
        assert row.editor.accessibleName() == f"Mean of {scenario.arm_labels[position]}"
        if user.session.view.means_hidden:
            assert row.line.text() == "hidden"
        elif not (arm.mean_from or row.editor.hasFocus() or row.message.text()):
            assert math.isclose(float(row.line.text()), arm.mean, rel_tol=1e-3)
    kinds = [policy.kind for policy in scenario.policies]
    assert [card.kind for card in setup.policies.cards] == kinds
    horizon = user.field("horizon")
    if not horizon.editor.hasFocus() and not horizon.message.text():
        assert horizon.line.text() == as_typed(scenario.horizon)
