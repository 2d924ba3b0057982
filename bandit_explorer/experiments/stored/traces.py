"""Single runs on disk. A page shows one beside its chart, and a long one can take seconds."""

from dataclasses import replace
from typing import NamedTuple

from bandit_explorer.base.progress import Progress
from bandit_explorer.experiments.batch import Batch
from bandit_explorer.experiments.regret import RegretMeasure
from bandit_explorer.experiments.spec import TraceSpec
from bandit_explorer.experiments.stored.disk_cache import DiskCache
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.engines import play_alone
from bandit_explorer.simulation.progress import Report
from bandit_explorer.simulation.state_checkpoints import StateCheckpoints
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace

# A run that is forecast to be quicker is simply played, so a usual launch or drag reads no file.
_WORTH_STORING_S = 0.03
# A run this long is stored whatever the forecast, which cannot tell how often the leader changes.
_LONG_HORIZON = 5000


class RunRequest(NamedTuple):
    """One run of a scenario, whose slow traces are to be stored."""

    scenario: Scenario
    run: int


def recall_or_play(disk: DiskCache, policy: Policy, tape: Tape, report: Report) -> Trace:
    """Give what `play_alone` would, from the stored choices and state if there are any."""
    spec = _spec_if_slow(policy, tape)
    stored = disk.load(spec) if spec else None
    if stored is None:
        return play_alone(policy, tape, report)
    choices, checkpoints = stored
    if checkpoints is None:
        return Trace(policy, tape, choices)
    return Trace(policy, tape, choices, StateCheckpoints.from_parts(*checkpoints))


def store_run(disk: DiskCache, request: RunRequest, progress: Progress) -> None:
    """Play each slow policy of a run that the disk lacks, and have its trace stored."""
    scenario = request.scenario
    tape = Tape(scenario.environment, scenario.seed, request.run)
    for policy in scenario.policies:
        progress(0.0)  # This lets the listener stop the work.
        spec = _spec_if_slow(policy, tape)
        if spec and disk.key(spec) and disk.load(spec) is None:
            trace = play_alone(policy, tape, lambda rounds: progress(0.0))
            checkpoints = trace.checkpoints.parts() if trace.checkpoints else None
            disk.save({spec: (trace.choices, checkpoints)})


def _spec_if_slow(policy: Policy, tape: Tape) -> TraceSpec | None:
    if policy.is_user_class:
        return None
    one_run = range(tape.run, tape.run + 1)
    batch = Batch(policy, (tape.declared,), tape.seed, one_run, RegretMeasure(detailed=False))
    if tape.declared.horizon < _LONG_HORIZON and batch.seconds < _WORTH_STORING_S:
        return None
    return TraceSpec(replace(policy, name=""), tape.declared.nameless, tape.seed, tape.run)
