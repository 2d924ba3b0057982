"""Saving over a file that a person wrote keeps its comments, its order and its spellings."""

import random
import re
import tomllib
from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.lessons.page_keys import scene_table
from tests.support.fuzzing import EFFORT
from tests.support.samples import DATA

HEAD = """\
# Week 3
version = 3
Horizon = 1_000   # long enough
runs = 50  # for the bands

# ---- Arms ----
"""
A = """
# The decoy
[[arms]]  # first
kind = "bernoulli"
mean = 3e-1  # from the survey
"""
B = """
# The best
[[arms]]
kind = 'bernoulli'
mean = 0.80
# was 0.9
"""
C = """
[[arms]]
kind = "gaussian"  # the odd one
mean = 0.5
drift = 0
"""
POLICIES = """
# ---- Policies ----

[[policies]]
kind = "ucb1"
"""
FOOT = "\n# The end\n"
TEXT = HEAD + A + B + C + POLICIES + FOOT
COLUMN = """\
version = 3
horizon = 100
policies = [{ kind = "ucb1" }, { kind = "greedy" }]  # both
arms = [  # three
    # the decoy
    { kind = "bernoulli", mean = 0.3 },  # low
    { kind = "bernoulli", mean = 0.8 },  # high
    { kind = "bernoulli", mean = 0.5 }  # middle
]
"""
LESSON = """\
version = 3
title = "Week 3"

# Two coins
[scenarios.Coins]
horizon = 50  # short
arms = [{ kind = "bernoulli", mean = 0.3 }, { kind = "bernoulli", mean = 0.8 }]
policies = [{ kind = "ucb1" }]

# Welcome them
[[pages]]
layout = "title"
title = "Hello"

# Go slowly
[[pages]]
scenario = "coins"
title = "One"
caption = '''
[[pages]]
# is no comment'''

# ---- Second half ----

# Ask first
[[pages]]
scenario = "COINS"
title = "Two"
round = 3
beats = [
    "round",  # wait here
    "phase",
]

# Has its own
[[pages]]
title = "Three"
[pages.scenario]
horizon = 20  # tiny
policies = [{ kind = "greedy" }]
[[pages.scenario.arms]]
kind = "bernoulli"
mean = 0.1
[[pages.scenario.arms]]
kind = "bernoulli"
mean = 0.6
[[pages.scenario.arms.changes]]  # the later
round = 9
mean = 0.2
[[pages.scenario.arms.changes]]  # the earlier
round = 4
mean = 0.9

# For next year
[scenarios.spare]
horizon = 5
arms = [{ kind = "bernoulli", mean = 0.1 }, { kind = "bernoulli", mean = 0.2 }]
policies = [{ kind = "ucb1" }]
"""


@pytest.fixture
def saved(tmp_path):
    """Gives a text as it is once it has been opened, changed and saved."""

    def saved(text, change):
        (path := tmp_path / "a.toml").write_bytes(text.encode())
        document_file.write(document := change(library.read(path)), path)
        assert library.read(path) == document
        return path.read_bytes().decode()

    return saved


def arms(*places, extra=()):
    return lambda s: replace(s, arms=[*(s.arms[place] for place in places), *extra])


def pages(*places):
    return lambda lesson: replace(lesson, pages=[lesson.pages[place] for place in places])


def with_page(lesson, place, page):
    return replace(lesson, pages=[*lesson.pages[:place], page, *lesson.pages[place + 1 :]])


def on(page, scenario):
    words = {key: getattr(page, key) for key in Page.parameters()}
    return Page.read(scenario, **scene_table(page.opening), **words)


def lengthened(lesson, *places):
    for place in places:
        page = lesson.pages[place]
        lesson = with_page(lesson, place, on(page, replace(page.scenario, horizon=60)))
    return lesson


