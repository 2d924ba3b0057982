"""Choosing a figure, with a preview, and saving or copying it."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QGridLayout,
    QLabel,
    QWidget,
)

from bandit_explorer.app import messages
from bandit_explorer.app.form import Form
from bandit_explorer.app.widgets import CAUTION, Note
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.figure_numbers import csv
from bandit_explorer.core.figures import FORMATS, FigureSpec, format_of, views_of
from bandit_explorer.core.limits import MIN_FIGURE_SIDE
from bandit_explorer.core.parameters import Choice
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.storage import write_atomically
from bandit_explorer.views import export

_FORMAT = Choice(
    "Format",
    "SVG and PDF stay sharp at any size. CSV holds the numbers.",
    {format: format.upper() + " (numbers)" * (format == "csv") for format in FORMATS},
)
_PREVIEW = QSize(640, 360)


class ExportDialog(QDialog):
    """`spec` and `path` are the choices so far; `outcome` says what was done."""

    def __init__(
        self, parent: QWidget, picture: Picture, frames: export.Frames, spec: FigureSpec, path: Path
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a figure")
        self._picture, self._frames = picture, frames
        self.spec, self.path, self.outcome = spec, path, ""
        fields = {**FigureSpec.parameters(), "format": _FORMAT}
        fields["view"] = replace(fields["view"], options=views_of(picture))  # type: ignore[call-arg]
        self.form = Form(fields, self._apply)
        self.form.setFixedWidth(14 * self.fontMetrics().height())
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFrameShape(QFrame.Shape.StyledPanel)
        self.preview.setFixedSize(_PREVIEW + QSize(4, 4))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.copy_button = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(self._copy)
        self.save_button.clicked.connect(self._save)
        buttons.rejected.connect(self.reject)
        grid = QGridLayout(self)
        grid.addWidget(self.form, 0, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.preview, 0, 1)
        self.caution = Note(CAUTION)
        grid.addWidget(self.caution, 1, 0, 1, 2)
        grid.addWidget(buttons, 2, 0, 1, 2)
        self.save_button.setDefault(True)
        self._refresh()

    @property
    def _figure(self) -> export.Figure:
        return export.Figure(self._picture, self.spec.view, self._frames)

    def follow(self, picture: Picture, frames: export.Frames, *, unfinished: bool) -> None:
        self._picture, self._frames = picture, frames
        self.caution.say("The experiment is unfinished. This has its results so far." * unfinished)
        self._preview()

    def _apply(self, key: str, value: Any) -> None:
        if key == "format":
            self.path = self.path.with_suffix(f".{value}")
        else:
            self.spec = replace(self.spec, **{key: value})
        self._refresh()

    def _refresh(self) -> None:
        self.form.display(SimpleNamespace(**vars(self.spec), format=format_of(self.path)))
        self._preview()

    def _preview(self) -> None:
        spec, ratio = self.spec, self.devicePixelRatioF()
        shape = Qt.AspectRatioMode.KeepAspectRatio
        size = QSize(spec.width, spec.height).scaled(_PREVIEW * ratio, shape)
        width, height = (max(side, MIN_FIGURE_SIDE) for side in (size.width(), size.height()))
        small = export.image(self._figure, replace(spec, width=width, height=height))
        small.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(small))

    def _is_valid(self) -> bool:
        return all(field.commit() for field in self.form.fields.values() if field.message.text())

    def _copy(self) -> None:
        if not self._is_valid():
            return
        clipboard, self.outcome = QApplication.clipboard(), "Copied the figure"
        try:
            if format_of(self.path) == "csv":
                clipboard.setText(csv(self._picture, self.spec.view).decode())
                self.outcome = "Copied the numbers"
            else:
                clipboard.setImage(export.image(self._figure, self.spec))
        except BanditError as error:
            messages.complain(self, "Nothing was copied.", error)
            return
        self.accept()

    def _save(self) -> None:
        if not self._is_valid():
            return
        kind = f"{format_of(self.path).upper()} files (*{self.path.suffix})"
        path = messages.choose_file(self, "Save the figure", self.path, kind, saving=True)
        if path is None:
            return
        try:
            data = export.encode(self._figure, self.spec, format_of(path))
            write_atomically(path, data)
        except BanditError as error:
            messages.complain(self, "The figure was not saved.", error)
            return
        self.path, self.outcome = path, f"Saved {path.name}"
        self.accept()
