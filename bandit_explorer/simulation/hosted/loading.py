"""Loading a class anew for each run, and then forgetting whatever that run has changed."""

import ast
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
from bandit_explorer.model.class_code.excerpt import Excerpt, excerpt_of
from bandit_explorer.model.class_code.helpers import tries_a_helper
from bandit_explorer.model.class_code.installed import is_installed, is_own_module
from bandit_explorer.model.class_code.outline import Likeness
from bandit_explorer.model.class_code.user_code import CodeFiles, CopiedClass
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted import libraries

# Libraries stay loaded from run to run. These are the ones to which people add names.
_SHARED_MODULES = (builtins, math, random, np, np.random)
_KEPT_CLASSES = 64
_SCRIPT = "_bandit_policy"  # A file that is in no package is loaded under this name.
# A folder of policies may well hold a `random.py`, which none of them means by `import random`.
_NEVER_HIDDEN = {module.__name__ for module in _SHARED_MODULES}


@contextmanager
def fresh_start(policy: PythonPolicy) -> Iterator[None]:
    """A block in which a class can be loaded and played, and which leaves no trace."""
    code = policy.code
    with (
        _own_modules_forgotten(policy),
        _shared_modules_kept(),
        libraries.doing_without(code.layout.names if isinstance(code, CodeFiles) else frozenset()),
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
    class_name = _class_name(policy)
    names = vars(_module_of(policy))
    found = names.get(class_name)
    if isinstance(found, type):
        return found
    classes = list(source.likenesses(policy.choose))
    remedy = suggestion(class_name, classes) if classes else "it defines none"
    raise BanditError(f"{Path(source.path).name} has no class {quoted(class_name)}; {remedy}")


def excerpt_for(policy: PythonPolicy) -> Excerpt:
    """The part of its file that runs to give a policy's class."""
    return _excerpt(policy.code, _class_name(policy))


def _class_name(policy: PythonPolicy) -> str:
    name: str = policy.class_name or policy.code.only_policy(policy.choose)
    return name


def _module_of(policy: PythonPolicy) -> ModuleType:
    source = policy.code
    if source.layout.module:
        return importlib.import_module(source.layout.module)
    module = ModuleType(_SCRIPT)
    module.__file__ = source.path
    sys.modules[_SCRIPT] = module  # Dataclasses look it up there.
    exec(_compiled_excerpt(source, _class_name(policy)), vars(module))
    return module


@lru_cache(maxsize=_KEPT_CLASSES)
def _excerpt(code: CodeFiles, class_name: str) -> Excerpt:
    tree = ast.parse(code.source, code.path)
    classes = code.likenesses(PythonPolicy.choose)
    policies = [name for name in classes if classes[name] >= Likeness.PULLS_A_BANDIT]
    return excerpt_of(tree, class_name, policies, is_notebook=code.cells is not None)


@lru_cache(maxsize=_KEPT_CLASSES)
def _compiled_excerpt(code: CodeFiles, class_name: str) -> CodeType:
    statements = libraries.with_optional_imports(_excerpt(code, class_name).statements)
    return compile(ast.Module(statements, []), code.path, "exec", dont_inherit=True)


@lru_cache(maxsize=1024)
def _compiled_helper(text: bytes, path: str, *, may_skip_imports: bool) -> CodeType:
    tree = ast.parse(text, path)
    if may_skip_imports:
        tree.body = libraries.with_optional_definitions(libraries.with_optional_imports(tree.body))
    return compile(tree, path, "exec", dont_inherit=True)


@lru_cache(maxsize=_KEPT_CLASSES)
def _helpers_may_skip_imports(code: CodeFiles) -> bool:
    """False if the code may count on a helper to fail where a library is missing."""
    return not tries_a_helper([code.source, *code.layout.helpers.values()], code.layout.names)


class _OwnLoader(SourceFileLoader):
    """A loader that neither reads nor writes bytecode, which could hide a quick edit."""

    def __init__(self, name: str, path: str, policy: PythonPolicy) -> None:
        super().__init__(name, path)
        self._policy = policy

    def get_code(self, fullname: str) -> CodeType:
        code = self._policy.code
        if not (isinstance(code, CodeFiles) and self.path in code.texts):
            return _compiled_helper(self.get_data(self.path), self.path, may_skip_imports=False)
        if self.path == code.path and fullname == code.layout.module:
            return _compiled_excerpt(code, _class_name(self._policy))
        may_skip = _helpers_may_skip_imports(code)
        return _compiled_helper(code.texts[self.path], self.path, may_skip_imports=may_skip)


class _OwnFinder:
    """A finder that gives a user's modules as they were read, whatever has been saved since."""

    def __init__(self, policy: PythonPolicy) -> None:
        self._policy = policy
        self._texts = policy.code.texts if isinstance(policy.code, CodeFiles) else {}
        self._fence = policy.code.layout.fence if isinstance(policy.code, CodeFiles) else None
        self.found = {_SCRIPT}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and self._is_another_students(spec):
            return self._elsewhere(name, sys.path if path is None else path)
        if not (spec and spec.origin and isinstance(spec.loader, SourceFileLoader)):
            return None
        file = os.path.realpath(spec.origin)
        if file not in self._texts and is_installed(file):
            return None
        spec.loader = _OwnLoader(name, file, self._policy)
        self.found.add(name)
        return spec

    def _is_another_students(self, spec: ModuleSpec) -> bool:
        if not (self._fence and spec.origin):
            return False
        return self._fence.keeps_out(spec.origin) and not is_installed(spec.origin)

    def _elsewhere(self, name: str, folders: Sequence[str]) -> ModuleSpec | None:
        """A module from those of the folders in which it is no other student's."""
        for folder in folders:
            spec = PathFinder.find_spec(name, [folder])
            if spec and spec.origin and not self._is_another_students(spec):
                return self.find_spec(name, [folder]) or spec
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)


@contextmanager
def _own_modules_forgotten(policy: PythonPolicy) -> Iterator[None]:
    """A block in which the user's own modules can be imported, and after which they are gone."""
    code = policy.code
    _notice_new_files(code)
    search_path = list(sys.path)
    finder = _OwnFinder(policy)
    hidden = {}
    if isinstance(code, CodeFiles):
        sys.path[:0] = code.layout.folders
        sys.path += code.layout.above.values()  # They go last, so that they hide no library.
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
