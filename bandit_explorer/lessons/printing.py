"""A lesson's pages as they stand after their last beats."""

from collections.abc import Iterator
from functools import partial

from bandit_explorer.base.errors import inside
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.presentation.compute import Known, snapshot_of
from bandit_explorer.presentation.view.snapshot import Snapshot


def final_snapshot(
    lesson: Lesson, number: int, progress: Progress | None = None, known: Known | None = None
) -> Snapshot:
    page = lesson.page(number)
    beats = 0 if page.opening.view.game else len(page.steps)  # nobody has played
    scene = page.scene(beats).viewed(notation=lesson.notation)
    with inside(f"pages.{number}"):
        return snapshot_of(scene, progress, known)


def final_snapshots(lesson: Lesson, progress: Progress | None = None) -> Iterator[Snapshot]:
    known: Known = {}

    def part(done: int, share: float) -> None:
        if progress:
            progress((done + share) / len(lesson.pages))

    for done in range(len(lesson.pages)):
        yield final_snapshot(lesson, done + 1, partial(part, done), known)
