"""Pasted means: a list as code writes it, or a small table of means, with or without names."""

import re
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.typed_numbers import split_list
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.column import Column
from bandit_explorer.io.tables.column_readers import BadCell, DecimalMark
from bandit_explorer.io.tables.delimited import from_text
from bandit_explorer.io.tables.head import read_head
from bandit_explorer.io.tables.limits import MAX_PASTED_MEANS
from bandit_explorer.io.tables.notices import LeftOut
from bandit_explorer.io.tables.source import Row

Pair = tuple[str, str]  # a name, which may be empty, and a number's text

_ASSIGNMENT = re.compile(r"[^\W\d][\w.]* *(?:: *[\w\[\]]+ *)?(?:=|<-)\s*(?=[\w.]*[\[({]|[^=:\n]*$)")
_CALL = r"(?:\w+\.)?(?:c|array|asarray|tensor|Series|list|tuple|dict)"  # that only wraps its values
_BRACKETED = re.compile(rf"(?s)(?:{_CALL})?[\[({{](.*)[\])}}](?:,\s*dtype=[\w.'\"]+)?;?")
_NAMED = re.compile(r"(.*?[^\s:=])(?: *[:=] *| +)([-+−(]?[\d.][\d.,/e+-]* ?%?\)?)")


class Means(NamedTuple):
    means: list[tuple[str, float]]
    notices: list[str]


class NotMeans(BanditError):
    """Text that is a table of observations or counts, if it is anything."""


def is_table_text(text: str) -> bool:
    """Whether pasted text is a table of observations or counts, and so no list of means."""
    try:
        read_means(text)
    except BanditError as error:
        return (
            isinstance(error, NotMeans)
            and "\n" in text.strip()
            and bool(re.search("[\t;,|]", text))
        )
    return False


def read_means(text: str) -> Means:
    if len(text) > MAX_PASTED_MEANS:
        raise NotMeans(f"the list is longer than the limit of {MAX_PASTED_MEANS:,} characters")
    left_out = LeftOut()
    text = re.sub(r"(?m)^ *```.*|[\ufeff\0]", "", re.sub(r"\r\n?", "\n", text))
    text = re.sub(r"\n{100,}", "\n", re.sub(r"\t{100,}", "\t\t", re.sub(r" +", " ", text)))
    pairs = _of_code(text.strip()) or _of_lines(text, left_out)
    mark = _decimal_mark([word for _, word in pairs])
    means = []
    notices = left_out.notices()
    for number, (name, word) in enumerate(pairs, 1):
        with inside(f"value {number}"):
            if cells.is_missing(word):
                raise BanditError(f"{quoted(word)} is not a number" if word else "is missing")
            mean = cells.number_in(word, mark)
        means.append((cells.shortened(name), mean))
        if word.startswith("("):
            notices.append(f"{quoted(word)} was read as a spreadsheet's negative number.")
    return Means(means, notices)


def _decimal_mark(words: list[str]) -> str:
    """In a list, 1.250 is as Python reads it, unless the other values have decimal commas."""
    decimal = DecimalMark(presumed=".")
    try:
        decimal.weigh(words)
    except BadCell as bad:
        problem = bad.error.problem.replace("choose point or comma", "type one of those")
        raise BanditError(problem, f"value {bad.position + 1}") from None
    return decimal.mark


def _of_code(text: str) -> list[Pair]:
    """The items of a list or dict in Python, R, Julia or MATLAB; nothing for any other text."""
    text = re.sub(r"(?m)(?:^|(?<=[\])},;])) *# .*", "", text).strip()
    text = re.sub(r"\b(?:np\.)?float\d+\(([^()]*)\)", r"\1", text)
    if text.startswith("[1] "):  # as R prints a vector
        return _of_list(re.sub(r"(?m)^ *\[\d+\]", "", text))
    if assignment := _ASSIGNMENT.match(text):
        text = text[assignment.end() :]
        text = text if re.search(r"[\[({]", text) else f"[{text}]"
    if text.startswith("(") and re.match(r"\([^\s()]*\)(\s|[,;]\s*[\d(]|$)", text):
        first = text[1 : text.index(")")]
        if cells.is_number(first):  # a spreadsheet's negative
            return []
    inner, text = text, ""
    while found := _BRACKETED.fullmatch(inner):
        inner = text = found[1].strip()
    if re.search(r"[:=]", text):
        items = re.findall(r"""\s*("[^"]*"|'[^']*'|[^,:=]+?)\s*[:=]\s*([^,]+)(?:,|$)|(.+)""", text)
        return [(cells.name_in(name.strip("\"'")), (a or b).strip()) for name, a, b in items]
    return _of_list(text if re.search(r"\d,\d+[\s;]|, ", text) else text.replace(",", " "))


