"""Choosing a table's columns, beside a preview of the arms that they give.

A table's head is what its first rows tell of it, with the source from which all its rows can be
read. Its layout says which columns hold the arms and their rewards.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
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
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.typed_numbers import distinguishing_decimals, fixed
from bandit_explorer.io.tables.cells import MARKS
from bandit_explorer.io.tables.imported import ImportedScenario
from bandit_explorer.io.tables.importing import contexts_of, refuse_malformed_table
from bandit_explorer.io.tables.label_guess import headed_label, likely_label
from bandit_explorer.io.tables.layout import TableLayout
from bandit_explorer.io.tables.opening import Opened, Pasted, Reading, open_tables
from bandit_explorer.io.tables.rewards.arms import ImportedArms, arms_of
from bandit_explorer.io.tables.rewards.guess import guess_layout
from bandit_explorer.io.tables.rewards.starter import starting_scenario
from bandit_explorer.io.tables.rewards.tally import RewardTally, tally
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions
from bandit_explorer.widgets import messages
from bandit_explorer.widgets.controls import CAUTION, ERROR, MUTED, Note, PaletteRole, Scroller
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.progress import run_with_progress

TRUE_MEAN = "“True mean” now means the arm’s mean in this table"
_USUAL_MEANING = f"{TRUE_MEAN}: a pull draws one of its observations at random."
# These layouts mean something else.
_MEANINGS = {
    "labelled": "Each round shows a row’s features, in a shuffled order. Its label’s arm pays 1.",
    "replay": "Round t pays the chosen arm’s cell in row t.",
}
_USUAL_HEADINGS = ["Arm", "Observations", "Mean"]
_LABELS_HEADINGS = ["Arm", "Rows", "Share"]
_FAILURE = "The table was not opened."
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_NAME_COLUMN = 0
_NUMBER_COLUMNS = (1, 2)
# These sizes are multiples of the height of a line of text.
_WIDTH_LINES = 56
_HEIGHT_LINES = 35
_LEAST_COLUMN_LINES = 6
_MOST_USUAL_DECIMALS = 12
_MOST_EXTRA_DECIMALS = 4


def ask_for_scenario(parent: QWidget, table: Sequence[Path] | str) -> Scenario | None:
    """The scenario that the user makes of a table's files or its text; None if they give up."""
    dialog = TableDialog(parent, table)
    accepted = False
    if dialog.load():
        accepted = dialog.exec() == QDialog.DialogCode.Accepted
    messages.dismiss(dialog)
    return dialog.scenario if accepted else None


