"""A label in the colour of the arm or the policy that it names."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QLabel


def set_text_colour(label: QLabel, colour: str) -> None:
    palette = QPalette()  # Only one role is set, so the others still follow the theme.
    palette.setColor(label.foregroundRole(), QColor(colour))
    label.setPalette(palette)
