"""The command line: arguments to calls. Qt is loaded only once they have been checked."""

import argparse
import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import NoReturn

from bandit_explorer import api
from bandit_explorer._version import __version__
from bandit_explorer.core import tables
from bandit_explorer.core.errors import BanditError, quoted, suggestion
from bandit_explorer.core.figures import THEMES, VIEWS
from bandit_explorer.core.scenario_file import load
from bandit_explorer.core.simulation import play

PROGRAM = "bandit-explorer"
_COMMANDS = {
    "run": "print every round of a run as CSV",
    "bounds": "print each policy's regret bounds at the horizon as CSV",
    "export": "save a figure as PNG, SVG or PDF",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BanditError(f"{message}; see {self.prog} --help")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words and words[0] in _COMMANDS:
            options = _command_parser(words[0]).parse_args(words[1:])
            options.act(options)
        else:
            _open_window(words)
    except BanditError as error:
        print(f"{PROGRAM}: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 2
    except MemoryError:
        print(f"{PROGRAM}: out of memory; use a shorter horizon or figure", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _open_window(words: list[str]) -> None:
    parser = _Parser(
        prog=PROGRAM,
        usage="%(prog)s [FILE]\n       %(prog)s COMMAND FILE [options]",
        description="Step through the upper confidence bound algorithm in a window.",
        epilog="commands (each has its own --help):\n"
        + "\n".join(f"  {name:<10}  {summary}" for name, summary in _COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="a scenario to open (TOML)")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    if len(words) > 1 and words[0].isalpha():
        raise BanditError(f"unknown command {quoted(words[0])}; {suggestion(words[0], _COMMANDS)}")
    api.show(parser.parse_args(words).file)


def _command_parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=f"{PROGRAM} {command}", description=_COMMANDS[command], allow_abbrev=False
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="a scenario (TOML)")
    if command == "run":
        add("--run", type=int, default=1, metavar="N", help="which of the seed's runs (default 1)")
    elif command == "export":
        add("-o", "--output", required=True, metavar="OUT", help="a .png, .svg or .pdf file")
        add("--view", default="dashboard", choices=VIEWS, help="default: dashboard")
        add("--round", type=int, metavar="N", help="the round to show (default: the finished run)")
        add("--size", type=_size, default="1920x1080", metavar="WxH", help="default: 1920x1080")
        add("--theme", default="light", choices=THEMES, help="default: light, on white")
        add("--policy", type=int, default=1, metavar="N", help="whose arms and bounds (default 1)")
    parser.set_defaults(act={"run": _run, "bounds": _bounds, "export": _export}[command])
    return parser


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"write it like 1920x1080, not {quoted(text)}")
    return int(match[1]), int(match[2])


def _run(options: argparse.Namespace) -> None:
    _print(tables.run_table(play(load(options.file), options.run)))


def _bounds(options: argparse.Namespace) -> None:
    _print(tables.bounds_table(load(options.file)))


def _export(options: argparse.Namespace) -> None:
    choices = {key: getattr(options, key) for key in ("view", "round", "size", "theme", "policy")}
    api.save_figure(load(options.file), options.output, **choices)


def _print(rows: Iterable[Sequence[object]]) -> None:
    if sys.stdout is None:
        raise BanditError("the output cannot be written: standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        tables.write_csv(rows, sys.stdout)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more on exit, which would fail again, noisily.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has had enough
            raise BanditError(f"the output cannot be written: {error.strerror}") from None
