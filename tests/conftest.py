import os
from pathlib import Path

# Tests never open windows on the developer's screen. The one that needs a display starts Xvfb.
os.environ["QT_QPA_PLATFORM"] = "offscreen"


# `scripts/test --quick` leaves these out: most of the window, real processes, and long experiments.
SLOW = (
    *("app/", "widgets/", "lessons/", "cli/", "api/test_display", "io/test_fuzz", "test_docs"),
    *("experiments/test_reference_values", "experiments/test_proofs", "model/test_policies"),
    *("simulation/test_lookahead", "simulation/test_invariants", "io/test_permission"),
    *("simulation/test_python_classes", "experiments/test_textbook_values"),
)
QUICK_ALL_THE_SAME = ("app/state/test_session", "widgets/test_guard")


def pytest_collection_modifyitems(items):
    for item in items:
        path = item.path.relative_to(Path(__file__).parent).as_posix()
        if path.startswith(SLOW) and not path.startswith(QUICK_ALL_THE_SAME):
            item.add_marker("slow")
