"""A lesson as a PDF deck."""

from collections.abc import Callable, Iterator

from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.storage import PathLike, drafting
from bandit_explorer.io.pictures.lesson_pictures import check_is_not_shown, earlier_overlays
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.lessons.printing import all_printed, moments
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.compute import KnownResults
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.export.encoding import pdf
from bandit_explorer.render.export.figure import FigureContent


def sheets_of(lesson: Lesson, *, beats: bool, overlays: bool, notes: bool) -> list[tuple[int, int]]:
    """The page's position and the beats taken, for each sheet. The choices are `write_deck`'s."""
    left_out = set() if overlays else earlier_overlays(lesson, notes=notes)
    return [moment for moment in moments(lesson, every_beat=beats) if moment[0] not in left_out]


def write_deck(
    lesson: Lesson,
    spec: FigureSpec,
    path: PathLike,
    progress: Progress | None,
    *,
    beats: bool = False,
    overlays: bool = False,
    notes: bool = False,
    page: int | None = None,
    watch: Callable[[Snapshot, Words], None] = lambda snapshot, words: None,
    known: KnownResults | None = None,
) -> None:
    """Print a lesson, with a sheet for each page as it stands after its last beat.

    Args:
        spec: The size and the theme of the sheets.
        progress: If given, this is told the share of the work that is done.
        beats: Whether every beat has a sheet.
        overlays: Whether every overlay of a slide has a sheet, and not only the last.
        notes: Whether each sheet has the speaker's notes.
        page: If given, only this page is printed. Pages count from 1.
        watch: This is shown each sheet as it is printed.
        known: The experiments in this are not run again.
    """
    check_is_not_shown(lesson, path)
    wanted = sheets_of(lesson, beats=beats, overlays=overlays or page is not None, notes=notes)
    if page is not None:
        wanted = [(position, beat) for position, beat in wanted if position == page - 1]

    report = ignore_progress if progress is None else progress
    # Putting a slide on its sheet takes about as long as the rest of a sheet's work.
    slide_count = sum(bool(lesson.pages[position].pdf) for position, _ in wanted)
    painting_share = len(wanted) / (len(wanted) + slide_count)

    def report_painting(share: float) -> None:
        report(painting_share * share)

    def report_placing(share: float) -> None:
        report(painting_share + (1 - painting_share) * share)

    def sheets() -> Iterator[FigureContent]:
        for snapshot, words in all_printed(lesson, wanted, report_painting, known):
            watch(snapshot, words)
            yield page_figure(spec.showing(snapshot), words, notes=notes)

    title = lesson.title if spec.title and page is None else ""
    # The draft is opened first, so that a bad path is refused before any experiment runs.
    with drafting(path) as draft:
        draft.write_bytes(pdf(sheets(), spec, title, report_placing))


def page_figure(snapshot: Snapshot, words: Words, *, notes: bool = False) -> FigureContent:
    """A page's scene and words as one printed figure, with the speaker's `notes` if asked."""
    words = words._replace(is_printed=True)
    return FigureContent(snapshot, snapshot.view.layout, words=words, with_notes=notes)
