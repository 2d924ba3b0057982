"""The words of formats 1 and 2 look as they did before words were Markdown."""

import re
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bandit_explorer.base.limits import MAX_PROSE
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.io.documents.old_markup import as_markdown
from bandit_explorer.lessons.markup import parsed
from tests.support.fuzzing import seeded

OLD_BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s*])(.+?)(?<=[^\s*])\*\*(?![\w*])")
PIECES = [*"*_`|#\\-+~:. \n", "**", "a", "b", "1", "\n  ", "- ", "1. ", "2) ", "```", "|-|", "\t"]


def old_look(text):
    """For each line, its marker and its characters with their boldness, by the old rules."""
    look = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        item = re.match(r"(-|\d{1,2}\.) +(?=\S)", line)
        parts = OLD_BOLD.split(line[item.end() :] if item else line)
        signs = [(sign, place % 2 == 1) for place, part in enumerate(parts) for sign in part]
        look.append(([item[1]] if item else [], signs))
    return look


def new_look(text):
    look = []
    for line in parsed(text):
        assert line.kind == "paragraph"
        assert not any(span.italic or span.code for span in line.spans)
        signs = [(sign, span.bold) for span in line.spans for sign in span.text]
        look.append(([item.marker for item in line.items], signs))
    return look


@seeded(120)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
@example("# of pulls\n* starred\n+ more\n1) first\n2020. A year\n-")
@example("*a* _b_ __c__ `d` **e**f ***g*** \\* \\\\")
@example("a | b\n--|--\n1 | 2")
@example("- a\n  - b\n    c\n- - d\n- 1. e")
def test_any_old_text_keeps_its_characters_bold_and_items(text):
    assert new_look(as_markdown(text)) == old_look(text)


@pytest.mark.parametrize(
    "text", ["my_arm has 2*3 | more", "**Bold** $a_1 * b_1 * c$\n\n- one\n2. two", r"\$5 C:\data"]
)
def test_a_text_that_markdown_reads_alike_is_not_touched(text):
    assert as_markdown(text) == text


def test_formulas_are_not_escaped_even_between_backticks():
    assert as_markdown("*a* `$x_1 *\n  y$`") == "\\*a\\* \\`$x_1 *\n  y$\\`"


def written(folder, version, caption):
    path = folder / "lesson.toml"
    path.write_text(
        f"version = {version}\n# Mine\n[[pages]]\nlayout = 'text'\ncaption = '{caption}'\n"
    )
    return path


@pytest.mark.parametrize(("version", "caption"), [(1, r"\*a\*"), (2, r"\*a\*"), (3, "*a*")])
def test_only_old_files_are_migrated_and_only_once(tmp_path, version, caption):
    path = written(tmp_path, version, "*a*")
    lesson = library.read(path)
    assert lesson.page(1).caption == caption
    document_file.write(replace(lesson, title="New"), path)
    assert library.read(path) == replace(lesson, title="New")
    assert "\n# Mine\n[[pages]]" in path.read_text()


def test_an_old_caption_of_the_greatest_length_still_opens(tmp_path):
    caption = ("*a* " * MAX_PROSE)[: MAX_PROSE - 1] + "b"
    (line,) = parsed(library.read(written(tmp_path, 2, caption)).page(1).caption)
    assert line.spans[0].text == caption
