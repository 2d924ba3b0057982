"""Beat the algorithm: the class pulls shuffled arms, on the tape that the policies play too."""

import secrets
from dataclasses import dataclass, replace

import numpy as np

from bandit_explorer.base import random_streams
from bandit_explorer.base.cursor import START, Cursor, Phase
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_POLICIES, MAX_RUNS, MAX_TEXT
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.model.bandit.instance import gaps_of
from bandit_explorer.model.policies.exercises.one_armed_ucb import OneArmedUcb
from bandit_explorer.model.policies.exercises.peeker import Peeker
from bandit_explorer.model.policies.exercises.ucb_known_variance import UcbKnownVariance
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.policy_base.explanation import RoundExplainer, Row, WorkedFormula
from bandit_explorer.model.policy_base.families.action_values import average_formula
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.contest import how_to_pick, winner_sentence
from bandit_explorer.presentation.view.activity import Deal, Game
from bandit_explorer.presentation.view.context_words import context_phrase
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.run import Run, play
from bandit_explorer.simulation.trace import Trace

_LONGEST_GAME = 100  # rounds
_USUAL_GAME = 30  # A game has this many rounds if the horizon is too long for a class to play.
# These policies are told which arm is which, so they would not be fair rivals.
_INSIDERS = (OneArmedUcb, Peeker, UcbKnownVariance)
# A game is dealt on the window's thread, which a user's class could hang.
_MAY_HANG = (PythonPolicy,)
_SHUFFLE_LANE = 1  # The shuffle uses the stream of ties, in which tie-breaks use lane 0.


@dataclass(frozen=True)
class _TheClass(Policy):
    """The people in the room as a policy, so that their pulls are drawn like any other's."""

    kind = "class"
    title = "The class"
    row_heading = "total"
    has_index = False
    follows_scores = False

    def initial_pulls(self, problem: object) -> int:
        return 0

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        return average_formula(explainer, arm)

    def row(self, explainer: RoundExplainer) -> Row:
        return [brief(total) for total in explainer.stats.totals[0].tolist()]


def new_game(scenario: Scenario) -> Game:
    """A new game, with another shuffle and other luck every time."""
    return deal_game(scenario, run=1 + secrets.randbelow(MAX_RUNS))


def deal_game(scenario: Scenario, run: int) -> Game:
    """A new game on a scenario's arms. The number of the `run` fixes the shuffle and the luck."""
    sampled_arms = scenario.environment.sampled(scenario.seed, run).arms
    arms = [sampled_arms[position] for position in _shuffled_positions(scenario, run)]
    shuffled = Scenario(
        arms=[replace(arm, name="") for arm in arms],
        policies=[UcbAnytime()],  # It is the rival if none of the scenario's policies can be.
        horizon=scenario.horizon if scenario.horizon <= _LONGEST_GAME else _USUAL_GAME,
        seed=scenario.seed,
        theta=scenario.theta,
        context=scenario.context,
    )
    rivals = [policy for policy in scenario.policies if _can_be_rival(policy, shuffled, run)]
    if rivals:
        shuffled = replace(shuffled, policies=rivals[: MAX_POLICIES - 1])  # The class takes one.
    return Game(deal=Deal(play(shuffled, run), tuple(arm.name for arm in arms)))


def _shuffled_positions(scenario: Scenario, run: int) -> list[int]:
    lanes = random_streams.lanes(scenario.seed, run, random_streams.Stream.TIES, _SHUFFLE_LANE)
    random_keys = random_streams.cells(lanes, np.arange(1, len(scenario.arms) + 1))
    return list(np.argsort(random_keys))


def _can_be_rival(policy: Policy, shuffled: Scenario, run: int) -> bool:
    if isinstance(policy, _INSIDERS + _MAY_HANG):
        return False
    try:
        play(replace(shuffled, policies=[policy]), run)
    except BanditError:  # A formula may fail on this horizon and with this luck.
        return False
    return True


def game_snapshot(view: ViewState) -> Snapshot:
    """The snapshot of the view state's game, which must have been dealt.

    The class is the snapshot's last policy, so that the others keep their colours.
    """
    game = view.game
    assert game is not None
    assert game.deal is not None
    rivals = game.deal.rivals
    scenario = rivals.scenario
    if game.is_revealed:
        scenario = _with_arm_names(scenario, game.deal.arm_names)
    scenario = replace(scenario, policies=[*scenario.policies, _TheClass()])

    played = len(game.choices)
    choices = np.zeros(scenario.horizon, np.uint8)  # The rounds to come are never shown.
    choices[:played] = game.choices
    run = Run(scenario, rivals.tape, (*rivals.traces, Trace(_TheClass(), rivals.tape, choices)))
    game_view = ViewState(
        activity=game,
        policy=len(rivals.traces),
        means_hidden=not game.is_revealed,
        notation=view.notation,
        ranges=view.ranges,
        detail=view.detail,
    )
    if scenario.context and not game.is_over:
        # The class must see the context before it pulls, and what each arm paid in earlier ones.
        game_view = replace(game_view, chart="lines", coordinate=view.coordinate)
        return Snapshot(run, Cursor(played + 1, Phase.CONTEXT), game_view)
    return Snapshot(run, Cursor(played, Phase.UPDATE) if played else START, game_view)


