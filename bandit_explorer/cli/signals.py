"""What Ctrl-C and a request to terminate do: end the program quietly, leaving nothing behind."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from types import FrameType

_ENDINGS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
_RETRY_S = 0.02
_TIDYING_S = 5.0  # for so long, code that is handling an exception is left in peace

# An exception inside these modules leaves a module, one of Qt's types or a child half made.
_DELICATE = ("importlib._bootstrap", "enum", "shibokensupport", "bandit_explorer.base.processes")


class Stopped(KeyboardInterrupt):
    """A signal asked the program to end. `status` is what a shell reports for that signal."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


def ending_at_once() -> AbstractContextManager[None]:
    """Let Ctrl-C end the process as the system does, for as long as there is nothing to tidy."""
    return _handling([signal.SIGINT], signal.SIG_DFL)


@contextmanager
def unwinding() -> Iterator[None]:
    """Raise `Stopped` at a signal, so that drafts are removed and workers are ended.

    A library may swallow that exception or raise another, so the signal is repeated until the
    block is left, and whatever leaves it then is `Stopped`.
    """
    callers, handled = set(_stack(sys._getframe())), sys.exception()
    received, is_over, peace_until = 0, False, 0.0
    report_ignored = sys.unraisablehook

    def repeat() -> None:
        while not is_over:
            _thread.interrupt_main(signal.Signals(received))
            time.sleep(_RETRY_S)

    def stop(number: int, frame: FrameType | None) -> None:
        nonlocal received, peace_until
        if not received:
            received, peace_until = number, time.monotonic() + _TIDYING_S
            sys.unraisablehook = lambda ignored: None
            _thread.start_new_thread(repeat, ())  # `threading` takes locks, which may be held
        if is_over or (sys.exception() is not handled and time.monotonic() < peace_until):
            return
        modules = (str(f.f_globals.get("__name__")) for f in _stack(frame) if f not in callers)
        if not any(module.startswith(_DELICATE) for module in modules):
            peace_until = time.monotonic() + _TIDYING_S
            raise Stopped(received)

    with _handling(_ENDINGS, stop):
        try:
            yield
        finally:
            is_over, sys.unraisablehook = True, report_ignored
            if received:
                raise Stopped(received) from None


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
