"""Playing policies against the tape."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_RUNS
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.class_code.method_question import MethodQuestion
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.engines import follow, play_alone
from bandit_explorer.simulation.progress import Report, no_report
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

RUN_NUMBER = Number("Run", "Which of the seed's runs is shown.", 1, MAX_RUNS, whole=True, step=1)

PlayPolicy = Callable[[Policy, Tape, Report], Trace]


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
        return {
            trace.policy: trace.notice
            for trace in self.traces
            if trace.notice and not trace.policy.held_back
        }

    def following(self, policy: int, leader: int, report: Report = no_report) -> Trace:
        """One policy's numbers on the history that another's choices made. Both are positions."""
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
    play_policy: PlayPolicy = play_alone,
) -> Run:
    """Play every policy of a scenario through one run.

    Args:
        scenario: What to play.
        run: The run's number, from 1.
        progress: A function that is called very often with the share done. It may raise to stop.
        earlier: A run whose tape and traces are reused, as far as they are the same.
        tolerant: If true, a policy that fails or is held back gets a trace with only a notice.
        play_policy: What gives one policy's trace.
    """
    with inside("run"):
        RUN_NUMBER.clean(run)
    tape = Tape(scenario.environment, scenario.seed, int(run))
    reusable: dict[Policy, Trace] = {}
    if earlier and earlier.tape.holds_the_same_as(tape):
        tape = earlier.tape
        reusable = {_nameless(trace.policy): trace for trace in earlier.traces if not trace.notice}
    all_rounds = scenario.horizon * len(scenario.policies)
    traces: list[Trace] = []

    def report(rounds: int) -> None:
        if progress:
            progress((len(traces) * scenario.horizon + rounds) / all_rounds)

    if tolerant:
        play_policy = partial(_play_or_give_notice, play_policy)
    for number, policy in enumerate(scenario.policies, 1):
        if _nameless(policy) in reusable:
            trace = copy(reusable[_nameless(policy)])
            trace.policy = policy
        else:
            with inside(f"policies.{number}"):
                trace = play_policy(policy, tape, report)
        traces.append(trace)
    return Run(scenario, tape, tuple(traces))


def _nameless(policy: Policy) -> Policy:
    """The policy without its name, which changes no run."""
    return replace(policy, name="") if policy.name else policy


def _play_or_give_notice(
    play_policy: PlayPolicy, policy: Policy, tape: Tape, report: Report
) -> Trace:
    if policy.held_back:
        return Trace.unplayed(policy, tape, f"{policy.held_back}.")
    try:
        trace = play_policy(policy, tape, report)
        trace.record(report)  # A user's class may fail only when it is asked for its indices.
    except MethodQuestion as question:
        trace = Trace.unplayed(policy, tape, f"{question.words}? Answer on its card.")
        trace.question = question.with_traceback(None)
        return trace
    except BanditError as error:
        notice = error.problem if error.problem.endswith("?") else f"{error.problem}."
        return Trace.unplayed(policy, tape, notice)
    return trace
