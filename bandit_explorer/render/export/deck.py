"""A lesson as a PDF deck."""

from bandit_explorer.base.storage import PathLike, drafting
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.lessons.printing import all_printed, moments
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.export.encoding import pdf
from bandit_explorer.render.export.figure import Figure


def write_deck(
    lesson: Lesson,
    spec: FigureSpec,
    path: PathLike,
    progress: Progress | None,
    *,
    beats: bool = False,
    notes: bool = False,
    page: int | None = None,
) -> None:
    """Print each page, or one, after its last beat or after every beat; with its notes if asked."""
    wanted = [at for at in moments(lesson, every_beat=beats) if page in (None, at[0] + 1)]
    with drafting(path) as draft:  # first, so that a bad place is refused before any experiment
        pages = (page_figure(*each, notes=notes) for each in all_printed(lesson, wanted, progress))
        draft.write_bytes(pdf(pages, spec, lesson.title))


def page_figure(snapshot: Snapshot, words: Words, *, notes: bool = False) -> Figure:
    words = words._replace(has_dots=False)
    return Figure(snapshot, snapshot.view.layout, words=words, with_notes=notes)
