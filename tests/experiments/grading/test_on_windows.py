"""The limits of grading on Windows, where a job object holds each submission's processes."""

import subprocess
import sys
import time

import pytest

import bandit_explorer as be
from bandit_explorer.experiments.grading import grader
from tests.support.leaderboards import LAB
from tests.support.submissions import MISTAKE_LINE, ucb1_that, write_folder

_winapi = pytest.importorskip("_winapi", reason="It needs Windows.")

PATIENCE_S = 60
# This starts a child and writes both ids. Then it holds the GIL for hours.
PARENT = """\
import os, pathlib, re, subprocess, sys, time
folder = pathlib.Path(__file__).parent
child = subprocess.Popen([sys._base_executable, "-c", "import time; time.sleep(600)"])
(folder / "draft").write_text(f"{os.getpid()} {child.pid}")
os.replace(folder / "draft", folder / "ids")
X = re.match("(a+)+b", "a" * 40)
"""


def hanging_folder(folder):
    files = {"a/a.py": "import helper\n" + ucb1_that("helper.X"), "a/helper.py": PARENT}
    return write_folder(folder, files)


def handles_in(folder):
    """A handle of each process that the hanging submission has, or none if it has not started."""
    ids = folder / "a" / "ids"
    words = ids.read_text().split() if ids.exists() else []
    return [_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, int(word)) for word in words]


def have_ended(handles):
    waits = [_winapi.WaitForSingleObject(handle, 1000 * PATIENCE_S) for handle in handles]
    return waits == [_winapi.WAIT_OBJECT_0] * 2


def test_a_crash_and_growth_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(grader, "MAX_SUBMISSION_BYTES", 30 * 2**20)
    files = {
        "crashes.py": ucb1_that("import faulthandler; faulthandler._read_null()"),
        "grows.py": ucb1_that("import time; kept = b'x' * 2**26; time.sleep(99)"),
    }
    crashes, grows = be.grade(LAB, write_folder(tmp_path, files))
    assert crashes.message == (
        f"In crashes.py, line {MISTAKE_LINE}, round 7: "
        "Ucb stopped Python, which crashed (exception 0xC0000005)"
    )
    assert (grows.status, "of memory" in grows.message) == ("error", True)


def test_cancelling_leaves_no_process(tmp_path):
    handles = []

    def cancel_once_started(share):
        handles.extend(handles_in(tmp_path))
        if handles:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        be.grade(LAB, hanging_folder(tmp_path), progress=cancel_once_started)
    assert have_ended(handles)


def test_killing_the_command_leaves_no_process(tmp_path):
    words = [sys.executable, "-m", "bandit_explorer", "grade", "easy", hanging_folder(tmp_path)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as command:
        while not (handles := handles_in(tmp_path)):
            assert command.poll() is None, command.stdout.read()
            time.sleep(0.05)
        time.sleep(1)  # By now the submission holds the GIL, so no thread of its own can end it.
        command.kill()
    assert have_ended(handles)
