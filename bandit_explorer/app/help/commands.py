"""The commands that help: the search, the list of keys, and About."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu

from bandit_explorer.app.help.dialogs import ShortcutSheet, about
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.panels.setup.setup_panel import SetupPanel
from bandit_explorer.widgets import messages


class HelpCommands:
    """Opens the dialogs of the Help menu.

    Args:
        window: The window over which they open.
        commands: Its actions, by key.
        filled_menus: Its menus that are filled as they open, by key.
        plot_area: The area that takes the keyboard before a search.
        setup: The panel whose Add menu the search offers too.
    """

    def __init__(
        self,
        window: QMainWindow,
        commands: Mapping[str, QAction],
        filled_menus: Mapping[str, QMenu],
        plot_area: PlotArea,
        setup: SetupPanel,
    ) -> None:
        self._window = window
        self._commands = commands
        self._filled_menus = filled_menus
        self._plot_area = plot_area
        self._setup = setup

    def handlers(self) -> dict[str, Callable[..., object]]:
        """What each of this controller's commands does, by the command's key."""
        return {
            "search": self._search,
            "keys": self._show_keys,
            "about": partial(about, self._window),
        }

    def _search(self) -> None:
        from bandit_explorer.app.help.search import CommandSearch, entries, policy_entries

        self._plot_area.take_focus()  # This applies anything that is half typed.
        every_entry = entries(self._commands, self._filled_menus)
        add_button = self._setup.policies.add_button
        if add_button.isEnabled():
            every_entry += policy_entries(add_button.menu())
        search = CommandSearch(self._window, every_entry)
        search.exec()
        messages.dismiss(search)
        if search.chosen:
            search.chosen.trigger()

    def _show_keys(self) -> None:
        sheet = ShortcutSheet(self._window)
        sheet.exec()
        sheet.deleteLater()