@guarded
class TableDialog(QDialog):
    """Reads a table anew at each choice. `scenario` is what the present choices give, if anything.

    Call `load` before `exec`.

    Args:
        parent: The widget over which the dialog opens.
        table: The paths of one file or of several, or else the text of a pasted table.
    """

    def __init__(self, parent: QWidget, table: Sequence[Path] | str) -> None:
        super().__init__(parent)
        self._parent = parent
        self._tables: Sequence[object] = [Pasted(table)] if isinstance(table, str) else table
        self._name = _name_of(table)
        self.setWindowTitle(f"Arms from {self._name}")
        self.scenario: Scenario | None = None
        self._reading = Reading()
        self._opened: Opened | None = None
        self._tally: RewardTally | None = None
        self.form = TableForm()
        self.form.chosen.connect(self._on_chosen)
        self.advice = Note(CAUTION)
        self.preview = self._make_preview()
        self.message = Note(ERROR)
        self.notices = Note(CAUTION)
        self.notices.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._notice_area = Scroller(self.notices)
        self.meaning = Note(PaletteRole.WindowText)
        self.start = Note(MUTED)  # This describes the scenario that the arms will start in.
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.ok = buttons.button(standard.Ok)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._lay_out(buttons)

    def _make_preview(self) -> QTreeWidget:
        preview = QTreeWidget()
        preview.setRootIsDecorated(False)
        preview.setAccessibleName("Preview of the arms")
        preview.setHeaderLabels(_USUAL_HEADINGS)
        preview.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        preview.setAlternatingRowColors(True)
        header = preview.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(_NAME_COLUMN, QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(_LEAST_COLUMN_LINES * self.fontMetrics().height())
        _align_numbers(preview.headerItem())
        return preview

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        choices = QWidget()
        left = QVBoxLayout(choices)
        left.setContentsMargins(0, 0, 0, 0)
        for widget in (self.advice, self.form):
            left.addWidget(widget)
        left.addStretch(1)
        right = QVBoxLayout()
        # A long form scrolls, so the reason for a refusal stands here, where it is always seen.
        right.addWidget(self.message)
        right.addWidget(self.preview, stretch=1)
        right.addWidget(self._notice_area, stretch=1)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(16)
        grid.addWidget(Scroller(choices), 0, 0)
        grid.addLayout(right, 0, 1)
        for row, below in enumerate((self.meaning, self.start, buttons), 1):
            grid.addWidget(below, row, 0, 1, 2)
        for side in (0, 1):
            grid.setColumnStretch(side, 1)
        line = self.fontMetrics().height()
        largest = self.screen().availableSize() - QSize(2 * line, 4 * line)
        self.resize(QSize(_WIDTH_LINES * line, _HEIGHT_LINES * line).boundedTo(largest))

    def load(self) -> bool:
        """Read the table for the first time. False means a cancel, or a failure already shown."""

        def work(progress: Progress) -> None:
            self._guess_layout(self._open(Reading(), progress))
            self._explaining_refusal(self._preview_arms, progress)

        is_loaded = run_with_progress(self._parent, f"Reading {self._name}…", work, _FAILURE)
        if self.ok.isEnabled():
            self.ok.setFocus()
        else:
            self.form.boxes["layout"].setFocus()
        return is_loaded

    def _open(self, reading: Reading, progress: Progress) -> Opened:
        self._opened = open_tables(self._tables, reading, TableLayout(), progress)
        self._reading = reading
        return self._opened

    def _guess_layout(self, opened: Opened) -> None:
        """Fill the form with the likeliest meaning of the columns, and say if it is in doubt."""
        layout, is_sure = guess_layout(opened.head, TableLayout())
        label = headed_label(opened.head)
        if self.form.kind == "labelled":  # Another header or sheet leaves the table labelled.
            label = likely_label(opened.head)
            is_sure = False
        if label and not is_sure:
            self.form.offer_table(opened, TableLayout(label=label.position + 1))
            self.advice.say("This looks like a labelled table. Check its label and its features.")
            return
        self.form.offer_table(opened, layout)
        if is_sure:
            self.advice.say("")
            return
        self.advice.say("This table can be read in several ways. Check these.")
        try:
            refuse_malformed_table(opened.head, layout)
        except BanditError as error:
            self.advice.say(_sentence(error))

    def _on_chosen(self, key: str) -> None:
        """Read the table again, now that the user has changed the control with this key."""
        # Otherwise disabling OK would pass the focus, and so Enter, to Cancel.
        if key != "cuts":  # That field may have been left, which is what finished its editing.
            self.form.controls[key].setFocus()
        # This message waits, hidden, in case the reading is cancelled or fails. A reading that
        # finishes replaces it.
        self._show_problem("Reading was stopped. Choose a column again to go on.")
        self.message.hide()
        work = partial(self._explaining_refusal, partial(self._follow_choice, key))
        if not run_with_progress(self, f"Reading {self._name}…", work, _FAILURE):
            self.message.show()

    def _follow_choice(self, key: str, progress: Progress) -> None:
        """Update the form and the preview, opening the table again if this control needs that."""
        value: Any = self.form.boxes[key].currentData() if key in self.form.boxes else None
        if key == "sheet":
            sheet = value if value else None  # The empty value stands for all sheets together.
            self._guess_layout(self._open(Reading(sheet=sheet), progress))
        elif key == "encoding":  # The columns stay as they were chosen.
            layout = self.form.chosen_layout()
            if layout is None:
                layout = TableLayout()
            opened = self._open(replace(self._reading, encoding=value), progress)
            self.form.offer_table(opened, layout)
        elif key in ("header", "delimiter"):
            self._guess_layout(self._open(replace(self._reading, **{key: value}), progress))
        else:
            assert self._opened
            if key == "label":
                self.form.follow_label(self._opened.head)
            self.form.show_needed_rows(self._opened.head)
        # "top" only says how many arms to keep, so it needs no new pass over the rows.
        self._preview_arms(progress, recount=key != "top")

    def _explaining_refusal(self, work: Callable[[Progress], None], progress: Progress) -> None:
        """Do some work. If it is refused, show why, beside the control that can answer that."""
        try:
            work(progress)
        except BanditError as error:
            self.form.reveal(error.field)
            self._show_problem(_sentence(error))

    def _preview_arms(self, progress: Progress, *, recount: bool = True) -> None:
        """Count the table's rows as the form says, and show the arms that they give."""
        boxes = self.form.boxes
        layout = self.form.chosen_layout()
        if self._opened is None or layout is None:
            raise BanditError("choose the columns that hold the arms and their rewards")
        decimal_mark = MARKS.get(boxes["decimal"].currentData(), "")
        if layout.gives_contexts:
            layout.check()
            self._show_contexts(contexts_of(self._opened.head, layout, decimal_mark, progress))
            return
        if recount or self._tally is None:
            self._tally = None  # If the count fails or is cancelled, the old one must not be used.
            self._tally = tally(self._opened.head, layout, decimal_mark, progress)
        most_arms = None
        # A column of ids is given no limit, so that `arms_of` refuses it and says why.
        if not self._tally.looks_like_ids:
            if self._tally.has_too_many_arms:
                self.form.reveal("top")
                if boxes["top"].currentIndex() < 0:
                    boxes["top"].setCurrentIndex(0)
            most_arms = boxes["top"].currentData()
        # The bar is full by now, but each report still gives Cancel a chance.
        self._show_arms(arms_of(self._tally, most_arms, lambda share: progress(1)))

    def _show_problem(self, problem: str) -> None:
        """Show that the choices give no arms, and why."""
        self.scenario = None
        self._show_notes(problem, notices=[])
        self.ok.setEnabled(False)
        self.ok.setText("Use these arms")
        self.preview.clear()
        if not self.form.features.are_chosen:
            self.form.features.list.tick_only(())
        self.start.say(" ")  # An empty note would give up its line, and the dialog would jump.

    def _show_arms(self, found: ImportedArms) -> None:
        scenario = starting_scenario(found.arms, found.file)
        self._show_scenario(scenario, found.notices)
        self._list_arms(scenario, found.observations, [arm.mean for arm in found.arms])
        *adaptive_policies, even_split = scenario.policy_labels
        self.start.say(
            f"{scenario.arms[0].title} arms, for {scenario.horizon:,} rounds of "
            f"{', '.join(adaptive_policies)} and an {even_split.lower()}."
        )

    def _show_contexts(self, found: ImportedScenario) -> None:
        scenario = found.scenario
        self._show_scenario(scenario, found.notices)
        self._list_arms(scenario, found.observations, found.means)
        if not self.form.features.are_chosen:
            self.form.features.list.tick_only(found.features)
        *learners, baseline = scenario.policy_labels
        self.start.say(
            f"{scenario.horizon:,} rounds, each with another row: {', '.join(learners)} "
            f"against {baseline}."
        )

    def _show_scenario(self, scenario: Scenario, notices: list[str]) -> None:
        self.scenario = scenario
        self._show_notes("", notices=[*notices, *assumptions.broken(scenario)])
        self.ok.setEnabled(True)
        self.ok.setText(f"Use these {len(scenario.arms)} arms")
        self.ok.setDefault(True)

    def _list_arms(self, scenario: Scenario, counts: list[int], means: list[float]) -> None:
        self.preview.clear()
        decimals = _decimals(means)
        for arm, count, mean in zip(scenario.arms, counts, means, strict=True):
            cells = [arm.name, f"{count:,}", fixed(mean, decimals)]
            _align_numbers(QTreeWidgetItem(self.preview, cells))

    def _show_notes(self, problem: str, notices: list[str]) -> None:
        self.message.say(problem)
        self.advice.setVisible(self.advice.text() not in ("", problem))
        self.notices.say("\n".join(notices))
        self._notice_area.setVisible(bool(self.notices.text()))
        self.meaning.say(_MEANINGS.get(self.form.kind, _USUAL_MEANING))
        is_labelled = self.form.kind == "labelled"
        self.preview.setHeaderLabels(_LABELS_HEADINGS if is_labelled else _USUAL_HEADINGS)


def _align_numbers(row: QTreeWidgetItem) -> None:
    for column in _NUMBER_COLUMNS:
        row.setTextAlignment(column, _RIGHT)


def _name_of(table: Sequence[Path] | str) -> str:
    if isinstance(table, str):
        return "the pasted table"
    return table[0].name if len(table) == 1 else f"{len(table)} files"


def _sentence(error: BanditError) -> str:
    """An error as a whole sentence. One that starts with a verb is about the table."""
    text = error.problem
    if text.startswith(("has ", "is ", "needs ", "unpacks ")):
        text = f"The table {text}"
    return f"{text[0].upper()}{text[1:]}".rstrip(".") + "."


def _decimals(means: list[float]) -> int:
    """Enough decimals for three digits of the largest mean, and to tell the best from the rest."""
    largest = max(map(abs, means))
    exponent = int(f"{largest:e}".partition("e")[2])
    fewest = min(max(2 - exponent, 0), _MOST_USUAL_DECIMALS)
    return distinguishing_decimals(means, fewest, fewest + _MOST_EXTRA_DECIMALS)
