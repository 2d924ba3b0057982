"""Finding the parameters through which a class is handed its bandit, and where it pulls that."""

from collections.abc import Collection, Sequence
from inspect import Parameter

from bandit_explorer.model.class_code import conventions
from bandit_explorer.simulation.hosted.bytecode import ClassCode
from bandit_explorer.simulation.hosted.parameter_names import Meaning, size_named
from bandit_explorer.simulation.hosted.variables import (
    Use,
    is_a_list,
    names_for,
    unpacked_lengths,
    uses_in,
)

_GYM_LENGTHS = {4, 5}  # Gym's `step` gives four values, and Gymnasium's five.


class Handing:
    """How one class uses a bandit that it may be handed."""

    def __init__(self, code: ClassCode, given: Collection[str]) -> None:
        """Read the class's `code`. The parameters that the user has `given` are never handed."""
        self._code = code
        self._given = given
        self._uses = self._uses_in(*code.all_methods)

    def among(self, parameters: Sequence[Parameter], method: str) -> dict[str, Meaning]:
        """The one parameter of a method that is for the bandit or a list of its arms, if any."""
        for each in parameters:
            if each.name in self._given:
                continue
            if self._is_the_bandit(each.name):
                return {each.name: Meaning.BANDIT}
            if self._is_a_list_of_arms(each.name, method):
                return {each.name: Meaning.ARM_LIST}
        return {}

    def pulls(self, method: str, handed: Collection[str]) -> bool:
        """Whether a method, or one that it calls, seems to pull what is `handed` by these names."""
        holders = {name for each in handed for name in names_for(each, self._uses)}
        # A base class may keep the bandit under a name of its own.
        holders |= {use.name for use in self._uses if conventions.BANDIT.fullmatch(use.name)}
        has_arms = any(
            conventions.ARM_LIST.fullmatch(name) and self.takes_for_a_list(name)
            for name in {*holders, *(use.attribute for use in self._uses if use.name in holders)}
        )
        uses = self._uses_in(*self._code.reached_from(method))
        pulled = {use.name for use in uses if conventions.PULLING.fullmatch(use.attribute)}
        if has_arms:  # An arm may be taken from the list under any name.
            return bool(pulled - {"self", "random", "rng"})
        return not pulled.isdisjoint(holders)

    def takes_for_a_list(self, name: str) -> bool:
        """Whether a name such as `arms` is used for a list of the arms, and not their number."""
        if any(use.name == "" and use.attribute == "pull" for use in self._uses):
            return True
        # After `self.arms = len(bandit.arms)`, the two of that name differ.
        of_others = [use for use in self._uses if use.owner not in ("", "self")]
        return is_a_list({name}, of_others) or is_a_list(names_for(name, self._uses), self._uses)

    def counts_up_to(self, parameter: str, method: str) -> bool:
        """Whether a method has `range(parameter)`."""
        return Use(parameter, given_to="range") in self._uses_in(method)

    @property
    def step_length(self) -> int:
        """How many values the class expects of `step`, if it follows Gym; else 0."""
        codes = self._code.codes(self._code.all_methods)
        lengths = unpacked_lengths(code for code in codes if "step" in code.co_names)
        return max(lengths & _GYM_LENGTHS, default=0)

    def _is_the_bandit(self, name: str) -> bool:
        holders = names_for(name, self._uses)
        read = {use.attribute for use in self._uses if use.name in holders} - {""}
        if conventions.BANDIT.fullmatch(name):
            # In `range(n_bandit)`, it is only their number.
            is_counted = any(use.name in holders and use.given_to == "range" for use in self._uses)
            return bool(read) or not (is_counted or size_named(name.lower().replace("_", "")))
        return any(name.startswith("pull") for name in filter(conventions.PULLING.fullmatch, read))

    def _is_a_list_of_arms(self, name: str, method: str) -> bool:
        if not conventions.ARM_LIST.fullmatch(name) or self._code.assigns(method, name):
            return False
        # Another method's variable of the same name proves nothing; nor does `self.arms = [...]`.
        own = [use for use in self._uses_in(method) if use.name == name and not use.owner]
        kept_as = {use.kept_as for use in own} - {""}
        of_attributes = [use for use in self._uses if use.name in kept_as and use.owner == "self"]
        return is_a_list({name, *kept_as}, own + of_attributes)

    def _uses_in(self, *methods: str) -> list[Use]:
        return uses_in(self._code.codes(methods))
