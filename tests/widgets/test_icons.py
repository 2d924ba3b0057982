"""The glyphs on buttons."""

import pytest
import qtawesome

from bandit_explorer.widgets.icons import icon, load_icons


def test_icons_are_drawn_without_installing_a_font(qapp, monkeypatch):
    monkeypatch.setattr(qtawesome.IconicFont, "_install_fonts", lambda *_: pytest.fail("installs"))
    load_icons.cache_clear()
    load_icons()
    square = icon("stop").pixmap(32).toImage()
    assert (square.pixelColor(16, 16).alpha(), square.pixelColor(1, 1).alpha()) == (255, 0)
