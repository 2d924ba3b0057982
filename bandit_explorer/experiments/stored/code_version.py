"""Which code computes the results, so that a stored result is used only by the code that made it.

A version number does not serve, because it stands still while a checkout is edited.
"""

import hashlib
import platform
import sys
import time
from pathlib import Path

import numpy as np

_PACKAGE = "bandit_explorer"
_PACKAGE_FOLDER = Path(__file__).parents[2]
# These folders import from no other folder, so they hold all the code that a result depends on.
_LAYERS = ("base", "model", "simulation", "theory", "experiments")
_MODULE_PREFIXES = tuple(f"{_PACKAGE}.{layer}." for layer in _LAYERS)


def covers(module: str) -> bool:
    """Whether `code_version` changes whenever the module of this name does."""
    return module.startswith(_MODULE_PREFIXES)


def code_version() -> bytes:
    """A digest of the app's computing code, its libraries and the kind of processor.

    Raises:
        OSError: The code cannot be read.
    """
    digest = hashlib.sha256(repr(_libraries()).encode())
    for file in _code_files():
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.digest()


def has_changed_since(moment: float) -> bool:
    """Whether the code on disk has been edited or upgraded since a moment of `time.time`."""
    for file in _code_files():
        status = file.stat()
        # An installer may set a file's modification time, but not its other time.
        times = (status.st_mtime, status.st_ctime)
        if any(moment < changed <= time.time() for changed in times):
            return True
    return False


def _code_files() -> list[Path]:
    if getattr(sys, "frozen", False):  # The self-contained app has its modules in its program.
        return [Path(sys.executable)]
    files = [file for layer in _LAYERS for file in (_PACKAGE_FOLDER / layer).rglob("*.py")]
    if not files:
        raise FileNotFoundError("the app was installed without its source")
    return sorted(files)


def _libraries() -> list[object]:
    """All else that can change a last digit. numpy picks its routines to suit the processor."""
    import scipy

    return [
        sys.version,
        sys.platform,
        platform.machine(),
        platform.libc_ver(),
        np.__version__,
        np.show_config(mode="dicts").get("SIMD Extensions"),
        scipy.__version__,
    ]
