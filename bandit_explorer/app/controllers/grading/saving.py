"""Saving a gradebook and its students' reports, where the lecturer chooses."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.grading.gradebook import Gradebook
from bandit_explorer.io.grading.gradebook_file import write_gradebook
from bandit_explorer.io.grading.student_reports import report_paths, write_reports
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.messages import Button


def save_gradebook(window: QWidget, book: Gradebook) -> Path | None:
    """Ask for a file, and write the gradebook to it. Give the file, unless nothing was saved."""
    graded = Path(book.folder)
    start = graded.parent / f"{graded.name}-grades.csv"
    title = "Save the gradebook, with its names"
    path = messages.choose_file(window, title, start, "CSV (*.csv)", saving=True)
    if path is None:
        return None
    try:
        write_gradebook(book, path)
    except BanditError as error:
        messages.complain(window, "The gradebook was not saved.", error)
        return None
    return path


def save_reports(window: QWidget, book: Gradebook) -> Path | None:
    """Ask for a place, and make a folder of reports there. Give it, if all of them were saved."""
    graded = Path(book.folder)
    parent = messages.choose_folder(window, "Where do the reports go?", graded.parent)
    if parent is None:
        return None
    folder = parent / f"{graded.name}-reports"
    has_reports = any(path.exists() for path in report_paths(book, folder))
    if has_reports and not _may_replace_reports(window, folder):
        return None
    try:
        write_reports(book, folder)
    except BanditError as error:
        messages.complain(window, "The reports were not all saved.", error)
        return None
    return folder


def _may_replace_reports(window: QWidget, folder: Path) -> bool:
    question = f"{folder.name} has reports already. Replace them?"
    buttons = Button.Yes | Button.Cancel
    labels = {Button.Yes: "&Replace"}
    return messages.ask(window, question, "", buttons, labels, default=Button.Cancel) == Button.Yes
