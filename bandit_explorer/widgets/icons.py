"""The icons of buttons and menus, which are glyphs that follow the theme."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import (
    QIcon,
    QIconEngine,
    QPainter,
    QPalette,
    QPixmap,
    QPixmapCache,
)
from PySide6.QtWidgets import (
    QApplication,
)

from bandit_explorer.widgets.guard import guarded


@cache
def load_icons() -> Callable[..., QIcon]:
    """Load the icon font, and return a function that makes icons. Until then, icons are blank.

    `qtawesome.icon` would load twelve fonts, and on Windows install them for the user. A font
    whose folder is named is only read.
    """
    import qtawesome

    folder = Path(qtawesome.__file__).with_name("fonts")
    (font,) = folder.glob("materialdesignicons6-*.ttf")
    (glyph_names,) = folder.glob("materialdesignicons6-*.json")
    icon_font = qtawesome.IconicFont(("mdi6", font.name, glyph_names.name, folder))
    maker: Callable[..., QIcon] = icon_font.icon
    return maker


def _icons_are_loaded() -> bool:
    return load_icons.cache_info().currsize > 0


def _glyph_colour(mode: QIcon.Mode) -> str:
    disabled = mode == QIcon.Mode.Disabled
    group = QPalette.ColorGroup.Disabled if disabled else QPalette.ColorGroup.Active
    return QApplication.palette().color(group, QPalette.ColorRole.ButtonText).name()


@guarded
class _GlyphIcon(QIconEngine):
    """A glyph in the text colour of the moment, so that icons follow the theme."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        # A button asks for its icon each time that it is painted, so the pixmaps are cached.
        key = f"glyph {self._name} {_glyph_colour(mode)} {size.width()}x{size.height()}"
        pixmap = QPixmap()
        if QPixmapCache.find(key, pixmap):
            return pixmap
        pixmap = QPixmap(size.expandedTo(QSize(2, 2)))  # A squeezed button asks for no pixels.
        pixmap.fill(Qt.GlobalColor.transparent)
        if _icons_are_loaded():
            with QPainter(pixmap) as qpainter:
                self.paint(qpainter, pixmap.rect(), mode, state)
            QPixmapCache.insert(key, pixmap)
        return pixmap

    def paint(self, qpainter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        if _icons_are_loaded():
            make_icon = load_icons()
            make_icon(f"mdi6.{self._name}", color=_glyph_colour(mode)).paint(qpainter, rect)

    def clone(self) -> QIconEngine:
        return _GlyphIcon(self._name)


def icon(name: str) -> QIcon:
    """The Material Design icon of this name, such as "play"."""
    return QIcon(_GlyphIcon(name))
