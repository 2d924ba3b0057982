"""The theme and the easing, which are remembered, and the style used while presenting."""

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
from bandit_explorer.render.theme import DARK, LIGHT, PROJECTOR, Theme


class Themed(Protocol):
    def set_theme(self, theme: Theme) -> None: ...


class Appearance:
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
        self._preferences, self._commands, self._presenter = preferences, commands, presenter
        self._plot_layout, self._plot_area, self._others = plot_layout, plot_area, others
        self._player, self._theme = player, LIGHT
        presenter.changed.connect(self._restyle)
        player.changed.connect(self._colour_policies)
        self._set_dark(preferences.get("theme", "") == DARK.name)
        self._set_easing(preferences.get("easing", "") != "off")

    def handlers(self) -> dict[str, Callable[..., object]]:
        return {"dark": self._set_dark, "ease": self._set_easing}

    def _set_dark(self, dark: bool) -> None:
        self._commands["dark"].setChecked(dark)
        self._preferences.set("theme", (DARK if dark else LIGHT).name)
        self._restyle()

    def _set_easing(self, on: bool) -> None:
        self._commands["ease"].setChecked(on)
        self._preferences.set("easing", "on" if on else "off")
        for plot in self._plot_layout.plots:
            plot.eases = on

    def _restyle(self) -> None:
        presenter, plot_layout = self._presenter, self._plot_layout
        theme = PROJECTOR if presenter.presenting else LIGHT
        theme = DARK if self._commands["dark"].isChecked() else theme
        QApplication.setPalette(theme.palette())
        self._apply(replace(theme, policy_slots=self._theme.policy_slots))
        plot_layout.set_lecture("presenting", presenter.presenting)
        self._plot_area.take_keys()

    def _colour_policies(self) -> None:
        """Give each policy the colour that it has throughout the open lesson."""
        lesson = self._player.lesson
        slots = lesson.policy_slots(self._player.place) if lesson else ()
        if slots != self._theme.policy_slots:
            self._apply(replace(self._theme, policy_slots=slots))

    def _apply(self, theme: Theme) -> None:
        self._theme = theme
        for part in (*self._plot_layout.plots, *self._others):
            part.set_theme(theme)
        self._plot_area.restyle(theme, self._presenter.zoom)
