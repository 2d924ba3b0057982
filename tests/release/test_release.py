"""What each release wrote still opens, and what it offered still gives the same answers.

The answers that have changed on purpose are in `breaks.py`, as they are in the changelog.
"""

import dataclasses
import json
import math
import tomllib

import pytest
from pypdf import PdfReader

import bandit_explorer as be
from tests.release import breaks, first, second
from tests.release.first import LESSON, SCENARIOS
from tests.release.observations import command, metadata, plain, signatures

pytestmark = pytest.mark.usefixtures("shared_class_host")

RELEASES = {"first": first, "second": second}


def recorded(file):
    """By release and name, the entries of one of the recorded files."""
    return {
        (release, name): entry
        for release, pinned in RELEASES.items()
        for name, entry in json.loads((pinned.DATA / file).read_text(encoding="utf-8")).items()
    }


EXPECTED = recorded("expected.json")
SIGNATURES = recorded("signatures.json")
PRESENT_SIGNATURES = signatures()
STORED = [(release, name) for release, pinned in RELEASES.items() for name in pinned.SCENARIOS]


def check(now, then, where):
    """Equal, but for rounding, further keys, and further columns after the released ones."""
    if isinstance(then, dict):
        if "columns" in then:
            width = len(then["columns"])
            rows = [row[:width] for row in now.get("rows", ())]
            now = now | {"columns": now["columns"][:width], "rows": rows}
        for key in then:
            assert key in now, f"{where} has lost {key}"
            check(now[key], then[key], f"{where}[{key!r}]")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for place, pair in enumerate(zip(now, then, strict=True)):
            check(*pair, f"{where}[{place}]")
    elif isinstance(then, float) and math.isnan(then):
        assert math.isnan(now), where
    elif isinstance(then, float):
        assert math.isclose(now, then, rel_tol=1e-9, abs_tol=1e-13), f"{where}: {now}, not {then}"
    else:
        assert now == then, where


@pytest.mark.parametrize(("release", "name"), EXPECTED)
def test_it_gives_what_the_release_gave(release, name, tmp_path):
    now = plain(RELEASES[release].OBSERVATIONS[name](folder=tmp_path))
    check(now, breaks.amended(release, name, EXPECTED[release, name]), name)


def test_every_observation_is_recorded_and_every_kind_is_stored():
    observed = [(key, name) for key, pinned in RELEASES.items() for name in pinned.OBSERVATIONS]
    assert observed == list(EXPECTED)
    paths = [second.WITH_CLASS, *(RELEASES[release].stored(name) for release, name in STORED)]
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
    assert len({arm["kind"] for file in files for arm in file["arms"]}) == 5
    assert len({policy["kind"] for file in files for policy in file["policies"]}) == 26


@pytest.mark.parametrize(("release", "name"), STORED)
def test_a_scenario_opens_and_saves_as_the_same_text_but_for_its_version(release, name, tmp_path):
    stored = RELEASES[release].stored(name)
    scenario = be.load(stored)
    assert scenario == RELEASES[release].SCENARIOS[name]
    be.save(scenario, copy := tmp_path / "copy.toml")
    _, *lines = stored.read_text(encoding="utf-8").splitlines()
    assert copy.read_text(encoding="utf-8").splitlines() == ["version = 3", *lines]


@pytest.mark.parametrize("lesson", [first.LESSON, second.LESSON])
def test_a_lesson_prints_as_a_deck_with_its_words(lesson, tmp_path):
    command("export", lesson, "-o", deck := tmp_path / "deck.pdf")
    pages = tomllib.loads(lesson.read_text(encoding="utf-8"))["pages"]
    printed = ["".join(page.extract_text().split()) for page in PdfReader(deck).pages]
    for page, text in zip(pages, printed, strict=True):
        for key in ("title", "question", "answer"):
            assert page.get(key, "").replace(" ", "") in text


@pytest.mark.parametrize(
    ("release", "name", "source"),
    [
        (first, "figure.png", "views"),
        (first, "figure.svg", "one-armed"),
        (second, "observed.png", "observed"),
        (second, "history.svg", "views"),
    ],
)
def test_a_figure_opens_as_its_scenario(release, name, source):
    opened = be.load(release.DATA / name)
    assert opened == dataclasses.replace(release.SCENARIOS[source], runs=opened.runs)
    assert opened.runs == (20 if name == "history.svg" else 1)


