"""Playing policies against the tape."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_RUNS
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.engines import follow, play_alone
from bandit_explorer.simulation.progress import Report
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

    @cached_property
    def sampled(self) -> Scenario:
        """The scenario with this run's own means."""
        return self.scenario.sampled(self.number)

    @property
    def failures(self) -> dict[Policy, str]:
        """Why each policy that was free to play did not."""
        return {t.policy: t.notice for t in self.traces if t.notice and not t.policy.held_back}

    def following(self, policy: int, leader: int, report: Report = lambda rounds: None) -> Trace:
        """One policy's numbers on the history that another's choices made."""
        if (policy, leader) not in self._followed:
            choices = self.traces[leader].choices
            trace = follow(self.scenario.policies[policy], self.tape, choices, report)
            self._followed[policy, leader] = trace
        return self._followed[policy, leader]

    @cached_property
    def _followed(self) -> dict[tuple[int, int], Trace]:
        return {}


def play(
    scenario: Scenario,
    run: int = 1,
    progress: Callable[[float], None] | None = None,
    earlier: Run | None = None,
    *,
    tolerant: bool = False,
) -> Run:
    """Compute a run. `progress` hears the share done, very often, and may raise to stop it.

    Whatever an `earlier` run has in common with this one is not computed again.
    If it is `tolerant`, a policy that fails or is held back gets a trace with only a notice.
    """
    with inside("run"):
        RUN_NUMBER.clean(run)
    tape = Tape(scenario.environment, scenario.seed, int(run))
    known: dict[Policy, Trace] = {}
    if earlier and earlier.tape.holds_the_same_as(tape):
        tape = earlier.tape
        known = {
            replace(trace.policy, name=""): trace for trace in earlier.traces if not trace.notice
        }
    all_rounds = scenario.horizon * len(scenario.policies)
    traces: list[Trace] = []

    def report(rounds: int) -> None:
        if progress:
            progress((len(traces) * scenario.horizon + rounds) / all_rounds)

    def played(policy: Policy) -> Trace:
        if not tolerant:
            return play_alone(policy, tape, report)
        if policy.held_back:
            return Trace.unplayed(policy, tape, f"{policy.held_back}.")
        try:
            (trace := play_alone(policy, tape, report)).record(report)
        except BanditError as error:
            return Trace.unplayed(policy, tape, error.problem + "." * (error.problem[-1] != "?"))
        return trace

    for number, policy in enumerate(scenario.policies, 1):
        if trace := copy(known.get(replace(policy, name=""))):
            trace.policy = policy
        with inside(f"policies.{number}"):
            traces.append(trace or played(policy))
    return Run(scenario, tape, tuple(traces))
