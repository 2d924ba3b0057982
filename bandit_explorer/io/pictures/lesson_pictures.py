"""A lesson and the files that its pages show: opening a PDF, following it, and their faults."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.storage import PathLike, in_real_folder
from bandit_explorer.io.pictures import store
from bandit_explorer.lessons.decks import Deck
from bandit_explorer.lessons.following import followed
from bandit_explorer.lessons.lesson import Lesson, Page


def checked_path(path: PathLike) -> str:
    """The absolute path of a PDF or a picture, which is read now. It raises if that fails."""
    file = os.fspath(in_real_folder(path))
    store.refresh(file)
    with inside(file=os.fspath(path)):
        store.source_at(file)
    return file


def from_pdf(path: PathLike) -> Lesson:
    """The lesson that has a page for each page of a PDF, and the first one's heading."""
    file = checked_path(path)
    with inside(file=os.fspath(path)):
        deck = _deck_at(file)
    pages = [Page.of_slide(file, number) for number in range(1, len(deck.slides) + 1)]
    return Lesson(title=deck.slides[0].heading, pages=pages, decks=[deck])


def _deck_at(path: str) -> Deck:
    pdf = store.pdf_at(path)
    return Deck(path, pdf.digest, pdf.marks)


def with_files_read(lesson: Lesson, folder: Path) -> Lesson:
    """A lesson that has just been read from `folder`, brought up to date with its files.

    A file that is not where the lesson says is looked for beside the lesson, unless another of its
    files has the same name.
    """
    name_counts = Counter(Path(file).name for file in lesson.files)
    found = {}
    for file in lesson.files:
        beside = os.fspath(in_real_folder(folder / Path(file).name))
        has_own_name = name_counts[Path(file).name] == 1
        if has_own_name and not os.path.lexists(file) and os.path.lexists(beside):
            found[file] = beside
    lesson = relocated(lesson, found)
    for file in lesson.files:
        store.refresh(file)
    return up_to_date(lesson)


def up_to_date(lesson: Lesson) -> Lesson:
    """The lesson as it suits the versions of its PDFs that are on show; itself if it does now."""
    for file in dict.fromkeys(page.pdf for page in lesson.pages if page.pdf):
        known = lesson.deck_of(file)
        with suppress(BanditError):  # Its pages say what is wrong, and keep their places.
            if known is None or known.digest != store.pdf_at(file).digest:
                lesson = followed(lesson, _deck_at(file))
    return lesson


def relocated(lesson: Lesson, new_paths: Mapping[str, str]) -> Lesson:
    """The lesson with other paths for some of its files."""
    if not new_paths:
        return lesson

    def moved(path: str) -> str:
        return new_paths.get(path, path)

    pages = [
        replace(page, image=moved(page.image), pdf=moved(page.pdf)) if page.file else page
        for page in lesson.pages
    ]
    decks = {moved(deck.pdf): deck._replace(pdf=moved(deck.pdf)) for deck in lesson.decks}
    return replace(lesson, pages=pages, decks=sorted(decks.values()))


def problem_of(page: Page) -> str:
    """A sentence on why a page's slide or picture cannot be shown; empty if it can."""
    try:
        if page.pdf:
            store.pdf_at(page.pdf).size(page.slide_number)
        elif page.image:
            store.source_at(page.image)
    except BanditError as error:
        return error.about(Path(page.file).name)
    return ""


def problems(lesson: Lesson) -> list[str]:
    """A sentence for each fault of the lesson's files, with the pages that it affects."""
    affected: dict[str, list[int]] = defaultdict(list)
    for number, page in enumerate(lesson.pages, 1):
        if problem := problem_of(page):
            affected[problem].append(number)
    return [f"{_page_list(numbers)}: {problem}" for problem, numbers in affected.items()]


def _page_list(numbers: Sequence[int]) -> str:
    """Some rising page numbers in words, such as "Page 2" or "Pages 1–4, 6"."""
    if len(numbers) == 1:
        return f"Page {numbers[0]}"
    firsts = [number for number in numbers if number - 1 not in numbers]
    lasts = [number for number in numbers if number + 1 not in numbers]
    ranges = [
        str(first) if first == last else f"{first}–{last}"
        for first, last in zip(firsts, lasts, strict=True)
    ]
    return f"Pages {', '.join(ranges)}"


def earlier_overlays(lesson: Lesson, *, notes: bool) -> set[int]:
    """The positions of the slides that a handout can do without.

    Each is an overlay of a frame of which the lesson has a later one. A slide with words or a plot
    beside it is never among them, nor is one with notes if the `notes` are printed.
    """
    places = set()
    later_slides: dict[tuple[str, int], int] = {}  # This has each frame's highest slide so far.
    for place, page in reversed(list(enumerate(lesson.pages))):
        if not page.pdf or problem_of(page):
            continue
        frame = (page.pdf, store.pdf_at(page.pdf).frames[page.slide_number - 1])
        if later_slides.get(frame, 0) <= page.slide_number:
            later_slides[frame] = page.slide_number
        elif page.is_whole_slide and not (notes and page.notes):
            places.add(place)
    return places


def shows(lesson: Lesson, path: PathLike) -> bool:
    """Whether any of the lesson's pages shows the file at a path."""
    for file in lesson.files:
        with suppress(OSError):
            if Path(file).samefile(path):
                return True
    return False


def check_is_not_shown(lesson: Lesson, path: PathLike) -> None:
    """Refuse to write to a file that the lesson's pages show."""
    if shows(lesson, path):
        problem = "is shown in the lesson, and would be lost; choose another name"
        raise BanditError(problem, file=os.fspath(path))
