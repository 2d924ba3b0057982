"""A lesson's pages as they stand after their last beats."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bandit_explorer.base.errors import inside
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.presentation.charts.request import Inquiry
from bandit_explorer.presentation.compute import picture_of
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Picture, Results


def final_scene(lesson: Lesson, number: int) -> Scene:
    page = lesson.page(number)
    scene = page.scene(0 if page.activity == "game" else len(page.steps))  # nobody has played
    return replace(scene, options=replace(scene.options, notation=lesson.notation))


def final_picture(
    lesson: Lesson,
    number: int,
    progress: Progress | None = None,
    known: dict[Inquiry | None, Results] | None = None,
) -> Picture:
    scene, known = final_scene(lesson, number), {} if known is None else known
    inquiry = Inquiry.of(scene.scenario, scene.policy, scene.run, scene.options)
    with inside(f"pages.{number}"):
        picture = picture_of(scene, progress, known.get(inquiry))
    known[inquiry] = picture.results
    return picture


def final_pictures(lesson: Lesson, progress: Progress | None = None) -> Iterator[Picture]:
    known: dict[Inquiry | None, Results] = {}

    def part(done: int, share: float) -> None:
        if progress:
            progress((done + share) / len(lesson.pages))

    for done in range(len(lesson.pages)):
        yield final_picture(lesson, done + 1, partial(part, done), known)
