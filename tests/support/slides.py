"""PDFs of slides, made with Qt."""

from PySide6.QtCore import QMarginsF, QRect, QSizeF
from PySide6.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter

SLIDES = {
    "Arms": "each arm pays with an unknown mean",
    "Intervals": "Hoeffding bounds the error of an estimate",
    "Algorithm": "pull whichever has the highest index",
    "Regret": "it grows like the root of T",
}
BAND = "#2040c0"  # The top tenth of a slide has this colour.


def write_slides(path, slides=SLIDES, band=BAND):
    """A deck of 320 by 180 points, with a foot that counts its slides.

    `slides` are pairs of a heading and a line of text, or a dict of those.
    """
    slides = list(slides.items() if isinstance(slides, dict) else slides)
    writer = QPdfWriter(str(path))
    writer.setResolution(72)
    writer.setPageSize(QPageSize(QSizeF(320, 180), QPageSize.Unit.Point))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        font = QFont()
        font.setPixelSize(10)
        painter.setFont(font)
        for number, (heading, text) in enumerate(slides, 1):
            if number > 1:
                writer.newPage()
            painter.fillRect(QRect(0, 0, 320, 18), QColor(band))
            painter.drawText(20, 40, heading)
            painter.drawText(20, 90, text)
            painter.drawText(20, 170, f"A lecturer, {number} / {len(slides)}")
    return path


def with_slide(place, heading="Optimism", text="act as if the world were kind"):
    """The usual slides with one more, at a position."""
    slides = list(SLIDES.items())
    slides.insert(place, (heading, text))
    return slides


def outline(lesson):
    """Each page's title, or its slide's heading."""
    return [page.title or lesson.picture_name(page) for page in lesson.pages]
