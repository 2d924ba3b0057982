"""Copying a script's class with all that it refers to, so that each run can have its own."""

import functools
import io
import pickle
import random
import sys
import threading
from contextlib import ExitStack, suppress
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.class_code.installed import is_own_module

_PICKLING = threading.Lock()  # All threads share cloudpickle's list of the modules to copy.
_CACHED_FUNCTION = type(functools.cache(print))
_LOCK = type(threading.Lock())
_REENTRANT_LOCK = type(threading.RLock())
_IMPORT_MACHINERY = ("__builtins__", "__loader__", "__spec__")
_IDENTITY = ("__package__", "__file__")
# numpy gives a generator that has no seed 128 random bits. A seed that somebody typed is shorter.
_LARGEST_TYPED_SEED = 2**64


def packed(cls: type) -> bytes:
    """A pickle of a class, and of the user's own modules that it refers to.

    If one of those holds something that cannot be copied, such as an open file, they are imported
    anew instead, and given the numbers and texts that they have now.
    """
    with suppress(Exception):  # An object may raise anything when it is asked to be pickled.
        return _pickled(cls, copies_modules=True)
    modules = {name: each for name, each in list(sys.modules.items()) if is_own_module(each)}
    settings = {name: _settings_of(each) for name, each in modules.items() if name != "__main__"}
    try:
        return _pickled(
            _Call(_with_settings, cls, _settings_of(cls), settings), copies_modules=False
        )
    except Exception as error:
        problem = f"cannot be copied for its runs ({error}); put it in a file of its own"
        raise BanditError(f"The class {cls.__name__} {problem}") from None


def unpacked(pickled: bytes) -> type:
    """A new copy, which shares nothing with an earlier one."""
    # cloudpickle would give back the class that it made last time, with all that was added to it.
    cloudpickle.cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()
    cls: type = pickle.loads(pickled)
    return cls


def _pickled(value: object, *, copies_modules: bool) -> bytes:
    file = io.BytesIO()
    with _PICKLING, ExitStack() as cleanup:
        pickler = _Pickler(file, cleanup, copies_modules)
        pickler.copy_module_of(value)
        pickler.dump(value)
    return file.getvalue()


def _settings_of(owner: object) -> dict[str, Any]:
    """The numbers and texts of a class or a module, by name."""
    return {
        name: value
        for name, value in vars(owner).items()
        if isinstance(value, int | float | str) and not name.startswith("__")
    }


def _with_settings(cls: type, own: dict[str, Any], by_module: dict[str, dict[str, Any]]) -> type:
    """Give an unpickled class its `own` settings, and each imported module its own."""
    for name, value in own.items():
        setattr(cls, name, value)
    for module in by_module.keys() & sys.modules.keys():
        vars(sys.modules[module]).update(by_module[module])
    return cls


class _Call:
    """What is unpickled as the result of a call."""

    def __init__(self, function: Any, *arguments: Any) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that copies the user's own code, and refers to libraries by name."""

    def __init__(self, file: io.BytesIO, cleanup: ExitStack, copies_modules: bool) -> None:
        super().__init__(file)
        self._cleanup = cleanup
        self._copies_modules = copies_modules
        self._empty_copies: dict[int, _Call] = {}  # by the id of a module's namespace

    def copy_module_of(self, definition: object) -> None:
        """Have cloudpickle copy what a class's or function's module defines, until cleanup."""
        module = sys.modules.get(getattr(definition, "__module__", ""))
        if not (module and "__file__" in vars(module) and self._copies_modules):
            return
        if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self._cleanup.callback(cloudpickle.unregister_pickle_by_value, module)

    def reducer_override(self, value: Any) -> Any:
        """Pickle's hook, which says how to copy what cloudpickle would refuse or copy wrongly."""
        if isinstance(value, type | FunctionType) and self._is_own(value):
            self.copy_module_of(value)
        if isinstance(value, FunctionType):
            # A copied function must use its copied module's namespace as its globals. Left to
            # itself, cloudpickle would give the function a separate dictionary.
            namespace = _Call(vars, self._empty_copy(value.__globals__))
            self.globals_ref.setdefault(id(value.__globals__), namespace)
            if value.__module__ is None:
                # It came from `exec`. cloudpickle would search every module for it, which is slow.
                return self._dynamic_function_reduce(value)
        if self._copies_modules and is_own_module(value):
            return self._reduced_module(value)
        if isinstance(value, _CACHED_FUNCTION) and self._is_own(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, _LOCK | _REENTRANT_LOCK):
            return _new_lock, (isinstance(value, _REENTRANT_LOCK),)
        if generator := _reduced_generator(value):
            return generator
        return super().reducer_override(value)

    def _reduced_module(self, module: ModuleType) -> tuple[Any, ...]:
        """How to copy a module: make an empty one, and then fill in its names."""
        names = {key: value for key, value in vars(module).items() if key not in _IMPORT_MACHINERY}
        if "__path__" in names:
            names["__path__"] = list(names["__path__"])
        return _imported, (self._empty_copy(vars(module)),), names

    def _is_own(self, definition: Any) -> bool:
        """Whether a class or a function is the user's, and not a library's."""
        name = getattr(definition, "__module__", None)
        if name == "__main__" or name not in sys.modules:
            return True
        return is_own_module(sys.modules[name])

    def _empty_copy(self, names: dict[str, Any]) -> _Call:
        """The call that makes the one new module for a namespace, however often it is met."""
        identity = {key: names[key] for key in _IDENTITY if key in names}
        empty = _Call(_empty_module, names.get("__name__", "__main__"), identity)
        return self._empty_copies.setdefault(id(names), empty)


def _reduced_generator(value: object) -> tuple[Any, ...] | None:
    """How to copy a random generator without its state, so that each run can seed the copy.

    The result is None for any other value, and for a numpy generator that the user has seeded.
    Those are pickled in the usual way.
    """
    for module in (random, np.random):
        if value is module.random.__self__:  # The module's own generator is referred to by name.
            return getattr, (_Call(getattr, module, "random"), "__self__")
    # Python's generator does not tell whether it was given a seed, so its state is always dropped.
    if type(value) in (random.Random, random.SystemRandom):
        return type(value), ()
    if isinstance(value, np.random.BitGenerator) and _has_no_seed(value):
        return type(value), ()
    if isinstance(value, np.random.RandomState) and _has_no_seed(value._bit_generator):
        return np.random.RandomState, ()
    return None


def _has_no_seed(generator: np.random.BitGenerator) -> bool:
    entropy = getattr(generator.seed_seq, "entropy", None)
    return isinstance(entropy, int) and entropy > _LARGEST_TYPED_SEED


def _empty_module(name: str, identity: dict[str, Any]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(identity)
    return module


def _imported(module: ModuleType) -> ModuleType:
    """Let an `import` inside a method find this copy."""
    sys.modules.setdefault(module.__name__, module)
    return module


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _new_lock(is_reentrant: bool) -> object:
    return threading.RLock() if is_reentrant else threading.Lock()
