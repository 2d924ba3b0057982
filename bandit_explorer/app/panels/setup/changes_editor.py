"""How the selected arm's mean moves during a run: its drift, and its changes one at a time."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_explorer.app.state import direct_edits
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import to_digits
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.changes import ROUND, AnyChange
from bandit_explorer.model.bandit.drift import DRIFT
from bandit_explorer.model.bandit.mean_from import MEAN_FROM
from bandit_explorer.widgets.controls import MUTED, Dropdown, Note, link_button
from bandit_explorer.widgets.editors.fields import TextField
from bandit_explorer.widgets.editors.form import ParameterForm

_MEAN = Number("New mean", "The arm's mean from that round on.", step=0.05)
_MEAN_FROM = replace(MEAN_FROM, label="Draw from")
_HINT = "Or Shift+drag a mean in the plot, to change it from the round on screen."
_FIRST_ROUND_OF_A_CHANGE = 2  # Round 1 has the arm's own mean.


class ChangesEditor(QWidget):
    """Edits one arm's drift, and the change of its mean that is chosen in a dropdown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._arm_position = 0
        self._selected_round = 0  # This is the round of the selected change, or 0 if there is none.
        self._shown_changes: tuple[AnyChange, ...] = ()
        self.drift = ParameterForm({"drift": DRIFT}, self._set_drift, session)
        tip = "Let every arm drift so"
        self.all_button = link_button("For all", tip, self._give_every_arm_this_drift)
        self.drift.put_beside("drift", self.all_button)
        self.changes = Dropdown()
        self.changes.setAccessibleName("Changes of the mean")
        self.changes.activated.connect(lambda: self.select(self.changes.currentData()))
        tip = "Change this arm's mean from the round on screen"
        self.add_button = link_button("+ Add", tip, self.add)
        self.remove_button = link_button("Remove", "Remove this change", self._remove)
        self.remove_button.removes = True
        fields = {"round": ROUND, "mean": _MEAN, "mean_from": _MEAN_FROM}
        self.form = ParameterForm(fields, self._apply, session)
        source = self.form.fields["mean_from"]
        assert isinstance(source, TextField)
        source.line.setPlaceholderText("nothing")
        self._hint = Note(MUTED)
        self._lay_out()

    def _lay_out(self) -> None:
        row = QHBoxLayout()
        row.setSpacing(0)
        row.addWidget(self.add_button)
        row.addStretch()
        row.addWidget(self.remove_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.changes)
        column.addWidget(self.form)
        column.addLayout(row)
        column.addWidget(self._hint)
        column.addWidget(self.drift)

    def display(self, position: int) -> None:
        """Show the changes and the drift of the arm at this position, counted from 0."""
        if position != self._arm_position:
            self.form.abandon()
            self._arm_position = position
            self._selected_round = 0
            self._shown_changes = ()
        arm = self._arm()
        self._selected_round = self._round_to_select(arm)
        self._shown_changes = tuple(arm.changes)
        items = [(f"From round {change.round:,}", change.round) for change in arm.changes]
        self.changes.offer(items, self._selected_round)
        self.add_button.setText("+ Add" if arm.changes else "+ Add a change")
        for part in (self.changes, self.form, self.remove_button):
            part.setVisible(bool(arm.changes))
        if arm.changes:
            change = arm.change_at(self._selected_round)
            self.form.display(change)
            self.form.fields["mean"].set_visible(not change.mean_from)
        if not arm.changes:
            self._hint.say(_HINT)
        elif self._selected_round > self._session.scenario.horizon:
            self._hint.say("That is after the horizon.")
        else:
            self._hint.say("")
        self.drift.display(arm)
        self.drift.setVisible(arm.can_vary)

    def _round_to_select(self, arm: Arm) -> int:
        """Choose among the changes that are new or edited, or among all if none is.

        The selected change stays if it is one of them. Otherwise the first of them is chosen.
        """
        rounds = [change.round for change in arm.changes if change not in self._shown_changes]
        if not rounds:
            rounds = [change.round for change in arm.changes]
        if self._selected_round in rounds:
            return self._selected_round
        return rounds[0] if rounds else 0

    def select(self, round: int) -> None:
        """Show the change that starts in this round."""
        self._selected_round = round
        self.display(self._arm_position)

    def add(self) -> None:
        """Add a change at the round on screen, unless there is one, and offer it for typing."""
        round = max(self._session.scene.cursor.round, _FIRST_ROUND_OF_A_CHANGE)
        change_in_force = self._arm().change_at(round)
        if change_in_force.round != round:
            mean = self._mirrored(change_in_force.mean)
            direct_edits.edit_changes(
                self._session,
                self._arm_position,
                "change",
                lambda arm: arm.with_change(round, mean),
            )
        self.start_typing(round)

    def _mirrored(self, mean: float) -> float:
        """A mean reflected in the middle of all the means, so that a change to it is seen."""
        lowest, highest = self._session.scenario.environment.mean_limits
        reflected = to_digits(lowest + highest - mean, 3)
        least, most = self._arm().mean_range
        return min(max(reflected, least), most)

    def start_typing(self, round: int) -> None:
        """Put the keyboard in the mean of the change that starts in this round."""
        self.select(round)
        key = "mean_from" if self._arm().change_at(round).mean_from else "mean"
        editor = self.form.fields[key].editor
        if editor.isVisible():
            editor.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _arm(self) -> Arm:
        return self._session.scenario.arms[self._arm_position]

    def _replace_arm(self, what: str, arm: Arm) -> None:
        """Put an edited arm into the scenario. `what` names the edit in the Undo menu."""
        scenario = self._session.scenario.with_arm(self._arm_position, arm)
        self._session.edit(f"{what} of arm {self._arm_position + 1}", scenario, gesture=True)

    def _apply(self, key: str, value: Any) -> None:
        arm = self._arm()
        round = self._selected_round
        if key == "round":
            self._replace_arm("round of a change", arm.with_change_moved(round, value))
        elif key == "mean_from" and not value.strip():  # The change keeps the mean on screen.
            sampled = self._session.scenario.sampled(self._session.view.run)
            mean = sampled.arms[self._arm_position].change_at(round).mean
            self._replace_arm("change", arm.with_change(round, mean))
        else:
            self._replace_arm("change", arm.with_change(round, value))

    def _remove(self) -> None:
        self.form.abandon()
        self._replace_arm("removal of a change", self._arm().without_change(self._selected_round))
        self._session.end_gesture()

    def _set_drift(self, key: str, drift: float) -> None:
        self._replace_arm("drift", replace(self._arm(), drift=drift))

    def _give_every_arm_this_drift(self) -> None:
        scenario = self._session.scenario
        drift = self._arm().drift
        arms = [replace(arm, drift=drift) if arm.can_vary else arm for arm in scenario.arms]
        try:
            self._session.edit("every arm's drift", replace(scenario, arms=arms))
        except BanditError as error:
            self.drift.fields["drift"].message.say(error.about("The horizon"))