@pytest.mark.parametrize(
    "figure",
    [figure for pinned in RELEASES.values() for figure in sorted(pinned.DATA.glob("*.[ps][nv]g"))],
    ids=lambda figure: figure.name,
)
def test_a_figure_opens_whole(figure, tmp_path):
    for again in (tmp_path / "again.png", tmp_path / "again.svg"):
        command("export", figure, "-o", again, "--size", "480x270", "--metadata", "--allow-code")
        assert metadata(again) == metadata(figure) | {"version": 3}


@pytest.mark.parametrize(("release", "name"), SIGNATURES)
def test_a_public_name_takes_the_calls_that_it_took(release, name):
    now = PRESENT_SIGNATURES[name]
    then = breaks.with_new_defaults(SIGNATURES[release, name])
    by_position = [p for p in then if p[1].startswith("POSITIONAL")]
    assert [p[:2] for p in now[: len(by_position)]] == [p[:2] for p in by_position]
    named = {key: default for key, kind, default in now if not kind.startswith("VAR")}
    for key, kind, default in then:
        if not kind.startswith("VAR"):  # those keywords are tried below
            assert key in named
            assert default in (None, named.pop(key)), f"the default of {key} has changed"
    assert None not in named.values(), "a new parameter needs a default"


def test_the_figure_functions_take_their_keywords(tmp_path):
    look = {"size": (320, 200), "dpi": 72, "text_size": 0.8, "theme": "print", "notation": "book"}
    look |= {"transparent": True, "title": False, "legend": False, "metadata": True}
    moment = {"view": "arms", "round": 5, "phase": "choose", "follow": True, "run": 2, "policy": 2}
    moment |= {"beside": 1, "arm": 1, "epsilon": 0.1, "means": False}
    scenario = SCENARIOS["views"]
    be.save_figure(scenario, png := tmp_path / "a.png", **look, **moment)
    figure = be.figure(scenario, **look, **moment)
    assert isinstance(figure, be.Figure)
    assert figure.png == figure._repr_png_() == png.read_bytes()
    be.save_figure(scenario, tmp_path / "a.gif", rounds=[1, 3], fps=2, size=(320, 200))
    be.save_figure(scenario, tmp_path / "a.tex", rounds="4:6", exercise=True)
    be.save_figure(be.compare(scenario), tmp_path / "race.svg", size="column")
    be.save_figure(be.sweep(scenario), tmp_path / "sweep.pdf", size="slide-4:3")
    be.save_deck(LESSON, tmp_path / "page.png", page=2, **look)
    assert len(list(tmp_path.iterdir())) == 6


def test_results_are_of_their_public_types():
    scenario = SCENARIOS["views"]
    trace, race, swept = be.simulate(scenario)[0], be.compare(scenario), be.sweep(scenario)
    for result, kind in (
        (trace, be.Trace),
        (trace.at(1), be.Round),
        (be.bounds(scenario)[0], be.BoundRow),
        (race, be.Comparison),
        (race[-1], be.Summary),
        (race[0], be.Standing),
        (swept, be.SweepResult),
        (swept.standings[0][0], be.Standing),
    ):
        assert isinstance(result, kind)


def test_records_are_frozen_and_checked():
    assert issubclass(be.BanditError, ValueError)
    for scenario in SCENARIOS.values():
        for record in filter(None, (scenario, scenario.sweep, *scenario.arms, *scenario.policies)):
            assert dataclasses.replace(record) == record
            with pytest.raises(dataclasses.FrozenInstanceError):
                setattr(record, dataclasses.fields(record)[0].name, None)
    with pytest.raises(be.BanditError):
        dataclasses.replace(SCENARIOS["coins"], horizon=0)


def test_the_built_in_names_open():
    scenarios = ("easy", "close-call", "many-arms", "rare-clicks", "unequal-noise", "unlucky-start")
    lessons = ("tour", "ucb-lecture", "chapter-8", "ten-armed-testbed", "changing-arms", "ab-test")
    for name in (*scenarios, "testbed", "switch", *lessons):
        assert isinstance(be.load(name), be.Scenario)
