"""The setup panel's arms: their means, a line on how they pay, and a fold with the rest."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_explorer.app.panels.setup.arms_list import ArmsList
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.new_arm import new_arm_like
from bandit_explorer.presentation.setup_words import describe_arms
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import (
    ERROR,
    MUTED,
    Fold,
    Note,
    heading,
    link_button,
    scroll_to,
)
from bandit_explorer.widgets.keyboard import leave_field

if TYPE_CHECKING:
    from bandit_explorer.app.panels.setup.arm_details import ArmDetails
    from bandit_explorer.app.panels.setup.context.editor import ContextEditor
    from bandit_explorer.app.panels.setup.structure.choice import StructureChoice
    from bandit_explorer.app.panels.setup.structure.features_editor import FeaturesEditor
    from bandit_explorer.app.panels.setup.structure.theta_sliders import ThetaSliders


class ArmsEditor(QWidget):
    """Edits the arms of the session's scenario. The fields in its fold are of the selected arm."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.selected = 0  # This is the position of the selected arm.
        self._shown_arms = session.scenario.arms
        self._details: ArmDetails | None = None
        self.add_button = link_button("+ Add", f"Add an arm (up to {MAX_ARMS})", self._add_arm)
        self.add_button.setAccessibleName("Add an arm")
        self.summary = Note(MUTED)
        self.list = ArmsList(session)
        self.list.name_clicked.connect(self.show_details)
        self.list.name_double_clicked.connect(self._start_renaming)
        self.list.mean_edited.connect(self._select)
        self.message = Note(ERROR)
        # These are made when they are first wanted, as the details are.
        self.theta: ThetaSliders | None = None
        self.context: ContextEditor | None = None
        self.structure: StructureChoice | None = None
        self.features: FeaturesEditor | None = None
        self._details_holder = QVBoxLayout()
        self._details_holder.setContentsMargins(0, 0, 0, 0)
        contents = QWidget()
        contents.setLayout(self._details_holder)
        tip = "Rename or remove an arm, set its kind, let means change, add features or a context"
        self.fold = Fold("Edit, features, context…", contents, tip)
        self.fold.button.toggled.connect(lambda: self._refresh())
        column = self._column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(heading("Arms", self.add_button))
        for part in (self.summary, self.list, self.message, self.fold):
            column.addWidget(part)
        session.edited.connect(self._refresh)
        self._refresh()

    @property
    def details(self) -> "ArmDetails":
        """What the fold holds. It is made when it is first wanted, to keep the launch short."""
        if self._details is None:
            from bandit_explorer.app.panels.setup.arm_details import ArmDetails

            self._details = ArmDetails(self._session)
            self._details.arm_chosen.connect(self.show_details)
            self._details.remove_button.clicked.connect(lambda: self._remove_arm())
            self._details.paste_button.clicked.connect(lambda: self.paste())
            self._details_holder.addWidget(self._details)
            self._details.display(self.selected)
            self._details.show()
        return self._details

    def set_theme(self, theme: Theme) -> None:
        if theme != self.list.theme:
            self.list.theme = theme
            self.list.refresh()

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
        self.show_details(arm)
        self.details.edit_change(round)

    def show_details(self, arm: int) -> None:
        """Select the arm at a position, and unfold its fields."""
        if not self.details.chooser.hasFocus():
            leave_field(self)  # This applies what was typed for the arm selected until now.
        self._select(arm)
        self.fold.set_open(True)
        self.list.row_of(arm)

    def _select(self, arm: int) -> None:
        if arm != self.selected:
            self.selected = arm
            self._refresh()

    def _start_renaming(self, arm: int) -> None:
        self.show_details(arm)
        editor = self.details.form.fields["name"].editor
        editor.setFocus(Qt.FocusReason.ShortcutFocusReason)
        scroll_to(editor)

    def _selected_arm(self) -> Arm:
        return self._session.scenario.arms[self.selected]

    def _refresh(self) -> None:
        scenario = self._session.scenario
        self.selected = min(self.selected, len(scenario.arms) - 1)
        self._select_arm_with_edited_changes()
        self._shown_arms = scenario.arms
        self.message.say("")
        self.summary.say(describe_arms(scenario, means_hidden=self._session.view.means_hidden))
        self.add_button.setEnabled(len(scenario.arms) < MAX_ARMS)
        self.list.marked_arm = self.selected if self.fold.is_open else None
        self.list.refresh()
        if self.fold.is_open or self._details:
            self.details.display(self.selected)
        self._make_structure_editors()
        if self.theta:
            self.theta.display()
        if self.context:
            self.context.display(self.selected)
        if self.structure and self.features:
            self.structure.display()
            self.features.display()

    def _make_structure_editors(self) -> None:
        """Make those editors of features and contexts that are now wanted for the first time."""
        session = self._session
        if session.scenario.theta and self.theta is None:
            from bandit_explorer.app.panels.setup.structure.theta_sliders import ThetaSliders

            self.theta = ThetaSliders(session)
            self._column.insertWidget(self._column.indexOf(self.message), self.theta)
        if session.scenario.context and self.context is None:
            from bandit_explorer.app.panels.setup.context.editor import ContextEditor

            self.context = ContextEditor(session)
            self._column.insertWidget(self._column.indexOf(self.fold), self.context)
        if self.fold.is_open and self.structure is None:
            from bandit_explorer.app.panels.setup.structure.choice import StructureChoice
            from bandit_explorer.app.panels.setup.structure.features_editor import FeaturesEditor

            self.structure = StructureChoice(session)
            self._details_holder.insertWidget(0, self.structure)
            self.features = FeaturesEditor(session)
            self._details_holder.insertWidget(1, self.features)

    def _select_arm_with_edited_changes(self) -> None:
        """Select an arm whose changes of mean have just been edited, as by a drag in the plot."""
        old_arms = self._shown_arms
        new_arms = self._session.scenario.arms
        if len(old_arms) != len(new_arms):
            return
        edited = [row for row, arm in enumerate(new_arms) if arm.changes != old_arms[row].changes]
        if edited and self.selected not in edited:
            self.selected = edited[0]

    def _add_arm(self) -> None:
        scenario = self._session.scenario
        arms = [*scenario.arms, new_arm_like(self._selected_arm(), scenario)]
        with_arm = partial(replace, scenario, arms=arms)
        self._change_arm_count("add arm", with_arm, count=len(arms), row=len(arms) - 1)

    def _remove_arm(self) -> None:
        scenario = self._session.scenario
        without_arm = partial(scenario.without, "arms", self.selected)
        count = len(scenario.arms) - 1
        self._change_arm_count("remove arm", without_arm, count=count, row=self.selected)

    def _change_arm_count(
        self, undo_text: str, make_scenario: Callable[[], Scenario], *, count: int, row: int
    ) -> None:
        """Take a scenario with `count` arms and select `row`, or say why it cannot be made."""
        try:
            scenario = make_scenario()
        except BanditError as error:  # A formula may depend on K, and a policy may need two arms.
            subject = _name_at_fault(self._session.scenario, error)
            self.message.say(error.about(f"With {count} arms, {subject}"))
            return
        self.selected = row
        self._session.edit(undo_text, scenario)
        self.list.row_of(self.selected)


def _name_at_fault(scenario: Scenario, error: BanditError) -> str:
    """What the setup panel calls the part of a scenario that an error is about."""
    match error.field.split("."):
        case ["policies", number, key]:
            parameter = scenario.policies[int(number) - 1].parameters().get(key)
            return parameter.label if parameter else key
        case ["context", "rows"]:
            return "the context's rows"
    return "the scenario"
