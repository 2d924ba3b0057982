"""The arms as an editable table. It is a model and a view, since there may be 200."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import as_typed, parse_number
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets.controls import swatch
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.intervals import INTERVALS
from bandit_explorer.widgets.keyboard import is_for_the_window, leave_field
from bandit_explorer.widgets.number_box import NumberBox

NAME, KIND, MEAN = range(3)  # These are the columns.
_HEADERS = ("Name", "Kind", "Mean")
_MOST_VISIBLE_ROWS = 6
_MOST_MEAN_CHARACTERS = 9  # A longer mean is shown rounded, and in full while it is edited.
_PREFERRED_WIDTH_PX = 200
_COLUMN_PADDING_PX = 6
_ROW_PADDING_PX = 9
_SELECTION_TINT = 0.3  # The selection is pale, so that each arm's colour shows against it.

CellIndex = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole


def _shortened(mean: float) -> float:
    """A mean with four significant digits, or with two decimals if it is large."""
    if abs(mean) < 100:
        return float(f"{mean:.4g}")
    return round(mean, 2)


@guarded
class ArmsModel(QAbstractTableModel):
    """A row for each arm of the session's scenario. An edited cell is an edit of the session."""

    refused = Signal(str)  # It gives the reason why a typed value was not taken.

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.scenario = session.scenario
        self._sampled_arms = self.scenario.arms  # These have the means of the run on screen.
        self.theme = LIGHT

    def refresh(self) -> None:
        """Take the session's scenario. The selection survives unless the number of arms changes."""
        scenario = self._session.scenario
        run = self._session.view.run
        self._sampled_arms = scenario.environment.sampled(scenario.seed, run).arms
        if len(scenario.arms) != self.rowCount():
            self.beginResetModel()
            self.scenario = scenario
            self.endResetModel()
        else:
            self.scenario = scenario
            self.dataChanged.emit(self.index(0, NAME), self.index(self.rowCount() - 1, MEAN))

    def rowCount(self, parent: CellIndex | None = None) -> int:
        return len(self.scenario.arms)

    def columnCount(self, parent: CellIndex | None = None) -> int:
        return len(_HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == ItemRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return _HEADERS[section]
        return None

    def flags(self, index: CellIndex) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        is_shown_mean = index.column() == MEAN and not self._session.view.means_hidden
        if index.column() == NAME or is_shown_mean:
            flags |= Qt.ItemFlag.ItemIsEditable
        return flags

    def data(self, index: CellIndex, role: int = 0) -> Any:
        row, column = index.row(), index.column()
        if role == ItemRole.DecorationRole and column == NAME:
            return swatch(self.theme.arm(row))
        arm = self.scenario.arms[row]
        if role in (ItemRole.DisplayRole, ItemRole.EditRole):
            return self._text(row, column, for_editing=role == ItemRole.EditRole)
        if column == MEAN and arm.mean_from:
            if role == ItemRole.ToolTipRole:
                return f"This run's, from {arm.mean_from}. Type a mean to fix it."
            if role == ItemRole.FontRole:
                font = QFont()  # Only the slant is set, so the rest is still inherited.
                font.setItalic(True)
                return font
        return None

    def _text(self, row: int, column: int, *, for_editing: bool) -> str:
        arm = self.scenario.arms[row]
        if column == NAME:
            return arm.name if for_editing else self.scenario.arm_labels[row]
        if column == KIND:
            return arm.title
        if self._session.view.means_hidden:
            return "hidden"
        if arm.mean_from and row < len(self._sampled_arms):
            return as_typed(float(f"{self._sampled_arms[row].mean:.3g}"))
        in_full = as_typed(arm.mean)
        if for_editing or len(in_full) <= _MOST_MEAN_CHARACTERS:
            return in_full
        return as_typed(_shortened(arm.mean))

    def setData(self, index: CellIndex, value: Any, role: int = 0) -> bool:
        if value == self.data(index, ItemRole.EditRole):
            return True
        session = self._session
        row = index.row()
        try:
            if index.column() == MEAN:
                session.set_mean(row, parse_number(value))
            else:
                renamed = replace(session.scenario.arms[row], name=value)
                session.edit(f"name of arm {row + 1}", session.scenario.with_arm(row, renamed))
        except BanditError as error:
            sentence = error.about(f"the {error.field or 'mean'}")
            self.refused.emit(f"{self.scenario.arm_labels[row]}: {sentence}")
            return False
        return True


@guarded
class _MeanDelegate(QStyledItemDelegate):
    """The editor of a mean. Like other fields, it applies at each step and after a typing pause."""

    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: CellIndex
    ) -> QWidget:
        model = index.model()
        assert isinstance(model, ArmsModel)
        low, high = model.scenario.arms[index.row()].mean_range
        box = NumberBox(Number("Mean", "", low, high, step=0.05), parent)
        pause = QTimer(box, singleShot=True, interval=INTERVALS.typing_pause_ms)
        box.line.textEdited.connect(lambda: pause.start())
        for signal in (box.stepped, pause.timeout):
            signal.connect(lambda: self.commitData.emit(box))
        return box

    def setEditorData(self, editor: QWidget, index: CellIndex) -> None:
        assert isinstance(editor, NumberBox)
        text = index.data(ItemRole.EditRole)
        with suppress(BanditError):
            if editor.number() == parse_number(text):  # The text stays as it is being typed.
                editor.line.setModified(False)
                return
        editor.line.setText(text)
        editor.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: CellIndex) -> None:
        assert isinstance(editor, NumberBox)
        model.setData(index, editor.line.text())

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        half_typed = isinstance(editor, NumberBox) and editor.line.isModified()
        if is_for_the_window(event, half_typed=half_typed):
            return True
        return super().eventFilter(editor, event)


