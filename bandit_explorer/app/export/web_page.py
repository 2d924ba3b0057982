"""Saving the open lesson, or else the scene on screen, as a web page for students."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_explorer.app.dialogs.word_warnings import warn_of_words
from bandit_explorer.app.export.destination import NEUTRAL_STEM
from bandit_explorer.app.state.lesson_player import stored_results
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.progress import Progress
from bandit_explorer.io.documents.document_scenarios import with_scenarios
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.presentation.figure_spec import WEB_PAGE, FigureSpec
from bandit_explorer.render.export.web.document import write_lesson, write_scene
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.progress import run_with_progress


def ask_and_write(
    parent: QWidget, session: Session, lesson: Lesson | None, file: Path
) -> Path | None:
    """Ask where the web page goes, and write it. Return its path, or None if it was not written.

    Args:
        parent: The parent of the dialogs.
        session: The session, whose scene is exported unless a lesson is open.
        lesson: The open lesson, if there is one.
        file: The open file, or a name for one, after which the web page is named.
    """
    if lesson is None and session.view.hides_future:  # The file's name may tell what is hidden.
        file = file.with_stem(NEUTRAL_STEM)
    proposed = file.with_suffix(f".{WEB_PAGE}")
    path = messages.choose_file(
        parent, "Export a web page", proposed, f"Web pages (*.{WEB_PAGE})", saving=True
    )
    if path is None:
        return None
    if path.suffix.lower() != proposed.suffix:
        messages.ask(parent, "Nothing was saved.", f"{path.name} must end in {proposed.suffix}")
        return None
    if lesson is None:
        write = partial(write_scene, session.scene, FigureSpec(), path)
    else:
        lesson = replace(lesson, notation=session.view.notation)
        lesson = with_scenarios(lesson, session.code.given)
        write = partial(_write_lesson, session, lesson, path)
    if not run_with_progress(parent, "Painting the web page's frames…", write):
        return None
    if lesson is not None:
        warn_of_words(parent, lesson, notes=False)
    return path


def _write_lesson(session: Session, lesson: Lesson, path: Path, progress: Progress) -> None:
    known = stored_results(session, lesson, progress)
    write_lesson(lesson, FigureSpec(), path, progress, known=known)
