"""What the parameters stand for, of the calls that start a run.

Those are the constructor, any set-up method, and any method in which the class pulls its bandit.
"""

from collections.abc import Collection, Iterator, Sequence
from inspect import Parameter
from typing import NamedTuple

from bandit_explorer.model.class_code import conventions
from bandit_explorer.model.class_code.arguments import ARMS, HORIZON
from bandit_explorer.simulation.hosted.reading.abilities import Abilities
from bandit_explorer.simulation.hosted.reading.parameter_names import (
    Meaning,
    Meanings,
    generators_among,
    is_a_size_letter,
    is_required,
    is_tuning,
    linear_among,
    may_count_rounds,
    may_count_the_arms,
    names_the_round,
    sizes_among,
)
from bandit_explorer.simulation.hosted.reading.roles import Roles

TELLING_THE_ARMS = (
    Meaning.ARMS,
    Meaning.BANDIT,
    Meaning.ARM_LIST,
    Meaning.ARM_NUMBERS,
    Meaning.FEATURES,
    Meaning.TABLE,
)


class Call(NamedTuple):
    """The parameters of one call, and the meanings of those that the run fills."""

    parameters: Sequence[Parameter]
    meanings: Meanings


class StartingCalls:
    """The three calls of one class. One that it does not have is empty.

    Its `guesses` are the meanings that the names of their parameters do not settle.
    """

    def __init__(self, abilities: Abilities, roles: Roles, offered: Collection[Meaning]) -> None:
        """Read a class. It is `offered` the features and their number if the scenario has them."""
        self._able = abilities
        self._roles = roles
        self._offered = offered
        self._given = abilities.policy.arguments
        self.guesses: Meanings = {}
        self.constructor = self._call("__init__", abilities.constructor)
        self.setup = Call([], {})
        self.playing = Call([], {})
        if roles.setup:
            self.setup = self._call(roles.setup, abilities.parameters(roles.setup))
        if roles.pulls_itself:
            self.playing = self._call(roles.choose, abilities.parameters(roles.choose))
            self._find_the_rounds_of_play()
        self._find_the_arms_by_position()

    def __iter__(self) -> Iterator[Call]:
        return iter((self.constructor, self.setup, self.playing))

    @property
    def _tell_the_arms(self) -> bool:
        """Whether the class learns from these calls how many arms there are."""
        told = {meaning for call in self for meaning in call.meanings.values()}
        return ARMS in self._given.values() or not told.isdisjoint(TELLING_THE_ARMS)

    def _call(self, method: str, parameters: Sequence[Parameter]) -> Call:
        call = Call(parameters, sizes_among(parameters) | linear_among(parameters, self._offered))
        # A parameter with a default gets a stand-in only to be pulled.
        wanting = [each for each in parameters if is_required(each) or self._roles.pulls_itself]
        handed = self._able.handing.among(wanting, method) | generators_among(parameters)
        if self._roles.pulls_itself and self._able.reads_a_table(self._roles.choose):
            handed |= self._able.table_among(parameters)
        for name in handed:
            if name not in self._given:
                self._guess(call, name, handed[name])
        return call

    def _guess(self, call: Call, name: str, meaning: Meaning) -> None:
        call.meanings[name] = self.guesses[name] = meaning

    def _find_the_rounds_of_play(self) -> None:
        """Find what tells the method that pulls the bandit its round, or how many to play."""
        free = [
            each
            for each in self.playing.parameters
            if each.name not in self._given and not conventions.RUNS.fullmatch(each.name)
        ]
        lengths = list(filter(self._may_be_the_length_of_play, free))
        for each in free:
            if each in lengths[:1]:
                self._guess(self.playing, each.name, Meaning.HORIZON)
            elif each not in lengths and names_the_round(each):
                self._guess(self.playing, each.name, Meaning.ROUND)
        is_told = Meaning.HORIZON in self.constructor.meanings.values()
        if lengths or is_told or HORIZON in self._given.values():
            return
        # Only a parameter of the constructor, such as `steps=1000`, can then set its length.
        named = [each.name for each in self.constructor.parameters if may_count_rounds(each)]
        if len(named) == 1 and named[0] not in self._given:
            self._guess(self.constructor, named[0], Meaning.HORIZON)

    def _may_be_the_length_of_play(self, parameter: Parameter) -> bool:
        """Whether it is named for the rounds, or has a vague name and is given to `range`."""
        is_named = is_tuning(parameter) or sizes_among([parameter])
        is_vague = is_a_size_letter(parameter) or not is_named
        is_counted = self._able.handing.counts_up_to(parameter.name, self._roles.choose)
        return may_count_rounds(parameter) or (is_vague and is_counted)

    def _find_the_arms_by_position(self) -> None:
        """If nothing else tells a class its arms, its first parameter gets them or their number."""
        if self._tell_the_arms or not self.constructor.parameters:
            return
        first = self.constructor.parameters[0]
        is_filled = first.name in self.constructor.meanings or first.name in self._given
        is_something_else = is_tuning(first) or linear_among([first], [Meaning.FEATURES])
        could_serve = is_required(first) or may_count_the_arms(first)
        if could_serve and not (is_filled or is_something_else):
            is_a_list = self._able.handing.is_a_list(first.name, "__init__")
            meaning = Meaning.ARM_LIST if is_a_list else Meaning.ARMS
            self._guess(self.constructor, first.name, meaning)
