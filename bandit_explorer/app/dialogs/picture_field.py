"""Getting a picture for a page: chosen, pasted or dropped; and the page dialog's row for that."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLineEdit, QWidget

from bandit_explorer.app.documents.file_filters import PICTURE_FILTER
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_PROSE
from bandit_explorer.base.storage import explaining, write_atomically
from bandit_explorer.io.pictures import lesson_pictures
from bandit_explorer.lessons.decks import short_digest
from bandit_explorer.lessons.lesson import IMAGE_SUFFIXES, Page
from bandit_explorer.render.buffers import bytes_in, open_buffer
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import tool_button
from bandit_explorer.widgets.dragged_files import files_in

NOT_ADDED = "The picture was not added."


def pictures_in(data: QMimeData | None) -> list[Path] | list[QImage]:
    """The pictures that were dragged or copied: files if there are any, or else pixels."""
    if data is None:
        return []
    files = files_in(data)
    if files:
        return files if all(file.suffix.lower() in IMAGE_SUFFIXES for file in files) else []
    # A spreadsheet offers a picture of its cells too, while a browser adds only an address.
    text = data.text().strip()
    if data.hasImage() and (not text or text.startswith(("http:", "https:", "data:"))):
        return [QImage(data.imageData())]
    return []


def file_of(picture: Path | QImage, pasted_folder: Path) -> str:
    """The path that a page can have for a picture, which is checked. Pixels are saved first."""
    if isinstance(picture, Path):
        if picture.suffix.lower() not in IMAGE_SUFFIXES:
            raise BanditError("is not a PNG, JPEG or SVG picture", file=str(picture))
        return lesson_pictures.checked_path(picture)
    buffer = open_buffer()
    if not picture.save(buffer, "PNG"):  # type: ignore[call-overload]
        raise BanditError("It is empty, or of a kind that cannot be read")
    data = bytes_in(buffer)
    file = pasted_folder / f"pasted-{short_digest(data)}.png"
    with explaining(file):
        pasted_folder.mkdir(parents=True, exist_ok=True)
    write_atomically(file, data)
    return lesson_pictures.checked_path(file)


class PictureField(QWidget):
    """A page's picture and its description. For a slide there is only the description.

    Args:
        page: The page to start from.
        folder: Where the search for a picture starts.
        pasted_folder: Where a pasted picture is kept.
    """

    changed = Signal()  # There is another picture, or none.

    def __init__(self, page: Page, folder: Path, pasted_folder: Path) -> None:
        super().__init__()
        self._image = page.image
        self._is_slide = bool(page.pdf)
        self._folder = folder
        self._pasted_folder = pasted_folder
        self.alt = QLineEdit(page.alt, maxLength=MAX_PROSE)
        self.alt.setAccessibleName("Description of the picture")
        self.alt.setPlaceholderText("Description")
        self.alt.setToolTip("For those who cannot see it, here and in the web page")
        self.choose = tool_button("image-outline", "Choose a picture", self._choose, "Choose…")
        self.paste = tool_button("content-paste", "Paste a picture", self._paste, "Paste")
        self.remove = tool_button("close", "Remove the picture", lambda: self._set(""))
        self.setFocusProxy(self.alt if self._is_slide else self.choose)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.choose)
        row.addWidget(self.paste)
        row.addWidget(self.alt, stretch=1)
        row.addWidget(self.remove)
        row.addStretch()
        self._show_parts()

    @property
    def fields(self) -> dict[str, Any]:
        """The page's fields that this row edits."""
        has_file = self._is_slide or self._image
        return {"image": self._image, "alt": self.alt.text() if has_file else ""}

    def takes(self, data: QMimeData | None) -> bool:
        return not self._is_slide and bool(pictures_in(data))

    def take(self, data: QMimeData | None) -> None:
        """Take the first picture that was dragged or copied."""
        if self.takes(data):
            self._take_picture(pictures_in(data)[0])
        else:
            messages.inform(self, NOT_ADDED, "Copy a picture, or a picture's file, first.")

    def _paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def _choose(self) -> None:
        title = "Choose a picture"
        if path := messages.choose_file(self, title, self._folder, PICTURE_FILTER, saving=False):
            self._take_picture(path)

    def _take_picture(self, picture: Path | QImage) -> None:
        try:
            self._set(file_of(picture, self._pasted_folder))
        except BanditError as error:
            messages.complain(self, NOT_ADDED, error)

    def _set(self, image: str) -> None:
        self._image = image
        self._show_parts()
        self.changed.emit()

    def _show_parts(self) -> None:
        self.choose.setHidden(self._is_slide)
        self.paste.setHidden(self._is_slide)
        self.alt.setHidden(not self._is_slide and not self._image)
        self.remove.setHidden(not self._image)
