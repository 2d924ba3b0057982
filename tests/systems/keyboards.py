"""Other layouts, by real key codes: `pytest tests/systems/keyboards.py`.

It needs Xvfb, openbox, xdotool and setxkbmap. A key is named here by its place on a US keyboard,
which is also all that a clicker sends.
"""

import pytest

from tests.support.samples import COURSE_EXAMPLE
from tests.systems.desktop import HEIGHT, WIDTH, Desktop

_ROWS = {10: "1234567890", 24: "qwertyuiop", 38: "asdfghjkl;", 52: "zxcvbnm,./"}
_CODES = {key: code for first, row in _ROWS.items() for code, key in enumerate(row, first)}
_CODES |= {"ctrl": 37, "shift": 50, "f5": 71, "home": 110, "end": 115}
RUSSIAN = ["ru", "ru,us"]  # with a Latin layout beside it, Qt itself knows Ctrl and a letter


@pytest.fixture
def desktop(layout):
    with Desktop() as desktop:
        desktop.start("openbox")
        desktop.run("xdotool", "key", "Shift_L")  # its keyboard exists from its first key on
        desktop.run("setxkbmap", "-layout", layout)
        desktop.launch(COURSE_EXAMPLE)
        yield desktop


def press(desktop, *chords):
    for chord in chords:
        desktop.press("+".join(str(_CODES[key]) for key in chord.split("+")))


@pytest.mark.parametrize(
    ("layout", "full_stop"), [("us", "."), ("fr", "shift+,"), *((each, "/") for each in RUSSIAN)]
)
def test_the_full_stop_and_a_clickers_button_blank_and_unblank(desktop, full_stop):
    press(desktop, "f5")
    desktop.expect(presenting=True, has_keys=True)
    for chord in (full_stop, ".", "b"):
        for blank in (True, False):
            press(desktop, chord)
            desktop.expect(blank=blank)


@pytest.mark.parametrize(("layout", "a"), [("us", "a"), ("fr", "q"), ("ru", "a")])
def test_the_row_of_digits_picks_arms(desktop, a):
    press(desktop, a)
    desktop.expect(pulls=[])
    press(desktop, "2", "1", "3")
    desktop.expect(pulls=[2, 1, 3])


@pytest.mark.parametrize("layout", RUSSIAN)
def test_letters_work_alone_with_shift_and_with_ctrl(desktop):
    for chord, command in (("h", "means-hidden"), ("shift+u", "pinned"), ("ctrl+d", "dark")):
        before = set(desktop.state["ticked"])
        press(desktop, chord)
        desktop.expect(ticked=sorted(before ^ {command}))
    press(desktop, "f5", "shift+.")
    desktop.expect(zoom=1.1)


@pytest.mark.parametrize(
    ("layout", "typed"), [("fr", "&é:bé"), *((each, "12юи2") for each in RUSSIAN)]
)
def test_a_field_gets_what_the_layout_types(desktop, typed):
    press(desktop, "f5")
    desktop.expect(size=[WIDTH, HEIGHT])
    press(desktop, "t")  # the strip's field, which takes any text
    desktop.expect(typed="1000")
    press(desktop, "1", "2", ".", "b", "2")
    desktop.expect(typed=typed, blank=False)
    press(desktop, "shift+home", "ctrl+c", "end", "ctrl+v")
    desktop.expect(typed=2 * typed, dialog=None)
