"""The what-if strip: the scenario's main numbers, large enough to change in front of a class."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFont, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QSlider, QStyle, QToolButton, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_CONTROLS, MAX_SEED
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.policy_base.exploration import DEFAULT_F
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.what_if import Control
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.controls import MUTED, Note, literal, tool_button
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field

_BESIDES_BUTTONS = 17  # lines of text across, for the slider and the rest


def _is_short(control: Control) -> bool:
    """Whether a control's value fits on its button. Any other shows only once it is chosen."""
    return (
        control.path != "seed" and isinstance(control.value, int | float) and len(control.text) <= 7
    )


@guarded
class _Slider(QSlider):
    """A slider whose knob comes to wherever it is pressed, and can be dragged on from there."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        knob = self.minimumHeight()
        place, span = round(event.position().x() - knob / 2), self.width() - knob
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), place, span))
        # Between two stops the pointer may miss the knob, so the press is given to its middle.
        middle = knob / 2 + QStyle.sliderPositionFromValue(0, self.maximum(), self.value(), span)
        at = QPointF(middle, self.height() / 2)
        held = event.button(), event.buttons(), event.modifiers()
        super().mousePressEvent(QMouseEvent(event.type(), at, self.mapToGlobal(at), *held))


@guarded
class WhatIfStrip(QWidget):
    """The strip of controls, with a slider and a field for the chosen one.

    All changes of one control are one step to undo, and leave one ghost.
    """

    said = Signal(str)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._controls: list[Control] = []
        self._path = ""  # of the chosen control
        self._passed: object = None
        self._stops: Sequence[Any] = ()  # which stay while the slider moves among them
        self._cursor: Cursor | None = None  # as of the latest change
        self.setAutoFillBackground(True)
        self.setAccessibleName("What if")
        self.buttons = [QToolButton(autoRaise=True) for _ in range(MAX_CONTROLS)]
        self.slider, self.field = _Slider(Qt.Orientation.Horizontal), QLineEdit()
        self._hint = Note(MUTED, "Tab  −  +")
        self._hint.setToolTip("While presenting, Tab chooses a number. − and + change it.")
        self.close_button = tool_button("close", "Close (I)", lambda: session.set_view(strip=False))
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 2, 4, 2)
        row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        for label in (title := Note(MUTED, "What if"), self._hint):
            label.setWordWrap(False)
        row.addWidget(title)
        for place, button in enumerate(self.buttons):
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(partial(self._on_clicked, place))
            row.addWidget(button)
        for widget in (self.slider, self.field):
            policy = widget.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            widget.setSizePolicy(policy)
        for part in (self.slider, self.field, self._hint, self.close_button):
            row.addWidget(part, part is self.slider)
        self.slider.setPageStep(1)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(lambda stop: self._apply(self._stops[stop]))
        self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.field.returnPressed.connect(self._on_typed)
        session.edited.connect(self.refresh)
        session.shown.connect(self._on_shown)

    @property
    def chosen(self) -> Control:
        return next((each for each in self._controls if each.path == self._path), self._controls[0])

    def restyle(self, theme: Theme, em: float) -> None:
        font, knob = QFont(), round(1.2 * em) // 2 * 2
        font.setPixelSize(max(round(0.92 * em), 8))
        self.setFont(font)
        self._hint.setFont(QFont(font.family(), max(round(0.5 * em), 6)))
        self.slider.setMinimumHeight(knob + 2)
        self.slider.setStyleSheet(
            f"::groove {{height: 6px; background: {theme.tint(theme.ink, 0.35)}}}"
            f"::handle {{width: {knob}px; margin: {3 - knob // 2}px 0;"
            f" border-radius: {knob // 2}px; background: {theme.accent}}}"
        )
        for button in self.buttons:
            button.setStyleSheet(
                f"QToolButton {{font-size: {font.pixelSize()}px; color: {theme.ink}; border: none;"
                f" border-radius: 6px; padding: 3px {round(0.2 * em)}px}}"
                f"QToolButton:checked {{background: {theme.accent}; color: {theme.paper}}}"
            )
        self.refresh()

    def refresh(self) -> None:
        self.setEnabled(self._session.view.strip)  # it stays on show until the next page's run
        if not self._session.view.strip:
            self._path = ""
            return
        self._controls = what_if.offered(self._session.scene)[:MAX_CONTROLS]
        chosen, metrics = self.chosen, self.fontMetrics()
        if chosen.path != self._path or chosen.value not in self._stops:
            self._path, self._stops = chosen.path, chosen.stops
        self._label_buttons()
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(len(self._stops) - 1, 0))
            self.slider.setValue(self._stops.index(chosen.value) if self._stops else 0)
        self.field.setText(chosen.text)
        is_number = isinstance(chosen.parameter, Number)
        self.field.setFixedWidth(
            metrics.horizontalAdvance("0.000000" if is_number else f"{DEFAULT_F}  ")
        )
        for widget in (self.slider, self.field):
            widget.setVisible(bool(self._stops))
            widget.setAccessibleName(chosen.label)

    def _on_shown(self, snapshot: Snapshot) -> None:
        """Show the means from now on afresh, once the cursor has passed one of their changes."""
        arms, round = snapshot.scenario.arms, snapshot.cursor.round
        passed = [
            (since := arm.change_at(round).round, since == round) for arm in arms if arm.changes
        ]
        if passed != self._passed and not self.slider.isSliderDown():
            self._passed = passed
            self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _label_buttons(self) -> None:
        """Label the buttons: with their values too, if that leaves the slider room."""
        metrics, line = self.fontMetrics(), self.fontMetrics().height()
        labels = [
            metrics.elidedText(c.label, Qt.TextElideMode.ElideMiddle, 10 * line)
            for c in self._controls
        ]
        # Widths that no value changes, so that the slider holds still while it is dragged.
        widths = [
            metrics.horizontalAdvance(label + " = 0.0000" * _is_short(control)) + line // 2
            for label, control in zip(labels, self._controls, strict=True)
        ]
        is_roomy = sum(widths) + _BESIDES_BUTTONS * line < self.width()
        self._hint.setVisible(is_roomy)
        for button, control, label, width in zip(
            self.buttons, self._controls, labels, widths, strict=False
        ):
            button.setText(
                literal(label + f" = {control.text}" * (is_roomy and _is_short(control)))
            )
            button.setFixedWidth(width if is_roomy else metrics.horizontalAdvance(label) + line)
            button.setChecked(control is self.chosen)
        for place, button in enumerate(self.buttons):
            button.setVisible(place < len(labels))

    def choose_next(self, step: int) -> None:
        self._choose(
            self._controls[(self._controls.index(self.chosen) + step) % len(self._controls)]
        )

    def start_typing(self, key: str) -> bool:
        """Choose the control of a field such as "delta" for typing. False if there is none."""
        scene = self._session.scene
        known = (*what_if.offered(scene), *what_if.controls(scene).values())
        if not (path := next((c.path for c in known if f".{c.path}".endswith(f".{key}")), "")):
            return False
        if path not in (paths := [each.path for each in what_if.offered(scene)[:MAX_CONTROLS]]):
            self._session.set_view(what_if=(path, *paths)[:MAX_CONTROLS])
        self._session.set_view(strip=True)
        self._choose(next(each for each in self._controls if each.path == path))
        self.field.setFocus()
        self.field.selectAll()
        return True

    def step(self, step: int) -> None:
        if self._stops:
            self.slider.setValue(self.slider.value() + step)
        else:
            self._apply((self.chosen.value + step) % (MAX_SEED + 1))

    def _choose(self, control: Control) -> None:
        if control.path != self._path:
            self._session.end_gesture()
            self._path, self._stops = control.path, control.stops
        self.refresh()
        announce(self, f"{control.label} {control.text}")

    def _on_clicked(self, place: int, checked: bool = True) -> None:
        self._choose(self._controls[place])
        if not self._stops:
            self.step(1)

    def _on_typed(self) -> None:
        """Apply what was typed, or say why not. Either way the keys go back to the clicker."""
        try:
            self._apply(self.chosen.read(self.field.text()))
        except BanditError as error:
            self.said.emit(error.about(self.chosen.label))
        self.refresh()
        leave_field(self)

    def _apply(self, value: Any) -> None:
        session, control = self._session, self.chosen
        if not (self.slider.isSliderDown() and self._cursor):  # playing on does not move a change
            self._cursor = session.scene.cursor
        try:
            scene = replace(session.scene, cursor=self._cursor)
            scene = what_if.control(scene, control.path).with_value(value)
        except BanditError as error:
            self.said.emit(f"{control.label} {error.problem}")
            return
        if control.path == "epsilon":
            session.set_view(epsilon=scene.view.epsilon)
        else:
            session.keep_to_end()
            when = f", round {self._cursor.round:,}" * control.path.endswith(what_if.FROM_NOW)
            session.edit(
                f"what if: {control.label}{when}",
                scene.scenario,
                select=control.policy,
                gesture=True,
            )
