"""Calling a class's methods in each round, with their parameters matched by name."""

from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter
from typing import Any

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.simulation.hosted.bytecode import code_of, ignores, returns_as_it_is
from bandit_explorer.simulation.hosted.parameter_names import (
    Meaning,
    Sizes,
    doubt,
    is_required,
    linear_among,
    names_the_context,
    names_the_round,
    part_of_a_pull,
    says_nothing,
    sizes_among,
)
from bandit_explorer.simulation.hosted.signatures import (
    all_parameters,
    call_by_name,
    named_parameters,
)

Meanings = dict[str, Meaning]  # by a parameter's name
_PULL = [Meaning.ARM, Meaning.REWARD]


class Methods:
    """Turns an object's methods into functions that take just what the loop has."""

    def __init__(
        self,
        title: str,
        sizes: Sizes,
        round: Callable[[], int],
        context: Callable[[int], Floats] | None = None,
        first_round: int = 1,
    ) -> None:
        """Set up the calls of one run.

        Args:
            title: The name of the class in messages.
            sizes: What the run can tell of its arms.
            round: A function that gives the round being played.
            context: A function that gives a round's context, if the scenario has one.
            first_round: The number by which the class knows round 1.
        """
        self._first_round = first_round
        self._context = context
        self._title = title
        self._sizes = sizes
        self._round = round

    def without_arguments(self, name: str, method: Callable[..., Any]) -> Callable[[], Any]:
        """A method such as `choose` or `indices`, as a function that takes no arguments."""
        parameters = named_parameters(method)
        meanings = _circumstances(parameters) | self._linear_meanings(parameters)
        meanings |= _unread(method, parameters, meanings)
        if unknown := _unfilled(parameters, meanings):
            self._refuse_absent_context(name, unknown)
            raise BanditError(
                f"{self._title}.{name}() needs {unknown[0].name}, which a run cannot give it. "
                f"Write it as {name}(self), or as {name}(self, t) for the round"
            )
        if not meanings:
            return method
        return lambda: call_by_name(method, parameters, self._values(meanings, {}))

    def with_arm_and_reward(
        self, name: str, method: Callable[..., Any]
    ) -> Callable[[Any, Any], Any]:
        """The method that learns, as a function that takes the arm and the reward."""
        parameters = named_parameters(method)
        if not parameters and all_parameters(method):  # It takes `*args`.
            return method
        meanings = self._linear_meanings(parameters)
        meanings |= _meanings_for_update([each for each in parameters if each.name not in meanings])
        if Meaning.REWARD not in meanings.values():  # In `update(arm, x)`, x is the reward.
            meanings = _meanings_for_update(parameters)
        meanings |= _unread(method, parameters, meanings)
        remedy = f"Write it as {name}(self, arm, reward)"
        if unknown := _unfilled(parameters, meanings):
            self._refuse_absent_context(name, unknown)
            problem = f"needs {unknown[0].name}, which a run cannot give it"
            raise BanditError(f"{self._title}.{name}() {problem}. {remedy}")
        if Meaning.REWARD not in meanings.values():
            raise BanditError(f"{self._title}.{name}() has no parameter for the reward. {remedy}")
        positional = [each for each in parameters if each.kind is not each.KEYWORD_ONLY]
        by_position = [meanings.get(each.name) for each in positional]
        if len(meanings) == len(_PULL) and by_position[: len(_PULL)] == _PULL:
            return method  # It already has the usual form, so no round pays for a wrapper.

        def tell(arm: int | None, reward: float | None) -> Any:
            pull = {Meaning.ARM: arm, Meaning.REWARD: reward}
            return call_by_name(method, parameters, self._values(meanings, pull))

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

    def _linear_meanings(self, parameters: Sequence[Parameter]) -> Meanings:
        """The parameters that are for the context or the arms' features, if the run has them."""
        meanings = linear_among(parameters, offered=self._sizes.keys() & {Meaning.FEATURES})
        for_context = sorted(filter(names_the_context, parameters), key=lambda each: len(each.name))
        if self._context and for_context:  # Of `x` and `context`, the longer name is the plainer.
            meanings[for_context[-1].name] = Meaning.CONTEXT
        return meanings

    def _refuse_absent_context(self, name: str, unfilled: Sequence[Parameter]) -> None:
        if any(each.name == "context" for each in unfilled):
            raise BanditError(
                f"{self._title}.{name}() needs context, but this scenario has none. "
                "Give it one, or write context=None"
            )

    def _values(self, meanings: Meanings, pull: Mapping[Meaning, Any]) -> dict[str, Any]:
        round = self._round() - 1 + self._first_round
        known = {**self._sizes, Meaning.ROUND: round, Meaning.NOTHING: None, **pull}
        if self._context and Meaning.CONTEXT in meanings.values():
            known[Meaning.CONTEXT] = self._context(self._round())
        return {name: known[meaning] for name, meaning in meanings.items()}


