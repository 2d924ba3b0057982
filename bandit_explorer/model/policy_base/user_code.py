"""A user's Python code, once they have allowed it: a file as it was read, or a live class."""

import hashlib
import importlib
import inspect
import pickle
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.storage import read_bytes

_PICKLING = threading.Lock()  # cloudpickle's list of modules to copy is the whole process's


@dataclass(frozen=True)
class Source:
    """A file's code. Reading it runs nothing, and its hash keys every result that comes of it."""

    path: str
    digest: str
    text: bytes = field(compare=False, repr=False)
    saved: str = field(compare=False)  # the time of day, which tells two versions apart

    @classmethod
    def read(cls, path: str) -> "Source":
        if Path(path).exists() and not Path(path).is_file():
            raise BanditError("is not an ordinary file", file=path)
        text = read_bytes(path)
        saved = time.strftime("%H:%M:%S", time.localtime(Path(path).stat().st_mtime))
        return cls(path, hashlib.sha256(text).hexdigest(), text, saved)

    def load(self, class_name: str) -> type:
        """Run the file, once in a process, and give one of its classes."""
        names = vars(_module(self))
        if not isinstance(found := names.get(class_name), type):
            own = names["__name__"]
            classes = [k for k, v in names.items() if isinstance(v, type) and v.__module__ == own]
            remedy = suggestion(class_name, classes) if classes else "it defines none"
            raise BanditError(f"{Path(self.path).name} has no class {quoted(class_name)}; {remedy}")
        return found


@lru_cache(maxsize=32)
def _module(source: Source) -> ModuleType:
    module = ModuleType(f"_bandit_policy_{source.digest[:16]}")
    module.__file__ = source.path
    sys.modules[module.__name__] = module  # dataclasses look it up there
    with _importing_from(Path(source.path).parent):
        exec(compile(source.text, source.path, "exec", dont_inherit=True), vars(module))
    return module


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a file import its neighbours, and then forget them: another's may be named alike."""
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # which would hide an edit made within the same second
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(folder))
        for name in set(sys.modules) - before:
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]


@dataclass(frozen=True)
class LiveClass:
    """A class that a script or a notebook has handed over. It reaches other processes as a copy."""

    cls: type

    def load(self, class_name: str) -> type:
        return self.cls

    @property
    def own_file(self) -> str:
        """The module's file from which the class could be loaded again; empty if it has none."""
        module = inspect.getmodule(self.cls)
        is_there = getattr(module, self.cls.__name__, None) is self.cls
        file = getattr(module, "__file__", None) or ""
        is_own = is_there and self.cls.__module__ != "__main__" and file.endswith(".py")
        return file if is_own else ""

    def __reduce__(self) -> tuple[Any, ...]:
        return _CopiedClass, (self._pickled(),)

    def _pickled(self) -> bytes:
        """The class itself, since a worker may be unable to import it; else its name."""
        import cloudpickle

        module = sys.modules.get(self.cls.__module__)
        with _PICKLING:
            copied = cloudpickle.list_registry_pickle_by_value()
            is_listed = module is not None and module.__name__ not in copied
            if is_listed:
                cloudpickle.register_pickle_by_value(module)
            try:
                return bytes(cloudpickle.dumps(self.cls))
            except (TypeError, pickle.PicklingError) as error:
                if self.own_file:
                    return pickle.dumps(self.cls)
                problem = (
                    f"cannot be sent to another process ({error}); put it in a file of its own"
                )
                raise BanditError(f"The class {self.cls.__name__} {problem}") from None
            finally:
                if is_listed:
                    cloudpickle.unregister_pickle_by_value(module)


@dataclass(frozen=True)
class _CopiedClass:
    """A live class in another process. It is unpacked on use, where a failure can be explained."""

    pickled: bytes

    def load(self, class_name: str) -> type:
        return _unpickled(self.pickled)


@lru_cache(maxsize=32)
def _unpickled(pickled: bytes) -> type:
    cls: type = pickle.loads(pickled)
    return cls


class Halted(NamedTuple):
    """What stands for code that is allowed, but was stopped or cannot be read."""

    reason: str
    live: LiveClass | None = None  # which no file could bring back


Code = Source | LiveClass | _CopiedClass | Halted
