"""What a figure for a paper holds and leaves out, from the command line and from Python."""

import re
from dataclasses import replace

import pytest
from pypdf import PdfReader

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.io import library
from bandit_explorer.render.theme import LIGHT
from tests.support.exports import pixels, share_of, words
from tests.support.samples import COURSE_EXAMPLE, DATA

COURSE = be.load(COURSE_EXAMPLE)
pytestmark = pytest.mark.usefixtures("qapp")


def exported(path, *flags, source=COURSE_EXAMPLE):
    assert main(["export", str(source), "-o", str(path), *flags]) == 0
    return path


@pytest.mark.parametrize(
    ("detail", "has"), [("picture", [0, 0]), ("numbers", [1, 0]), ("formula", [1, 1])]
)
def test_detail(tmp_path, detail, has):
    said = words(
        exported(tmp_path / "a.pdf", "--view", "arms", "--round", "50", "--detail", detail)
    )
    said, headings = re.subn(r"Round 50, \S+ UCB", "", said)  # else the formula's caption names it
    assert headings == (detail == "picture")
    assert [text in said for text in ("+ bonus", "UCB")] == has
    assert "true mean" in said


def test_a_figure_has_no_phase_pills_and_a_cursor_line_only_if_asked(tmp_path):
    assert "compare" not in words(exported(tmp_path / "a.pdf", "--round", "50"))
    plain, lined = (
        pixels(exported(tmp_path / "a.png", "--view", "regret", "--round", "500", *flags))
        for flags in ([], ["--cursor"])
    )
    assert share_of(plain, LIGHT.accent) == 0
    rows, columns = (plain != lined).any(axis=-1).nonzero()
    assert (len(set(columns)) < 8, len(set(rows)) > 600) == (True, True)


def test_scale_and_bounds_are_drawn_and_kept(tmp_path):
    flags = "--view", "regret", "--scale", "per-log-t", "--bounds", "lai-robbins, trivial"
    said = words(exported(tmp_path / "a.pdf", *flags))
    texts = ("Regret / ln t", "Lai–Robbins", "Worst arm", "Basic")
    assert [text in said for text in texts] == [True, True, True, False]
    choices = {"view": "regret", "scale": "per-log-t", "bounds": ["lai-robbins", "trivial"]}
    be.save_figure(COURSE, png := tmp_path / "b.png", metadata=True, **choices)
    assert png.read_bytes() == exported(tmp_path / "a.png", *flags, "--metadata").read_bytes()
    assert words(exported(tmp_path / "c.pdf", source=png)) == said
    assert "bound" not in words(
        exported(tmp_path / "d.pdf", "--view", "regret", "--bounds", "none")
    )


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"bounds": "slide"}, "slides"),
        ({"bounds": 3}, "must be a list"),
        ({"view": "history", "scale": "log"}, "must be one of auto, linear, log-t"),
        ({"detail": "all"}, "is unknown"),
    ],
)
def test_a_mistake_is_named(tmp_path, choices, cause):
    with pytest.raises(be.BanditError, match=cause):
        be.save_figure(COURSE, tmp_path / "a.png", **choices)


def test_the_csv_of_many_runs_keeps_every_usual_bounds_column(tmp_path):
    be.save_figure(replace(COURSE, runs=3), path := tmp_path / "a.csv", view="mean-regret")
    assert (
        path.read_text(encoding="utf-8").splitlines()[0].endswith("bound:slides,bound:slides-gap")
    )


def test_a_deck_of_every_beat(tmp_path, capsys):
    lesson = DATA / "building-lesson.toml"
    path = exported(tmp_path / "a.pdf", "--page", "2", "--beats", "--notes", source=lesson)
    lines = [
        [t in words(path, n) for t in ("Second", "δ = 0.05", "Third", "why")] for n in range(4)
    ]
    assert lines == [[0, 0, 0, 1], [1, 0, 0, 1], [1, 1, 0, 1], [1, 1, 1, 1]]
    assert len(PdfReader(path).pages) == len(library.read(lesson).pages[1].stops) - 1
    assert main(["export", "easy", "-o", str(path), "--beats"]) == 2
    assert "is no lesson" in capsys.readouterr().err
