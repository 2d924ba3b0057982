"""A built app's window must present slides, print them, and grade a lab. It is worked by its keys.

`python -m tests.systems.frozen_window FOLDER COMMAND...` works in the FOLDER that `frozen_app` has
filled, and leaves pictures of the screen there. COMMAND starts the app's window. It needs an
X display without a window manager, openbox and xdotool.
"""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from PIL import ImageChops, ImageColor, ImageGrab

from bandit_explorer.render.theme import LIGHT
from tests.support.slides import BAND
from tests.systems.frozen_app import count_failures, has_the_slides, is_the_labs_gradebook

_PATIENCE_S = 240
_SETTLING_S = 3
_MAIN_WINDOW = ". Bandit Explorer$"


def xdotool(*words):
    done = subprocess.run(["xdotool", *words], capture_output=True, text=True, timeout=_PATIENCE_S)
    return done.stdout


def wait_for(look, what):
    deadline = time.monotonic() + _PATIENCE_S
    while not look():
        if time.monotonic() > deadline:
            ImageGrab.grab().save("screen-stuck.png")
            sys.exit(f"FAILED  waiting for {what}; look at screen-stuck.png")
        time.sleep(0.5)


def await_window(title):
    """Wait until a window whose title matches this pattern has the keys."""

    def has_keys():
        found = xdotool("search", "--onlyvisible", "--name", title).split()
        if found and not xdotool("getactivewindow", "getwindowname"):
            xdotool("windowactivate", found[0])  # Wine leaves the keys with a closed file dialog.
        return xdotool("getactivewindow").strip() in found

    wait_for(has_keys, f"the window {title}")
    time.sleep(_SETTLING_S)


def press(*keys):
    for key in keys:
        xdotool("key", key)
        time.sleep(1)


def type_and_enter(text):
    xdotool("type", "--delay", "100", text)
    time.sleep(1)
    press("Return")


def screen(name):
    """Save a picture of the screen once it has stopped changing, and give it."""
    pictures = [ImageGrab.grab()]

    def is_still():
        time.sleep(_SETTLING_S)
        pictures.append(ImageGrab.grab())
        return not differ(*pictures[-2:])

    wait_for(is_still, "a still screen")
    pictures[-1].save(f"screen-{name}.png")
    return pictures[-1]


def differ(picture, other):
    return ImageChops.difference(picture, other).getbbox() is not None


def share_of(colour, picture):
    """The share of a picture's pixels that have a colour."""
    counts = {each: count for count, each in picture.convert("RGB").getcolors(2**24)}
    return counts.get(ImageColor.getrgb(colour), 0) / (picture.width * picture.height)


@contextmanager
def running(*command):
    """A block in which a program runs. It is ended afterwards, unless it has quit."""
    # Under Wine, Python takes neither a terminal nor a file for its standard streams.
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def quitting(process):
    await_window(_MAIN_WINDOW)
    press("ctrl+q")
    wait_for(lambda: process.poll() is not None, "the app to quit")
    said, _ = process.communicate(timeout=_PATIENCE_S)
    return "it quits", process.returncode == 0 and "Traceback" not in said, said


def slides_trials(app):
    printed = Path("slides-printed.pdf")
    printed.unlink(missing_ok=True)
    with running(*app, "slides.toml") as process:
        await_window(_MAIN_WINDOW)
        press("F5")
        first = screen("slide-1")
        press("Next")
        second = screen("slide-2")
        # The band is a tenth of a slide, and a slide fills at least three quarters of the screen.
        shares = [share_of(BAND, first), share_of(BAND, second)]
        yield "the window presents slides", min(shares) > 0.07 and differ(first, second), shares
        press("Escape", "ctrl+p")
        await_window("^Print")
        press("Return")
        await_window("^Print the lesson")
        press("Return")
        wait_for(printed.exists, "the printed lesson")
        yield "the window prints them", has_the_slides(printed), printed
        yield quitting(process)


def grading_trials(app):
    gradebook = Path("lab-grades.csv")
    gradebook.unlink(missing_ok=True)
    with running(*app, "lab.toml") as process:
        await_window(_MAIN_WINDOW)
        press("ctrl+k")
        time.sleep(_SETTLING_S)
        type_and_enter("grade a folder")
        await_window("^(Grade a folder|Select Folder)")  # Wine gives the dialog its own title.
        type_and_enter("lab")
        await_window("^Grade a folder")
        press("Tab", "Tab", "Tab", "Tab", "Down")  # This chooses UCB1 under "Should match".
        ImageGrab.grab().save("screen-question.png")
        press("alt+r")
        time.sleep(_SETTLING_S)
        await_window(_MAIN_WINDOW)
        screen("leaderboard")
        press("j", "j", "o")
        wait_for(lambda: share_of(LIGHT.policy(1), ImageGrab.grab()), "the submission's curve")
        screen("submission")
        title = xdotool("getactivewindow", "getwindowname")  # An added policy puts a star there.
        yield "the leaderboard opens a submission", title.startswith("lab.toml*"), title
        press("shift+l", "ctrl+k")
        time.sleep(_SETTLING_S)
        type_and_enter("save the gradebook")
        await_window("^Save the gradebook")
        press("Return")
        wait_for(gradebook.exists, "the gradebook")
        text = gradebook.read_text(encoding="utf-8-sig")
        yield "the window grades the lab", is_the_labs_gradebook(text), text
        yield quitting(process)


def main(folder, *app):
    os.chdir(folder)
    with running("openbox"):
        time.sleep(_SETTLING_S)
        return count_failures(slides_trials(app)) + count_failures(grading_trials(app))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
