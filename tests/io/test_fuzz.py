"""Whatever is in a file, only the app's own error comes out. FUZZ=20 tries twenty times as much."""

import copy
import json
import re
import shutil
import tomllib
from dataclasses import replace

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from bandit_explorer import BanditError, Scenario, Sweep, load, save_deck, save_figure
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.lessons.page_keys import SCENE_KEYS
from bandit_explorer.model.policies.registry import POLICY_KINDS
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.view.leaderboard import Entry
from tests.support.fuzzing import seeded
from tests.support.samples import DATA

SCENARIO = replace(
    load(DATA / "every-arm-kind.toml"), horizon=30, sweep=Sweep(vary="gap", values=[0.1], runs=2)
)
SAMPLES = [
    "own-policies.toml",
    "class-lesson.toml",
    "changes-and-exp3.toml",
    "empirical-and-drift.toml",
]
LINEAR_SAMPLES = ["features.toml", "drawn-contexts.toml", "rows-of-contexts.toml"]
PAGE_SAMPLES = ["leaderboard-lesson.toml", "linear-lesson.toml", "slides-lesson.toml"]
KEYS = [
    *Page.parameters(),
    *Sweep.parameters(),
    "scenario",
    "scenarios",
    "pages",
    "arms",
    "kind",
    "f",
]
KEYS += ["version", "horizon", "delta", "sigma", "sd", "mean", "name", "notation", "sweep"]
KEYS += ["index", "constants", "c", "initial", "step", "temperature", "baseline", "eta", "prior"]
KEYS += ["gamma", "implicit", "first_pulls", "pulls", "violins"]
KEYS += ["mean_from", "file", "class", "choose", "update"]
KEYS += ["changes", "round", "drift", "values", "counts", "window", "discount", "regret"]
KEYS += ["theta", "features", "weights", "means", "context", "draw", "names", "rows", "labels"]
KEYS += ["order", "per_context", "ridge", "alpha", "norm", "standardised"]
PAGE_KEYS = [*Page.parameters(), *Lesson.parameters(), *SCENE_KEYS, *Entry.parameters()]
WORDS = [
    *("shuffled", "as-given", "theta.1", "arms.1.weights.2", "context.rows.1.1"),
    *CHARTS,
    *POLICY_KINDS,
    "game",
    "predict",
    "log",
    "log-log",
    "play to 3",
    "policy 2",
    "slides",
    *("own", "policies.1.c", "policies.1.c, policies.5.step", "mine.py", "Mine", "1/t", "-t"),
    *("mean + c/N", "sd/sd", "normal(0, 1)", "uniform(0, 1)", "beta(0.001, 1e6)"),
    *("4/gap^2 * log(T*gap^2/4)", "gap/gap", "T^T", "arms"),
    *("best-fixed", "empirical", "set arms.1.from_now = 0.1"),
]
MATHS = st.lists(
    st.sampled_from([*"${}^_&\\ \n1é红", r"\frac", r"\sqrt", r"\left(", r"\hat", r"\begin{matrix}"])
)
LEAVES = (
    st.sampled_from(WORDS)
    | st.integers(-1, 40)
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats()
    | st.booleans()
    | st.dates()
    | st.text(max_size=8)
    | MATHS.map(lambda parts: f"${''.join(parts)}$")
)
VALUES = (
    LEAVES
    | st.lists(LEAVES, max_size=3)
    | st.lists(st.lists(st.integers(-2, 2) | st.floats(), max_size=3), max_size=3)
    | st.dictionaries(st.sampled_from(KEYS), LEAVES, max_size=2)
)
CHANGES = st.lists(
    st.tuples(st.integers(0, 999), st.none() | st.sampled_from(KEYS), st.none() | VALUES),
    min_size=1,
    max_size=2,
)
PAGE_VALUES = VALUES | st.integers(0, 3) | st.sampled_from(["b.pdf", "b.png", "dose", "context"])
PAGE_CHANGES = st.lists(
    st.tuples(st.integers(0, 999), st.none() | st.sampled_from(PAGE_KEYS), st.none() | PAGE_VALUES),
    min_size=1,
    max_size=2,
)
WOUNDS = st.lists(
    st.tuples(st.integers(0, 2500), st.integers(0, 12), st.binary(max_size=6)),
    min_size=1,
    max_size=3,
)


