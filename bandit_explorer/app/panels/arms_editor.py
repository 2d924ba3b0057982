"""The setup panel's arms: the table, its buttons, and the selected arm's other fields."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from bandit_explorer.app.panels.arms_list import ArmsList
from bandit_explorer.app.panels.changes_editor import ChangesEditor
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_ARMS, MIN_ARMS
from bandit_explorer.base.parameters import Choice, Number
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.bandit.arms import ARM_KINDS, Arm
from bandit_explorer.model.bandit.empirical import Empirical
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.controls import ERROR, MUTED, Note, discard, heading, tool_button
from bandit_explorer.widgets.form import Form

_KIND = Choice(
    "Kind", "The selected arm's distribution.", {k: arm.title for k, arm in ARM_KINDS.items()}
)


class ArmsEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._row = 0
        self._form_kind = ""
        self.form: Form | None = None
        self.table = ArmsList(session)
        self.message, self.note = Note(ERROR), Note(MUTED)
        self.changes: ChangesEditor | None = (
            None  # made when first wanted, to keep the launch short
        )
        self._was_stationary = True
        self.add_button = tool_button("plus", f"Add an arm (up to {MAX_ARMS})", self._add)
        self.remove_button = tool_button("minus", "Remove the selected arm", self._remove)
        self.remove_button.removes = True
        self.paste_button = tool_button("content-paste", "Paste a list of means", self.paste)
        tip = "New means in each run. Turning it off keeps this run's"
        self.draw_button = tool_button("dice-multiple-outline", tip, self._toggle_drawing)
        self.draw_button.setCheckable(True)
        tip = "Means that change during a run"
        self.change_button = tool_button("chart-timeline-variant", tip, self._show_changes)
        self.change_button.setCheckable(True)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        buttons = self.add_button, self.remove_button, self.paste_button
        self._column.addLayout(heading("Arms", *buttons, self.draw_button, self.change_button))
        self._column.addWidget(self.table)
        self._column.addWidget(self.note)
        self._column.addWidget(self.message)
        self.table.arms.refused.connect(self.message.say)
        self.table.selectionModel().currentRowChanged.connect(self._on_row)
        session.edited.connect(self._refresh)
        self._refresh()

    def set_theme(self, theme: Theme) -> None:
        self.table.set_theme(theme)

    def paste(self) -> None:
        from bandit_explorer.app.dialogs.paste_dialog import PasteDialog

        dialog = PasteDialog(self._session, self._arm().kind, self)
        dialog.exec()
        dialog.deleteLater()

    def _arm(self) -> Arm:
        return self._session.scenario.arms[self._row]

    def _refresh(self) -> None:
        count = len(self._session.scenario.arms)
        self._row = min(self._row, count - 1)
        self._follow_changes()
        self.message.say("")
        self.table.arms.refresh()
        if self.table.currentIndex().row() != self._row:
            self.table.setCurrentIndex(self.table.arms.index(self._row, 0))
        self.add_button.setEnabled(count < MAX_ARMS)
        self.remove_button.setEnabled(count > MIN_ARMS)
        self.draw_button.setChecked(self._session.scenario.environment.varies_by_run)
        self._show_form()

    def edit_change(self, arm: int, round: int) -> None:
        """Offer one of an arm's changes for typing; for round 0, a new one from now on."""
        self.change_button.setChecked(True)
        self.table.setCurrentIndex(self.table.arms.index(arm, 0))
        self._show_changes()
        if self.changes and self.changes.isVisibleTo(self):
            self.changes.start_typing(round) if round else self.changes.add()

    def _follow_changes(self) -> None:
        """Select an arm whose changes have been edited in the plot, and unfold them."""
        old, new = self.table.arms.scenario, self._session.scenario
        pairs = zip(old.arms, new.arms, strict=False) if len(old.arms) == len(new.arms) else ()
        edited = [k for k, (was, now) in enumerate(pairs) if was.changes != now.changes]
        self._row = edited[0] if edited and self._row not in edited else self._row
        if new.environment.is_stationary != self._was_stationary:
            self._was_stationary = new.environment.is_stationary
            focus = QApplication.focusWidget()
            is_in_use = bool(self.changes and focus and self.changes.isAncestorOf(focus))
            self.change_button.setChecked(is_in_use or not self._was_stationary)

    def _show_changes(self) -> None:
        arm, is_hidden = self._arm(), self._session.view.means_hidden
        is_wanted = self.change_button.isChecked() and not is_hidden
        self.change_button.setVisible(not is_hidden)
        if is_wanted and self.changes is None:
            self.changes = ChangesEditor(self._session)
            self._column.addWidget(self.changes)
        if self.changes:
            self.changes.setVisible(is_wanted and arm.can_vary)
            self.changes.display(self._row)
        fixed = "The mean of this kind of arm cannot change." * (is_wanted and not arm.can_vary)
        self.note.say(" ".join(filter(None, (_told(arm), fixed))))

    def _on_row(self) -> None:
        self._row = max(self.table.currentIndex().row(), 0)
        self._show_form()

    def _show_form(self) -> None:
        arm = self._arm()
        if self.form is None or arm.kind != self._form_kind:
            old, self._form_kind = self.form, arm.kind
            kinds = replace(_KIND, options={**_KIND.options, arm.kind: arm.title})
            others = {
                k: p
                for k, p in arm.parameters().items()
                if k not in ("name", "mean", "changes", "drift", "values", "counts")
            }
            self.form = Form({"kind": kinds, **others}, self._apply, self._session)
            tip = "Let every arm draw its mean from this"
            self.all_button = tool_button("check-all", tip, self._draw_all_alike)
            self.form.put_beside("mean_from", self.all_button)
            self._column.insertWidget(self._column.indexOf(self.message) + 1, self.form)
            if old:
                old.abandon()
                discard(old)
        self.form.display(arm)
        self._show_changes()
        draws = arm.can_vary and self._session.scenario.environment.varies_by_run
        self.form.fields["mean_from"].set_visible(draws)
        self.all_button.setVisible(draws)
        for field in self.form.fields.values():
            if isinstance(field.parameter, Number) and field.parameter.reveals_mean:
                field.set_visible(not self._session.view.means_hidden)

    def _apply(self, key: str, value: Any) -> None:
        arm, session = self._arm(), self._session
        if key != "kind":
            arm = arm.edited(key, value)
        elif value != arm.kind:
            try:
                new = replace(
                    ARM_KINDS[value].around(arm.mean, arm.name),
                    changes=arm.changes,
                    drift=arm.drift,
                )
                arm = new.drawing() if arm.mean_from else new
            except BanditError:
                if session.view.means_hidden:  # the usual message quotes the mean
                    raise BanditError("does not suit that kind", "mean") from None
                raise
        scenario = session.scenario.with_arm(self._row, arm)
        session.edit(f"{key} of arm {self._row + 1}", scenario, gesture=True)

    def _toggle_drawing(self) -> None:
        scenario, run = self._session.scenario, self._session.view.run
        if not scenario.environment.varies_by_run:
            self._set_arms(
                "new means in each run", lambda: [arm.drawing() for arm in scenario.arms]
            )
        else:
            self._set_arms("keep this run's means", lambda: scenario.sampled(run).arms)

    def _draw_all_alike(self) -> None:
        arms, text = self._session.scenario.arms, self._arm().mean_from
        self._set_arms(
            "every arm's distribution",
            lambda: [replace(arm, mean_from=text) if arm.can_vary else arm for arm in arms],
        )

    def _set_arms(self, text: str, make: Callable[[], Sequence[Arm]]) -> None:
        self.draw_button.setChecked(self._session.scenario.environment.varies_by_run)
        try:
            self._session.edit(text, replace(self._session.scenario, arms=make()))
        except BanditError as error:
            self.message.say(error.about("The distribution"))

    def _add(self) -> None:
        """Add an arm like the selected one, midway in the widest space between the means."""
        scenario, like = self._session.scenario, self._arm()
        means = sorted(arm.mean for arm in scenario.arms)
        low, high = max(pairwise(means), key=lambda pair: pair[1] - pair[0])
        least, most = like.mean_range
        arm = like.with_mean(min(max(float(f"{(low + high) / 2:.3g}"), least), most))
        arm = like if like.mean_from else arm
        last = scenario.arms[-1].name
        lettered = len(last) == 1 and "A" <= last < "Z"
        arms = [
            *scenario.arms,
            replace(arm, changes=(), name=chr(ord(last) + 1) if lettered else ""),
        ]
        self._resize("add arm", partial(replace, scenario, arms=arms), 1, len(arms) - 1)

    def _remove(self) -> None:
        fewer = partial(self._session.scenario.without, "arms", self._row)
        self._resize("remove arm", fewer, -1, self._row)

    def _resize(self, text: str, make: Callable[[], Scenario], change: int, row: int) -> None:
        try:
            scenario = make()
        except BanditError as error:  # f(t) may depend on K, and a policy may need two arms
            count = len(self._session.scenario.arms) + change
            self.message.say(error.about(f"With {count} arms, f(t)"))
            return
        self._row = row
        self._session.edit(text, scenario)


def _told(arm: Arm) -> str:
    if not isinstance(arm, Empirical):
        return ""
    values = f"{len(arm.values):,} value{'s' * (len(arm.values) > 1)}"
    return (
        f"It draws from {as_typed(arm.observations)} observed rewards, of {values}. "
        "Its true mean is theirs; setting another moves them all alike."
    )
