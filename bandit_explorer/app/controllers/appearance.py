"""The theme and the easing, which are remembered, and the style used while presenting.

A policy's slot is the position of its colour in the theme's palette. An open lesson gives each of
a page's policies a slot. Once a policy has been removed, the view says which position each of the
others had before, and they keep the slots of those positions.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from bandit_explorer.app.controllers.plot_layout import PlotLayout
from bandit_explorer.app.controllers.presenter import Presenter
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.theme import DARK, LIGHT, PROJECTOR, Theme


class Themed(Protocol):
    def set_theme(self, theme: Theme) -> None: ...


class Appearance:
    """Gives every part of the window its theme, and turns the plots' easing on or off.

    Args:
        preferences: Where the dark theme and the easing are remembered.
        commands: The window's actions by key. The "dark" action holds the choice of theme.
        presenter: While it presents, the light theme gives way to the projector's.
        plot_layout: What holds the plots.
        plot_area: The area that shows a page's words.
        others: The other parts that take a theme.
        player: Its open lesson decides the colours of the policies.
    """

    def __init__(
        self,
        preferences: Preferences,
        commands: Mapping[str, QAction],
        presenter: Presenter,
        plot_layout: PlotLayout,
        plot_area: PlotArea,
        others: Sequence[Themed],
        player: LessonPlayer,
    ) -> None:
        self._preferences = preferences
        self._commands = commands
        self._presenter = presenter
        self._plot_layout = plot_layout
        self._plot_area = plot_area
        self._others = others
        self._player = player
        self._theme = LIGHT
        self._view_slots: tuple[int, ...] = ()
        presenter.changed.connect(self._restyle)
        player.changed.connect(self._colour_policies)
        commands["dark"].setChecked(preferences.get("theme", "") == DARK.name)
        self._restyle()
        self._ease(preferences.get("easing", "") != "off")

    def handlers(self) -> dict[str, Callable[..., object]]:
        """What each of this controller's commands does, by the command's key."""
        return {"dark": self._set_dark, "ease": self._set_easing}

    def keep_policy_colours(self, snapshot: Snapshot) -> None:
        """Keep the policies' colours after one of them has been removed."""
        if snapshot.view.policy_slots != self._view_slots:
            self._view_slots = snapshot.view.policy_slots
            self._apply(self._theme)

    def _set_dark(self, dark: bool) -> None:
        self._commands["dark"].setChecked(dark)
        self._preferences.set("theme", DARK.name if dark else LIGHT.name)
        self._restyle()

    def _set_easing(self, on: bool) -> None:
        self._preferences.set("easing", "on" if on else "off")
        self._ease(on)

    def _ease(self, on: bool) -> None:
        self._commands["ease"].setChecked(on)
        for plot in self._plot_layout.plots:
            plot.eases = on

    def _restyle(self) -> None:
        if self._commands["dark"].isChecked():
            theme = DARK
        elif self._presenter.presenting:
            theme = PROJECTOR
        else:
            theme = LIGHT
        QApplication.setPalette(theme.palette())
        self._apply(replace(theme, policy_slots=self._theme.policy_slots))
        self._plot_layout.set_lecture(reason="presenting", on=self._presenter.presenting)
        self._plot_area.take_focus()

    def _colour_policies(self) -> None:
        """Give each policy the colour that it has throughout the open lesson."""
        lesson = self._player.lesson
        slots = lesson.policy_slots(self._player.place) if lesson else ()
        if slots != self._theme.policy_slots:
            self._apply(replace(self._theme, policy_slots=slots))

    def _apply(self, theme: Theme) -> None:
        """Hand a theme to every part, with each policy in the colour it had before any removal."""
        self._theme = theme
        theme = theme.reslotted(self._view_slots)
        for part in (*self._plot_layout.plots, *self._others):
            part.set_theme(theme)
        self._plot_area.restyle(theme, self._presenter.zoom)
