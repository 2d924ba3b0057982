import gc
import os
import sys
from pathlib import Path

import pytest

# Tests never open windows on the developer's screen. The one that needs a display starts Xvfb.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # where Qt, off the screen, finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))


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


def pytest_configure(config):
    # Many tests break an assumption on purpose. Those of the warning itself ask for it.
    config.addinivalue_line("filterwarnings", "ignore::bandit_explorer.AssumptionWarning")


@pytest.fixture(scope="session", autouse=True)
def _shared_bytecode(tmp_path_factory):
    """Where writing bytecode is turned off, each child process would compile the package anew."""
    with pytest.MonkeyPatch.context() as patch:
        if os.environ.get("PYTHONDONTWRITEBYTECODE"):
            patch.delenv("PYTHONDONTWRITEBYTECODE")
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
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
