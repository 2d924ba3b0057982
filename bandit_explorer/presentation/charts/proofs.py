"""Charts of the proofs' measurements: bias, the counts of (8.4), the tail, κ and the sum of 1/f."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, fixed, so_many_runs, with_error
from bandit_explorer.experiments.batch import checkpoints
from bandit_explorer.experiments.proofs import lemma
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS
from bandit_explorer.experiments.proofs.coverage import place_of
from bandit_explorer.experiments.proofs.result import ProofResult
from bandit_explorer.model.policies import UcbAnytime
from bandit_explorer.presentation.charts.contract import Axis, Diagram, Mark, Stop, Target
from bandit_explorer.presentation.charts.listing import Role
from bandit_explorer.presentation.view import proof_subject, tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.scales import SCALES
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.theory.bounds import BOUNDS, evaluate_bound
from bandit_explorer.theory.bounds.chapter_8 import best_epsilon_share


class _OfProof(Diagram):
    """Lines over one set of stops. The legend reads them at `home` unless one is hovered."""

    home = -1

    def __init__(self, snapshot: Snapshot, proof: ProofResult) -> None:
        super().__init__()
        self.scenario, self.question, self.found = proof.scenario, proof.question, proof.found
        self.policy = self.scenario.policies[self.question.policy]
        self.arm_name = self.scenario.arm_labels[self.question.arm]
        self.scale = SCALES[snapshot.options.chart_scale]

    def line(
        self,
        label: str,
        role: Role,
        position: int,
        y: Floats,
        error: Floats | None = None,
        remark: str = "",
        text: Callable[[float], str] = brief,
    ) -> Mark:
        def value(stop: Stop) -> str:
            at = self.home if stop is None else stop
            return text(y[at]) if error is None else with_error(y[at], error[at])

        low, high = (None, None) if error is None else (y - error, y + error)
        mark = partial(Mark, form="line", x=self.stops, y=y, low=low, high=high, value=value)
        return mark(label, role, position, remark=lambda stop: remark)

    def runs(self, done: int) -> str:
        return so_many_runs(done, self.question.runs)

    def at(self, stop: Stop) -> str:
        return brief(self.stops[self.home if stop is None else stop])

    def samples(self, stop: Stop) -> str:
        return f"{self.at(stop)} sample{'s' * (self.at(stop) != '1')}"

    def x_span(self) -> Span:
        return self.scale.round_span(int(self.stops[-1]))

    def table(self) -> Iterator[tables.Row]:
        columns = {self.x_axis.title: tables.cells(self.stops.astype(np.float64))}
        for mark in (mark for mark in self.curves if mark.form == "line"):
            columns[tables.fresh(mark.label, columns)] = tables.cells(mark.y)
            if mark.high is not None:
                columns[tables.fresh(f"{mark.label}, s.e.", columns)] = tables.cells(
                    mark.high - mark.y
                )
        return tables.of_columns(columns)


class Bias(_OfProof):
    title = "Mean estimate"
    x_axis = Axis("round t", whole=True)
    has_rounds = True

    def __init__(self, snapshot: Snapshot, proof: ProofResult) -> None:
        super().__init__(snapshot, proof)
        scenario, self.stops = self.scenario, checkpoints(self.scenario.horizon)
        self.y_axis = Axis(f"estimate under {scenario.policy_labels[self.question.policy]}")
        count, total, square = self.found.sums.transpose(1, 2, 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            bias = total / count
            error = np.sqrt(np.maximum(square / count - bias**2, 0) / (count - 1))
        for arm, (label, mean) in enumerate(
            zip(scenario.arm_labels, scenario.environment.means, strict=True)
        ):
            remark = f"true mean {brief(mean)}"
            self.curves.append(self.line(label, "arm", arm, mean + bias[arm], error[arm], remark))
            self.unlisted.append(self.line("", "truth", arm, np.full(len(self.stops), mean)))

    def subtitle(self, stop: Stop) -> str:
        return f"of {self.runs(self.found.runs)}, at t = {self.at(stop)}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        values = np.concatenate([mark.y for mark in self.curves + self.unlisted])
        span = Span(float(np.nanmin(values)), float(np.nanmax(values)))
        least = 0.2 * self.scenario.environment.scale  # so that noise does not pass for bias
        return Frame(self.x_span(), Span(span.low - least, span.high + least).padded(0.05))


class Counts(_OfProof):
    """Against ε, up to the cursor's round."""

    title = "Theorem 8.1"
    x_axis = Axis("ε")
    follows_cursor = True

    def __init__(self, snapshot: Snapshot, proof: ProofResult) -> None:
        super().__init__(snapshot, proof)
        scenario, policy, environment = self.scenario, self.policy, self.scenario.environment
        assert isinstance(policy, UcbAnytime)
        self._gap = gap = float(environment.gaps[self.question.arm])
        place = place_of(snapshot.cursor.played, scenario.horizon)
        self._round = int(checkpoints(scenario.horizon)[place])
        self.stops = epsilons = gap * np.arange(1, EPSILON_STEPS) / EPSILON_STEPS
        self.home = proof_subject.epsilon_step(environment, snapshot.options) - 1
        self.y_axis = Axis(f"rounds, for {self.arm_name}")
        first, second = self.found.sums[place] / self.found.runs
        a, sigma = lemma.log_f(scenario, policy, self._round), policy.sigma

        def bounds(epsilon: Floats) -> tuple[Floats, Floats]:
            return lemma.first_count_bound(epsilon, sigma), lemma.kappa_bound(
                a, gap - epsilon, sigma
            )

        theorem = next(bound for bound in BOUNDS if bound.id == "theorem-8.1-published")
        why_not = evaluate_bound(theorem, scenario, policy).why_not
        void, (one, two) = why_not and f"does not apply: {why_not}", bounds(epsilons)
        unmet = (broken := policy.warning(environment)) and f"does not apply: {broken}"
        best = np.array([gap * best_epsilon_share(a, c=1)])
        least = np.add(*bounds(best))
        self.curves += [
            self.line("Count 1", "measured", 0, first[1:-1], remark="best index ≤ μ* − ε"),
            self.line("5σ²/ε²", "limit", 0, one, remark=void),
            self.line("Count 2", "measured", 2, second[1:-1], remark="pulled, index ≥ μ* − ε"),
            self.line("Lemma 8.1", "limit", 2, two, remark=unmet or "at Δ − ε"),
            self.line("Mean pulls", "total", 1, np.full_like(one, second[-1])),
            self.line(
                "Both bounds",
                "limit",
                1,
                one + two,
                remark=void,
            ),
        ]
        caption = f"least {brief(least[0])}, at {brief(best[0])}"
        self.unlisted += [
            Mark("", "measured", 1, form="ring", x=best, y=least, caption=caption),
            Mark(
                "", "run", 0, form="upright", x=epsilons[self.home : self.home + 1], y=np.empty(0)
            ),
        ]
        # The range is the horizon's, so that it holds still while the run plays.
        last = lemma.kappa_bound(
            lemma.log_f(scenario, policy, scenario.horizon), np.array([gap]), sigma
        )
        self._top = math.log10(40 * (last[0] + lemma.first_count_bound(np.array([gap]), sigma)[0]))

    def subtitle(self, stop: Stop) -> str:
        return f"ε = {self.at(stop)}, t = {self._round:,}, {self.runs(self.found.runs)}"

    def x_span(self) -> Span:
        return Span(0, self._gap)

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), Span(-2, self._top))

    def target(self, stop: int, distance: Callable[[float], float]) -> Target:
        return Target(self.question.policy, epsilon=float(self.stops[stop]))


