"""A signal ends a command's work, whatever the code that it interrupts does about that."""

import signal
import time
from contextlib import suppress

import pytest

from bandit_explorer.cli.signals import EndedBySignal, unwinding


def swallowed():
    with suppress(KeyboardInterrupt):
        signal.raise_signal(signal.SIGTERM)


def changed():
    try:
        signal.raise_signal(signal.SIGTERM)
    except KeyboardInterrupt:
        raise AttributeError from None


def in_a_finaliser():
    class Dying:
        def __del__(self):
            signal.raise_signal(signal.SIGTERM)

    Dying()


@pytest.mark.parametrize("work", [swallowed, changed, in_a_finaliser])
def test_the_work_stops_and_its_tidying_is_left_to_finish(work):
    def command():
        try:
            work()
            for _ in range(1000):
                time.sleep(0.01)
            done.append("too much")
        finally:
            signal.raise_signal(signal.SIGTERM)
            time.sleep(0.1)
            done.append("tidied")

    done, before = [], signal.getsignal(signal.SIGTERM)
    with pytest.raises(EndedBySignal) as stop, unwinding():
        command()
    assert (stop.value.status, done) == (143, ["tidied"])
    assert signal.getsignal(signal.SIGTERM) == before
