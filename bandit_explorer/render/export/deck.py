"""A lesson as a PDF deck."""

from collections.abc import Callable, Iterator

from bandit_explorer.base.storage import PathLike, drafting
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.lessons.printing import all_printed, moments
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.export.encoding import pdf
from bandit_explorer.render.export.figure import FigureContent


def write_deck(
    lesson: Lesson,
    spec: FigureSpec,
    path: PathLike,
    progress: Progress | None,
    *,
    beats: bool = False,
    notes: bool = False,
    page: int | None = None,
    watch: Callable[[Snapshot, Words], None] = lambda snapshot, words: None,
) -> None:
    """Print each page, or one, after its last beat or after every beat; with its notes if asked.

    `watch` is shown each sheet as it is printed.
    """
    wanted = [at for at in moments(lesson, every_beat=beats) if page in (None, at[0] + 1)]

    def sheets() -> Iterator[FigureContent]:
        for snapshot, words in all_printed(lesson, wanted, progress):
            watch(snapshot, words)
            yield page_figure(snapshot, words, notes=notes)

    title = lesson.title if spec.title and page is None else ""
    with drafting(path) as draft:  # This is first, so a bad place is refused before any experiment.
        draft.write_bytes(pdf(sheets(), spec, title))


def page_figure(snapshot: Snapshot, words: Words, *, notes: bool = False) -> FigureContent:
    words = words._replace(is_printed=True)
    return FigureContent(snapshot, snapshot.view.layout, words=words, with_notes=notes)
