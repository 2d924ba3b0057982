"""A plot lays its drawing out once for several changes, and is never read out of date."""

from unittest.mock import patch

import pytest
from PySide6.QtWidgets import QApplication


def test_several_changes_cost_one_layout_which_is_made_when_it_is_needed(user):
    for plot in (user.chart, user.arms):
        height = plot.places.axes.height
        with patch.object(plot, "lay_out", wraps=plot.lay_out) as lay_out:
            for _ in range(3):
                plot.resize(plot.width(), plot.height() - 20)
            assert lay_out.call_count == 0
            assert plot.places.axes.height < height - 30
            assert plot.box.geometry() == plot.places.axes.rect
            assert lay_out.call_count == 1


@pytest.mark.usefixtures("repainting")
def test_the_mouse_finds_the_new_layout_though_nothing_has_asked_for_it(user):
    user.window.setUpdatesEnabled(False)
    before = user.chart.box.geometry()
    user.window.resize(user.window.width(), user.window.height() + 100)
    QApplication.processEvents()
    QApplication.processEvents()
    assert user.chart.box.geometry().height() > before.height() + 50
