"""Where an export goes: the name that is proposed for it, and the fields that show it."""

import contextlib
import os
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QPushButton, QSizePolicy, QWidget

from bandit_explorer.app.export.settings import ExportSettings
from bandit_explorer.base.errors import BanditError
from bandit_explorer.presentation.figure_spec import FORMATS, format_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.widgets.guard import guarded

NEUTRAL_STEM = "bandit"


def _is_folder(path: Path) -> bool:
    # `Path.is_dir` would raise for a folder that may not be looked into.
    return os.path.isdir(path)  # noqa: PTH112


def documents_folder() -> Path:
    """The user's folder of documents, or the home folder if there is none."""
    location = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(location) if _is_folder(Path(location)) else Path.home()


def usual_folder(last_export: Path | None, document: Path | None) -> Path:
    """The folder of the last export if it is still there, or else that of the open document."""
    for file in (last_export, document):
        if file and _is_folder(file.parent):
            return file.parent.absolute()
    return documents_folder()


def descriptive_name(settings: ExportSettings, snapshot: Snapshot, document: Path | None) -> str:
    """A name such as "lecture-regret-round-12.png", for an export of the snapshot.

    The name of the open `document` may tell what a figure hides, and is then left out.
    """
    hides_something = snapshot.hides_future or not settings.means
    parts = [NEUTRAL_STEM if document is None or hides_something else document.stem]
    if snapshot.game:
        parts.append("game")
    elif settings.is_of_rounds:
        parts.append("arms")
    else:
        parts.append(settings.view)
    if settings.spacing != "one":
        parts.append(f"rounds-{settings.first}-{settings.last}")
    elif settings.shows_a_round(snapshot):
        parts.append(f"round-{snapshot.cursor.round}")
    return f"{'-'.join(parts)}.{settings.format}"


def _named_format(name: str) -> str | None:
    """The key of `FORMATS` that a name ends in, if any."""
    suffix = Path(name).suffix.lower().removeprefix(".")
    return suffix if suffix in FORMATS else None


class Destination(QWidget):
    """Shows the file's name, which can be typed over, and its folder.

    The name follows the proposals until the user types one. After that only its suffix follows.
    A typed name may also be a whole path.
    """

    format_typed = Signal(str)  # The name now ends in the suffix of this other format.

    def __init__(self) -> None:
        super().__init__()
        self._proposal = Path()
        self.name = QLineEdit()
        self.name.setAccessibleName("File name")
        self.name.textEdited.connect(self._on_typed)
        self.folder = _FolderLabel()
        self.browse_button = QPushButton("Save &elsewhere…", autoDefault=False)
        self.browse_button.setToolTip("Browse for a folder, and save the file there.")
        name_label = QLabel("File &name")
        name_label.setBuddy(self.name)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.addWidget(name_label, 0, 0)
        self._grid.addWidget(self.name, 0, 1)
        self._grid.addWidget(QLabel("In folder"), 1, 0)
        self._grid.addWidget(self.folder, 1, 1)
        self._grid.addWidget(self.browse_button, 0, 2)
        self._grid.setColumnStretch(1, 1)

    def put_buttons(self, buttons: QWidget) -> None:
        """Put the dialog's buttons in the corner that the fields leave free."""
        self._grid.addWidget(buttons, 1, 2)

    def propose(self, path: Path) -> None:
        """Show a path, or take only its folder and its suffix if the user has typed a name."""
        self._proposal = path
        text = self._text
        if not self.name.isModified():
            self.name.setText(path.name)
        elif _named_format(text) not in (None, format_of(path)):
            self.name.setText(text.removesuffix(Path(text).suffix) + path.suffix)
            self.name.setModified(True)
        self._show_folder()

    def path(self) -> Path:
        """The file that is to be written, or a `BanditError` if the name will not do."""
        path = self._typed_path()
        if self._is_only_a_folder or path.name.startswith("."):
            raise BanditError("Give the file a name")
        if not path.suffix[1:].isalpha() and not _named_format(path.name):
            # A name such as "delta-0.05" has no suffix yet.
            path = path.with_name(path.name + self._proposal.suffix)
        format_of(path)
        return path

    def select_stem(self) -> None:
        """Take the keyboard, so that typing replaces the name but keeps its suffix."""
        self.name.setFocus()
        self.name.setSelection(0, len(self._proposal.stem))

    @property
    def _text(self) -> str:
        return self.name.text().strip()

    @property
    def _is_only_a_folder(self) -> bool:
        return self._text in ("", "~", ".") or self._text.endswith(("/", os.sep))

    def _typed_path(self) -> Path:
        path = Path(self._text)
        with contextlib.suppress(RuntimeError):  # A name such as "~draft" is nobody's home.
            path = path.expanduser()
        return self._proposal.parent / path

    def _on_typed(self) -> None:
        self._show_folder()
        format = _named_format(self._text)
        if format not in (None, format_of(self._proposal)):
            self.format_typed.emit(format)

    def _show_folder(self) -> None:
        path = self._typed_path()
        self.folder.display(path if self._is_only_a_folder else path.parent)


@guarded
class _FolderLabel(QLabel):
    """A folder's path, which loses its middle if it is too long."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._whole_text = ""

    def display(self, folder: Path) -> None:
        self._whole_text = str(folder)
        self.setAccessibleName(f"In folder {folder}")
        self.setToolTip(self._whole_text)
        self._elide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._elide()

    def _elide(self) -> None:
        middle = Qt.TextElideMode.ElideMiddle
        self.setText(self.fontMetrics().elidedText(self._whole_text, middle, self.width()))
