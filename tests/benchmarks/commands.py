"""Running `compare` as a whole command, and measuring it from outside."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from bandit_explorer import save


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def compare(scenario, runs, *options):
    with tempfile.TemporaryDirectory() as folder:
        save(scenario, path := Path(folder) / "scenario.toml")
        command = [sys.executable, "-m", "bandit_explorer", "compare", path, "--runs", str(runs)]
        start = time.perf_counter()
        with subprocess.Popen([*command, *options], cwd=folder, stdout=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
            assert status == 0
            return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)
