"""Running `compare` as a whole command, and measuring it from outside."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from bandit_explorer import save

# A child's peak memory starts at its parent's, so a small process stands between the two.
WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""

# An installed app has its bytecode, so the commands keep theirs, whatever the caller's settings.
_BYTECODE = tempfile.TemporaryDirectory()
AS_INSTALLED = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": _BYTECODE.name}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def compare(scenario, runs, *options):
    with tempfile.TemporaryDirectory() as folder:
        save(scenario, path := Path(folder) / "scenario.toml")
        command = [sys.executable, "-m", "bandit_explorer", "compare", path, "--runs", str(runs)]
        watched = [sys.executable, "-c", WATCHER, *command, *options]
        return Cost(
            *map(float, subprocess.check_output(watched, cwd=folder, env=AS_INSTALLED).split())
        )
