"""A built app's command must do what the checkout's does.

`python -m tests.systems.frozen_app FOLDER COMMAND...` works in FOLDER. COMMAND is the full path of
the app's `bandit-explorer`, after whatever must start it, such as `wine`.
"""

import base64
import csv
import io
import os
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtGui import QGuiApplication

from tests.support.slides import SLIDES, write_slides
from tests.support.submissions import UCB1, notebook, ucb1_that, write_folder, zipped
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
    "compare circle --runs 3": 0,
    "run three-audiences": 0,
    "exercises easy --variants 4 -o problems.tex": 0,
}
# The submission that grows stops at 2 GB by itself, in case nothing else stops it.
_GROWS = "import time; kept = [(b'x' * 2**25, time.sleep(0.02)) for _ in range(64)]"
_MOODLE_FOLDER = "Zoë Ode_123456_assignsubmission_file_"
# Each submission has its code, its status, and some words of its message.
LAB = {
    "right.py": (UCB1, "ok", ""),
    f"{_MOODLE_FOLDER}/ucb.py": (UCB1, "ok", ""),
    "notebook.ipynb": (notebook("%matplotlib inline", UCB1, "print(Ucb(2))"), "ok", ""),
    "zipped.zip": (zipped({"Übung/ucb.py": UCB1}), "ok", ""),
    "wrong.py": (ucb1_that("return 0", in_round=2), "departs", "In round 2 of run 1"),
    "raises.py": (ucb1_that("t / 0"), "error", "line 11, round 7: ZeroDivisionError"),
    "asks.py": (ucb1_that("input()"), "error", "EOFError"),
    "crashes.py": (ucb1_that("import faulthandler as f; f._sigsegv()"), "error", "stopped Python"),
    "grows.py": (ucb1_that(_GROWS), "error", "1 GB of memory"),
    "endless.py": (ucb1_that("any(False for _ in iter(int, 1))"), "timeout", "line 11, round 7"),
}
LAB_SCENARIO = """\
version = 3
horizon = 200
runs = 5
arms = [{ kind = "bernoulli", mean = 0.3 }, { kind = "bernoulli", mean = 0.7 }]
policies = [{ kind = "ucb1" }]
"""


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


def has_the_slides(path):
    """Whether a printed lesson has each of the slides, with its words as text."""
    texts = [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]
    return len(texts) == len(SLIDES) and all(map(str.__contains__, texts, SLIDES))


def is_web_page_with_plots(path):
    text = path.read_text(encoding="utf-8")
    return "<script" in text and "<path" in text


EXPORTS = {
    "page.png": ("ucb-lecture --page 5 --metadata", has_ink),
    "copy.svg": ("page.png", lambda path: len(list(ElementTree.parse(path).iter())) > 50),
    "steps.pdf": ("easy --rounds 1:4", lambda path: len(PdfReader(path).pages) == 4),
    "tour.pdf": ("tour", lambda path: len(PdfReader(path).pages) > 4),
    "slide.pdf": ("tour.pdf --page 2", lambda path: bool(PdfReader(path).pages[0].extract_text())),
    "slides.html": ("tour.pdf", lambda path: b"image/webp" in path.read_bytes()),
    "printed.pdf": ("slides.toml", has_the_slides),
    "tour.html": ("tour", is_web_page_with_plots),
    "ellipse.png": ("circle --view ellipse", has_ink),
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


def run_checkout(line):
    return run([sys.executable, "-m", "bandit_explorer"], line, PYTHONPATH=str(CHECKOUT))


def are_alike(rows, expected):
    return list(cells(rows)) == list(cells(expected, partial(pytest.approx, rel=1e-9)))


def is_the_labs_gradebook(text):
    """Whether each submission has its status and words, and the right ones the regret of UCB1."""
    rows = {row["submission"]: row for row in csv.DictReader(text.splitlines())}
    expected = {Path(Path(file).parts[0]).stem: about for file, (_, *about) in LAB.items()}
    if rows.keys() != expected.keys():
        return False
    _, summary, _ = run_checkout("compare lab.toml --python lab/right.py")
    *_, alone = csv.DictReader(summary.splitlines())
    for name, (status, words) in expected.items():
        row = rows[name]
        if row["status"] != status or words not in row["message"]:
            return False
        if status == "ok" and not are_alike(row["regret_mean"], alone["regret_mean"]):
            return False
    return True


def outcomes(app):
    """Each command line, whether the app did well by it, and what it gave."""
    yield from compared_outcomes(app)
    yield from teaching_outcomes(app)
    yield from export_outcomes(app)


def compared_outcomes(app):
    for line, expected in ALIKE.items():
        status, rows, said = got = run(app, line)
        ours = run_checkout(line)
        is_alike = are_alike(rows, ours[1]) and status == ours[0] and said == ours[2]
        yield line, is_alike and status == expected, (got, ours)


def teaching_outcomes(app):
    """Import the slides that the exports need, print a problem set, and grade the lab."""
    for name in ("slides.toml", "problems.pdf", "key.pdf", "board.png"):
        Path(name).unlink(missing_ok=True)
    shutil.rmtree("reports", ignore_errors=True)

    status, rows, _ = got = run(app, line := "import slides.pdf -o slides.toml")
    headings = [row["heading"] for row in csv.DictReader(rows.splitlines())]
    yield line, status == 0 and headings == list(SLIDES), got

    line = "exercises easy --variants 4 --one-per-page -o problems.pdf --key key.pdf"
    status, _, _ = got = run(app, line)
    is_printed = status == 0 and len(PdfReader("problems.pdf").pages) == 4
    yield line, is_printed and bool(PdfReader("key.pdf").pages[0].extract_text()), got

    line = "grade lab.toml lab --policy 1 -o board.png --reports reports"
    status, rows, said = got = run(app, line)
    is_graded = (status, said) == (0, "") and is_the_labs_gradebook(rows)
    has_reports = len(list(Path("reports").glob("*.html"))) == len(LAB)
    yield line, is_graded and has_reports and has_ink("board.png"), got


def export_outcomes(app):
    for name, (source, is_right) in EXPORTS.items():
        Path(name).unlink(missing_ok=True)
        status, _, said = got = run(app, line := f"export {source} -o {name}")
        yield line, (status, said) == (0, "") and is_right(Path(name)), got
    status, _, said = got = run(app, line := "export easy --rounds 1:4 -o run.mp4")
    yield line, status == 2 and "GIF" in said and "pip" not in said, got


def write_inputs():
    Path("mine.py").write_text(CLASSES, encoding="utf-8")
    Path("neighbour.py").write_text("PRIOR = 1\n", encoding="utf-8")
    save_workbook("clicks.xlsx", log=click_log())
    headlines = [("Café crème", 9, 40), ("Thé glacé", 4, 40)]
    Path("accents.csv").write_text(as_text(click_log(headlines)), encoding="cp1252")
    write_photo_lesson()
    fonts = QGuiApplication(["slides", "-platform", "offscreen"])
    write_slides("slides.pdf")
    fonts.shutdown()
    write_folder(Path("lab"), {file: code for file, (code, _, _) in LAB.items()})
    Path("lab.toml").write_text(LAB_SCENARIO, encoding="utf-8")


def count_failures(trials):
    """Print how each trial went, and give the number that failed."""
    failures = 0
    for line, passed, got in trials:
        print(f"ok      {line}" if passed else f"FAILED  {line}\n{got}", flush=True)
        failures += not passed
    return failures


def main(folder, *app):
    Path(folder).mkdir(exist_ok=True)
    os.chdir(folder)
    write_inputs()
    return count_failures(outcomes(app))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
