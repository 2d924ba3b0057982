"""The keys that are no plain shortcut: Esc, a clicker's, the arms' numbers, another layout's."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from bandit_explorer.app.controllers.classroom import Classroom
from bandit_explorer.app.controllers.presenter import Presenter
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.state.session import Session
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.key_places import as_on_a_us_keyboard, is_of_another_script, place_of
from bandit_explorer.widgets.keyboard import focused_control_needs, without

Meaning = Callable[[], object]  # This is called in place of a key's shortcut.

_Key = Qt.Key
_Modifier = Qt.KeyboardModifier
_ARROW_KEYS = (_Key.Key_Right, _Key.Key_Down, _Key.Key_Left, _Key.Key_Up)
_FORWARD_KEYS = (_Key.Key_Right, _Key.Key_Down)
_MODIFIER_KEYS = (_Key.Key_Shift, _Key.Key_Control, _Key.Key_Alt, _Key.Key_AltGr, _Key.Key_Meta)
# These keys move the what-if strip's slider, by so many stops.
_STRIP_STEPS = {
    _Key.Key_Plus: 1,
    _Key.Key_Equal: 1,
    _Key.Key_Up: 1,
    _Key.Key_Minus: -1,
    _Key.Key_Down: -1,
}
_ARM_OF_DIGIT = {str(arm + 1): arm for arm in range(9)}


def _nothing() -> None:
    """The meaning of a key that is only to be kept from its shortcut."""


@guarded
class KeyMeanings(QObject):
    """Gives keys the meanings that depend on what the window is doing.

    Args:
        window: The main window.
        session: The session, whose state decides what some keys do.
        presenter: What presents, and blanks the screen.
        classroom: What takes the class's pick of an arm in a game or a quiz.
        plot_area: The area that has the what-if strip, and usually the keyboard.
        commands: The window's actions by key.
        stop_class: Stops a user's class that is slow, and says whether there was one.
        is_in_submission: Says whether a submission has been opened from a leaderboard.
    """

    said = Signal(str)  # It gives a remark for the toast.

    def __init__(
        self,
        window: QWidget,
        session: Session,
        presenter: Presenter,
        classroom: Classroom,
        plot_area: PlotArea,
        commands: Mapping[str, QAction],
        stop_class: Callable[[], bool],
        is_in_submission: Callable[[], bool],
    ) -> None:
        super().__init__(window)
        self._session = session
        self._presenter = presenter
        self._classroom = classroom
        self._plot_area = plot_area
        self._commands = commands
        self._stop_class = stop_class
        self._is_in_submission = is_in_submission

    def claims(self, event: QKeyEvent) -> bool:
        """Whether a key is to be kept from the shortcuts, as a `ShortcutOverride` event asks.

        It is kept if the focused control needs it, or if it has a meaning here. In the second
        case, `eventFilter` then catches its press before the focused widget has it.
        """
        focus = _keyboard_receiver()
        if focused_control_needs(focus, event) and not self._presenter.blank.isVisible():
            return True
        if focus is None or self._meaning(event) is None:
            return False
        focus.installEventFilter(self)
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        watched.removeEventFilter(self)
        meaning = self._meaning(event)
        if meaning is None:
            return False
        meaning()
        return True

    def escape(self) -> None:
        """End one thing for each press of Esc: the first of these that is going on."""
        if self._stop_class():
            self.said.emit("The class was stopped")
        elif self._session.view.strip:
            self._session.set_view(strip=False)
        elif self._is_in_submission():
            self._commands["leaderboard"].trigger()
        elif self._presenter.presenting:
            self._presenter.present(False)
        elif self._session.coordinator.experiment_worker.running:
            self._session.coordinator.experiment_worker.stop()
        elif not self._classroom.leave():  # There was no game or quiz to leave.
            self._presenter.full_screen.fill(False)
        self._plot_area.take_focus()

    def _meaning(self, event: QKeyEvent) -> Meaning | None:
        """What a key does now in place of its shortcut; None if it does as usual."""
        presenter = self._presenter
        key = _Key(event.key())
        modifiers = without(event.modifiers(), _Modifier.KeypadModifier)
        # On some layouts "." needs Shift. If Shift ended the blanking, "." would start it again.
        if key in _MODIFIER_KEYS:
            return None
        if presenter.blank.isVisible():
            return _nothing if event.isAutoRepeat() else presenter.uncover
        if self._stands_for_us_key(event):
            return partial(_send_key, as_on_a_us_keyboard(event))
        if without(modifiers, _Modifier.ShiftModifier):  # Ctrl, Alt or Meta is held.
            return None
        if _Key.Key_1 <= key <= _Key.Key_9:
            return partial(self._classroom.pick, key - _Key.Key_1)
        if presenter.presenting and key == _Key.Key_Period:  # Many clickers blank with this key.
            return _nothing if event.isAutoRepeat() else presenter.cover
        if presenter.presenting and key in _ARROW_KEYS and self._acts_as_clicker(key):
            return self._clicker_command(key, with_shift=bool(modifiers)).trigger
        if key == _Key.Key_Space and self._has_nothing_to_play():
            return self._commands["retreat" if modifiers else "advance"].trigger
        if self._session.view.strip and key in _STRIP_STEPS:
            return partial(self._plot_area.strip.step, _STRIP_STEPS[key])
        return None

    def _has_nothing_to_play(self) -> bool:
        """Whether the open page shows nothing that plays, as a slide does.

        While presenting, the page itself is asked, since a quick key may outrun the screen.
        Otherwise the plots may have been brought out to set up the next page.
        """
        bookmark = self._session.bookmark
        if bookmark and self._presenter.presenting:
            return not bookmark.lesson.pages[bookmark.place].has_plot
        words = self._plot_area.words
        return words is not None and not words.shows_run

    def _acts_as_clicker(self, arrow: Qt.Key) -> bool:
        """Whether an arrow key is taken for a clicker's button, as some clickers send arrows.

        All four are in a lesson, a game or a quiz. Otherwise only Up and Down are, and only while
        they have no number to change.
        """
        session = self._session
        if session.bookmark or session.game or session.view.quiz:
            return True
        changes_a_number = session.view.strip or self._commands["more-epsilon"].isEnabled()
        return arrow in (_Key.Key_Up, _Key.Key_Down) and not changes_a_number

    def _clicker_command(self, arrow: Qt.Key, *, with_shift: bool) -> QAction:
        """The command of an arrow that acts as a clicker. With Shift, it steps a round instead."""
        is_forward = arrow in _FORWARD_KEYS
        if with_shift:
            return self._commands["forward" if is_forward else "back"]
        return self._commands["advance" if is_forward else "retreat"]

    def _stands_for_us_key(self, event: QKeyEvent) -> bool:
        """Whether a key is to act as the key that a US keyboard has in the same place.

        The letters of another script do. So does the row of digits, which on AZERTY needs Shift,
        and the place of ".", since a clicker sends places. But if such a key is a shortcut on its
        own layout, it stays one, unless the class could pick an arm with it.
        """
        us_character = place_of(event)
        if not us_character or ord(us_character) == event.key():
            return False
        if is_of_another_script(event):
            return True
        if event.modifiers() or not (us_character.isdigit() or us_character == "."):
            return False
        if us_character in _ARM_OF_DIGIT and self._classroom.may_pick(_ARM_OF_DIGIT[us_character]):
            return True
        pressed = QKeySequence(event.keyCombination())
        is_shortcut = any(pressed in action.shortcuts() for action in self._commands.values())
        return not is_shortcut


def _keyboard_receiver() -> QWidget | None:
    """The widget that has the focus, or the active window if none has."""
    if focus := QApplication.focusWidget():
        return focus
    return QApplication.activeWindow()


def _send_key(event: QKeyEvent) -> None:
    """Press a key. Qt offers it to the shortcuts first, as it does a real one."""
    if receiver := _keyboard_receiver():
        QApplication.sendEvent(receiver, event)
