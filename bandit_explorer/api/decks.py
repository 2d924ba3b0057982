"""The public function that prints a lesson. Qt is loaded only once its arguments are checked.

A beat is one step of a lesson's page: what happens when the lecturer moves on once.
"""

import os
from dataclasses import replace
from typing import Any, Unpack

from bandit_explorer.api import display, files, notices
from bandit_explorer.api.arguments import check_flag, checked, path_or
from bandit_explorer.api.choices import StyleChoices
from bandit_explorer.api.figures import broken_assumptions
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.storage import PathLike, check_writable, write_atomically
from bandit_explorer.io.exports import figure_numbers, format_limits
from bandit_explorer.io.pictures import lesson_pictures
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.lessons.printing import last_beat, printed
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation import figure_request, ignored_choices
from bandit_explorer.presentation.figure_spec import TABLES, WEB_PAGE, FigureSpec, format_of
from bandit_explorer.presentation.view.snapshot import Snapshot


@checked(
    lesson=path_or(Lesson, "a lesson's file or built-in name"), beats=check_flag, notes=check_flag
)
def save_deck(
    lesson: Lesson | PathLike,
    path: PathLike,
    *,
    page: int | None = None,
    beats: bool = False,
    notes: bool = False,
    allow_code: bool = False,
    progress: Progress | None = None,
    **choices: Unpack[StyleChoices],
) -> None:
    """Print a lesson as a PDF deck, or one page of it. A page stands as after its last beat.

    With the suffix .html it is a web page instead, which has every beat and never the notes.

    Args:
        lesson: The lesson's file, or its built-in name.
        path: The file to write. It is a PDF or a web page; one page may also be a PNG, an SVG or
            a table.
        page: The only page to print, from 1. By default all are printed.
        beats: Whether to print each page once for every beat, and every overlay of a slide.
        notes: Whether to print the speaker's notes under each page.
        allow_code: Whether the Python policies that the lesson names may run.
        progress: A function that is told the share done, and may raise to stop the work.
        **choices: Those of `save_figure` for size and style. `StyleChoices` describes each.
    """
    format = format_of(path, or_web_page=True)
    given = figure_request.given(choices)
    document = lesson if isinstance(lesson, Lesson) else files.read(lesson, allow_code=allow_code)
    _check_only_style(given)
    # The view only picks a preset's height here. A page is as tall as the plot of the arms alone.
    spec = figure_request.form_for(given, view="arms")
    if not isinstance(document, Lesson):
        raise BanditError("is a scenario, not a lesson", file=str(lesson))
    _check_deck_format(path, page, beats=beats, notes=notes)
    format_limits.check(format, spec, frames=None, arms=1)
    ignored_choices.refuse_for_format(given, format)
    if page is not None and format in TABLES:
        _check_page_table(document.page(page), given, format)
    check_writable(path)
    lesson_pictures.check_is_not_shown(document, path)
    for problem in lesson_pictures.problems(document):
        notices.warn(problem)
    if "notation" in given:
        document = replace(document, notation=given["notation"])
    _print(document, spec, path, progress, page=page, beats=beats, notes=notes)


def _print(
    lesson: Lesson,
    spec: FigureSpec,
    path: PathLike,
    progress: Progress | None,
    *,
    page: int | None,
    beats: bool,
    notes: bool,
) -> None:
    """Write the file, and then warn of words that were not typeset and of broken assumptions."""
    broken: list[str] = []

    def note_assumptions(snapshot: Snapshot, words: Words) -> None:
        if words.page.has_plot:
            broken.extend(broken_assumptions(snapshot, snapshot.view.layout))

    with display.drawing():
        from bandit_explorer.render.export import deck
        from bandit_explorer.render.word_problems import lesson_problems

        # This also refuses a page that the lesson lacks.
        beat = 0 if page is None else last_beat(lesson.page(page))
        if format_of(path, or_web_page=True) == WEB_PAGE:
            from bandit_explorer.render.export.web.document import write_lesson

            number = None if page is None else int(page)
            write_lesson(lesson, spec, path, progress, page=number, watch=note_assumptions)
        elif page is None or format_of(path) == "pdf":
            deck.write_deck(
                lesson,
                spec,
                path,
                progress,
                beats=beats,
                overlays=beats,
                notes=notes,
                page=page,
                watch=note_assumptions,
            )
        else:
            snapshot, words = printed(lesson, int(page) - 1, beat, progress)
            note_assumptions(snapshot, words)
            _write_page(snapshot, words, spec, path, notes=notes)
        places = range(len(lesson.pages)) if page is None else [int(page) - 1]
        problems = list(lesson_problems(lesson, places, notes=notes))
    for problem in problems:
        notices.warn(problem)
    notices.warn_of_assumptions(broken)


def _write_page(
    snapshot: Snapshot, words: Words, spec: FigureSpec, path: PathLike, *, notes: bool
) -> None:
    """Write one page as a picture or as a table."""
    from bandit_explorer.render.export import deck, encoding

    format = format_of(path)
    snapshot = spec.showing(snapshot)  # The spec may leave out the curves from before an edit.
    content = deck.page_figure(snapshot, words, notes=notes)
    if format in TABLES:
        figure_numbers.write(snapshot, replace(spec, view=content.view), rounds=None, path=path)
    else:
        write_atomically(path, encoding.encode(content, spec, format))


def _check_only_style(choices: dict[str, Any]) -> None:
    others = [key for key in choices if key not in StyleChoices.__optional_keys__]
    if others:
        flag = others[0].replace("_", "-")
        raise BanditError(f"--{flag} is for a scenario; a lesson's pages set their own")


def _check_deck_format(path: PathLike, page: int | None, *, beats: bool, notes: bool) -> None:
    format = format_of(path, or_web_page=True)
    with inside(file=os.fspath(path)):
        if format == WEB_PAGE:
            if notes:
                raise BanditError("is for students, so it never holds the notes; print a .pdf")
            return
        if beats and format != "pdf":
            raise BanditError("must end in .pdf to hold every beat")
        if page is None and format != "pdf":
            raise BanditError("must end in .pdf for a whole lesson, or in .html; or choose a page")
        if notes and format in TABLES:
            raise BanditError("must be a picture to hold the notes")


def _check_page_table(page: Page, choices: dict[str, Any], format: str) -> None:
    """Refuse a table of a page that has no numbers, or with a choice that would change nothing."""
    if not page.has_plot:
        raise BanditError("has words alone, and so no numbers", "page")
    scene = page.scene(last_beat(page))
    spec = FigureSpec(view=scene.view.layout)
    ignored_choices.refuse_for_scene(choices, scene.view, scene, spec, format)
