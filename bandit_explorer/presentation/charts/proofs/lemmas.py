"""Charts of single facts that the proofs use: bias, the subgaussian tail, κ and the sum of 1/f."""

import math
from functools import partial

import numpy as np

from bandit_explorer.base.progress import Progress
from bandit_explorer.base.typed_numbers import brief, fixed, in_full
from bandit_explorer.experiments.measure import checkpoints
from bandit_explorer.experiments.proofs import lemma
from bandit_explorer.experiments.proofs.coverage import BiasMeasure
from bandit_explorer.experiments.proofs.sums import RunSums
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.framing import SHARE_SPAN
from bandit_explorer.presentation.charts.marks import Axis, Mark, Role, Stop
from bandit_explorer.presentation.charts.notes import unfinished_runs
from bandit_explorer.presentation.charts.proofs.base import MeasuredLines, measuring
from bandit_explorer.presentation.charts.traits import ChartInput, Timing
from bandit_explorer.presentation.view.axes.ranges import Frame, Span, has_rare_events, in_percent
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState

_ROUNDING = 1e-12  # A relative difference below this is taken for a rounding error.
_BIAS_MARGIN = 0.2  # The axis has this share of the arms' scale spare, so noise does not look big.
_RESTING_CHANCE = 0.1  # The tail is read where its bound is nearest to this.
_LEAST_CHANCE = 1e-12  # The tail's log axis goes no lower than about this.
_SUM_OF_F_CEILING = 2.5


