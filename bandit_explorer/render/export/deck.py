"""A lesson's pages as figures, each as it stands after its last beat."""

from bandit_explorer.base.storage import PathLike, drafting
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.lessons.printing import final_snapshots
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.card import Words
from bandit_explorer.render.export.encoding import pdf
from bandit_explorer.render.export.figure import Figure


def page_figure(lesson: Lesson, number: int, snapshot: Snapshot) -> Figure:
    page = lesson.page(number)
    words = Words(
        page, snapshot.view.notation, True, f"{number} / {len(lesson.pages)}", foot=lesson.credit
    )
    return Figure(snapshot, page.opening.view.layout, words=words)


def write_deck(lesson: Lesson, spec: FigureSpec, path: PathLike, progress: Progress | None) -> None:
    snapshots = enumerate(final_snapshots(lesson, progress), 1)
    with drafting(path) as draft:  # first, so that a bad place is refused before any experiment
        pages = (page_figure(lesson, number, snapshot) for number, snapshot in snapshots)
        draft.write_bytes(pdf(pages, spec, lesson.title))
