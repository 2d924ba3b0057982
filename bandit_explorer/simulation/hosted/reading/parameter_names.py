"""What the parameters of a class's constructor and methods stand for, to judge by their names."""

import numbers
import re
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from inspect import Parameter
from typing import Any

from bandit_explorer.model.class_code import conventions


class Meaning(Enum):
    """What a run can give to a parameter. The first two are called sizes."""

    ARMS = "the number of arms"
    HORIZON = "the horizon"
    ARM = "the arm"
    REWARD = "the reward"
    LOSS = "the loss, which is 1 minus the reward"
    ROUND = "the round"
    CONTEXT = "the round's context"
    FEATURES = "the arms' features"
    DIMENSION = "the length of the features or of the context"
    BANDIT = "a stand-in bandit, which pays this run's rewards"
    ARM_LIST = "a list of stand-in arms, which pay this run's rewards"
    ARM_NUMBERS = "a list of the arms' numbers"
    TABLE = "a table of this run's rewards, in which each cell that it reads is a pull"
    RECORD = "the pull as one record"
    GENERATOR = "a numpy generator, seeded from the run"
    GIVEN = "the user's argument"
    NOTHING = "None, since the method never reads it"


Meanings = dict[str, Meaning]  # by a parameter's name
# It holds what stays the same all through a run: the sizes, any features, and the stand-ins.
Sizes = Mapping[Meaning, Any]


def is_required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty


def sizes_among(parameters: Sequence[Parameter]) -> Meanings:
    """The one parameter that is named for the number of arms, and the one for the horizon."""
    arms = list(filter(_names_the_arms, parameters))
    if not arms:
        arms = [each for each in parameters[:1] if is_a_size_letter(each) and _may_be_a_size(each)]
    horizon = list(filter(_names_the_horizon, parameters))
    sizes = {}
    for named, meaning in ((arms, Meaning.ARMS), (horizon, Meaning.HORIZON)):
        if named:
            sizes[min(named, key=doubt).name] = meaning
    return sizes


def linear_among(parameters: Sequence[Parameter], offered: Collection[Meaning]) -> Meanings:
    """The parameters that are named for the features or their number, if a run has those."""
    meanings = {}
    for each in parameters:
        if _is(conventions.FEATURES, each):
            meanings[each.name] = Meaning.FEATURES
        elif _is(conventions.DIMENSION, each) and not isinstance(each.default, float):
            meanings[each.name] = Meaning.DIMENSION
    return {name: meaning for name, meaning in meanings.items() if meaning in offered}


def may_count_rounds(parameter: Parameter) -> bool:
    """Whether a parameter of a class that plays a whole run is named for its rounds."""
    return _names_the_horizon(parameter) or _is(conventions.ROUNDS, parameter)


def plainly_names_the_horizon(parameter: Parameter) -> bool:
    is_the_letter = _is_exactly(conventions.HORIZON_LETTER, parameter)
    return is_the_letter or _is(conventions.PLAIN_HORIZON, parameter)


def is_a_size_letter(parameter: Parameter) -> bool:
    """Whether it is an n, which may count the arms, the rounds or anything else."""
    return _is_exactly(conventions.SIZE_LETTER, parameter)


def names_a_loss(parameter: Parameter) -> bool:
    return _has(conventions.LOSS_WORD, parameter)


def generators_among(parameters: Sequence[Parameter]) -> Meanings:
    """The parameters that must be given a generator of random numbers."""
    named = [each for each in parameters if is_required(each) and _is(conventions.GENERATOR, each)]
    return {each.name: Meaning.GENERATOR for each in named}


def may_count_the_arms(parameter: Parameter) -> bool:
    """Whether it is a count such as `num_strategies=3`, but of no rounds or runs."""
    others = may_count_rounds(parameter) or conventions.RUNS.fullmatch(parameter.name)
    is_short = _is_exactly(conventions.SHORT_COUNT, parameter)
    is_a_count = is_short or _is(conventions.A_COUNT, parameter)
    return is_a_count and _may_be_a_size(parameter) and not others


def is_tuning(parameter: Parameter) -> bool:
    """Whether its name says that it is something other than the number of arms."""
    return _is(conventions.TUNING, parameter) or may_be_the_true_means(parameter)


def may_be_the_true_means(parameter: Parameter) -> bool:
    return _is(conventions.TRUE_MEANS, parameter)


def says_nothing(parameter: Parameter) -> bool:
    """Whether the name of a parameter of `update` leaves open what it is for."""
    return not (part_of_a_pull(parameter) or _has(conventions.NOT_GIVEN_WORD, parameter))


def doubt(parameter: Parameter) -> tuple[bool, bool]:
    """A sort key that puts first the likeliest of several parameters that are named for one thing.

    A plain word beats a short form, and then a required parameter beats an optional one. In
    `(n_arms, k=2)`, k is something else.
    """
    return not _is(conventions.PLAIN, parameter), not is_required(parameter)


def names_the_round(parameter: Parameter) -> bool:
    """Whether a parameter is for the number of the present round."""
    if not conventions.names_the_round(parameter.name):
        return False
    if is_required(parameter):
        return True
    # With `t=None`, the class counts for itself; and `step=1` is more likely to be a step size.
    return isinstance(parameter.default, int) and not _is_exactly(conventions.STEP_SIZE, parameter)


def part_of_a_pull(parameter: Parameter) -> Meaning | None:
    """Which of the arm and the reward a parameter of `update` is named for, if either."""
    if _is_exactly(conventions.NOT_THE_ARM, parameter):
        return None
    is_a_count = conventions.COUNTING_WORD.fullmatch(_words(parameter)[0])
    if is_a_count or _is(conventions.THIS_ROUND, parameter):  # `step_index` is no arm.
        return None
    if _has(conventions.REWARD_WORD, parameter) or names_a_loss(parameter):
        return Meaning.REWARD
    # `a_t` and `arm_number` are arms, but `arm_count` is not.
    if _has(conventions.ARM_WORD, parameter) and not _has(conventions.ABOUT_AN_ARM_WORD, parameter):
        return Meaning.ARM
    return None


def _names_the_arms(parameter: Parameter) -> bool:
    if _is_exactly(conventions.ARMS_LETTER, parameter):
        return _may_be_a_size(parameter)
    return _is(conventions.ARM_COUNT, parameter)


def _names_the_horizon(parameter: Parameter) -> bool:
    if _is_exactly(conventions.HORIZON_LETTER, parameter):
        return _may_be_a_size(parameter)
    if _is(conventions.ROUNDS, parameter):  # `rounds=10` may be those of exploration.
        return is_required(parameter)
    return _is(conventions.HORIZON, parameter)


def _may_be_a_size(parameter: Parameter) -> bool:
    """A single letter proves little: `T=0.1` is a temperature, and `k=1.5` a weight."""
    default = parameter.default
    if not isinstance(default, numbers.Real):
        return True
    return default != 1 and (float(default).is_integer() or default == float("inf"))


def _is(convention: re.Pattern[str], parameter: Parameter) -> bool:
    return bool(convention.fullmatch(conventions.squeezed(parameter.name)))


def _is_exactly(convention: re.Pattern[str], parameter: Parameter) -> bool:
    return bool(convention.fullmatch(parameter.name))


def _has(word: re.Pattern[str], parameter: Parameter) -> bool:
    return any(map(word.fullmatch, _words(parameter)))


def _words(parameter: Parameter) -> list[str]:
    """The words of a name in snake case or camel case. A name such as `_` is its own word."""
    return re.findall(r"[^_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", parameter.name)) or ["_"]
