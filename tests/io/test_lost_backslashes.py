"""A backslash that double quotes turned into a line break."""

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.io import library
from bandit_explorer.io.documents import lost_backslashes

WARNING = r"pages.2.caption: has a line break where \nu may be meant; put text that holds backslash"


@pytest.fixture
def lesson(tmp_path):
    def written(caption=r'"The bandit $$P = \nu$$"'):
        page = '[[pages]]\nlayout = "text"\n'
        (path := tmp_path / "a.toml").write_text(f"version = 1\n{page}{page}caption = {caption}")
        return path

    return written


@pytest.mark.parametrize(
    ("caption", "meant"),
    [
        (r'"$a \neq b$"', r"$a \neq b$"),
        (r'"One\nline, and $$\nabla f$$"', "One\n" + r"line, and $$\nabla f$$"),
        (r'"$\nu_i$"', r"$\nu_i$"),
        (r"'The bandit $\nu$'", r"The bandit $\nu$"),
        (r'"The bandit $\\nu$"', r"The bandit $\nu$"),
        (r'"$x$ is first,\nu is second, then $y$"', "$x$ is first,\nu is second, then $y$"),
        (r'"$$\ne^x\n$$"', "$$\ne^x\n$$"),
        (r'"It is $5, or\nunder $6"', "It is $5, or\nunder $6"),
    ],
)
def test_a_command_in_maths_keeps_its_backslash(lesson, caption, meant):
    read = library.read(lesson(caption))
    assert read.page(2).caption == meant
    assert lost_backslashes.notices(read) == []


def test_a_line_break_that_was_typed_stays_one(lesson):
    assert library.read(lesson("'''$1 +\ne^x$'''")).page(2).caption == "$1 +\ne^x$"


@pytest.mark.parametrize("name", library.LESSONS)
def test_no_built_in_lesson_is_doubted(name):
    assert lost_backslashes.notices(library.built_in(name)) == []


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
