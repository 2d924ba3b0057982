"""The commands that go to a number's editor: in the setup panel, or on the strip in a lecture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from bandit_explorer.app.controllers.dock_layout import DockLayout
from bandit_explorer.app.controllers.presenter import Presenter
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.panels.setup_panel import SetupPanel
from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.presentation import what_if
from bandit_explorer.widgets.controls import scroll_to


class EditCommands(QObject):
    said = Signal(str)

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
        self._session, self._playback, self._presenter = session, playback, presenter
        self._setup, self._plot_area, self._docks = setup, plot_area, docks

    def handlers(self) -> dict[str, Callable[..., object]]:
        fields = {f"edit-{key}": partial(self._edit, key) for key in ("horizon", "delta", "f")}
        return {**fields, "edit-change": self._change_from_now}

    def edit_change(self, arm: int, round: int) -> None:
        """Offer an arm's change for typing; for round 0, one from the round on screen."""
        if self._presenter.presenting:
            if round:
                self._playback.go_to(Cursor(round))
            self._edit(f"arms.{arm + 1}.{what_if.FROM_NOW}")
        else:
            self._show_setup()
            self._setup.arms.edit_change(arm, round)

    def _edit(self, key: str) -> None:
        if self._presenter.presenting and self._plot_area.strip.start_typing(key):
            self._plot_area.activateWindow()
        elif not self._presenter.presenting and (field := self._setup.field(key)):
            self._show_setup()
            field.editor.setFocus(Qt.FocusReason.ShortcutFocusReason)
            scroll_to(field.editor)
        else:
            self.said.emit("No policy here has that setting")

    def _change_from_now(self) -> None:
        arm = what_if.arm_to_change(self._session.scene)
        if self._session.view.means_hidden:
            self.said.emit("The true means are hidden")
        elif not self._session.scenario.arms[arm].can_vary:
            self.said.emit("Only Bernoulli, Gaussian and Beta arms can change their mean")
        else:
            self.edit_change(arm, 0)

    def _show_setup(self) -> None:
        self._docks.setup_dock.show()
        self._docks.setup_dock.raise_()
