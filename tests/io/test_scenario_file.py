import re
import tomllib
from dataclasses import replace

import pytest

from bandit_explorer import (
    BanditError,
    Bernoulli,
    Gaussian,
    OneArmedUcb,
    Scenario,
    Sweep,
    TwoPoint,
    UcbAnytime,
    UcbDelta,
    UcbHoeffding,
    load,
    save,
)
from tests.support.samples import COURSE_EXAMPLE, DATA

TEXT = COURSE_EXAMPLE.read_text(encoding="utf-8")
THREE_COINS = Scenario(
    title="Three coins",
    horizon=1000,
    seed=184,
    arms=[
        Bernoulli(0.1, name="Left coin"),
        Bernoulli(0.8, name="Middle coin"),
        Bernoulli(0.4, name="Right coin"),
    ],
    policies=[UcbHoeffding(0.05), UcbAnytime("1 + t*log(t)^2", 0.5)],
)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "lecture.toml"


def edited(file, old, new, text=TEXT):
    assert old in text
    file.write_bytes(text.replace(old, new).encode())
    return file


def test_the_course_example_opens():
    assert load(COURSE_EXAMPLE) == load(str(COURSE_EXAMPLE)) == THREE_COINS


def test_exercise_8_4_opens():
    scenario = load(DATA / "exercise-8-4.toml")
    assert scenario.arms == (TwoPoint(-1, 1, 0.4, name="Play"), Gaussian(0, 0, name="Do not play"))
    assert scenario.policies == (UcbAnytime("1 + t*log(t)^2"), OneArmedUcb())


def test_a_file_saved_by_notepad_opens(file):
    assert load(edited(file, "\n", "\r\n", "\ufeff" + TEXT)) == THREE_COINS


def test_a_file_with_an_old_macs_line_ends_opens(file):
    file.write_bytes(f"# A comment\n{TEXT}".replace("\n", "\r").encode())
    assert load(file) == THREE_COINS


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"bernoulli"', '"Bernoulli"'),
        ('"ucb-anytime"', '" UCB_anytime"'),
        ("horizon = 1000", "Horizon = 1e3"),
        ("mean", "MEAN"),
        ("delta = 0.05", ""),
    ],
)
def test_another_spelling_opens_like_the_clean_file(file, old, new):
    scenario = load(edited(file, old, new))
    assert scenario == THREE_COINS
    assert type(scenario.horizon) is int


def test_a_whole_mean_and_a_missing_seed(file):
    assert load(edited(file, "mean = 0.8", "mean = 1")).arms[1].mean == 1
    assert load(edited(file, "seed = 184", "")).seed == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "", "version: is missing; start the file with the line: version = 3"),
        ("version = 1", "version = 4\nnovelty = 1", "made by a newer release"),
        ("version = 1", "version = true", "version: cannot be True"),
        ("horizon = 1000", "", "horizon: is missing"),
        ("horizon", "horizn", "unknown key 'horizn'; did you mean 'horizon'?"),
        ("seed = 184", "seed = 1\nSeed = 2", "'Seed' twice"),
        ("[[policies]]", "[[policy]]", "did you mean 'policies'?"),
        ("mean = 0.8", "meen = 0.8", "arms.2: unknown key 'meen'; did you mean 'mean'?"),
        ("mean = 0.8", "", "arms.2.mean: is missing"),
        ("mean = 0.8", "mean = 8", "arms.2.mean: must be from 0 to 1, not 8"),
        ("mean = 0.8", "mean = 0,8", "line 14"),
        ('kind = "bernoulli"', "", "arms.1.kind: is missing; use one of bernoulli"),
        ("bernoulli", "bernouli", "arms.1.kind: 'bernouli' is unknown; did you mean 'bernoulli'?"),
        ('"Three coins"', "“Three coins”", "straight quotes"),
        ("mean = 0.8", "mean =\N{NO-BREAK SPACE}0.8", "no-break space"),
        ("version", "```toml\nversion", "lines of backticks"),
        ("delta = 0.05", "delta = nan", "policies.1.delta: must be above 0 and below 1"),
        ("1 + t*log(t)^2", "t - 5", "policies.2.f: is -1 at round 4"),
        ("sigma = 0.5", "seed = 3", "move it above the first"),
        pytest.param("184", "9" * 5000, "thousands of digits", id="long number"),
        pytest.param("184", "[" * 5000 + "]" * 5000, "nested too deeply", id="deep nesting"),
    ],
)
def test_a_fault_names_the_file_the_field_and_the_remedy(file, old, new, message):
    with pytest.raises(BanditError, match=re.escape(message)) as refusal:
        load(edited(file, old, new))
    assert str(refusal.value).startswith(f"{file}: ")


def test_a_section_with_single_brackets_is_explained(file):
    file.write_text('version = 1\nhorizon = 5\n[arms]\nmean = 1\n[policies]\nkind = "ucb1"')
    with pytest.raises(BanditError, match=re.escape("start with the line [[arms]]")):
        load(file)


def test_a_file_that_cannot_be_read(file):
    for path in (file, file.parent):
        with pytest.raises(BanditError, match="cannot be read"):
            load(path)
    file.write_text(TEXT, encoding="utf-16")
    with pytest.raises(BanditError, match="save it again as UTF-8"):
        load(file)


def test_the_size_limit(file):
    file.write_bytes((TEXT + "#").encode().ljust(5 * 2**20))
    assert load(file) == THREE_COINS
    file.write_bytes(file.read_bytes() + b" ")
    with pytest.raises(BanditError, match="limit of 5 MB"):
        load(file)


def test_a_saved_file_is_plain_toml_with_sections(file):
    save(THREE_COINS, file)
    text, expected = file.read_text(encoding="utf-8"), tomllib.loads(TEXT)
    expected["version"] = 3
    expected["policies"][0]["union"] = "all"
    assert tomllib.loads(text) == expected
    assert text.count("[[arms]]") == 3


def test_names_and_an_automatic_delta_survive_saving(file):
    arms = [Bernoulli(0.5, name=name) for name in ["<b>A</b> & =B1", "μ₁", "红", '"\\\r\n']]
    scenario = replace(THREE_COINS, arms=arms, policies=[UcbDelta()])
    save(scenario, file)
    assert load(file) == scenario


def test_a_sweep_that_varies_nothing_yet_is_saved_so_that_it_opens(tmp_path):
    scenario = replace(load(COURSE_EXAMPLE), sweep=Sweep(vary="", values=[1]))
    save(scenario, tmp_path / "a.toml")
    assert load(tmp_path / "a.toml") == scenario
