"""One table of commands gives the menus, the buttons, the keys and the shortcut sheet."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from bandit_explorer.presentation.charts.registry import PROOFS
from bandit_explorer.presentation.view.notation import NOTATIONS
from bandit_explorer.presentation.view.state import OPTIONS, TICKS
from bandit_explorer.widgets import system
from bandit_explorer.widgets.controls import icon


class Command(NamedTuple):
    id: str
    text: str  # The letter after & is underlined in the menu.
    keys: str = ""  # Spaces separate the shortcuts.
    glyph: str = ""  # This is the name of a Material Design icon.
    toggles: bool = False

    @property
    def shortcuts(self) -> list[QKeySequence]:
        """Its keys on this system."""
        keys = _ON_MACOS.get(self.id, self.keys) if system.name() == system.MACOS else self.keys
        return [QKeySequence(each) for each in keys.split()]


# These keys replace the usual ones on macOS.
# There Qt reads "Ctrl" as Command and "Meta" as Control. Command+M minimises, F11 shows the
# desktop, and the other function keys need Fn.
_ON_MACOS = {
    "add-page": "Ctrl+Shift+M",
    "full-screen": "Ctrl+Meta+F",
    "present": "Ctrl+Return F5 Shift+F5 Ctrl+Shift+Return",
    "keys": "? F1",
}
# Unless told otherwise, macOS takes any item that begins "Setup" or "About" for the app's menu.
_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}
# A held key does not repeat these, nor any toggle, since the screen would flicker.
_NOT_REPEATED = ("blank", "full-screen")


def _tick(name: str) -> Command:
    """The command for an option of the view state."""
    option = OPTIONS[name]
    return Command(
        id=name.replace("_", "-"),
        text=option.parameter.label,
        keys=option.shortcut or "",
        glyph=option.glyph,
        toggles=True,
    )


# These options have a place of their own below. Any other goes into the View menu by itself.
_PLACED = ("means_hidden", "spread", "strip", "pinned")
SEPARATOR = Command("", "")
SUBMENUS = ("recent", "ready", "lessons", "screens")  # Their owners fill them as they open.
MENUS = {
    "&File": (
        Command("new", "&New", "Ctrl+N"),
        Command("open", "&Open…", "Ctrl+O"),
        Command("recent", "Open &recent"),
        Command("import", "Arms from a &table…"),
        Command("recover", "Re&cover unsaved work…"),
        Command("ready", "Read&y scenarios"),
        SEPARATOR,
        Command("save", "&Save", "Ctrl+S"),
        Command("save-as", "Save &as…", "Ctrl+Shift+S"),
        SEPARATOR,
        Command("export", "&Export a figure…", "Ctrl+E", "tray-arrow-down"),
        Command("export-again", "Export a&gain, under the next name", "Ctrl+Shift+E"),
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
        Command("paste", "&Paste means or a table…", "Ctrl+V"),
        SEPARATOR,
        Command("edit-horizon", "Change the hori&zon", "T"),
        Command("edit-delta", "Change δ", "D"),
        Command("edit-f", "Change &f(t)", "Shift+F"),
        Command("edit-change", "Change a &mean from this round on", "Shift+C"),
        Command("luck", "New &luck", "L"),
        _tick("strip"),
        _tick("pinned"),
        Command("clear-ghost", "Clear the earlier cur&ve", "U"),
    ),
    "&Run": (
        Command("play", "&Play or pause", "Space", "play"),
        Command("faster", "&Faster", "+ = ]"),
        Command("slower", "&Slower", "- ["),
        SEPARATOR,
        Command("forward", "&Next round", "Right", "step-forward"),
        Command("back", "Previous &round", "Left", "step-backward"),
        Command("phase", "Next p&hase", "Shift+Right .", "chevron-right"),
        Command("phase-back", "Previous ph&ase", "Shift+Left ,", "chevron-left"),
        Command("change", "Next &change of arm", "N Ctrl+Right", "swap-horizontal"),
        Command("change-back", "Previous change of ar&m", "Shift+N Ctrl+Left"),
        SEPARATOR,
        Command("first", "F&irst round", "Home", "page-first"),
        Command("last", "&Last round", "End", "page-last"),
        Command("go", "&Go to round…", "G Ctrl+G"),
    ),
    "E&xperiment": (
        Command("many", "&Many runs", "M", toggles=True),
        Command("next-chart", "Next &chart", "X"),
        Command("history", "Each &arm over time", "Shift+H", toggles=True),
        _tick("spread"),
        Command("worst", "Open the &worst run", "W"),
        Command("median", "Open the m&edian run", "Shift+W"),
        Command("first-run", "Back to run &1", "Shift+M"),
        SEPARATOR,
        Command("sweep", "&Sweep a parameter", "S", toggles=True),
        SEPARATOR,
        Command("read-on", "Read the &next bar or point", "J"),
        Command("read-back", "Read the &previous one", "Shift+J"),
        Command("open-read", "&Open the one that is read", "O"),
    ),
    "&Proofs": (
        *(Command(key, chart.name, toggles=True) for key, chart in PROOFS.items()),
        SEPARATOR,
        Command("next-arm", "About the next &arm", "K"),
        Command("more-epsilon", "&Raise ε", "Up Ctrl+Up"),
        Command("less-epsilon", "&Lower ε", "Down Ctrl+Down"),
    ),
    "&Class": (
        Command("present", "&Present", "F5 Shift+F5", "presentation-play", toggles=True),
        Command("screens", "Present &on"),
        Command("speaker", "Speaker &view, with two displays", toggles=True),
        Command("advance", "Move o&n: a beat, a page or a phase", "PgDown", "chevron-right"),
        Command("retreat", "Move bac&k", "PgUp", "chevron-left"),
        Command("blank", "&Blank the screen", "B"),
        Command("larger", "&Larger text", ">"),
        Command("smaller", "&Smaller text", "<"),
        SEPARATOR,
        Command("predict", "Pre&dict, then reveal", "Q", toggles=True),
        Command("game", "Beat the &algorithm", "A", toggles=True),
        Command("new-game", "New &game", "Shift+A"),
        Command("reveal", "&Reveal", "R"),
    ),
    "&Lessons": (
        Command("lessons", "&Open a ready lesson"),
        SEPARATOR,
        Command("next-page", "&Next page", "Ctrl+PgDown"),
        Command("previous-page", "&Previous page", "Ctrl+PgUp"),
        Command("as-written", "Back to the page as &written", "Backspace"),
        SEPARATOR,
        Command("add-page", "&Add this moment as a page…", "Ctrl+M", "playlist-plus"),
        Command("edit-page", "&Edit the page's words and beats…", "F2", "pencil-outline"),
        Command("update-page", "&Make the page open on this moment", "", "camera-outline"),
        Command("page-up", "Move the page &up", "", "arrow-up"),
        Command("page-down", "Move the page &down", "", "arrow-down"),
        Command("delete-page", "De&lete the page", "", "trash-can-outline"),
        SEPARATOR,
        Command("deck", "Print as a PD&F deck…", "Ctrl+P"),
        Command("close-lesson", "&Close the lesson", "", "close"),
    ),
    "&View": (
        _tick("means_hidden"),
        Command("detail", "Next level of detail", "Z"),
        Command("policy", "Next &policy", "P"),
        Command("beside", "&Two policies side by side", "V", "compare", toggles=True),
        Command("next-beside", "Next second polic&y", "Shift+P"),
        Command("enlarge", "&Enlarge the chart", "E", "arrow-expand", toggles=True),
        Command("arms-alone", "The &arms alone", "Shift+E", toggles=True),
        SEPARATOR,
        *(Command(f"notation-{key}", title, toggles=True) for key, title in NOTATIONS.items()),
        Command("next-notation", "&Next notation", "Y"),
        SEPARATOR,
        Command("fit", "&Fit the plots", "F", "fit-to-screen-outline"),
        Command("reset-zoom", "&Reset the zoom", "0", "backup-restore"),
        Command("zoom-in", "Zoom &in", "Ctrl++ Ctrl+="),
        Command("zoom-out", "Zoom &out", "Ctrl+-"),
        *(_tick(name) for name in TICKS.values() if name not in _PLACED),
        SEPARATOR,
        Command("setup", "&Setup panel", "Ctrl+1", toggles=True),
        Command("regret", "Re&gret panel", "Ctrl+2", toggles=True),
        Command("reset-layout", "Reset the &layout"),
        Command("full-screen", "F&ull screen", "F11"),
        Command("ease", "Ani&mate changes", toggles=True),
        Command("dark", "&Dark theme", "Ctrl+D", toggles=True),
    ),
    "&Help": (
        Command("tour", "Take the &tour"),
        Command("keys", "&Keyboard and mouse", "F1 ?"),
        Command("about", "&About"),
    ),
}


def keys_text(command: Command) -> list[str]:
    """The command's shortcuts, as this system writes them."""
    native = QKeySequence.SequenceFormat.NativeText
    return [keys.toString(native) for keys in command.shortcuts]


