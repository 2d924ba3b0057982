"""The bar above a leaderboard, and above a submission's run that was opened from it."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QLabel, QMainWindow, QToolBar, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.presentation.view.leaderboard import Leaderboard
from bandit_explorer.widgets.controls import Dropdown, button_for, text_button, tool_button

_ICON_SIZE = 1.15
_SPACING_PX = 6
_SHEETS_LETTERS = 10


class GradingBar(QToolBar):
    """A leaderboard's buttons; or, while a submission is open, the way back.

    Args:
        window: The main window, to whose top the bar adds itself.
        session: The session, whose view state has the leaderboard.
        commands: The window's actions by key.
    """

    def __init__(
        self, window: QMainWindow, session: Session, commands: Mapping[str, QAction]
    ) -> None:
        super().__init__("Grading", window, movable=False)
        self.setObjectName("Grading")
        self._window = window
        self._session = session
        self._commands = commands
        back = "Back to the leaderboard"
        self.back = tool_button(
            "arrow-left", f"{back} (Esc)", commands["leaderboard"].trigger, back
        )
        self.one_run = QLabel()
        self.names = button_for(commands["names-hidden"], "Hide names", _ICON_SIZE)
        self.sheets = Dropdown()
        self.sheets.setAccessibleName("Which submissions")
        self.sheets.setMinimumContentsLength(_SHEETS_LETTERS)
        self.sheets.activated.connect(lambda: session.set_view(sheet=self.sheets.currentData()))
        self.gradebook = button_for(commands["save-gradebook"], "Save the gradebook…", _ICON_SIZE)
        self.reports = button_for(commands["save-reports"], "Students' reports…", _ICON_SIZE)
        self.close_button = text_button(
            "Back to the arms", "Put the leaderboard away", lambda: session.show_chart("regret")
        )
        contents = QWidget()
        row = QHBoxLayout(contents)
        row.setContentsMargins(_SPACING_PX, 0, _SPACING_PX, 0)
        row.setSpacing(_SPACING_PX)
        for widget in (self.back, self.names, self.sheets, self.gradebook, self.reports):
            row.addWidget(widget)
        row.addWidget(self.one_run)
        row.addStretch(1)
        row.addWidget(self.close_button)
        self.addWidget(contents)
        window.addToolBar(Qt.ToolBarArea.TopToolBarArea, self)

    def display(self, *, is_visiting: bool, has_tools: bool) -> None:
        """Show the way back if `is_visiting`, and the leaderboard's buttons if it `has_tools`."""
        self.setVisible(is_visiting or has_tools)
        if self.isHidden():
            return
        self.setFont(self._window.menuBar().font())  # That grows with the window.
        board = self._session.view.leaderboard
        self.back.setVisible(is_visiting)
        runs = board.runs if board else 1
        self.one_run.setText(f"This is one run. The leaderboard shows the mean of {runs:,} runs.")
        self.one_run.setVisible(is_visiting and not has_tools and runs > 1)
        self.close_button.setVisible(has_tools)
        for button in (self.gradebook, self.reports):
            button.setVisible(has_tools and self._commands["save-gradebook"].isEnabled())
        self.sheets.setVisible(has_tools and board is not None and len(board.sheets) > 1)
        if board:
            self.sheets.offer(_sheet_items(board), min(self._session.view.sheet, len(board.sheets)))


def _sheet_items(board: Leaderboard) -> list[tuple[str, object]]:
    items: list[tuple[str, object]] = [("Everyone", 0)]
    for number, sheet in enumerate(board.sheets, 1):
        items.append((f"{sheet.start + 1:,} to {sheet.stop:,}", number))
    return items
