"""Beat the algorithm: the class pulls shuffled arms, on the tape that the policies play too."""

import contextlib
import secrets
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bandit_explorer.base import random_streams
from bandit_explorer.base.cursor import START, Cursor, Phase
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_POLICIES, MAX_RUNS, MAX_TEXT
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.model.bandit.instance import gaps_of
from bandit_explorer.model.policies.one_armed_ucb import OneArmedUcb
from bandit_explorer.model.policies.peeker import Peeker
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policies.ucb_anytime import UcbAnytime
from bandit_explorer.model.policies.ucb_known_variance import UcbKnownVariance
from bandit_explorer.model.policy_base.action_values import average_formula
from bandit_explorer.model.policy_base.explanation import ExplainContext, Row, WorkedFormula
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.view.snapshot import GameStatus, Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.run import Run, play
from bandit_explorer.simulation.trace import Trace

_LONGEST, _USUAL_LENGTH = 100, 30
_INSIDERS = (OneArmedUcb, Peeker, UcbKnownVariance)  # they are told which arm is which
_MAY_HANG = (PythonPolicy,)  # a game is dealt on the window's thread, where a class could hang
_KEPT = ("notation", "ranges", "detail", "pointed")  # of the view state
_SHUFFLE_LANE = 1  # of the stream of ties, which itself uses lane 0


@dataclass(frozen=True)
class _Class(Policy):
    kind = "class"
    title = "The class"
    row_heading = "total"
    has_index = False

    def initial_pulls(self, problem: object) -> int:
        return 0

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        return average_formula(context, arm)

    def row(self, context: ExplainContext) -> Row:
        return [brief(total) for total in context.stats.totals[0].tolist()]


@dataclass(frozen=True, eq=False)
class Game:
    rivals: Run  # of the policies, on the shuffled and nameless arms
    names: tuple[str, ...]  # of those arms, for the end
    choices: tuple[int, ...] = ()
    is_revealed: bool = False

    @classmethod
    def deal(cls, scenario: Scenario, run: int) -> "Game":
        """A new game, as long as the horizon if a class could play that. `run` fixes its luck."""
        lanes = random_streams.lanes(scenario.seed, run, random_streams.Stream.TIES, _SHUFFLE_LANE)
        order = np.argsort(random_streams.cells(lanes, np.arange(1, len(scenario.arms) + 1)))
        drawn = scenario.environment.sampled(scenario.seed, run)
        arms = [drawn.arms[position] for position in order]
        table = Scenario(
            arms=[replace(arm, name="") for arm in arms],
            policies=[UcbAnytime()],
            horizon=scenario.horizon if scenario.horizon <= _LONGEST else _USUAL_LENGTH,
            seed=scenario.seed,
        )
        fair = []
        for policy in (p for p in scenario.policies if not isinstance(p, _INSIDERS + _MAY_HANG)):
            with contextlib.suppress(BanditError):  # a formula may fail on this horizon and luck
                play(replace(table, policies=[policy]), run)
                fair.append(policy)
        table = replace(table, policies=fair[: MAX_POLICIES - 1] or table.policies)
        return cls(play(table, run), tuple(arm.name for arm in arms))

    @property
    def is_over(self) -> bool:
        return self.is_revealed or len(self.choices) == self.rivals.scenario.horizon

    def pulled(self, arm: int) -> "Game":
        return self if self.is_over else replace(self, choices=(*self.choices, arm))

    def revealed(self) -> "Game":
        return replace(self, is_revealed=True)

    def snapshot(self, view: ViewState) -> Snapshot:
        """The game's snapshot. The class is its last policy, so the others keep their colours."""
        scenario, rivals, played = self.rivals.scenario, self.rivals, len(self.choices)
        arms = scenario.arms
        if self.is_revealed:
            names = (
                f"{name} (arm {k})"[-MAX_TEXT:] * bool(name) for k, name in enumerate(self.names, 1)
            )
            arms = [replace(arm, name=name) for arm, name in zip(arms, names, strict=True)]
        scenario = replace(scenario, arms=arms, policies=[*scenario.policies, _Class()])
        choices = np.zeros(scenario.horizon, np.uint8)  # those to come are never shown
        choices[:played] = self.choices
        own = Trace(_Class(), rivals.tape, choices)
        kept: dict[str, Any] = {key: getattr(view, key) for key in _KEPT}
        view = ViewState(game=True, means_hidden=not self.is_revealed, **kept)
        run = Run(scenario, rivals.tape, (*rivals.traces, own))
        cursor = Cursor(played, Phase.UPDATE) if played else START
        snapshot = Snapshot(run, cursor, view.selecting(len(rivals.traces)))
        totals = [float(t.total_after(np.array([played]))[0]) for t in snapshot.run.traces]
        winner = self._winner(totals) if played == scenario.horizon else ""
        status = GameStatus(self._sentence(snapshot, totals), totals[-1], self.is_over, winner)
        return replace(snapshot, play=status)

    def _winner(self, totals: list[float]) -> str:
        leader = int(np.argmax(totals[:-1]))
        return quiz.winner(totals[-1], totals[leader], self.rivals.scenario.policy_labels[leader])

    def _sentence(self, snapshot: Snapshot, totals: list[float]) -> str:
        scenario, played = snapshot.scenario, len(self.choices)
        leader = int(np.argmax(totals[:-1]))
        rival = f"{scenario.policy_labels[leader]} has {brief(totals[leader])}"
        if (means := snapshot.true_means) is not None:
            gaps = gaps_of(means, scenario.environment.scale)
            best = snapshot.context.names(np.flatnonzero(gaps == 0).tolist())
            when = "" if scenario.environment.has_fixed_means else " by now"
            said = f"Best{when}: {best}, with a mean of {brief(means.max())}."
            ours, theirs = (
                brief(snapshot.run.traces[k].regret_after(np.array([played]))[0])
                for k in (-1, leader)
            )
            regrets = (
                f" Regret: {ours} for the class, {theirs} for {scenario.policy_labels[leader]}."
            )
            return said + regrets * bool(played)
        if not played:
            aim = f"Collect all you can in {scenario.horizon} pulls."
            return f"{aim} {quiz.how_to_pick(snapshot)}"
        paid = f"{snapshot.context.name()} paid {snapshot.reward_text}."
        end = " That was the last pull: R or PageDown reveals the means." * self.is_over
        return f"{paid} The class has {brief(totals[-1])}; {rival}.{end}"


def new_game(scenario: Scenario) -> Game:
    """A new game, with another shuffle and other luck every time."""
    return Game.deal(scenario, 1 + secrets.randbelow(MAX_RUNS))
