"""A private X server with the real app on it, worked from outside by xdotool."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from PIL import ImageGrab

WIDTH, HEIGHT = 1280, 720  # of one display
_PATIENCE = 20  # seconds
_ROOT = Path(__file__).parents[2]


def wait_for(look, describe):
    deadline = time.monotonic() + _PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.05)
    return found


class Desktop(ExitStack):
    def __init__(self, displays=1):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        others = ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY")
        self.env = {key: value for key, value in os.environ.items() if key not in others}
        self.env |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(self.folder))
        self.env["BANDIT_EXPLORER_CACHE"] = str(self.folder / "results")
        size = f"{displays * WIDTH}x{HEIGHT}x24"
        server = self.start(
            "Xvfb", "-displayfd", "1", "-screen", "0", size, "-noreset", stdout=subprocess.PIPE
        )
        self.env["DISPLAY"] = f":{int(server.stdout.readline())}"

    def start(self, *command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        process = subprocess.Popen(command, env=self.env, cwd=_ROOT, stdout=stdout, stderr=stderr)
        self.enter_context(process)
        self.callback(process.terminate)
        return process

    def run(self, *command):
        arguments = list(map(str, command))
        return subprocess.check_output(arguments, env=self.env, text=True, timeout=_PATIENCE)

    def launch(self, *arguments):
        self._state, self._errors = self.folder / "state.json", self.folder / "errors.txt"
        command = (sys.executable, "-m", "tests.systems.watched_app", self._state, *arguments)
        self._app = self.start(*command, stderr=self.enter_context(self._errors.open("w")))
        self.expect(ready=True, has_keys=True)

    @property
    def state(self):
        assert self._app.poll() is None, f"the app died: {self._errors.read_text()}"
        assert "Traceback" not in self._errors.read_text(), self._errors.read_text()
        return json.loads(self._state.read_text()) if self._state.exists() else {}

    def expect(self, **wanted):
        """Wait until the app's state has these values, and keeps them for a moment."""

        def holds():
            return all(self.state.get(key, ...) == value for key, value in wanted.items())

        wait_for(
            lambda: holds() and not time.sleep(0.25) and holds(),
            lambda: f"wanted {wanted}, but the state is {self.state}",
        )

    def press(self, *keys):
        """Press keys, by their names or by the codes of their places."""
        self.run("xdotool", "key", "--delay", 60, *keys)

    def picture(self, display=0):
        box = (display * WIDTH, 0, (display + 1) * WIDTH, HEIGHT)
        return ImageGrab.grab(box, xdisplay=self.env["DISPLAY"])
