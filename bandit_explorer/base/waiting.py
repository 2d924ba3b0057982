"""One long call into a library, during which the caller goes on reporting progress."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

_INTERVAL_S = 0.05


def call_while(waiting: Callable[[], None], call: Callable[[], object]) -> None:
    """Run `call` on a thread, and call `waiting` every 50 ms until it ends.

    If `waiting` raises, the call still runs to its end, so that its file can be removed.
    """
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(call)
        while wait([done], _INTERVAL_S).not_done:
            waiting()
        done.result()
