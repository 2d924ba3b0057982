"""The what-if strip: the scenario's main numbers, large enough to change in front of a class."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QToolButton, QWidget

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
from bandit_explorer.widgets.editors.slider import StopSlider
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field

_MOST_VALUE_CHARACTERS = 7  # A longer value is not written on its button.
# These widths are multiples of the height of a line of text.
_MOST_LABEL_LINES = 10
_LINES_BESIDES_BUTTONS = 17  # The slider and the rest of the strip need this much.
# These sizes are multiples of the size of a lecture's type.
_TEXT_EMS = 0.92
_HINT_EMS = 0.5
_BUTTON_PADDING_EMS = 0.2
_LEAST_TEXT_PX = 8
_LEAST_HINT_POINTS = 6


def _value_fits_button(control: Control) -> bool:
    """Whether a control's value fits on its button. Any other shows only once it is chosen."""
    is_number = isinstance(control.value, int | float)
    return is_number and control.path != "seed" and len(control.text) <= _MOST_VALUE_CHARACTERS


@guarded
class WhatIfStrip(QWidget):
    """A button for each control, and a slider and a field for the chosen one.

    A control is one value of the scene that can be changed, such as δ or an arm's mean. All changes
    of one control are one step to undo, and leave one ghost: the curve from before them.
    """

    said = Signal(str)  # It gives the reason why a value was refused.

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._controls: list[Control] = []
        self._chosen_path = ""
        # These are the slider's values. They stay the same while the slider moves among them.
        # The seed has none, and so no slider.
        self._stops: Sequence[Any] = ()
        # For each arm whose mean changes, this holds the round of its latest change, and whether
        # the cursor is in that very round.
        self._changes_in_force: list[tuple[int, bool]] | None = None
        self._cursor_of_edit: Cursor | None = None
        self.setAutoFillBackground(True)
        self.setAccessibleName("What if")
        self.buttons = [self._make_button(place) for place in range(MAX_CONTROLS)]
        self.slider = StopSlider()
        self.slider.setPageStep(1)
        self.slider.slid.connect(self._apply)
        self.field = QLineEdit()
        self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.field.returnPressed.connect(self._on_typed)
        self._hint = Note(MUTED, "Tab  −  +")
        self._hint.setWordWrap(False)
        self._hint.setToolTip("While presenting, Tab chooses a number. − and + change it.")
        self.close_button = tool_button("close", "Close (I)", lambda: session.set_view(strip=False))
        self._lay_out()
        session.edited.connect(self.refresh)
        session.shown.connect(self._on_shown)

    def _make_button(self, place: int) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setCheckable(True)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(partial(self._on_clicked, place))
        return button

    def _lay_out(self) -> None:
        title = Note(MUTED, "What if")
        title.setWordWrap(False)
        for widget in (self.slider, self.field):
            size_policy = widget.sizePolicy()
            size_policy.setRetainSizeWhenHidden(True)
            widget.setSizePolicy(size_policy)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 2, 4, 2)
        row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        row.addWidget(title)
        for button in self.buttons:
            row.addWidget(button)
        row.addWidget(self.slider, stretch=1)
        for part in (self.field, self._hint, self.close_button):
            row.addWidget(part)

    @property
    def chosen(self) -> Control:
        """The control that the slider changes. Until one is chosen, that is the first."""
        for control in self._controls:
            if control.path == self._chosen_path:
                return control
        return self._controls[0]

    def restyle(self, theme: Theme, em: float) -> None:
        """Take a theme's colours, and sizes that suit a lecture's type of `em` pixels."""
        font = QFont()
        font.setPixelSize(max(round(_TEXT_EMS * em), _LEAST_TEXT_PX))
        self.setFont(font)
        self._hint.setFont(QFont(font.family(), max(round(_HINT_EMS * em), _LEAST_HINT_POINTS)))
        for button in self.buttons:
            button.setStyleSheet(
                f"QToolButton {{font-size: {font.pixelSize()}px; color: {theme.ink}; border: none;"
                f" border-radius: 6px; padding: 3px {round(_BUTTON_PADDING_EMS * em)}px}}"
                f"QToolButton:checked {{background: {theme.accent}; color: {theme.paper}}}"
            )
        self.refresh()

    def refresh(self) -> None:
        """Show the controls of the session's scene, with their present values."""
        is_open = self._session.view.strip
        # A page turn closes the strip, but it stays on screen until that page's run has come.
        self.setEnabled(is_open)
        if not is_open:
            self._chosen_path = ""
            return
        self._controls = what_if.offered(self._session.scene)[:MAX_CONTROLS]
        chosen = self.chosen
        if chosen.path != self._chosen_path or chosen.value not in self._stops:
            self._chosen_path = chosen.path
            self._stops = chosen.stops
        self._label_buttons()
        self._show_value(chosen)

    def _show_value(self, control: Control) -> None:
        self.slider.offer(self._stops, control.value)
        self.field.setText(control.text)
        widest_text = "0.000000" if isinstance(control.parameter, Number) else f"{DEFAULT_F}  "
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance(widest_text))
        for widget in (self.slider, self.field):
            widget.setVisible(bool(self._stops))
            widget.setAccessibleName(control.label)

    def _on_shown(self, snapshot: Snapshot) -> None:
        """Refresh when the cursor reaches, leaves or skips a round in which an arm's mean changes.

        The control for an arm's mean "from now" depends on which change holds at the cursor, and on
        whether that change starts in the cursor's own round.
        """
        round = snapshot.cursor.round
        starts = [arm.change_at(round).round for arm in snapshot.scenario.arms if arm.changes]
        changes_in_force = [(start, start == round) for start in starts]
        if changes_in_force != self._changes_in_force and not self.slider.isSliderDown():
            self._changes_in_force = changes_in_force
            self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _label_buttons(self) -> None:
        """Label the buttons: with their values too, if that leaves the slider room."""
        metrics = self.fontMetrics()
        line = metrics.height()
        labels = [
            metrics.elidedText(
                control.label, Qt.TextElideMode.ElideMiddle, _MOST_LABEL_LINES * line
            )
            for control in self._controls
        ]
        roomy_widths = list(map(self._roomy_width, self._controls, labels))
        is_roomy = sum(roomy_widths) + _LINES_BESIDES_BUTTONS * line < self.width()
        self._hint.setVisible(is_roomy)
        for place, control in enumerate(self._controls):
            button = self.buttons[place]
            text = labels[place]
            width = roomy_widths[place] if is_roomy else metrics.horizontalAdvance(text) + line
            if is_roomy and _value_fits_button(control):
                text += f" = {control.text}"
            button.setText(literal(text))
            button.setFixedWidth(width)
            button.setChecked(control is self.chosen)
        for place, button in enumerate(self.buttons):
            button.setVisible(place < len(self._controls))

    def _roomy_width(self, control: Control, label: str) -> int:
        """A button's width with room for any value, so that the slider holds still in a drag."""
        if _value_fits_button(control):
            label += " = 0.0000"
        metrics = self.fontMetrics()
        return metrics.horizontalAdvance(label) + metrics.height() // 2

    def choose_next(self, step: int) -> None:
        """Choose the next control if `step` is 1, or the one before if it is -1, going round."""
        place = (self._controls.index(self.chosen) + step) % len(self._controls)
        self._choose(self._controls[place])

    def start_typing(self, key: str) -> bool:
        """Open the strip, with the keyboard in a control's field.

        Args:
            key: The control's path, or its last parts, such as "delta".

        Returns:
            Whether the scene has such a control.
        """
        scene = self._session.scene
        offered = what_if.offered(scene)
        path = _find_path(key, [*offered, *what_if.controls(scene).values()])
        if path is None:
            return False
        paths_on_strip = [control.path for control in offered[:MAX_CONTROLS]]
        if path not in paths_on_strip:
            self._session.set_view(what_if=(path, *paths_on_strip)[:MAX_CONTROLS])
        self._session.set_view(strip=True)
        self._choose(next(control for control in self._controls if control.path == path))
        self.field.setFocus()
        self.field.selectAll()
        return True

    def step(self, step: int) -> None:
        """Raise the chosen control by one stop if `step` is 1, or lower it if `step` is -1."""
        if self._stops:
            self.slider.setValue(self.slider.value() + step)
        else:  # The seed is chosen.
            self._apply((self.chosen.value + step) % (MAX_SEED + 1))

    def _choose(self, control: Control) -> None:
        if control.path != self._chosen_path:
            self._session.end_gesture()
            self._chosen_path = control.path
            self._stops = control.stops
        self.refresh()
        announce(self, f"{control.label} {control.text}")

    def _on_clicked(self, place: int, checked: bool = True) -> None:
        self._choose(self._controls[place])
        if not self._stops:  # The seed has no slider, so the click itself changes it.
            self.step(1)

    def _on_typed(self) -> None:
        """Apply what was typed, or say why not.

        Either way the focus goes back to the plot, so that a presenter's remote control works.
        """
        try:
            self._apply(self.chosen.read(self.field.text()))
        except BanditError as error:
            self.said.emit(error.about(self.chosen.label))
        self.refresh()
        leave_field(self)

    def _apply(self, value: Any) -> None:
        """Give the chosen control a value, or say why it cannot have it."""
        session = self._session
        control = self.chosen
        # A drag keeps the cursor of its start, so that playback does not move the change it makes.
        if self._cursor_of_edit is None or not self.slider.isSliderDown():
            self._cursor_of_edit = session.scene.cursor
        cursor = self._cursor_of_edit
        try:
            scene = replace(session.scene, cursor=cursor)
            scene = what_if.control(scene, control.path).with_value(value)
        except BanditError as error:
            self.said.emit(f"{control.label} {error.problem}")
            return
        if control.path == "epsilon":  # A proof's ε belongs to the view, not to the scenario.
            session.set_view(epsilon=scene.view.epsilon)
            return
        undo_text = f"what if: {control.label}"
        if control.path.endswith(what_if.FROM_NOW):
            undo_text += f", round {cursor.round:,}"
        session.keep_to_end()  # A finished run stays finished, even if the horizon grows.
        session.edit(undo_text, scene.scenario, select=control.policy, gesture=True)


def _find_path(key: str, controls: Sequence[Control]) -> str | None:
    """The path of the first control whose path is `key` or ends in it."""
    for control in controls:
        if control.path == key or control.path.endswith(f".{key}"):
            return control.path
    return None
