"""Words on what was recognised in a class, and on what was left out of its file."""

import numbers
import traceback

from bandit_explorer.model.class_code import conventions
from bandit_explorer.model.class_code.arguments import ARMS
from bandit_explorer.model.class_code.user_code import CodeFiles
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted import libraries
from bandit_explorer.simulation.hosted.faults import BadAnswer
from bandit_explorer.simulation.hosted.loading import excerpt_for
from bandit_explorer.simulation.hosted.making import Maker
from bandit_explorer.simulation.hosted.reading.parameter_names import Meaning
from bandit_explorer.simulation.hosted.reading.roles import Roles
from bandit_explorer.simulation.hosted.reading.round_calls import first_round_of
from bandit_explorer.simulation.hosted.reading.starting_calls import TELLING_THE_ARMS
from bandit_explorer.simulation.hosted.stand_in import WholeNumber

_MOST_NAMES = 4
_PYTHON_2 = {
    "'iteritems'": "items()",
    "'itervalues'": "values()",
    "'iterkeys'": "keys()",
    "'has_key'": "key in table",
}


def recognised(maker: Maker, policy: PythonPolicy) -> str:
    """Sentences on all that the user did not say; empty for a class in the manual's own form."""
    sentences = [
        _on_methods(maker.roles, policy),
        *_on_parameters(maker),
        *_on_schedules(maker, policy),
        *_on_the_neglected(maker.roles),
        *_on_the_file(policy),
    ]
    if _on_methods(maker.roles, policy) and not _may_know_its_arms(maker, policy):
        sentences.append(
            'It is not told the number of arms; if a parameter is for that, give it "K"'
        )
    if conventions.SETTING_UP.fullmatch(maker.roles.passed_over):
        sentences.append(f"{maker.roles.passed_over}() is not called. {maker.setup_hint}")
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def on_decoys(names: list[str]) -> str:
    """Words to follow `recognised`, if the class has asked its bandit for the true means."""
    if not names:
        return ""
    return (
        f"It gets made-up numbers for its bandit's {_listed(names)}. Other numbers change none "
        "of its choices, but any regret that it works out for itself is wrong."
    )


def on_unkept_tallies(names: list[str], roles: Roles) -> str:
    """A sentence on the tallies that the class reads but does not keep; empty if it has none."""
    if not names:
        return ""
    return (
        f"Its results may be wrong, because it reads {_listed(names)} but never updates "
        f"{'it' if len(names) == 1 else 'them'}; if its caller does that, move the line into "
        f"{roles.update}()."
    )


def on_the_calls(error: BaseException, maker: Maker, policy: PythonPolicy) -> str:
    """What the app expects of methods that it has recognised, if that may explain the error."""
    roles = maker.roles
    if roles.choose == roles.update or not _on_methods(roles, policy):
        return ""
    if not _may_come_from_a_call(error, maker):
        return ""
    lead = f"The app calls {roles.choose}() for an arm, and tells {roles.update}()"
    call = maker.round_calls.get(roles.update)
    if call and call.reward and not call.record and Meaning.ARM not in call.meanings.values():
        return (
            f"{lead} only the reward, as a number in {call.reward.name}. "
            f"For the arm too, write {roles.update}(self, arm, reward)"
        )
    return f"{lead} that arm and the reward. Change them to fit"


def on_an_error(error: BaseException, policy: PythonPolicy) -> str:
    """What to do about a common error, such as a missing module; empty if nothing is known."""
    if isinstance(error, ModuleNotFoundError):
        return (
            "If it is a module of your own, put it beside the file. "
            "If it is a library, install it or take out what uses it"
        )
    if isinstance(error, TypeError) and "not callable" in str(error) and policy.arguments:
        return "If it needs a function that is no formula in t, give that parameter a default"
    if isinstance(error, TypeError) and f"'{WholeNumber.__name__}' object" in str(error):
        return "Its bandit gave a number, not a list. For the arms, write range(bandit.n_arms)"
    for sign, remedy in _PYTHON_2.items():
        if isinstance(error, AttributeError) and sign in str(error):
            return f"That is Python 2. Write {remedy}"
    name = error.name if isinstance(error, NameError) else ""
    if name and isinstance(policy.code, CodeFiles) and name in excerpt_for(policy).left_unset:
        return (
            f"Only the file's own experiment sets {name}, and that is not run. "
            "Make it a constant, or a parameter of the class"
        )
    return ""


