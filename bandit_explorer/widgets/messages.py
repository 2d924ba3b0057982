"""Dialogs that report a failure or ask a question. Their text is never read as markup."""

import os
import platform
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox, QWidget

from bandit_explorer._version import __version__
from bandit_explorer.base.errors import BanditError

Button = QMessageBox.StandardButton
Icon = QMessageBox.Icon


def ask(
    parent: QWidget | None,
    text: str,
    detail: str,
    buttons: Button = Button.Ok,
    labels: Mapping[Button, str] | None = None,
    *,
    default: Button | None = None,
    escape: Button | None = None,
    icon: Icon = Icon.Warning,
) -> Button:
    """Show a message box, wait for it to close, and return the button that was pressed.

    Args:
        text: The question or the news, in a sentence.
        detail: A paragraph that follows it.
        buttons: The standard buttons to offer, joined with `|`.
        labels: Other texts for any of those buttons.
        default: The button that Enter presses.
        escape: The button that Esc presses, if Qt cannot tell which that is.
    """
    box = _message_box(parent, text, detail, buttons)
    box.setIcon(icon)
    if default:
        box.setDefaultButton(default)
    if escape:
        box.setEscapeButton(escape)
    if labels:
        for button, label in labels.items():
            box.button(button).setText(label)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def dismiss(dialog: QDialog) -> None:
    """Delete a dialog after `exec`, and activate its parent.

    When two dialogs close together, a window manager may otherwise leave no window active.
    """
    if parent := dialog.parentWidget():
        parent.activateWindow()
    dialog.deleteLater()


def inform(parent: QWidget | None, text: str, detail: str) -> None:
    """Give some news, in a sentence of `text` and a paragraph of `detail`."""
    ask(parent, text, detail, icon=Icon.Information)


def complain(parent: QWidget | None, text: str, error: BanditError) -> None:
    """Say in `text` what failed, and give the error as the reason."""
    ask(parent, text, str(error))


def choose_file(
    parent: QWidget, title: str, start: Path, kind: str, *, saving: bool
) -> Path | None:
    """Ask for a file, and return None if the user cancels.

    Args:
        title: The dialog's title.
        start: The folder to start in, or a file to suggest.
        kind: A filter such as "Scenarios (*.toml)".
        saving: Whether the file is to be written. If so, the suffix of `start` is added if none is
            typed, and a file that exists is returned only if the user agrees to replace it.
    """
    folder = start if start.is_dir() else start.parent
    dialog = QFileDialog(parent, title, str(folder), kind)
    if saving:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(start.name)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    if not saving or path.suffix:
        return path
    # Qt's own default suffix comes too late for some systems' dialogs to ask about the whole name.
    path = path.with_name(path.name + start.suffix)
    if os.path.lexists(path) and not may_replace(parent, path):
        return choose_file(parent, title, path, kind, saving=True)
    return path


def choose_folder(parent: QWidget, title: str, start: Path) -> Path | None:
    """Ask for a folder, from the folder `start`, and return None if the user cancels."""
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return Path(dialog.selectedFiles()[0]) if accepted else None


def may_replace(parent: QWidget, path: Path) -> bool:
    """Ask whether a file that exists may be replaced. Enter says no."""
    answer = ask(
        parent,
        f"{path.name} already exists. Replace it?",
        "What it holds would be lost.",
        buttons=Button.Yes | Button.Cancel,
        labels={Button.Yes: "&Replace"},
        default=Button.Cancel,
    )
    return answer == Button.Yes


def _message_box(parent: QWidget | None, text: str, detail: str, buttons: Button) -> QMessageBox:
    # Informative text ignores the text format on some platforms, so both go in the main text.
    box = QMessageBox(Icon.Warning, "Bandit Explorer", "", buttons, parent)
    if buttons == Button.Discard | Button.Cancel:
        box.setDefaultButton(Button.Cancel)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{text}\n\n{detail}")
    return box


class ErrorReporter(QObject):
    """A context in which an unexpected error becomes a dialog, once, and the app goes on."""

    _raised = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[tuple[object, ...]] = set()
        # The connection is queued, because the error may come from inside a paint event.
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def __enter__(self) -> None:
        self._previous_hook = sys.excepthook
        sys.excepthook = self._hook

    def __exit__(self, *_: object) -> None:
        sys.excepthook = self._previous_hook

    def _hook(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        # An error counts as seen if one of its kind was raised on the same line.
        place: tuple[object, ...] = (kind,)
        if frames := traceback.extract_tb(trace):
            place = (kind, frames[-1].filename, frames[-1].lineno)
        if place not in self._seen:
            self._seen.add(place)
            self._raised.emit("".join(traceback.format_exception(kind, error, trace)))

    def _show(self, details: str) -> None:
        advice = "Your work is intact, and you can go on. The details will help a bug report."
        box = _message_box(self._window, "Something went wrong.", advice, Button.Ok)
        details = (
            f"Bandit Explorer {__version__}, {platform.platform()}, Qt {qVersion()}\n{details}"
        )
        box.setDetailedText(details)
        copy = box.addButton("&Copy the details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
        box.setDefaultButton(Button.Ok)
        box.setEscapeButton(Button.Ok)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