class Bias(MeasuredLines):
    """The chart of each arm's mean estimate over many runs, beside its true mean."""

    key = "bias"
    name = "Bias of estimates"
    title = "Mean estimate"
    takes = (ChartInput.RUNS,)
    timing = Timing.ALL_ROUNDS
    scales = ("linear", "log-t")
    replaces_arms = True
    x_axis = Axis("round t", whole=True)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        scenario = self.scenario
        self.stops = checkpoints(scenario.horizon)
        # The measure averages each arm's rewards. A policy with a state may use another estimate.
        has_state = self.policy.has_state(self.policy.problem(scenario.environment))
        quantity = "plain average" if has_state else "estimate"
        title = f"{quantity} under {scenario.policy_labels[self.answered.policy]}"
        self.y_axis = Axis(title, percent=in_percent(scenario.environment))
        self._run_sums = snapshot.found(RunSums)
        self.unfinished = unfinished_runs(self._run_sums.runs, self.answered.runs)
        # Each array is (arms, stops). The sums are of estimate minus true mean, and of its square.
        count, total, total_of_squares = self._run_sums.sums.transpose(1, 2, 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            bias = total / count
            error = np.sqrt(np.maximum(total_of_squares / count - bias**2, 0) / (count - 1))
        for arm, mean in enumerate(scenario.environment.means):
            estimates = mean + bias[arm]
            estimates = np.where(abs(estimates) < _ROUNDING * abs(mean), 0, estimates)
            label = scenario.arm_labels[arm]
            true_mean = f"{brief(100 * mean)}%" if self.y_axis.percent else in_full(mean)
            remark = f"true mean {true_mean}"
            self.add_line(label, Role.ARM, arm, estimates, error=error[arm], remark=remark)
            level = np.full(len(self.stops), mean)
            self.unlisted.append(Mark("", Role.TRUTH, arm, x=self.stops, y=level))

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        return measuring(request, BiasMeasure())

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        # Its labels are never shortened.
        return super().export_keywords(as_table=as_table) - {"detail"}

    def subtitle(self, stop: Stop) -> str:
        return f"of {self.runs_text(self._run_sums.runs)}, at t = {self.x_text(stop)}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        environment = self.scenario.environment
        curves = [mark.y for mark in self.curves]
        margin = _BIAS_MARGIN * environment.scale
        if has_rare_events(environment):
            # The axis then suits their low rates, and leaves out the first rounds' lone successes.
            margin = _BIAS_MARGIN * float(environment.deviations.max()) ** 2 / environment.scale
            if not every_bound:
                is_late = self.stops >= self.stops[-1] / 20
                curves = [y[is_late] for y in curves]
        values = np.concatenate([*curves, environment.means])
        span = Span(float(np.nanmin(values)) - margin, float(np.nanmax(values)) + margin)
        return Frame(self.x_span(), span.padded(0.05))


class Tail(MeasuredLines):
    """The chart of the chance that the mean of n samples is ε too high, under its bound."""

    key = "tail"
    name = "Subgaussian tail"
    title = "Tail"
    takes = (ChartInput.ARM, ChartInput.RUNS, ChartInput.EPSILON)
    timing = Timing.STILL
    scales = ("log", "linear")
    replaces_arms = True
    experiment = staticmethod(lemma.tail)
    x_axis = Axis("samples", whole=True)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.stops, share, error = snapshot.found(lemma.Measured)
        epsilon = self.answered.epsilon
        sigma = self.scenario.arms[self.answered.arm].scale
        self.y_axis = Axis(f"chance of a mean {brief(epsilon)} too high")
        self._bound = lemma.tail_bound(self.stops, epsilon, sigma)
        self.home = int(np.abs(self._bound - _RESTING_CHANCE).argmin())
        self.add_line(
            "Measured", Role.MEASURED, 2, share, error=error, remark=f"for {self.arm_name}"
        )
        self.add_line("Subgaussian bound", Role.LIMIT, 0, self._bound, remark=f"σ = {brief(sigma)}")

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        if reason := super().why_not(scenario, view):
            return reason
        arm = scenario.arms[cls.subject(scenario.environment, view).arm]
        if not arm.deviation:
            return "This arm pays a constant, so it has no tail. Choose another."
        return ""

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        # The chart is about an arm alone.
        return super().export_keywords(as_table=as_table) - {"policy"}

    def broken_assumptions(self, snapshot: Snapshot) -> list[str]:
        return []

    def subtitle(self, stop: Stop) -> str:
        runs = self.runs_text(self.answered.runs)
        return f"ε = {brief(self.answered.epsilon)}, {runs}, {self.samples_text(stop)}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        if not self.scale.log_y:
            return Frame(self.x_span(), SHARE_SPAN)
        # The axis reaches below both the bound's end and the share that three runs make.
        lowest = max(min(float(self._bound[-1]), 3 / self.answered.runs), _LEAST_CHANCE)
        return Frame(self.x_span(), Span(math.log10(lowest) - 0.3, 0.1))


class Kappa(MeasuredLines):
    """The chart of Lemma 8.1's κ, which counts the samples whose index is ε above the mean."""

    key = "kappa"
    name = "Indices that stay too high (Lemma 8.1)"
    title = "Indices too high"
    about = UcbAnytime
    takes = (ChartInput.ARM, ChartInput.RUNS, ChartInput.EPSILON)
    timing = Timing.STILL
    replaces_arms = True
    experiment = staticmethod(lemma.kappa)
    x_axis = Axis("samples", whole=True)
    y_axis = Axis("indices at least ε above the mean")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        scenario, policy = self.scenario, self.policy
        assert isinstance(policy, UcbAnytime)
        self.stops, mean, error = snapshot.found(lemma.Measured)
        epsilon = self.answered.epsilon
        sigma = policy.sigma_in(scenario.environment)
        self._log_f = lemma.log_f(scenario, policy, scenario.horizon)  # The lemma calls this a.
        self.add_line("Mean κ", Role.MEASURED, 2, mean, error=error, remark=f"for {self.arm_name}")

        bound = lemma.kappa_bound(self._log_f, np.full_like(mean, epsilon), sigma)
        remark = "Lemma 8.1"
        if sigma < scenario.arms[self.answered.arm].scale * (1 - _ROUNDING):
            remark = "does not apply: σ is below this arm's"
        self.add_line("The lemma's bound", Role.LIMIT, 0, bound, remark=remark)

        noiseless = 2 * self._log_f * (sigma / epsilon) ** 2
        remark = "κ if there were no noise"
        if noiseless > scenario.horizon:
            remark = "but κ stops at the horizon"
        self.add_line("u = 2aσ²/ε²", Role.TRUTH, 1, np.full_like(mean, noiseless), remark=remark)

    def subtitle(self, stop: Stop) -> str:
        where = self.runs_text(self.answered.runs) if stop is None else self.samples_text(stop)
        return f"a = {brief(self._log_f)}, ε = {brief(self.answered.epsilon)}, {where}"


class SumOfF(MeasuredLines):
    """The chart of the running sum of 1/f(t) for each anytime UCB, which the proof must bound."""

    key = "sum-f"
    name = "Sum of 1/f(t), the chances of failure"
    title = "Sum of 1/f"
    about = UcbAnytime
    timing = Timing.ALL_ROUNDS
    scales = ("log-t", "linear")
    replaces_arms = True
    ghost_role = Role.POLICY
    experiment = staticmethod(lemma.sums_of_f)
    x_axis = Axis("round t", whole=True)
    y_axis = Axis("1/f(1) + … + 1/f(t)")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        scenario = self.scenario
        self.stops = checkpoints(scenario.horizon)
        has_default_f = False
        for position, sums in snapshot.found(dict).items():
            policy = scenario.policies[position]
            assert isinstance(policy, UcbAnytime)
            if policy.exploration(scenario.environment).shape().is_default:
                has_default_f = True
            label = policy.one_line_name if policy.one_line_name else f"f = {policy.f}"
            self.add_line(label, Role.POLICY, position, sums, as_text=partial(fixed, decimals=3))
        if has_default_f:
            ceiling = np.full(len(self.stops), _SUM_OF_F_CEILING)
            self.add_line("5/2", Role.LIMIT, 0, ceiling, remark="for f = 1 + t ln² t only")

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        keywords = super().export_keywords(as_table=as_table)
        return keywords - {"policy"} if as_table else keywords  # The table has every policy.

    def subtitle(self, stop: Stop) -> str:
        return f"up to t = {self.x_text(stop)}"
