"""What Ctrl-C and a request to terminate do: end the program quietly, leaving nothing behind."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from types import FrameType

# Each system has only some of these.
_ENDING_SIGNALS = [
    each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
]
_SHELL_STATUS_BASE = 128  # A shell reports a signal as this plus the signal's number.
_REPEAT_INTERVAL_S = 0.02
_CLEANUP_GRACE_S = 5.0  # For so long, code that is handling an exception is not interrupted.

# An exception inside these modules leaves a module, one of Qt's types or a child half made.
_UNINTERRUPTIBLE_MODULES = (
    "importlib._bootstrap",
    "enum",
    "shibokensupport",
    "bandit_explorer.base.processes",
)


class EndedBySignal(KeyboardInterrupt):
    """A signal asked the program to end. `status` is what a shell reports for that signal."""

    def __init__(self, number: int) -> None:
        self.status = _SHELL_STATUS_BASE + number


def exit_status(interruption: KeyboardInterrupt) -> int:
    """The status with which the program ends after an interruption."""
    if isinstance(interruption, EndedBySignal):
        return interruption.status
    return _SHELL_STATUS_BASE + signal.SIGINT


def ending_at_once() -> AbstractContextManager[None]:
    """Let Ctrl-C end the process as the system does, for as long as there is nothing to tidy."""
    return _handling([signal.SIGINT], signal.SIG_DFL)


@contextmanager
def unwinding() -> Iterator[None]:
    """Raise `EndedBySignal` at a signal, so that drafts are removed and workers are ended.

    A library may swallow that exception or raise another, so the signal is repeated until the
    block is left, and whatever leaves it then is `EndedBySignal`.
    """
    stopper = _Stopper()
    usual_hook = sys.unraisablehook
    with _handling(_ENDING_SIGNALS, stopper.on_signal):
        try:
            yield
        finally:
            stopper.is_block_over = True
            sys.unraisablehook = usual_hook
            if stopper.first_signal is not None:
                raise EndedBySignal(stopper.first_signal) from None


class _Stopper:
    """The signal handler of one `unwinding` block."""

    def __init__(self) -> None:
        self.first_signal: int | None = None
        self.is_block_over = False
        self._grace_ends = 0.0
        # The frames and the exception that were there before the block are no reason to wait.
        self._outer_frames = set(_stack(sys._getframe()))
        self._outer_exception = sys.exception()

    def on_signal(self, number: int, frame: FrameType | None) -> None:
        """Raise `EndedBySignal` if that is safe now. Otherwise the signal will soon come again."""
        if self.first_signal is None:
            self._grace_ends = time.monotonic() + _CLEANUP_GRACE_S
            self.first_signal = number
            # Python would print an `EndedBySignal` that is raised inside a finaliser.
            sys.unraisablehook = lambda ignored: None
            # `threading` takes locks, which the interrupted code may hold.
            _thread.start_new_thread(self._repeat, (number,))
        if self.is_block_over or self._is_cleaning_up() or self._is_uninterruptible(frame):
            return
        self._grace_ends = time.monotonic() + _CLEANUP_GRACE_S
        raise EndedBySignal(self.first_signal)

    def _repeat(self, number: int) -> None:
        while not self.is_block_over:
            _thread.interrupt_main(signal.Signals(number))
            time.sleep(_REPEAT_INTERVAL_S)

    def _is_cleaning_up(self) -> bool:
        is_handling_an_exception = sys.exception() is not self._outer_exception
        return is_handling_an_exception and time.monotonic() < self._grace_ends

    def _is_uninterruptible(self, innermost: FrameType | None) -> bool:
        frames = [frame for frame in _stack(innermost) if frame not in self._outer_frames]
        modules = [str(frame.f_globals.get("__name__")) for frame in frames]
        return any(module.startswith(_UNINTERRUPTIBLE_MODULES) for module in modules)


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    """The frame, its caller, and so on outwards."""
    while frame:
        yield frame
        frame = frame.f_back


@contextmanager
def _handling(
    numbers: Iterable[signal.Signals],
    handler: Callable[[int, FrameType | None], None] | signal.Handlers,
) -> Iterator[None]:
    """Give the signals to the handler during the block. Only the main thread can do that."""
    with ExitStack() as cleanup:
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                # A signal that is ignored, as under nohup or in a background job, stays so.
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    earlier_handler = signal.signal(number, handler)
                    cleanup.callback(signal.signal, number, earlier_handler)
        yield
