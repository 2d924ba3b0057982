"""Deciding which methods of a loaded class choose, learn and set it up.

A name that the user gives comes first, and then `choose` and `update`. Any other method must have
one of the usual names and fitting parameters. If several do, the user is asked.
"""

from difflib import get_close_matches
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.class_code import conventions
from bandit_explorer.model.class_code.arguments import ARMS, HORIZON
from bandit_explorer.model.class_code.method_question import MethodQuestion, how_to_name
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.reading.abilities import CONSTRUCTORS, Abilities
from bandit_explorer.simulation.hosted.reading.parameter_names import (
    Meaning,
    is_required,
    sizes_among,
)

_DOES = {"choose": "chooses an arm", "update": "is told the reward", "setup": "sets it up"}
_USUAL_NAMES = {
    "choose": conventions.CHOOSING,
    "update": conventions.LEARNING,
    "setup": conventions.PERHAPS_SETTING_UP,
}
_USUAL_FORMS = "choose(self) to give an arm, and update(self, arm, reward) to be told what it paid"


class Roles(NamedTuple):
    """The names of the methods that a run calls, and of some that it does not."""

    choose: str
    update: str  # It is the same as `choose` if one method both learns and chooses.
    setup: str  # It is empty if none is called.
    pulls_itself: bool  # If so, `choose` is the method that pulls the class's bandit.
    passed_over: str  # This method is not called, but may be meant as the set-up.
    neglected: list[str]  # These are not called, but may be meant for each round.


def roles_of(abilities: Abilities) -> Roles:
    """The roles of a class's methods. It raises `MethodQuestion` if two readings fit."""
    return _Casting(abilities).roles()


