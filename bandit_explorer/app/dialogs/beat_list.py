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

from bandit_explorer.lessons.beats import BEATS, SET, Beat
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.widgets.controls import tool_button


class BeatList(QWidget):
    """The list of beats, with the buttons that add, remove and move them.

    `scene` gives the scene that a new beat will find.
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
        self.rows.setMinimumHeight(4 * self.fontMetrics().height())
        self.setFocusProxy(self.rows)
        self.add_button = tool_button("plus", "Add a beat", text="Add")
        self.add_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.add_button.setMenu(menu := QMenu(self))
        for kind, title in BEATS.items():
            menu.addAction(
                title + "…" * (kind.endswith("N") or kind == SET), partial(self._add, kind)
            )
        self.remove_button = tool_button(
            "minus", "Remove the selected beat", lambda: self._move(None)
        )
        buttons, row = QVBoxLayout(), QHBoxLayout(self)
        buttons.addWidget(self.add_button)
        buttons.addWidget(self.remove_button)
        buttons.addWidget(tool_button("arrow-up", "Take the beat earlier", lambda: self._move(-1)))
        buttons.addWidget(tool_button("arrow-down", "Take the beat later", lambda: self._move(1)))
        tip = "Join the selected beat to the one before, so that one click takes both; or part them"
        self.join_button = tool_button("link-variant", tip, self._join)
        buttons.addWidget(self.join_button)
        buttons.setSpacing(0)
        buttons.addStretch()
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.rows, 1)
        row.addLayout(buttons)

    @property
    def texts(self) -> list[str]:
        return [self.rows.item(row).text() for row in range(self.rows.count())]

    def _append(self, beat: Beat) -> None:
        item = QListWidgetItem(str(beat))
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.rows.addItem(item)

    def _add(self, kind: str) -> None:
        if beat := self._ask_for_change() if kind == SET else self._ask_for_number(Beat(kind)):
            self._append(beat)
            self.rows.setCurrentRow(self.rows.count() - 1)
            self.changed.emit()

    def _ask_for_number(self, beat: Beat) -> Beat | None:
        if not beat.kind.endswith("N"):
            return beat
        scenario, title = self._scene().scenario, BEATS[beat.kind]
        names = {"policy N": scenario.policy_labels, "highlight arm N": scenario.arm_labels}
        if beat.kind in names:
            place = self._ask_which(title, names[beat.kind])
            return None if place is None else beat._replace(number=place + 1)
        most = beat.most(scenario)
        label, start = f"{title}, from 1 to {most:,}:", most if beat.kind == "play to N" else 1
        if beat.kind == "highlight curve N":
            label = f"{title}. The policies' count first, and then the bounds:"
        number, sure = QInputDialog.getInt(self, "Add a beat", label, start, 1, most)
        return beat._replace(number=number) if sure else None

    def _ask_for_change(self) -> Beat | None:
        scene = self._scene()
        controls = list(what_if.controls(scene).values())
        if (place := self._ask_which("Change", [each.title(scene) for each in controls])) is None:
            return None
        control = controls[place]
        text, sure = QInputDialog.getText(self, "Add a beat", "Its new value:", text=control.text)
        return Beat(SET, path=control.path, value=text.strip()) if sure and text.strip() else None

    def _ask_which(self, title: str, names: Sequence[str]) -> int | None:
        items = [f"{number}  {name}" for number, name in enumerate(names, 1)]
        item, sure = QInputDialog.getItem(self, "Add a beat", f"{title}:", items, editable=False)
        return items.index(item) if sure else None

    def _join(self) -> None:
        if item := self.rows.currentItem():
            text = item.text()
            item.setText(text.removeprefix("and ") if text.startswith("and ") else f"and {text}")

    def _move(self, step: int | None) -> None:
        """Move the selected beat by `step` rows; None removes it."""
        if (row := self.rows.currentRow()) < 0:
            return
        item = self.rows.takeItem(row)
        if step is not None:
            self.rows.insertItem(row := min(max(row + step, 0), self.rows.count()), item)
            self.rows.setCurrentRow(row)
        self.changed.emit()
