"""The arms' rarer settings: one arm's name, kind and other numbers, and means that vary."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QHBoxLayout, QVBoxLayout, QWidget

from bandit_explorer.app.panels.setup.changes_editor import ChangesEditor
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MIN_ARMS
from bandit_explorer.base.parameters import Choice, Number
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.bandit.arm_base import VECTOR_KEYS, Arm
from bandit_explorer.model.bandit.arms import ARM_KINDS
from bandit_explorer.model.bandit.empirical import Empirical
from bandit_explorer.presentation import linear_edits
from bandit_explorer.presentation.wording import counted
from bandit_explorer.widgets.controls import (
    ERROR,
    MUTED,
    Card,
    Dropdown,
    Fold,
    Note,
    checkbox,
    discard,
    link_button,
)
from bandit_explorer.widgets.editors.form import ParameterForm

_KIND = Choice(
    "Kind",
    "The selected arm's distribution.",
    {kind: arm_class.title for kind, arm_class in ARM_KINDS.items()},
)
_FIELDS_OUTSIDE_THE_FORM = (
    "mean",  # `ArmsList` edits this.
    "changes",  # `ChangesEditor` edits these two.
    "drift",
    "weights",  # `ContextEditor` edits these two.
    "means",
    "values",  # These two come from a table, and are not edited.
    "counts",
)


class ArmDetails(Card):
    """Edits the arm that is chosen at its top. The controls at its foot are of all the arms."""

    arm_chosen = Signal(int)  # It gives the position of the arm.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._position = 0
        self._was_stationary = True
        self._form_kind = ""  # The form has the fields of this kind of arm.
        self.form = ParameterForm({}, self._apply, session)
        # This editor is made when it is first wanted.
        self.changes: ChangesEditor | None = None
        self.chooser = Dropdown()
        self.chooser.setAccessibleName("Arm")
        self.chooser.activated.connect(self.arm_chosen)
        self.remove_button = link_button("Remove", "Remove this arm")
        self.remove_button.removes = True
        self.note = Note(MUTED)
        self.message = Note(ERROR)
        contents = QWidget()
        self._changes_holder = QVBoxLayout(contents)
        self._changes_holder.setContentsMargins(0, 0, 0, 0)
        tip = "Let this arm's mean change during a run (Shift+C)"
        self.change_fold = Fold("Changes and drift", contents, tip)
        self.change_fold.button.clicked.connect(lambda: self._show_changes())
        self.draw_button = checkbox("New means in each run")
        self.draw_button.setToolTip("Each run draws its means. Turning it off keeps this run's")
        self.draw_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # The run keeps its keys.
        self.draw_button.setMinimumWidth(1)
        self.draw_button.clicked.connect(lambda: self._toggle_sampled_means())
        self.paste_button = link_button("Paste means…", "Replace all the arms (Ctrl+V)")
        self._column = QVBoxLayout(self)
        self._lay_out()

    def _lay_out(self) -> None:
        row = QHBoxLayout()
        row.addWidget(self.chooser, stretch=1)
        row.addWidget(self.remove_button)
        self._column.setContentsMargins(6, 6, 6, 4)
        self._column.setSpacing(4)
        self._column.addLayout(row)
        for part in (self.form, self.change_fold, self.note, self.draw_button, self.message):
            self._column.addWidget(part)
        self._column.addWidget(self.paste_button, alignment=Qt.AlignmentFlag.AlignLeft)

    def display(self, position: int) -> None:
        """Show the arm at this position, counted from 0."""
        scenario = self._session.scenario
        self._position = position
        self.message.say("")
        self.chooser.offer([(label, at) for at, label in enumerate(scenario.arm_labels)], position)
        self.remove_button.setEnabled(len(scenario.arms) > MIN_ARMS)
        self.draw_button.setChecked(scenario.environment.varies_by_run)
        self.draw_button.setVisible(scenario.environment.allows_changes)
        self._fold_or_unfold_changes()
        self._show_form()

    def edit_change(self, round: int) -> None:
        """Put the keyboard in the mean of the change in a round. With 0, add a change first."""
        self.change_fold.set_open(True)
        self._show_changes()
        if self.changes is None or not self.changes.isVisibleTo(self):
            return
        if round:
            self.changes.start_typing(round)
        else:
            self.changes.add()

    def _selected_arm(self) -> Arm:
        return self._session.scenario.arms[self._position]

    def _fold_or_unfold_changes(self) -> None:
        """Unfold the changes when the means start to change, and fold them when that ends.

        They stay unfolded while one of their fields has the keyboard.
        """
        is_stationary = not self._session.scenario.environment.means_move
        if is_stationary == self._was_stationary:
            return
        self._was_stationary = is_stationary
        focus = QApplication.focusWidget()
        is_in_use = bool(self.changes and focus and self.changes.isAncestorOf(focus))
        self.change_fold.set_open(is_in_use or not is_stationary)

    def _show_changes(self) -> None:
        """Show or hide the editor of the selected arm's changes, and the note about that arm."""
        arm = self._selected_arm()
        allows_changes = self._session.scenario.environment.allows_changes
        is_offered = allows_changes and not self._session.view.means_hidden
        is_wanted = self.change_fold.is_open and is_offered
        self.change_fold.setVisible(is_offered)
        if is_wanted and self.changes is None:
            self.changes = ChangesEditor(self._session)
            self._changes_holder.addWidget(self.changes)
        if self.changes:
            self.changes.setVisible(is_wanted and arm.can_change)
            self.changes.display(self._position)
        sentences = []
        if isinstance(arm, Empirical):
            sentences.append(_describe_observed_rewards(arm))
        if is_wanted and not arm.can_change:
            sentences.append("The mean of this kind of arm cannot change.")
        self.note.say(" ".join(sentences))

    def _show_form(self) -> None:
        arm = self._selected_arm()
        if arm.kind != self._form_kind:
            self._replace_form(arm)
        self.form.display(arm)
        self._show_changes()
        can_sample_mean = arm.can_vary and self._session.scenario.environment.varies_by_run
        self.form.fields["mean_from"].set_visible(can_sample_mean)
        self.all_button.setVisible(can_sample_mean)
        features = self.form.fields["features"]
        features.set_visible(bool(arm.features))
        # The message that refuses an edit may quote the mean that θ would give.
        is_theta_hidden = bool(self._session.scenario.theta) and self._session.view.means_hidden
        features.editor.setEnabled(not is_theta_hidden)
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
        fields = {"name": parameters.pop("name"), "kind": kinds, **parameters}
        self._form_kind = arm.kind
        self.form = ParameterForm(fields, self._apply, self._session)
        tip = "Let every arm draw its mean from this"
        self.all_button = link_button("Use this for every arm", tip, self._sample_every_mean_alike)
        self.form.put_under("mean_from", self.all_button)
        self._column.insertWidget(self._column.indexOf(old_form), self.form)
        old_form.abandon()  # Its half-typed text must not be applied when it loses the focus.
        discard(old_form)

    def _apply(self, key: str, value: Any) -> None:
        """Set a field of the selected arm. A gesture, such as a drag, is one step to undo."""
        scenario, arm = self._session.scenario, self._selected_arm()
        if key == "features":
            scenario = linear_edits.with_features_of(scenario, self._position, value)
        elif key != "kind":
            scenario = scenario.with_arm(self._position, arm.edited(key, value))
        elif value != arm.kind:
            scenario = scenario.with_arm(self._position, self._converted(arm, value))
        self._session.edit(f"{key} of arm {self._position + 1}", scenario, gesture=True)

    def _converted(self, arm: Arm, kind: str) -> Arm:
        """An arm of another kind, with the same name, mean, changes of mean and vectors."""
        try:
            new_arm = ARM_KINDS[kind].around(arm.mean, arm.name)
            vectors = {key: getattr(arm, key) for key in VECTOR_KEYS}
            new_arm = replace(new_arm, changes=arm.changes, drift=arm.drift, **vectors)
            # θ or a context may refuse the arm, and that error would quote its means too.
            self._session.scenario.with_arm(self._position, new_arm)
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


def _describe_observed_rewards(arm: Empirical) -> str:
    values = counted(len(arm.values), "value")
    return (
        f"It draws from {as_typed(arm.observations)} observed rewards, of {values}. "
        "Its true mean is theirs; setting another moves them all alike."
    )
