"""The search over all commands, which finds one by any of its words and runs it."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QLineEdit,
    QMainWindow,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
)

from bandit_explorer.app.actions import MENUS, keys_text, menu_path, unmarked
from bandit_explorer.app.help.sentences import HELP
from bandit_explorer.widgets.controls import MUTED, Note
from bandit_explorer.widgets.guard import guarded

# These lengths are multiples of the height of a line of text.
_WIDTH_LINES = 48
_HEIGHT_LINES = 26
_TOP_LINES = 4  # The dialog stands so far below the top of the window.
_ROW_LINES = 1.7
_HELP_LINES = 2
_LEAST_COLUMN_LINES = 7

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class SearchEntry(NamedTuple):
    """A command as the search shows it. `place` is the path of its menu."""

    name: str
    place: str
    key: str
    help: str
    action: QAction


def entries(actions: Mapping[str, QAction], filled_menus: Mapping[str, QMenu]) -> list[SearchEntry]:
    """Every item of the menus, in their order.

    Args:
        actions: The window's actions by id.
        filled_menus: The menus that are filled as they open, such as the ready lessons, by id.
    """
    found = []
    for title, commands in MENUS.items():
        for command in commands:
            place = menu_path(title, command)
            help = HELP.get(command.id, "")
            if command.id in filled_menus:
                menu = filled_menus[command.id]
                menu.aboutToShow.emit()
                place = f"{place} ▸ {unmarked(command.text)}"
                for action in filter(QAction.isEnabled, menu.actions()):
                    found.append(SearchEntry(unmarked(action.text()), place, "", help, action))
            elif command.id and command.id != "search":
                action = actions[command.id]
                key = next(iter(keys_text(command)), "")
                found.append(SearchEntry(unmarked(action.text()), place, key, help, action))
    return found


def policy_entries(add_menu: QMenu) -> list[SearchEntry]:
    """An entry for each policy in the submenus of the setup panel's Add menu."""
    return [
        SearchEntry(
            f"Add {unmarked(action.text())}", "Policies ▸ Add", "", action.toolTip(), action
        )
        for family in add_menu.findChildren(QMenu)
        for action in family.actions()
    ]


@lru_cache(maxsize=1024)
def _folded(text: str) -> str:
    """A text without capitals or accents, so that "szepesvari" finds "Szepesvári"."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def matches(query: str, among: Sequence[SearchEntry]) -> list[SearchEntry]:
    """The entries that have every word of a query, the best first.

    Those that can be run now come first. Then a match at the start of a word beats one inside a
    word. Then a match in the name beats one in the help, and last, a name that starts with the
    query wins.
    """
    words = _folded(query).split()

    def has_every_word(entry: SearchEntry) -> bool:
        text = _folded(f"{entry.name} {entry.place} {entry.key} {entry.help}")
        return all(word in text for word in words)

    def rank(entry: SearchEntry) -> tuple[bool, int, int, bool]:
        name = _folded(entry.name)
        not_in_name = sum(word not in name for word in words)
        text = f" {name} {_folded(entry.help)}"
        not_at_a_start = sum(f" {word}" not in text for word in words)
        leads_name = name.startswith(" ".join(words))
        return not entry.action.isEnabled(), not_at_a_start, not_in_name, not leads_name

    return sorted(filter(has_every_word, among), key=rank)


@guarded
class CommandSearch(QDialog):
    """A field over a list of the commands that match it. Enter or a click chooses one.

    Attributes:
        found: The entries that are listed.
        chosen: The action to run, once the dialog has been accepted.
    """

    def __init__(self, window: QMainWindow, every_entry: Sequence[SearchEntry]) -> None:
        super().__init__(window)
        self.setWindowTitle("Search the commands")
        self.setFont(window.menuBar().font())
        self._every_entry = every_entry
        self.found: list[SearchEntry] = []
        self.chosen: QAction | None = None
        self.query = QLineEdit(
            placeholderText="Type a command, a chart, a policy, a scenario or a lesson"
        )
        self.query.setAccessibleName("Search")
        self.query.textChanged.connect(self._list_matches)
        self.query.installEventFilter(self)
        self.results = self._make_results()
        self.help = Note(MUTED)
        line = self.fontMetrics().height()
        self.query.setTextMargins(line // 3, line // 3, line // 3, line // 3)
        self.help.setFixedHeight(_HELP_LINES * line)
        column = QVBoxLayout(self)
        for widget in (self.query, self.results, self.help):
            column.addWidget(widget)
        self.resize(QSize(_WIDTH_LINES * line, _HEIGHT_LINES * line).boundedTo(window.size()))
        top_left = QPoint((window.width() - self.width()) // 2, _TOP_LINES * line)
        self.move(window.mapToGlobal(top_left))
        self._list_matches("")

    def _make_results(self) -> QTreeWidget:
        results = QTreeWidget(columnCount=3)
        results.setHeaderHidden(True)
        results.setRootIsDecorated(False)
        results.setAccessibleName("Commands")
        results.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        results.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = results.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(_LEAST_COLUMN_LINES * self.fontMetrics().height())
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        results.currentItemChanged.connect(self._show_help)
        results.itemClicked.connect(self._choose)
        return results

    def _list_matches(self, query: str) -> None:
        self.results.clear()
        self.found = matches(query, self._every_entry)
        self.results.addTopLevelItems([self._row_for(entry) for entry in self.found])
        if query.strip():  # Until something is typed, a stray Enter runs nothing.
            self.results.setCurrentIndex(self.results.model().index(0, 0))
        self._show_help()

    def _row_for(self, entry: SearchEntry) -> QTreeWidgetItem:
        row = QTreeWidgetItem([entry.name, entry.place, entry.key])
        row.setSizeHint(0, QSize(0, round(_ROW_LINES * self.fontMetrics().height())))
        row.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        muted = self.palette().brush(MUTED)
        row.setForeground(1, muted)
        if not entry.action.isEnabled():
            row.setForeground(0, muted)
            row.setForeground(2, muted)
        return row

    def _current(self) -> SearchEntry | None:
        row = self.results.currentIndex().row()
        return self.found[row] if 0 <= row < len(self.found) else None

    def _show_help(self) -> None:
        entry = self._current()
        if not self.found:
            self.help.setText("No command has all of these words.")
        elif entry is None:
            self.help.setText("Up and Down choose a command, and Enter runs it.")
        elif entry.action.isEnabled():
            self.help.setText(entry.help)
        else:
            self.help.setText(f"This cannot be used just now. {entry.help}")
        self.help.show()

    def _choose(self) -> None:
        entry = self._current()
        if entry and entry.action.isEnabled():
            self.chosen = entry.action
            self.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Pass the keys that move through the list on to it, while the field keeps the keyboard."""
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.results, event)
            return True
        return False
