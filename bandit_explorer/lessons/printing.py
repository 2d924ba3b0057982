"""A lesson's pages as they stand after their last beats."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bandit_explorer.base.errors import inside
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.presentation.charts.request import ChartRequest
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Results, Snapshot


def final_scene(lesson: Lesson, number: int) -> Scene:
    page = lesson.page(number)
    scene = page.scene(0 if page.activity == "game" else len(page.steps))  # nobody has played
    return replace(scene, options=replace(scene.options, notation=lesson.notation))


def final_snapshot(
    lesson: Lesson,
    number: int,
    progress: Progress | None = None,
    known: dict[ChartRequest | None, Results] | None = None,
) -> Snapshot:
    scene, known = final_scene(lesson, number), {} if known is None else known
    request = ChartRequest.of(scene.scenario, scene.policy, scene.run, scene.options)
    with inside(f"pages.{number}"):
        snapshot = snapshot_of(scene, progress, known.get(request))
    known[request] = snapshot.results
    return snapshot


def final_snapshots(lesson: Lesson, progress: Progress | None = None) -> Iterator[Snapshot]:
    known: dict[ChartRequest | None, Results] = {}

    def part(done: int, share: float) -> None:
        if progress:
            progress((done + share) / len(lesson.pages))

    for done in range(len(lesson.pages)):
        yield final_snapshot(lesson, done + 1, partial(part, done), known)
