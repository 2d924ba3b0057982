"""The bandit that a class is handed in place of its own. It pays from the run's tape.

It does not hold the true means. A class that asks for them, usually to record its own regret, gets
a decoy. Its run is then played again with another decoy, and counts only if no choice changes.
"""

import random
import re
from collections.abc import Callable
from enum import Enum
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from bandit_explorer.model.class_code import conventions
from bandit_explorer.simulation.hosted.handing import Handing
from bandit_explorer.simulation.hosted.parameter_names import Meaning, size_named

WHAT_IT_HAS = (
    "Its bandit is a stand-in, with n_arms, arms, and pull(arm), which gives just the reward. "
    "Ask nothing else of it, and make any other setting a parameter"
)

# These match a name in lower case, without its underscores and any "get" before it.
_MEAN = (
    r"(true|real|actual|expected|arm|action|reward|success|win){0,2}"
    r"(mean|mu|p|proba?|probabilit(y|ie)|q|qstar|qtrue|theta|value|rate)|(true|expected|mean)reward"
)
_BEST = "best|optimal|opt|max"
_MEANS = re.compile(rf"({_MEAN})s?")
_BEST_MEAN = re.compile(rf"({_BEST})({_MEAN}|reward)|mustar")
_BEST_ARM = re.compile(rf"({_BEST})({conventions.ARM_WORDS})?(index|idx)?")


class Decoy(Enum):
    """The first and the last of some made-up means. The two differ in order, level and gaps."""

    FIRST = 0.05, 0.95
    SECOND = 0.41, 0.4


class Misuse(BaseException):
    """A class has used its bandit in a way that makes no run. Its `except Exception` misses it."""


class _Answer:
    """A value that a class may also call, since one writes `env.k` and another `env.k()`."""

    def __call__(self) -> Self:
        return self


class _Count(_Answer, int):
    pass


class _Number(_Answer, float):
    pass


class StandIn:
    """Makes the bandit and the arms that a class is handed, and notes what it asks of them."""

    def __init__(self, arm_count: int, horizon: int, handing: Handing, decoy: Decoy) -> None:
        self.arm_count = arm_count
        self.truths_read: list[str] = []  # The class has been given a decoy for these names.
        self.pull: Callable[[Any], float] = self._refuse_a_pull  # A class's own loop replaces it.
        self.pulls = 0
        self._horizon = horizon
        self._handing = handing
        self._step_length = handing.step_length
        self._means = np.linspace(*decoy.value, arm_count)
        self._arms = [Arm(self, arm) for arm in range(arm_count)]

    @property
    def offered(self) -> dict[Meaning, Any]:
        return {Meaning.BANDIT: _Bandit(self), Meaning.ARM_LIST: list(self._arms)}

    def of_the_bandit(self, name: str) -> Any:
        """The bandit's attribute of this name."""
        word = _plain(name)
        if conventions.PULLING.fullmatch(name):
            return self._step if name == "step" and self._step_length else self._pull_one
        if conventions.ARM_LIST.fullmatch(name) and self._handing.takes_for_a_list(name):
            return self._arms
        if size := size_named(word):
            return _Count(self.arm_count if size is Meaning.ARMS else self._horizon)
        if word == "actionspace":
            return SimpleNamespace(
                n=self.arm_count, sample=lambda: random.randrange(self.arm_count)
            )
        if word == "reset":
            return self._reset
        if _MEANS.fullmatch(word):
            means = self._noted(name, self._means.copy())
            return (lambda: means) if name.startswith("get") else means
        if _BEST_MEAN.fullmatch(word):
            return self._noted(name, _Number(self._means.max()))
        if _BEST_ARM.fullmatch(word):
            return self._noted(name, _Count(self._means.argmax()))
        raise AttributeError(f"its bandit has no {name}")

    def of_an_arm(self, arm: int, name: str) -> Any:
        """One arm's attribute of this name."""
        if conventions.PULLING.fullmatch(name):
            return lambda: self.pull(arm)
        if _MEANS.fullmatch(_plain(name)):
            return self._noted(name, _Number(self._means[arm]))
        raise AttributeError(f"its arms have no {name}")

    def _noted(self, name: str, decoy: Any) -> Any:
        if name not in self.truths_read:
            self.truths_read.append(name)
        return decoy

    def _pull_one(self, *arguments: Any, **keywords: Any) -> float:
        given = [*arguments, *keywords.values()]
        if len(given) != 1:
            raise Misuse("Its bandit is pulled with the arm alone. Write reward = bandit.pull(arm)")
        return self.pull(given[0])

    def _step(self, action: Any) -> tuple[Any, ...]:
        """A pull in Gym's form: no observation, the reward, and whether the run is over."""
        reward = self.pull(action)
        is_over = self.pulls >= self._horizon
        flags = [is_over] * (self._step_length - 3)
        return None, reward, *flags, {}

    def _reset(self, *arguments: Any, **keywords: Any) -> tuple[None, dict[str, Any]]:
        if 0 < self.pulls < self._horizon:
            raise Misuse("It resets its bandit in the middle of a run. Let it play one run only")
        return None, {}

    def _refuse_a_pull(self, arm: Any) -> float:
        raise Misuse(
            "It pulls its bandit, but is also told rewards by the app. Take that pull out, "
            "or write one method step(self) that chooses, pulls and learns"
        )


class _Bandit:
    """What the class holds as its bandit."""

    def __init__(self, stand_in: StandIn) -> None:
        self.__stand_in = stand_in

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # numpy and `copy` ask for these, to learn what an object is.
            raise AttributeError(name)
        return self.__stand_in.of_the_bandit(name)

    def __len__(self) -> int:
        return self.__stand_in.arm_count

    def __copy__(self) -> Self:
        return self  # The pulls of a copy count too.

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return "<bandit>"


class Arm:
    """One arm of the class's bandit. It also serves as that arm's number."""

    def __init__(self, stand_in: StandIn, number: int) -> None:
        self.__stand_in = stand_in
        self.__number = number

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__stand_in.of_an_arm(self.__number, name)

    def __index__(self) -> int:
        return self.__number

    def __float__(self) -> float:
        return float(self.mean)  # The class takes the list of arms for one of their means.

    def __hash__(self) -> int:
        return self.__number

    def __eq__(self, other: object) -> bool:
        return other == self.__number

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<arm {self.__number}>"


def _plain(name: str) -> str:
    return name.lower().replace("_", "").removeprefix("get")
