"""The keys and beats with which a page builds: read, checked, written back, and their markup."""

import pytest

from bandit_explorer import BanditError
from bandit_explorer.io import library
from bandit_explorer.io.documents import lesson_file, scenario_file
from bandit_explorer.lessons.markup import lines_of
from bandit_explorer.presentation.view.shown_bounds import drawn_ids
from bandit_explorer.render.prose import as_plain
from bandit_explorer.render.word_problems import problems
from tests.support.samples import DATA

HEAD = """version = 1
[scenarios.a]
horizon = 100
runs = 5
arms = [{ kind = "bernoulli", mean = 0.3 }, { kind = "bernoulli", mean = 0.7 }]
policies = [{ kind = "ucb-hoeffding" }, { kind = "ucb-anytime" }]
[[pages]]
scenario = "a"
"""


def parsed(text):
    return lesson_file.from_table(scenario_file.parse(text))


@pytest.mark.parametrize("name", [DATA / "building-lesson.toml", *library.LESSONS])
def test_a_lesson_is_written_back_whole(name):
    lesson = library.read(name)
    assert parsed(lesson_file.to_toml(lesson)) == lesson


def test_a_page_of_the_first_version_keeps_its_spread_and_all_its_usual_bounds():
    assert parsed(HEAD).pages[0].opening.view.spread
    scene = parsed(HEAD + "spread = false").pages[0].opening
    assert drawn_ids(scene.scenario, scene.view) == ["slides", "slides-gap"]


def test_a_beat_keeps_the_case_of_a_formula_and_the_finished_run_finished():
    page = parsed(
        HEAD + 'beats = ["SET Policies.2.f=t*K", "set horizon = 1,000", "play to 500"]'
    ).pages[0]
    assert (page.scene(1).scenario.policies[1].f, page.scene(1).view.ghost) == (
        "t*K",
        page.scenario,
    )
    assert (page.scene(2).cursor.completed, page.scene(3).cursor.round) == (1000, 500)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('beats = ["next line"]', "reveal 1 lines, but the caption has 0"),
        ('beats = ["highlight arm 3"]', "needs a number from 1 to 2"),
        ('beats = ["highlight column 5"]', "needs a number from 1 to 4"),
        ('beats = ["set policies.1.detla = 0.5"]', "policies.1.delta"),
        ('beats = ["set policies.1.delta = 2"]', "below 1"),
        ('beats = ["set policies.2.f = import os"]', "cannot be done"),
        ('beats = ["set horizon = 50", "play to 60"]', "from 1 to 50"),
        ('beats = ["and and round"]', "is no beat"),
        ('activity = "game"\nbeats = ["set seed = 1"]', "a game's numbers cannot change"),
        ('what_if = ["arms.3.mean"]', "pages.1.what_if"),
        ('what_if = "horizon"', "must be a list"),
        ('layout = "titel"', "title"),
        ('ghost = "b"', "not among the file's scenarios"),
        ('detail = "all"', "is unknown"),
    ],
)
def test_a_mistake_is_named(keys, cause):
    with pytest.raises(BanditError) as refusal:
        parsed(HEAD + keys)
    assert cause in str(refusal.value)


def test_a_line_break_inside_maths_makes_no_line():
    assert lines_of("a\n\n b $$x\n+ y$$ c\nd") == ["a", "b $$x\n+ y$$ c", "d"]


def test_stars_are_bold_only_round_words(qapp):
    assert as_plain("**a b**, 2**3 and 4**5, ** c **", "short") == "a b, 2**3 and 4**5, ** c **"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("$x^$", "cannot be typeset"),
        (r"$\alhpa$", r"\alhpa is no command"),
        (r"$\sqrt{x$", "a brace without its partner"),
        ("$x and y", "dollar sign"),
        (r"$\live{regret}$", "is no live number"),
    ],
)
def test_maths_that_will_go_wrong_is_named(qapp, text, problem):
    assert problem in " ".join(problems(text, "short"))


@pytest.mark.parametrize("name", library.LESSONS)
def test_the_built_in_lessons_maths_is_sound(qapp, name):
    lesson = library.built_in(name)
    texts = [
        getattr(p, k)
        for p in lesson.pages
        for k in ("title", "caption", "question", "answer", "notes")
    ]
    assert [problem for text in texts for problem in problems(text, lesson.notation)] == []
    assert list(problems(r"It costs $5 or \$6.", "short")) == []