class Tail(_OfProof):
    title = "Tail"
    x_axis = Axis("samples", whole=True)

    def __init__(self, snapshot: Snapshot, proof: ProofResult) -> None:
        super().__init__(snapshot, proof)
        (self.stops, share, error), epsilon = self.found, self.question.epsilon
        self.y_axis = Axis(f"chance of a mean {brief(epsilon)} too high")
        sigma = self.scenario.arms[self.question.arm].scale
        bound = lemma.tail_bound(self.stops, epsilon, sigma)
        self.home = int(np.abs(bound - 0.1).argmin())
        self.curves += [
            self.line("Measured", "measured", 2, share, error, f"for {self.arm_name}"),
            self.line("Subgaussian bound", "limit", 0, bound, remark=f"σ = {brief(sigma)}"),
        ]

    def subtitle(self, stop: Stop) -> str:
        epsilon, runs = brief(self.question.epsilon), self.runs(self.question.runs)
        return f"ε = {epsilon}, {runs}, {self.samples(stop)}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        lowest = min(float(self.curves[1].y[-1]), 3 / self.question.runs)
        y = Span(math.log10(max(lowest, 1e-12)) - 0.3, 0.1) if self.scale.log_y else Span(0, 1.04)
        return Frame(self.x_span(), y)


class Kappa(_OfProof):
    title = "Lemma 8.1"
    x_axis = Axis("samples", whole=True)
    y_axis = Axis("indices at least ε above the mean")

    def __init__(self, snapshot: Snapshot, proof: ProofResult) -> None:
        super().__init__(snapshot, proof)
        (self.stops, mean, error), policy, epsilon = self.found, self.policy, self.question.epsilon
        assert isinstance(policy, UcbAnytime)
        self._a = a = lemma.log_f(self.scenario, policy, self.scenario.horizon)
        flat, scale = partial(np.full_like, mean), self.scenario.arms[self.question.arm].scale
        bound = lemma.kappa_bound(a, flat(epsilon), policy.sigma)
        void = "does not apply: σ is below this arm's" * (policy.sigma < scale * (1 - 1e-12))
        limit = "κ if there were no noise"
        noiseless = flat(2 * a * (policy.sigma / epsilon) ** 2)
        if noiseless[0] > self.scenario.horizon:
            limit = "but κ stops at the horizon"
        self.curves += [
            self.line("Mean κ", "measured", 2, mean, error, f"for {self.arm_name}"),
            self.line("The lemma's bound", "limit", 0, bound, remark=void),
            self.line("u = 2aσ²/ε²", "truth", 1, noiseless, remark=limit),
        ]

    def subtitle(self, stop: Stop) -> str:
        where = self.runs(self.question.runs) if stop is None else self.samples(stop)
        return f"a = {brief(self._a)}, ε = {brief(self.question.epsilon)}, {where}"


class SumOfReciprocals(_OfProof):
    title = "Sum of 1/f"
    x_axis = Axis("round t", whole=True)
    y_axis = Axis("1/f(1) + … + 1/f(t)")
    has_rounds = True

    def __init__(self, snapshot: Snapshot, proof: ProofResult) -> None:
        super().__init__(snapshot, proof)
        scenario, self.stops = self.scenario, checkpoints(self.scenario.horizon)
        has_default, text = False, partial(fixed, decimals=3)
        for position, sums in self.found.items():
            policy = scenario.policies[position]
            assert isinstance(policy, UcbAnytime)
            has_default |= policy.exploration(scenario.environment).shape().is_default
            label = policy.one_line_name or f"f = {policy.f}"
            self.curves.append(self.line(label, "policy", position, sums, text=text))
        if has_default:
            ceiling, remark = np.full(len(self.stops), 2.5), "for f = 1 + t ln² t only"
            self.curves.append(self.line("5/2", "limit", 0, ceiling, remark=remark))

    def subtitle(self, stop: Stop) -> str:
        return f"up to t = {self.at(stop)}"
