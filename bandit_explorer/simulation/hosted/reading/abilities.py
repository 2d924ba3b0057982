"""What each method of a loaded class could do in a run, to judge by its name and its code."""

from collections.abc import Sequence
from functools import cached_property
from inspect import Parameter

from bandit_explorer.model.class_code import conventions
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.reading.bytecode import ClassCode
from bandit_explorer.simulation.hosted.reading.handing import Handing
from bandit_explorer.simulation.hosted.reading.parameter_names import (
    Meaning,
    is_required,
    part_of_a_pull,
    sizes_among,
)
from bandit_explorer.simulation.hosted.reading.round_calls import RoundCall
from bandit_explorer.simulation.hosted.reading.signatures import (
    constructor_parameters,
    method_parameters,
)

CONSTRUCTORS = ("__init__", "__post_init__")


class Abilities:
    """The answers about one class's methods, from which their roles are decided."""

    def __init__(self, cls: type, policy: PythonPolicy) -> None:
        self.cls = cls
        self.policy = policy
        self.code = ClassCode(cls)
        self.methods = self.code.public_methods
        self.handing = Handing(self.code, policy.arguments)
        self.constructor, self.takes_any_name = constructor_parameters(cls)
        self._round_calls: dict[tuple[str, bool], RoundCall] = {}

    def has(self, name: str) -> bool:
        """Whether an object will have this method, which its constructor may even assign."""
        if hasattr(self.cls, name):
            return name in self.methods or name not in self.code.all_methods
        is_assigned = name in self.code.attributes_set_by(*CONSTRUCTORS)
        return is_assigned or hasattr(self.cls, "__getattr__")

    def parameters(self, name: str) -> list[Parameter]:
        return method_parameters(self.cls, name)

    def round_call(self, name: str, *, learns: bool) -> RoundCall:
        """How a method would be called in a round of a scenario that has all it may ask for."""
        if (name, learns) not in self._round_calls:
            method = getattr(self.cls, name)
            call = RoundCall(method, self.parameters(name), self.handing, [*Meaning], learns=learns)
            self._round_calls[name, learns] = call
        return self._round_calls[name, learns]

    def can_choose(self, name: str) -> bool:
        """Whether a run could call the method for an arm."""
        if self.plain_reward_of(name):
            return self._can_be_told_a_pull(name)
        # One that calls the method which learns, with no reward from outside, pulls arms itself.
        return not (self.round_call(name, learns=False).unfilled or self.calls_a_learner(name))

    def calls_a_learner(self, name: str) -> bool:
        return any(each != name and each in self.code.reached_from(name) for each in self.learners)

    @cached_property
    def learners(self) -> list[str]:
        """The methods that a run could tell the reward."""
        learners = []
        for name in self.methods:
            call = self.round_call(name, learns=True)
            if call.unfilled or not call.reward:
                continue
            # `get_reward(self, i)` is more likely to give a reward than to be told one.
            pays = conventions.SURELY_PULLING.fullmatch(name) and self.code.gives_a_value(name)
            may_give_one = pays or conventions.GETTER.fullmatch(name)
            is_named = conventions.LEARNING.fullmatch(name) and not may_give_one
            if is_named or self.plain_reward_of(name):
                learners.append(name)
        return learners

    @cached_property
    def unfit_learners(self) -> list[str]:
        """The methods that seem to learn, but have a parameter that no run could fill."""
        usual = filter(conventions.LEARNING.fullmatch, self.methods)
        silent = [name for name in usual if not self.code.gives_a_value(name)]
        return [name for name in silent if not self._can_be_told_a_pull(name)]

    def is_shaped_like_update(self, name: str) -> bool:
        """Whether a method could be `update(arm, reward)`, whatever its names."""
        required = list(filter(is_required, self.parameters(name)))
        has_the_shape = len(required) == 2 and not self.code.gives_a_value(name)
        return has_the_shape and self._can_be_told_a_pull(name)

    def plain_reward_of(self, name: str) -> Parameter | None:
        """The parameter of a method that can only be for a reward, if it has one."""
        reward = self.round_call(name, learns=True).reward if name in self.methods else None
        return reward if reward and conventions.PLAIN_REWARD.fullmatch(reward.name) else None

    def needs_a_pull(self, name: str) -> bool:
        """Whether a method must be told an arm or a reward."""
        parameters = self.parameters(name)
        others = {*self.policy.arguments, *sizes_among(parameters)}
        others |= self.handing.among(parameters, name).keys()
        return any(
            is_required(each) and part_of_a_pull(each)
            for each in parameters
            if each.name not in others and not conventions.RUNS.fullmatch(each.name)
        )

    @property
    def needs_a_bandit(self) -> bool:
        """Whether the constructor must be handed the bandit, or a list of its arms."""
        return bool(self.handing.among(list(filter(is_required, self.constructor)), "__init__"))

    def plays_alone(self, name: str) -> bool:
        """Whether a method chooses an arm, pulls it and learns, with no help from its caller."""
        if self.needs_a_pull(name) or conventions.PERHAPS_SETTING_UP.fullmatch(name):
            return False
        handed = self._handed_before_play | self.handing.among(self.parameters(name), name)
        updating = filter(conventions.UPDATING.fullmatch, self.methods)
        learners = {*self.learners, *updating}
        learns = not learners or not learners.isdisjoint(self.code.reached_from(name))
        return learns and bool(handed) and self.handing.pulls(name, handed)

    def reads_a_table(self, name: str) -> bool:
        """Whether a method could take its rewards from a table, in a class that is told none."""
        if self.learners or self.has("update") or self.plays_alone(name):
            return False
        return bool(self.table_among([*self.constructor, *self.parameters(name)]))

    def table_among(self, parameters: Sequence[Parameter]) -> dict[str, Meaning]:
        """The parameters that must be given a table of rewards."""
        names = [each.name for each in parameters if is_required(each)]
        free = [name for name in names if name not in self.policy.arguments]
        return dict.fromkeys(filter(conventions.TABLE.fullmatch, free), Meaning.TABLE)

    @cached_property
    def schedules(self) -> list[str]:
        """The names of the numbers and texts among the user's arguments that the class calls."""
        arguments = self.policy.arguments
        plain = [name for name in arguments if type(arguments[name]) in (int, float, str)]
        return list(filter(self.handing.calls, plain))

    def plays_many_runs(self, name: str) -> bool:
        return any(conventions.RUNS.fullmatch(each.name) for each in self.parameters(name))

    def may_set_up(self, name: str) -> bool:
        """Whether a method could be meant to be called before round 1."""
        if not self.code.does_something(name):
            return False
        if conventions.SETTING_UP.fullmatch(name):
            return True
        parameters = self.parameters(name)
        known = {*sizes_among(parameters), *self.policy.arguments, *self._kept_by(name)}
        if any(is_required(each) and each.name not in known for each in parameters):
            return False
        if conventions.PERHAPS_SETTING_UP.fullmatch(name):
            return True
        return self.takes_the_arms(name) and not self.code.gives_a_value(name)

    def may_belong_in_each_round(self, name: str) -> bool:
        """Whether a method is shaped like `decay_epsilon()` or `update_counts(arm)`."""
        if conventions.may_prepare(name) or self.calls_a_learner(name):
            return False
        return self.needs_a_pull(name) or not self.round_call(name, learns=False).unfilled

    def takes_the_arms(self, name: str) -> bool:
        """Whether a method takes the number of arms, or a bandit that it keeps for later."""
        takes_their_number = Meaning.ARMS in sizes_among(self.parameters(name)).values()
        return takes_their_number or bool(self._kept_by(name))

    def _kept_by(self, name: str) -> dict[str, Meaning]:
        """The parameter for the bandit, of a method such as `set_bandit` or `reset`."""
        if not conventions.may_prepare(name):
            return {}
        return self.handing.among(list(filter(is_required, self.parameters(name))), name)

    @cached_property
    def _handed_before_play(self) -> dict[str, Meaning]:
        handed = self.handing.among(self.constructor, "__init__")
        for name in self.methods:
            handed |= self._kept_by(name)
        return handed

    def _can_be_told_a_pull(self, name: str) -> bool:
        return not self.round_call(name, learns=True).unfilled
