import random
import re
from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import USUAL_PHASES, Cursor, Phase, end
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.lessons.beat_kinds import BEAT_KINDS
from bandit_explorer.lessons.beat_parsing import parse_beat
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.lessons.page_keys import SCENE_KEYS
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.view import shown_bounds
from bandit_explorer.presentation.view.activity import Game, Quiz
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import BOUNDS
from tests.support.fuzzing import EFFORT
from tests.support.samples import DATA, SYMMETRIC, coins, gaussians

SAMPLE = DATA / "lesson.toml"
TEXT = SAMPLE.read_text(encoding="utf-8")
COINS = be.Scenario(
    arms=[be.Bernoulli(0.7, name="Heads"), be.Bernoulli(0.4)],
    policies=[be.UcbHoeffding(), be.Thompson()],
    horizon=40,
    seed=3,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.toml"


def test_format_version_1():
    lesson = library.read(SAMPLE)
    first, second, game, tail = (page.opening for page in lesson.pages)
    assert (lesson.title, lesson.credit, lesson.notation) == ("Two coins", "A sample", "book")
    assert lesson.page(1).caption == "The index is $\\hat{\\mu} + \\beta$.\nA second paragraph."
    bare = ViewState(
        spread=True, fit_axes=False, follow=False, tightest=False, scales={"rounds": "linear"}
    )
    view = replace(bare, run=7, policy=1, beside=0, means_hidden=True, widen=False, arms_alone=True)
    view = replace(view, violins=True, ranges={"reward": Span(-0.5, 1.5)})
    assert first == Scene(COINS, Cursor(3, Phase.COMPARE), view)
    options = replace(
        bare, scales={"rounds": "log"}, realised=True, follow=True, spread=False, activity=Quiz()
    )
    assert replace(second.view, ticks={}, ranges={}) == options
    assert drawn(second) == ["slides", "trivial"]
    assert second.view.ranges == {"x": (0, 30), "y": (-1, 2)}
    assert game == Scene(COINS, end(40), replace(bare, means_hidden=True, activity=Game()))
    assert tail.view == replace(bare, chart="tail", enlarged=True, arm=1, epsilon=0.4)
    assert (tail.scenario.arms, tail.scenario.runs) == (tuple(gaussians(0, 1)), 50)


def test_the_samples_use_every_key():
    names = ("building-lesson.toml", "class-lesson.toml", "captured.toml", "slides-lesson.toml")
    others = (DATA / name for name in (*names, "linear-lesson.toml", "leaderboard-lesson.toml"))
    text = TEXT + "".join(path.read_text(encoding="utf-8") for path in others)
    assert [key for key in (*Page.parameters(), *SCENE_KEYS) if f"\n{key} = " not in text] == []


def test_a_page_keeps_its_coordinate_its_plane_and_the_phase_of_a_context(path):
    lesson = library.read(DATA / "linear-lesson.toml")
    document_file.write(lesson, path)
    lines, ellipse = (page.opening for page in library.read(path).pages)
    assert (lines.cursor, lines.view.coordinate) == ((5, Phase.CONTEXT), 3)
    assert ellipse.view.plane == (1, 3)


def test_beats_go_in_order_and_end_with_the_answer():
    page = library.read(SAMPLE).page(1)
    scenes = [page.scene(beats) for beats in range(9)]
    cursors = [(3, 0), (3, 1), (3, 2), (4, 2), (20, 2), (20, 2), (20, 2), (40, 3), (40, 3)]
    assert [scene.cursor for scene in scenes] == cursors
    assert [scene.view.policy for scene in scenes] == [1] * 5 + [0] * 4
    assert [scene.view.means_hidden for scene in scenes] == [True] * 6 + [False] * 3
    assert [page.shows_answer(beats) for beats in range(9)] == [False] * 8 + [True]
    early = replace(page, beats=["reveal answer", "round"])
    assert (len(early.steps), early.shows_answer(1)) == (2, True)


def test_beats_stop_at_each_question_of_a_quiz_and_at_the_horizon():
    page = library.read(SAMPLE).page(2)
    assert [page.scene(beats).cursor for beats in range(4)] == [(5, 0), (5, 2), (6, 0), (9, 0)]
    assert Page.read(COINS, round=39, beats=["round"] * 3).scene(3).cursor == end(40)


@pytest.mark.parametrize("text", ["play to 1000", " Play  TO 1,000 ", "play to round 1000"])
def test_a_beat_is_read_as_a_person_writes_it(text):
    assert str(parse_beat(text)) == "play to 1000"


@pytest.mark.parametrize("name", [*library.LESSONS, *library.SCENARIOS, SAMPLE])
def test_what_is_saved_reads_back_the_same(path, name):
    document_file.write(document := library.read(name), path)
    assert library.read(path) == document


def drawn(scene):
    options = replace(scene.view, means_hidden=False)
    in_any_round = CHARTS[options.chart].is_read_at_cursor(options)
    bounds = shown_bounds.drawn_bounds(scene.scenario, options, in_any_round=in_any_round)
    return [each.bound.id for each in bounds]


def some_scene(luck):
    def flag():
        return luck.random() < 0.5

    policies, chart = luck.sample(SYMMETRIC, 3), luck.choice(list(CHARTS))
    arms = luck.choice([coins, gaussians])(*(luck.random() for _ in range(3)))
    runs = {"run": 1, "comparison": 50}.get(CHARTS[chart].needs, luck.choice([1, 50]))
    scenario = be.Scenario(arms=arms, policies=policies, horizon=luck.randint(1, 9), runs=runs)
    (policy, beside), enlarged, asking = luck.sample(range(3), 2), flag(), flag()
    options = ViewState(
        chart=chart,
        beside=luck.choice([None, beside]),
        enlarged=enlarged,
        arms_alone=flag() and not enlarged,
        arm=luck.choice([None, 0, 2]),
        epsilon=luck.choice([None, luck.random()]),
        activity=Quiz() if asking else None,
        detail=luck.choice(["auto", "picture", "numbers", "formula"]),
        highlight_arm=luck.choice([None, 0, 2]),
        highlight_curve=luck.choice([None, 3]),
        highlight_column=luck.choice([None, 4]),
        what_if=luck.choice([(), ("seed", "arms.2.mean")]),
        ghost=luck.choice([None, replace(scenario, seed=5)]),
        **{k: flag() for k in ("strip", "pinned", "tightest", "fit_axes", "violins")},
        ticks={(policies[policy].kind, b.id): flag() for b in luck.sample(BOUNDS, 4 * flag())},
        **{k: flag() for k in ("means_hidden", "widen", "realised", "follow", "spread")},
    )
    options = replace(
        options, scales={CHARTS[chart].scale_group(): luck.choice(CHARTS[chart].scales)}
    )
    phase = Phase.COMPARE if asking else luck.choice(USUAL_PHASES)
    cursor = Cursor(luck.randint(1, scenario.horizon), phase)
    ranges = {k: Span(-luck.random(), luck.random()) for k in ("reward", "x", "y") if flag()}
    if options.means_hidden and not asking and flag():
        options = replace(options, activity=Game())
    return Scene(
        scenario,
        cursor,
        replace(options, policy=policy, run=luck.randint(1, 99), ranges=ranges),
    )


def test_any_moment_becomes_a_page_that_opens_on_it_again(path):
    def seen(scene):
        options = replace(scene.view, ticks={}, scales={})
        return (
            replace(scene, view=options),
            CHARTS[options.chart].scale_in(scene.view),
            drawn(scene),
        )

    luck = random.Random(0)
    scenes = [some_scene(luck) for _ in range(min(60 * EFFORT, 200))]
    caption = "$\\frac{\\beta}{\\theta}$ '''a''' \"b\"\n[[pages]]\n红"
    document_file.write(Lesson(pages=[Page.of(scene, caption=caption) for scene in scenes]), path)
    for scene, page in zip(scenes, library.read(path).pages, strict=True):
        assert (seen(page.opening), page.caption) == (seen(scene), caption)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        re.sub(r"(?m)^\w+ =|^\[.*", lambda key: key[0].upper(), TEXT),
        re.sub(r'"(coins|arms|compare|book|log|slides|game|round)"', lambda m: m[0].title(), TEXT),
    ],
    ids=["byte order mark", "Windows line ends", "capital keys", "capital values"],
)
def test_a_file_as_other_editors_save_it(path, text):
    path.write_bytes(text.encode())
    assert library.read(path) == library.read(SAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 4", "version: .*newer release"),
        ("version = 1", "", "version: is missing"),
        ("credit =", "credits =", "unknown key 'credits'; did you mean 'credit'"),
        ('"book"', '"books"', "notation: .*did you mean 'book'"),
        ("question =", "qestion =", "pages.1: unknown key 'qestion'; did you mean 'question'"),
        ('"tail"', '"tails"', "pages.4.view: .*did you mean 'tail'"),
        ('"arms"', '"histogram"', "pages.1.view: needs many runs"),
        ('"play to 9"', '"ply to 9"', "pages.2.beats: 'ply to 9' is no beat; .*'play to N'"),
        ('"play to 9"', '"play to 41"', "pages.2.beats: .*from 1 to 40"),
        ('"play to 9"', "9", "pages.2.beats: 9 is no beat"),
        ('"policy 1"', '"policy 3"', "pages.1.beats: .*from 1 to 2"),
        ('["round", "phase", "play to 9"]', '"round"', "pages.2.beats: must be a list"),
        ('"play to 9"', '"round",' * 199, "pages.2.beats: must be at most 200, not 201"),
        ('scenario = "coins"', 'scenario = "coin"', "pages.1.scenario: .*did you mean 'coins'"),
        ('scenario = "coins"', "", "pages.1.scenario: is missing"),
        ("round = 3", "round = 41", "pages.1.round: .*from 1 to 40, not 41"),
        ("round = 3", "round = 0", "pages.1.round: must be a whole number"),
        ("policy = 2", "policy = 3", "pages.1.policy: .*from 1 to 2"),
        ("beside = 1", "beside = 2", "pages.1.beside: must be another policy"),
        ("arm = 2", "arm = 3", "pages.4.arm: .*from 1 to 2"),
        ("epsilon = 0.4", "epsilon = nan", "pages.4.epsilon: must be .*, not nan"),
        ("follow = true", 'follow = "yes"', "pages.2.follow: must be true or false"),
        ("arm = 2", 'scale = "log-t"', "pages.4.scale: must be one of auto, log, linear"),
        ('"slides"', '"slide"', "pages.2.bounds: .*did you mean 'slides'"),
        ("[0, 30]", "[30, 0]", "pages.2.x_range: must be two numbers, the lower first"),
        ("[-1, 2]", "[1, 1000]", "pages.2.y_range: is in powers of ten"),
        ('question = "Which is better?"', "", "pages.1.answer: needs a question"),
        ('"Heads."', r'"$\mu$"', "is not valid TOML: .*line 14.*'single quotes'"),
        ('"Heads."', r'"$\frac{1}{2}$"', "pages.1.answer: has lost a backslash"),
        ('"Heads."', r'"$\theta$"', "pages.1.answer: has lost a backslash"),
        ('"Heads."', r'"$$\theta$$"', "pages.1.answer: has lost a backslash"),
        ("Heads.", "x" * 2001, "pages.1.answer: must be at most 2,000 characters"),
        ("mean = 0.7", "mean = 7", "scenarios.coins.arms.1.mean: must be from 0 to 1"),
        ("horizon = 10", "horizon = 0", "pages.4.scenario.horizon: must be"),
        ("[[pages]]", "[[pages]]\n" * 498, "pages: a lesson needs 1 to 500 pages, not 501"),
        ("# Every", "#" * 5 * 2**20, "is larger than the limit of 5 MB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_file_gives_one_line_that_names_the_file_and_the_field(path, old, new, message):
    path.write_text(TEXT.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(be.BanditError, match=f"^{re.escape(str(path))}: {message}") as caught:
        library.read(path)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("kind", BEAT_KINDS)
def test_each_kind_of_beat_is_read_from_its_words_and_writes_them_again(kind):
    words = kind.wording.replace("N", "2").replace("PATH = VALUE", "seed = 5")
    for text in (words, f"and {words}"):
        beat = parse_beat(text)
        assert (type(beat), str(beat)) == (kind, text)


WORDS_ALONE = '[[pages]]\nlayout = "text"\ncaption = "Hello"\n'


def test_a_page_of_words_has_no_figure_and_is_saved_with_no_scenario(path):
    path.write_text(f"version = 3\n{WORDS_ALONE}")
    lesson = library.read(path)
    assert lesson.page(1).figure is None
    assert "scenario" not in document_file.text_of(lesson)
    retitled = lesson.page(1).revised(lesson.page(1).opening, title="Hi")
    assert "scenario" not in document_file.write(replace(lesson, pages=[retitled]), path)
    assert library.read(path).pages == (retitled,)


def test_a_page_of_words_gains_a_figure_with_a_plot(path):
    path.write_text(f"version = 3\n# Mine\n{WORDS_ALONE}")
    lesson = library.read(path)
    plotted = lesson.page(1).revised(lesson.page(1).opening, layout="plot")
    assert "# Mine" in document_file.write(replace(lesson, pages=[plotted]), path)
    assert library.read(path).page(1).figure == plotted.opening
    with pytest.raises(be.BanditError, match="figure: is missing"):
        Page(layout="plot")


def test_a_page_of_words_keeps_a_scenario_that_it_was_stored_with(path):
    document_file.write(Lesson(pages=[Page.read(COINS, layout="text")]), path)
    assert library.read(path).page(1).figure.scenario == COINS


SWEPT = replace(COINS, sweep=be.Sweep(vary="horizon", values=[300, 600], runs=20))
WIDELY_SWEPT = replace(COINS, sweep=be.Sweep(vary="horizon", values=[10, 600], runs=20))


@pytest.mark.parametrize(
    ("scenario", "keys", "axis"),
    [
        (COINS, {"scale": "log-t"}, "y"),
        (COINS, {"scale": "log"}, "x"),
        (SWEPT, {"view": "sweep", "scale": "log-x"}, "y"),
        (replace(SWEPT, sweep=be.Sweep(vary="gap", values=[0.1, 0.2])), {"view": "sweep"}, "y"),
    ],
)
def test_a_linear_axis_is_not_held_to_the_limit_of_a_log_one(scenario, keys, axis):
    page = Page.read(scenario, **keys, **{f"{axis}_range": [0, 1000]})
    assert page.scene().view.ranges == {axis: (0, 1000)}


@pytest.mark.parametrize(
    ("scenario", "keys"), [(COINS, {"scale": "log-t"}), (WIDELY_SWEPT, {"view": "sweep"})]
)
def test_a_range_on_a_log_axis_is_in_powers_of_ten(scenario, keys):
    with pytest.raises(be.BanditError, match="x_range: is in powers of ten"):
        Page.read(scenario, **keys, x_range=[0, 1000])
