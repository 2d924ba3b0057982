"""Single runs that tests share. A lesson's pages show the same few runs again and again."""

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


def sharing_runs():
    """A context in which `snapshot_of` takes its runs from `shared_run`."""
    return patch.object(compute, "play", lambda scenario, number, *_: shared_run(scenario, number))