class _Casting:
    """The search among one class's methods."""

    def __init__(self, abilities: Abilities) -> None:
        self._able = abilities
        self._policy = abilities.policy
        self._code = abilities.code
        self._methods = abilities.methods

    def roles(self) -> Roles:
        player = self._player()
        choose = player or self._chooser()
        update = player or self._learner(choose)
        called = self._code.reached_from(*CONSTRUCTORS, "indices", choose, update)
        idle = [name for name in self._methods if name not in called]
        starters = list(filter(self._able.may_set_up, idle))
        setup = self._setup(starters, choose, update)
        passed_over = starters[0] if starters and not setup else ""
        others = [name for name in idle if name != setup]
        neglected = [] if player else self._neglected(others, choose, update)
        return Roles(choose, update, setup, bool(player), passed_over, neglected)

    def _is_named(self, role: str) -> bool:
        """Whether the user has named the method for a role."""
        return bool(getattr(self._policy, role) != getattr(PythonPolicy, role))

    def _are_as_named(self, choose: str, update: str) -> bool:
        """Whether these methods have the manual's names, or those that the user has given."""
        return (choose, update) == (self._policy.choose, self._policy.update)

    @property
    def _has_both_methods(self) -> bool:
        return self._able.has(self._policy.choose) and self._able.has(self._policy.update)

    def _player(self) -> str:
        """The method in which the class pulls a bandit that it is handed; empty if it has none.

        It comes before methods that choose and learn, since it may do more than call those two.
        """
        able = self._able
        if self._is_named("update") or (self._has_both_methods and not able.needs_a_bandit):
            return ""
        playing = list(filter(able.plays_alone, self._methods))
        reading = list(filter(able.reads_a_table, self._methods))
        if self._is_named("choose"):
            return self._policy.choose if self._policy.choose in playing + reading else ""
        likely = list(filter(conventions.PLAYING.fullmatch, playing)) or playing
        likely = likely or list(filter(conventions.RUNNING.fullmatch, reading))
        # Of `run(T)` and an `experiment(runs, T)` that calls it, the first is wanted.
        likely = [name for name in likely if not able.plays_many_runs(name)] or likely
        return self._only("choose", likely) if likely else ""

    def _chooser(self) -> str:
        if self._is_named("choose") or self._has_both_methods:
            return self._require("choose")
        giving = list(filter(self._code.gives_a_value, self._methods))
        usual = list(filter(conventions.CHOOSING.fullmatch, giving))
        fitting = list(filter(self._able.can_choose, usual))
        if self._able.has("choose"):
            fitting = list(filter(self._learns_and_calls_choose, fitting)) or ["choose"]
            return self._only("choose", fitting)
        if fitting:
            return self._unless_only_a_part(self._only("choose", fitting))
        if self._able.learners and self._code.outermost(self._may_choose) == [conventions.CALL]:
            return conventions.CALL
        if usual and (self._able.learners or self._able.unfit_learners):
            return usual[0]  # The attempt to call it will say which parameter is at fault.
        slips = get_close_matches("choose", giving, n=1)
        if slips and not usual:
            raise self._no_such_method("choose", slips[0])
        raise self._doubt_about_choosing()

    @property
    def _may_choose(self) -> list[str]:
        """The methods that a run could call for an arm, even if their names are not usual."""
        names = [name for name in self._methods if not conventions.REPORTING.fullmatch(name)]
        if conventions.CALL in self._code.all_methods:
            names.append(conventions.CALL)
        giving = filter(self._code.gives_a_value, names)
        return [name for name in giving if name != "indices" and self._able.can_choose(name)]

    def _unless_only_a_part(self, usual: str) -> str:
        """The method that chooses, given one of a `usual` name that another may call."""
        others = [name for name in self._may_choose if name != usual]
        callers = [name for name in others if usual in self._code.reached_from(name)]
        if self._code.outermost(callers) == [conventions.CALL]:
            return conventions.CALL
        if callers and conventions.HALF_A_CHOICE.fullmatch(usual):
            raise self._question("choose", [*callers, usual])
        return usual

    def _learns_and_calls_choose(self, name: str) -> bool:
        return bool(self._able.plain_reward_of(name)) and "choose" in self._code.reached_from(name)

    def _doubt_about_choosing(self) -> BanditError:
        """The question or the error, if no method that gives a value has a usual name."""
        able = self._able
        if not able.learners:
            return self._lacking("update")
        others = self._may_choose
        # Where a class has a loop of its own, the choice is often made in that loop.
        if others and not any(map(able.calls_a_learner, self._methods)):
            return self._question("choose", self._code.outermost(others))
        return self._lacking("choose")

    def _learner(self, choose: str) -> str:
        able = self._able
        if self._is_named("update"):
            return self._require("update")
        reward = able.plain_reward_of(choose)
        is_the_plain_pair = choose == self._policy.choose and able.has("update")
        if is_the_plain_pair and not (reward and is_required(reward)):
            return "update"
        learners = [name for name in able.learners if name != choose]
        if reward and self._code.reached_from(choose).issuperset(learners):
            return choose
        if able.has("update") and ("update" in learners or not learners):
            return "update"
        # A method such as `log(arm, reward)` must not stand in for an `update` that lacks a value.
        is_left_out = "update" not in self._code.reached_from(choose, *learners)
        is_any_named_so = any(map(conventions.LEARNING.fullmatch, learners))
        if able.plain_reward_of("update") and is_left_out and not is_any_named_so:
            return "update"  # The attempt to call it will name the parameter.
        if learners:
            likely = list(filter(conventions.LEARNING.fullmatch, learners)) or learners
            likely = self._code.outermost(likely)
            if len(likely) > 1 and self._has_a_loop_that_calls(choose, *likely):
                raise self._learning_in_parts(likely)
            return self._only("update", likely)
        if able.unfit_learners:
            return able.unfit_learners[0]  # The attempt to call it will name the parameter.
        if possible := list(filter(able.is_shaped_like_update, self._methods)):
            raise self._question("update", possible)
        raise self._lacking("update")

    def _has_a_loop_that_calls(self, *names: str) -> bool:
        return any(self._code.reached_from(each).issuperset(names) for each in self._methods)

    def _neglected(self, idle: list[str], choose: str, update: str) -> list[str]:
        """Those `idle` methods, such as `decay_epsilon`, that alone change what the class reads."""
        code = self._code
        unchanged = code.reached_from(choose, update) - code.attributes_changed_by(choose, update)
        neglected = [
            name
            for name in idle
            if not unchanged.isdisjoint(code.attributes_changed_by(name))
            and self._able.may_belong_in_each_round(name)
        ]
        if neglected and not self._are_as_named(choose, update):
            self._refuse_if_it_cannot_learn(neglected, choose, update)
        return neglected

    def _refuse_if_it_cannot_learn(self, neglected: list[str], choose: str, update: str) -> None:
        """It cannot if a `neglected` method must be told the pull, or alone informs its choice."""
        code = self._code
        parts = list(filter(conventions.UPDATING.fullmatch, neglected))
        if parts := list(filter(self._able.needs_a_pull, parts)):
            raise self._learning_in_parts([update, *parts])
        learnt = code.attributes_changed_by(update)
        links = [name for name in neglected if not learnt.isdisjoint(code.reached_from(name))]
        if links and learnt.isdisjoint(code.reached_from(choose)):
            raise BanditError(
                f"What {self._policy.own_title}.{update}() learns reaches {choose}() only through "
                f"{links[0]}(), which the app does not call. Call it at the start of {choose}()"
            )

    def _setup(self, starters: list[str], choose: str, update: str) -> str:
        """The one of the `starters` that must be called before round 1; empty if none must."""
        if self._is_named("setup"):
            return self._require("setup")
        able, code = self._able, self._code
        unset = code.reached_from(choose, update) - set(dir(able.cls))
        unset -= code.attributes_set_by(*CONSTRUCTORS)
        # A class in the manual's own form is complete once it is made, unless its code shows not.
        has_plain_names = self._are_as_named(choose, update)
        is_complete = has_plain_names and self._is_made_with(Meaning.HORIZON, HORIZON)
        if is_complete:
            unset -= code.attributes_set_by(choose, update)
        needed = [
            name
            for name in starters
            if not unset.isdisjoint(code.attributes_set_by(name))
            or (able.takes_the_arms(name) and not self._knows_its_arms)
            or (conventions.SETTING_UP.fullmatch(name) and not is_complete)
        ]
        likely = list(filter(able.takes_the_arms, needed)) or needed
        return self._only("setup", likely) if likely else ""

    @property
    def _knows_its_arms(self) -> bool:
        """Whether the constructor is given the number of arms, or must be handed the bandit."""
        return self._able.needs_a_bandit or self._is_made_with(Meaning.ARMS, ARMS)

    def _is_made_with(self, size: Meaning, letter: str) -> bool:
        """Whether the constructor gets a size, by its name or by its `letter` as an argument."""
        is_named = size in sizes_among(self._able.constructor).values()
        return is_named or letter in self._policy.arguments.values()

    def _require(self, role: str) -> str:
        """The name that the policy has for a role, which must be that of a method."""
        name: str = getattr(self._policy, role)
        if hasattr(self._able.cls, name) or self._able.has(name):
            return name
        usual = filter(_USUAL_NAMES[role].fullmatch, self._methods)
        near = [*get_close_matches(name, self._methods, n=1), *usual]
        raise self._no_such_method(role, near[0] if near else "")

    def _only(self, role: str, names: list[str]) -> str:
        """The one of the methods that calls the others. If there is none, the user is asked."""
        outermost = self._code.outermost(names)
        if len(outermost) > 1:
            raise self._question(role, outermost)
        return outermost[0]

    def _question(self, role: str, names: list[str]) -> MethodQuestion:
        words = f"Which method of {self._policy.own_title} {_DOES[role]}"
        return MethodQuestion(words, role, tuple(names))

    def _no_such_method(self, role: str, near: str) -> BanditError:
        problem = f"{self._policy.own_title} has no method {getattr(self._policy, role)!r}"
        if not near:
            return BanditError(f"{problem}; write it, or {how_to_name(role, 'METHOD')}")
        return BanditError(
            f"{problem}; did you mean {near!r}? Rename it, or {how_to_name(role, near)}"
        )

    def _learning_in_parts(self, learners: list[str]) -> BanditError:
        listed = " and ".join(f"{each}()" for each in learners)
        return BanditError(
            f"{self._policy.own_title} learns through {listed}, but the app calls one method. "
            "Write update(self, arm, reward), and let it do their work"
        )

    def _lacking(self, role: str) -> BanditError:
        """The error for a class in which no method has a usual name for a role."""
        return BanditError(
            f"{self._policy.own_title} has no method that {_DOES[role]}. The app pulls the "
            f"arms, so write {_USUAL_FORMS}. If it has one, {how_to_name(role, 'METHOD')}. "
            "If it draws or looks up its own rewards, let it take a parameter bandit, and get "
            "each reward from bandit.pull(arm)"
        )