def _with_arm_names(scenario: Scenario, names: tuple[str, ...]) -> Scenario:
    """The scenario with its arms' names back, each beside the number that the class knew."""
    arms = list(scenario.arms)
    for position, name in enumerate(names):
        if name:
            label = f"{name} (arm {position + 1})"
            arms[position] = replace(arms[position], name=label[-MAX_TEXT:])
    return replace(scenario, arms=arms)


def class_total(snapshot: Snapshot) -> float:
    """The reward that the class has collected, in the snapshot of a game."""
    return _total(snapshot, snapshot.trace)


def game_winner(snapshot: Snapshot) -> str:
    """Who has won a game, in words. It is empty until every pull has been made."""
    if not _game_of(snapshot).has_made_every_pull:
        return ""
    rival, name = _leading_rival(snapshot)
    return winner_sentence(class_total(snapshot), _total(snapshot, rival), name)


def game_sentence(snapshot: Snapshot) -> str:
    """The sentence that says how a game stands."""
    game = _game_of(snapshot)
    if game.is_revealed:
        return _revealed_sentence(snapshot)
    if snapshot.cursor.phase is Phase.CONTEXT:
        return _sentence_at_arrival(snapshot)
    if not game.choices:
        aim = f"Collect all you can in {snapshot.scenario.horizon} pulls."
        return f"{aim} {how_to_pick(snapshot.view)}"
    rival, name = _leading_rival(snapshot)
    sentence = (
        f"{snapshot.explainer.name()} paid {snapshot.reward_text}. "
        f"The class has {brief(class_total(snapshot))}; "
        f"{name} has {brief(_total(snapshot, rival))}."
    )
    if game.is_over:
        sentence += " That was the last pull: R or PageDown reveals the means."
    return sentence


def _sentence_at_arrival(snapshot: Snapshot) -> str:
    """What the last pull paid, and the context for which the class is now to pull."""
    played = snapshot.cursor.completed
    question = f"Which arm for {context_phrase(snapshot)}?"
    if not played:
        return f"{question} {how_to_pick(snapshot.view)}"
    last = snapshot.at(Cursor(played, Phase.UPDATE))
    rival, name = _leading_rival(snapshot)
    paid = f"{last.explainer.name()} paid {last.reward_text}"
    return f"{paid}; {name} has {brief(_total(snapshot, rival))}. {question}"


def _revealed_sentence(snapshot: Snapshot) -> str:
    environment = snapshot.scenario.environment
    means = snapshot.trace.means(snapshot.cursor.round)
    best_arms = np.flatnonzero(gaps_of(means, environment.scale) == 0).tolist()
    if environment.has_context:
        heading = f"Best for {context_phrase(snapshot)}"
    else:
        heading = "Best" if environment.has_fixed_means else "Best by now"
    best = f"{heading}: {snapshot.explainer.names(best_arms)}, with a mean of {brief(means.max())}."
    if not _game_of(snapshot).choices:
        return best
    rival, name = _leading_rival(snapshot)
    class_regret = brief(_regret(snapshot, snapshot.trace))
    rival_regret = brief(_regret(snapshot, rival))
    return f"{best} Regret: {class_regret} for the class, {rival_regret} for {name}."


def _game_of(snapshot: Snapshot) -> Game:
    assert snapshot.game is not None
    return snapshot.game


def _leading_rival(snapshot: Snapshot) -> tuple[Trace, str]:
    """The trace and the label of the policy that has collected the most so far."""
    rivals = snapshot.run.traces[:-1]
    leader = int(np.argmax([_total(snapshot, rival) for rival in rivals]))
    deal = _game_of(snapshot).deal
    assert deal is not None
    return rivals[leader], deal.rivals.scenario.policy_labels[leader]


def _total(snapshot: Snapshot, trace: Trace) -> float:
    """A trace's total reward after as many rounds as the class has played."""
    played = len(_game_of(snapshot).choices)
    return float(trace.total_after(np.array([played]))[0])


def _regret(snapshot: Snapshot, trace: Trace) -> float:
    """A trace's regret after as many rounds as the class has played."""
    played = len(_game_of(snapshot).choices)
    return float(trace.regret_after(np.array([played]))[0])
