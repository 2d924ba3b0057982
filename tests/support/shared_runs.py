"""Single runs that tests share. A lesson's pages show the same few runs again and again."""

from functools import cached_property
from unittest.mock import patch

from bandit_explorer.presentation import compute
from bandit_explorer.simulation.engines import play_alone
from bandit_explorer.simulation.run import play

_TRACES = {}


def trace_played_once(policy, tape, report):
    """What `play_alone` gives."""
    key = (policy, tape.declared, tape.seed, tape.run)
    if key not in _TRACES:
        _TRACES[key] = play_alone(policy, tape, report)
    return _TRACES[key]


def shared_run(scenario, number):
    """What `play` gives. A policy that has played this run before does not play it again."""
    return play(scenario, number, play_policy=trace_played_once)


class _TraceOnDemand:
    """A trace that is played when it is first read."""

    def __init__(self, policy, tape, report):
        self._arguments = policy, tape, report

    @cached_property
    def _trace(self):
        return trace_played_once(*self._arguments)

    def __getattr__(self, name):
        return getattr(self._trace, name)


def run_on_demand(scenario, number):
    """What `shared_run` gives, but a policy plays only if its trace is read."""
    return play(scenario, number, play_policy=_TraceOnDemand)


def sharing_runs():
    """A context in which `snapshot_of` takes its runs from `shared_run`."""
    return patch.object(compute, "play", lambda scenario, number, *_: shared_run(scenario, number))
