"""Measure the speed goals, each as a ratio within this run: `python -m tests.benchmarks [NAME...]`.

The exit status is 1 if a goal is missed. Run it on a quiet machine, with a 1920x1080 display.
"""

import importlib
import os
import sys
import tempfile
import time

PARTS = (
    "engine",
    "many_runs",
    "proofs",
    "own_policies",
    "grading",
    "changing_means",
    "linear",
    "rival",
    "frames",
    "linear_frames",
    "slides",
    "responsiveness",
    "launch",
    "tables",
)


def main():
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = folder
        os.environ["BANDIT_EXPLORER_CACHE"] = folder
        for name in sys.argv[1:] or PARTS:
            start = time.perf_counter()
            for result in importlib.import_module(f"tests.benchmarks.{name}").measure():
                print(result, flush=True)
                missed += not result.met
            print(f"({name} took {time.perf_counter() - start:.0f} s)", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
