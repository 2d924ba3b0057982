"""Finding which methods of a loaded class choose, learn and set it up.

A name that the user gives comes first, and then `choose` and `update`. Any other method must have
one of the usual names and fitting parameters. If several do, the user is asked.
"""

from difflib import get_close_matches
from inspect import Parameter
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.class_code import conventions
from bandit_explorer.model.class_code.arguments import ARMS, HORIZON
from bandit_explorer.model.class_code.method_question import MethodQuestion, how_to_name
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.bytecode import ClassCode, ignores
from bandit_explorer.simulation.hosted.handing import Handing
from bandit_explorer.simulation.hosted.methods import can_be_called, reward_parameter
from bandit_explorer.simulation.hosted.parameter_names import (
    Meaning,
    is_required,
    part_of_a_pull,
    sizes_among,
)
from bandit_explorer.simulation.hosted.signatures import constructor_parameters, method_parameters

_CONSTRUCTORS = ("__init__", "__post_init__")
_DOES = {"choose": "chooses an arm", "update": "is told the reward", "setup": "sets it up"}
_USUAL_NAMES = {
    "choose": conventions.CHOOSING,
    "update": conventions.LEARNING,
    "setup": conventions.PERHAPS_SETTING_UP,
}
_USUAL_FORMS = "choose(self) to give an arm, and update(self, arm, reward) to be told what it paid"


class Roles(NamedTuple):
    """The names of the methods that a run calls."""

    choose: str
    update: str  # It is the same as `choose` if one method both learns and chooses.
    setup: str  # It is empty if none is called.
    passed_over: str  # This method is not called, but may be meant as the set-up.
    pulls_itself: bool = False  # If so, `choose` is the method that pulls the class's bandit.


def roles_of(cls: type, policy: PythonPolicy, handing: Handing) -> Roles:
    """The roles of a class's methods. It raises `MethodQuestion` if two readings fit."""
    return _Recogniser(cls, policy, handing).roles()


