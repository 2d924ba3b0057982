"""One table of commands gives the menus, buttons and keys, the search and the shortcut sheet."""

from collections.abc import Callable, Mapping
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from bandit_explorer.presentation.charts.registry import CHARTS, PROOFS, charts_needing
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.view.notation import NOTATIONS
from bandit_explorer.presentation.view.state import OPTIONS, TICKS
from bandit_explorer.widgets import system
from bandit_explorer.widgets.icons import icon


class Command(NamedTuple):
    id: str
    text: str  # The letter after & is underlined in the menu.
    keys: str = ""  # Spaces separate the shortcuts.
    glyph: str = ""  # This is the name of a Material Design icon.
    toggles: bool = False
    submenu: str = ""  # This is the title of the submenu that it is in, if any.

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


def _charts(needs: ChartData) -> list[Command]:
    """The commands that show the charts of one kind, other than the proofs."""
    keys = [key for key in charts_needing(needs) if key not in PROOFS]
    usual = {key: Command(f"chart-{key}", CHARTS[key].name, toggles=True) for key in keys}
    return [_CHARTS_WITH_KEYS.get(key, command) for key, command in usual.items()]


def _within(submenu: str, *commands: Command) -> list[Command]:
    return [command._replace(submenu=submenu) for command in commands]


