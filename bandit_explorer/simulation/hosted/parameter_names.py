"""What the parameters of a class's constructor and methods stand for, to judge by their names."""

import numbers
import re
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from inspect import Parameter
from typing import Any

import numpy as np

from bandit_explorer.model.class_code.conventions import ARM_WORDS, CONTEXT


class Meaning(Enum):
    """What a run can give to a parameter. The first two are called sizes."""

    ARMS = "the number of arms"
    HORIZON = "the horizon"
    ARM = "the arm"
    REWARD = "the reward"
    ROUND = "the round"
    CONTEXT = "the round's context"
    FEATURES = "the arms' features"
    DIMENSION = "the length of the features or of the context"
    BANDIT = "a stand-in bandit, which pays this run's rewards"
    ARM_LIST = "a list of stand-in arms, which pay this run's rewards"
    NOTHING = "None, since the method never reads it"


# It holds the number of arms and the horizon; and the arms' features and the dimension, if any.
Sizes = Mapping[Meaning, Any]


def _counts_of(things: str) -> str:
    """The pattern of names such as `n_arms`, `num_bandit_arms` and `arm_count`."""
    counted = rf"(({things})s?){{1,2}}"
    return rf"(n|k|no|nb|nr|num|number|total|max)(of)?{counted}|{counted}(n|num|number|count)"


# These match a name in lower case and without its underscores.
_ROUND_WORDS = "round|step|timestep|trial|iter|iteration|play"
_ARMS = re.compile(rf"arms|actions|bandits|karmed|{_counts_of(ARM_WORDS)}|actionsize|actiondim")
_HORIZON = re.compile(rf"(time|max)?horizon(t|n|length)?|tmax|maxt|{_counts_of(_ROUND_WORDS)}")
_BARE_HORIZON = re.compile(rf"({_ROUND_WORDS})s")
_ROUND = re.compile(
    r"(current|t)?(t|time|timestep|round|step|iteration|trial)(n|no|num|number|idx|index)?"
)
_FEATURES = re.compile(r"(arm|action)?features")
_DIMENSION = re.compile(
    rf"d|n?dims?|dimensions?|(context|feature)(dim|dimension|size)|{_counts_of('feature')}"
)
_PLAIN = re.compile(r"arm|action|horizon|reward")
_TUNING = re.compile(
    r"c|eps|epsilon|ε|alpha|α|beta|β|gamma|γ|delta|δ|eta|η|sigma|σ|tau|τ|lambda|lam|lr|temp"
    r"|temperature|explor\w*|confidence|stepsize|learningrate|window\w*|prior\w*|init\w*"
    r"|seed|rng|randomstate|id|name|env|environment|bandit|counts|values|means|probs|config|params"
)
# These match one word of a name.
_REWARD = re.compile(
    r"r|rew|rwd|rewards?|payoff|payout|gain|profit|outcome|result|success|won|win|click"
    r"|value|score|feedback|obs|observation"
)
_ARM = re.compile(rf"a|i|j|k|id|idx|ind|index|act|chosen|selected|pulled|which|({ARM_WORDS})s?")
_ABOUT_AN_ARM = re.compile(r"mean|count|prob|probability|round|step|time|features?")
_NOT_GIVEN = re.compile(r"context|features?|states?|loss|cost|env|done|info|alpha|epsilon|eta|lr")


def is_required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty


def sizes_among(parameters: Sequence[Parameter]) -> dict[str, Meaning]:
    """The one parameter that is named for the number of arms, and the one for the horizon."""
    arms = [each for each in parameters if _names_the_arms(each)]
    horizon = [each for each in parameters if _names_the_horizon(each)]
    if not arms and parameters:
        first = parameters[0]
        if first.name in ("n", "N") and _may_be_a_size(first):
            arms = [first]
    sizes = {}
    for named, meaning in ((arms, Meaning.ARMS), (horizon, Meaning.HORIZON)):
        if named:
            sizes[min(named, key=doubt).name] = meaning
    return sizes


