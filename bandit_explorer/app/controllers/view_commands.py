"""The commands that choose what is looked at: runs, charts, proofs, policies and notation."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from bandit_explorer.app.state.session import Session
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS
from bandit_explorer.presentation.charts.contract import Target
from bandit_explorer.presentation.charts.one_run import HIDDEN
from bandit_explorer.presentation.view import proof_subject
from bandit_explorer.presentation.view.notation import NOTATIONS
from bandit_explorer.presentation.view.state import CHARTS, PROOFS, USUAL_RUNS
from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.arms_view import ArmsView
from bandit_explorer.widgets.chart_view import ChartView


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
        session.edited.connect(self._show_options)
        self._show_options()

    def handlers(self) -> dict[str, Callable[..., object]]:
        session = self._session

        def toggle(chart: str, on: bool) -> None:
            session.show_chart(chart if on else "regret")

        return {
            "many": lambda on: self._toggle_many_runs(),
            "spread": lambda on: session.set_options(spread=on),
            "next-chart": self._next_chart,
            "worst": partial(self._open, "worst"),
            "median": partial(self._open, "median"),
            "first-run": partial(session.open_run, 1),
            **{chart: partial(toggle, chart) for chart in ("sweep", *PROOFS)},
            "read-on": partial(self._read, 1),
            "read-back": partial(self._read, -1),
            "open-read": self._open_what_is_read,
            "next-arm": self._next_arm,
            "more-epsilon": partial(self._step_epsilon, 1),
            "less-epsilon": partial(self._step_epsilon, -1),
            "policy": lambda: session.select(
                (session.selected + 1) % len(session.scenario.policies)
            ),
            "beside": self._pair,
            "next-beside": self._next_beside,
            "enlarge": lambda on: session.set_options(enlarged=on, arms_alone=False),
            "arms-alone": lambda on: session.set_options(arms_alone=on, enlarged=False),
            "widen": lambda on: session.set_options(widen_at_first=on),
            **{f"notation-{key}": partial(self._set_notation, key) for key in NOTATIONS},
            "next-notation": self._next_notation,
        }

    def open_target(self, target: Target) -> None:
        """Bring what was clicked on in a chart to the arms view."""
        (policy, runs, scenario, epsilon), session = target, self._session
        if epsilon is not None:
            session.set_options(epsilon=epsilon)
        elif scenario:
            scenario = replace(scenario, sweep=session.scenario.sweep or scenario.sweep)
            session.edit("open the sweep's point", scenario, select=policy)
            session.show_chart("mean-regret")
        else:
            after = runs.index(session.run_number) + 1 if session.run_number in runs else 0
            session.open_run(runs[after % len(runs)])
            session.set_options(enlarged=False)
        session.select(min(policy, len(session.scenario.policies) - 1))

    def _show_options(self) -> None:
        session, options, runs = self._session, self._session.options, self._session.scenario.runs
        self._many_runs = runs if runs > 1 else self._many_runs
        for key, on in {
            "many": runs > 1,
            "spread": options.spread,
            **{chart: options.chart == chart for chart in ("sweep", *PROOFS)},
            **{f"notation-{key}": options.notation == key for key in NOTATIONS},
            "beside": options.beside is not None and len(session.scenario.policies) > 1,
            "enlarge": options.enlarged,
            "arms-alone": options.arms_alone,
            "widen": options.widen_at_first,
        }.items():
            self._commands[key].setChecked(on)
        self._commands["first-run"].setEnabled(session.run_number > 1)
        for key in ("read-on", "read-back", "open-read"):
            self._commands[key].setEnabled(options.needs != "run")
        for key in ("more-epsilon", "less-epsilon"):
            self._commands[key].setEnabled("epsilon" in options.kind.takes)

    def _toggle_many_runs(self) -> None:
        session, scenario = self._session, self._session.scenario
        session.edit(
            "number of runs", replace(scenario, runs=1 if scenario.runs > 1 else self._many_runs)
        )
        session.show_chart(session.options.chart if session.options.kind.counterpart else "regret")

    def _next_chart(self) -> None:
        session = self._session
        needs = "comparison" if session.scenario.runs > 1 else "run"
        charts = [
            key for key, chart in CHARTS.items() if chart.counterpart and chart.needs == needs
        ]
        after = charts.index(session.options.chart) + 1 if session.options.chart in charts else 0
        session.show_chart(charts[after % len(charts)])

    def _open(self, which: str) -> None:
        session, worker = self._session, self._session.experiment_worker
        results = None if worker.stale else worker.results
        if session.options.means_hidden:
            self.said.emit(HIDDEN)
        elif isinstance(results, Comparison) and (own := results.summaries.get(session.selected)):
            self.open_target(Target(session.selected, (getattr(own, f"{which}_run"),)))
            name = session.scenario.policy_labels[session.selected]
            self.said.emit(f"Run {session.run_number:,}, the {which} of {own.runs:,} for {name}")
        elif session.options.needs == "comparison":
            self.said.emit("No results have come in yet")
        else:
            self.said.emit("Turn on many runs first (M)")

    def _read(self, step: int) -> None:
        announce(self._chart, self._chart.read_next(step))

    def _open_what_is_read(self) -> None:
        if not self._chart.open_what_is_read():
            self.said.emit("First go to a bar of the histogram or a point of a sweep, with J")

    def _next_arm(self) -> None:
        environment, options = self._session.scenario.environment, self._session.options
        if "arm" not in options.kind.takes:
            for view in self._arms:
                view.explain_next()
            return
        arms = proof_subject.arms(environment, options.chart)
        following = arms[(arms.index(proof_subject.arm(environment, options)) + 1) % len(arms)]
        self._session.set_options(arm=following, epsilon=None)

    def _step_epsilon(self, step: int) -> None:
        environment, options = self._session.scenario.environment, self._session.options
        step = min(
            max(proof_subject.epsilon_step(environment, options) + step, 1), EPSILON_STEPS - 1
        )
        self._session.set_options(epsilon=proof_subject.epsilon(environment, options, step))

    def _pair(self, on: bool) -> None:
        session, count = self._session, len(self._session.scenario.policies)
        if on and count < 2:
            self.said.emit("Add a second policy first")
        beside = (session.selected + 1) % count if on and count > 1 else None
        if beside is not None and session.options.kind.alone:
            session.show_chart("regret")
        if beside is not None:
            session.set_options(guesses=None)
        session.set_options(beside=beside, enlarged=session.options.enlarged and beside is None)

    def _next_beside(self) -> None:
        session, count = self._session, len(self._session.scenario.policies)
        if session.options.beside is None or count < 2:
            self._pair(True)
            return
        following = ((session.options.beside + step) % count for step in (1, 2))
        session.set_options(beside=next(k for k in following if k != session.selected))

    def _set_notation(self, notation: str, on: bool = True) -> None:
        self._session.set_options(notation=notation)

    def _next_notation(self) -> None:
        keys = list(NOTATIONS)
        self._set_notation(keys[(keys.index(self._session.options.notation) + 1) % len(keys)])
        self.said.emit(NOTATIONS[self._session.options.notation])
