"""Where the plots stand, how large their type is, their zoom, and their fading when out of date."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from bandit_explorer.app.controllers.cycling import next_in_cycle
from bandit_explorer.app.controllers.dock_layout import DockLayout
from bandit_explorer.app.panels.chart.regret_panel import RegretPanel
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.state.session import Session
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.charts.leaderboard.chart import LeaderboardChart
from bandit_explorer.presentation.charts.registry import notice_for
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import DETAILS

_FADE_MS = 250  # Results that come sooner than this replace the old ones without a flicker.
_ZOOM_IN = 0.8
_ZOOM_OUT = 1.25
# Outside a lecture, a plot's type is as large as leaves the plot so many ems wide and tall.
_ARMS_EMS = (40, 37)
_PAIRED_ARMS_EMS = (30, 37)
_CHART_EMS = (31, 27)
_ENLARGED_CHART_EMS = (40, 31)


class PlotLayout(QObject):
    """The controller that places, sizes, zooms and fades the plots.

    In a lecture (a lesson, or presenting), the chart joins the arms in the plot area. A zoom is
    given as ranges by axis: "reward" for the arms, and "x" and "y" for the chart.

    Args:
        session: The session whose snapshot is shown.
        plot_area: The middle of the window, which has the arms.
        regret: The side panel, which has the chart unless it has lent it to the plot area.
        dock_layout: What puts docks away when the plots need their room.
    """

    def __init__(
        self,
        session: Session,
        plot_area: PlotArea,
        regret: RegretPanel,
        dock_layout: DockLayout,
    ) -> None:
        super().__init__(plot_area)
        self._session = session
        self._plot_area = plot_area
        self._regret = regret
        self._dock_layout = dock_layout
        self._arms = plot_area.arms
        self._chart = regret.chart
        self.plots = (plot_area.arms, plot_area.second, regret.chart)
        self.run_is_late = False
        self._reasons_for_lecture: set[str] = set()
        self._ranges_to_apply: dict[str, Span] = {}  # A page or a figure was saved with this zoom.
        self._fade_timer = QTimer(self, singleShot=True, interval=_FADE_MS)
        self._fade_timer.timeout.connect(self._fade_chart)
        session.edited.connect(self._on_edited)

    def handlers(self) -> dict[str, Callable[..., object]]:
        """What each of this controller's commands does, by the command's key."""
        return {
            "fit": self._fit,
            "reset-zoom": self._reset_zoom,
            "zoom-in": partial(self._zoom, _ZOOM_IN),
            "zoom-out": partial(self._zoom, _ZOOM_OUT),
            "follow": self._follow,
            "detail": self._next_detail,
        }

    def set_lecture(self, reason: str, on: bool) -> None:
        """Add a reason for the layout of a lecture, such as "presenting"; or take it away."""
        if on:
            self._reasons_for_lecture.add(reason)
        else:
            self._reasons_for_lecture.discard(reason)
        self._arrange()

    @property
    def detail(self) -> str:
        """The level of detail on show."""
        view = self._session.view
        if self._arms.places and not view.enlarged:
            return self._arms.places.detail
        return self._chart.metrics.parts.detail(view)

    @property
    def ranges(self) -> dict[str, Span]:
        """The axis ranges that the lecturer has zoomed or panned to."""
        ranges = {}
        if self._arms.held:
            ranges["reward"] = self._arms.shown_frame.y
        if self._chart.held:
            ranges["x"] = self._chart.shown_frame.x
            ranges["y"] = self._chart.shown_frame.y
        return ranges

    @property
    def words(self) -> Words | None:
        """The words of the lesson's page that is on show."""
        return self._plot_area.words

    def display(self, snapshot: Snapshot, ease_ms: int, *, fresh: bool) -> None:
        """Show a snapshot in all the plots.

        Args:
            snapshot: What to show.
            ease_ms: How long the marks take to move to their new places.
            fresh: Whether the snapshot's own zoom replaces the present one, as on a new page.
        """
        self._arrange()
        self._plot_area.display(snapshot, ease_ms, fresh=fresh)
        self._regret.display(snapshot, ease_ms, fresh=fresh)
        if fresh:
            self._ranges_to_apply = dict(snapshot.view.ranges)
        if self._ranges_to_apply:
            self._apply_ranges(snapshot)
        self._fade_chart_soon()

    def fade(self, late: bool) -> None:
        """Fade the plots while a slow run is computed; or, if it is not `late`, restore them."""
        self.run_is_late = late
        self._arms.set_stale(late)
        self._plot_area.second.set_stale(late)
        self._fade_chart()

    def _apply_ranges(self, snapshot: Snapshot) -> None:
        for plot in (self._arms, self._chart):
            frame = plot.shown_frame.with_ranges(self._ranges_to_apply, of_arms=plot is self._arms)
            if frame != plot.shown_frame:
                plot.take(frame)
        self._ranges_to_apply.pop("reward", None)
        # A chart that is still awaited starts afresh when it comes, and needs its ranges again.
        if self._ranges_to_apply and not notice_for(snapshot):
            self._ranges_to_apply.clear()

    def _arrange(self) -> None:
        """Place the plots and the docks as the snapshot on show wants them."""
        snapshot = self._session.snapshot
        if snapshot is None:
            return
        view = snapshot.view
        is_lecture = bool(self._reasons_for_lecture)
        is_paired = len(snapshot.pair) > 1 and not view.enlarged
        self._move_chart(to_plot_area=view.enlarged or is_lecture or view.arms_alone)
        lent_chart = self._chart if self._regret.is_lent else None
        self._plot_area.bring_forward(view, lent_chart, lecture=is_lecture)
        docks = self._dock_layout
        docks.put_away("pair", ("setup",) if is_paired and docks.is_narrow else ())
        docks.put_away("game", ("setup",) if snapshot.game else ())
        docks.put_away("alone", ("regret",) if view.arms_alone else ())
        is_leaderboard = view.layout == LeaderboardChart.key
        docks.put_away("leaderboard", ("setup", "regret") if is_leaderboard else ())
        for arms in (self._arms, self._plot_area.second):
            arms.set_least_ems(_PAIRED_ARMS_EMS if is_paired else _ARMS_EMS)
        self._chart.set_least_ems(_ENLARGED_CHART_EMS if view.enlarged else _CHART_EMS)

    def _move_chart(self, *, to_plot_area: bool) -> None:
        if to_plot_area == self._regret.is_lent:
            return
        self._chart.set_lecture_type(None)
        if to_plot_area:
            self._regret.lend_chart(self._plot_area)
        else:
            self._regret.take_chart_back()

    def _on_edited(self) -> None:
        self._regret.bar.refresh()
        self._fade_chart_soon()

    def _fade_chart_soon(self) -> None:
        """Restore the chart at once if its results are current. If not, fade it after a wait."""
        if not self._session.coordinator.experiment_worker.stale:
            self._fade_timer.stop()
            self._fade_chart()
        elif not self._fade_timer.isActive():
            self._fade_timer.start()

    def _fade_chart(self) -> None:
        """Fade the chart if what it shows is out of date, and otherwise restore it."""
        if self._session.chart.needs_experiment():
            is_stale = (
                self._session.coordinator.experiment_worker.stale
                and not self._fade_timer.isActive()
            )
        else:
            is_stale = self.run_is_late
        self._chart.set_stale(is_stale)

    def _fit(self) -> None:
        self._arms.fit()
        self._chart.fit()

    def _reset_zoom(self) -> None:
        self._arms.reset_zoom()
        self._chart.reset_zoom()

    def _zoom(self, factor: float) -> None:
        if self._arms.isHidden() or self._chart.hasFocus():
            self._chart.zoom(factor)
        else:
            self._arms.zoom(factor)

    def _follow(self, on: bool) -> None:
        self._session.set_view(follow=on)
        self._chart.reset_zoom()

    def _next_detail(self) -> None:
        level = next_in_cycle(list(DETAILS), self.detail)
        self._session.set_view(detail=level)
        self._plot_area.said.emit(f"Detail: {DETAILS[level].lower()}")
