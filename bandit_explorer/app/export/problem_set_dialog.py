"""The dialog that makes a problem set: a sheet of different exercises, and its key."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLabel, QVBoxLayout, QWidget

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Choice, Flag, Record
from bandit_explorer.base.progress import Progress
from bandit_explorer.io.exports import numbered_files
from bandit_explorer.io.exports.exercise import Exercise
from bandit_explorer.io.problem_sets import files, sheets, variants
from bandit_explorer.io.problem_sets.blocks import Document
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.export import printed_sheets
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import CAUTION, ERROR, MUTED, Note
from bandit_explorer.widgets.editors.form import ParameterForm
from bandit_explorer.widgets.progress import run_with_progress

_FORMATS = {"pdf": "PDF", "tex": "LaTeX"}
_CHOICES_WIDTH_LINES = 18
_PREVIEW_SHARE = 0.85  # The page is this high, as a share of the export dialog.


@dataclass(frozen=True)
class _Settings(Record):
    count: int = variants.VARIANTS.field(6)
    one_per_page: bool = Flag("One to a page", "Each page then repeats the rule.").field(False)
    format: str = Choice("Format", "A PDF needs no LaTeX.", _FORMATS).field("pdf")


class ProblemSetDialog(QDialog):
    """Shows the first page of a problem set, and saves its sheet and its key.

    Once it is accepted, `saved` has the paths of those two.

    Args:
        parent: The export dialog.
        snapshot: What is on screen. The exercises are about its selected policy.
        folder: Where the files are proposed to go.
    """

    def __init__(self, parent: QWidget, snapshot: Snapshot, folder: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Problem set")
        self.setFont(parent.font())
        self.saved: list[Path] = []
        self._snapshot = snapshot
        self._folder = folder
        self._settings = _Settings()
        self._exercises: list[Exercise] = []
        self.form = ParameterForm(_Settings.parameters(), self._choose)
        self.form.display(self._settings)
        self.summary = Note(MUTED)
        self.refusal = Note(ERROR)
        self.preview = QLabel()
        self.preview.setAccessibleName("The sheet's first page")
        height = round(_PREVIEW_SHARE * parent.height())
        width = height * printed_sheets.PAGE.width() // printed_sheets.PAGE.height()
        self.preview.setFixedSize(QSize(width, height))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save_button = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)
        self.save_button.setDefault(True)

        # The search may show its progress, which it must not do inside a field's own handler.
        self._search_timer = QTimer(self, singleShot=True, interval=0)
        self._search_timer.timeout.connect(self._search)
        self._search_timer.start()
        self.save_button.clicked.connect(self._save)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._search_timer.stop)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        broken = assumptions.broken(self._snapshot.scenario, [self._snapshot.policy])
        caution = Note(CAUTION)
        caution.say(" ".join(broken))
        choices = QWidget()
        choices.setFixedWidth(_CHOICES_WIDTH_LINES * self.fontMetrics().height())
        column = QVBoxLayout(choices)
        for part in (self.form, self.summary, caution, self.refusal):
            column.addWidget(part)
        column.addStretch()
        grid = QGridLayout(self)
        grid.addWidget(choices, 0, 0)
        grid.addWidget(self.preview, 0, 1)
        grid.addWidget(buttons, 1, 0, 1, 2)

    def _choose(self, key: str, value: Any) -> None:
        if value == getattr(self._settings, key):  # A field commits again when it loses the focus.
            return
        self._settings = replace(self._settings, **{key: value})
        self.form.display(self._settings)
        self._search_timer.start()

    def _search(self) -> None:
        """Find the exercises, unless they are at hand, and show them or say why there are none."""
        self._search_timer.stop()
        if len(self._exercises) != self._settings.count:
            self._exercises = []
            self.refusal.say("")
            run_with_progress(self, "Looking for good rounds…", self._find_exercises)
            self.activateWindow()  # A progress dialog may have taken the keyboard.
        self.save_button.setEnabled(bool(self._exercises or not self.refusal.text()))
        if not self._exercises:
            self.summary.say("")
            self.preview.clear()
            return
        on_bonus = sum(each.turns_on_bonus for each in self._exercises)
        self.summary.say(
            f"In {on_bonus} of {len(self._exercises)}, the answer is not the arm with the best "
            "estimate. The worked key is saved beside the sheet."
        )
        ratio = self.devicePixelRatioF()
        picture = printed_sheets.first_page(self._sheet(), self.preview.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(picture))

    def _find_exercises(self, progress: Progress) -> None:
        snapshot = self._snapshot
        count = self._settings.count
        try:
            self._exercises = variants.choose(
                snapshot.scenario, snapshot.policy, count, snapshot.view.notation, progress
            )
        except BanditError as error:
            self.refusal.say(f"{error}.")

    def _sheet(self) -> Document:
        return sheets.sheet(self._exercises, one_per_page=self._settings.one_per_page)

    def _save(self) -> None:
        if not self.form.fields["count"].commit():
            return
        self._search()
        paths = self._ask_for_paths() if self._exercises else None
        if paths is None:
            return
        sheet_path, key_path = paths

        def write(progress: Progress) -> None:
            files.check(paths)
            files.write(
                {sheet_path: self._sheet(), key_path: sheets.key(self._exercises)},
                lambda document: printed_sheets.encode(document, progress),
            )

        if run_with_progress(self, "Saving the sheet and its key…", write):
            self.saved = list(paths)
            self.accept()

    def _ask_for_paths(self) -> tuple[Path, Path] | None:
        """The paths of the sheet and of the key; None if the lecturer cancels."""
        format = self._settings.format
        proposed = self._folder / f"exercises.{format}"
        if numbered_files.is_taken(proposed, 0):
            proposed = numbered_files.next_free(proposed, 0)
        kind = f"{_FORMATS[format]} files (*.{format})"
        sheet_path = messages.choose_file(self, "Save the sheet", proposed, kind, saving=True)
        if sheet_path is None:
            return None
        key_path = sheet_path.with_stem(f"{sheet_path.stem}-key")
        if os.path.lexists(key_path) and not messages.may_replace(self, key_path):
            return None
        return sheet_path, key_path
