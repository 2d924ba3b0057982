"""The installed command on a real X server, from launch to a clean exit."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from PIL import ImageGrab

from bandit_explorer.render.theme import LIGHT
from tests.support.projected_pages import built_in_lessons, pages_to_click_through
from tests.support.samples import COURSE_EXAMPLE, DATA

pytestmark = [
    pytest.mark.linux("X11"),
    pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb"),
]


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


def shows_every_arm(display):
    plot = ImageGrab.grab(bbox=(350, 150, 900, 450), xdisplay=display)
    colours = {colour for _, colour in plot.getcolors(plot.width * plot.height)}
    return all(tuple(bytes.fromhex(LIGHT.arm(k)[1:])) in colours for k in range(3))


def test_the_command_paints_a_run_and_ctrl_c_ends_it_quietly(display, tmp_path):
    env = os.environ | {"DISPLAY": display, "XDG_CONFIG_HOME": str(tmp_path)}
    for key in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY"):
        env.pop(key, None)
    command = [sys.executable, "-m", "bandit_explorer", COURSE_EXAMPLE]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as app:
        try:
            deadline = time.monotonic() + 60
            while not shows_every_arm(display):
                assert app.poll() is None, app.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.1)
            app.send_signal(signal.SIGINT)
            assert (app.communicate(timeout=60)[1], app.returncode) == ("", 0)
        finally:
            app.kill()


def test_projected_pages_are_their_own_drawings_with_a_large_plot_and_no_ring(display, tmp_path):
    env = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
    # glibc then keeps freed pictures' memory, which spares the next picture its page faults.
    env |= {"MALLOC_TRIM_THRESHOLD_": str(2**28), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
    command = [sys.executable, "-m", "tests.support.projected_pages", tmp_path, "--quick"]
    done = subprocess.run(
        command, env=env, cwd=DATA.parent.parent, capture_output=True, text=True, timeout=1800
    )
    expected = []
    for name, lesson in built_in_lessons().items():
        twice = [place for place in pages_to_click_through(name) if lesson.pages[place].steps]
        screens = len(lesson.pages) + len(twice)
        expected.append(f"{name}: {screens} screens")
    assert (done.stdout.splitlines(), done.stderr, done.returncode) == (expected, "", 0)
