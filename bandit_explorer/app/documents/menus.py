"""The menus of documents to open: recent files, ready-made scenarios and lessons."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.io import library
from bandit_explorer.widgets.controls import literal


def document_menus(
    window: QWidget,
    preferences: Preferences,
    open_file: Callable[[Path], None],
    open_built_in: Callable[[str], None],
) -> dict[str, QMenu]:
    """The menus, by their ids in the table of commands. Each is filled when it is about to show.

    `open_file` and `open_built_in` are called with the path or the name that is chosen.
    """
    menus = {key: QMenu(window) for key in ("recent", "ready", "lessons")}

    def list_recent(menu: QMenu) -> None:
        menu.clear()
        for path in preferences.recent_files:
            menu.addAction(literal(f"{path.name}  ({path.parent})"), partial(open_file, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def list_built_in(menu: QMenu, names: tuple[str, ...]) -> None:
        if not menu.isEmpty():
            return
        for name in names:
            menu.addAction(literal(library.title_of(name)), partial(open_built_in, name))

    menus["recent"].aboutToShow.connect(partial(list_recent, menus["recent"]))
    for key, names in (("ready", library.SCENARIOS), ("lessons", library.LESSONS)):
        menus[key].aboutToShow.connect(partial(list_built_in, menus[key], names))
    return menus
