"""Files that hold a long table of contexts."""

import tomllib
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.toml import long_lists

ROWS = "[\n" + "  [1, -0.25, 3e-7],\n" * 800 + "]"
MEANS = "[" + "0, 1, " * 2000 + "0.5]"


def large(seed=0):
    generator = np.random.default_rng(seed)
    arms = [be.Bernoulli(means=generator.random(700)) for _ in range(2)]
    context = be.Context(rows=generator.normal(size=(700, 3)))
    return be.Scenario(arms=arms, context=context, policies=[be.Uniform()], horizon=10)


@pytest.mark.parametrize(
    "text",
    [
        f"[context]\nrows = {ROWS}\n[[arms]]\nmeans={MEANS}\n[[arms]]\nmeans = {MEANS} # twins",
        f"rows = {ROWS}\ne = 1".replace("\n", "\r\n"),
        f"arms = [{{ means = {MEANS}, sd = 1 }}]",
        f'notes = """\nrows = {ROWS}\n"""\nmeans = {MEANS}',
        f"notes = '''\nrows = {ROWS}\n'''",
        f'notes = "means = {MEANS}"',
        f"# means = {MEANS}\na = 1",
        f"means = [+1, {MEANS[1:]}",
        f"rows = [{ROWS}, {ROWS}]",
        f"rows = [1, {ROWS}]",
        f"rows = {ROWS[:-1]} # last\n [1, 2, 3]]",
    ],
    ids=range(11),
)
def test_a_text_means_what_it_means_to_toml(text):
    assert repr(long_lists.loads(text)) == repr(tomllib.loads(text))


def test_toml_never_sees_the_long_lists_of_a_saved_file(tmp_path, monkeypatch):
    be.save(large(), tmp_path / "a.toml")
    monkeypatch.setattr(long_lists, "MAX_FILE_BYTES", 3000)
    assert be.load(tmp_path / "a.toml") == large()


def test_a_mistake_is_reported_on_its_own_line(monkeypatch):
    with pytest.raises(tomllib.TOMLDecodeError, match="line 803,"):
        long_lists.loads(f"rows = {ROWS[:-1]}\n[1,, 2]]")
    monkeypatch.setattr(long_lists, "MAX_FILE_BYTES", 3000)
    with pytest.raises(tomllib.TOMLDecodeError, match="line 803,"):
        long_lists.loads(f"rows = {ROWS}\na = ?")


def test_comments_survive_edits_beside_a_long_list_and_of_it(tmp_path):
    be.save(large(), path := tmp_path / "a.toml")
    path.write_text(path.read_text().replace("[context]", "# patients\n[context] # by row"))
    for scenario in (replace(large(), horizon=20), large(seed=1)):
        be.save(scenario, path)
        assert be.load(path) == scenario
        assert "# patients\n[context] # by row\n" in path.read_text()


def test_too_many_numbers_are_refused_before_they_are_read(monkeypatch):
    monkeypatch.setattr(long_lists, "MAX_TABLE_NUMBERS", 500)
    monkeypatch.setattr(long_lists, "_numbers_in", None)
    with pytest.raises(BanditError, match="has too many numbers"):
        long_lists.loads(f"means = {MEANS}")
