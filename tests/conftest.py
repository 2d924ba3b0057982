import ctypes
import gc
import os
import platform
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.support.garbage import collect_less_often

# Tests never open windows on the developer's screen. The one that needs a display starts Xvfb.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # where Qt, off the screen, finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))

# Nor do the apps that they start touch the developer's stored results.
os.environ["BANDIT_EXPLORER_CACHE"] = "off"

# The suite starts hundreds of processes. Without bytecode, each would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# In each of them, numpy and scipy would also start a thread a core, which spins while they load.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


# `scripts/test --quick` leaves these out: most of the window, real processes, and long experiments.
SLOW = (
    "export/",
    "app/",
    "widgets/",
    "render/export/",
    "render/test_policy_drawings",
    "lessons/",
    "cli/",
    "api/test_display",
    "io/test_fuzz",
    "io/test_permission",
    "test_docs",
    "experiments/test_reference_values",
    "experiments/test_proofs",
    "experiments/test_textbook_values",
    "model/test_policies",
    "simulation/test_lookahead",
    "simulation/test_invariants",
    "simulation/test_python_classes",
)
QUICK_ALL_THE_SAME = ("app/state/test_session", "widgets/test_guard")

# By itself, glibc gives each large block back to the system, and the next image or array then
# costs a page fault for every 4 kB. These are two options of `mallopt`, and their values.
M_TRIM_THRESHOLD = -1
M_MMAP_THRESHOLD = -3
FREE_BYTES_KEPT = 2**28
LARGEST_BLOCK_KEPT = 2**25


def keep_freed_memory():
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_TRIM_THRESHOLD, FREE_BYTES_KEPT)
        mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK_KEPT)


def pytest_configure(config):
    collect_less_often()
    keep_freed_memory()
    # Many tests break an assumption on purpose. Those of the warning itself ask for it.
    config.addinivalue_line("filterwarnings", "ignore::bandit_explorer.AssumptionWarning")
    is_worker = hasattr(config, "workerinput")
    if not is_worker:  # The workers inherit this folder, which is for `support.long_experiments`.
        folder = tempfile.TemporaryDirectory(prefix="bandit-results-")
        config.add_cleanup(folder.cleanup)
        os.environ["TEST_RESULTS_FOLDER"] = folder.name


def pytest_sessionstart(session):
    """Import as the window does. By now, pytest-qt has loaded Qt."""
    from bandit_explorer.api.display import plain_imports

    stack = ExitStack()
    stack.enter_context(plain_imports())
    session.config.add_cleanup(stack.close)


@pytest.fixture(scope="module")
def shared_class_host():
    """Lets a file's tests share the process that runs users' classes, as a window's runs do.

    Each command and each window would otherwise start its own, which takes half a second.
    """
    from bandit_explorer.simulation.isolation import isolated

    with isolated():
        yield


@pytest.fixture
def one_grader(monkeypatch):
    """Grades on one core. Each further core would start a process that loads the package."""
    monkeypatch.setattr("bandit_explorer.experiments.grading.grader.cores", lambda: 1)


@pytest.fixture(scope="session")
def warm_python():
    """Runs a command line of Python in a new process, which has the package loaded already."""
    from tests.support.warm_python import ColdPython, WarmPython

    with closing(WarmPython() if sys.platform == "linux" else ColdPython()) as python:
        yield python


def pytest_collection_finish():
    # The modules and the tests live to the end, so no later collection need search them again.
    gc.collect()
    gc.freeze()


def pytest_collection_modifyitems(items):
    for item in items:
        path = item.path.relative_to(Path(__file__).parent).as_posix()
        if path.startswith(SLOW) and not path.startswith(QUICK_ALL_THE_SAME):
            item.add_marker("slow")
        linux = item.get_closest_marker("linux")
        if linux and sys.platform != "linux":
            item.add_marker(pytest.mark.skip(reason=f"needs Linux: {linux.args[0]}"))
