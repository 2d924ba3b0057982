"""Choosing a set among the exercises that were found, so that its answers cannot be guessed."""

import itertools
import math
from collections import Counter

import numpy as np

from bandit_explorer.io.exports.exercise import Exercise

# Not every answer turns on the bonus, or a student could rule out the best estimate.
_SHARE_ON_THE_BONUS = 0.6
_MOST_SHARE_OF_ONE_ANSWER = 0.75
_FEW_ARMS = 4
_SHUFFLES = 20


def varied(found: list[Exercise], count: int, generator: np.random.Generator) -> list[Exercise]:
    """Up to `count` exercises, spread over the answers and then over the runs.

    There are fewer if that many cannot be had with at least half of them on the bonus.
    """
    found = [found[position] for position in generator.permutation(len(found))]
    on_bonus = [each for each in found if each.turns_on_bonus]
    plain = [each for each in found if not each.turns_on_bonus]
    wanted_on_bonus = max(round(_SHARE_ON_THE_BONUS * count), math.ceil(count / 2))
    plain_count = min(count - min(wanted_on_bonus, len(on_bonus)), len(on_bonus), len(plain))
    answers: Counter[int] = Counter()
    runs: Counter[int] = Counter()
    chosen = []
    # The group with fewer different answers goes first, so that the other can make up for it.
    groups = [(plain, plain_count), (on_bonus, count - plain_count)]
    groups.sort(key=lambda group: len({each.answer for each in group[0]}))
    for left, wanted in groups:
        for _ in range(min(wanted, len(left))):
            uses = [(answers[each.answer], runs[each.snapshot.run.number]) for each in left]
            least_used = left.pop(uses.index(min(uses)))
            answers[least_used.answer] += 1
            runs[least_used.snapshot.run.number] += 1
            chosen.append(least_used)
    return chosen


def _commonest_count(chosen: list[Exercise]) -> int:
    """How many of the exercises have the commonest answer."""
    return max(Counter(each.answer for each in chosen).values())


def is_even(chosen: list[Exercise]) -> bool:
    """Whether the set is as mixed as it need be.

    No answer is commoner than its even share among the arms, or among a few of many. Unless there
    is only one exercise, some answer is the arm with the best estimate.
    """
    if len(chosen) > 1 and all(each.turns_on_bonus for each in chosen):
        return False
    arm_count = min(len(chosen[0].snapshot.scenario.arms), _FEW_ARMS)
    return _commonest_count(chosen) <= math.ceil(len(chosen) / arm_count)


def is_one_sided(chosen: list[Exercise]) -> bool:
    """Whether a student would do well by giving one answer throughout."""
    return _commonest_count(chosen) > max(_MOST_SHARE_OF_ONE_ANSWER * len(chosen), 1)


def shuffled(chosen: list[Exercise], generator: np.random.Generator) -> list[Exercise]:
    """The exercises in a random order, and if possible in one whose answers show no pattern."""
    for _ in range(_SHUFFLES):
        chosen = [chosen[position] for position in generator.permutation(len(chosen))]
        if not _has_pattern([each.answer for each in chosen]):
            break
    return chosen


def _has_pattern(answers: list[int]) -> bool:
    """Whether the answers only rise, only fall, come in blocks, or go round in a cycle."""
    if answers in (sorted(answers), sorted(answers, reverse=True)):
        return True
    block_count = len(list(itertools.groupby(answers)))
    if block_count == len(set(answers)) and block_count < len(answers):
        return True
    periods = range(1, len(answers) - 1)
    return any(answers[period:] == answers[:-period] for period in periods)
