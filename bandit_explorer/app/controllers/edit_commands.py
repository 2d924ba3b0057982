"""The commands that go to a number's editor: in the setup panel, or on the strip in a lecture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from bandit_explorer.app.controllers.dock_layout import DockLayout
from bandit_explorer.app.controllers.presenter import Presenter
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.panels.setup.setup_panel import SetupPanel
from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.presentation import what_if
from bandit_explorer.widgets.controls import scroll_to


class EditCommands(QObject):
    """Puts the keyboard in the field of the horizon, of δ, of f(t), or of a change of mean.

    Args:
        session: The session whose scenario is edited.
        playback: What moves the cursor to the round of a change.
        presenter: While it presents, the fields are those of the what-if strip.
        setup: The panel that has the fields at other times.
        plot_area: The area that has the strip.
        docks: What shows the setup panel if it is hidden.
    """

    said = Signal(str)  # It gives the reason why there is nothing to edit.

    def __init__(
        self,
        session: Session,
        playback: Playback,
        presenter: Presenter,
        setup: SetupPanel,
        plot_area: PlotArea,
        docks: DockLayout,
    ) -> None:
        super().__init__(plot_area)
        self._session = session
        self._playback = playback
        self._presenter = presenter
        self._setup = setup
        self._plot_area = plot_area
        self._docks = docks

    def handlers(self) -> dict[str, Callable[..., object]]:
        """What each of this controller's commands does, by the command's key."""
        return {
            "edit-horizon": partial(self._edit, "horizon"),
            "edit-delta": partial(self._edit, "delta"),
            "edit-f": partial(self._edit, "f"),
            "edit-change": self._change_from_now,
        }

    def edit_change(self, arm: int, round: int) -> None:
        """Put the keyboard in the field of a change of an arm's mean.

        Args:
            arm: The position of the arm, from 0.
            round: The round of the change. With 0, the change is at the round on screen.
        """
        if self._presenter.presenting:
            if round:
                self._playback.go_to(Cursor(round))
            self._edit(f"arms.{arm + 1}.{what_if.FROM_NOW}")
        else:
            self._show_setup()
            self._setup.arms.edit_change(arm, round)

    def _edit(self, key: str) -> None:
        if self._presenter.presenting:
            was_found = self._edit_on_strip(key)
        else:
            was_found = self._edit_in_setup(key)
        if not was_found:
            self.said.emit("No policy here has that setting")

    def _edit_on_strip(self, key: str) -> bool:
        if not self._plot_area.strip.start_typing(key):
            return False
        self._plot_area.activateWindow()  # The speaker view may have had the keyboard.
        return True

    def _edit_in_setup(self, key: str) -> bool:
        field = self._setup.field(key)
        if field is None:
            return False
        self._show_setup()
        field.editor.setFocus(Qt.FocusReason.ShortcutFocusReason)
        scroll_to(field.editor)
        return True

    def _change_from_now(self) -> None:
        arm = what_if.arm_to_change(self._session.scene)
        if self._session.view.means_hidden:
            self.said.emit("The true means are hidden")
        elif not self._session.scenario.environment.allows_changes:
            self.said.emit("A mean cannot change where θ or a context gives the means")
        elif not self._session.scenario.arms[arm].can_change:
            self.said.emit("An arm of observed rewards cannot change its mean")
        else:
            self.edit_change(arm, round=0)

    def _show_setup(self) -> None:
        self._docks.setup_dock.show()
        self._docks.setup_dock.raise_()
