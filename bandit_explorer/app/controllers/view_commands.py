"""The commands that choose what is looked at: runs, charts, proofs, policies and notation."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from bandit_explorer.app.controllers.cycling import next_in_cycle
from bandit_explorer.app.state.session import Session
from bandit_explorer.experiments.request import USUAL_RUNS
from bandit_explorer.experiments.summary import quantile_run
from bandit_explorer.presentation.charts.contract import HIDDEN
from bandit_explorer.presentation.charts.marks import Target
from bandit_explorer.presentation.charts.registry import CHARTS, PROOFS, charts_needing, subject_of
from bandit_explorer.presentation.charts.traits import ChartData, ChartInput
from bandit_explorer.presentation.view.notation import NOTATIONS
from bandit_explorer.presentation.view.state import TICKS
from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.views.arms_view import ArmsView
from bandit_explorer.widgets.views.chart_view import ChartView

# Each of these charts has a command of the same key, which turns it on and off.
_TOGGLED_CHARTS = ("sweep", "history", *PROOFS)
# Each other chart has a command that shows it. These are their keys, by the commands' ids.
# The leaderboard's command is among those of grading.
OTHER_CHARTS = {
    f"chart-{key}": key for key in CHARTS if key not in (*_TOGGLED_CHARTS, "leaderboard")
}


class ViewCommands(QObject):
    """Carries out these commands, and keeps their ticks in step with the session.

    Args:
        session: The session whose view they change.
        commands: The window's actions by key.
        plots: The selected policy's arms, the arms of the policy beside it, and the chart.
    """

    said = Signal(str)  # It gives a remark for the toast.

    def __init__(
        self,
        session: Session,
        commands: Mapping[str, QAction],
        plots: tuple[ArmsView, ArmsView, ChartView],
    ) -> None:
        super().__init__(session)
        self._session = session
        self._commands = commands
        *self._arms_views, self._chart = plots
        self._chart.opened.connect(self.open_target)
        self._many_runs = USUAL_RUNS  # This is the last number of runs that was above one.
        session.edited.connect(self._follow_session)
        self._follow_session()

    def handlers(self) -> dict[str, Callable[..., object]]:
        """What each of this controller's commands does, by the command's key."""
        session = self._session
        handlers: dict[str, Callable[..., object]] = {
            "many": lambda on: self._toggle_many_runs(),
            "next-chart": self._next_chart,
            "clear-ghost": lambda: session.set_view(ghost=None, pinned=False),
            "worst": partial(self._open_run_at_quantile, 1, "worst"),
            "median": partial(self._open_run_at_quantile, 0.5, "median"),
            "first-run": partial(session.open_run, 1),
            "read-on": partial(self._read_chart, 1),
            "read-back": partial(self._read_chart, -1),
            "open-read": self._open_what_is_read,
            "next-arm": self._next_arm,
            "more-epsilon": partial(self._step_epsilon, 1),
            "less-epsilon": partial(self._step_epsilon, -1),
            "policy": lambda: session.select(self._policy_after(session.view.policy)),
            "beside": self._set_side_by_side,
            "next-beside": self._next_beside,
            "enlarge": lambda on: session.set_view(enlarged=on, arms_alone=False),
            "arms-alone": lambda on: session.set_view(arms_alone=on, enlarged=False),
            "next-notation": self._next_notation,
        }
        for key, option in TICKS.items():
            handlers[key] = partial(self._set_option, option)
        for chart in _TOGGLED_CHARTS:
            handlers[chart] = partial(self._toggle_chart, chart)
        for key, chart in OTHER_CHARTS.items():
            handlers[key] = partial(self._show_chart, chart)
        for notation in NOTATIONS:
            handlers[f"notation-{notation}"] = partial(self._set_notation, notation)
        return handlers

    def open_target(self, target: Target) -> None:
        """Show what was clicked on in a chart: an ε, a point of a sweep, or one of many runs."""
        session = self._session
        if target.entry is not None:  # `GradingCommands` opens a submission.
            return
        if target.epsilon is not None:
            session.set_view(epsilon=target.epsilon)
        elif target.scenario:
            scenario = replace(target.scenario, title=session.scenario.title)
            if session.scenario.sweep:
                scenario = replace(scenario, sweep=session.scenario.sweep)
            session.edit("open the sweep's point", scenario, select=target.policy)
            session.show_chart("mean-regret")
        else:
            session.open_run(next_in_cycle(target.runs, session.view.run))
            session.set_view(enlarged=False)
        # An outdated chart may show a policy that has since been removed.
        session.select(min(target.policy, len(session.scenario.policies) - 1))

    def _follow_session(self) -> None:
        if self._session.scenario.runs > 1:
            self._many_runs = self._session.scenario.runs
        self._tick_commands()
        self._enable_commands()

    def _tick_commands(self) -> None:
        session = self._session
        view = session.view
        scene = session.scene
        ticks = {key: getattr(scene.view, option) for key, option in TICKS.items()}
        for chart in _TOGGLED_CHARTS:
            ticks[chart] = view.chart == chart
        for key, chart in OTHER_CHARTS.items():
            ticks[key] = view.chart == chart
        for notation in NOTATIONS:
            ticks[f"notation-{notation}"] = view.notation == notation
        ticks["sweep"] = session.chart.needs is ChartData.SWEEP  # Any chart of a sweep counts.
        ticks["many"] = session.scenario.runs > 1
        ticks["beside"] = view.beside is not None
        ticks["enlarge"] = view.enlarged
        ticks["arms-alone"] = view.arms_alone
        for key, is_ticked in ticks.items():
            self._commands[key].setChecked(is_ticked)

    def _enable_commands(self) -> None:
        view = self._session.view
        chart = self._session.chart
        self._commands["clear-ghost"].setEnabled(view.ghost is not None)
        self._commands["first-run"].setEnabled(view.run > 1)
        for key in ("read-on", "read-back", "open-read"):
            self._commands[key].setEnabled(chart.needs is not ChartData.RUN)
        for key in ("more-epsilon", "less-epsilon"):
            self._commands[key].setEnabled(ChartInput.EPSILON in chart.takes)

    def _set_option(self, option: str, on: bool) -> None:
        self._session.set_view(**{option: on})

    def _toggle_chart(self, chart: str, on: bool) -> None:
        self._session.show_chart(chart if on else "regret")

    def _show_chart(self, chart: str, on: bool) -> None:
        """Show a chart, with one run or many as it needs. A second click leaves it on show."""
        if not CHARTS[chart].suits_runs(self._session.scenario.runs):
            self._switch_runs()
        self._session.show_chart(chart)

    def _switch_runs(self) -> None:
        """Go from one run to many, or back."""
        scenario = self._session.scenario
        runs = 1 if scenario.runs > 1 else self._many_runs
        self._session.edit("number of runs", replace(scenario, runs=runs))

    def _toggle_many_runs(self) -> None:
        session = self._session
        self._switch_runs()
        # A chart with no counterpart, such as a sweep, would not show the change.
        session.show_chart(session.view.chart if session.chart.counterpart else "regret")

    def _next_chart(self) -> None:
        """Go to the next of the charts that exist both for one run and for many."""
        session = self._session
        data = ChartData.for_runs(session.scenario.runs)
        charts = [key for key in charts_needing(data) if CHARTS[key].counterpart]
        session.show_chart(next_in_cycle(charts, session.view.chart))

    def _open_run_at_quantile(self, quantile: float, adjective: str) -> None:
        """Open the run at a quantile of the selected policy's final regrets, or say why not."""
        session = self._session
        policy = session.view.policy
        if session.view.means_hidden:
            self.said.emit(HIDDEN)
            return
        summary = None
        snapshot = session.snapshot
        if snapshot and snapshot.comparison and not session.coordinator.experiment_worker.stale:
            summary = snapshot.comparison.summaries.get(policy)
        if summary:
            is_realised = session.view.realised and session.chart.realised_name
            regrets = summary.final_realised_regret if is_realised else summary.final_regret
            self.open_target(Target(policy, runs=(quantile_run(regrets, quantile),)))
            name = session.scenario.policy_labels[policy]
            run = session.view.run
            self.said.emit(f"Run {run:,}, the {adjective} of {summary.runs:,} for {name}")
        elif session.chart.needs is ChartData.COMPARISON:
            self.said.emit("No results have come in yet")
        else:
            self.said.emit("Turn on many runs first (M)")

    def _read_chart(self, step: int) -> None:
        """Move the chart's readout on or back by one stop, and tell a screen reader."""
        announce(self._chart, self._chart.read_next(step))

    def _open_what_is_read(self) -> None:
        if not self._chart.open_what_is_read():
            self.said.emit("First go to a bar of the histogram or a point of a sweep, with J")

    def _next_arm(self) -> None:
        """Turn a proof to the next arm. With any other chart, explain the next arm's index."""
        session = self._session
        if ChartInput.ARM in session.chart.takes:
            subject = subject_of(session.scenario, session.view)
            session.set_view(arm=next_in_cycle(subject.arms, subject.arm), epsilon=None)
        else:
            for arms_view in self._arms_views:
                arms_view.explain_next()

    def _step_epsilon(self, step: int) -> None:
        subject = subject_of(self._session.scenario, self._session.view)
        self._session.set_view(epsilon=subject.epsilon_at(subject.epsilon_step + step))

    def _policy_after(self, position: int) -> int:
        return (position + 1) % len(self._session.scenario.policies)

    def _set_side_by_side(self, on: bool) -> None:
        """Show the next policy's arms beside the selected policy's, or cease to."""
        session = self._session
        if on and len(session.scenario.policies) > 1:
            beside = self._policy_after(session.view.policy)
            if session.chart.replaces_arms:
                session.show_chart("regret")
            session.end_quiz()
            session.set_view(beside=beside, enlarged=False, same_history=False)
            return
        if on:
            self.said.emit("Add a second policy first")
        session.set_view(beside=None, same_history=False)

    def _next_beside(self) -> None:
        """Put the next policy beside the selected one, skipping the selected one itself."""
        session = self._session
        if session.view.beside is None or len(session.scenario.policies) < 2:
            self._set_side_by_side(True)
            return
        beside = self._policy_after(session.view.beside)
        if beside == session.view.policy:
            beside = self._policy_after(beside)
        session.set_view(beside=beside)

    def _set_notation(self, notation: str, on: bool = True) -> None:
        """Take a notation. `on` is ignored, since a second click on its tick must not clear it."""
        self._session.set_view(notation=notation)

    def _next_notation(self) -> None:
        self._set_notation(next_in_cycle(list(NOTATIONS), self._session.view.notation))
        self.said.emit(NOTATIONS[self._session.view.notation])
