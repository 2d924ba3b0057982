"""The program: arguments to calls. Qt is loaded only once they are checked."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NoReturn

from bandit_explorer._version import __version__
from bandit_explorer.api import display, functions
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.streams import prepare_streams
from bandit_explorer.cli import signals
from bandit_explorer.cli.actions import amended
from bandit_explorer.cli.class_options import class_options
from bandit_explorer.cli.commands import COMMANDS
from bandit_explorer.cli.flags import LIST_FLAGS, file_options
from bandit_explorer.cli.output import print_text, tell, warn, warnings_as_lines
from bandit_explorer.io import library
from bandit_explorer.model.scenario import example
from bandit_explorer.simulation.isolation import isolated

PROGRAM = "bandit-explorer"
_FILE = "a scenario or lesson (TOML), a figure that the app saved, or a built-in name"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BanditError(f"{message}; see {self.prog} --help")

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        if sys.stdout:
            print_text("")  # flushes the help, whose reader may have gone
        super().exit(status, message)


def run(arguments: Sequence[str] | None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    is_command = bool(words) and words[0] in COMMANDS
    if not is_command and sys.stdout is None and sys.stderr is None:  # as under pythonw
        return run_without_console(words)
    prepare_streams()
    try:
        if is_command:
            return _run_command(words[0], words[1:])
        _open_window(words)
    except BanditError as error:
        tell(f"{PROGRAM}: {error}")
        return 2
    except MemoryError:
        tell(f"{PROGRAM}: out of memory; use a shorter horizon or figure")
        return 2
    except KeyboardInterrupt as interruption:
        return interruption.status if isinstance(interruption, signals.Stopped) else 130
    return 0


def run_without_console(words: list[str] | None = None) -> int:
    """Open the window only. Nobody would see standard error, so a refusal is a dialog."""
    prepare_streams()
    try:
        _open_window(sys.argv[1:] if words is None else words)
    except BanditError as error:
        tell(f"{PROGRAM}: {error}")
        with suppress(BanditError):
            display.application(needs_screen=True)
            from bandit_explorer.widgets import messages

            messages.complain(None, "The file was not opened.", error)
        return 2
    return 0


def _open_window(words: list[str]) -> None:
    parser = _Parser(
        prog=PROGRAM,
        usage="%(prog)s [FILE]\n       %(prog)s COMMAND FILE [options]",
        description="Step through the upper confidence bound algorithm in a window.",
        epilog="commands (each has its own --help):\n"
        + "\n".join(f"  {name:<10}  {command.summary}" for name, command in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help=f"{_FILE}; or a table of rewards")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    file_options(parser.add_argument)
    class_options(parser.add_argument)
    if (
        len(words) > 1
        and words[0].isalpha()
        and not (library.is_built_in(words[0]) and words[1].startswith("--"))
    ):
        raise BanditError(f"unknown command {quoted(words[0])}; {suggestion(words[0], COMMANDS)}")
    options = parser.parse_args(words)
    file, read = options.file, partial(functions.read_for_window, warn=warn)
    document = example() if file is None else read(file, allow_code=options.allow_code)
    functions.open_window(amended(document, options), file)


def _run_command(name: str, words: list[str]) -> int:
    command = COMMANDS[name]
    parser = _Parser(prog=f"{PROGRAM} {name}", description=command.summary, allow_abbrev=False)
    if command.takes_file:
        parser.add_argument("file", metavar="FILE", help=_FILE)
        parser.add_argument("--page", type=int, metavar="N", help="the page, if FILE is a lesson")
        file_options(parser.add_argument)
        class_options(parser.add_argument)
    command.add_options(parser.add_argument)
    with signals.unwinding(), isolated(), warnings_as_lines():
        return command.act(parser.parse_args(list(_joined(iter(words))))) or 0


def _joined(words: Iterator[str]) -> Iterator[str]:
    """The words, with each list flag joined to its value: argparse takes `-1,0,1` for a flag."""
    for word in words:
        yield f"{word}={next(words, '')}" if word in LIST_FLAGS else word
