"""The controls of the table dialog that are not dropdowns."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.typed_numbers import parse_means
from bandit_explorer.widgets.controls import link_button
from bandit_explorer.widgets.guard import guarded

_LIST_LINES = 7


class ColumnTicks(QListWidget):
    """A tick for each of some columns of a table, which are known by their numbers from 1."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedHeight(_LIST_LINES * self.fontMetrics().height())
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def offer(self, columns: Sequence[tuple[str, int]], ticked: Collection[int]) -> None:
        """List the `columns`, each a text and its number."""
        with QSignalBlocker(self):
            self.clear()
            for text, number in columns:
                QListWidgetItem(text, self).setData(Qt.ItemDataRole.UserRole, number)
        self.tick_only(ticked)

    def tick_only(self, numbers: Collection[int]) -> None:
        """Tick these columns and no others, without a signal."""
        with QSignalBlocker(self):
            for item in map(self.item, range(self.count())):
                is_ticked = item.data(Qt.ItemDataRole.UserRole) in numbers
                item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)

    def ticked(self) -> tuple[int, ...]:
        return tuple(
            item.data(Qt.ItemDataRole.UserRole)
            for item in map(self.item, range(self.count()))
            if item.checkState() == Qt.CheckState.Checked
        )


class FeatureTicks(QWidget):
    """The ticks of a labelled table's features. Until the user changes one, the reader chooses."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.are_chosen = False
        self.list = ColumnTicks("Features")
        self.list.setFixedHeight(self.list.height() * 3 // 2)  # A table may have dozens of them.
        self.list.itemChanged.connect(self._note_choice)
        self.setFocusProxy(self.list)
        self.untick = link_button("Untick all", "Start from no features", self._untick_all)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.list)
        column.addWidget(self.untick, alignment=Qt.AlignmentFlag.AlignLeft)

    def chosen(self) -> tuple[int, ...]:
        """The columns that the user has chosen; none if the reader is to choose."""
        if not self.are_chosen:
            return ()
        if not self.list.ticked():
            raise BanditError("tick the columns that are known before the choice is made")
        return self.list.ticked()

    def _untick_all(self) -> None:
        self.list.tick_only(())
        self._note_choice()

    def _note_choice(self) -> None:
        self.are_chosen = True
        self.changed.emit()


@guarded
class CutsField(QLineEdit):
    """The numbers at which a numeric label is cut into ranges."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Cut at")
        self.setPlaceholderText("Numbers between the ranges, such as 21 49")
        self.editingFinished.connect(self._report_any_change)

    def cuts(self) -> tuple[float, ...]:
        try:
            return tuple(number for _, number in parse_means(self.text()))
        except BanditError as error:
            raise BanditError(f"{error.problem}; cut at numbers such as 21 49", "cuts") from None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter shows what new cuts give. Only a second one goes on to the dialog, to accept it."""
        was_modified = self.isModified()
        super().keyPressEvent(event)
        if was_modified and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()

    def _report_any_change(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.changed.emit()
