"""How the selected arm's mean moves during a run: its drift, and its changes one at a time."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.arms import Arm
from bandit_explorer.model.bandit.changes import ROUND, Change
from bandit_explorer.model.bandit.drift import DRIFT
from bandit_explorer.widgets.controls import MUTED, Dropdown, Note, tool_button
from bandit_explorer.widgets.form import Form

_MEAN = Number("New mean", "The arm's mean from that round on.", step=0.05)
_HINT = "Or Shift+drag a mean in the plot, to change it from the round on screen."


class ChangesEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._position = 0  # of the arm
        self._round = 0  # of the selected change
        self._known: tuple[Change, ...] = ()
        self.drift = Form({"drift": DRIFT}, self._set_drift, session)
        self.all_button = tool_button("check-all", "Let every arm drift so", self._drift_alike)
        self.drift.put_beside("drift", self.all_button)
        self.changes = Dropdown()
        self.changes.setAccessibleName("Changes of the mean")
        self.changes.activated.connect(lambda: self.select(self.changes.currentData()))
        tip = "Change this arm's mean from the round on screen"
        self.add_button = tool_button("plus", tip, self.add, "Add")
        self.remove_button = tool_button("minus", "Remove this change", self._remove)
        self.remove_button.removes = True
        self.form = Form({"round": ROUND, "mean": _MEAN}, self._apply, session)
        self._hint = Note(MUTED)
        row, column = QHBoxLayout(), QVBoxLayout(self)
        row.setSpacing(0)
        row.addWidget(self.changes, 1)
        row.addWidget(self.remove_button)
        row.addWidget(self.add_button, alignment=Qt.AlignmentFlag.AlignLeft)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(row)
        for part in (self.form, self._hint, self.drift):
            column.addWidget(part)

    def display(self, position: int) -> None:
        if position != self._position:
            self.form.abandon()
            self._position, self._round, self._known = position, 0, ()
        arm = self._arm()
        rounds = [change.round for change in arm.changes]
        if new := [change.round for change in arm.changes if change not in self._known]:
            self._round = self._round if self._round in new else new[0]
        elif self._round not in rounds:
            self._round = rounds[0] if rounds else 0
        self._known = tuple(arm.changes)
        self.changes.offer([(f"From round {round:,}", round) for round in rounds], self._round)
        self.add_button.setText("Add" if rounds else "Add a change of mean")
        for part in (self.changes, self.form, self.remove_button):
            part.setVisible(bool(rounds))
        if rounds:
            self.form.display(arm.change_at(self._round))
        is_late = self._round > self._session.scenario.horizon
        self._hint.say("That is after the horizon." if is_late else "" if rounds else _HINT)
        self.drift.display(arm)

    def select(self, round: int) -> None:
        self._round = round
        self.display(self._position)

    def add(self) -> None:
        """Change the mean from the round on screen, and offer it for typing.

        It starts as far on the other side of the middle of the means, so that the effect shows.
        """
        session, arm = self._session, self._arm()
        round = max(session.scene.cursor.round, 2)
        if arm.change_at(round).round != round:
            low, high = session.scenario.environment.mean_limits
            mean = float(f"{low + high - arm.change_at(round).mean:.3g}")
            mean = min(max(mean, arm.mean_range[0]), arm.mean_range[1])
            session.edit_changes(self._position, "change", lambda arm: arm.with_change(round, mean))
        self.start_typing(round)

    def start_typing(self, round: int) -> None:
        self.select(round)
        if (field := self.form.fields["mean"]).editor.isVisible():
            field.editor.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _arm(self) -> Arm:
        return self._session.scenario.arms[self._position]

    def _put(self, what: str, arm: Arm) -> None:
        scenario = self._session.scenario.with_arm(self._position, arm)
        self._session.edit(f"{what} of arm {self._position + 1}", scenario, gesture=True)

    def _apply(self, key: str, value: Any) -> None:
        arm, round = self._arm(), self._round
        if key == "round":
            self._put("round of a change", arm.with_change_moved(round, value))
        else:
            self._put("change", arm.with_change(round, value))

    def _remove(self) -> None:
        self.form.abandon()
        self._put("removal of a change", self._arm().without_change(self._round))
        self._session.end_gesture()

    def _set_drift(self, key: str, drift: float) -> None:
        self._put("drift", replace(self._arm(), drift=drift))

    def _drift_alike(self) -> None:
        scenario, drift = self._session.scenario, self._arm().drift
        arms = [replace(arm, drift=drift) if arm.can_vary else arm for arm in scenario.arms]
        try:
            self._session.edit("every arm's drift", replace(scenario, arms=arms))
        except BanditError as error:
            self.drift.fields["drift"].message.say(error.about("The horizon"))
