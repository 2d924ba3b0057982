"""How long a remark stays."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_explorer.widgets.toast import Toast


@pytest.mark.parametrize(("length", "milliseconds"), [(5, 2500), (50, 5000), (500, 8000)])
def test_a_longer_remark_stays_longer_within_limits(qtbot, length, milliseconds):
    row = QWidget()
    qtbot.addWidget(row)
    toast = Toast()
    toast.stand_in(QHBoxLayout(row), lambda: 10_000)
    toast.say("a" * length)
    timer = toast.findChild(QTimer)
    assert (timer.isActive(), timer.interval()) == (True, milliseconds)