def _may_come_from_a_call(error: BaseException, maker: Maker) -> bool:
    """Whether a method gave no arm, or may have been told a value of a kind it did not expect."""
    if isinstance(error, BadAnswer):
        return True
    takes_a_number_for_an_object = isinstance(error, AttributeError) and isinstance(
        error.obj, numbers.Number
    )
    if not (takes_a_number_for_an_object or isinstance(error, TypeError | LookupError)):
        return False
    told_nothing = {name for name, call in maker.round_calls.items() if not call.meanings}
    return _running_at(error).isdisjoint(told_nothing)


def may_come_from_a_stand_in(error: BaseException, roles: Roles) -> bool:
    """Whether a class that holds a stand-in may have failed for what that lacks."""
    if isinstance(error, TypeError):
        # While it is being told a pull, the form of that pull is the likelier cause.
        return roles.pulls_itself or roles.update not in _running_at(error)
    return isinstance(error, AttributeError)


def _running_at(error: BaseException) -> set[str]:
    """The names of the functions through which an error has passed."""
    return {frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)}


def _on_methods(roles: Roles, policy: PythonPolicy) -> str:
    if (roles.choose, roles.update, roles.setup) == (policy.choose, policy.update, policy.setup):
        return ""
    words = f"{roles.choose}() chooses, and {roles.update}() learns"
    if roles.pulls_itself:
        words = f"{roles.choose}() chooses, pulls and learns"
    elif roles.choose == roles.update:
        words = f"{roles.choose}() both learns and chooses"
    return f"{roles.setup}() sets it up, {words}" if roles.setup else words


def _may_know_its_arms(maker: Maker, policy: PythonPolicy) -> bool:
    has_a_list = any(isinstance(value, list) for value in policy.arguments.values())
    return has_a_list or ARMS in policy.arguments.values() or maker.gets(*TELLING_THE_ARMS)


def _on_parameters(maker: Maker) -> list[str]:
    first_round = first_round_of(getattr(maker.abilities.cls, maker.roles.choose, None))
    sentences = []
    for name, meaning in maker.calls.guesses.items():
        sentences.append(f"The parameter {name} gets {_words(meaning, first_round)}")
    for method, call in maker.round_calls.items():
        for name, meaning in call.guesses.items():
            words = _words(meaning, first_round)
            if call.record and meaning is Meaning.RECORD:
                words = call.record.shown
            sentences.append(f"In {method}(), {name} gets {words}")
    return sentences


def _on_schedules(maker: Maker, policy: PythonPolicy) -> list[str]:
    sentences = []
    for name in maker.abilities.schedules:
        value = policy.arguments[name]
        gives = f"{value}, where t is what it passes"
        if not isinstance(value, str):
            gives = f"{value} each time"
        sentences.append(f"It calls {name}, which gives {gives}")
    return sentences


def _on_the_neglected(roles: Roles) -> list[str]:
    remedy = f"if it belongs in each round, call it from {roles.update}()"
    return [f"{name}() is never called; {remedy}" for name in roles.neglected]


def _words(meaning: Meaning, first_round: int) -> str:
    return f"{meaning.value}, from {first_round}" if meaning is Meaning.ROUND else meaning.value


def _on_the_file(policy: PythonPolicy) -> list[str]:
    code = policy.code
    if not isinstance(code, CodeFiles):
        return []
    excerpt = excerpt_for(policy)
    sentences = []
    if code.cells:
        sentences.append("Of the notebook, only the imports and definitions that it needs are run")
        if excerpt.redefined:
            sentences.append(f"The last definition of {_listed(excerpt.redefined)} counts")
    elif not excerpt.is_whole:
        sentences.append("The file's own experiment is not run")
    if above := sorted(code.layout.above):
        sentences.append(f"It imports {_listed(above)} from a folder above its own")
    if missing := libraries.missing():
        sentences.append(f"It runs without {_listed(missing)}, which could not be imported")
    return sentences


def _listed(names: list[str]) -> str:
    listed = ", ".join(names[:_MOST_NAMES])
    return f"{listed} and others" if len(names) > _MOST_NAMES else listed
