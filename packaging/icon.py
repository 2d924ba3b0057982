"""The window's icon, in the formats that Windows and macOS want for a program."""

from importlib.resources import files
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SIDE = 1024


def write(path: Path) -> Path:
    """Save it as .ico or .icns. Pillow makes each of the format's sizes."""
    drawing = files("bandit_explorer").joinpath("app", "icon.svg").read_bytes()
    image = QImage(SIDE, SIDE, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(drawing).render(painter)
    Image.frombytes("RGBA", (SIDE, SIDE), bytes(image.constBits())).save(path)
    return path
