"""Presents lessons with one key on a real display, and sets the screen against each page's drawing.

`xvfb-run -s "-screen 0 1024x768x24" python -m tests.support.projected_pages FOLDER [LESSON...]`
looks at every click, with the lessons' own numbers of runs, and keeps the pictures in FOLDER.
"""

import math
import os
import sys
import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bandit_explorer.api import display
from bandit_explorer.app.jobs import experiment_worker, run_worker
from bandit_explorer.app.window import Window
from bandit_explorer.io import library
from bandit_explorer.lessons.printing import printed
from bandit_explorer.presentation.charts.registry import request_for
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.game import game_snapshot
from bandit_explorer.render.export.figure import FigureContent, draw_slide
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.slide import panes_of
from bandit_explorer.widgets.tab_order import FocusRing
from tests.benchmarks.harness import wait_until
from tests.support.fresh_drawing import awaits_ghost, differing_pixels
from tests.support.fuzzing import EFFORT
from tests.support.garbage import collect_less_often
from tests.support.lecturer import activate, finish_easing, press
from tests.support.shared_runs import sharing_runs, trace_played_once
from tests.support.short_lessons import page_within_horizon, with_few_runs

_LONG_HORIZON = 1000
_SHORT_HORIZON = 100


def with_short_experiments(page):
    """The page with fewer runs, and with fewer rounds if its run or experiment would be slow."""
    scenario, view = page.scenario, page.opening.view
    is_long = scenario.runs > 1 and scenario.horizon > _LONG_HORIZON
    plots_experiment = "chart" in panes_of(view) and request_for(scenario, view) is not None
    if is_long or plots_experiment:
        page = page_within_horizon(page, _SHORT_HORIZON)
    return with_few_runs(page_within_horizon(page, _LONG_HORIZON))


@cache
def built_in_lessons():
    return {name: library.built_in(name) for name in library.LESSONS}


def pages_to_click_through(name):
    """The positions of a lesson's pages that the suite clicks through. It measures the others.

    They are the first built-in page with each kind of view, or every page if FUZZ is above 1.
    """
    lessons = built_in_lessons()
    if EFFORT > 1:
        return set(range(len(lessons[name].pages)))
    first_of_kind = {}
    for owner, lesson in lessons.items():
        for place, page in enumerate(lesson.pages):
            view = page.opening.view
            first_of_kind.setdefault((view.layout, view.chart, view.detail), (owner, place))
    return {place for owner, place in first_of_kind.values() if owner == name}


def settle(window):
    session, worker = window.session, window.session.coordinator.experiment_worker
    finish_easing(window.lesson_player)

    def is_done():
        for plot in window.plot_layout.plots:
            finish_easing(plot)
        # A page turn would abandon the work on the coming pages, which would then be done again.
        is_ahead = all(request in worker.ready for request in worker._requests_ahead)
        return is_ahead and not (session.busy or worker.running or awaits_ghost(session))

    if not is_done():
        wait_until(is_done)


def own_drawing(window, size):
    """The page as a deck draws it, from the lesson alone but for experiments and a game's luck."""
    session, (arms, _, chart) = window.session, window.plot_layout.plots
    known = {key: ready.value for key, ready in session.coordinator.experiment_worker.known.items()}
    with sharing_runs():
        snapshot, words = printed(*session.bookmark, known=known)
    if session.game:
        snapshot = game_snapshot(replace(snapshot.view, activity=session.game))
    # After a change of a number, or an experiment's first results, the axes are meant to stay.
    lingering = {"arms": arms.shown_frame, snapshot.view.chart: chart.shown_frame}
    lingers = snapshot.ghost or session.chart.needs_experiment()
    figure = FigureContent(snapshot, snapshot.view.layout, lingering if lingers else {}, words)
    picture = QPixmap(window.plot_area.size())
    picture.fill()
    # A screen uncovers a curve by whole pixels, where paper ends it at the round.
    as_on_screen = patch(
        "bandit_explorer.render.export.figure._painter", partial(Painter, live=True)
    )
    with as_on_screen, QPainter(picture) as qpainter:
        draw_slide(qpainter, figure, picture.size(), FigureSpec(theme="projector"), size.height())
    return picture.copy(QRect(0, 0, size.width(), size.height()))


