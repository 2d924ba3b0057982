"""What the lecturer is asked before one version of a document takes the place of another."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_explorer.widgets import messages
from bandit_explorer.widgets.messages import Button


def about_saving(window: QWidget, name: str, *, is_gone: bool) -> Button:
    """Save, Discard or Cancel."""
    question, detail = f"Save the changes to {name}?", "Otherwise they will be lost."
    if is_gone:
        question = f"{name} has been deleted or moved. Save it again?"
        detail = "Otherwise what is open here will be lost."
    return messages.ask(window, question, detail, Button.Save | Button.Discard | Button.Cancel)


def about_page(window: QWidget) -> Button:
    """Yes, No or Cancel."""
    question = "Put the scenario on screen into this page?"
    detail = "It differs from the page's, and is otherwise not saved."
    return messages.ask(window, question, detail, Button.Yes | Button.No | Button.Cancel)


def about_overwriting(window: QWidget, path: Path) -> Button:
    """Yes to overwrite, Save for another name, or Cancel."""
    return messages.ask(
        window,
        f"{path.name} has been changed elsewhere. Overwrite it?",
        "Those changes would be lost. To keep both versions, save yours under another name.",
        Button.Yes | Button.Save | Button.Cancel,
        {Button.Yes: "&Overwrite", Button.Save: "Save &as…"},
        default=Button.Save,
    )


def may_reload(window: QWidget, path: Path, *, has_edits: bool, is_undoable: bool) -> bool:
    detail = "Reloading replaces " + ("your unsaved changes" if has_edits else "what is open here")
    detail += ", and Undo takes that back." if is_undoable else ", which cannot be undone."
    return Button.Yes == messages.ask(
        window,
        f"{path.name} has been changed elsewhere. Reload it?",
        detail,
        Button.Yes | Button.Cancel,
        {Button.Yes: "&Reload", Button.Cancel: "&Keep mine"},
        default=Button.Cancel if has_edits else Button.Yes,
        icon=messages.Icon.Warning if has_edits else messages.Icon.Question,
    )
