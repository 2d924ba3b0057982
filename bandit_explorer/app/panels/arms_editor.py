"""The setup panel's arms: the table, its buttons, and the selected arm's other fields."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from bandit_explorer.app.panels.arms_list import NAME, ArmsList
from bandit_explorer.app.panels.changes_editor import ChangesEditor
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_ARMS, MIN_ARMS
from bandit_explorer.base.parameters import Choice, Number
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.bandit.arms import ARM_KINDS, Arm
from bandit_explorer.model.bandit.empirical import Empirical
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.wording import counted
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import ERROR, MUTED, Note, discard, heading, tool_button
from bandit_explorer.widgets.form import Form

_KIND = Choice(
    "Kind",
    "The selected arm's distribution.",
    {kind: arm_class.title for kind, arm_class in ARM_KINDS.items()},
)
# The table edits the first two fields, and `ChangesEditor` the next two. The rest are imported.
_FIELDS_OUTSIDE_THE_FORM = ("name", "mean", "changes", "drift", "values", "counts")


class ArmsEditor(QWidget):
    """Edits the arms of the session's scenario. The fields under the table are of one arm."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._row = 0  # This is the position of the selected arm.
        self._was_stationary = True
        self._form_kind = ""  # The form has the fields of this kind of arm.
        self.form: Form | None = None
        # This editor is made when it is first wanted, to keep the launch short.
        self.changes: ChangesEditor | None = None
        self.table = ArmsList(session)
        self.message = Note(ERROR)
        self.note = Note(MUTED)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        self._column.addLayout(heading("Arms", *self._make_buttons()))
        self._column.addWidget(self.table)
        self._column.addWidget(self.note)
        self._column.addWidget(self.message)
        self.table.arms.refused.connect(self.message.say)
        self.table.selectionModel().currentRowChanged.connect(self._on_row_selected)
        session.edited.connect(self._refresh)
        self._refresh()

    def _make_buttons(self) -> list[QWidget]:
        self.add_button = tool_button("plus", f"Add an arm (up to {MAX_ARMS})", self._add_arm)
        self.remove_button = tool_button("minus", "Remove the selected arm", self._remove_arm)
        self.remove_button.removes = True
        self.paste_button = tool_button("content-paste", "Paste a list of means", self.paste)
        tip = "New means in each run. Turning it off keeps this run's"
        self.draw_button = tool_button("dice-multiple-outline", tip, self._toggle_sampled_means)
        self.draw_button.setCheckable(True)
        tip = "Means that change during a run"
        self.change_button = tool_button("chart-timeline-variant", tip, self._show_changes)
        self.change_button.setCheckable(True)
        return [
            self.add_button,
            self.remove_button,
            self.paste_button,
            self.draw_button,
            self.change_button,
        ]

    def set_theme(self, theme: Theme) -> None:
        self.table.set_theme(theme)

    def paste(self) -> None:
        """Open the dialog that makes arms from a pasted list of means."""
        from bandit_explorer.app.dialogs.paste_dialog import PasteDialog

        dialog = PasteDialog(self._session, self._selected_arm().kind, self)
        dialog.exec()
        dialog.deleteLater()

    def edit_change(self, arm: int, round: int) -> None:
        """Put the keyboard in the field of a change of an arm's mean.

        Args:
            arm: The position of the arm, from 0.
            round: The round of the change. With 0, a change is added at the round on screen.
        """
        self.change_button.setChecked(True)
        self.table.setCurrentIndex(self.table.arms.index(arm, NAME))
        self._show_changes()
        if self.changes is None or not self.changes.isVisibleTo(self):
            return
        if round:
            self.changes.start_typing(round)
        else:
            self.changes.add()

    def _selected_arm(self) -> Arm:
        return self._session.scenario.arms[self._row]

    def _refresh(self) -> None:
        count = len(self._session.scenario.arms)
        self._row = min(self._row, count - 1)
        self._select_arm_with_edited_changes()
        self._fold_or_unfold_changes()
        self.message.say("")
        self.table.arms.refresh()
        if self.table.currentIndex().row() != self._row:
            self.table.setCurrentIndex(self.table.arms.index(self._row, NAME))
        self.add_button.setEnabled(count < MAX_ARMS)
        self.remove_button.setEnabled(count > MIN_ARMS)
        self.draw_button.setChecked(self._session.scenario.environment.varies_by_run)
        self._show_form()

    def _select_arm_with_edited_changes(self) -> None:
        """Select an arm whose changes of mean have just been edited, as by a drag in the plot."""
        old_arms = self.table.arms.scenario.arms  # The table has not been refreshed yet.
        new_arms = self._session.scenario.arms
        if len(old_arms) != len(new_arms):
            return
        edited = [row for row, arm in enumerate(new_arms) if arm.changes != old_arms[row].changes]
        if edited and self._row not in edited:
            self._row = edited[0]

    def _fold_or_unfold_changes(self) -> None:
        """Unfold the changes when the means start to change, and fold them when that ends.

        They stay unfolded while one of their fields has the keyboard.
        """
        is_stationary = self._session.scenario.environment.is_stationary
        if is_stationary == self._was_stationary:
            return
        self._was_stationary = is_stationary
        focus = QApplication.focusWidget()
        is_in_use = bool(self.changes and focus and self.changes.isAncestorOf(focus))
        self.change_button.setChecked(is_in_use or not is_stationary)

    def _show_changes(self) -> None:
        """Show or hide the editor of the selected arm's changes, and the note about that arm."""
        arm = self._selected_arm()
        means_hidden = self._session.view.means_hidden
        is_wanted = self.change_button.isChecked() and not means_hidden
        self.change_button.setVisible(not means_hidden)
        if is_wanted and self.changes is None:
            self.changes = ChangesEditor(self._session)
            self._column.addWidget(self.changes)
        if self.changes:
            self.changes.setVisible(is_wanted and arm.can_vary)
            self.changes.display(self._row)
        sentences = []
        if isinstance(arm, Empirical):
            sentences.append(_describe_observed_rewards(arm))
        if is_wanted and not arm.can_vary:
            sentences.append("The mean of this kind of arm cannot change.")
        self.note.say(" ".join(sentences))

    def _on_row_selected(self) -> None:
        self._row = max(self.table.currentIndex().row(), 0)
        self._show_form()

    def _show_form(self) -> None:
        arm = self._selected_arm()
        if self.form is None or arm.kind != self._form_kind:
            self._replace_form(arm)
        assert self.form is not None
        self.form.display(arm)
        self._show_changes()
        can_sample_mean = arm.can_vary and self._session.scenario.environment.varies_by_run
        self.form.fields["mean_from"].set_visible(can_sample_mean)
        self.all_button.setVisible(can_sample_mean)
        for field in self.form.fields.values():
            if isinstance(field.parameter, Number) and field.parameter.reveals_mean:
                field.set_visible(not self._session.view.means_hidden)

    def _replace_form(self, arm: Arm) -> None:
        """Put in a form with the fields of this kind of arm."""
        old_form = self.form
        # An arm from a table is of a kind that the dropdown does not otherwise offer.
        kinds = replace(_KIND, options={**_KIND.options, arm.kind: arm.title})
        parameters = {
            key: parameter
            for key, parameter in arm.parameters().items()
            if key not in _FIELDS_OUTSIDE_THE_FORM
        }
        self._form_kind = arm.kind
        self.form = Form({"kind": kinds, **parameters}, self._apply, self._session)
        tip = "Let every arm draw its mean from this"
        self.all_button = tool_button("check-all", tip, self._sample_every_mean_alike)
        self.form.put_beside("mean_from", self.all_button)
        self._column.insertWidget(self._column.indexOf(self.message) + 1, self.form)
        if old_form:
            old_form.abandon()
            discard(old_form)

    def _apply(self, key: str, value: Any) -> None:
        arm = self._selected_arm()
        if key != "kind":
            arm = arm.edited(key, value)
        elif value != arm.kind:
            arm = self._converted(arm, value)
        scenario = self._session.scenario.with_arm(self._row, arm)
        self._session.edit(f"{key} of arm {self._row + 1}", scenario, gesture=True)

    def _converted(self, arm: Arm, kind: str) -> Arm:
        """An arm of another kind, with the same name, mean and changes of mean."""
        try:
            new_arm = ARM_KINDS[kind].around(arm.mean, arm.name)
            new_arm = replace(new_arm, changes=arm.changes, drift=arm.drift)
            return new_arm.with_sampled_mean() if arm.mean_from else new_arm
        except BanditError:
            if self._session.view.means_hidden:  # The usual message would quote the mean.
                raise BanditError("does not suit that kind", "mean") from None
            raise

    def _toggle_sampled_means(self) -> None:
        """Let each run sample its own means, or fix the means at those of the run on screen."""
        scenario = self._session.scenario
        run = self._session.view.run
        if scenario.environment.varies_by_run:
            self._set_arms("keep this run's means", lambda: scenario.sampled(run).arms)
        else:
            self._set_arms(
                "new means in each run", lambda: [arm.with_sampled_mean() for arm in scenario.arms]
            )

    def _sample_every_mean_alike(self) -> None:
        """Give every arm the distribution from which the selected arm samples its mean."""
        arms = self._session.scenario.arms
        mean_from = self._selected_arm().mean_from
        self._set_arms(
            "every arm's distribution",
            lambda: [replace(arm, mean_from=mean_from) if arm.can_vary else arm for arm in arms],
        )

    def _set_arms(self, undo_text: str, make_arms: Callable[[], Sequence[Arm]]) -> None:
        """Replace the arms, or say why they cannot be made."""
        # The click has toggled the button, which would stay wrong if the edit were refused.
        self.draw_button.setChecked(self._session.scenario.environment.varies_by_run)
        try:
            self._session.edit(undo_text, replace(self._session.scenario, arms=make_arms()))
        except BanditError as error:
            self.message.say(error.about("The distribution"))

    def _add_arm(self) -> None:
        """Add an arm like the selected one, midway in the widest space between the means."""
        scenario = self._session.scenario
        arm = self._selected_arm()
        if not arm.mean_from:
            least, most = arm.mean_range
            mean = _middle_of_widest_space(scenario.arms)
            arm = arm.with_mean(min(max(mean, least), most))
        arm = replace(arm, changes=(), name=_letter_after(scenario.arms[-1].name))
        arms = [*scenario.arms, arm]
        with_arm = partial(replace, scenario, arms=arms)
        self._change_arm_count("add arm", with_arm, count=len(arms), row=len(arms) - 1)

    def _remove_arm(self) -> None:
        scenario = self._session.scenario
        without_arm = partial(scenario.without, "arms", self._row)
        count = len(scenario.arms) - 1
        self._change_arm_count("remove arm", without_arm, count=count, row=self._row)

    def _change_arm_count(
        self, undo_text: str, make_scenario: Callable[[], Scenario], *, count: int, row: int
    ) -> None:
        """Take a scenario with `count` arms and select `row`, or say why it cannot be made."""
        try:
            scenario = make_scenario()
        except BanditError as error:  # f(t) may depend on K, and a policy may need two arms.
            self.message.say(error.about(f"With {count} arms, f(t)"))
            return
        self._row = row
        self._session.edit(undo_text, scenario)


def _middle_of_widest_space(arms: Sequence[Arm]) -> float:
    """The middle of the widest space between neighbouring means, to three significant digits."""
    means = sorted(arm.mean for arm in arms)
    low, high = max(pairwise(means), key=lambda pair: pair[1] - pair[0])
    return float(f"{(low + high) / 2:.3g}")


def _letter_after(name: str) -> str:
    """The next capital letter, if the name is one. Otherwise the result is empty."""
    if len(name) == 1 and "A" <= name < "Z":
        return chr(ord(name) + 1)
    return ""


def _describe_observed_rewards(arm: Empirical) -> str:
    values = counted(len(arm.values), "value")
    return (
        f"It draws from {as_typed(arm.observations)} observed rewards, of {values}. "
        "Its true mean is theirs; setting another moves them all alike."
    )
