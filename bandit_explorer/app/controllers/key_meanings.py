"""The keys whose meaning changes: while presenting, with a blank screen, or with the strip."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent

from bandit_explorer.app.controllers.presenter import Presenter
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.state.session import Session

_Key = Qt.Key
_FORWARDS = {_Key.Key_Right: True, _Key.Key_Down: True, _Key.Key_Left: False, _Key.Key_Up: False}
_STEPS = {
    _Key.Key_Plus: 1,
    _Key.Key_Equal: 1,
    _Key.Key_Up: 1,
    _Key.Key_Minus: -1,
    _Key.Key_Down: -1,
}


class KeyMeanings:
    def __init__(
        self,
        session: Session,
        presenter: Presenter,
        plot_area: PlotArea,
        commands: Mapping[str, QAction],
    ) -> None:
        self._session, self._presenter = session, presenter
        self._plot_area, self._commands = plot_area, commands

    def of(self, event: QKeyEvent) -> Callable[[], object] | None:
        """What a key does now in place of its shortcut; None if it does as usual."""
        presenter, key, held = self._presenter, _Key(event.key()), event.modifiers()
        is_shifted = bool(held & Qt.KeyboardModifier.ShiftModifier)
        if presenter.blank.isVisible():
            return presenter.uncover
        if held & ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier):
            return None
        if presenter.presenting and key == _Key.Key_Period:  # many a clicker's blanking button
            return presenter.cover
        if presenter.presenting and self._session.bookmark and key in _FORWARDS:  # some clickers'
            pair = ("back", "forward") if is_shifted else ("retreat", "advance")
            return self._commands[pair[_FORWARDS[key]]].trigger
        if self._session.view.strip and key in _STEPS:
            return partial(self._plot_area.strip.step, _STEPS[key])
        return None
