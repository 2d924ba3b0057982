"""Telling a user's own modules, which start afresh in every run, from installed libraries."""

import os
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType

import numpy as np

_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_STANDARD_LIBRARY = Path(os.__file__).resolve().parent
_BESIDE_NUMPY = Path(np.__file__).resolve().parents[1]
_THIS_PACKAGE = Path(__file__).resolve().parents[2]


@lru_cache(maxsize=4096)
def is_installed(path: str) -> bool:
    """Whether a file or folder belongs to Python, to a library or to this app."""
    place = Path(path).resolve()
    if _PACKAGE_FOLDERS.intersection(place.parts):
        return True
    libraries = _STANDARD_LIBRARY, _BESIDE_NUMPY, _THIS_PACKAGE, *_targets_of_pip()
    return any(map(place.is_relative_to, libraries))


@cache
def _targets_of_pip() -> list[Path]:
    """The folders of PYTHONPATH that `pip install --target` has filled."""
    folders = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return [Path(each).resolve() for each in folders if any(Path(each).glob("*.dist-info"))]


def is_own_module(module: object) -> bool:
    """Whether it is a user's Python file, or a folder of theirs that has no `__init__.py`."""
    if not isinstance(module, ModuleType):
        return False
    names = vars(module)
    if file := names.get("__file__"):
        return str(file).endswith(".py") and not is_installed(str(file))
    folders = list(names.get("__path__", ()))
    return bool(folders) and not any(map(is_installed, folders))
