"""Finding the parameters through which a class is handed its bandit, and where it pulls that."""

from collections.abc import Collection, Sequence
from inspect import Parameter

from bandit_explorer.model.class_code import conventions
from bandit_explorer.simulation.hosted.reading.bytecode import ClassCode
from bandit_explorer.simulation.hosted.reading.call_sites import call_sites
from bandit_explorer.simulation.hosted.reading.parameter_names import Meaning, Meanings
from bandit_explorer.simulation.hosted.reading.steps import code_of, with_inner_codes
from bandit_explorer.simulation.hosted.reading.variables import (
    Use,
    is_a_list,
    names_for,
    unpacked_calls,
    uses_in,
)


class Handing:
    """How one class uses a bandit that it may be handed."""

    def __init__(self, code: ClassCode, given: Collection[str]) -> None:
        """Read the class's `code`. The parameters that the user has `given` are never handed."""
        self._code = code
        self.given = given
        self._uses = self._uses_in(*code.all_methods)

    def among(self, parameters: Sequence[Parameter], method: str) -> Meanings:
        """The one parameter of a method that is for the bandit or a list of its arms, if any."""
        for each in parameters:
            if each.name in self.given:
                continue
            if self.is_the_bandit(each.name):
                return {each.name: Meaning.BANDIT}
            if conventions.ARM_LIST.fullmatch(each.name) and self.is_a_list(each.name, method):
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
        pulled = {use.name for use in uses if conventions.is_a_pull(use.attribute)}
        if has_arms:  # An arm may be taken from the list under any name.
            return not all(map(conventions.RANDOM_SOURCE.fullmatch, pulled - {"self"}))
        return not pulled.isdisjoint(holders)

    def takes_for_a_list(self, name: str) -> bool:
        """Whether a name such as `arms` is used for a list of the arms, and not their number."""
        of_items = [use.attribute for use in self._uses if use.name == ""]
        if any(map(conventions.PULL_OF_AN_ARM.fullmatch, of_items)):
            return True
        # After `self.arms = len(bandit.arms)`, the two of that name differ.
        of_others = [use for use in self._uses if use.owner not in ("", "self")]
        return is_a_list({name}, of_others) or is_a_list(names_for(name, self._uses), self._uses)

    def counts_up_to(self, parameter: str, method: str) -> bool:
        """Whether a method has `range(parameter)`."""
        return Use(parameter, given_to="range") in self._uses_in(method)

    def unpacked_as(self, pull: str) -> list[str]:
        """The names into which the class unpacks what its bandit's method `pull` gives, if any."""
        codes = self._code.codes(self._code.all_methods)
        unpacked = (call for code in codes for call in unpacked_calls(code))
        return next((names for method, names in unpacked if method == pull), [])

    def arguments_of(self, method: str) -> list[tuple[str, ...]]:
        """For each call of a `method` of the bandit, the names of the arguments."""
        codes = self._code.codes(self._code.all_methods)
        sites = (site for code in codes for site in call_sites(code))
        return [site.arguments for site in sites if site.name == method]

    def calls(self, parameter: str) -> bool:
        """Whether the class calls a parameter, with no test of whether that is a function."""
        holders = names_for(parameter, self._uses)
        uses = [use for use in self._uses if use.name in holders]
        if any(use.given_to in ("callable", "isinstance") for use in uses):
            return False
        kept_as = {use.kept_as for use in uses if use.name == parameter and not use.owner}
        for method in self._code.all_methods:
            for code in self._code.codes([method]):
                for site in call_sites(code):
                    if site.owner == "self" and site.name in kept_as:
                        return True
                    is_local = site.name == parameter and not site.owner
                    if is_local and not self._code.assigns(method, parameter):
                        return True
        return False

    def reads_an_id_in(self, method: object) -> bool:
        """Whether a method, or one that it calls, reads an attribute such as `id` of a variable."""
        code = code_of(method)
        uses = self._uses_in(*self._code.reached_from(code.co_name)) if code else []
        read = {use.attribute for use in uses if use.name not in ("", "self") and not use.owner}
        return any(map(conventions.ITS_NUMBER.fullmatch, read - {"index"}))  # A list has `index`.

    def is_the_bandit(self, name: str) -> bool:
        """Whether a parameter is for the bandit, by its name or because the class pulls it."""
        holders = names_for(name, self._uses)
        read = {use.attribute for use in self._uses if use.name in holders} - {""}
        if not conventions.BANDIT.fullmatch(name):
            return any(map(conventions.SURELY_PULLING.fullmatch, map(conventions.asked_for, read)))
        # In `n_bandit` and in `range(bandit)`, it is only their number.
        is_counted = any(use.name in holders and use.given_to == "range" for use in self._uses)
        return bool(read) or not (_counts_the_arms(name) or is_counted)

    def is_on_offer(self, parameter: str, method: object) -> bool:
        """Whether a parameter of the method that chooses is for a list of the arms to pick from."""
        code = code_of(method)
        is_named = conventions.ON_OFFER.fullmatch(parameter)
        if not (code and (is_named or conventions.POOL.fullmatch(parameter))):
            return False
        if is_named and not _counts_the_arms(parameter):
            return True
        uses = [use for use in uses_in(with_inner_codes(code)) if not use.owner]
        return is_a_list({parameter}, uses)

    def is_a_list(self, name: str, method: str) -> bool:
        """Whether the class measures a parameter of a method, or loops over it."""
        if self._code.assigns(method, name):
            return False
        # Another method's variable of the same name proves nothing; nor does `self.arms = [...]`.
        own = [use for use in self._uses_in(method) if use.name == name and not use.owner]
        kept_as = {use.kept_as for use in own} - {""}
        of_attributes = [use for use in self._uses if use.name in kept_as and use.owner == "self"]
        return is_a_list({name, *kept_as}, own + of_attributes)

    def _uses_in(self, *methods: str) -> list[Use]:
        return uses_in(self._code.codes(methods))


def _counts_the_arms(name: str) -> bool:
    return bool(conventions.ARM_COUNT.fullmatch(conventions.squeezed(name)))
