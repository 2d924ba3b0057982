"""A dropdown follows the size of its type, which the window scales."""

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.widgets.controls import Dropdown


def heights_of_a_dropdown(*type_sizes):
    """Its height on a panel whose type takes each of these sizes in turn."""
    panel = QWidget()
    column = QVBoxLayout(panel)
    column.addWidget(dropdown := Dropdown())
    heights = []
    for pixels in type_sizes:
        font = QFont()
        font.setPixelSize(pixels)
        panel.setFont(font)
        column.activate()
        heights.append(dropdown.height())
    return heights


def test_a_dropdown_shrinks_with_its_type():
    large, shrunk = heights_of_a_dropdown(30, 12)
    assert [shrunk] == heights_of_a_dropdown(12)
    assert shrunk < large