@pytest.mark.parametrize("text", [TEXT, COLUMN, LESSON], ids=["sections", "column", "lesson"])
def test_with_no_change_no_byte_changes(saved, text):
    assert saved(text, lambda document: document) == text


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda s: replace(s, horizon=20), TEXT.replace("1_000", "20")),
        (lambda s: s.with_arm(0, be.Bernoulli(0.25)), TEXT.replace("3e-1", "0.25")),
        (lambda s: s.with_arm(0, be.Bernoulli(0.8)), TEXT.replace("3e-1", "0.8")),
        (lambda s: replace(s, seed=7), TEXT.replace("bands\n", "bands\nseed = 7\n")),
        (lambda s: replace(s, runs=1), TEXT.replace("runs = 50", "# runs = 50")),
        (arms(1, 2), HEAD + B + C + POLICIES + FOOT),
        (arms(0, 2), HEAD + A + C + POLICIES + FOOT),
        (arms(2, 0, 1), HEAD + C + A + B + POLICIES + FOOT),
        (arms(1, 2, 0), HEAD + B + C + A + POLICIES + FOOT),
        (
            arms(0, 1, 2, extra=[be.Bernoulli(0.1)]),
            TEXT.replace(C, C + '\n[[arms]]\nkind = "bernoulli"\nmean = 0.1\n'),
        ),
        (
            lambda s: replace(s, policies=[be.Exp3(), *s.policies]),
            TEXT.replace("\n[[policies]]", '\n[[policies]]\nkind = "exp3"\n\n[[policies]]'),
        ),
    ],
    ids=lambda value: "" if isinstance(value, str) else "change",
)
def test_only_what_was_changed_changes(saved, change, expected):
    assert saved(TEXT, change) == expected


def test_a_file_of_an_earlier_version_gets_the_newest_once_it_is_changed(saved):
    earlier = TEXT.replace("version = 3", "version = 1")
    assert saved(earlier, lambda s: s) == earlier
    assert saved(earlier, lambda s: s.with_arm(0, be.Bernoulli(0.25))) == TEXT.replace(
        "3e-1", "0.25"
    )


def test_an_arm_that_is_edited_and_moved_is_known_by_its_name(saved):
    text = TEXT.replace("mean = 0.80", 'name = "B"\nmean = 0.80')
    after = saved(text, lambda s: replace(s, arms=[be.Bernoulli(0.5, name="B"), s.arms[0]]))
    assert after == HEAD + B.replace("mean = 0.80", 'name = "B"\nmean = 0.5') + A + POLICIES + FOOT


def test_sections_between_the_tables_of_a_list_stay_there(saved):
    text = HEAD + A + POLICIES + B + C + FOOT
    assert saved(text, lambda s: replace(s, horizon=20)) == text.replace("1_000", "20")
    assert saved(text, arms(0, 2)) == HEAD + A + POLICIES + C + FOOT


def test_windows_line_ends_stay(saved):
    text = TEXT.replace("\n", "\r\n")
    assert saved(text, lambda s: replace(s, horizon=20)) == text.replace("1_000", "20")


def test_an_entry_of_a_list_keeps_its_comment_or_leaves_it_below_the_list(saved):
    assert saved(COLUMN, lambda s: s.with_arm(1, be.Bernoulli(0.7))) == COLUMN.replace("0.8", "0.7")
    assert saved(COLUMN, arms(2, 0)).endswith("""arms = [  # three
    # the decoy
    { kind = "bernoulli", mean = 0.5 },
    { kind = "bernoulli", mean = 0.3 },  # low
]
# { kind = "bernoulli", mean = 0.8 },  # high
# { kind = "bernoulli", mean = 0.5 }  # middle
""")
    after = saved(COLUMN, lambda s: replace(s, policies=s.policies[1:]))
    assert after == COLUMN.replace('{ kind = "ucb1" }, ', "")


def test_comments_go_with_their_pages_and_a_banner_stays(saved):
    def comments(text):
        return re.findall(r"(?m)^# (\w+|-+)", text)

    assert comments(saved(LESSON, pages(3, 0, 1, 2))) == [
        *("Two", "Has", "Welcome", "Go", "is", "----", "Ask", "For")
    ]
    assert comments(saved(LESSON, pages(0, 1, 3))) == [
        *("Two", "Welcome", "Go", "is", "----", "Has", "For")
    ]


def test_a_scenario_keeps_its_name_when_it_is_edited_on_all_its_pages(saved):
    assert saved(LESSON, lambda it: lengthened(it, 1, 2)) == LESSON.replace("= 50 ", "= 60 ")
    assert saved(LESSON, lambda it: lengthened(it, 3)) == LESSON.replace("= 20 ", "= 60 ")
    after = saved(LESSON, lambda it: lengthened(it, 2))
    added = re.search(r"(?s)\n\[scenarios\.s1\]\n.*?(?=\n# Welcome)", after)[0]
    assert after.replace(added, "") == LESSON.replace('"COINS"', '"s1"')


