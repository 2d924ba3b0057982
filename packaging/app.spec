# PyInstaller's description of the app, for every system. scripts/bundle runs it.
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
import icon
import macos
import notices
from identity import COMMAND, NAME, VERSION, WINDOW, windows_version

work = Path(workpath)

# A user's class may import numpy and the standard library, but for these parts of it: other
# toolkits, Python's own tools, and what links to a library under the GPL or a database.
LEFT_OUT = {
    "tkinter", "_tkinter", "turtle", "turtledemo", "idlelib", "curses", "_curses",
    "_curses_panel", "readline", "dbm", "_dbm", "_gdbm", "sqlite3", "_sqlite3", "nis",
    "antigravity", "this", "distutils", "ensurepip", "venv", "lib2to3", "pydoc_data", "shelve",
}
standard = [n for n in sys.stdlib_module_names - LEFT_OUT if not n.startswith("_") and find_spec(n)]
numpy = ["fft", "linalg", "ma", "polynomial", "random", "typing"]

# These are reached only by imports that the app never runs.
UNUSED = [
    "setuptools", "pkg_resources", "OpenGL", "PySide6.QtNetwork", "PySide6.QtTest",
    "scipy.stats", "scipy.optimize", "scipy.integrate", "scipy.interpolate", "scipy.spatial",
    "scipy.ndimage", "scipy.signal", "scipy.fft", "PIL.AvifImagePlugin", "PIL.ImageTk",
]


def is_used(destination: str) -> bool:
    path = Path(destination)
    if "qtawesome" in path.parts:
        return path.name.startswith("materialdesignicons6")
    return "translations" not in path.parts and path.name != "opengl32sw.dll"


found = Analysis(
    ["clean_environment.py", "start_window.py", "start_command.py"],
    hiddenimports=[
        *collect_submodules("bandit_explorer"),
        *standard,
        *(f"numpy.{name}" for name in numpy),
    ],
    datas=[
        file
        for package in ("bandit_explorer", "latex2mathml", "qtawesome", "ziafont", "ziamath")
        for file in collect_data_files(package)
    ],
    hookspath=[str(Path(SPECPATH, "hooks"))],
    excludes=[*LEFT_OUT, *UNUSED],
)
# Each entry is a destination, a source and a kind.
binaries = [entry for entry in found.binaries if is_used(entry[0])]
datas = [entry for entry in found.datas if is_used(entry[0])]
notices.write(work / notices.FILE, [Path(source) for _, source, _ in binaries])
datas.append((notices.FILE, str(work / notices.FILE), "DATA"))
modules = PYZ(found.pure)
icon_name = {"win32": "icon.ico", "darwin": "icon.icns"}.get(sys.platform)
picture = str(icon.write(work / icon_name)) if icon_name else None


def program(name: str, without: str, console: bool) -> EXE:
    """One of the app's two programs. It runs every script but the one named `without`."""
    return EXE(
        modules,
        [script for script in found.scripts if script[0] != without],
        # A frozen app ignores PYTHONHASHSEED, which gives a class's sets one order in every run.
        [("hash_seed=0", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=picture,
        version=windows_version(name) if sys.platform == "win32" else None,
        upx=False,
    )


folder = COLLECT(
    program(WINDOW, without="start_command", console=False),
    program(COMMAND, without="start_window", console=True),
    binaries,
    datas,
    name=NAME,
    upx=False,
)
if sys.platform == "darwin":
    # Otherwise a failed signature is only a warning, and macOS refuses the app that it leaves.
    os.environ["PYINSTALLER_STRICT_BUNDLE_CODESIGN_ERROR"] = "1"
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=picture,
        version=VERSION,
        bundle_identifier="org.bandit-explorer.app",
        info_plist=macos.INFO_PLIST,
    )