_CHARTS_WITH_KEYS = {
    "history": Command("history", CHARTS["history"].name, "Shift+H", toggles=True),
    "sweep": Command("sweep", "&Sweep a parameter", "S", toggles=True),
}
# These options have a place of their own below. Any other goes under "Axes and zoom" by itself.
_PLACED = ("means_hidden", "violins", "spread", "strip", "pinned")
SEPARATOR = Command("", "")
SUBMENUS = ("recent", "ready", "lessons", "screens")  # Their owners fill them as they open.
MENUS = {
    "&File": (
        Command("new", "&New scenario", "Ctrl+N"),
        Command("open", "&Open…", "Ctrl+O"),
        Command("recent", "Open &recent"),
        Command("ready", "Read&y scenarios"),
        Command("import", "Arms from a &table…"),
        Command("recover", "Re&cover unsaved work…"),
        Command("clear-results", "C&lear the stored results"),
        SEPARATOR,
        Command("save", "&Save", "Ctrl+S"),
        Command("save-as", "Save &as…", "Ctrl+Shift+S"),
        SEPARATOR,
        Command("export", "&Export a figure…", "Ctrl+E", "tray-arrow-down"),
        *_within(
            "Other e&xports",
            Command("web-page", "Export a &web page…"),
            Command("export-again", "Export a&gain, under the next name", "Ctrl+Shift+E"),
        ),
        SEPARATOR,
        Command("quit", "&Quit", "Ctrl+Q"),
    ),
    "&Edit": (
        Command("undo", "&Undo", "Ctrl+Z"),
        Command("redo", "&Redo", "Ctrl+Shift+Z Ctrl+Y"),
        SEPARATOR,
        *_within(
            "&Copy as a picture",
            Command("copy", "Copy &both plots", "Ctrl+C"),
            Command("copy-arms", "Copy the &arms"),
            Command("copy-chart", "Copy the &chart"),
        ),
        Command("paste", "&Paste means, a table or a picture…", "Ctrl+V"),
        SEPARATOR,
        Command("edit-horizon", "Change the hori&zon", "T"),
        Command("edit-delta", "Change δ", "D"),
        Command("edit-f", "Change &f(t)", "Shift+F"),
        Command("edit-change", "Change a &mean from this round on", "Shift+C"),
        Command("luck", "New &luck", "L", "dice-5-outline"),
        SEPARATOR,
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
        Command("phase-back", "Previous ph&ase", "Shift+Left ,"),
        SEPARATOR,
        *_within(
            "&Jump to",
            Command("first", "&First round", "Home", "page-first"),
            Command("last", "&Last round", "End", "page-last"),
            Command("change", "&Next change of arm", "N Ctrl+Right"),
            Command("change-back", "&Previous change of arm", "Shift+N Ctrl+Left"),
        ),
        Command("go", "&Go to round…", "G Ctrl+G"),
        SEPARATOR,
        *_within(
            "Gra&ding",
            Command("grade", "&Grade a folder…"),
            Command("leaderboard", "Show the &leaderboard", "Shift+L"),
            Command("names-hidden", "&Hide the names", "Shift+I", "incognito", toggles=True),
            Command("save-gradebook", "&Save the gradebook…", "", "table-arrow-down"),
            Command("save-reports", "Save the students' &reports…", "", "file-account-outline"),
        ),
    ),
    "&Charts": (
        *_within("Of &this run", *_charts(ChartData.RUN)),
        *_within("&Of many runs", *_charts(ChartData.COMPARISON)),
        *_within("Over a p&arameter", *_charts(ChartData.SWEEP)),
        *_within(
            "&Proofs",
            *(Command(key, chart.name, toggles=True) for key, chart in PROOFS.items()),
            SEPARATOR,
            Command("next-arm", "About the next &arm", "K"),
            Command("more-epsilon", "&Raise ε", "Up Ctrl+Up"),
            Command("less-epsilon", "&Lower ε", "Down Ctrl+Down"),
        ),
        Command("next-chart", "Next &chart", "X"),
        SEPARATOR,
        Command("many", "&Many runs", "M", toggles=True),
        _tick("spread"),
        Command("worst", "Open the &worst run", "W"),
        Command("median", "Open the m&edian run", "Shift+W"),
        Command("first-run", "Back to run &1", "Shift+M"),
        SEPARATOR,
        *_within(
            "Read with the &keyboard",
            Command("read-on", "Read the &next bar or point", "J"),
            Command("read-back", "Read the &previous one", "Shift+J"),
            Command("open-read", "&Open the one that is read", "O"),
        ),
    ),
    "&Lessons": (
        Command("new-lesson", "&New lesson"),
        Command("lessons", "&Open a ready lesson"),
        SEPARATOR,
        *_within(
            "&Turn the page",
            Command("next-page", "&Next page", "Ctrl+PgDown"),
            Command("previous-page", "&Previous page", "Ctrl+PgUp"),
            Command("as-written", "Back to the page as &written", "Backspace"),
        ),
        *_within(
            "As&k the class",
            Command("predict", "&Predict, then reveal", "Q", toggles=True),
            Command("game", "Beat the &algorithm", "A", toggles=True),
            Command("new-game", "New &game", "Shift+A"),
            Command("reveal", "&Reveal", "R"),
        ),
        SEPARATOR,
        Command("add-page", "&Add this moment as a page…", "Ctrl+M", "playlist-plus"),
        *_within(
            "&Slides and pictures",
            Command("set-up-page", "Set up a &live page here", "Ctrl+L", "chart-box-plus-outline"),
            Command("add-picture", "Add a &picture…"),
            Command("add-slides", "Add the &slides of a PDF…"),
            Command("replace-file", "&Replace the page's file…"),
            Command("gather", "&Gather the lesson into one folder…"),
        ),
        Command("edit-page", "&Edit the page's words and beats…", "F2", "pencil-outline"),
        Command("update-page", "&Make the page open on this moment", "", "camera-outline"),
        *_within(
            "Mo&ve the page",
            Command("page-up", "Move the page &up", "", "arrow-up"),
            Command("page-down", "Move the page &down", "", "arrow-down"),
        ),
        Command("delete-page", "De&lete the page", "", "trash-can-outline"),
        SEPARATOR,
        Command("deck", "Print as a PD&F deck…", "Ctrl+P"),
        Command("close-lesson", "&Close the lesson", "", "close"),
    ),
    "&View": (
        Command("present", "&Present", "F5 Shift+F5", "presentation-play", toggles=True),
        Command("screens", "Present &on"),
        *_within(
            "&While presenting",
            Command("speaker", "Speaker &view, with two displays", toggles=True),
            Command("advance", "Move o&n, as a clicker does", "PgDown", "chevron-right"),
            Command("retreat", "Move bac&k", "PgUp", "chevron-left"),
            Command("blank", "&Blank the screen", "B"),
            Command("larger", "&Larger text", ">"),
            Command("smaller", "&Smaller text", "<"),
        ),
        SEPARATOR,
        _tick("means_hidden"),
        _tick("violins"),
        Command("detail", "Next le&vel of detail", "Z"),
        *_within(
            "Poli&cies",
            Command("policy", "Next &policy", "P"),
            Command("beside", "&Two policies side by side", "V", toggles=True),
            Command("next-beside", "Next &second policy", "Shift+P"),
        ),
        *_within(
            "&Notation",
            *(Command(f"notation-{key}", title, toggles=True) for key, title in NOTATIONS.items()),
            SEPARATOR,
            Command("next-notation", "&Next notation", "Y"),
        ),
        *_within(
            "&Axes and zoom",
            Command("fit", "&Fit the plots", "F"),
            Command("reset-zoom", "&Reset the zoom", "0"),
            Command("zoom-in", "Zoom &in", "Ctrl++ Ctrl+="),
            Command("zoom-out", "Zoom &out", "Ctrl+-"),
            SEPARATOR,
            *(_tick(name) for name in TICKS.values() if name not in _PLACED),
        ),
        SEPARATOR,
        *_within(
            "&Layout",
            Command("enlarge", "&Enlarge the chart", "E", "arrow-expand", toggles=True),
            Command("arms-alone", "The &arms alone", "Shift+E", toggles=True),
            Command("setup", "&Setup panel", "Ctrl+1", toggles=True),
            Command("regret", "Re&gret panel", "Ctrl+2", toggles=True),
            Command("full-screen", "&Full screen", "F11"),
            Command("reset-layout", "&Reset the layout"),
        ),
        Command("ease", "Ani&mate changes", toggles=True),
        Command("dark", "&Dark theme", "Ctrl+D", toggles=True),
    ),
    "&Help": (
        Command("search", "&Search the commands…", "Ctrl+K", "magnify"),
        Command("tour", "Take the &tour"),
        Command("keys", "&Keyboard and mouse", "F1 ?"),
        Command("about", "&About"),
    ),
}


