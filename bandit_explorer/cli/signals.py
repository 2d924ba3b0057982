"""What Ctrl-C and a request to terminate do: end the program quietly, leaving nothing behind."""

import _thread
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from types import FrameType

_ENDINGS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
_RETRY_S = 0.01
_TIDYING_S = 3.0  # for so long a second signal is taken as part of the first

# An exception raised inside these is swallowed, turns into a crash, or strands a child.
_DELICATE = ("importlib._bootstrap", "multiprocessing.popen_spawn", "multiprocessing.resource_")


class Stopped(KeyboardInterrupt):
    """A signal asked the program to end. `status` is what a shell reports for that signal."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


def ending_at_once() -> AbstractContextManager[None]:
    """Let Ctrl-C end the process as the system does, for as long as there is nothing to tidy."""
    return _handling([signal.SIGINT], signal.SIG_DFL)


def unwinding() -> AbstractContextManager[None]:
    """Raise `Stopped` at a signal, so that drafts are removed and workers are ended."""
    import inspect

    callers = set(_stack(inspect.currentframe()))
    quiet_until = 0.0

    def stop(number: int, frame: FrameType | None) -> None:
        nonlocal quiet_until
        if time.monotonic() < quiet_until:
            return
        modules = (str(f.f_globals.get("__name__")) for f in _stack(frame) if f not in callers)
        if any(module.startswith(_DELICATE) for module in modules):
            _thread.start_new_thread(_repeat, (number,))  # `threading` takes locks
            return
        quiet_until = time.monotonic() + _TIDYING_S
        raise Stopped(number)

    return _handling(_ENDINGS, stop)


def _repeat(number: int) -> None:
    time.sleep(_RETRY_S)
    _thread.interrupt_main(signal.Signals(number))


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


@contextmanager
def _handling(
    numbers: Iterable[signal.Signals],
    handler: Callable[[int, FrameType | None], None] | signal.Handlers,
) -> Iterator[None]:
    with ExitStack() as cleanup:
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                # One that is ignored, as under nohup or in a background job, stays so.
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    cleanup.callback(signal.signal, number, signal.signal(number, handler))
        yield
