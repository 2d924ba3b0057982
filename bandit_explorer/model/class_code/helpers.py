"""Finding the modules of their own that a user's file imports, by reading and not by running."""

import ast
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import read_bytes
from bandit_explorer.model.class_code.fence import Fence
from bandit_explorer.model.class_code.installed import is_installed
from bandit_explorer.model.class_code.outline import NOT_PYTHON, parse_quietly

_MOST_HELPERS = 500
_IMPORTING_FUNCTIONS = ("import_module", "__import__")
_FOLDERS_ABOVE = 3  # A file that changes `sys.path` is taken to look this far up.
_PROJECT_DEPTH = 2  # A module that is found nowhere else is looked for this far up.


class Import(NamedTuple):
    level: int  # the number of dots before a relative import
    parts: tuple[str, ...]


class Layout(NamedTuple):
    """How a file is to be loaded, and what it brings with it."""

    module: str  # its name within its package; empty if it is loaded as a script
    folders: tuple[str, ...]  # which go first on `sys.path`
    helpers: dict[str, bytes]  # the text of each, by its real path
    names: frozenset[str]  # the top-level modules that are found in `folders`
    above: dict[str, str]  # the folder of each module that is found only above the file's own
    fence: Fence | None  # Only a student's folder among others has one.


def layout_of(file: Path, text: bytes, fence: Fence | None = None) -> Layout:
    """The layout of a user's file, which holds this text."""
    search = _Search(file, fence)
    tree = _parsed(text)
    module = search.module_name(tree)
    search.follow(file, tree)
    folders = tuple(map(str, dict.fromkeys(search.folders)))
    names = frozenset(search.names)
    return Layout(module, folders, search.helpers, names, search.above, fence)


class _Search:
    """A search for one file's helpers. It collects the fields of a `Layout`."""

    def __init__(self, file: Path, fence: Fence | None) -> None:
        self._file = file
        self._fence = fence
        self.folders = [file.parent]
        self.helpers: dict[str, bytes] = {}
        self.names: set[str] = set()
        self.above: dict[str, str] = {}
        self._other_folders = [Path(p) for p in sys.path if not is_installed(p or str(Path.cwd()))]
        self._waiting: list[tuple[Path, ast.Module]] = []

    def module_name(self, tree: ast.Module) -> str:
        """The file's dotted name if it must be loaded within its package, which is then read too.

        That is so if it has a relative import. One that merely tries such an import was written to
        work as a script too, and gets an empty name.
        """
        required = ast.Module([line for line in tree.body if not isinstance(line, ast.Try)], [])
        depth = max((each.level for each in _imports(required)), default=0)
        above = self._file.parents
        if not 0 < depth < len(above):
            return ""
        while depth + 1 < len(above) and _is_a_package(above[depth]):
            depth += 1
        root = above[depth]  # This folder holds the outermost package.
        parts = self._file.with_suffix("").relative_to(root).parts
        self.folders = [root, self._file.parent]
        self._read_module(root, parts)
        self.names.add(parts[0])
        return ".".join(parts)

    def follow(self, file: Path, tree: ast.Module) -> None:
        """Read all that a file imports, all that those files import, and so on."""
        self._waiting.append((file, tree))
        while self._waiting:
            file, tree = self._waiting.pop()
            self._other_folders += _added_to_path(file, tree)
            for level, parts in dict.fromkeys(_imports(tree)):
                if level == 0:
                    self._read_absolute_import(parts)
                elif level <= len(file.parents):
                    self._read_module(file.parents[level - 1], parts)

    def _read_absolute_import(self, parts: tuple[str, ...]) -> None:
        """Read the files behind an absolute import, from wherever Python may find them."""
        for folder in self.folders:
            if self._read_module(folder, parts):
                self.names.add(parts[0])
                return
        if parts[0] in sys.stdlib_module_names:
            return
        # In `src/agents/ucb.py`, the line `import src.base` means the folder above `src`.
        for package in self._file.parents:
            if package.name == parts[0] and self._read_module(package.parent, parts):
                self.folders.append(package.parent)
                self.names.add(parts[0])
                return
        found = [self._read_module(folder, parts) for folder in dict.fromkeys(self._other_folders)]
        if not any(found):
            self._read_from_above(parts)

    def _read_from_above(self, parts: tuple[str, ...]) -> None:
        """Look for a module that is no library in the folders from which a project is often run."""
        if PathFinder.find_spec(parts[0]):
            return
        above = self._file.parents[1:]
        packages = list(takewhile(_is_a_package, above))  # No project is run from within these.
        folders = list(takewhile(_is_private, above[: len(packages) + _PROJECT_DEPTH]))
        if self._fence and _is_private(self._fence.lab.parent):
            folders.append(self._fence.lab.parent)  # The modules for every student lie there.
        for folder in folders:
            if self._read_module(folder, parts):
                self.above[parts[0]] = str(folder)
                return

    def _read_module(self, folder: Path, parts: tuple[str, ...]) -> bool:
        """Read each file on the way to a dotted name, and say whether there is any."""
        files = []
        for part in parts:
            files += [folder / part / "__init__.py", folder / f"{part}.py"]
            folder /= part
        present = list(filter(os.path.isfile, files))
        if not is_installed(str(self._file)):
            present = [file for file in present if not is_installed(str(file))]
        if self._fence:
            present = [file for file in present if not self._fence.keeps_out(file)]
        for file in present:
            self._read_file(file)
        return bool(present)

    def _read_file(self, file: Path) -> None:
        path = os.path.realpath(file)
        if path in self.helpers or path == str(self._file) or len(self.helpers) >= _MOST_HELPERS:
            return
        with suppress(BanditError):  # Python will say why, if the run comes to import it.
            self.helpers[path] = read_bytes(path)
            self._waiting.append((file, _parsed(self.helpers[path])))