def keys_text(command: Command) -> list[str]:
    """The command's shortcuts, as this system writes them."""
    return [_as_written(keys) for keys in command.shortcuts]


def _as_written(keys: QKeySequence) -> str:
    return keys.toString(QKeySequence.SequenceFormat.NativeText)


def unmarked(text: str) -> str:
    """A menu item's text without its marks: the & before the underlined letter, and any dots."""
    pieces = [piece.replace("&", "") for piece in text.split("&&")]  # && stands for a real &.
    return "&".join(pieces).removesuffix("…").strip()


def plain_text(command: Command) -> str:
    return unmarked(command.text)


def menu_path(title: str, command: Command) -> str:
    """The way to a command of the menu with this title, such as "View ▸ Layout"."""
    return " ▸ ".join(unmarked(part) for part in (title, command.submenu) if part)


def build_menus(window: QMainWindow, submenus: Mapping[str, QMenu]) -> dict[str, QAction]:
    """Fill the window's menu bar, and return the actions by id. `submenus` has the `SUBMENUS`."""
    # Some Linux desktops offer a bar too, which would take the corner with the buttons.
    window.menuBar().setNativeMenuBar(system.name() == system.MACOS)
    owner = QObject(window)  # As their parent, the window would run `Window.event` for each action.
    actions = {}
    for title, commands in MENUS.items():
        top_menu = window.menuBar().addMenu(title)
        for submenu, group in groupby(commands, key=attrgetter("submenu")):
            menu = _add_submenu(top_menu, QMenu(window), submenu) if submenu else top_menu
            for command in group:
                if not command.id:
                    menu.addSeparator()
                elif command.id in SUBMENUS:
                    _add_submenu(menu, submenus[command.id], command.text)
                else:
                    actions[command.id] = _action(command, owner)
                    menu.addAction(actions[command.id])
    # The keys then work while the menus are hidden.
    window.addActions([action for action in actions.values() if action.shortcuts()])
    return actions


def _add_submenu(menu: QMenu, submenu: QMenu, title: str) -> QMenu:
    submenu.setTitle(title)
    menu.addMenu(submenu).setMenuRole(QAction.MenuRole.NoRole)
    return submenu


def connect(actions: Mapping[str, QAction], handlers: Mapping[str, Callable[..., object]]) -> None:
    """Connect each action to its handler.

    A toggle's handler is given its new state; any other is called with nothing.
    """
    for key, action in actions.items():
        if action.isCheckable():
            action.triggered.connect(lambda on, handler=handlers[key]: handler(on))
        else:
            action.triggered.connect(lambda _, handler=handlers[key]: handler())


def _action(command: Command, owner: QObject) -> QAction:
    action = QAction(command.text, owner)
    action.setCheckable(command.toggles)
    action.setIconVisibleInMenu(False)
    action.setAutoRepeat(not (command.toggles or command.id in _NOT_REPEATED))
    action.setMenuRole(_ROLES.get(command.id, QAction.MenuRole.NoRole))
    tip = plain_text(command)
    if shortcuts := command.shortcuts:
        action.setShortcuts(shortcuts)
        tip += f" ({_as_written(shortcuts[0])})"
    action.setToolTip(tip)
    if command.glyph:
        action.setIcon(icon(command.glyph))
    return action
