"""What a random user opens, types and pastes."""

from dataclasses import replace
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from bandit_explorer import LinThompson, LinUcb, load
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.io import library
from bandit_explorer.io.class_file import STARTER
from bandit_explorer.io.documents import document_file
from bandit_explorer.io.pictures import lesson_pictures
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.model.scenario import example
from bandit_explorer.presentation.charts.leaderboard.from_grades import scene_of
from bandit_explorer.presentation.view.scene import Scene
from tests.support.context_scenarios import labelled_table, three_lines, three_rows
from tests.support.leaderboards import gradebook_of, mixed_gradebook
from tests.support.linear_bandits import linear_coins, ring
from tests.support.samples import DATA
from tests.support.short_lessons import within_horizon
from tests.support.slides import SLIDES, with_slide, write_slides
from tests.support.submissions import UCB1, notebook, ucb1_that, write_folder
from tests.support.tables import as_text, click_log

TYPED = (
    "0",
    "1",
    "2",
    "7",
    "60",
    "200",
    "0.3",
    "0,8",
    "-1",
    "1e-9",
    "nan",
    "",
    "t^2",
    "9^9^9",
    "uniform(0, 1)",
    "4/gap^2",
    "<b>红&",
)
FORMULAS = (
    "mean + c*sqrt(log(t)/N)",
    "mean + sd/N",
    "mean - a*b",
    "sqrt(30 - t)",
    "mu + 1/n",
    "1/t",
    "normal(0, 1)",
    "uniform(0.2, 0.4)",
    "beta(1, 3)",
    "1, 3",
)
PASTED = (
    "c(0.6, 0.1, 0.1)",
    "red,0.041\nblue,0.055",
    "(0.5) 2",
    "<html>",
    "",
    as_text(click_log([("A", 4, 30), ("<b>B", 9, 25)]), delimiter="\t"),
)
TABLES = {
    "clicks.csv": as_text(click_log([("A", 4, 30), ("B", 9, 25), ("C", 0, 1)])),
    "totals.csv": "Spring\narm;clicks;views\nA;4;30\nB;9;25\nTotal;13;55\n",
    "ratings.tsv": "old\tnew\n4\t2,5\n5\t4\n1\t\n",
    "page.csv": "<!DOCTYPE html><html><body>Sign in</body></html>",
}
VECTORS = ("0 0", "0.5 0.1", "0.2 0.3 -1", "1e9 1e-9", "0.4", "", "x y")
CONTEXT_ENTRIES = (*VECTORS, "2", "0", "normal(0, 1)", "uniform(0, 0.5)", "beta(", "<b>红&")
WORDS = ("3", "0.3", "0.2 0.9", "0.5 0.5 1 0", r"$\hat{\mu}$ & <b>", r"$\frac{$")
SIZES = ((1280, 720), (1920, 1080), (960, 520), (700, 900), (2400, 600))
MACROS = (r"\newcommand{\E}{\mathbb{E}}", r"\def\a{\a\a}", r"\newcommand{\mu", "")
QUERIES = ("smooth", "add lin", "add exp3", "ellipse", "lines", "slide", "grade", "pulls", "zzz")
SUBMISSIONS = {
    "Ximena.py": UCB1,
    "Oyelaran.ipynb": notebook("%time 1", ucb1_that("return 0", 2)),
    "Thackeray.py": ucb1_that("raise ValueError('<b>红&')"),
    "notes.txt": "This is no submission.",
}
CLASSES = {
    "mine.py": STARTER,
    "two.ipynb": notebook("!ls", UCB1, ucb1_that("return 0").replace("Ucb", "Wrong")),
    "odd_names.py": UCB1.replace("choose", "ponder").replace("update", "digest"),
}
# The PDF is compiled again with one of these: a slide more, a slide fewer, or another order.
VERSIONS_OF_SLIDES = (SLIDES, with_slide(2), list(SLIDES.items())[1:], list(SLIDES.items())[::-1])

PDF_NAME = "slides.pdf"
PICTURE_NAME = "picture.png"
LAB_NAME = "lab"


def picture():
    image = QImage(60, 40, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.darkGreen)
    return image


@cache
def _documents_without_files():
    short = replace(example(), horizon=80)
    mixed = replace(load(DATA / "every-arm-kind.toml"), horizon=50)
    changing = within_horizon(load(DATA / "changes-and-exp3.toml"), 80)
    forgetting = load(DATA / "empirical-and-drift.toml")
    own = load(DATA / "own-policies.toml")
    lessons = (library.read(DATA / name) for name in ("lesson.toml", "building-lesson.toml"))
    linear = (linear_coins(), ring(8, LinThompson(), LinUcb(), more=1))
    contexts = (three_lines(60), three_rows(60), labelled_table(30, 60))
    plain = (short, replace(short, runs=30), mixed, changing, forgetting, own)
    books = (mixed_gradebook(), gradebook_of(60))
    leaderboards = Lesson(pages=[Page.of(scene_of(book)) for book in books])
    return *plain, *lessons, *linear, *contexts, leaderboards


def _lesson_of_slides(folder):
    """A PDF's slides, with a live page and a picture among them."""
    lesson = lesson_pictures.from_pdf(write_slides(folder / PDF_NAME))
    picture().save(str(folder / PICTURE_NAME))
    first, *rest = lesson.pages
    live = Page.of(Scene(replace(example(), horizon=80), Cursor(40)))
    pictured = Page(image=lesson_pictures.checked_path(folder / PICTURE_NAME), layout="text")
    return replace(lesson, pages=[first, live, pictured, *rest])


def write_files(folder):
    """Write the files that may be opened or dropped, and give the scenarios and lessons."""
    documents = (*_documents_without_files(), _lesson_of_slides(folder))
    for place, each in enumerate(documents):
        document_file.write(each, folder / f"{place}.toml")
    write_folder(folder, TABLES | CLASSES)
    write_folder(folder / LAB_NAME, SUBMISSIONS)
    return documents


def files_in(folder, endings=()):
    """A folder's files, or only those that have one of some endings."""
    files = sorted(path for path in folder.iterdir() if path.is_file())
    return [path for path in files if not endings or path.suffix in endings]
