"""The moments of a lesson that are printed: each page after its last beat, or after every one."""

from collections.abc import Iterator, Sequence
from functools import partial

from bandit_explorer.base.errors import inside
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.compute import KnownResults, snapshot_of
from bandit_explorer.presentation.view.snapshot import Snapshot


def last_beat(page: Page) -> int:
    return 0 if page.opening.view.game else len(page.steps)  # nobody has played


def moments(lesson: Lesson, *, every_beat: bool) -> list[tuple[int, int]]:
    """Each page's place, with its beats taken. Calling up the strip changes nothing on paper."""
    found = []
    for place, page in enumerate(lesson.pages):
        last = last_beat(page)
        stops = [stop for stop in page.stops if every_beat and stop < last]
        earlier = [stop for stop in stops if page.steps[stop].kind != "what if"]
        found += [(place, beats) for beats in (*earlier, last)]
    return found


def printed(
    lesson: Lesson,
    place: int,
    beats: int,
    progress: Progress | None = None,
    known: KnownResults | None = None,
) -> tuple[Snapshot, Words]:
    scene = lesson.pages[place].scene(beats).viewed(notation=lesson.notation)
    with inside(f"pages.{place + 1}"):
        snapshot = snapshot_of(scene, progress, known)
    return snapshot, Words.of(lesson, place, beats, snapshot)


def all_printed(
    lesson: Lesson, wanted: Sequence[tuple[int, int]], progress: Progress | None = None
) -> Iterator[tuple[Snapshot, Words]]:
    known: KnownResults = {}

    def part(done: int, share: float) -> None:
        if progress:
            progress((done + share) / len(wanted))

    for done, (place, beats) in enumerate(wanted):
        yield printed(lesson, place, beats, partial(part, done), known)
