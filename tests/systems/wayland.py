"""Presenting under Wayland: `pytest tests/systems/wayland.py`. It needs weston, xdotool and Xvfb.

Weston ends a program that breaks its protocol, as by changing the size of a maximised window.
"""

import re
import time

import numpy as np
import pytest

from tests.systems.desktop import HEIGHT, WIDTH, Desktop, wait_for

SHAPES = ("maximised", "normal", "full")


@pytest.fixture
def launch():
    """Gives a desktop with the tour open on the first display, in a window of a given shape."""

    def launch(displays, shape):
        (log := desktop.folder / "weston.log").touch()
        desktop.start(
            *("weston", "--backend=x11-backend.so", "--use-pixman", "--no-config"),
            *(f"--width={WIDTH}", f"--height={HEIGHT}", f"--output-count={displays}"),
            *("--socket=trial", "--idle-time=0", f"--log={log}"),
        )
        wait_for(lambda: "launching" in log.read_text(), log.read_text)
        outputs = re.findall(r"window id (\d+)", log.read_text())  # windows of the X server
        for display, output in enumerate(outputs):
            desktop.run("xdotool", "windowmove", output, display * WIDTH, 0)
        desktop.run("xdotool", "windowfocus", outputs[0])
        desktop.run("xdotool", "mousemove", WIDTH // 2, HEIGHT // 2)
        desktop.env["WAYLAND_DISPLAY"] = "trial"
        desktop.launch("tour")
        desktop.expect(platform="wayland", shape="maximised", display=0)
        desktop.press(*{"normal": ["super+shift+m"], "full": ["F11"]}.get(shape, ["shift"]))
        desktop.expect(shape=shape)
        return desktop

    with Desktop(displays=2) as desktop:
        yield launch


def expect_blanking_on(desktop, display):
    """The page fills this display and not the other, as the compositor's own picture shows."""

    def black():
        shares = (np.mean(np.asarray(desktop.picture(each)) == 0) for each in range(2))
        return [each for each, share in enumerate(shares) if share > 0.999]  # but for the pointer

    before = black()
    desktop.press("b")
    wait_for(lambda: black() == sorted([*before, display]), lambda: f"black are {black()}")
    desktop.press("b")
    wait_for(lambda: black() == before, lambda: "the screen stayed blank")


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("displays", [1, 2])
def test_presenting_and_leaving_again_and_again(launch, displays, shape):
    desktop = launch(displays, shape)
    size, projector = desktop.state["size"], displays - 1
    for page in (2, 3, 4):
        desktop.press("F5")
        desktop.expect(presenting=True, shape="full", size=[WIDTH, HEIGHT], display=projector)
        desktop.expect(speaker=0 if projector else None, has_keys=True)
        expect_blanking_on(desktop, projector)
        desktop.press("ctrl+Next")
        desktop.expect(page=page)
        desktop.press("Escape")
        desktop.expect(presenting=False, shape=shape, display=0, speaker=None, has_keys=True)
        desktop.expect(size=size)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("displays", [1, 2])
def test_impatient_keys(launch, displays, shape):
    desktop = launch(displays, shape)
    desktop.run("xdotool", "keydown", "F5", "sleep", 2, "keyup", "F5")
    desktop.expect(presenting=True, shape="full")
    desktop.press("Escape")
    desktop.expect(presenting=False, shape=shape)
    for pause in (0, 20, 50, 100, 200, 400):  # milliseconds; a key between two windows may be lost
        desktop.run("xdotool", "key", "--delay", pause, *["F5"] * 4)
        time.sleep(1)
        desktop.expect(has_keys=True)
        if desktop.state["presenting"]:
            desktop.expect(shape="full", display=displays - 1)
            desktop.press("Escape")
        desktop.expect(presenting=False, shape=shape, display=0, speaker=None)
