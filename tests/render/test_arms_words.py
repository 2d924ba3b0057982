"""The words of the arms view: they name each mark, suit a page, and never overlap."""

import random

import pytest
from PySide6.QtCore import QSize

import bandit_explorer as be
from bandit_explorer.base.cursor import USUAL_PHASES
from bandit_explorer.io import library
from bandit_explorer.lessons.printing import last_beat, moments
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.mark_meanings import ArmMark, meaning
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.slide import card_for, lecture_type, panes_of, places
from bandit_explorer.render.text_metrics import Parts, TextMetrics
from bandit_explorer.render.theme import LIGHT
from tests.render.painted_arms import PaintedArms, snapshot_at
from tests.render.painted_geometry import Geometry
from tests.support.covering import covering
from tests.support.fuzzing import EFFORT
from tests.support.samples import EVERY_KIND, SYMMETRIC, alone, coins, gaussians, suiting
from tests.support.shared_runs import run_on_demand

COINS = coins(0.3, 0.75, 0.5)
SCREENS = [QSize(1280, 720), QSize(1024, 768)]


def misplaced_words(snapshot, size, metrics):
    """The pairs of texts whose ink overlaps, and each text that leaves the view."""
    geometry = Geometry(lambda: PaintedArms(snapshot, size=size, metrics=metrics))
    assert geometry.texts
    return geometry.overlapping_texts() + geometry.texts_outside(size.width(), size.height())


def panes_on_page(snapshot, words, screen):
    """Each view of the arms on a projected page, as its snapshot, its size and its metrics."""
    parts = Parts(medium="lecture", page_run=words.page.opening.view.run)
    metrics = TextMetrics(LIGHT, lecture_type(screen), parts)
    rects = places(panes_of(snapshot.view), screen, card_for(words, snapshot.view, screen, metrics))
    return [
        (own, rect.size(), metrics)
        for own, rect in zip(snapshot.pair, rects.values(), strict=False)
    ]


def moment_of(lesson, place, beats):
    """A page's snapshot and words. The arms need no experiment, so none is run."""
    scene = lesson.pages[place].scene(beats).viewed(notation=lesson.notation)
    if scene.view.game:
        snapshot = snapshot_of(scene)
    else:
        snapshot = Snapshot(run_on_demand(scene.scenario, scene.view.run), scene.cursor, scene.view)
    return snapshot, Words.of(lesson, place, beats, snapshot)


def last_state_of(name, title):
    """The first view of the arms on a built-in page, after its last beat."""
    lesson = library.built_in(name)
    place = [page.title for page in lesson.pages].index(title)
    snapshot, words = moment_of(lesson, place, last_beat(lesson.pages[place]))
    own, size, metrics = panes_on_page(snapshot, words, SCREENS[0])[0]
    return PaintedArms(own, size=size, metrics=metrics)


@pytest.mark.parametrize("name", library.LESSONS)
def test_no_words_overlap_on_a_built_in_page(name):
    lesson = library.built_in(name)
    for (place, beats), screen in covering(moments(lesson, every_beat=True), SCREENS):
        page = lesson.pages[place]
        if not page.has_plot or page.opening.view.enlarged:
            continue
        snapshot, words = moment_of(lesson, place, beats)
        for pane in panes_on_page(snapshot, words, screen):
            assert misplaced_words(*pane) == [], (page.title, beats, screen)


def random_view(rng):
    """A snapshot of a random scenario at a random moment, with a size and metrics to draw it in."""
    count = rng.choice([2, 3, 3, 4, 6, 10, 14, 40])
    arms = rng.choice(
        [
            coins(*(round(rng.random(), 2) for _ in range(count))),
            coins(*(round(0.05 * rng.random(), 3) for _ in range(count))),
            gaussians(*(rng.gauss(0, 1) for _ in range(count)), sd=rng.choice([0.1, 1, 3])),
            gaussians(*(rng.gauss(1000, 30) for _ in range(count)), sd=20),
        ]
    )
    policy = rng.choice(EVERY_KIND)
    scenario = alone(policy, suiting(policy, arms), rng.choice([30, 200]), rng.randrange(100))
    snapshot = snapshot_at(
        scenario,
        rng.choice([1, 2, 12, scenario.horizon]),
        rng.choice(USUAL_PHASES),
        means_hidden=rng.random() < 0.2,
        detail=rng.choice(["auto", "picture", "numbers"]),
    )
    size, em, medium = rng.choice(
        [
            (QSize(610, 650), 15.2, "window"),
            (QSize(440, 640), 11, "window"),
            (QSize(690, 768), 20, "lecture"),
        ]
    )
    return snapshot, size, TextMetrics(LIGHT, em, Parts(medium=medium))


