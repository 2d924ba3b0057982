"""Playing policies against the tape."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace

from bandit_explorer.base.errors import inside
from bandit_explorer.base.limits import MAX_RUNS
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.single_run import play_alone
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

RUN_NUMBER = Number("Run", "Which of the seed's runs is shown.", 1, MAX_RUNS, whole=True, step=1)


@dataclass(frozen=True)
class Run:
    """One run of a scenario: the trace of every policy on one tape."""

    scenario: Scenario
    tape: Tape
    traces: tuple[Trace, ...]

    @property
    def number(self) -> int:
        return self.tape.run


def play(
    scenario: Scenario,
    run: int = 1,
    progress: Callable[[float], None] | None = None,
    earlier: Run | None = None,
) -> Run:
    """Compute a run. `progress` hears the share done, very often, and may raise to stop it.

    Whatever an `earlier` run has in common with this one is not computed again.
    """
    with inside("run"):
        RUN_NUMBER.clean(run)
    tape = Tape(scenario.environment, scenario.seed, int(run))
    known: dict[Policy, Trace] = {}
    if earlier and earlier.tape.holds_the_same_as(tape):
        tape = earlier.tape
        known = {replace(trace.policy, name=""): trace for trace in earlier.traces}
    all_rounds = scenario.horizon * len(scenario.policies)
    traces: list[Trace] = []

    def report(rounds: int) -> None:
        if progress:
            progress((len(traces) * scenario.horizon + rounds) / all_rounds)

    for policy in scenario.policies:
        if trace := copy(known.get(replace(policy, name=""))):
            trace.policy = policy
        traces.append(trace or play_alone(policy, tape, report))
    return Run(scenario, tape, tuple(traces))
