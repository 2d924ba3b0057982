"""The shortcut sheet and the About box."""

from typing import NamedTuple

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLabel, QMessageBox, QWidget

from bandit_explorer._version import __version__
from bandit_explorer.app.actions import MENUS, keys_text, plain_text
from bandit_explorer.widgets.controls import MUTED, embolden

_MOUSE = (
    ("Change a true mean", "Drag its line"),
    ("Change it from this round on", "Shift+drag its line"),
    ("See an arm's formula", "Hover over the arm, or K"),
    ("Read the chart", "Hover over it"),
    ("Open a run or a point", "Click a bar or the point"),
    ("Pick an arm for the class", "Click it, or 1 to 9"),
    ("Zoom", "Wheel, also on one axis"),
    ("Pan", "Drag the plot"),
    ("Reset the zoom", "Double-click"),
    ("Rename an arm", "Double-click its name"),
    ("Use your own data", "Drop a CSV or Excel file"),
    ("Leave a field", "Enter, or Esc to undo"),
)
# Each column of the sheet has these groups, from the top.
_COLUMNS = (
    ("Run", "Mouse", "Help"),
    ("View", "Charts"),
    ("Edit", "Lessons", "File"),
)


class _Line(NamedTuple):
    action: str
    keys: str  # A heading has none.


class ShortcutSheet(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard and mouse")
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(2)
        groups = _groups()
        for column, titles in enumerate(_COLUMNS):
            lines: list[_Line] = []
            for title in titles:
                lines += [_Line(title, keys=""), *groups[title]]
            _fill_column(grid, column, lines)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        grid.addWidget(buttons, grid.rowCount(), 0, 1, 2 * len(_COLUMNS))


def _groups() -> dict[str, list[_Line]]:
    """The sheet's lines by their headings: one group for the mouse, and one for each menu."""
    groups = {"Mouse": [_Line(action, keys) for action, keys in _MOUSE]}
    for title, commands in MENUS.items():
        groups[title.replace("&", "")] = [
            _Line(plain_text(command), "  ".join(keys_text(command)))
            for command in commands
            if command.keys
        ]
    return groups


def _fill_column(grid: QGridLayout, column: int, lines: list[_Line]) -> None:
    """Fill one column of the sheet, which takes two of the grid's."""
    for row, line in enumerate(lines):
        action = QLabel(line.action)
        if line.keys:
            action.setForegroundRole(MUTED)
        else:
            embolden(action)
        grid.addWidget(action, row, 2 * column)
        grid.addWidget(QLabel(line.keys), row, 2 * column + 1)


def about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About Bandit Explorer",
        f"<h3>Bandit Explorer {__version__}</h3>"
        "<p>For teaching the upper confidence bound algorithm.</p>"
        "<p>It follows the CS/Stat 184 slides of Lucas Janson and Sham Kakade, and chapter 8 of "
        "Tor Lattimore and Csaba Szepesvári's <i>Bandit Algorithms</i>.</p>",
    )