class _Recogniser:
    """The search among one class's methods."""

    def __init__(self, cls: type, policy: PythonPolicy, handing: Handing) -> None:
        self._handing = handing
        self._cls = cls
        self._policy = policy
        self._code = ClassCode(cls)
        self._methods = self._code.public_methods

    def roles(self) -> Roles:
        player = self._player()
        choose = player or self._chooser()
        update = player or self._learner(choose)
        if self._policy.setup:
            self._require("setup")
            return Roles(choose, update, self._policy.setup, "", bool(player))
        called = self._code.reached_from(*_CONSTRUCTORS, "indices", choose, update)
        idle = [name for name in self._methods if name not in called and self._may_set_up(name)]
        setup = self._setup(idle, choose, update)
        passed_over = idle[0] if idle and not setup else ""
        return Roles(choose, update, setup, passed_over, bool(player))

    def _player(self) -> str:
        """The method in which the class pulls a bandit that it is handed; empty if it has none.

        It comes before methods that choose and learn, since it may do more than call those two.
        """
        policy = self._policy
        constructor, _ = constructor_parameters(self._cls)
        needs_a_bandit = self._handing.among(list(filter(is_required, constructor)), "__init__")
        has_the_plain_pair = self._has(policy.choose) and self._has(policy.update)
        if policy.update != PythonPolicy.update or (has_the_plain_pair and not needs_a_bandit):
            return ""
        handed = self._handing.among(constructor, "__init__")
        playing = [name for name in self._methods if self._plays(name, handed)]
        if policy.choose != PythonPolicy.choose:
            return policy.choose if policy.choose in playing else ""
        usual = list(filter(conventions.PLAYING.fullmatch, playing))
        if not (usual or playing):
            return ""
        # Of `run(T)` and an `experiment(runs, T)` that calls it, the first is wanted.
        single = [name for name in usual or playing if not self._takes_runs(name)]
        return self._only("choose", self._code.outermost(single or usual or playing))

    def _plays(self, name: str, handed: dict[str, Meaning]) -> bool:
        """Whether a method chooses an arm, pulls it and learns, with no help from its caller."""
        parameters = self._parameters(name)
        handed = handed | self._handing.among(parameters, name)
        is_told_a_pull = any(
            is_required(each) and each.name not in handed and part_of_a_pull(each)
            for each in parameters
            if each.name not in (*self._policy.arguments, *sizes_among(parameters))
            and not conventions.RUNS.fullmatch(each.name)
        )
        if is_told_a_pull or conventions.PERHAPS_SETTING_UP.fullmatch(name):
            return False
        usual = filter(conventions.LEARNING.fullmatch, self._methods)
        learners = {*self._learners(), *(each for each in usual if each.startswith("update"))}
        learns = not learners or not learners.isdisjoint(self._code.reached_from(name))
        return learns and bool(handed) and self._handing.pulls(name, handed)

    def _takes_runs(self, name: str) -> bool:
        return any(conventions.RUNS.fullmatch(each.name) for each in self._parameters(name))

    def _chooser(self) -> str:
        named = self._policy.choose
        if named != PythonPolicy.choose or (self._has(named) and self._has(self._policy.update)):
            return self._require("choose")
        giving = list(filter(self._code.gives_a_value, self._methods))
        usual = list(filter(conventions.CHOOSING.fullmatch, giving))
        fitting = list(filter(self._can_choose, usual))
        if self._has(named):  # It gives way only to a method that learns and then calls it.
            fitting = [name for name in fitting if self._steps_through(name, named)] or [named]
        if fitting:
            return self._only("choose", self._code.outermost(fitting))
        if usual and (self._learners() or self._unfit_learners()):
            return usual[0]  # The attempt to call it will say which parameter is at fault.
        near = get_close_matches(named, giving, n=1)
        if near and not usual:  # It looks like a slip of the keys.
            raise self._no_such_method("choose", near[0])
        others = [name for name in giving if name != "indices" and self._can_choose(name)]
        others = [name for name in others if not conventions.REPORTING.fullmatch(name)]
        # Where a class has a loop of its own, the choice is often made in that loop.
        has_a_loop = any(
            not self._code.reached_from(name).isdisjoint(set(self._learners()) - {name})
            for name in self._methods
        )
        if others and self._learners() and not has_a_loop:
            raise self._question("choose", self._code.outermost(others))
        raise self._lacking("choose" if self._learners() else "update")

    def _learner(self, choose: str) -> str:
        named = self._policy.update
        if named != PythonPolicy.update:
            return self._require("update")
        reward = self._reward_of(choose)
        is_the_plain_pair = choose == self._policy.choose and self._has(named)
        if is_the_plain_pair and not (reward and is_required(reward)):
            return named
        learners = [name for name in self._learners() if name != choose]
        if reward and self._code.reached_from(choose).issuperset(learners):
            return choose
        if self._has(named) and (named in learners or not learners):
            return named
        usual = list(filter(conventions.LEARNING.fullmatch, learners))
        if learners:
            outermost = self._code.outermost(usual or learners)
            self._refuse_learning_in_parts(choose, outermost)
            return self._only("update", outermost)
        if unfit := self._unfit_learners():
            return unfit[0]  # The attempt to call it will say which parameter is at fault.
        if possible := list(filter(self._could_take_a_pull, self._methods)):
            raise self._question("update", possible)
        raise self._lacking("update")

    def _refuse_learning_in_parts(self, choose: str, learners: list[str]) -> None:
        """No one of several `learners` would do, if the class's own loop calls them all."""
        for name in self._methods:
            if len(learners) > 1 and self._code.reached_from(name) >= {choose, *learners}:
                listed = " and ".join(f"{each}()" for each in learners)
                raise BanditError(
                    f"{self._policy.own_title}.{name}() learns through {listed}, but the app "
                    "calls one method. Write update(self, arm, reward), and let it do their work"
                )

    def _setup(self, idle: list[str], choose: str, update: str) -> str:
        """The one of the `idle` methods that must be called before round 1; empty if none must."""
        constructor, _ = constructor_parameters(self._cls)
        told = self._sizes_told(constructor)
        is_told_the_arms = Meaning.ARMS in told
        unset = self._code.reached_from(choose, update) - set(dir(self._cls))
        unset -= self._code.attributes_set_by(*_CONSTRUCTORS)
        # A class in the manual's own form is complete once it is made, unless its code shows not.
        has_plain_names = (choose, update) == (self._policy.choose, self._policy.update)
        is_complete = has_plain_names and Meaning.HORIZON in told
        if is_complete:
            unset -= self._code.attributes_set_by(choose, update)
        needed = [
            name
            for name in idle
            if not unset.isdisjoint(self._code.attributes_set_by(name))
            or (self._wants_the_arms(name) and not is_told_the_arms)
            or (conventions.SETTING_UP.fullmatch(name) and not is_complete)
        ]
        if not needed:
            return ""
        with_the_arms = list(filter(self._wants_the_arms, needed))
        return self._only("setup", self._code.outermost(with_the_arms or needed))

    def _sizes_told(self, constructor: list[Parameter]) -> set[Meaning]:
        told = set(sizes_among(constructor).values())
        for value, meaning in ((ARMS, Meaning.ARMS), (HORIZON, Meaning.HORIZON)):
            if value in self._policy.arguments.values():
                told.add(meaning)
        return told

    def _may_set_up(self, name: str) -> bool:
        if not self._code.does_something(name):
            return False
        if conventions.SETTING_UP.fullmatch(name):
            return True
        parameters = self._parameters(name)
        known = {*sizes_among(parameters), *self._policy.arguments}
        if any(is_required(each) and each.name not in known for each in parameters):
            return False
        if conventions.PERHAPS_SETTING_UP.fullmatch(name):
            return True
        return self._wants_the_arms(name) and not self._code.gives_a_value(name)

    def _wants_the_arms(self, name: str) -> bool:
        return Meaning.ARMS in sizes_among(self._parameters(name)).values()

    def _can_choose(self, name: str) -> bool:
        """Whether a run could call the method for an arm."""
        if self._reward_of(name):
            return self._can_call(name, with_a_pull=True)
        # One that calls the method which learns, with no reward from outside, pulls arms itself.
        is_a_whole_round = not self._code.reached_from(name).isdisjoint(self._learners())
        return self._can_call(name, with_a_pull=False) and not is_a_whole_round

    def _steps_through(self, name: str, choose: str) -> bool:
        return bool(self._reward_of(name)) and choose in self._code.reached_from(name)

    def _learners(self) -> list[str]:
        """The methods that a run could tell the reward."""
        learners = []
        for name in self._methods:
            reward = reward_parameter(self._parameters(name))
            if reward is None or not self._can_call(name, with_a_pull=True):
                continue
            # `get_reward(self, i)` is more likely to give a reward than to be told one.
            has_a_usual_name = conventions.LEARNING.fullmatch(name) and not name.startswith("get")
            if has_a_usual_name or conventions.PLAIN_REWARD.fullmatch(reward.name):
                learners.append(name)
        return learners

    def _could_take_a_pull(self, name: str) -> bool:
        """Whether a method has the shape of `update(arm, reward)`, whatever its names."""
        required = list(filter(is_required, self._parameters(name)))
        has_the_shape = len(required) == 2 and not self._code.gives_a_value(name)
        return has_the_shape and self._can_call(name, with_a_pull=True)

    def _unfit_learners(self) -> list[str]:
        """The methods that seem to learn, but have a parameter that no run could fill."""
        usual = filter(conventions.LEARNING.fullmatch, self._methods)
        silent = [name for name in usual if not self._code.gives_a_value(name)]
        return [name for name in silent if not self._can_call(name, with_a_pull=True)]

    def _reward_of(self, name: str) -> Parameter | None:
        """The parameter through which a method that chooses would also learn, if it has one."""
        if name not in self._methods:
            return None
        reward = reward_parameter(self._parameters(name))
        if reward and conventions.PLAIN_REWARD.fullmatch(reward.name):
            return reward
        return None

    def _can_call(self, name: str, *, with_a_pull: bool) -> bool:
        method = getattr(self._cls, name)
        read = [each for each in self._parameters(name) if not ignores(method, each.name)]
        return can_be_called(read, with_a_pull=with_a_pull)

    def _parameters(self, name: str) -> list[Parameter]:
        return method_parameters(self._cls, name)

    def _has(self, name: str) -> bool:
        """Whether an object will have this method, which its constructor may even assign."""
        if hasattr(self._cls, name):
            return name in self._methods or name not in self._code.all_methods
        is_assigned = name in self._code.attributes_set_by(*_CONSTRUCTORS)
        return is_assigned or hasattr(self._cls, "__getattr__")

    def _require(self, role: str) -> str:
        """The name that the policy has for a role, which must be that of a method."""
        name: str = getattr(self._policy, role)
        if hasattr(self._cls, name) or self._has(name):
            return name
        usual = filter(_USUAL_NAMES[role].fullmatch, self._methods)
        near = [*get_close_matches(name, self._methods, n=1), *usual]
        raise self._no_such_method(role, near[0] if near else "")

    def _no_such_method(self, role: str, near: str) -> BanditError:
        problem = f"{self._policy.own_title} has no method {getattr(self._policy, role)!r}"
        if not near:
            return BanditError(f"{problem}; write it, or {how_to_name(role, 'METHOD')}")
        return BanditError(
            f"{problem}; did you mean {near!r}? Rename it, or {how_to_name(role, near)}"
        )

    def _only(self, role: str, names: list[str]) -> str:
        if len(names) > 1:
            raise self._question(role, names)
        return names[0]

    def _question(self, role: str, names: list[str]) -> MethodQuestion:
        words = f"Which method of {self._policy.own_title} {_DOES[role]}"
        return MethodQuestion(words, role, tuple(names))

    def _lacking(self, role: str) -> BanditError:
        """The error for a class in which no method has a usual name for a role."""
        return BanditError(
            f"{self._policy.own_title} has no method that {_DOES[role]}. The app pulls the "
            f"arms, so write {_USUAL_FORMS}. If it has one, {how_to_name(role, 'METHOD')}. "
            "If it has a loop of its own, let it take a parameter bandit, and get each reward "
            "from bandit.pull(arm)"
        )
