"""PyInstaller's own hook, less the plugins that bring in GTK, QML or the network for no use."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

# A plugin is left out if its path has one of these words.
UNUSED = (
    "egldeviceintegrations",
    "generic",
    "xcbglintegrations",
    "wayland-graphics",
    "gtk3",
    "eglfs",
    "linuxfb",
    "minimal",
    "vkkhr",
    "vnc",
    "direct2d",
    "virtualkeyboard",
    "qgif",
    "qpdf",
    "qtga",
    "qtiff",
    "qwbmp",
    "qwebp",
)

hiddenimports, plugins, datas = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in plugins
    if not any(word in f"{folder}/{Path(source).name}" for word in UNUSED)
]
