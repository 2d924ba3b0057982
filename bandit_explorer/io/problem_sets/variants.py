"""The search for rounds that make good exercises, until there are enough for a set."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_EXERCISE_ARMS, MAX_VARIANTS
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.io.exports import round_cells
from bandit_explorer.io.exports.exercise import Exercise
from bandit_explorer.io.problem_sets import selection
from bandit_explorer.model.policy_base.explanation import LONGEST_NAME, IndexStyle
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.round_by_round import RoundByRoundEngine
from bandit_explorer.simulation.run import Run
from bandit_explorer.simulation.tape import Tape

VARIANTS = Number("Variants", "How many different exercises.", 1, MAX_VARIANTS, whole=True, step=1)

# The search goes in stages. Each plays so many new runs, for so many rounds an arm.
_STAGES = ((6, 12), (12, 12), (24, 12), (24, 24), (24, 24), (24, 48), (24, 96), (24, 384))
_STAGES_FOR_EVENNESS = 2  # So many more are spent on a set that is not quite even.
# A stage is played again if, at its rate, so many more of it would complete the set.
_FEW_REPEATS = 4
_MOST_ROUNDS_PLAYED = 2000
_ROUNDS_TRIED_PER_RUN = 20
_HORIZONS_PER_STAGE = 2 * 10**6  # A run's record is as long as the horizon, so long runs are few.


class Variant(NamedTuple):
    """One exercise of a problem set, as `exercises` returns it. Everything counts from 1.

    Attributes:
        variant: Its number on the sheet and in the key.
        run: The run of the scenario that it is taken from.
        round: The round that it asks about.
        answer: The arm that is pulled.
        greedy: The arm with the best estimate. If that is another, the answer turns on the bonus.
    """

    variant: int
    run: int
    round: int
    answer: int
    greedy: int


def listed(exercises: Sequence[Exercise]) -> list[Variant]:
    """What a lecturer needs to know of each exercise of a set."""
    return [
        Variant(number, each.snapshot.run.number, each.round, each.answer + 1, each.greedy + 1)
        for number, each in enumerate(exercises, 1)
    ]


def choose(
    scenario: Scenario,
    policy: int,
    count: int,
    notation: str = "short",
    progress: Progress = ignore_progress,
) -> list[Exercise]:
    """So many different exercises, in the order of the sheet. The scenario's seed fixes them.

    Args:
        scenario: Its runs supply the exercises.
        policy: The position of the policy that they are about.
        count: How many are wanted.
        notation: The symbols of the formulas.
        progress: It is told the share of the longest search that is done.
    """
    _check_suitable(scenario, policy)
    label = scenario.policy_labels[policy]
    alone = replace(scenario, policies=[scenario.policies[policy]], sweep=None)
    alone = _with_distinct_short_names(alone)
    view = ViewState(notation=notation, means_hidden=True)
    generator = np.random.default_rng(scenario.seed)
    found: dict[tuple[object, ...], Exercise] = {}
    run_numbers = itertools.count(1)
    chosen: list[Exercise] = []
    stage = 0
    while stage < len(_STAGES):
        for exercise in _tried_in(stage, run_numbers, alone, view, generator):
            progress((stage + 0.5) / len(_STAGES))
            if exercise.is_clear_cut and not _is_obvious(exercise):
                found.setdefault(_printed_numbers(exercise), exercise)
        earlier_count = len(chosen)
        chosen = selection.varied(list(found.values()), count, generator)
        is_complete = len(chosen) == count and not selection.is_one_sided(chosen)
        if is_complete and (stage >= _STAGES_FOR_EVENNESS or selection.is_even(chosen)):
            return selection.shuffled(chosen, generator)
        # Longer runs cost more, and a policy that has settled is near a tie in most of its rounds.
        gained = len(chosen) - earlier_count
        lacking = count - len(chosen)
        is_worth_repeating = 0 < lacking <= _FEW_REPEATS * gained
        if not is_worth_repeating:
            stage += 1
    raise BanditError(_shortage(list(found.values()), count, label))


def _check_suitable(scenario: Scenario, policy: int) -> None:
    if len(scenario.arms) > MAX_EXERCISE_ARMS:
        raise BanditError(
            f"An exercise by hand may have at most {MAX_EXERCISE_ARMS} arms, "
            f"and this scenario has {len(scenario.arms)}"
        )
    reasons = [_why_not(scenario, each) for each in range(len(scenario.policies))]
    if not reasons[policy]:
        return
    remedy = "choose another policy, such as a UCB"
    if "" in reasons:
        other = reasons.index("")
        remedy = f"try policy {other + 1}, {scenario.policy_labels[other]}"
    label = scenario.policy_labels[policy]
    raise BanditError(f"{label} gives no exercises: {reasons[policy]}; {remedy}")


def _why_not(scenario: Scenario, position: int) -> str:
    policy = scenario.policies[position]
    if policy.is_user_class:
        return "it is a Python class, whose rule cannot be printed"
    return policy.why_no_exercises(scenario.environment)


def _with_distinct_short_names(scenario: Scenario) -> Scenario:
    """The scenario, with its arms numbered if their names are alike once they are cut short."""
    starts = {label[: LONGEST_NAME - 1] for label in scenario.arm_labels}
    if len(starts) == len(scenario.arms):
        return scenario
    named = enumerate(zip(scenario.arms, scenario.arm_labels, strict=True), 1)
    arms = [replace(arm, name=f"({k}) {label[:LONGEST_NAME]}") for k, (arm, label) in named]
    return replace(scenario, arms=arms)


def _tried_in(
    stage: int,
    run_numbers: Iterator[int],
    scenario: Scenario,
    view: ViewState,
    generator: np.random.Generator,
) -> Iterator[Exercise]:
    """Some rounds, picked at random, of the next runs, for a stage of the search."""
    (policy,) = scenario.policies
    usual_runs, rounds_per_arm = _STAGES[stage]
    last_round = min(rounds_per_arm * len(scenario.arms), _MOST_ROUNDS_PLAYED, scenario.horizon)
    # Just after the first pulls the arms have equal bonuses, which leaves nothing to work out.
    initial_pulls = policy.initial_pulls(policy.problem(scenario.environment))
    first_round = min(2 * initial_pulls, last_round // 2) + 1
    run_count = min(max(_HORIZONS_PER_STAGE // scenario.horizon, 1), usual_runs)
    tries = _ROUNDS_TRIED_PER_RUN * usual_runs // run_count
    for number in itertools.islice(run_numbers, run_count):
        tape = Tape(scenario.environment, scenario.seed, number)
        trace = RoundByRoundEngine(policy, tape).play_opening(last_round)
        snapshot = Snapshot(Run(scenario, tape, (trace,)), Cursor(1), view)
        rounds = generator.permutation(np.arange(first_round, last_round + 1))
        for round in rounds[:tries].tolist():
            yield Exercise(snapshot, round)


def _is_obvious(exercise: Exercise) -> bool:
    """Whether the arm pulled has both the best estimate and the fewest pulls, as with equal pulls.

    Its bonus is then as large as any, so a student would have nothing to work out.
    """
    if exercise.snapshot.trace.index_style is not IndexStyle.BONUS or exercise.turns_on_bonus:
        return False
    pulls = exercise.moment.state.pulls
    return bool(pulls[exercise.answer] == pulls.min())


def _printed_numbers(exercise: Exercise) -> tuple[object, ...]:
    """Each arm's pulls and estimate as they are printed. No two variants have the same.

    They are sorted, since a table with its rows in another order is the same exercise.
    """
    moment = exercise.moment
    decimals = exercise.decimals
    rows = []
    for arm in range(len(moment.scenario.arms)):
        pulls = round_cells.pulls_text(moment, arm, decimals)
        estimate = round_cells.estimate_cell(moment, arm, decimals)
        rows.append((pulls, estimate))
    return tuple(sorted(rows))


def _shortage(found: list[Exercise], count: int, label: str) -> str:
    """The reason why the exercises that were found do not make a set."""
    on_bonus = sum(each.turns_on_bonus for each in found)
    most = min(len(found), 2 * on_bonus)
    remedy = "try closer means, noisier arms or a longer horizon"
    if not found:
        return f"This scenario gave {label} no round with all arms tried and no near tie; {remedy}"
    if on_bonus == 0:
        return (
            f"{label} pulled the arm with the best estimate in every clear round of this scenario "
            "that was tried, so no exercise would turn on a bonus; choose another policy"
        )
    if most < count:
        return (
            f"This scenario gives only {most} different exercises on {label}, not {count}, with "
            f"no near tie and half of them on the bonus; ask for fewer, or {remedy}"
        )
    return (
        f"Nearly all of {count} exercises on {label} would have the same answer; "
        f"ask for fewer, or {remedy}"
    )