def _is_a_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


def _is_private(folder: Path) -> bool:
    """False for a shared folder of temporary files, in which anybody could leave a module."""
    try:
        return not folder.stat().st_mode & stat.S_ISVTX
    except OSError:
        return False


def _parsed(text: bytes) -> ast.Module:
    """A file's tree. It is empty if the file is no Python, which its run will explain."""
    try:
        return parse_quietly(text)
    except NOT_PYTHON:
        return ast.Module([], [])


def _imports(tree: ast.Module) -> Iterator[Import]:
    """Every name that may be a module which the file imports, inside its functions too."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from (Import(0, tuple(each.name.split("."))) for each in names)
            case ast.ImportFrom(module, names, level):
                package = tuple(module.split(".")) if module else ()
                yield from (Import(level, (*package, each.name)) for each in names)
            case ast.Call(
                ast.Name(called) | ast.Attribute(attr=called), [ast.Constant(str(name)), *_]
            ) if called in _IMPORTING_FUNCTIONS:
                parts = tuple(name.split("."))
                if all(map(str.isidentifier, parts)):
                    yield Import(0, parts)


def tries_a_helper(texts: Iterable[bytes], helpers: frozenset[str]) -> bool:
    """Whether any of the texts imports one of the `helpers` within a `try`."""
    nodes = (node for text in texts for node in ast.walk(_parsed(text)))
    tried = [ast.Module(node.body, []) for node in nodes if isinstance(node, ast.Try)]
    return any(level or parts[0] in helpers for each in tried for level, parts in _imports(each))


def _added_to_path(file: Path, tree: ast.Module) -> list[Path]:
    """The folders that a file may add to `sys.path`. One too many only watches another file."""
    changes_path = False
    words = []
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name("sys"), "path"):
                changes_path = True
            case ast.Constant(str(word)) if word.isprintable():
                words.append(word)
    if not changes_path:
        return []
    near = list(file.parents[: _FOLDERS_ABOVE + 1])
    words += [word.lstrip("/\\") for word in words]
    named = [folder / word for folder in near for word in words]
    return [*near, *filter(os.path.isdir, named)]