def linear_among(
    parameters: Sequence[Parameter], offered: Collection[Meaning]
) -> dict[str, Meaning]:
    """The parameters that are named for the features or their number, if a run has those."""
    meanings = {}
    for each in parameters:
        if _FEATURES.fullmatch(_squeezed(each)):
            meanings[each.name] = Meaning.FEATURES
        elif _DIMENSION.fullmatch(_squeezed(each)) and not isinstance(each.default, float):
            meanings[each.name] = Meaning.DIMENSION
    return {name: meaning for name, meaning in meanings.items() if meaning in offered}


def size_named(word: str) -> Meaning | None:
    """The size that a bandit has under a name, which is in lower case and has no underscore."""
    if word in ("k", "n", "size") or _ARMS.fullmatch(word):
        return Meaning.ARMS
    return Meaning.HORIZON if _HORIZON.fullmatch(word) else None


def may_count_rounds(parameter: Parameter) -> bool:
    """Whether a parameter of a method that plays a whole run is named for its rounds."""
    return _names_the_horizon(parameter) or bool(_BARE_HORIZON.fullmatch(_squeezed(parameter)))


def names_the_context(parameter: Parameter) -> bool:
    return bool(CONTEXT.fullmatch(parameter.name))


def is_tuning(parameter: Parameter) -> bool:
    """Whether its name says that it is something other than the number of arms."""
    return bool(_TUNING.fullmatch(_squeezed(parameter)))


def says_nothing(parameter: Parameter) -> bool:
    """Whether the name of a parameter of `update` leaves open what it is for."""
    is_something_else = any(map(_NOT_GIVEN.fullmatch, _words(parameter)))
    return part_of_a_pull(parameter) is None and not is_something_else


def doubt(parameter: Parameter) -> tuple[bool, bool]:
    """A sort key that puts first the likeliest of several parameters that are named for one thing.

    A plain word beats a short form, and then a required parameter beats an optional one. In
    `(n_arms, k=2)`, k is something else.
    """
    return not _PLAIN.search(parameter.name.lower()), not is_required(parameter)


def names_the_round(parameter: Parameter) -> bool:
    """Whether a parameter is for the number of the present round."""
    if not _ROUND.fullmatch(_squeezed(parameter)) or parameter.name == "T":
        return False
    if is_required(parameter):
        return True
    # With `t=None`, the class counts for itself; and `step=1` is more likely to be a step size.
    return isinstance(parameter.default, int) and parameter.name != "step"


def part_of_a_pull(parameter: Parameter) -> Meaning | None:
    """Which of the arm and the reward a parameter of `update` is named for, if either."""
    words = _words(parameter)
    if parameter.name == "K" or words[0] in ("n", "num", "nb", "max", "min"):
        return None
    if _ROUND.fullmatch(_squeezed(parameter)):  # `step_index` is no arm.
        return None
    if any(map(_REWARD.fullmatch, words)):
        return Meaning.REWARD
    # `a_t` and `arm_number` are arms, but `arm_count` is not.
    if any(map(_ARM.fullmatch, words)) and not any(map(_ABOUT_AN_ARM.fullmatch, words)):
        return Meaning.ARM
    return None


def _names_the_arms(parameter: Parameter) -> bool:
    if parameter.name in ("k", "K"):
        return _may_be_a_size(parameter)
    return bool(_ARMS.fullmatch(_squeezed(parameter)))


def _names_the_horizon(parameter: Parameter) -> bool:
    if parameter.name == "T":
        return _may_be_a_size(parameter)
    if _BARE_HORIZON.fullmatch(_squeezed(parameter)):  # `rounds=10` may be those of exploration.
        return is_required(parameter)
    return bool(_HORIZON.fullmatch(_squeezed(parameter)))


def _may_be_a_size(parameter: Parameter) -> bool:
    """A single letter proves little: `T=0.1` is a temperature, and `k=1.5` a weight."""
    default = parameter.default
    if not isinstance(default, numbers.Real):
        return True
    return default != 1 and float(default) == np.floor(float(default))


def _squeezed(parameter: Parameter) -> str:
    """The name in lower case, without its underscores."""
    return parameter.name.lower().replace("_", "")


def _words(parameter: Parameter) -> list[str]:
    """The words of a name in snake case or camel case. A name such as `_` is its own word."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", parameter.name)
    return [word for word in spaced.lower().split("_") if word] or [parameter.name]
