"""The editor of a page's beats."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QInputDialog,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.lessons.beat_base import Beat, NumberedBeat
from bandit_explorer.lessons.beat_kinds import BEAT_KINDS, HighlightCurve, PlayTo, SetNumber
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets.controls import tool_button

_JOINED = "and "  # A beat's words start so if one click takes it with the beat before.
_QUESTION_TITLE = "Add a beat"
_FEWEST_LINES = 2
_MOST_LINES = 7
_LIST_PADDING_PX = 8


class BeatList(QWidget):
    """The list of beats, with the buttons that add, remove and move them.

    Each row holds a beat's words, as a file has them, and can be retyped.

    Args:
        beats: The beats to start with.
        scene: Gives the scene that a new beat will find.
    """

    changed = Signal()

    def __init__(self, beats: Sequence[Beat], scene: Callable[[], Scene]) -> None:
        super().__init__()
        self._scene = scene
        self.rows = QListWidget()
        self.rows.setAccessibleName("Beats")
        self.rows.setToolTip("Double-click a beat to change its words")
        for beat in beats:
            self._append(beat)
        self.rows.itemChanged.connect(self.changed)
        self.changed.connect(self._fit_height)
        self._fit_height()
        self.setFocusProxy(self.rows)
        self.add_button = tool_button("plus", "Add a beat", text="Add")
        self.add_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.add_button.setMenu(self._make_add_menu())
        self.remove_button = tool_button("minus", "Remove the selected beat", self._remove)
        earlier = tool_button("arrow-up", "Take the beat earlier", lambda: self._move(-1))
        later = tool_button("arrow-down", "Take the beat later", lambda: self._move(1))
        tip = "Join the selected beat to the one before, so that one click takes both; or part them"
        self.join_button = tool_button("link-variant", tip, self._join_or_part)
        buttons = QHBoxLayout()
        buttons.setSpacing(0)
        for button in (self.add_button, self.remove_button, earlier, later, self.join_button):
            buttons.addWidget(button)
        buttons.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.rows)
        column.addLayout(buttons)

    def _fit_height(self) -> None:
        """Be only as tall as the beats need, which leaves the rest of the room to the caption."""
        lines = min(max(self.rows.count(), _FEWEST_LINES), _MOST_LINES)
        line_height = max(self.rows.sizeHintForRow(0), self.fontMetrics().height())
        self.rows.setFixedHeight(lines * line_height + _LIST_PADDING_PX)

    def _make_add_menu(self) -> QMenu:
        menu = QMenu(self)
        for kind in BEAT_KINDS:
            asks_for_more = issubclass(kind, NumberedBeat | SetNumber)
            text = f"{kind.title}…" if asks_for_more else kind.title
            menu.addAction(text, partial(self._add, kind))
        return menu

    @property
    def texts(self) -> list[str]:
        """The words of each beat, which may be invalid if they were typed."""
        return [self.rows.item(row).text() for row in range(self.rows.count())]

    def _append(self, beat: Beat) -> None:
        item = QListWidgetItem(str(beat))
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.rows.addItem(item)

    def _add(self, kind: type[Beat]) -> None:
        beat = self._ask_for_beat(kind)
        if beat is not None:
            self._append(beat)
            self.rows.setCurrentRow(self.rows.count() - 1)
            self.changed.emit()

    def _ask_for_beat(self, kind: type[Beat]) -> Beat | None:
        """Make a beat of this kind, asking for whatever it needs. None means cancelled."""
        if kind is SetNumber:
            return self._ask_for_change()
        if issubclass(kind, NumberedBeat):
            number = self._ask_for_number(kind)
            return None if number is None else kind(number)
        return kind()

    def _ask_for_number(self, kind: type[NumberedBeat]) -> int | None:
        scenario = self._scene().scenario
        if names := kind.names(scenario):
            place = self._ask_which(kind.title, names)
            return None if place is None else place + 1
        highest = kind.highest_number(scenario)
        if kind is HighlightCurve:
            label = f"{kind.title}. The policies' count first, and then the bounds:"
        else:
            label = f"{kind.title}, from 1 to {highest:,}:"
        proposed = highest if kind is PlayTo else 1
        number, accepted = QInputDialog.getInt(self, _QUESTION_TITLE, label, proposed, 1, highest)
        return number if accepted else None

    def _ask_for_change(self) -> SetNumber | None:
        scene = self._scene()
        controls = list(what_if.controls(scene).values())
        place = self._ask_which("Change", [control.title(scene) for control in controls])
        if place is None:
            return None
        control = controls[place]
        text, accepted = QInputDialog.getText(
            self, _QUESTION_TITLE, "Its new value:", text=control.text
        )
        if not accepted or not text.strip():
            return None
        return SetNumber(control.path, text.strip())

    def _ask_which(self, title: str, names: Sequence[str]) -> int | None:
        """The position of the name that the lecturer picks, from 0. None means cancelled."""
        items = [f"{number}  {name}" for number, name in enumerate(names, 1)]
        item, accepted = QInputDialog.getItem(
            self, _QUESTION_TITLE, f"{title}:", items, editable=False
        )
        return items.index(item) if accepted else None

    def _join_or_part(self) -> None:
        item = self.rows.currentItem()
        if not item:
            return
        if item.text().startswith(_JOINED):
            item.setText(item.text().removeprefix(_JOINED))
        else:
            item.setText(_JOINED + item.text())

    def _remove(self) -> None:
        row = self.rows.currentRow()
        if row >= 0:
            self.rows.takeItem(row)
            self.changed.emit()

    def _move(self, step: int) -> None:
        """Move the selected beat down by `step` rows, but not out of the list."""
        row = self.rows.currentRow()
        if row < 0:
            return
        item = self.rows.takeItem(row)
        new_row = min(max(row + step, 0), self.rows.count())
        self.rows.insertItem(new_row, item)
        self.rows.setCurrentRow(new_row)
        self.changed.emit()
