"""Playing a user's Python class. The work is done in `hosted`, in another process.

`hosted` is imported late, so that a scenario without a class opens sooner.
"""

from dataclasses import replace

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation import isolation
from bandit_explorer.simulation.one_run_engine import OneRunEngine
from bandit_explorer.simulation.progress import Report, no_report
from bandit_explorer.simulation.trace import Trace


class ClassEngine(OneRunEngine):
    """The engine that has a host process play a user's class."""

    _policy: PythonPolicy

    def play(self, report: Report) -> Trace:
        from bandit_explorer.simulation.hosted.indices import indices_of
        from bandit_explorer.simulation.hosted.player import choices_and_remarks_of

        policy = self._policy
        tape = self._tape
        if policy.held_back:
            raise BanditError(f"{policy.held_back}; if you trust it, allow it (allow_code=True)")
        sent = policy.as_it_stands()  # The indices may be asked for much later.
        luck = tape.declared, tape.seed, tape.run
        choices, recognised = isolation.call(choices_and_remarks_of, sent, report, luck)

        def recorder(report: Report) -> Floats:
            return isolation.call(indices_of, sent, report, luck, choices)

        trace = Trace(policy, tape, choices, recorder=recorder)
        trace.recognised = recognised
        return trace


def what_is_recognised(policy: PythonPolicy) -> str:
    """Sentences on how a class is read; empty if it has the manual's own form, or cannot load."""
    from bandit_explorer.simulation.hosted.player import recognised_in

    try:
        return isolation.call(recognised_in, policy.as_it_stands(), no_report)
    except BanditError:  # Its run will say why, and in which policy.
        return ""


def share_out(arguments: dict[str, object], policies: list[PythonPolicy]) -> list[PythonPolicy]:
    """The policies, each with those of the arguments that its class's constructor takes.

    It raises `BanditError` if no class takes one of the arguments.
    """
    from bandit_explorer.simulation.hosted.player import arguments_taken

    with_arguments = []
    untaken = list(arguments)
    all_parameters: list[str] = []
    for policy in policies:
        taken, parameters, _ = isolation.call(arguments_taken, policy, no_report, arguments)
        with_arguments.append(replace(policy, arguments={name: arguments[name] for name in taken}))
        untaken = [name for name in untaken if name not in taken]
        all_parameters += parameters
    if untaken:
        remedy = "leave it out"
        if all_parameters:
            remedy = suggestion(untaken[0], dict.fromkeys(all_parameters))
        raise BanditError(f"no class takes {quoted(untaken[0])}; {remedy}")
    return with_arguments
