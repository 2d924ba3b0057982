"""What the lecturer is asked before one version of a document takes the place of another."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_explorer.widgets import messages
from bandit_explorer.widgets.messages import Button


def about_saving(window: QWidget, name: str, *, is_gone: bool) -> Button:
    """Ask whether to save a document before it is closed. The answer is Save, Discard or Cancel."""
    if is_gone:
        question = f"{name} has been deleted or moved. Save it again?"
        detail = "Otherwise what is open here will be lost."
    else:
        question = f"Save the changes to {name}?"
        detail = "Otherwise they will be lost."
    return messages.ask(window, question, detail, Button.Save | Button.Discard | Button.Cancel)


def about_page(window: QWidget) -> Button:
    """Ask whether a page is to take the edits on screen. The answer is Yes, No or Cancel."""
    question = "Put the scenario on screen into this page?"
    detail = "It differs from the page's, and is otherwise not saved."
    return messages.ask(window, question, detail, Button.Yes | Button.No | Button.Cancel)


def about_figure(window: QWidget, path: Path) -> Button:
    """Ask what a figure that was dropped on a lesson is for. The answer is Yes, Open or Cancel."""
    return messages.ask(
        window,
        f"Add {path.name} to the lesson as a picture?",
        "It also holds the scenario that it was drawn from. Opening that closes the lesson.",
        Button.Yes | Button.Open | Button.Cancel,
        {Button.Yes: "&Add the picture", Button.Open: "&Open its scenario"},
        default=Button.Yes,
        icon=messages.Icon.Question,
    )


def may_open_lesson(window: QWidget, pdf: Path, lesson: Path) -> bool:
    """Ask whether to open the saved lesson that shows a PDF, in place of its bare slides."""
    answer = messages.ask(
        window,
        f"{pdf.name} already has a lesson, {lesson.name}. Open that?",
        "It has these slides, with the pages and notes that were added to them.",
        Button.Open | Button.Cancel,
        {Button.Open: "&Open the lesson", Button.Cancel: "&Slides alone"},
        default=Button.Open,
        icon=messages.Icon.Question,
    )
    return answer == Button.Open


def about_overwriting(window: QWidget, path: Path) -> Button:
    """Ask whether to overwrite changes made elsewhere.

    The answer is Yes to overwrite, Save to choose another name, or Cancel.
    """
    return messages.ask(
        window,
        f"{path.name} has been changed elsewhere. Overwrite it?",
        "Those changes would be lost. To keep both versions, save yours under another name.",
        Button.Yes | Button.Save | Button.Cancel,
        {Button.Yes: "&Overwrite", Button.Save: "Save &as…"},
        default=Button.Save,
    )


def may_reload(window: QWidget, path: Path, *, has_edits: bool, is_undoable: bool) -> bool:
    """Ask whether to reload a file that has been changed elsewhere."""
    replaced = "your unsaved changes" if has_edits else "what is open here"
    consequence = "and Undo takes that back" if is_undoable else "which cannot be undone"
    answer = messages.ask(
        window,
        f"{path.name} has been changed elsewhere. Reload it?",
        f"Reloading replaces {replaced}, {consequence}.",
        Button.Yes | Button.Cancel,
        {Button.Yes: "&Reload", Button.Cancel: "&Keep mine"},
        default=Button.Cancel if has_edits else Button.Yes,
        icon=messages.Icon.Warning if has_edits else messages.Icon.Question,
    )
    return answer == Button.Yes
