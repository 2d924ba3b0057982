"""One table of commands gives the menus, the buttons, the keys and the shortcut sheet."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton

from bandit_explorer.app.widgets import FlatButton, icon


class Command(NamedTuple):
    id: str
    text: str
    keys: str = ""  # separated by spaces
    glyph: str = ""
    toggles: bool = False


SEPARATOR = Command("", "")
RECENT = Command("recent", "Open &recent")
MENUS = {
    "&File": (
        Command("new", "&New", "Ctrl+N"),
        Command("open", "&Open…", "Ctrl+O"),
        RECENT,
        SEPARATOR,
        Command("save", "&Save", "Ctrl+S"),
        Command("save-as", "Save &as…", "Ctrl+Shift+S"),
        SEPARATOR,
        Command("export", "&Export a figure…", "Ctrl+E", "tray-arrow-down"),
        SEPARATOR,
        Command("quit", "&Quit", "Ctrl+Q"),
    ),
    "&Edit": (
        Command("undo", "&Undo", "Ctrl+Z"),
        Command("redo", "&Redo", "Ctrl+Shift+Z Ctrl+Y"),
        SEPARATOR,
        Command("copy", "&Copy the dashboard", "Ctrl+C"),
        Command("copy-arms", "Copy the &arms"),
        Command("copy-chart", "Copy the c&hart"),
        Command("paste", "&Paste means…", "Ctrl+V"),
        SEPARATOR,
        Command("edit-horizon", "Change the hori&zon", "T"),
        Command("edit-delta", "Change δ", "D"),
        Command("edit-f", "Change &f(t)", "Shift+F"),
        Command("luck", "New &luck", "L"),
    ),
    "&Run": (
        Command("play", "&Play or pause", "Space", "play"),
        Command("faster", "&Faster", "+ = ]"),
        Command("slower", "&Slower", "- ["),
        SEPARATOR,
        Command("forward", "&Next round", "Right", "step-forward"),
        Command("back", "Previous &round", "Left", "step-backward"),
        Command("phase", "Next p&hase", "Shift+Right PgDown .", "chevron-right"),
        Command("phase-back", "Previous ph&ase", "Shift+Left PgUp ,", "chevron-left"),
        Command("change", "Next &change of arm", "N Ctrl+Right", "swap-horizontal"),
        Command("change-back", "Previous change of ar&m", "Shift+N Ctrl+Left"),
        SEPARATOR,
        Command("first", "F&irst round", "Home", "page-first"),
        Command("last", "&Last round", "End", "page-last"),
        Command("go", "&Go to round…", "G Ctrl+G"),
    ),
    "E&xperiment": (
        Command("many", "&Many runs", "M", toggles=True),
        Command("worst", "Open the &worst run", "W"),
        Command("median", "Open the m&edian run", "Shift+W"),
        Command("first-run", "Back to run &1", "Shift+M"),
        SEPARATOR,
        Command("sweep", "&Sweep a parameter", "S", toggles=True),
    ),
    "&View": (
        Command("hide-means", "&Hide true means", "H", "eye-off-outline", toggles=True),
        Command("policy", "Next &policy", "P"),
        Command("beside", "&Two policies side by side", "V", "compare", toggles=True),
        Command("next-beside", "Next second polic&y", "Shift+P"),
        Command("enlarge", "&Enlarge the chart", "E", "arrow-expand", toggles=True),
        SEPARATOR,
        Command("fit", "&Fit the plots", "F", "fit-to-screen-outline"),
        Command("reset-zoom", "&Reset the zoom", "0", "backup-restore"),
        Command("zoom-in", "Zoom &in", "Ctrl++ Ctrl+="),
        Command("zoom-out", "Zoom &out", "Ctrl+-"),
        Command("widen", "&Widen the axis for early rounds", toggles=True),
        Command("follow", "&Chart follows the cursor", "C", "ray-start-arrow", toggles=True),
        SEPARATOR,
        Command("setup", "&Setup panel", "Ctrl+1", toggles=True),
        Command("regret", "Re&gret panel", "Ctrl+2", toggles=True),
        Command("reset-layout", "Reset the &layout"),
        Command("full-screen", "F&ull screen", "F11"),
        Command("dark", "&Dark theme", "Ctrl+D", toggles=True),
    ),
    "&Help": (
        Command("keys", "&Keyboard and mouse", "F1 ?"),
        Command("about", "&About"),
    ),
}


def keys_text(command: Command) -> list[str]:
    native = QKeySequence.SequenceFormat.NativeText
    return [QKeySequence(keys).toString(native) for keys in command.keys.split()]


def plain_text(command: Command) -> str:
    return command.text.replace("&", "").removesuffix("…")


def build_menus(window: QMainWindow, recent: QMenu) -> dict[str, QAction]:
    actions = {}
    for title, commands in MENUS.items():
        menu = window.menuBar().addMenu(title)
        for command in commands:
            if command is SEPARATOR:
                menu.addSeparator()
            elif command is RECENT:
                recent.setTitle(command.text)
                menu.addMenu(recent)
            else:
                actions[command.id] = _action(command, window)
                menu.addAction(actions[command.id])
    return actions


def connect(actions: Mapping[str, QAction], handlers: Mapping[str, Callable[..., object]]) -> None:
    """A toggle's handler is given its new state; any other is called with nothing."""
    for key, action in actions.items():
        if action.isCheckable():
            action.triggered.connect(lambda on, handler=handlers[key]: handler(on))
        else:
            action.triggered.connect(lambda _, handler=handlers[key]: handler())


def button_for(action: QAction, text: str = "", icon_size: float = 1.5) -> QToolButton:
    button = FlatButton(icon_size)
    button.setAccessibleName(action.toolTip())
    if text:
        action.setIconText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setDefaultAction(action)
    return button


def _action(command: Command, window: QMainWindow) -> QAction:
    action = QAction(command.text, window, checkable=command.toggles, iconVisibleInMenu=False)
    action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
    action.setToolTip(plain_text(command) + "".join(f" ({k})" for k in keys_text(command)[:1]))
    if command.glyph:
        action.setIcon(icon(command.glyph))
    return action