def plain_text(command: Command) -> str:
    """The command's text without the marks of a menu item."""
    return command.text.replace("&", "").removesuffix("…")


def build_menus(window: QMainWindow, submenus: Mapping[str, QMenu]) -> dict[str, QAction]:
    """Fill the window's menu bar, and return the actions by id. `submenus` has the `SUBMENUS`."""
    # Some Linux desktops offer a bar too, which would take the corner with the tour and the toast.
    window.menuBar().setNativeMenuBar(system.name() == system.MACOS)
    actions = {}
    for title, commands in MENUS.items():
        menu = window.menuBar().addMenu(title)
        for command in commands:
            if command is SEPARATOR:
                menu.addSeparator()
            elif command.id in SUBMENUS:
                submenus[command.id].setTitle(command.text)
                menu.addMenu(submenus[command.id]).setMenuRole(QAction.MenuRole.NoRole)
            else:
                actions[command.id] = _action(command, window)
                menu.addAction(actions[command.id])
    window.addActions(list(actions.values()))  # The keys then work while the menus are hidden.
    return actions


def connect(actions: Mapping[str, QAction], handlers: Mapping[str, Callable[..., object]]) -> None:
    """Connect each action to its handler.

    A toggle's handler is given its new state; any other is called with nothing.
    """
    for key, action in actions.items():
        if action.isCheckable():
            action.triggered.connect(lambda on, handler=handlers[key]: handler(on))
        else:
            action.triggered.connect(lambda _, handler=handlers[key]: handler())


def _action(command: Command, window: QMainWindow) -> QAction:
    action = QAction(command.text, window, checkable=command.toggles, iconVisibleInMenu=False)
    action.setAutoRepeat(not (command.toggles or command.id in _NOT_REPEATED))
    action.setMenuRole(_ROLES.get(command.id, QAction.MenuRole.NoRole))
    action.setShortcuts(command.shortcuts)
    keys = keys_text(command)
    action.setToolTip(f"{plain_text(command)} ({keys[0]})" if keys else plain_text(command))
    if command.glyph:
        action.setIcon(icon(command.glyph))
    return action
