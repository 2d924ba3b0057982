"""Loading the icons and the typesetter after the first paint, to keep the launch short."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QToolButton, QWidget

from bandit_explorer.render import typeset
from bandit_explorer.widgets.icons import load_icons
from bandit_explorer.widgets.views.plot import Plot

_LATEST_ICONS_MS = 1000  # Icons wait for the first run to be painted, but no longer than this.


class LateLoading(QObject):
    """Loads both at a plot's first paint, and repaints what was drawn without them.

    Args:
        window: The window, whose buttons have the icons.
        plots: Its plots.
        panels: Its panels that show formulas.
    """

    def __init__(self, window: QWidget, plots: Sequence[Plot], panels: Sequence[QWidget]) -> None:
        super().__init__(window)
        self._window = window
        self._plots = plots
        self._panels = panels
        self.is_done = False
        QTimer.singleShot(_LATEST_ICONS_MS, self, self._load_icons)
        for plot in plots:
            plot.first_painted.connect(self._load_all, Qt.ConnectionType.QueuedConnection)

    def load_if_no_plot_shows(self) -> None:
        """Load them soon on a page of words, which has no plot whose first paint would do so."""
        if not any(plot.isVisible() for plot in self._plots):
            QTimer.singleShot(0, self, self._load_all)

    def _load_icons(self) -> None:
        load_icons()
        for button in self._window.findChildren(QToolButton):
            button.update()

    def _load_all(self) -> None:
        """Load the icons, and then the typesetter, which takes a quarter of a second."""
        if self.is_done:
            return
        self.is_done = True
        self._load_icons()
        typeset.load()
        for plot in self._plots:
            plot.repaint_soon()
        for panel in self._panels:
            panel.update()
