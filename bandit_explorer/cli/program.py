"""The program: arguments to calls. Qt is loaded only once they are checked."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from bandit_explorer._version import __version__
from bandit_explorer.api import display, window
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.streams import prepare_streams
from bandit_explorer.cli import signals
from bandit_explorer.cli.actions import with_file_options
from bandit_explorer.cli.class_options import class_options
from bandit_explorer.cli.commands import COMMANDS
from bandit_explorer.cli.flags import LIST_FLAGS, file_options
from bandit_explorer.cli.output import print_text, tell, warn, warnings_as_lines
from bandit_explorer.io import library
from bandit_explorer.io.documents.document_scenarios import Document
from bandit_explorer.model.scenario import example
from bandit_explorer.simulation.isolation import isolated

PROGRAM = "bandit-explorer"
_FILE_HELP = "a scenario or lesson (TOML), a figure that the app saved, or a built-in name"
_FAILURE = 2  # This is the exit status after a refusal, as it is in argparse.


class _Parser(argparse.ArgumentParser):
    """A parser whose errors are one line, like all the others."""

    def error(self, message: str) -> NoReturn:
        raise BanditError(f"{message}; see {self.prog} --help")

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        if sys.stdout:
            print_text("")  # This flushes the help, whose reader may have gone.
        super().exit(status, message)


def run(arguments: Sequence[str] | None) -> int:
    """Run the command that the arguments name, or else open the window; give the exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    is_command = bool(words) and words[0] in COMMANDS
    has_console = sys.stdout is not None or sys.stderr is not None  # There is none under pythonw.
    if not is_command and not has_console:
        return run_without_console(words)
    prepare_streams()
    try:
        if is_command:
            return _run_command(words[0], words[1:])
        _open_window(words)
    except BanditError as error:
        tell(f"{PROGRAM}: {error}")
        return _FAILURE
    except MemoryError:
        tell(f"{PROGRAM}: out of memory; use a shorter horizon or figure")
        return _FAILURE
    except KeyboardInterrupt as interruption:
        return signals.exit_status(interruption)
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
        return _FAILURE
    return 0


def _open_window(words: list[str]) -> None:
    if _starts_like_a_command(words):
        raise BanditError(f"unknown command {quoted(words[0])}; {suggestion(words[0], COMMANDS)}")
    options = _window_parser().parse_args(words)
    if options.file is None:
        document: Document = example()
    else:
        document = window.read_for_window(options.file, allow_code=options.allow_code, warn=warn)
    window.open_window(with_file_options(document, options), options.file, stores_results=True)


def _starts_like_a_command(words: list[str]) -> bool:
    """Whether the first word looks like a mistyped command, and not like a file to open.

    It does if it has only letters and more words follow. The exception is the name of a built-in
    scenario or lesson that is followed by an option.
    """
    if len(words) < 2 or not words[0].isalpha():
        return False
    return not (library.is_built_in(words[0]) and words[1].startswith("--"))


def _window_parser() -> _Parser:
    summaries = [f"  {name:<10}  {command.summary}" for name, command in COMMANDS.items()]
    parser = _Parser(
        prog=PROGRAM,
        usage="%(prog)s [FILE]\n       %(prog)s COMMAND FILE [options]",
        description="Step through the upper confidence bound algorithm in a window.",
        epilog="\n".join(["commands (each has its own --help):", *summaries]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    about = f"{_FILE_HELP}; or a table of rewards"
    parser.add_argument("file", nargs="?", metavar="FILE", help=about)
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    file_options(parser.add_argument)
    class_options(parser.add_argument)
    return parser


def _run_command(name: str, words: list[str]) -> int:
    command = COMMANDS[name]
    parser = _Parser(
        prog=f"{PROGRAM} {name}",
        description=command.summary,
        epilog=command.notes,
        allow_abbrev=False,
    )
    if command.takes_file:
        parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
        parser.add_argument("--page", type=int, metavar="N", help="the page, if FILE is a lesson")
        file_options(parser.add_argument)
        class_options(parser.add_argument)
    command.add_options(parser.add_argument)
    with signals.unwinding(), isolated(), warnings_as_lines():
        status = command.act(parser.parse_args(_with_lists_joined(words)))
    return 0 if status is None else status


def _with_lists_joined(words: list[str]) -> list[str]:
    """The words, with each list flag joined to its value: argparse takes `-1,0,1` for a flag."""
    joined = []
    remaining = iter(words)
    for word in remaining:
        if word in LIST_FLAGS:
            value = next(remaining, "")
            joined.append(f"{word}={value}")
        else:
            joined.append(word)
    return joined
