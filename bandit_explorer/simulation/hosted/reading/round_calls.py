"""What the parameters stand for, of a method that is called in each round."""

from collections.abc import Collection, Sequence
from inspect import Parameter

from bandit_explorer.model.class_code import conventions
from bandit_explorer.simulation.hosted.reading.bytecode import ignores, returns_as_it_is
from bandit_explorer.simulation.hosted.reading.handing import Handing
from bandit_explorer.simulation.hosted.reading.parameter_names import (
    Meaning,
    Meanings,
    doubt,
    generators_among,
    is_a_size_letter,
    is_required,
    linear_among,
    names_a_loss,
    names_the_round,
    part_of_a_pull,
    plainly_names_the_horizon,
    says_nothing,
    sizes_among,
)
from bandit_explorer.simulation.hosted.reading.records import PullRecord, record_in
from bandit_explorer.simulation.hosted.reading.signatures import named_parameters
from bandit_explorer.simulation.hosted.reading.steps import code_of

PULL = [Meaning.ARM, Meaning.REWARD]
# These meanings are never guesses, so the user is not told of them.
_PLAIN = (Meaning.HORIZON, Meaning.CONTEXT, Meaning.FEATURES, Meaning.GIVEN)


class RoundCall:
    """The `meanings` of one method's parameters. Each rule takes from those that are left."""

    def __init__(
        self,
        method: object,
        parameters: Sequence[Parameter],
        handing: Handing,
        offered: Collection[Meaning],
        *,
        learns: bool,
    ) -> None:
        """Read a method.

        Args:
            method: The method.
            parameters: Its parameters, less `self`.
            handing: How its class uses a bandit, and which arguments the user has given.
            offered: It has the context and the features, if the scenario does.
            learns: Whether the method is told the arm and the reward.
        """
        self._method = method
        self._parameters = parameters
        self.record: PullRecord | None = None  # A parameter takes the pull in this form.
        self._learns = learns
        self.meanings: Meanings = linear_among(parameters, {Meaning.FEATURES} & {*offered})
        for name in self.open_to_the_user:
            if name in handing.given:
                self.meanings[name] = Meaning.GIVEN
        if learns:
            self._find_the_record()
            self._find_the_named_pull()
        else:
            self._find_the_arms(handing)
        self._find_the_circumstances()
        self.meanings |= generators_among(self.unfilled)
        if Meaning.CONTEXT in offered:
            self._find_the_context(learns)
        if learns:
            self._find_the_unnamed_pull()
        if self.reward and names_a_loss(self.reward) and not self.record:
            self.meanings[self.reward.name] = Meaning.LOSS
        unread = [each.name for each in self.unfilled if ignores(method, each.name)]
        self.meanings |= dict.fromkeys(unread, Meaning.NOTHING)

    @property
    def unfilled(self) -> list[Parameter]:
        """The parameters that need a value and have no meaning."""
        return list(filter(is_required, self._left))

    @property
    def open_to_the_user(self) -> list[str]:
        """The names of the parameters for which the user may give an argument."""
        required = filter(is_required, self._parameters)
        return [each.name for each in required if not part_of_a_pull(each)]

    @property
    def reward(self) -> Parameter | None:
        """The parameter that gets the reward or the loss, if any does."""
        for each in self._parameters:
            if self.meanings.get(each.name) in (Meaning.REWARD, Meaning.LOSS, Meaning.RECORD):
                return each
        return None

    @property
    def guesses(self) -> Meanings:
        """Those meanings that the names of their parameters do not settle."""
        guesses = {}
        for each in self._parameters:
            meaning = self.meanings.get(each.name)
            if meaning and self._is_a_guess(each, meaning):
                guesses[each.name] = meaning
        return guesses

    def _is_a_guess(self, parameter: Parameter, meaning: Meaning) -> bool:
        if meaning in PULL:
            return says_nothing(parameter)
        if meaning is Meaning.ARMS:  # In `update`, a `k` or an `arm_count` may be the arm's pulls.
            return self._learns
        return meaning not in _PLAIN

    @property
    def _left(self) -> list[Parameter]:
        return [each for each in self._parameters if each.name not in self.meanings]

    @property
    def _parts_found(self) -> list[Meaning]:
        """The meanings that a parameter, or a field of the record, already has."""
        return [*self.meanings.values(), *(self.record.fields.values() if self.record else ())]

    def _find_the_record(self) -> None:
        for each in self.unfilled:
            if record := record_in(self._method, each.name):
                self.record = record
                self.meanings[each.name] = Meaning.RECORD
                return

    def _find_the_named_pull(self) -> None:
        """Of two parameters that are named for the arm or for the reward, the likelier wins."""
        for each in sorted(self._left, key=lambda each: (not is_required(each), doubt(each))):
            meaning = part_of_a_pull(each)
            if meaning and meaning not in self._parts_found:
                self.meanings[each.name] = meaning

    def _find_the_unnamed_pull(self) -> None:
        """Names that say nothing take what is left, in the order of `update(arm, reward)`."""
        wanted = [meaning for meaning in PULL if meaning not in self._parts_found]
        unnamed = [each.name for each in self.unfilled if says_nothing(each)]
        if len(unnamed) == len(wanted):
            self.meanings |= dict(zip(unnamed, wanted, strict=True))
        elif len(unnamed) == 1 and Meaning.REWARD in wanted:
            self.meanings[unnamed[0]] = Meaning.REWARD

    def _find_the_arms(self, handing: Handing) -> None:
        """A method that chooses may be shown the bandit, or a list of the arms on offer."""
        for each in self.unfilled:
            if handing.is_on_offer(each.name, self._method):
                has_ids = handing.reads_an_id_in(self._method)
                self.meanings[each.name] = Meaning.ARM_LIST if has_ids else Meaning.ARM_NUMBERS
            elif handing.is_the_bandit(each.name):
                self.meanings[each.name] = Meaning.BANDIT

    def _find_the_circumstances(self) -> None:
        """Find the parameters for the round, the number of arms and the horizon."""
        rounds = [each.name for each in self._left if names_the_round(each)]
        sizes = sizes_among([each for each in self.unfilled if not is_a_size_letter(each)])
        for each in self.unfilled:
            if sizes.get(each.name) is Meaning.ARMS or plainly_names_the_horizon(each):
                self.meanings[each.name] = sizes.get(each.name, Meaning.HORIZON)
        self.meanings |= dict.fromkeys(rounds[:1], Meaning.ROUND)

    def _find_the_context(self, learns: bool) -> None:
        names = [each.name for each in self._left if conventions.CONTEXT.fullmatch(each.name)]
        if not names:
            return
        name = max(names, key=len)  # Of `x` and `context`, the longer is the plainer.
        unnamed = [each.name for each in self.unfilled if says_nothing(each)]
        is_the_reward = learns and not self.reward and unnamed[-1:] == [name]  # `update(arm, x)`
        if not is_the_reward:
            self.meanings[name] = Meaning.CONTEXT


def first_round_of(choose: object) -> int:
    """The number from which a class counts rounds. It is 0 if it may give the round as the arm."""
    if not (callable(choose) and code_of(choose)):
        return 1
    rounds = filter(names_the_round, named_parameters(choose))
    return 0 if any(returns_as_it_is(choose, each.name) for each in rounds) else 1