def faults_of(window, folder, *, keep_picture):
    """What is wrong with the screen: that it differs from the page, or is hard to read."""
    area = window.plot_area
    for plot in window.plot_layout.plots:
        finish_easing(plot)
    wait_until(lambda: True)  # This lets the window paint.
    has_strip = window.session.view.strip
    name = name_of_screen(window)
    screen = window.screen().grabWindow(0)
    seen = screen.copy(0, 0, area.width(), area.strip.y() if has_strip else area.height())
    expected = own_drawing(window, seen.size())
    differs = differing_pixels(seen, expected)
    if keep_picture or differs:
        screen.save(str(folder / f"{name}.png"))
    if differs:
        expected.save(str(folder / f"{name}-expected.png"))
        yield f"{name} differs from its own drawing"
    yield from faults_of_layout(window)


def name_of_screen(window):
    return f"{window.lesson_player.place + 1:02}-{window.lesson_player.beats:02}"


def faults_of_layout(window):
    """What makes the screen hard to read."""
    area = window.plot_area
    player = window.lesson_player
    has_strip = window.session.view.strip
    name = name_of_screen(window)
    if any(ring.isVisible() for ring in window.findChildren(FocusRing)):
        yield f"{name} has a focus ring"
    card = area.card.card
    if card.shrinkage < 1 or min(block.paragraph.least_scale for block in card.blocks) < 0.85:
        yield f"{name} has small type"
    least = 0.45 if player.page.opening.view.detail == "formula" else 0.6
    for plot in (plot for plot in window.plot_layout.plots if plot.isVisible() and not has_strip):
        if (share := plot.places.axes.height / window.screen().size().height()) < least:
            yield f"{name} gives its plot {share:.1%} of the height"


def click_through_page(window, folder, *, every_click):
    """Take the open page's beats. Gives the faults of each screen that was looked at."""
    player = window.lesson_player
    last = len(player.page.steps)
    faults = {}
    while True:
        settle(window)
        if player.beats not in faults and (every_click or player.beats in (0, last)):
            faults[player.beats] = list(faults_of(window, folder, keep_picture=every_click))
        if player.beats == last:
            return list(faults.values())
        press("Right")


def measure_end_of_page(window):
    """Go straight to the open page's end, and give the faults of its layout."""
    player = window.lesson_player
    player.turn_to(player.place, len(player.page.steps))
    settle(window)
    QApplication.processEvents()
    return list(faults_of_layout(window))


def present(lesson, chosen, folder, *, every_click):
    """Present a lesson to its end. Gives the faults, and how many screens were looked at."""
    window = Window(lesson)
    window.show()
    window.setGeometry(window.screen().geometry())  # as a window manager would, for full screen
    activate(window)
    press("F5")
    QTest.qWait(300)
    screens = []
    for place in range(len(lesson.pages)):
        assert window.lesson_player.place == place
        if every_click or place in chosen:
            screens += click_through_page(window, folder, every_click=every_click)
        else:
            screens.append(measure_end_of_page(window))
        press("Right")
    window.shut_down()
    window.hide()
    return [fault for faults in screens for fault in faults], len(screens)


def main(folder, *names):
    quick = "--quick" in names
    display.application(needs_screen=True)
    if quick:
        # So few runs take each worker as long as they take one thread.
        experiment_worker._WORTH_STARTING_WORKERS_S = math.inf
        run_worker.play_alone = trace_played_once
        collect_less_often()
    faults = []
    for name in [name for name in names if name != "--quick"] or library.LESSONS:
        (own := Path(folder) / name).mkdir(parents=True, exist_ok=True)
        lesson = built_in_lessons()[name]
        if quick:
            lesson = replace(lesson, pages=list(map(with_short_experiments, lesson.pages)))
        found, count = present(lesson, pages_to_click_through(name), own, every_click=not quick)
        print(f"{name}: {count} screens", *found, sep="\n", flush=True)
        faults += found
    return int(bool(faults))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["XDG_CONFIG_HOME"], display.plain_imports():
        sys.exit(main(*sys.argv[1:]))
