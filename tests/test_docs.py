"""The manual's examples work, and its tables name what the code has."""

import re
import subprocess
import sys
from pathlib import Path

import bandit_explorer
from bandit_explorer.core.bounds import BOUNDS

DOCS = Path(__file__).parent.parent / "docs"
REFERENCE = (DOCS / "reference.md").read_text(encoding="utf-8")


def example(language):
    return re.search(rf"```{language}\n(.*?)```", REFERENCE, re.DOTALL)[1]


def test_the_example_file_opens(tmp_path):
    (tmp_path / "a.toml").write_text(example("toml"), encoding="utf-8")
    assert [arm.mean for arm in bandit_explorer.load(tmp_path / "a.toml").arms] == [0.5, 0.7]


def test_the_example_lesson_opens(tmp_path):
    _, lesson = re.findall(r"```toml\n(.*?)```", REFERENCE, re.DOTALL)
    (tmp_path / "a.toml").write_text(lesson, encoding="utf-8")
    assert bandit_explorer.load(tmp_path / "a.toml", page=1).horizon == 200


def test_the_python_example_runs(tmp_path):
    subprocess.run([sys.executable, "-c", example("python")], cwd=tmp_path, check=True, timeout=120)
    assert (tmp_path / "round-37.pdf").read_bytes().startswith(b"%PDF")


def test_every_public_name_is_documented():
    assert {name for name in bandit_explorer.__all__ if f"`{name}" not in REFERENCE} == {
        "__version__"
    }


def test_every_bound_is_listed_with_its_kind():
    text = (DOCS / "mathematics.md").read_text(encoding="utf-8").partition("## Bounds")[2]
    listed = re.findall(r"^\| `(\S+)` \|[^|]*\| `(\S+)`", text, re.MULTILINE)
    assert listed == [(bound.id, bound.kind.value) for bound in BOUNDS]
