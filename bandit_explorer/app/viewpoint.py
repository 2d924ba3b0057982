"""The commands that choose what is looked at, and the arranging of the plots that they call for."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction

from bandit_explorer.app.arrangement import Arrangement
from bandit_explorer.app.regret_panel import RegretPanel
from bandit_explorer.app.session import Session
from bandit_explorer.app.stage import Stage
from bandit_explorer.core.picture import Picture
from bandit_explorer.views.chart_view import LARGE_EMS, SMALL_EMS

_FADE_MS = 250  # results that come sooner than this replace the old ones without a flicker


class Viewpoint(QObject):
    said = Signal(str)

    def __init__(
        self,
        session: Session,
        stage: Stage,
        regret: RegretPanel,
        arrangement: Arrangement,
        commands: Mapping[str, QAction],
    ) -> None:
        super().__init__(stage)
        self._session, self._stage, self._regret = session, stage, regret
        self._arrangement, self._commands = arrangement, commands
        self.plots = (stage.arms, stage.second, regret.chart)
        self._enlarged = self._paired = self._run_is_late = False
        self._fading = QTimer(self, singleShot=True, interval=_FADE_MS)
        self._fading.timeout.connect(self._fade_chart)
        session.edited.connect(self._show_options)
        self._show_options()

    def handlers(self) -> dict[str, Callable[..., object]]:
        session, shown = self._session, (self._stage.arms, self._regret.chart)

        def zoom(factor: float) -> None:
            shown[self._enlarged or self._regret.chart.hasFocus()].zoom(factor)

        return {
            "many": lambda on: session.toggle_many_runs(),
            "worst": partial(self._open, "worst"),
            "median": partial(self._open, "median"),
            "first-run": partial(session.open_run, 1),
            "sweep": lambda on: session.show_chart("sweep" if on else "regret"),
            "hide-means": lambda on: session.set_options(means_hidden=on),
            "policy": lambda: session.select(
                (session.selected + 1) % len(session.scenario.policies)
            ),
            "beside": self._pair,
            "next-beside": self._next_beside,
            "enlarge": lambda on: session.set_options(enlarged=on),
            "fit": lambda: [plot.fit() for plot in shown],
            "reset-zoom": lambda: [plot.reset_zoom() for plot in shown],
            "zoom-in": partial(zoom, 0.8),
            "zoom-out": partial(zoom, 1.25),
            "widen": lambda on: session.set_options(widen_at_first=on),
            "follow": self._follow,
        }

    def display(self, picture: Picture, ease_ms: int, *, fresh: bool) -> None:
        if picture.options.enlarged != self._enlarged:
            self._enlarge(picture.options.enlarged)
        if (paired := len(picture.pair) > 1 and not self._enlarged) != self._paired:
            self._paired = paired
            self._arrangement.make_room(paired)
        self._stage.display(picture, ease_ms, fresh=fresh)
        self._regret.display(picture, fresh=fresh)
        self._fade_chart_soon()

    def fade(self, late: bool) -> None:
        """While a slow run is computed."""
        self._run_is_late = late
        for view in self.plots[:2]:
            view.set_stale(late)
        self._fade_chart()

    def _fade_chart_soon(self) -> None:
        if not self._session.laboratory.stale:
            self._fading.stop()
            self._fade_chart()
        elif not self._fading.isActive():
            self._fading.start()

    def _fade_chart(self) -> None:
        session = self._session
        outdated = session.laboratory.stale and not self._fading.isActive()
        self._regret.chart.set_stale(
            self._run_is_late if session.options.needs == "run" else outdated
        )

    def _enlarge(self, enlarged: bool) -> None:
        self._enlarged = enlarged
        self._regret.chart.set_least_ems(LARGE_EMS if enlarged else SMALL_EMS)
        if not enlarged:
            self._regret.take_chart_back()
        self._stage.host(self._regret.lend_chart() if enlarged else None)

    def _show_options(self) -> None:
        session, options = self._session, self._session.options
        for key, on in {
            "many": session.scenario.runs > 1,
            "sweep": options.needs == "sweep",
            "hide-means": options.means_hidden,
            "beside": options.beside is not None and len(session.scenario.policies) > 1,
            "enlarge": options.enlarged,
            "widen": options.widen_at_first,
            "follow": options.follow,
        }.items():
            self._commands[key].setChecked(on)
        self._commands["first-run"].setEnabled(session.run_number > 1)
        self._regret.bar.refresh()
        self._fade_chart_soon()

    def _open(self, which: str) -> None:
        session = self._session
        if session.options.means_hidden:
            self.said.emit("Regret is hidden with the true means")
        elif session.open_notable_run(which):
            name = session.scenario.policy_labels[session.selected]
            self.said.emit(f"Run {session.run_number:,}, the {which} for {name}")
        elif session.options.needs == "comparison":
            self.said.emit("No results have come in yet")
        else:
            self.said.emit("Turn on many runs first (M)")

    def _pair(self, on: bool) -> None:
        session, count = self._session, len(self._session.scenario.policies)
        if on and count < 2:
            self.said.emit("Add a second policy first")
        beside = (session.selected + 1) % count if on and count > 1 else None
        if beside is not None and session.options.needs == "sweep":
            session.show_chart("regret")
        session.set_options(beside=beside, enlarged=session.options.enlarged and beside is None)

    def _next_beside(self) -> None:
        session, count = self._session, len(self._session.scenario.policies)
        if session.options.beside is None or count < 2:
            self._pair(True)
            return
        following = ((session.options.beside + step) % count for step in (1, 2))
        session.set_options(beside=next(k for k in following if k != session.selected))

    def _follow(self, on: bool) -> None:
        self._session.set_options(follow=on)
        self._regret.chart.reset_zoom()