@guarded
class ArmsList(QTableView):
    """The table of arms, as tall as its rows, up to a few. One click edits a mean."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.arms = ArmsModel(session, self)
        self.setModel(self.arms)
        self.setItemDelegateForColumn(MEAN, _MeanDelegate(self))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.DoubleClicked)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAccessibleName("Arms")
        self.setToolTip(
            "Click a mean to change it. Double-click a name, or press Enter on it, to rename."
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.clicked.connect(self._on_clicked)
        self.arms.modelReset.connect(self.updateGeometry)
        for changed in (self.arms.modelReset, self.arms.dataChanged):
            changed.connect(self._fit_columns)

    def set_theme(self, theme: Theme) -> None:
        palette = theme.palette()
        palette.setColor(palette.ColorRole.Highlight, theme.tint(theme.accent, _SELECTION_TINT))
        palette.setColor(palette.ColorRole.HighlightedText, theme.ink)
        self.setPalette(palette)
        self.arms.theme = theme
        self.arms.refresh()

    def sizeHint(self) -> QSize:
        rows_height = min(self.arms.rowCount(), _MOST_VISIBLE_ROWS) * self._row_height()
        header_height = self.horizontalHeader().sizeHint().height()
        return QSize(_PREFERRED_WIDTH_PX, rows_height + header_height + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.verticalHeader().setDefaultSectionSize(self._row_height())
        self._fit_columns()
        super().resizeEvent(event)

    def _fit_columns(self) -> None:
        """Make the kinds and the means as wide as their longest texts. The names get the rest."""
        means = [f"{self.arms.index(row, MEAN).data()} " for row in range(self.arms.rowCount())]
        self._fit_column(KIND, ["Two-point "])
        self._fit_column(MEAN, ["hidden   ", *means])

    def _fit_column(self, column: int, texts: list[str]) -> None:
        widest = max(map(self.fontMetrics().horizontalAdvance, texts))
        self.setColumnWidth(column, widest + _COLUMN_PADDING_PX)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        by_enter = hint == QStyledItemDelegate.EndEditHint.SubmitModelCache
        by_escape = hint == QStyledItemDelegate.EndEditHint.RevertModelCache
        if by_escape:
            self._session.cancel_gesture()
        self._session.end_gesture()
        if by_enter or by_escape:
            leave_field(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not is_enter or self.state() == self.State.EditingState:
            super().keyPressEvent(event)
        elif _is_editable(self.currentIndex()):
            self.edit(self.currentIndex())

    def _row_height(self) -> int:
        return self.fontMetrics().height() + _ROW_PADDING_PX

    def _on_clicked(self, index: QModelIndex) -> None:
        if self.state() == self.State.EditingState:
            return
        if index.column() == MEAN and _is_editable(index):
            self.edit(index)
        else:
            leave_field(self)


def _is_editable(index: QModelIndex) -> bool:
    return bool(index.flags() & Qt.ItemFlag.ItemIsEditable)