def test_no_words_overlap_in_random_scenarios():
    for seed in range(40 * EFFORT):
        assert misplaced_words(*random_view(random.Random(seed))) == [], seed


def test_the_check_of_overlap_can_fail():
    snapshot = snapshot_at(alone(be.UcbHoeffding(), COINS), 400)
    assert misplaced_words(snapshot, QSize(200, 150), TextMetrics(LIGHT, 20))


def test_the_reward_sits_on_its_own_arm_and_is_named():
    whole_run = snapshot_at(alone(be.UcbHoeffding(), COINS), 1)
    for round in (1, 12, 150, 423, 1000):
        snapshot = whole_run.at(whole_run.cursor._replace(round=round))
        arms = PaintedArms(snapshot)
        (star,) = (mark.box for mark in arms.marks if mark.kind is ArmMark.REWARD)
        assert abs(star.x - arms.layout.centre(snapshot.chosen)) <= arms.layout.half_box
        assert arms.layout.axes.y_at(star.y) == pytest.approx(snapshot.state.reward)
        assert arms.texts.count("reward") == 2  # The axis has this title too.


@pytest.mark.parametrize("count", [3, 10], ids=["beside the last arm", "in a key"])
def test_each_mark_is_named(count):
    scenario = alone(be.UcbHoeffding(), coins(*[0.3] * count))
    arms = PaintedArms(snapshot_at(scenario, 25, detail="picture"))
    assert {"index", "bonus", "estimate", "true mean", "interval", "off axis"} <= set(arms.texts)


@pytest.mark.parametrize("policy", EVERY_KIND, ids=lambda policy: policy.kind)
def test_every_mark_that_is_drawn_has_a_sentence(policy):
    changes = [(10, 3)] if policy in SYMMETRIC else []  # The others are told a fixed mean.
    arms = [be.Gaussian(0.4, changes=changes), be.Gaussian(0)]
    for round in (1, 15):
        snapshot = snapshot_at(alone(policy, suiting(policy, arms), 20), round)
        for mark in PaintedArms(snapshot).marks:
            sentence = meaning(mark.kind, mark.arm, snapshot)
            assert sentence.endswith(".")
            assert "–" not in sentence  # This stands for a number that does not exist.


def test_rare_clicks_are_in_percent_with_the_digits_that_tell_the_indices_apart():
    arms = last_state_of("ab-test", "Intervals for rare clicks")
    indices = [text for text in arms.texts if text.startswith("4.4")]
    assert len(set(indices)) == 4
    assert all(text.endswith("%") for text in indices)
    assert "highest index, 4.47%" in arms.prose
    assert arms.texts.count("reward") == 2  # The star has no room for its name, so the key has it.


def test_hidden_clicks_are_not_given_away_by_a_percent_sign():
    snapshot = snapshot_at(alone(be.Thompson(), coins(0.01, 0.03)), 1)
    assert "%" in PaintedArms(snapshot).prose
    assert "%" not in PaintedArms(snapshot.viewed(means_hidden=True)).prose


def test_a_page_leaves_out_its_own_run_and_how_the_policy_starts():
    snapshot = snapshot_at(be.load("testbed"), 30, run=2)

    def prose(page_run):
        metrics = TextMetrics(LIGHT, 15, Parts(medium="lecture", page_run=page_run))
        return PaintedArms(snapshot, metrics=metrics).prose

    remarks = ("run 2", "No forced first pulls")
    assert [remark in prose(None) for remark in remarks] == [True, True]
    assert [remark in prose(2) for remark in remarks] == [False, False]
    assert [remark in prose(5) for remark in remarks] == [True, False]


def test_a_page_still_warns_of_a_broken_assumption():
    snapshot = snapshot_at(alone(be.UcbHoeffding(), gaussians(0, 1), 20), 5)
    metrics = TextMetrics(LIGHT, 15, Parts(medium="lecture", page_run=1))
    assert "Warning" in PaintedArms(snapshot, metrics=metrics).prose


def test_a_page_of_ten_arms_names_its_marks():
    arms = last_state_of("ten-armed-testbed", "Upper confidence bounds")
    assert {"estimate", "bonus", "index", "true mean", "Arm 10", "pulls N"} <= set(arms.texts)


def test_the_credit_opens_and_closes_a_lesson():
    lesson = library.built_in("ab-test")
    snapshot = snapshot_at(alone(be.Ucb1(), COINS, 5), 1)
    feet = [Words.of(lesson, place, 0, snapshot).foot for place in range(len(lesson.pages))]
    assert feet == [lesson.credit, *[""] * (len(feet) - 2), lesson.credit]
