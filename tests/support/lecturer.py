"""Drives the real window with clicks, keys and drags, and reads what it paints."""

import math
import time
import warnings
from contextlib import contextmanager
from unittest.mock import patch

from PySide6.QtCore import (
    QAbstractAnimation,
    QEvent,
    QMimeData,
    QObject,
    QPoint,
    QPointF,
    Qt,
    QTimer,
    QUrl,
)
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QProgressDialog, QScrollArea

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.render import typeset
from bandit_explorer.render.painter import CachedLayer, Painter
from bandit_explorer.widgets.icons import load_icons

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
_LONGEST_WAIT_MS = 60_000
# There is an entry for each `dialogs` block that is open. Only the innermost answers a dialog.
_BLOCKS = [None]


def click(widget, at=None):
    """Scroll a widget into view and click it: at a point in it, or else near its left edge."""
    assert widget.isVisible(), "a user cannot click what is hidden"
    ancestor = widget.parentWidget()
    while ancestor and not isinstance(ancestor, QScrollArea):
        ancestor = ancestor.parentWidget()
    if ancestor:
        QApplication.processEvents()
        ancestor.ensureWidgetVisible(widget)
    # Through the window, as a real click comes: it lands on whatever is on top at that place.
    QApplication.processEvents()
    top = widget.window()
    if not at:
        at = QPoint(8, widget.height() // 2)
    QTest.mouseClick(top.windowHandle(), LEFT, PLAIN, widget.mapTo(top, at))


def unfold(button):
    """Click the button of a fold, unless that is open."""
    if not button.isChecked():
        click(button)


def activate(window):
    """Hand a window the keyboard, as a window manager does when a popup or dialog closes."""
    QApplication.processEvents()
    window.activateWindow()
    deadline = time.monotonic() + 5
    while QApplication.activeWindow() is not window:
        assert time.monotonic() < deadline
        window.activateWindow()  # a dialog may have come and gone meanwhile
        QTest.qWait(2)


def close(window):
    """Close a window with no question, and have it deleted."""
    window.documents.may_discard = lambda: True
    window.grading.may_discard = lambda: True
    window.close()
    window.deleteLater()


def press(*keys):
    """Press keys such as "Ctrl+Z" in turn, in whatever has the keyboard."""
    for combination in keys:
        key = QKeySequence(combination)[0]
        target = QApplication.activePopupWidget() or QApplication.focusWidget()
        assert target, "nothing has the keyboard"
        QTest.keyClick(target, key.key(), key.keyboardModifiers())


def type_text(text):
    """Replace the text of the focused field."""
    press("Ctrl+A", "Del")
    for character in text:
        if character.isascii():
            QTest.keyClicks(QApplication.focusWidget(), character)
        else:
            _type_at_once(character)


def _type_at_once(text):
    event = QKeyEvent(QKeyEvent.Type.KeyPress, Qt.Key.Key_unknown, PLAIN, text)
    QApplication.sendEvent(QApplication.focusWidget(), event)


def enter(editor, text):
    """Click in a field, replace its text, and press Enter."""
    click(editor)
    type_text(text)
    press("Return")


def choose(box, text):
    """Open a dropdown, and go to the item with this text by the arrow keys."""
    top = box.window()
    box.showPopup()
    assert box.findText(text) >= 0
    above = sum(bool(box.itemText(row)) for row in range(box.findText(text)))  # not separators
    for key in (Qt.Key.Key_Home, *[Qt.Key.Key_Down] * above, Qt.Key.Key_Return):
        QTest.keyClick(box.view(), key)
    activate(top)


def answer(button):
    """A handler for `dialogs` that clicks a standard button of a message box."""
    return lambda box: click(box.button(button))


def pick(path):
    """A handler for `dialogs` that types a path into a file dialog."""

    def fill(dialog):
        click(dialog.findChild(QLineEdit, "fileNameEdit"))
        press("Ctrl+A", "Del")
        _type_at_once(str(path))  # Qt's dialog would search for completions after each key.
        press("Return")

    return fill


@contextmanager
def dialogs(*handlers, on_progress=lambda dialog: None, within=None):
    """Expect these dialogs within the block, and let a handler work each one.

    One of progress comes only if the work is slow, so it is not counted. They may open `within`
    a dialog that is already open.
    """
    waiting = list(handlers)
    working = [within]
    errors = []

    def poll():
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog in working or _BLOCKS[-1] is not working:
            return
        working.append(dialog)
        if isinstance(dialog, QProgressDialog):
            on_progress(dialog)
            return
        try:
            assert waiting, f"an unexpected dialog: {dialog}"
            activate(dialog)
            waiting.pop(0)(dialog)
            assert QApplication.activeModalWidget() is not dialog, (
                "the handler left its dialog open"
            )
        except Exception as error:
            errors.append(error)
            QDialog.reject(dialog)  # its own might ask a question, which nobody would answer

    # A timer does not fire inside its own slot, and a handler may open a further dialog.
    timer = QTimer(interval=5)
    timer.timeout.connect(lambda: QTimer.singleShot(0, poll))
    timer.start()
    _BLOCKS.append(working)
    owner = QApplication.activeWindow()
    try:
        yield
        QTest.qWait(20)
    finally:
        timer.stop()
        _BLOCKS.pop()
    if errors:
        raise errors[0]
    assert not waiting, "an expected dialog did not open"
    if owner and owner.isVisible():
        activate(owner)


def painted_texts(paint):
    """Every piece of text drawn during the call, even if a cached layer already holds it."""
    found, glyphs = [], Painter.glyphs
    seen_layers, draw_layer = set(), CachedLayer.draw

    def draw_afresh_at_first(layer, *arguments, **keywords):
        if layer not in seen_layers:
            seen_layers.add(layer)
            layer._key = None
        draw_layer(layer, *arguments, **keywords)

    def record(painter, baseline, text, font, colour):
        found.append(text.replace("\N{NO-BREAK SPACE}", " "))
        glyphs(painter, baseline, text, font, colour)

    with (
        patch.object(Painter, "glyphs", record),
        patch.object(CachedLayer, "draw", draw_afresh_at_first),
    ):
        paint()
    return found


def finish_easing(plot):
    _finish(plot.findChildren(QAbstractAnimation))


def _finish(animations):
    for animation in animations:
        if animation.state() == QAbstractAnimation.State.Running:
            animation.setCurrentTime(animation.duration())


class _NoRepaints(QObject):
    """Drops a window's requests to repaint itself, since nobody sees the offscreen picture.

    `setUpdatesEnabled(False)` would not do, because `grab` then gives a blank picture too.
    """

    def eventFilter(self, watched, event):
        return event.type() == QEvent.Type.UpdateRequest


class Lecturer:
    """The user of one window.

    With `repaints`, the window repaints after each event, as the app's does. Without it, the window
    paints only what a test reads or grabs, and the whole of itself as the user leaves.
    """

    def __init__(self, qtbot, window, *, repaints=True):
        self.qtbot = qtbot
        self.used = []
        self._repaints = repaints
        self.patient = True  # whether `settle` waits for experiments too
        self.window = window
        self.session = window.session
        self.arms = window.arms
        self.chart = window.regret.chart
        plots = window.plot_layout.plots
        self._easings = [each for plot in plots for each in plot.findChildren(QAbstractAnimation)]
        self._no_repaints = _NoRepaints(window)
        if not repaints:
            window.installEventFilter(self._no_repaints)
            # The chart is then laid out only when it is read, even if it has asked already.
            self.chart._layout_outdated.disconnect()
            QApplication.removePostedEvents(self.chart, QEvent.Type.MetaCall)

    def show(self, size):
        """Show the window, through every paint of a real launch."""
        self.window.showNormal()
        self.window.resize(*size)
        activate(self.window)
        self.settle()
        self.qtbot.waitUntil(typeset.is_loaded)

    def show_halfway(self, size, *, is_figure):
        """Show the window, with a scenario at the middle of its run. Nothing is painted before."""
        load_icons()
        typeset.load()
        self.window.late_loading.is_done = True  # It would paint itself again after loading them.
        self.window.setUpdatesEnabled(False)
        self.show(size)
        if not self.session.bookmark and not is_figure:
            self.session.move_to(Cursor(max(self.scenario.horizon // 2, 1)))
            self.settle()
        self.window.setUpdatesEnabled(True)
        self.settle()

    def take_a_last_look(self):
        """Let the window paint as usual, and paint it all, so that a paint which raises fails."""
        if not self.window.isVisible():
            return
        if not self._repaints:
            self.window.removeEventFilter(self._no_repaints)
            queued = Qt.ConnectionType.QueuedConnection
            self.chart._layout_outdated.connect(self.chart._lay_out_unless_hidden, queued)
        self.window.repaint()  # `grab` would also lay out every closed menu.

    def leave(self):
        self.take_a_last_look()
        close(self.window)

    def settle(self):
        """Wait for the run, and let every easing finish."""
        self._wait_while(lambda: self.session.busy)
        if self.patient:
            self._wait_while(lambda: self.session.coordinator.experiment_worker.running)
        QApplication.processEvents()

    def _wait_while(self, is_working):
        """Wait, and skip each easing as it starts, since its frames would only cost time."""

        def is_done():
            _finish(self._easings)
            return not is_working()

        self.qtbot.waitUntil(is_done, timeout=_LONGEST_WAIT_MS)

    @property
    def scenario(self):
        """The scenario whose run is on screen."""
        self.settle()
        return self.arms.snapshot.scenario

    @property
    def cursor(self):
        snapshot = self.arms.snapshot
        return snapshot.cursor.round, snapshot.cursor.phase.name.lower()

    def press(self, *keys):
        press(*keys)
        self.settle()

    def enter(self, field, text):
        enter(field.editor, text)
        self.settle()

    def field(self, key, policy=None):
        """A field of the scenario, or of the policy at a position. It is unfolded if need be."""
        setup = self.window.setup
        if policy is not None:
            card = setup.policies.cards[policy]
            if card.form.fields[key].editor.isHidden():
                unfold(card.more_button)
            return card.form.fields[key]
        if key in setup.folded_form.fields:
            unfold(setup.fold.button)
        return setup.field(key)

    def remove_policy(self, position):
        card = self.window.setup.policies.cards[position]
        unfold(card.more_button)
        click(card.remove_button)

    def menu(self, *path):
        """Click through the menu bar. Each part is the start of an item's text."""
        menu = self.window.menuBar()
        for text in path:
            QApplication.processEvents()
            action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(text))
            QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
            self.used.append(action)  # PySide 6.9 drops a menu's wrapper with its action's
            if menu := action.menu():
                self.qtbot.waitUntil(menu.isVisible)
        activate(self.window)
        self.settle()

    def card(self):
        """The words of the lesson's page, less its formulas."""
        self.settle()
        return " ".join(painted_texts(self.window.plot_area.card.grab))

    def add_policy(self, title):
        button = self.window.setup.policies.add_button
        menu = button.menu()
        menu.popup(button.mapToGlobal(button.rect().center()))
        for group in filter(None, (action.menu() for action in menu.actions())):
            if title in [action.text() for action in group.actions()]:
                click(menu, menu.actionGeometry(group.menuAction()).center())
                menu = group
                self.qtbot.waitUntil(menu.isVisible)
                break
        (action,) = (action for action in menu.actions() if action.text() == title)
        click(menu, menu.actionGeometry(action).center())
        activate(self.window)

    def choose(self, control, text):
        """In one of the dropdowns under the chart: "runs", "contents" or "scales"."""
        choose(getattr(self.window.regret.controls, control), text)
        self.settle()

    def read(self, plot):
        """All that it says, as one string."""
        return " ".join(" ".join(self.texts(plot)).split())

    def wait_to_read(self, plot, words):
        """Wait until a plot says these words. It is painted again only for a new snapshot."""
        looked_at = [None]

        def says_them():
            if plot.snapshot is looked_at[0]:
                return False
            looked_at[0] = plot.snapshot
            return words in self.read(plot)

        self.qtbot.waitUntil(says_them, timeout=_LONGEST_WAIT_MS)

    def click_at(self, plot, x, y):
        click(plot, self.point(plot, x, y))
        self.settle()

    def go_to(self, round):
        press("G")
        type_text(str(round))
        self.press("Return")

    def mean(self, arm):
        """The field of the mean of the arm at a position, scrolled into view."""
        return self.window.setup.arms.list.row_of(arm)

    def arm_details(self, arm):
        """Click an arm's name, and give the editor that this unfolds."""
        label = self.mean(arm).label
        click(label, label.rect().center())
        return self.window.setup.arms.details

    def texts(self, plot):
        self.settle()
        plot.refresh()
        return painted_texts(plot.grab)

    def point(self, plot, x, y):
        axes = plot.places.axes
        return QPoint(round(axes.x(float(x))), round(axes.y(float(y))))

    def colour(self, plot, x, y, shift=0):
        self.settle()
        return plot.grab().toImage().pixelColor(self.point(plot, x, y) + QPoint(shift, 0)).name()

    def has_colour_near(self, plot, x, y, colour, shift=0):
        """For thin lines and small markers, whose edges are blended."""
        self.settle()
        image, at = plot.grab().toImage(), self.point(plot, x, y) + QPoint(shift, 0)
        around = (at + QPoint(dx, dy) for dx in range(-2, 3) for dy in range(-2, 3))
        wanted = QColor(colour).getRgb()
        return any(math.dist(image.pixelColor(p).getRgb(), wanted) < 8 for p in around)

    def _look_at(self, widget):
        """Have a widget painted, since a plot answers the pointer by what it last painted."""
        if not self._repaints:
            widget.grab()

    def hover(self, plot, at):
        self._look_at(plot)
        handle = self.window.windowHandle()
        for nudge in (QPoint(1, 1), QPoint()):
            QTest.mouseMove(handle, plot.mapTo(self.window, at + nudge))

    def drag(self, widget, start, end, keys=PLAIN):
        self._look_at(widget)
        handle, steps = self.window.windowHandle(), 5
        start, end = widget.mapTo(self.window, start), widget.mapTo(self.window, end)
        QTest.mouseMove(handle, start)
        QTest.mousePress(handle, LEFT, keys, start)
        for step in range(1, steps + 1):
            self.qtbot.wait(15)  # pyqtgraph drops moves that come within 10 ms
            QTest.mouseMove(handle, start + (end - start) * (step / steps))
        QTest.mouseRelease(handle, LEFT, PLAIN, end)
        self.settle()

    def drop(self, *paths):
        copy = Qt.DropAction.CopyAction
        at = self.arms.geometry().center()
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        # Before Qt 6.12, the constructor that is now deprecated was the only one.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            entering = QDragEnterEvent(at, copy, data, LEFT, PLAIN)
        for event in (entering, QDropEvent(QPointF(at), copy, data, LEFT, PLAIN)):
            QApplication.sendEvent(self.window.windowHandle(), event)
        QApplication.processEvents()
        self.settle()

    def wheel(self, plot, at, notches):
        where, turn = QPointF(at), QPoint(0, 120 * notches)
        phase, buttons = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
        event = QWheelEvent(where, where, QPoint(), turn, buttons, PLAIN, phase, False)
        QApplication.sendEvent(plot.viewport(), event)
