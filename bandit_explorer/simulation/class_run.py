"""Playing a user's Python class. The work is done in `hosted`, in another process."""

from dataclasses import replace

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation import isolation
from bandit_explorer.simulation.lookahead import Report
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace


def play_class(policy: PythonPolicy, tape: Tape, report: Report) -> Trace:
    # These are imported late, so that a scenario without a class opens sooner.
    from bandit_explorer.simulation.hosted.indices import indices_of
    from bandit_explorer.simulation.hosted.player import choices_of

    if policy.held_back:
        raise BanditError(f"{policy.held_back}; if you trust it, allow it (allow_code=True)")
    sent = policy.as_it_stands()  # The indices may be asked for much later.
    luck = tape.declared, tape.seed, tape.run
    choices = isolation.call(choices_of, sent, report, luck)

    def recorder(report: Report) -> Floats:
        return isolation.call(indices_of, sent, report, luck, choices)

    return Trace(policy, tape, choices, recorder=recorder)


def share_out(arguments: dict[str, object], policies: list[PythonPolicy]) -> list[PythonPolicy]:
    """The policies, each with the arguments that its class takes. Every one must be taken."""
    from bandit_explorer.simulation.hosted.player import arguments_taken

    given = []
    untaken = list(arguments)
    parameters: list[str] = []
    for policy in policies:
        taken, own = isolation.call(arguments_taken, policy, lambda rounds: None, list(arguments))
        given.append(replace(policy, arguments={name: arguments[name] for name in taken}))
        untaken = [name for name in untaken if name not in taken]
        parameters += own
    if untaken:
        remedy = suggestion(untaken[0], dict.fromkeys(parameters)) if parameters else "leave it out"
        raise BanditError(f"no class takes {quoted(untaken[0])}; {remedy}")
    return given
