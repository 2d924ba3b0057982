"""The cost of turning to a PDF's slide, against a live page; and the memory of a long deck."""

import ctypes
import statistics
import tempfile
import time
from pathlib import Path

from bandit_explorer.io import library
from tests.benchmarks.harness import Result, full_hd_window, megabytes, ten_arms

SLIDES = 300
TURNS = 30
PAUSE_MS = 300  # A quick lecturer stays so long on a page, while the next is prepared.


def turn_costs(window, places):
    """The milliseconds from asking for each page until the window has been painted."""
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    costs = []
    for place in places:
        QTest.qWait(PAUSE_MS)
        start = time.perf_counter()
        window.lesson_player.turn_to(place)
        QApplication.processEvents()
        QApplication.processEvents()  # a scene asks for its repaint one turn later
        costs.append(1000 * (time.perf_counter() - start))
    return costs


def megabytes_in_use():
    """The process's memory, without the freed images that glibc keeps for reuse."""
    from PySide6.QtTest import QTest

    QTest.qWait(PAUSE_MS)
    ctypes.CDLL(None).malloc_trim(0)
    return megabytes()


def measure():
    with tempfile.TemporaryDirectory() as folder, full_hd_window(ten_arms(100)) as window:
        from tests.support.slides import write_slides

        words = [(f"Slide {number}", f"the text of {number}") for number in range(SLIDES)]
        pdf = write_slides(Path(folder, "deck.pdf"), words)
        window.documents.adopt(library.read(pdf), None)
        slide = statistics.median(turn_costs(window, range(1, TURNS)))
        early = megabytes_in_use()
        turn_costs(window, range(TURNS, SLIDES))
        late = megabytes_in_use()

        lesson = library.built_in("tour")
        window.documents.adopt(lesson, None)
        live_places = [place for place, page in enumerate(lesson.pages) if page.has_plot]
        turn_costs(window, live_places)  # This computes their runs and experiments.
        live = statistics.median(turn_costs(window, 3 * live_places))
    detail = f"{slide:.1f} against {live:.1f} ms"
    yield Result("Turn to a slide / to a live page", slide / live, detail, at_most=1)
    detail = f"{late:.0f} against {early:.0f} MB"
    yield Result(f"Memory after {SLIDES} slides / after {TURNS}", late / early, detail, at_most=1.1)
