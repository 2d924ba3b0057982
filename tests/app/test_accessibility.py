"""With the keyboard alone, a screen reader, no motion, or no colour."""

from dataclasses import replace
from unittest.mock import patch

import pytest
from PySide6.QtCore import QAbstractAnimation, QPoint, QRect
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
)

from bandit_explorer import Sweep, load
from bandit_explorer.io import library
from bandit_explorer.presentation.charts.marks import Mark, Role
from bandit_explorer.render.charts.style import style_of
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT
from tests.support.lecturer import dialogs, painted_texts, press
from tests.support.samples import COURSE_EXAMPLE, DATA

SHORT = replace(
    load(COURSE_EXAMPLE), horizon=100, sweep=Sweep(vary="gap", values=[0.1, 0.3], runs=9)
)
KINDS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QGraphicsView)
KINDS += (QLineEdit, QPlainTextEdit, QSlider)


def controls(top):
    """Less Qt's own parts, such as a dock's buttons, for which the menus stand in."""
    found = [each for kind in KINDS for each in top.findChildren(kind)]
    return {
        each
        for each in found
        if each.isVisible() and each.isEnabled() and not each.objectName().startswith("qt_")
        if not (each.focusProxy() or isinstance(each, QHeaderView) or each.inherits("QTabBar"))
        if not each.parent().inherits("QTabBar") and top.rect().intersects(_column(each, top))
    }


def _column(control, top):
    """A panel behind another's tab is moved out of the window; one that scrolls is not."""
    return QRect(control.mapTo(top, QPoint()).x(), 0, control.width(), 1)


def name_of(control):
    if control.inherits("QTabBar"):
        return control.tabText(control.currentIndex())
    return control.accessibleName() or (isinstance(control, QAbstractButton) and control.text())


def tab_round(key="Tab"):
    """Press a key until the focus comes round again, and give the widgets that it stopped at."""
    stops = []
    press(key)
    while QApplication.focusWidget() not in stops:
        stops.append(QApplication.focusWidget())
        press(key)
    return stops


def check_reach(top):
    stops = tab_round()
    assert [name_of(each) or each for each in controls(top) - set(stops)] == []
    assert [each for each in stops if not name_of(each)] == []
    assert all(top.rect().intersects(_column(each, top)) for each in stops)
    return stops


@pytest.mark.parametrize("state", ["", "M", "S", "V", "proof", "lesson"])
def test_tab_reaches_every_control_and_each_has_a_name(launch, state):
    user = launch(library.read(DATA / "lesson.toml") if state == "lesson" else SHORT)
    if len(state) == 1:
        user.press(state)
    elif state == "proof":
        user.menu("Charts", "Proofs", "Why a worse arm")
    stops = check_reach(user.window)
    assert tab_round("Shift+Tab") == [*stops[-1:], *stops[-2::-1]]


@pytest.mark.usefixtures("new_windows")
def test_tab_goes_in_reading_order_also_through_controls_made_later(launch):
    user = launch(SHORT)
    user.add_policy("UCB1")
    user.arm_details(0)
    user.field("seed")
    user.window.setup.arms.add_button.setFocus()
    names = list(map(name_of, tab_round()))
    wanted = ["Mean of Left coin", "Kind", "Horizon T", "δ", "f(t)"]
    wanted += [
        "UCB1",
        "Seed",
        "Title",
        "Many runs",
        "Regret chart",
        "Round",
        "Speed",
        "Present (F5)",
    ]
    places = [names.index(name) for name in wanted]
    assert places == sorted(places)


def test_tab_reaches_every_control_of_each_dialog_and_each_has_a_name(user):
    def look(dialog):
        assert check_reach(dialog)
        press("Esc")

    for key in ("Ctrl+E", "Ctrl+V", "Ctrl+M", "Ctrl+K", "F1"):
        with dialogs(look):
            press(key)


def test_a_screen_reader_hears_each_step_but_not_each_frame_of_play(user, qtbot):
    heard = []
    with (
        patch.object(QAccessible, "isActive", lambda: True),
        patch.object(QAccessible, "updateAccessibility", lambda e: heard.append(e.message())),
    ):
        user.press("Right")
        (sentence,) = heard
        assert " ".join(sentence.split()[2:]) in user.read(user.arms)
        assert sentence == user.arms.accessibleDescription()
        press("+", "+", "+", "+", "Space")
        qtbot.waitUntil(lambda: user.cursor[0] > 503)
        press("Space")
        user.enter(user.field("horizon"), "0")
    assert heard[1:] == ["Horizon T must be a whole number from 1 to 10,000,000, not 0."]


def test_keys_do_what_hovering_and_clicking_do(launch):
    user = launch(SHORT)
    user.press("K")
    assert "Hoeffding UCB Left coin" in user.read(user.arms)
    user.press("S")
    user.press("J", "J")
    assert "at gap Δ = 0.3" in user.read(user.chart)
    user.press("O")
    assert user.scenario.environment.gaps.max() == pytest.approx(0.3)


def test_easing_can_be_turned_off_for_good(launch):
    def moving(user):
        press("Right", "Ctrl++", "0")
        running = QAbstractAnimation.State.Running
        return sum(a.state() == running for a in user.arms.findChildren(QAbstractAnimation))

    first = launch()
    assert moving(first) == 2
    first.menu("View", "Animate changes")
    home = first.arms.shown_frame
    assert (moving(first), first.arms.shown_frame) == (0, home)
    assert moving(launch()) == 0


def test_the_timeline_names_the_arm_of_a_long_streak(user):
    user.window.resize(1290, 720)
    assert "Middle coin" in painted_texts(user.window.transport.timeline.grab)


def test_each_of_sixteen_policies_has_its_own_marker():
    shapes = [style_of(Mark("", Role.POLICY, k), TextMetrics(LIGHT, 16)).shape for k in range(16)]
    assert len(set(shapes)) == 16
