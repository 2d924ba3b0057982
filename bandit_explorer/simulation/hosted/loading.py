"""Loading a class anew for each run, and then forgetting whatever that run has changed."""

import builtins
import decimal
import importlib
import math
import os
import random
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

import numpy as np

from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.model.class_code.copying import unpacked
from bandit_explorer.model.class_code.installed import is_installed, is_own_module
from bandit_explorer.model.class_code.user_code import CodeFiles, CopiedClass
from bandit_explorer.model.policies.python_class import PythonPolicy

# Libraries stay loaded from run to run. These are the ones to which people add names.
_SHARED_MODULES = (builtins, math, random, np, np.random)
_SCRIPT = "_bandit_policy"  # A file that is in no package is loaded under this name.
# A folder of policies may well hold a `random.py`, which none of them means by `import random`.
_NEVER_HIDDEN = {module.__name__ for module in _SHARED_MODULES}


@contextmanager
def fresh_start(code: CodeFiles | CopiedClass) -> Iterator[None]:
    """A block in which a class can be loaded and played, and which leaves no trace."""
    with (
        _own_modules_forgotten(code),
        _shared_modules_kept(),
        warnings.catch_warnings(),
        np.errstate(),
        decimal.localcontext(),
    ):
        yield


def load(policy: PythonPolicy) -> type:
    """Run the policy's file, or unpack its copy, and give its class."""
    source = policy.code
    if isinstance(source, CopiedClass):
        return unpacked(source.pickled)
    class_name = policy.class_name or source.only_policy(policy.choose)
    names = vars(_module_of(source))
    found = names.get(class_name)
    if isinstance(found, type):
        return found
    classes = [
        name
        for name, value in names.items()
        if isinstance(value, type) and value.__module__ == names["__name__"]
    ]
    remedy = suggestion(class_name, classes) if classes else "it defines none"
    raise BanditError(f"{Path(source.path).name} has no class {quoted(class_name)}; {remedy}")


def _module_of(source: CodeFiles) -> ModuleType:
    if source.layout.module:
        return importlib.import_module(source.layout.module)
    module = ModuleType(_SCRIPT)
    module.__file__ = source.path
    sys.modules[_SCRIPT] = module  # Dataclasses look it up there.
    exec(_compiled(source.text, source.path), vars(module))
    return module


@lru_cache(maxsize=1024)
def _compiled(text: bytes, path: str) -> CodeType:
    return compile(text, path, "exec", dont_inherit=True)


class _OwnLoader(SourceFileLoader):
    """A loader that neither reads nor writes bytecode, which could hide a quick edit."""

    def __init__(self, name: str, path: str, text: bytes | None) -> None:
        super().__init__(name, path)
        self._text = text

    def get_code(self, fullname: str) -> CodeType:
        text = self.get_data(self.path) if self._text is None else self._text
        return _compiled(text, self.path)


class _OwnFinder:
    """A finder that gives a user's modules as they were read, whatever has been saved since."""

    def __init__(self, texts: dict[str, bytes]) -> None:
        self._texts = texts
        self.found = {_SCRIPT}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if not (spec and spec.origin and isinstance(spec.loader, SourceFileLoader)):
            return None
        file = os.path.realpath(spec.origin)
        if file not in self._texts and is_installed(file):
            return None
        spec.loader = _OwnLoader(name, file, self._texts.get(file))
        self.found.add(name)
        return spec


@contextmanager
def _own_modules_forgotten(code: CodeFiles | CopiedClass) -> Iterator[None]:
    """A block in which the user's own modules can be imported, and after which they are gone."""
    _notice_new_files(code)
    search_path = list(sys.path)
    finder = _OwnFinder({})
    hidden = {}
    if isinstance(code, CodeFiles):
        finder = _OwnFinder(code.texts)
        sys.path[:0] = code.layout.folders
        hidden = _hide_namesakes(code.layout.names)
    loaded = set(sys.modules)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        new = sys.modules.keys() - loaded
        own = [name for name in new if name in finder.found or is_own_module(sys.modules[name])]
        for name in own:
            vars(sys.modules.pop(name)).clear()  # That closes the files which it left open.
        sys.modules.update(hidden)
        sys.path[:] = search_path


@lru_cache(maxsize=1)
def _notice_new_files(code: CodeFiles | CopiedClass) -> None:
    """Have Python list its folders again, whenever the code is not that of the last run."""
    importlib.invalidate_caches()


def _hide_namesakes(helpers: frozenset[str]) -> dict[str, ModuleType]:
    """Take out the libraries that are named like a helper. Another class may have loaded them."""
    if helpers.isdisjoint(sys.modules):
        return {}
    names = [name for name in sys.modules if name.partition(".")[0] in helpers - _NEVER_HIDDEN]
    return {name: sys.modules.pop(name) for name in names}


@contextmanager
def _shared_modules_kept() -> Iterator[None]:
    """A block after which the `_SHARED_MODULES` have just the names that they had before it."""
    before = [dict(vars(module)) for module in _SHARED_MODULES]
    try:
        yield
    finally:
        for module, kept in zip(_SHARED_MODULES, before, strict=True):
            names = vars(module)
            for name in names.keys() - kept.keys():
                if not isinstance(names[name], ModuleType):  # numpy loads its parts on demand.
                    del names[name]
            names.update(kept)