@pytest.fixture(scope="module")
def clean(qapp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    for format in ("png", "svg"):
        save_figure(SCENARIO, folder / f"figure.{format}", size=(100, 100), round=7, metadata=True)
    document_file.write(SCENARIO, folder / "scenario.toml")
    pages = [Page.read(SCENARIO, title="A", question="Q?", answer="$x$", beats=["phase"])]
    document_file.write(Lesson(pages=pages), folder / "lesson.toml")
    for name in SAMPLES + LINEAR_SAMPLES + PAGE_SAMPLES:
        shutil.copy(DATA / name, folder)
    (folder / "mine.py").write_text("raise RuntimeError")  # nothing here allows it to run
    return folder


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places(child)


def changed(path, changes):
    """Values replaced, added or removed, so that it is still TOML."""
    document = tomllib.loads(path.read_text(encoding="utf-8"))
    for number, key, value in changes:
        node, old = (found := list(places(document)))[number % len(found)]
        if value is None:
            del node[old]
        else:
            node[key if key and isinstance(node, dict) else old] = copy.deepcopy(value)
    return "\n".join(f"{key} = {inline(value)}" for key, value in document.items())


def inline(value):
    """A value as TOML on one line. `tomlkit.dumps` would take longer than the reading of it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {inline(item)}' for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    return tomlkit.item(value).as_string()


WORKING = set()  # Different damage often gives the same document, which is then tried only once.


def open_and_draw(path):
    """What is accepted must also work."""
    try:
        read = library.read(path)
        scenario = read.pages[0].scenario if isinstance(read, Lesson) else load(path)
    except BanditError:
        return
    if repr(read) not in WORKING:
        draw_and_save(path, read, scenario)
        WORKING.add(repr(read))


def draw_and_save(path, read, scenario):
    if scenario.horizon * scenario.runs * (scenario.sweep.runs if scenario.sweep else 1) < 2000:
        draw, drawn = save_deck if isinstance(read, Lesson) else save_figure, path.parent / "a.pdf"
        drawn.unlink(missing_ok=True)
        try:
            draw(path, drawn)
        except BanditError as error:
            # A sweep's points, and an index's values, are checked only when they are run.
            is_late = error.field.rpartition(".")[2] in ("vary", "values", "worst_gaps")
            if not (is_late or re.search("gives no number in|not been allowed", error.problem)):
                raise
        else:
            assert drawn.read_bytes().startswith(b"%PDF")
    if isinstance(read, Scenario | Lesson):
        document_file.write(read, again := path.with_name("again.toml"))
        assert library.read(again) == read


@pytest.mark.parametrize("name", ["scenario.toml", "lesson.toml"])
@pytest.mark.parametrize(
    "part", ["render.export.encoding.paint", "io.documents.document_file.write_atomically"]
)
def test_a_broken_drawing_or_save_would_be_noticed(clean, monkeypatch, name, part):
    def refuse(*arguments, **keywords):
        raise BanditError("is broken")

    monkeypatch.setattr(f"bandit_explorer.{part}", refuse)
    WORKING.clear()
    with pytest.raises(BanditError, match="is broken"):
        open_and_draw(clean / name)


@pytest.mark.parametrize("name", ["scenario.toml", "lesson.toml", *SAMPLES])
def test_with_no_change_a_file_still_means_the_same(clean, name):
    text = changed(clean / name, [])
    assert document_file.from_text(text, clean) == library.read(clean / name)


@pytest.mark.parametrize(
    "name", ["scenario.toml", "lesson.toml", "figure.png", "figure.svg", *SAMPLES]
)
@seeded(30)
@given(wounds=WOUNDS)
def test_damaged_bytes(clean, name, wounds):
    data = bytearray((clean / name).read_bytes())
    for at, length, patch in wounds:
        data[at % len(data) : at % len(data) + length] = patch
    (path := clean / f"damaged {name}").write_bytes(data)
    open_and_draw(path)


@pytest.mark.parametrize("name", ["scenario.toml", "lesson.toml", *SAMPLES])
@seeded(30)
@given(changes=CHANGES)
def test_wrong_values(clean, name, changes):
    (path := clean / f"wrong {name}").write_text(changed(clean / name, changes), encoding="utf-8")
    open_and_draw(path)


@pytest.mark.parametrize("name", LINEAR_SAMPLES)
@seeded(25)
@given(changes=CHANGES)
def test_wrong_features_and_contexts(clean, name, changes):
    (path := clean / f"wrong {name}").write_text(changed(clean / name, changes), encoding="utf-8")
    open_and_draw(path)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", PAGE_SAMPLES)
@seeded(20)
@given(changes=PAGE_CHANGES)
def test_wrong_leaderboards_slides_and_views(clean, name, changes):
    (path := clean / f"wrong {name}").write_text(changed(clean / name, changes), encoding="utf-8")
    open_and_draw(path)


@seeded(40)
@given(changes=CHANGES, other=st.none() | st.text(), source=st.sampled_from(["lesson", "scenario"]))
def test_wrong_metadata(clean, changes, other, source):
    info = PngInfo()
    info.add_text(
        "bandit-explorer", other or json.dumps(changed(clean / f"{source}.toml", changes))
    )
    Image.new("1", (1, 1)).save(clean / "wrong.png", pnginfo=info)
    open_and_draw(clean / "wrong.png")


@pytest.mark.parametrize(
    "entities",
    [
        '<!ENTITY a9 SYSTEM "lesson.toml">',
        '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 20}">' for n in range(9)),
    ],
)
def test_an_svgs_entities_neither_read_a_file_nor_fill_the_memory(clean, entities):
    text = (
        f'<!DOCTYPE svg [{entities}]><svg><origin xmlns="urn:bandit-explorer">&a9;</origin></svg>'
    )
    (clean / "entities.svg").write_text(text)
    with pytest.raises(BanditError, match="no whole SVG"):
        load(clean / "entities.svg")