def test_new_words_and_beats_are_written_as_a_person_would(saved):
    def change(lesson):
        page = replace(lesson.pages[2], title=r"$\mu$", beats=["phase", "phase", "round"])
        return with_page(lesson, 2, page)

    beats = '    "round",  # wait here\n', '    "phase",\n'
    expected = LESSON.replace("".join(beats), beats[1] * 2 + beats[0])
    assert saved(LESSON, change) == expected.replace('"Two"', r"'$\mu$'")


def test_in_another_folder_a_class_is_still_found(tmp_path):
    text = "# Mine\n" + (DATA / "class-lesson.toml").read_text(encoding="utf-8")
    lesson = document_file.from_text(text, DATA)
    assert document_file.write(lesson, tmp_path / "a.toml", like=text).startswith("# Mine\n")
    assert library.read(tmp_path / "a.toml") == lesson


@pytest.mark.parametrize("there", [b"not TOML", b"\xff\xfe", LESSON.encode()], ids=len)
def test_a_file_of_another_kind_is_just_replaced(tmp_path, there):
    (path := tmp_path / "a.toml").write_bytes(there)
    scenario = library.built_in("easy")
    assert document_file.write(scenario, path) == document_file.text_of(scenario)


SCATTERED = """\
version = 3  # one
scenarios.a.horizon = 5  # two
scenarios.a.policies = [{ kind = "ucb1", name = "No #1" }]
[[scenarios.a.arms]]
kind = "bernoulli"
mean = 0.1
[[pages]]
scenario = "a"
[[scenarios.a.arms]]
kind = "bernoulli"
mean = 0.2
"""


def test_dotted_keys_are_edited_in_place(saved):
    assert saved(SCATTERED, lambda it: lengthened(it, 0)) == SCATTERED.replace("= 5 ", "= 60 ")


def test_a_layout_that_cannot_take_the_change_still_keeps_its_comments(saved):
    def with_arms_swapped(lesson):
        page = lesson.pages[0]
        return with_page(lesson, 0, on(page, arms(1, 0)(page.scenario)))

    assert saved(SCATTERED, with_arms_swapped).startswith("# one\n# two\nversion = 3\n")


def shuffled(parts, others, least, chance):
    parts = chance.sample(list(parts), chance.randint(least, len(parts)))
    parts.insert(chance.randint(0, len(parts)), chance.choice(others))
    return parts


def varied(scenario, chance):
    other_arms = [be.Bernoulli(0.4, name='"#'), be.Gaussian(0.5, changes=[(2, 0.1), (3, 0.7)])]
    rules = [be.Softmax(), be.Index(r"\hat{\mu} + α/N", {"α": 2})]
    return chance.choice(
        [
            lambda: replace(scenario, arms=shuffled(scenario.arms, other_arms, 1, chance)),
            lambda: replace(scenario, policies=shuffled(scenario.policies, rules, 0, chance)),
            lambda: scenario.with_arm(0, chance.choice(other_arms)),
            lambda: scenario.swept(vary="horizon", values=[5, chance.randint(6, 9)]),
            lambda: replace(scenario, sweep=None, title=chance.choice(["", "a\\b'\x1b"])),
        ]
    )()


@pytest.mark.parametrize("text", [TEXT, COLUMN, LESSON], ids=["sections", "column", "lesson"])
def test_through_any_edits_the_file_means_the_document_and_keeps_its_layout(saved, text):
    def change(document):
        if isinstance(document, be.Scenario):
            return varied(document, chance)
        place = chance.randrange(len(document.pages))
        page = document.pages[place]
        other = replace(on(page, varied(page.scenario, chance)), layout="plot")
        if chance.random() < 0.6:
            return with_page(document, place, other)
        return replace(document, pages=shuffled(document.pages, [other], 3, chance))

    for seed in range(3 * EFFORT):
        chance, after = random.Random(seed), f"#!\n\n{text}"
        for _ in range(5):
            after = saved(after, change)
            assert after.startswith("#!\n\n")  # the blank line would not survive a new layout
        assert set(tomllib.loads(after)) >= set(tomllib.loads(text))
