"""Calling a class's methods in each round, with their parameters matched by name."""

from collections.abc import Callable, Mapping
from typing import Any

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.class_code.arguments import ROUND_SHIFTS
from bandit_explorer.simulation.hosted.reading.abilities import Abilities
from bandit_explorer.simulation.hosted.reading.parameter_names import Meaning, Meanings, Sizes
from bandit_explorer.simulation.hosted.reading.round_calls import PULL, RoundCall
from bandit_explorer.simulation.hosted.reading.signatures import (
    all_parameters,
    call_by_name,
    named_parameters,
)
from bandit_explorer.simulation.hosted.schedules import arguments_for


class Methods:
    """Turns an object's methods into functions that take just what the loop has."""

    def __init__(
        self,
        abilities: Abilities,
        sizes: Sizes,
        round: Callable[[], int],
        context: Callable[[int], Floats] | None,
        first_round: int,
    ) -> None:
        """Set up the calls of one run.

        Args:
            abilities: What is known of the class.
            sizes: What the run can tell of its arms.
            round: A function that gives the round being played.
            context: A function that gives a round's context, if the scenario has one.
            first_round: The number by which the class knows round 1.
        """
        self._title = abilities.policy.own_title
        self._handing = abilities.handing
        self._sizes = sizes
        self._given = arguments_for(abilities, sizes)
        self._round = round
        self._context = context
        self._first_round = first_round
        self._offered = [*sizes, Meaning.CONTEXT] if context else [*sizes]

    def without_arguments(self, name: str, method: Callable[..., Any]) -> Callable[[], Any]:
        """A method such as `choose` or `indices`, as a function that takes no arguments."""
        parameters = named_parameters(method)
        call = RoundCall(method, parameters, self._handing, self._offered, learns=False)
        remedy = f"Write it as {name}(self), or as {name}(self, t) for the round"
        self._refuse_unfilled(name, call, remedy)
        if not call.meanings:
            return method
        return lambda: call_by_name(method, parameters, self._values(call.meanings, {}))

    def with_arm_and_reward(
        self, name: str, method: Callable[..., Any]
    ) -> Callable[[Any, Any], Any]:
        """The method that learns, as a function that takes the arm and the reward."""
        parameters = named_parameters(method)
        if not parameters and all_parameters(method):  # It takes `*args`.
            return method
        call = RoundCall(method, parameters, self._handing, self._offered, learns=True)
        remedy = f"Write it as {name}(self, arm, reward)"
        self._refuse_unfilled(name, call, remedy)
        if not call.reward:
            raise BanditError(f"{self._title}.{name}() has no parameter for the reward. {remedy}")
        positional = [each for each in parameters if each.kind is not each.KEYWORD_ONLY]
        by_position = [call.meanings.get(each.name) for each in positional]
        if len(call.meanings) == len(PULL) and by_position[: len(PULL)] == PULL:
            return method  # It already has the usual form, so no round pays for a wrapper.

        def tell(arm: int | None, reward: float | None) -> Any:
            loss = None if reward is None else 1 - reward
            pull = {Meaning.ARM: arm, Meaning.REWARD: reward, Meaning.LOSS: loss}
            if call.record:
                pull[Meaning.RECORD] = call.record.of(pull)
            return call_by_name(method, parameters, self._values(call.meanings, pull))

        return tell

    def in_one_step(
        self, name: str, method: Callable[..., Any]
    ) -> tuple[Callable[[], Any], Callable[[int, float], None]]:
        """A method that learns and chooses, as a function that chooses and one that is told.

        It gets the last round's arm and reward, which in round 1 are None.
        """
        step = self.with_arm_and_reward(name, method)
        last_pull: list[float | None] = [None, None]

        def tell(arm: int, reward: float) -> None:
            last_pull[:] = arm, reward

        return lambda: step(*last_pull), tell

    def _refuse_unfilled(self, name: str, call: RoundCall, remedy: str) -> None:
        unfilled = [each.name for each in call.unfilled]
        lead = f"{self._title}.{name}() needs"
        if "context" in unfilled:
            raise BanditError(
                f"{lead} context, but this scenario has none. Give it one, or write context=None"
            )
        if unfilled:
            raise BanditError(
                f"{lead} {unfilled[0]}, which a run cannot give it. {remedy}. Or give it as an "
                'argument, in which "t" stands for the round, and "t-1" for the pulls so far'
            )

    def _values(self, meanings: Meanings, pull: Mapping[Meaning, Any]) -> dict[str, Any]:
        round = self._round() - 1 + self._first_round
        known = {**self._sizes, Meaning.ROUND: round, Meaning.NOTHING: None, **pull}
        if self._context and Meaning.CONTEXT in meanings.values():
            known[Meaning.CONTEXT] = self._context(self._round())
        if Meaning.ARM_NUMBERS in meanings.values():  # The class may shuffle its list.
            known[Meaning.ARM_NUMBERS] = list(range(self._sizes[Meaning.ARMS]))
        if Meaning.ARM_LIST in meanings.values():
            known[Meaning.ARM_LIST] = list(self._sizes[Meaning.ARM_LIST])
        return {
            name: self._argument(name) if meaning is Meaning.GIVEN else known[meaning]
            for name, meaning in meanings.items()
        }

    def _argument(self, name: str) -> Any:
        """The user's argument for a parameter, in the present round."""
        value = self._given[name]
        if isinstance(value, str) and value in ROUND_SHIFTS:
            return self._round() - ROUND_SHIFTS[value]
        return value
