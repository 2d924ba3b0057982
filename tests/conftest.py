import gc
import os
import sys
import tempfile
from pathlib import Path

import pytest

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

# At Python's usual 700, collecting garbage takes a twentieth of the suite's time.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def pytest_configure(config):
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # Many tests break an assumption on purpose. Those of the warning itself ask for it.
    config.addinivalue_line("filterwarnings", "ignore::bandit_explorer.AssumptionWarning")
    is_worker = hasattr(config, "workerinput")
    if not is_worker:  # The workers inherit this folder, which is for `support.long_experiments`.
        folder = tempfile.TemporaryDirectory(prefix="bandit-results-")
        config.add_cleanup(folder.cleanup)
        os.environ["TEST_RESULTS_FOLDER"] = folder.name


@pytest.fixture(scope="module")
def shared_class_host():
    """Lets a file's tests share the process that runs users' classes, as a window's runs do.

    Each command and each window would otherwise start its own, which takes half a second.
    """
    from bandit_explorer.simulation.isolation import isolated

    with isolated():
        yield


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