def _of_list(text: str) -> list[Pair]:
    return [("", word) for word in split_list(text)]


def _of_lines(text: str, left_out: LeftOut) -> list[Pair]:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) == 1 and "\t" in lines[0]:
        return [("", cell.strip()) for cell in lines[0].split("\t")]
    is_wrapped = all(line.endswith(",") for line in lines[:-1])
    if is_wrapped and not re.search(r"[^\W\d_eE]|^[eE]", text):
        return _of_list(text)
    if len(lines) == 1:
        return _of_one_line(lines[0])
    is_one_cell = not _is_pair(lines[0]) and "\t" not in lines[0]
    if is_one_cell and all(not _is_pair(line) and len(split_list(line)) == 1 for line in lines[1:]):
        split_list(lines[0])  # which refuses thousands separators
        return _of_column([line.strip() for line in text.split("\n")], left_out)
    named = [_NAMED.fullmatch(line) for line in lines if "\t" not in line]
    is_spaced = all(n and cells.is_number(n[2]) and _is_name(n[1]) for n in named[1:])
    if is_spaced and not re.search(r"[\t;|]|\D,|,\D", text):
        text = re.sub(r"(?m)^ *(.+?) *$", _with_tab, text)
    return _of_table(text, left_out)


def _of_one_line(line: str) -> list[Pair]:
    if re.search("[:=]", line):
        return _of_code(f"[{line}]") or _of_list(line)
    words = split_list(re.sub(r"(?<=[^\W\d]),", " ", line))
    names, numbers = words[::2], words[1::2]
    if len(names) == len(numbers) > 1 and not any(map(cells.is_number, names)):
        return list(zip(names, numbers, strict=True))
    return _of_list(line)


def _is_pair(line: str) -> bool:
    return bool(re.search(r"[,:=\t]", line)) and not cells.is_number(line)


def _is_name(text: str) -> bool:
    return bool(re.search(r"[^\d.,\s+-]", text)) and not all(map(cells.is_number, text.split()))


def _with_tab(line: re.Match[str]) -> str:
    """A line such as `10 mg 0.3`, or its header, with a tab before the last word."""
    found = _NAMED.fullmatch(line[1])
    return "\t".join(found.groups() if found else line[1].rsplit(maxsplit=1))


def _of_column(lines: list[str], left_out: LeftOut) -> list[Pair]:
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line]
    if numbered[0][1][0].isalpha() and not cells.is_number(numbered[0][1]):
        left_out.add("a heading", [numbered.pop(0)[0]])
    return [("", line) for _, line in numbered]


def _of_table(text: str, left_out: LeftOut) -> list[Pair]:
    """Names beside their means, or above them."""
    head = read_head(from_text(text))
    rows: list[tuple[int, Row]] = []
    for number, row in enumerate(head.rows, 1):
        if row and number < head.start and number != head.header:
            left_out.add("above the table", [number])
        elif row and any(map(cells.says_total, row[:2])):
            left_out.add("a row of totals", [number])
        elif row and number >= head.start:
            rows.append((number, row))
    columns = [column for column in head.columns if column.filled or column.heading]
    if len(columns) > 2 and head.is_bookkeeping(columns[0]):
        del columns[0]
    if rows and max(len(row) for _, row in rows) <= len(head.columns):
        if len(rows) == 1 and head.header and all(column.is_numeric for column in columns):
            return [(column.heading, column.sample[0]) for column in columns]
        if len(columns) == 2 and _names_rows(*columns, has_header=bool(head.header)):
            name, mean = (column.position for column in columns)
            return [("".join(row[name:][:1]), "".join(row[mean:][:1])) for _, row in rows]
    is_data = len(rows) > 1 and any(column.is_numeric or column.repeats for column in columns)
    refusal = NotMeans if is_data else BanditError
    raise refusal("there are several columns; paste the means alone, or names and then means")


def _names_rows(first: Column, second: Column, *, has_header: bool) -> bool:
    """Whether a column names the rows: in words, as 10% or $5 beside plain numbers, or as doses."""
    is_plain = [not re.search(r"[^\d.,eE()+−-]", "".join(c.filled)) for c in (first, second)]
    is_label = not first.is_numeric or is_plain == [False, True]
    return not first.repeats and (is_label or (has_header and first.is_whole))
