"""The commands that choose what is looked at: runs, charts, proofs, policies and notation."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from bandit_explorer.app.state.session import Session
from bandit_explorer.experiments.request import USUAL_RUNS
from bandit_explorer.experiments.summary import quantile_run
from bandit_explorer.presentation.charts.contract import HIDDEN, Target
from bandit_explorer.presentation.charts.registry import CHARTS, PROOFS, charts_needing, subject_of
from bandit_explorer.presentation.view.notation import NOTATIONS
from bandit_explorer.presentation.view.state import TICKS
from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.arms_view import ArmsView
from bandit_explorer.widgets.chart_view import ChartView

_TOGGLED = ("sweep", "history", *PROOFS)


class ViewCommands(QObject):
    said = Signal(str)

    def __init__(
        self,
        session: Session,
        commands: Mapping[str, QAction],
        plots: tuple[ArmsView, ArmsView, ChartView],
    ) -> None:
        super().__init__(session)
        self._session, self._commands = session, commands
        self._arms, self._chart = plots[:2], plots[2]
        self._chart.opened.connect(self.open_target)
        self._many_runs = USUAL_RUNS  # the last number above one
        session.edited.connect(self._show_state)
        self._show_state()

    def handlers(self) -> dict[str, Callable[..., object]]:
        session = self._session

        def toggle(chart: str, on: bool) -> None:
            session.show_chart(chart if on else "regret")

        def tick(name: str, on: bool) -> None:
            session.set_view(**{name: on})

        return {
            "many": lambda on: self._toggle_many_runs(),
            **{key: partial(tick, name) for key, name in TICKS.items()},
            "next-chart": self._next_chart,
            "clear-ghost": lambda: session.set_view(ghost=None, pinned=False),
            "worst": partial(self._open, "worst"),
            "median": partial(self._open, "median"),
            "first-run": partial(session.open_run, 1),
            **{chart: partial(toggle, chart) for chart in _TOGGLED},
            "read-on": partial(self._read, 1),
            "read-back": partial(self._read, -1),
            "open-read": self._open_what_is_read,
            "next-arm": self._next_arm,
            "more-epsilon": partial(self._step_epsilon, 1),
            "less-epsilon": partial(self._step_epsilon, -1),
            "policy": lambda: session.select(
                (session.view.policy + 1) % len(session.scenario.policies)
            ),
            "beside": self._pair,
            "next-beside": self._next_beside,
            "enlarge": lambda on: session.set_view(enlarged=on, arms_alone=False),
            "arms-alone": lambda on: session.set_view(arms_alone=on, enlarged=False),
            **{f"notation-{key}": partial(self._set_notation, key) for key in NOTATIONS},
            "next-notation": self._next_notation,
        }

    def open_target(self, target: Target) -> None:
        """Bring what was clicked on in a chart to the arms view."""
        (policy, runs, scenario, epsilon), session = target, self._session
        if epsilon is not None:
            session.set_view(epsilon=epsilon)
        elif scenario:
            sweep, title = session.scenario.sweep or scenario.sweep, session.scenario.title
            scenario = replace(scenario, sweep=sweep, title=title)
            session.edit("open the sweep's point", scenario, select=policy)
            session.show_chart("mean-regret")
        else:
            after = runs.index(session.view.run) + 1 if session.view.run in runs else 0
            session.open_run(runs[after % len(runs)])
            session.set_view(enlarged=False)
        session.select(min(policy, len(session.scenario.policies) - 1))

    def _show_state(self) -> None:
        session, view, runs = self._session, self._session.view, self._session.scenario.runs
        self._many_runs = runs if runs > 1 else self._many_runs
        for key, on in {
            "many": runs > 1,
            **{key: getattr(session.scene.view, name) for key, name in TICKS.items()},
            **{chart: view.chart == chart for chart in _TOGGLED},
            "sweep": session.chart.needs == "sweep",
            **{f"notation-{key}": view.notation == key for key in NOTATIONS},
            "beside": view.beside is not None,
            "enlarge": view.enlarged,
            "arms-alone": view.arms_alone,
        }.items():
            self._commands[key].setChecked(on)
        self._commands["clear-ghost"].setEnabled(view.ghost is not None)
        self._commands["first-run"].setEnabled(session.view.run > 1)
        for key in ("read-on", "read-back", "open-read"):
            self._commands[key].setEnabled(session.chart.needs != "run")
        for key in ("more-epsilon", "less-epsilon"):
            self._commands[key].setEnabled("epsilon" in session.chart.takes)

    def _toggle_many_runs(self) -> None:
        session, scenario = self._session, self._session.scenario
        session.edit(
            "number of runs", replace(scenario, runs=1 if scenario.runs > 1 else self._many_runs)
        )
        session.show_chart(session.view.chart if session.chart.counterpart else "regret")

    def _next_chart(self) -> None:
        session = self._session
        needs = "comparison" if session.scenario.runs > 1 else "run"
        charts = [key for key in charts_needing(needs) if CHARTS[key].counterpart]
        after = charts.index(session.view.chart) + 1 if session.view.chart in charts else 0
        session.show_chart(charts[after % len(charts)])

    def _open(self, which: str) -> None:
        session, snapshot = self._session, self._session.snapshot
        found = snapshot.comparison if snapshot and not session.experiment_worker.stale else None
        if session.view.means_hidden:
            self.said.emit(HIDDEN)
        elif found and (own := found.summaries.get(session.view.policy)):
            is_realised = session.view.realised and session.chart.realised_name
            finals = own.final_realised_regret if is_realised else own.final_regret
            self.open_target(
                Target(session.view.policy, (quantile_run(finals, 1 if which == "worst" else 0.5),))
            )
            name = session.scenario.policy_labels[session.view.policy]
            self.said.emit(f"Run {session.view.run:,}, the {which} of {own.runs:,} for {name}")
        elif session.chart.needs == "comparison":
            self.said.emit("No results have come in yet")
        else:
            self.said.emit("Turn on many runs first (M)")

    def _read(self, step: int) -> None:
        announce(self._chart, self._chart.read_next(step))

    def _open_what_is_read(self) -> None:
        if not self._chart.open_what_is_read():
            self.said.emit("First go to a bar of the histogram or a point of a sweep, with J")

    def _next_arm(self) -> None:
        if "arm" not in self._session.chart.takes:
            for plot in self._arms:
                plot.explain_next()
            return
        subject = subject_of(self._session.scenario, self._session.view)
        following = subject.arms[(subject.arms.index(subject.arm) + 1) % len(subject.arms)]
        self._session.set_view(arm=following, epsilon=None)

    def _step_epsilon(self, step: int) -> None:
        subject = subject_of(self._session.scenario, self._session.view)
        self._session.set_view(epsilon=subject.epsilon_at(subject.epsilon_step + step))

    def _pair(self, on: bool) -> None:
        session, count = self._session, len(self._session.scenario.policies)
        if on and count < 2:
            self.said.emit("Add a second policy first")
        beside = (session.view.policy + 1) % count if on and count > 1 else None
        if beside is not None and session.chart.alone:
            session.show_chart("regret")
        if beside is not None:
            session.end_quiz()
        is_enlarged = session.view.enlarged and beside is None
        session.set_view(beside=beside, enlarged=is_enlarged, same_history=False)

    def _next_beside(self) -> None:
        session, count = self._session, len(self._session.scenario.policies)
        if session.view.beside is None or count < 2:
            self._pair(True)
            return
        following = ((session.view.beside + step) % count for step in (1, 2))
        session.set_view(beside=next(k for k in following if k != session.view.policy))

    def _set_notation(self, notation: str, on: bool = True) -> None:
        self._session.set_view(notation=notation)

    def _next_notation(self) -> None:
        keys = list(NOTATIONS)
        self._set_notation(keys[(keys.index(self._session.view.notation) + 1) % len(keys)])
        self.said.emit(NOTATIONS[self._session.view.notation])
