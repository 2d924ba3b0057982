"""Many runs as Sutton and Barto plot them: what each round earns, and which arms it pulls."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, percent
from bandit_explorer.experiments.each_round import EachRound
from bandit_explorer.experiments.summary import Summary
from bandit_explorer.presentation.charts.contract import Axis, Mark, Stop
from bandit_explorer.presentation.charts.many_runs import OverRounds
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot


def _each_round(summary: Summary) -> EachRound:
    assert summary.each_round is not None
    return summary.each_round


def _error_of_share(share: Floats, runs: int) -> Floats:
    return np.sqrt(share * (1 - share) / (runs - 1)) if runs > 1 else share * np.nan


def _as_share(mark: Mark) -> Mark:
    def value(stop: Stop) -> str:
        return percent(round(mark.y[-1 if stop is None else stop], 3))

    return replace(mark, value=value)


class _OfPolicies(OverRounds):
    """A chart with one measure of each policy, and its standard error."""

    counterpart = "regret"
    scales: ClassVar[tuple[str, ...]] = ("linear", "log-t")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.title = self.name
        if self.is_noisy:
            self.stops = self.rounds = _each_round(self.own).rounds
        for position, summary in self.summaries.items():
            mark = self.mean_mark(position, *self.measure(summary))
            # The noise of such a curve is its standard error, and a shade would only blur it.
            mark = replace(mark, low=None, high=None) if self.is_noisy else mark
            self.curves.append(_as_share(mark) if self.y_axis.percent else mark)

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "round", "value", "se"]
        for position, summary in self.summaries.items():
            name = tables.policy_name(self.scenario, position)
            columns = map(tables.cells, self.measure(summary))
            yield from ([name, *row] for row in zip(self.rounds.tolist(), *columns, strict=True))


class _OfReward(_OfPolicies):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        if self.scenario.environment.is_stationary:
            own, horizon = self.own, self.scenario.horizon
            best = self.at_best(own.reward_mean + own.final_realised_regret.mean() / horizon)
            mark = Mark("Best arm", "limit", 0, x=self.rounds, y=best)
            self.curves.append(
                replace(mark, value=lambda at: brief(best[-1 if at is None else at]))
            )

    def at_best(self, mean: float) -> Floats:
        """The measure of a policy that always pulls an arm with this mean."""
        return np.full(len(self.rounds), mean)

    def frame(self, *, every_bound: bool = False) -> Frame:
        """The frame for the rewards, which need not reach 0."""
        values = np.concatenate([mark.y for mark in (*self.curves, *self.ghosts)])
        return Frame(self.x_span(), Span(float(values.min()), float(values.max())).padded(0.06))


class MeanReward(_OfReward):
    key, name, is_noisy = "mean-reward", "Mean reward", True
    y_axis = Axis("mean reward in round t")

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        return _each_round(summary).reward, _each_round(summary).reward_se


class RunningReward(_OfReward):
    key, name = "running-reward", "Running mean reward"
    y_axis = Axis("mean of rounds 1 to t, ± s.e. shaded")

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        return summary.total_reward_curve / self.rounds, summary.total_reward_se_curve / self.rounds


class TotalReward(_OfReward):
    key, name = "total-reward", "Total reward"
    y_axis = Axis("total reward, ± s.e. shaded")

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        return summary.total_reward_curve, summary.total_reward_se_curve

    def at_best(self, mean: float) -> Floats:
        return mean * self.rounds.astype(np.float64)


class BestArmNow(_OfPolicies):
    key, name, is_noisy = "best-arm-now", "Best arm in each round", True
    preposition = "over"
    y_axis = Axis("runs that pull a best arm in round t", percent=True)

    def measure(self, summary: Summary) -> tuple[Floats, Floats]:
        share = _each_round(summary).best_arm_share
        return share, _error_of_share(share, summary.runs)

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), Span(0, 1.04))


class ArmShares(OverRounds):
    """The chart of the share of one policy's runs that pull each arm, in each round."""

    title = name = "Each arm's share"
    key, counterpart, scales = "arm-shares", "pulls", ("linear", "log-t")
    is_noisy, ghost_role = True, "arm"

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.y_axis = Axis(f"runs of {self.label} that pull it", percent=True)
        if any(arm.mean_from for arm in self.scenario.arms):  # else level shares would puzzle
            self.note = ". ".join(filter(None, ("Each run draws its own means", self.note)))
        self.stops = self.rounds = _each_round(self.own).rounds
        for arm, label in enumerate(self.scenario.arm_labels):
            shares = _each_round(self.own).arm_shares[:, arm]
            self.curves.append(_as_share(Mark(label, "arm", arm, x=self.rounds, y=shares)))

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), Span(0, 1.04))

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "round", "arm", "name", "value", "se"]
        names = list(map(tables.inert, self.scenario.arm_labels))
        for position, summary in self.summaries.items():
            policy = tables.policy_name(self.scenario, position)
            for round, shares in zip(
                self.rounds.tolist(), _each_round(summary).arm_shares, strict=True
            ):
                columns = map(tables.cells, (shares, _error_of_share(shares, summary.runs)))
                for arm, row in enumerate(zip(names, *columns, strict=True), 1):
                    yield [policy, round, arm, *row]
