"""The arms as an editable table. A model and view, since there may be 200."""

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

NAME, KIND, MEAN = range(3)
_MOST_ROWS = 6
_LONGEST_MEAN = 9  # characters; a longer one is shown rounded, and in full when it is edited
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


def _rounded(mean: float) -> float:
    return float(f"{mean:.4g}") if abs(mean) < 100 else round(mean, 2)


@guarded
class ArmsModel(QAbstractTableModel):
    refused = Signal(str)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.scenario = session.scenario
        self._drawn = self.scenario.arms  # as in the run on screen
        self.theme = LIGHT

    def refresh(self) -> None:
        scenario = self._session.scenario
        self._drawn = scenario.environment.sampled(scenario.seed, self._session.view.run).arms
        if len(scenario.arms) != self.rowCount():
            self.beginResetModel()
            self.scenario = scenario
            self.endResetModel()
        else:
            self.scenario = scenario
            self.dataChanged.emit(self.index(0, NAME), self.index(self.rowCount() - 1, MEAN))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.scenario.arms)

    def columnCount(self, parent: Index | None = None) -> int:
        return 3

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        named = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return ("Name", "Kind", "Mean")[section] if named else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        hidden = self._session.view.means_hidden
        editable = index.column() == NAME or (index.column() == MEAN and not hidden)
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = index.row(), index.column()
        if role == Role.DecorationRole and column == NAME:
            return swatch(self.theme.arm(row))
        arm = self.scenario.arms[row]
        if role == Role.ToolTipRole and column == MEAN and arm.mean_from:
            return f"This run's, from {arm.mean_from}. Type a mean to fix it."
        if role == Role.FontRole and column == MEAN and arm.mean_from:
            (font := QFont()).setItalic(True)  # the rest of it is still inherited
            return font
        if role not in (Role.DisplayRole, Role.EditRole):
            return None
        if column == MEAN and self._session.view.means_hidden:
            return "hidden"
        if column == MEAN and arm.mean_from and row < len(self._drawn):
            return as_typed(float(f"{self._drawn[row].mean:.3g}"))
        if column == MEAN:
            is_long = role == Role.DisplayRole and len(as_typed(arm.mean)) > _LONGEST_MEAN
            return as_typed(_rounded(arm.mean) if is_long else arm.mean)
        if column == KIND:
            return arm.title
        return arm.name if role == Role.EditRole else self.scenario.arm_labels[row]

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        row, session = index.row(), self._session
        if value == self.data(index, Role.EditRole):
            return True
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

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = index.model()
        assert isinstance(model, ArmsModel)
        low, high = model.scenario.arms[index.row()].mean_range
        box = NumberBox(Number("Mean", "", low, high, step=0.05), parent)
        pause = QTimer(box, singleShot=True, interval=INTERVALS.typing_pause_ms)
        box.line.textEdited.connect(lambda: pause.start())
        for signal in (box.stepped, pause.timeout):
            signal.connect(lambda: self.commitData.emit(box))
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, NumberBox)
        text = index.data(Role.EditRole)
        with suppress(BanditError):
            if editor.number() == parse_number(text):  # leave the text as it is being typed
                editor.line.setModified(False)
                return
        editor.line.setText(text)
        editor.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, NumberBox)
        model.setData(index, editor.line.text())

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        half_typed = isinstance(editor, NumberBox) and editor.line.isModified()
        return is_for_the_window(event, half_typed=half_typed) or super().eventFilter(editor, event)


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
        """Apply a theme, with a pale selection against which each arm's colour still shows."""
        palette = theme.palette()
        palette.setColor(palette.ColorRole.Highlight, theme.tint(theme.accent, 0.3))
        palette.setColor(palette.ColorRole.HighlightedText, theme.ink)
        self.setPalette(palette)
        self.arms.theme = theme
        self.arms.refresh()

    def sizeHint(self) -> QSize:
        rows = min(self.arms.rowCount(), _MOST_ROWS) * self._row_height()
        return QSize(
            200, rows + self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.verticalHeader().setDefaultSectionSize(self._row_height())
        self._fit_columns()
        super().resizeEvent(event)

    def _fit_columns(self) -> None:
        means = (f"{self.arms.index(row, MEAN).data()} " for row in range(self.arms.rowCount()))
        for column, texts in ((KIND, ["Two-point "]), (MEAN, ["hidden   ", *means])):
            self.setColumnWidth(column, max(map(self.fontMetrics().horizontalAdvance, texts)) + 6)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == hint.RevertModelCache:
            self._session.cancel_gesture()
        self._session.end_gesture()
        if hint in (hint.SubmitModelCache, hint.RevertModelCache):  # Enter or Esc
            leave_field(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and self.state() != self.State.EditingState:
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _open(self, index: QModelIndex) -> bool:
        editable = bool(index.flags() & Qt.ItemFlag.ItemIsEditable)
        if editable:
            self.edit(index)
        return editable

    def _row_height(self) -> int:
        return self.fontMetrics().height() + 9

    def _on_clicked(self, index: QModelIndex) -> None:
        if self.state() == self.State.EditingState:
            return
        if not (index.column() == MEAN and self._open(index)):
            leave_field(self)
