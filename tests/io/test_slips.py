"""A backslash that double quotes turned into a line break."""

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.io import library, slips

WARNING = r"pages.2.caption: has a line break where \nu may be meant; put text that holds backslash"


@pytest.fixture
def lesson(tmp_path):
    def written(caption=r'"The bandit $\nu$"'):
        page = '[[pages]]\nlayout = "text"\n'
        (path := tmp_path / "a.toml").write_text(f"version = 1\n{page}{page}caption = {caption}")
        return path

    return written


@pytest.mark.parametrize(
    ("caption", "lost"),
    [
        (r'"$a \neq b$"', r"\neq"),
        (r'"One\nline, and $$\nabla f$$"', r"\nabla"),
        (r'"$\nu_i$"', r"\nu"),
        (r"'The bandit $\nu$'", None),
        (r'"The bandit $\\nu$"', None),
        (r'"$x$ is first,\nu is second, then $y$"', None),
        (r'"$$\ne^x\n$$"', None),
        (r'"It is $5, or\nunder $6"', None),
    ],
)
def test_only_a_likely_command_in_maths_is_doubted(lesson, caption, lost):
    found = slips.notices(library.read(lesson(caption)))
    assert [notice.partition("where ")[2].split()[0] for notice in found] == [lost][: bool(lost)]


@pytest.mark.parametrize("name", library.LESSONS)
def test_no_built_in_lesson_is_doubted(name):
    assert slips.notices(library.built_in(name)) == []


def test_a_command_warns_once_on_standard_error_and_goes_on(lesson, capsys, qapp):
    path = lesson()
    assert main(["export", str(path), "-o", str(deck := path.with_suffix(".pdf"))]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"warning: {path}: {WARNING}")
    assert deck.read_bytes().startswith(b"%PDF")


def test_a_script_is_warned_at_its_own_line(lesson):
    with pytest.warns(UserWarning, match="single quotes") as caught:
        be.load(lesson())
    assert [(WARNING in str(each.message), each.filename) for each in caught] == [(True, __file__)]
