"""The bandit that a class is handed in place of its own. It pays from the run's tape.

It does not hold the true means. A class that asks for them, usually to record its own regret, gets
a decoy. Its run is then played again with another decoy, and counts only if no choice changes.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cache, partial
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.class_code import conventions
from bandit_explorer.simulation.hosted.reading.abilities import Abilities
from bandit_explorer.simulation.hosted.reading.parameter_names import Meaning
from bandit_explorer.simulation.hosted.reading.pull_arguments import place_of_the_arm
from bandit_explorer.simulation.hosted.reading.signatures import asserted_type

WHAT_IT_HAS = (
    "Its bandit is a stand-in, with n_arms, arms, and pull(arm), which gives just the reward. "
    "Ask nothing else of it, and make any other setting a parameter"
)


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


class WholeNumber(_Answer, int):
    """A count or an arm's number. A class that takes it for a list sees this name in its error."""


class _Number(_Answer, float):
    pass


class _List(_Answer, list["Arm"]):
    pass


class StandIn:
    """Makes the bandit and the arms that a class is handed, and notes what it asks of them."""

    def __init__(self, arm_count: int, horizon: int, abilities: Abilities, decoy: Decoy) -> None:
        self.arm_count = arm_count
        self.truths_read: list[str] = []  # The class has been given a decoy for these names.
        self.pull: Callable[[Any], float] = self._refuse_a_pull  # A class's own loop replaces it.
        self.pulls = 0
        self._places_of_the_arm: dict[str, int] = {}  # These methods get several arguments.
        self._horizon = horizon
        self.expected_type = asserted_type(abilities.cls)
        self._handing = abilities.handing
        self._pullers: dict[str, Callable[..., Any]] = {}  # They are kept by name.
        self._argument_names = cache(self._handing.arguments_of)
        self._means = np.linspace(*decoy.value, arm_count)
        self.arms = _List(Arm(self, arm) for arm in range(arm_count))

    @property
    def offered(self) -> dict[Meaning, Any]:
        return {Meaning.BANDIT: _Bandit(self), Meaning.ARM_LIST: list(self.arms)}

    @property
    def remark(self) -> str:
        """Sentences on which of several arguments has been taken for the arm; empty if none has."""
        return " ".join(
            f"Argument {place + 1} of {method}() is taken for the arm."
            for method, place in self._places_of_the_arm.items()
        )

    def of_the_bandit(self, name: str) -> Any:
        """The bandit's attribute of this name."""
        word = conventions.asked_for(name)
        if conventions.is_a_pull(name):
            return self._puller(name)
        if conventions.ARM_LIST.fullmatch(name) and self._handing.takes_for_a_list(name):
            return self.arms
        if conventions.ITS_ARM_COUNT.fullmatch(word) or conventions.ON_OFFER.fullmatch(word):
            return WholeNumber(self.arm_count)
        if conventions.HORIZON_LETTER.fullmatch(name) or conventions.ITS_HORIZON.fullmatch(word):
            return WholeNumber(self._horizon)
        if conventions.GYM_ACTIONS.fullmatch(word):
            return SimpleNamespace(
                n=self.arm_count, sample=lambda: random.randrange(self.arm_count)
            )
        if conventions.GYM_RESET.fullmatch(word):
            return self._reset
        if conventions.MEANS.fullmatch(word):
            means = self._noted(name, self._means.copy())
            return (lambda: means) if conventions.GETTER.fullmatch(name) else means
        if conventions.MEAN_OF_ONE.fullmatch(word):
            return self._noted(name, partial(self._of_one_arm, name, self._means))
        if conventions.REGRET_OF_ONE.fullmatch(word) and self._argument_names(name):
            gaps = self._means.max() - self._means
            return self._noted(name, partial(self._of_one_arm, name, gaps))
        if conventions.BEST_MEAN.fullmatch(word):
            return self._noted(name, _Number(self._means.max()))
        if conventions.BEST_ARM.fullmatch(word):
            return self._noted(name, WholeNumber(self._means.argmax()))
        raise AttributeError(f"its bandit has no {name}")

    def of_an_arm(self, arm: int, name: str) -> Any:
        """One arm's attribute of this name."""
        if conventions.is_a_pull(name):
            return partial(self._puller(name), self.arms[arm])
        if conventions.ITS_NUMBER.fullmatch(conventions.asked_for(name)):
            return WholeNumber(arm)
        if conventions.MEANS.fullmatch(conventions.asked_for(name)):
            return self._noted(name, _Number(self._means[arm]))
        raise AttributeError(f"its arms have no {name}")

    def _noted(self, name: str, decoy: Any) -> Any:
        if name not in self.truths_read:
            self.truths_read.append(name)
        return decoy

    def _of_one_arm(self, name: str, decoys: Floats, /, *arguments: Any, **keywords: Any) -> float:
        return float(decoys[self._arm_among(name, arguments, keywords)])

    def _pull_one(self, name: str, /, *arguments: Any, **keywords: Any) -> float:
        return self.pull(self._arm_among(name, arguments, keywords))

    def _arm_among(self, method: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        """The arm among what the class passes to a method of its bandit, as in `pull(arm, t)`."""
        values = [*arguments, *keywords.values()]
        if len(values) == 1:
            return values[0]
        sites = self._argument_names(method)
        if values and isinstance(values[0], Arm):
            # In `arms[i].pull(t)`, the arm is not among the arguments as they are written.
            sites = [("arm", *names) if len(names) < len(values) else names for names in sites]
        place = place_of_the_arm(sites, values, list(keywords))
        if place is None:
            raise Misuse(
                f"{method}() takes the arm, and perhaps the round. "
                "Write reward = bandit.pull(arm), or bandit.pull(arm, t), with those names"
            )
        if not isinstance(values[place], Arm):
            self._places_of_the_arm[method] = place
        return values[place]

    def _puller(self, name: str) -> Callable[..., Any]:
        """The method of this name that pulls an arm. It gives as many values as the class takes."""
        if name not in self._pullers:
            parts = self._handing.unpacked_as(name)
            if conventions.GYM_STEP.fullmatch(name):
                parts = conventions.GYM_PARTS.get(len(parts), parts)
            puller: Callable[..., Any] = partial(self._pull_one, name)
            if parts:
                puller = partial(self._pull_in_parts, puller, parts, _reward_in(parts, name))
            self._pullers[name] = puller
        return self._pullers[name]

    def _pull_in_parts(
        self,
        pull: Callable[..., float],
        parts: list[str],
        place_of_reward: int,
        *arguments: Any,
        **keywords: Any,
    ) -> tuple[Any, ...]:
        reward = pull(*arguments, **keywords)
        return tuple(
            reward if place == place_of_reward else self._beside_the_reward(name)
            for place, name in enumerate(parts)
        )

    def _beside_the_reward(self, name: str) -> Any:
        """A part of a pull, by the name that the class gives it. Its regret, say, gets a decoy."""
        if conventions.IS_OVER.fullmatch(name):
            return self.pulls >= self._horizon
        if conventions.OBSERVATION.fullmatch(name):
            return {} if conventions.INFO.fullmatch(name) else None
        return self._noted(name, int(self._means.argmax() == 0))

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

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self.__stand_in.expected_type or _Bandit  # `isinstance` asks for this.

    def __len__(self) -> int:
        return self.__stand_in.arm_count

    def __getitem__(self, arm: int) -> "Arm":
        return self.__stand_in.arms[arm]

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


def _reward_in(parts: list[str], pull: str) -> int:
    """Which of the names into which a class unpacks its bandit's method `pull` is the reward's."""
    named = [name for name in parts if conventions.PLAIN_REWARD.fullmatch(name)]
    if len(named) != 1:
        raise Misuse(
            f"It takes {', '.join(parts)} from {pull}(). Name one of them reward, and no other so"
        )
    return parts.index(named[0])
