"""A built app's command must do what the checkout's does.

`python -m tests.systems.frozen_app FOLDER COMMAND...` works in FOLDER. COMMAND is the full path of
the app's `bandit-explorer`, after whatever must start it, such as `wine`.
"""

import base64
import csv
import io
import os
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader

from tests.support.tables import as_text, click_log, save_workbook

CHECKOUT = Path(__file__).parents[2]
CLASSES = """\
import bisect, collections, copy, csv, dataclasses, decimal, enum, fractions, functools, heapq
import itertools, json, logging, math, operator, os, pathlib, random, statistics, typing

import numpy as np
from scipy.special import expit

from neighbour import PRIOR

for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH") * (os.name == "posix"):
    assert "_internal" not in os.environ.get(name, ""), "other programs would get our libraries"


@dataclasses.dataclass
class Sampler:
    arms: int
    horizon: int

    def __post_init__(self):
        self.counts = np.full((2, self.arms), PRIOR * np.linalg.det(np.eye(2)))
        pathlib.Path(__file__).with_name("played").touch()

    def choose(self):
        return int(np.argmax(expit(np.random.beta(*self.counts))))

    def update(self, arm, reward):
        self.counts[int(reward <= 0), arm] += 1


class Raises(Sampler):
    def choose(self):
        return statistics.mean([])


class Strays(Sampler):
    def choose(self):
        return 99


class Misnamed:
    pass
"""
# The exit status, the rows and the messages must be the checkout's.
ALIKE = {
    "--version": 0,
    "lessons": 0,
    "bounds close-call": 0,
    "compare testbed --runs 400 --workers 2": 0,
    "compare easy --python mine.py:Sampler --runs 8 --workers 2": 0,
    "run easy --python mine.py:Raises": 2,
    "run easy --python mine.py:Strays": 2,
    "run easy --python mine.py:Misnamed": 2,
    "import clicks.xlsx -o clicks.toml": 0,
    "compare clicks.toml --runs 3": 0,
    "import accents.csv": 0,
    "run δ.toml": 2,
}


def has_ink(path):
    with Image.open(path) as image:
        return len(image.convert("RGB").getcolors(2**24)) > 50


def has_red(path):
    with Image.open(path) as image:
        red, green, _ = image.convert("RGB").getpixel((image.width // 2, image.height // 2))
    return red > 200 > green


def write_photo_lesson():
    """A lesson whose picture is an SVG with a red JPEG in it, which needs Qt's plugin for JPEG."""
    photo = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(photo, "JPEG")
    address = f"data:image/jpeg;base64,{base64.b64encode(photo.getvalue()).decode()}"
    Path("photo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="0 0 8 8"><image width="8" height="8" xlink:href="{address}"/></svg>'
    )
    Path("photo.toml").write_text('version = 3\n[[pages]]\nimage = "photo.svg"\n')


def frames(path):
    with Image.open(path) as image:
        return image.n_frames


EXPORTS = {
    "page.png": ("ucb-lecture --page 5 --metadata", has_ink),
    "copy.svg": ("page.png", lambda path: len(list(ElementTree.parse(path).iter())) > 50),
    "steps.pdf": ("easy --rounds 1:4", lambda path: len(PdfReader(path).pages) == 4),
    "tour.pdf": ("tour", lambda path: len(PdfReader(path).pages) > 4),
    "slide.pdf": ("tour.pdf --page 2", lambda path: bool(PdfReader(path).pages[0].extract_text())),
    "slides.html": ("tour.pdf", lambda path: b"image/webp" in path.read_bytes()),
    "photo.png": ("photo.toml --page 1", has_red),
    "run.gif": ("easy --rounds 1:4", lambda path: frames(path) == 4),
    "sheet.tex": ("easy --rounds 4:6", lambda path: rb"\begin{tabular}" in path.read_bytes()),
}


def run(command, line, **environment):
    done = subprocess.run(
        [*command, *shlex.split(line)],
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    return done.returncode, done.stdout, done.stderr


def cells(text, number=float):
    """A CSV's cells. Numbers are read, since another system's logarithm may round differently."""
    for row in csv.reader(text.splitlines()):
        for cell in row:
            try:
                yield number(float(cell))
            except ValueError:
                yield cell


def outcomes(app):
    """Each command line, whether the app did well by it, and what it gave."""
    for line, expected in ALIKE.items():
        status, rows, said = got = run(app, line)
        ours = run([sys.executable, "-m", "bandit_explorer"], line, PYTHONPATH=str(CHECKOUT))
        same_rows = list(cells(rows)) == list(cells(ours[1], partial(pytest.approx, rel=1e-9)))
        yield line, same_rows and status == ours[0] == expected and said == ours[2], (got, ours)
    for name, (source, is_right) in EXPORTS.items():
        Path(name).unlink(missing_ok=True)
        status, _, said = got = run(app, line := f"export {source} -o {name}")
        yield line, (status, said) == (0, "") and is_right(Path(name)), got
    status, _, said = got = run(app, line := "export easy --rounds 1:4 -o run.mp4")
    yield line, status == 2 and "GIF" in said and "pip" not in said, got


def main(folder, *app):
    Path(folder).mkdir(exist_ok=True)
    os.chdir(folder)
    Path("mine.py").write_text(CLASSES, encoding="utf-8")
    Path("neighbour.py").write_text("PRIOR = 1\n", encoding="utf-8")
    save_workbook("clicks.xlsx", log=click_log())
    headlines = [("Café crème", 9, 40), ("Thé glacé", 4, 40)]
    Path("accents.csv").write_text(as_text(click_log(headlines)), encoding="cp1252")
    write_photo_lesson()
    failures = 0
    for line, passed, got in outcomes(app):
        print(f"ok      {line}" if passed else f"FAILED  {line}\n{got}", flush=True)
        failures += not passed
    return failures


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
