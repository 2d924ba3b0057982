"""The moments of a lesson that are printed: each page after its last beat, or after every one."""

from collections.abc import Iterator, Sequence
from functools import partial

from bandit_explorer.base.errors import inside
from bandit_explorer.base.progress import Progress
from bandit_explorer.lessons.beat_kinds import ShowWhatIf
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.compute import KnownResults, snapshot_of
from bandit_explorer.presentation.view.snapshot import Snapshot


def last_beat(page: Page) -> int:
    """How many beats are taken on a printed page. A game stays unrevealed, as nobody has played."""
    return 0 if page.opening.view.game else len(page.steps)


def moments(lesson: Lesson, *, every_beat: bool) -> list[tuple[int, int]]:
    """The moments to print, each as the position of a page and the number of beats taken."""
    found: list[tuple[int, int]] = []
    for place, page in enumerate(lesson.pages):
        if every_beat:
            found += [(place, beats) for beats in _earlier_stops(page)]
        found.append((place, last_beat(page)))
    return found


def _earlier_stops(page: Page) -> list[int]:
    """The stops before the last. Calling up the strip changes nothing on paper, so it is none."""
    return [
        stop
        for stop in page.stops
        if stop < last_beat(page) and not isinstance(page.steps[stop], ShowWhatIf)
    ]


def printed(
    lesson: Lesson,
    place: int,
    beats: int,
    progress: Progress | None = None,
    known: KnownResults | None = None,
) -> tuple[Snapshot, Words]:
    """The snapshot and the words of the page at position `place`, after so many `beats`.

    `progress` is told the share that is done. Experiments are looked up in `known`, and added.
    """
    scene = lesson.pages[place].scene(beats).viewed(notation=lesson.notation)
    with inside(f"pages.{place + 1}"):
        snapshot = snapshot_of(scene, progress, known)
    return snapshot, Words.of(lesson, place, beats, snapshot)


def all_printed(
    lesson: Lesson,
    wanted: Sequence[tuple[int, int]],
    progress: Progress | None = None,
    known: KnownResults | None = None,
) -> Iterator[tuple[Snapshot, Words]]:
    """The snapshot and the words of each of the `wanted` moments.

    No experiment is run twice, and none that is `known` is run at all.
    """
    if known is None:
        known = {}

    def report(moments_done: int, share_of_next: float) -> None:
        if progress:
            progress((moments_done + share_of_next) / len(wanted))

    for moments_done, (place, beats) in enumerate(wanted):
        yield printed(lesson, place, beats, partial(report, moments_done), known)
