"""Choosing a table's columns, beside a preview of the arms that they give."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.app.dialogs.table_form import TableForm
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.typed_numbers import fixed, telling_decimals
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io.tables.arms import ImportedArms, arms_of
from bandit_explorer.io.tables.cells import MARKS
from bandit_explorer.io.tables.guess import complete
from bandit_explorer.io.tables.importing import refuse_for_a_known_cause
from bandit_explorer.io.tables.layout import Layout
from bandit_explorer.io.tables.opening import Opened, Pasted, Reading, open_tables
from bandit_explorer.io.tables.starter import starting_scenario
from bandit_explorer.io.tables.tally import Tally, tally
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import CAUTION, ERROR, MUTED, Note, Role, Scroller
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.progress import run_with_progress

TRUE_MEAN = "“True mean” now means the arm’s mean in this table"
_FAILURE = "The table was not opened."
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def ask_for_scenario(parent: QWidget, table: Sequence[Path] | str) -> Scenario | None:
    """The scenario that the user makes of a table's files or its text; None if they give up."""
    dialog = TableDialog(parent, table)
    accepted = dialog.load() and dialog.exec() == QDialog.DialogCode.Accepted
    messages.dismiss(dialog)
    return dialog.scenario if accepted else None


@guarded
class TableDialog(QDialog):
    def __init__(self, parent: QWidget, table: Sequence[Path] | str) -> None:
        super().__init__(parent)
        self._parent = parent
        self._tables: Sequence[object] = [Pasted(table)] if isinstance(table, str) else table
        self._name = _name_of(table)
        self.setWindowTitle(f"Arms from {self._name}")
        self.scenario: Scenario | None = None
        self._reading = Reading()
        self._opened: Opened | None = None
        self._tally: Tally | None = None
        self.form = TableForm()
        self.form.chosen.connect(self._on_chosen)
        self.advice = Note(CAUTION)
        self.preview = QTreeWidget()
        self.preview.setRootIsDecorated(False)
        self.preview.setAccessibleName("Preview of the arms")
        self.preview.setHeaderLabels(["Arm", "Observations", "Mean"])
        self.preview.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        header = self.preview.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(6 * self.fontMetrics().height())
        self.preview.setAlternatingRowColors(True)
        for column in (1, 2):
            self.preview.headerItem().setTextAlignment(column, _RIGHT)
        self.message, self.notices = Note(ERROR), Note(CAUTION)
        self.notices.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._notice_area = Scroller(self.notices)
        self.meaning, self.start = Note(Role.WindowText), Note(MUTED)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.ok = buttons.button(standard.Ok)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._arrange(buttons)

    def _arrange(self, buttons: QDialogButtonBox) -> None:
        column = QVBoxLayout(left := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (self.advice, self.form, self.message):
            column.addWidget(widget)
        column.addStretch(1)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(16)
        grid.addWidget(Scroller(left), 0, 0)
        grid.addLayout(right := QVBoxLayout(), 0, 1)
        right.addWidget(self.preview, 3)
        right.addWidget(self._notice_area, 2)
        for row, below in enumerate((self.meaning, self.start, buttons), 1):
            grid.addWidget(below, row, 0, 1, 2)
        for side in (0, 1):
            grid.setColumnStretch(side, 1)
        line = self.fontMetrics().height()
        self.resize(min(56 * line, self.screen().availableSize().width() - 2 * line), 30 * line)

    def load(self) -> bool:
        """Read the table for the first time. If that fails or is cancelled, the user knows."""

        def work(progress: Progress) -> None:
            self._guess(self._open(Reading(), progress))
            self._count(progress)

        is_loaded = run_with_progress(self._parent, f"Reading {self._name}…", work, _FAILURE)
        (self.ok if self.ok.isEnabled() else self.form.boxes["layout"]).setFocus()
        return is_loaded

    def _open(self, reading: Reading, progress: Progress) -> Opened:
        self._opened = open_tables(self._tables, reading, Layout(), progress)
        self._reading = reading
        return self._opened

    def _guess(self, opened: Opened) -> None:
        layout, is_sure = complete(opened.head, Layout())
        self.form.present(opened, layout)
        self.advice.say("" if is_sure else "This table can be read in several ways. Check these.")
        if not is_sure:
            try:
                refuse_for_a_known_cause(opened.head, layout)
            except BanditError as error:
                self.advice.say(_sentence(error))

    def _on_chosen(self, key: str) -> None:
        opened = self._opened
        value: Any = None if key == "columns" else self.form.boxes[key].currentData()
        assert opened

        def work(progress: Progress) -> None:
            if key == "sheet":
                self._guess(self._open(Reading(sheet=value or None), progress))
            elif key == "encoding":  # the columns stay as they were chosen
                layout = self.form.chosen_layout() or Layout()
                reading = replace(self._reading, encoding=value)
                self.form.present(self._open(reading, progress), layout)
            elif key in ("header", "delimiter"):
                self._guess(self._open(replace(self._reading, **{key: value}), progress))
            else:
                self.form.follow(opened.head)
            self._count(progress, again=key != "top")

        # Else disabling OK would pass the focus, and so Enter, to Cancel.
        self.form.boxes.get(key, self.form.columns).setFocus()
        self._show(None, "Reading was stopped. Choose a column again to go on.")
        self.message.hide()
        if not run_with_progress(self, f"Reading {self._name}…", self._explained(work), _FAILURE):
            self.message.show()

    def _explained(self, work: Callable[[Progress], None]) -> Callable[[Progress], None]:
        """Work whose refusal appears in the dialog, beside the control that can answer it."""

        def attempt(progress: Progress) -> None:
            try:
                work(progress)
            except BanditError as error:
                self.form.reveal(error.field)
                self._show(None, _sentence(error))

        return attempt

    def _count(self, progress: Progress, *, again: bool = True) -> None:
        boxes = self.form.boxes

        def work(progress: Progress) -> None:
            if not (self._opened and (layout := self.form.chosen_layout())):
                raise BanditError("choose the columns that hold the arms and their rewards")
            if again or self._tally is None:
                self._tally = None
                mark = MARKS.get(boxes["decimal"].currentData(), "")
                self._tally = tally(self._opened.head, layout, mark, progress)
            if self._tally.has_too_many_arms and not self._tally.looks_like_ids:
                self.form.reveal("top")
                boxes["top"].setCurrentIndex(max(0, boxes["top"].currentIndex()))
            top = None if self._tally.looks_like_ids else boxes["top"].currentData()
            self._show(arms_of(self._tally, top, lambda share: progress(1)))

        self._explained(work)(progress)

    def _show(self, found: ImportedArms | None, problem: str = "") -> None:
        self.scenario = scenario = starting_scenario(found.arms, found.file) if found else None
        self.message.say(problem)
        self.advice.setVisible(self.advice.text() not in ("", problem))
        notices = [*found.notices, *assumptions.broken(scenario)] if found and scenario else []
        self.notices.say("\n".join(notices))
        self._notice_area.setVisible(bool(self.notices.text()))
        self.ok.setEnabled(found is not None)
        self.ok.setText(f"Use these {len(found.arms)} arms" if found else "Use these arms")
        self.preview.clear()
        self.meaning.say(f"{TRUE_MEAN}: a pull draws one of its observations at random.")
        self.start.say(" ")
        if not (found and scenario):
            return
        self.ok.setDefault(True)
        *first, last = scenario.policy_labels
        self.start.say(
            f"{scenario.arms[0].title} arms, for {scenario.horizon:,} rounds of "
            f"{', '.join(first)} and an {last.lower()}."
        )
        decimals = _decimals([arm.mean for arm in found.arms])
        for arm, count in zip(found.arms, found.observations, strict=True):
            item = QTreeWidgetItem(
                self.preview, [arm.name, f"{count:,}", fixed(arm.mean, decimals)]
            )
            for column in (1, 2):
                item.setTextAlignment(column, _RIGHT)


def _name_of(table: Sequence[Path] | str) -> str:
    if isinstance(table, str):
        return "the pasted table"
    return table[0].name if len(table) == 1 else f"{len(table)} files"


def _sentence(error: BanditError) -> str:
    is_about_table = error.problem.startswith(("has ", "is ", "needs ", "unpacks "))
    text = f"The table {error.problem}" if is_about_table else error.problem
    return f"{text[0].upper()}{text[1:]}".rstrip(".") + "."


def _decimals(means: list[float]) -> int:
    """Enough for three digits of the largest mean, and to tell the best from the rest."""
    exponent = int(f"{max(map(abs, means)):e}".partition("e")[2])
    fewest = min(max(2 - exponent, 0), 12)
    return telling_decimals(means, fewest, fewest + 4)