def first_round_of(choose: Any) -> int:
    """The number from which a class counts rounds. It is 0 if it may give the round as the arm."""
    if code_of(choose) is None:
        return 1
    rounds = filter(names_the_round, named_parameters(choose))
    return 0 if any(returns_as_it_is(choose, each.name) for each in rounds) else 1


def can_be_called(parameters: Sequence[Parameter], *, with_a_pull: bool) -> bool:
    """Whether some run could fill a method's parameters, with or without an arm and a reward."""
    others = [each for each in parameters if not names_the_context(each)]
    if with_a_pull:
        return not _unfilled(others, _meanings_for_update(others))
    return not _unfilled(others, _circumstances(others))


def reward_parameter(parameters: Sequence[Parameter]) -> Parameter | None:
    """The parameter that would get the reward, if the method were told a pull."""
    meanings = _meanings_for_update(parameters)
    return next((each for each in parameters if meanings.get(each.name) is Meaning.REWARD), None)


def guesses(method: object, parameters: Sequence[Parameter], *, learns: bool) -> Meanings:
    """Those meanings of a method's parameters that their names do not settle."""
    parameters = [each for each in parameters if each.name != "context"]
    meanings = _meanings_for_update(parameters) if learns else _circumstances(parameters)
    unsure = {
        each.name: meanings[each.name]
        for each in parameters
        if meanings.get(each.name) in _PULL and says_nothing(each)
    }
    # A class may count its rounds from 0.
    rounds = {name: meaning for name, meaning in meanings.items() if meaning is Meaning.ROUND}
    others = [each for each in parameters if not names_the_context(each)]
    return unsure | rounds | _unread(method, others, meanings)


def _unread(method: object, parameters: Sequence[Parameter], meanings: Meanings) -> Meanings:
    """The parameters, such as a `state`, that need a value but are never read."""
    unfilled = _unfilled(parameters, meanings)
    return {each.name: Meaning.NOTHING for each in unfilled if ignores(method, each.name)}


def _circumstances(parameters: Sequence[Parameter]) -> Meanings:
    """The parameters that are for the round, the number of arms or the horizon."""
    required = [each for each in parameters if is_required(each) and each.name not in ("n", "N")]
    rounds = [each.name for each in parameters if names_the_round(each)]
    meanings = sizes_among(required)
    if rounds:
        meanings[rounds[0]] = Meaning.ROUND
    return meanings


def _meanings_for_update(parameters: Sequence[Parameter]) -> Meanings:
    """What each parameter of `update` is for. Of two with like names, the likelier one wins."""
    meanings: Meanings = {}
    for each in sorted(parameters, key=lambda each: (not is_required(each), doubt(each))):
        meaning = part_of_a_pull(each)
        if meaning and meaning not in meanings.values():
            meanings[each.name] = meaning
    meanings |= _circumstances([each for each in parameters if each.name not in meanings])
    # Names that say nothing take what is left, in the order of `update(arm, reward)`.
    left = [meaning for meaning in _PULL if meaning not in meanings.values()]
    unnamed = [each.name for each in _unfilled(parameters, meanings) if says_nothing(each)]
    if len(unnamed) == len(left):
        meanings |= dict(zip(unnamed, left, strict=True))
    elif len(unnamed) == 1 and Meaning.REWARD in left:
        meanings[unnamed[0]] = Meaning.REWARD
    return meanings


def _unfilled(parameters: Sequence[Parameter], meanings: Meanings) -> list[Parameter]:
    """The parameters that need a value and have no meaning."""
    return [each for each in parameters if is_required(each) and each.name not in meanings]
