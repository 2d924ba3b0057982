"""Where the plots stand, how large their type is, their zoom, and their fading when out of date."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, QTimer

from bandit_explorer.app.controllers.dock_layout import DockLayout
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.panels.regret_panel import RegretPanel
from bandit_explorer.app.state.session import Session
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.charts.registry import notice_for
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import DETAILS

_FADE_MS = 250  # results that come sooner than this replace the old ones without a flicker
# A plot's least size in ems, which sets its type outside a lecture.
_EMS = {"arms": (40, 37), "paired": (30, 37), "chart": (25, 24), "enlarged": (40, 31)}


class PlotLayout(QObject):
    """The controller that places, sizes, zooms and fades the plots.

    In a lecture (a lesson, or presenting), the chart joins the arms in the plot area.
    """

    def __init__(
        self,
        session: Session,
        plot_area: PlotArea,
        regret: RegretPanel,
        dock_layout: DockLayout,
    ) -> None:
        super().__init__(plot_area)
        self._session, self._plot_area, self._regret = session, plot_area, regret
        self._dock_layout = dock_layout
        self.plots = (plot_area.arms, plot_area.second, regret.chart)
        self._lectures: set[str] = set()
        self._owed: dict[str, Span] = {}
        self._lent = self.run_is_late = False
        self._fading = QTimer(self, singleShot=True, interval=_FADE_MS)
        self._fading.timeout.connect(self._fade_chart)
        session.edited.connect(self._on_edited)

    def handlers(self) -> dict[str, Callable[..., object]]:
        shown = (self._plot_area.arms, self._regret.chart)

        def zoom(factor: float) -> None:
            shown[self._plot_area.arms.isHidden() or self._regret.chart.hasFocus()].zoom(factor)

        return {
            "fit": lambda: [plot.fit() for plot in shown],
            "reset-zoom": lambda: [plot.reset_zoom() for plot in shown],
            "zoom-in": partial(zoom, 0.8),
            "zoom-out": partial(zoom, 1.25),
            "follow": self._follow,
            "detail": self._next_detail,
        }

    def set_lecture(self, reason: str, on: bool) -> None:
        self._lectures = self._lectures | {reason} if on else self._lectures - {reason}
        self._arrange()

    @property
    def detail(self) -> str:
        """The level of detail on show."""
        if (places := self.plots[0].places) and not self._session.view.enlarged:
            return places.detail
        return self.plots[2].metrics.parts.detail(self._session.view)

    def _next_detail(self) -> None:
        levels = list(DETAILS)
        self._session.set_view(
            detail=(level := levels[(levels.index(self.detail) + 1) % len(levels)])
        )
        self._plot_area.said.emit(f"Detail: {DETAILS[level].lower()}")

    @property
    def ranges(self) -> dict[str, Span]:
        """The axis ranges that the lecturer has zoomed or panned to."""
        arms, _, chart = self.plots
        ranges = {"reward": arms.shown_frame.y} if arms.held else {}
        return ranges | (dict(zip("xy", chart.shown_frame, strict=True)) if chart.held else {})

    @property
    def words(self) -> Words | None:
        return self._plot_area.words

    def _hold(self, ranges: Mapping[str, Span]) -> None:
        arms, _, chart = self.plots
        for plot in (arms, chart):
            frame = plot.shown_frame.with_ranges(ranges, of_arms=plot is arms)
            if frame != plot.shown_frame:
                plot.take(frame)

    def display(self, snapshot: Snapshot, ease_ms: int, *, fresh: bool) -> None:
        self._arrange()
        self._plot_area.display(snapshot, ease_ms, fresh=fresh)
        self._regret.display(snapshot, fresh=fresh)
        if fresh:
            self._owed = dict(snapshot.view.ranges)
        if self._owed:
            self._hold(self._owed)
            # A chart that is still awaited starts afresh when it comes, and needs its range then.
            self._owed = {
                k: span for k, span in self._owed.items() if k != "reward" and notice_for(snapshot)
            }
        self._fade_chart_soon()

    def fade(self, late: bool) -> None:
        """Fade the plots while a slow run is computed, or restore them."""
        self.run_is_late = late
        for view in self.plots[:2]:
            view.set_stale(late)
        self._fade_chart()

    def _arrange(self) -> None:
        if (snapshot := self._session.snapshot) is None:
            return
        chart, view, lecture = self._regret.chart, snapshot.view, bool(self._lectures)
        paired = len(snapshot.pair) > 1 and not view.enlarged
        lent = view.enlarged or lecture or view.arms_alone
        if lent != self._lent:
            self._lent = lent
            chart.set_lecture_type(None)
            self._regret.lend_chart(self._plot_area) if lent else self._regret.take_chart_back()
        self._plot_area.bring_forward(view, chart if lent else None, lecture=lecture)
        self._dock_layout.put_away("pair", ("setup",) * (paired and self._dock_layout.is_narrow))
        self._dock_layout.put_away("game", ("setup",) * bool(snapshot.game))
        self._dock_layout.put_away("alone", ("regret",) * view.arms_alone)
        for plot in self.plots:
            own = "paired" if paired else "arms"
            plot.set_least_ems(
                _EMS[("enlarged" if view.enlarged else "chart") if plot is chart else own]
            )

    def _on_edited(self) -> None:
        self._regret.bar.refresh()
        self._fade_chart_soon()

    def _fade_chart_soon(self) -> None:
        if not self._session.experiment_worker.stale:
            self._fading.stop()
            self._fade_chart()
        elif not self._fading.isActive():
            self._fading.start()

    def _fade_chart(self) -> None:
        session = self._session
        outdated = session.experiment_worker.stale and not self._fading.isActive()
        self._regret.chart.set_stale(self.run_is_late if session.chart.needs == "run" else outdated)

    def _follow(self, on: bool) -> None:
        self._session.set_view(follow=on)
        self._regret.chart.reset_zoom()
