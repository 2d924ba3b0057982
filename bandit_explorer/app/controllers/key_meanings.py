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

Meaning = Callable[[], object]
_Key, _Held = Qt.Key, Qt.KeyboardModifier
_FORWARDS = {_Key.Key_Right: True, _Key.Key_Down: True, _Key.Key_Left: False, _Key.Key_Up: False}
_STEPS = {
    _Key.Key_Plus: 1,
    _Key.Key_Equal: 1,
    _Key.Key_Up: 1,
    _Key.Key_Minus: -1,
    _Key.Key_Down: -1,
}
_MODIFIERS = (_Key.Key_Shift, _Key.Key_Control, _Key.Key_Alt, _Key.Key_AltGr, _Key.Key_Meta)
_ARMS = {str(arm + 1): arm for arm in range(9)}


def _nothing() -> None:
    """The meaning of a key that is only to be kept from its shortcut."""


@guarded
class KeyMeanings(QObject):
    """What keys mean now. `stop_class` stops a user's class that is slow, and says if it did."""

    said = Signal(str)

    def __init__(
        self,
        window: QWidget,
        session: Session,
        presenter: Presenter,
        classroom: Classroom,
        plot_area: PlotArea,
        commands: Mapping[str, QAction],
        stop_class: Callable[[], bool],
    ) -> None:
        super().__init__(window)
        self._session, self._presenter, self._classroom = session, presenter, classroom
        self._plot_area, self._commands, self._stop_class = plot_area, commands, stop_class

    def claims(self, event: QKeyEvent) -> bool:
        """Whether a key that no text field wants is to be kept from the shortcuts.

        If it has a meaning here, its press is then caught before the focused widget has it.
        """
        focus = QApplication.focusWidget() or QApplication.activeWindow()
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
        if meaning := self._meaning(event):
            meaning()
        return meaning is not None

    def escape(self) -> None:
        """Leave one thing: a slow class, the strip, presenting, an experiment, an activity, ..."""
        if self._stop_class():
            self.said.emit("The class was stopped")
        elif self._session.view.strip:
            self._session.set_view(strip=False)
        elif self._presenter.presenting:
            self._presenter.present(False)
        elif self._session.experiment_worker.running:
            self._session.experiment_worker.stop()
        elif not self._classroom.leave():
            self._presenter.full_screen.fill(False)
        self._plot_area.take_keys()

    def _meaning(self, event: QKeyEvent) -> Meaning | None:
        """What a key does now in place of its shortcut; None if it does as usual."""
        presenter, key = self._presenter, _Key(event.key())
        held = without(event.modifiers(), _Held.KeypadModifier)
        if key in _MODIFIERS:  # the Shift of a "." that is to end the blanking must not do so too
            return None
        if presenter.blank.isVisible():
            return _nothing if event.isAutoRepeat() else presenter.uncover
        if self._goes_by_place(event):
            return partial(self._press, as_on_a_us_keyboard(event))
        if without(held, _Held.ShiftModifier):
            return None
        if _Key.Key_1 <= key <= _Key.Key_9:
            return partial(self._classroom.pick, key - _Key.Key_1)
        if presenter.presenting and key == _Key.Key_Period:  # many a clicker's blanking button
            return _nothing if event.isAutoRepeat() else presenter.cover
        if presenter.presenting and key in _FORWARDS and self._is_a_clicker(key):
            pair = ("back", "forward") if held else ("retreat", "advance")
            return self._commands[pair[_FORWARDS[key]]].trigger
        if self._session.view.strip and key in _STEPS:
            return partial(self._plot_area.strip.step, _STEPS[key])
        return None

    def _is_a_clicker(self, arrow: Qt.Key) -> bool:
        """Whether an arrow moves on or back, as some clickers' do, having no better use."""
        session = self._session
        if session.bookmark or session.game or session.view.quiz:
            return True
        sets_a_number = session.view.strip or self._commands["more-epsilon"].isEnabled()
        return arrow in (_Key.Key_Up, _Key.Key_Down) and not sets_a_number

    def _goes_by_place(self, event: QKeyEvent) -> bool:
        """Whether a key stands for the US key in its place.

        Another script's letters do. So does the row of digits, which on AZERTY needs Shift, and the
        place of ".", since a clicker sends places. A shortcut gives way only to the class's pick.
        """
        place = place_of(event)
        if not place or ord(place) == event.key():
            return False
        if is_of_another_script(event):
            return True
        if event.modifiers() or not (place.isdigit() or place == "."):
            return False
        if place in _ARMS and self._classroom.may_pick(_ARMS[place]):
            return True
        own = QKeySequence(event.keyCombination())
        return not any(own in action.shortcuts() for action in self._commands.values())

    def _press(self, event: QKeyEvent) -> None:
        """Press a key. Qt offers one that it is sent to the shortcuts first, as it does any."""
        if focus := QApplication.focusWidget() or QApplication.activeWindow():
            QApplication.sendEvent(focus, event)
