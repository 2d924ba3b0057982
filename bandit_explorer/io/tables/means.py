"""Pasted means: a list as code writes it, or a small table of means, with or without names."""

import re
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.typed_numbers import split_list
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.limits import MAX_PASTED_MEANS
from bandit_explorer.io.tables.notices import LeftOut
from bandit_explorer.io.tables.sources.delimited import from_text
from bandit_explorer.io.tables.sources.source import TableRow, cell_at
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.column_readers import BadCell, DecimalMark
from bandit_explorer.io.tables.structure.head import Head, read_head

Pair = tuple[str, str]  # These are a name, which may be empty, and a number's text.

# The start of `p = [...]`, `p: list[float] = ...` or `p <- c(...)`.
_ASSIGNMENT = re.compile(r"[^\W\d][\w.]* *(?:: *[\w\[\]]+ *)?(?:=|<-)\s*(?=[\w.]*[\[({]|[^=:\n]*$)")
# A function that only wraps its values, such as np.array.
_CALL = r"(?:\w+\.)?(?:c|array|asarray|tensor|Series|list|tuple|dict)"
_BRACKETED = re.compile(rf"(?s)(?:{_CALL})?[\[({{](.*)[\])}}](?:,\s*dtype=[\w.'\"]+)?;?")
# A name and then a number, as in `red 0.3` or `red: 30%`.
_NAMED = re.compile(
    r"(?P<name>.*?[^\s:=])(?: *[:=] *| +)(?P<number>[-+−(]?[\d.][\d.,/e+-]* ?%?\)?)"
)
# A dict's item, or else the rest of the text, which will be refused as no number.
_DICT_ITEM = re.compile(r"""\s*("[^"]*"|'[^']*'|[^,:=]+?)\s*[:=]\s*([^,]+)(?:,|$)|(.+)""")
_CODE_COMMENT = re.compile(r"(?m)(?:^|(?<=[\])},;])) *# .*")
_NUMPY_FLOAT = re.compile(r"\b(?:np\.)?float\d+\(([^()]*)\)")
_WORD_IN_PARENTHESES = re.compile(r"\((?P<word>[^\s()]*)\)(\s|[,;]\s*[\d(]|$)")
# A letter, unless it is the e of a number such as 1e-3.
_LETTER = re.compile(r"[^\W\d_eE]|^[eE]")
# A sign that separates cells. A comma between digits may be a decimal mark instead.
_DELIMITER = re.compile(r"[\t;|]|\D,|,\D")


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
        has_several_lines = "\n" in text.strip()
        has_a_delimiter = re.search("[\t;,|]", text) is not None
        return isinstance(error, NotMeans) and has_several_lines and has_a_delimiter
    return False


def read_means(text: str) -> Means:
    """The names and the means in pasted text, or a `BanditError`."""
    if len(text) > MAX_PASTED_MEANS:
        raise NotMeans(f"the list is longer than the limit of {MAX_PASTED_MEANS:,} characters")
    left_out = LeftOut()
    text = _tidied(text)
    pairs = _of_code(text.strip())
    if not pairs:
        pairs = _of_lines(text, left_out)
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


def _tidied(text: str) -> str:
    """The text with plain line ends, without Markdown's fences, and with no long blank stretch."""
    text = re.sub(r"\r\n?", "\n", text)
    text = re.sub(r"(?m)^ *```.*|[\ufeff\0]", "", text)
    text = re.sub(r" +", " ", text)
    text = re.sub(r"\t{100,}", "\t\t", text)
    return re.sub(r"\n{100,}", "\n", text)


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
    text = _CODE_COMMENT.sub("", text).strip()
    text = _NUMPY_FLOAT.sub(r"\1", text)
    if text.startswith("[1] "):  # R prints a vector so, with an index before each line.
        return _of_list(re.sub(r"(?m)^ *\[\d+\]", "", text))
    if assignment := _ASSIGNMENT.match(text):
        text = text[assignment.end() :]
        if not re.search(r"[\[({]", text):
            text = f"[{text}]"
    first = _WORD_IN_PARENTHESES.match(text)
    if first and cells.is_number(first["word"]):
        return []  # That is a spreadsheet's negative number, and no tuple.
    items = _within_brackets(text)
    if re.search(r"[:=]", items):
        return _of_dict(items)
    # Unless spaces or semicolons show otherwise, a comma in code separates two items.
    if not re.search(r"\d,\d+[\s;]|, ", items):
        items = items.replace(",", " ")
    return _of_list(items)


def _within_brackets(text: str) -> str:
    """What is inside all the brackets and calls around the text; empty if it has none."""
    bracketed = _BRACKETED.fullmatch(text)
    inner = ""
    while bracketed:
        inner = bracketed[1].strip()
        bracketed = _BRACKETED.fullmatch(inner)
    return inner


def _of_dict(items: str) -> list[Pair]:
    pairs = []
    for name, value, rest in _DICT_ITEM.findall(items):
        number = value if value else rest
        pairs.append((cells.name_in(name.strip("\"'")), number.strip()))
    return pairs


def _of_list(text: str) -> list[Pair]:
    return [("", word) for word in split_list(text)]


def _of_lines(text: str, left_out: LeftOut) -> list[Pair]:
    """The items of text that is no code: a row, a wrapped list, a column or a table."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) == 1 and "\t" in lines[0]:
        return [("", cell.strip()) for cell in lines[0].split("\t")]
    is_wrapped = all(line.endswith(",") for line in lines[:-1])
    if is_wrapped and not _LETTER.search(text):
        return _of_list(text)
    if len(lines) == 1:
        return _of_one_line(lines[0])
    if _is_one_column(lines):
        split_list(lines[0])  # This refuses thousands separators, as in the other lines.
        return _of_column([line.strip() for line in text.split("\n")], left_out)
    # The first line may be a header.
    below_the_first = [line for line in lines if "\t" not in line][1:]
    if all(map(_is_name_and_number, below_the_first)) and not _DELIMITER.search(text):
        text = re.sub(r"(?m)^ *(.+?) *$", _with_tab, text)
    return _of_table(text, left_out)


def _is_one_column(lines: list[str]) -> bool:
    """Whether each line has one cell. The first may be a heading of several words."""
    first, *others = lines
    if _is_pair(first) or "\t" in first:
        return False
    return all(not _is_pair(line) and len(split_list(line)) == 1 for line in others)


def _is_name_and_number(line: str) -> bool:
    named = _NAMED.fullmatch(line)
    return named is not None and cells.is_number(named["number"]) and _is_name(named["name"])


def _of_one_line(line: str) -> list[Pair]:
    if re.search("[:=]", line):
        pairs = _of_code(f"[{line}]")
        return pairs if pairs else _of_list(line)
    # Names and numbers may take turns, with a comma after each name.
    words = split_list(re.sub(r"(?<=[^\W\d]),", " ", line))
    names = words[::2]
    numbers = words[1::2]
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
    first_number, first_line = numbered[0]
    if first_line[0].isalpha() and not cells.is_number(first_line):
        left_out.add("a heading", [first_number])
        del numbered[0]
    return [("", line) for _, line in numbered]


def _of_table(text: str, left_out: LeftOut) -> list[Pair]:
    """Names beside their means, or above them."""
    head = read_head(from_text(text))
    rows = _data_rows(head, left_out)
    columns = [column for column in head.columns if column.filled or column.heading]
    if len(columns) > 2 and head.is_bookkeeping(columns[0]):
        del columns[0]
    if rows and max(map(len, rows)) <= len(head.columns):
        if len(rows) == 1 and head.header and all(column.is_numeric for column in columns):
            return [(column.heading, column.sample[0]) for column in columns]
        if len(columns) == 2 and _names_rows(*columns, has_header=bool(head.header)):
            names, means = columns
            return [(cell_at(row, names.position), cell_at(row, means.position)) for row in rows]
    is_data = len(rows) > 1 and any(column.is_numeric or column.repeats for column in columns)
    refusal = NotMeans if is_data else BanditError
    raise refusal("there are several columns; paste the means alone, or names and then means")


def _data_rows(head: Head, left_out: LeftOut) -> list[TableRow]:
    """The rows of data. Titles and totals are added to `left_out`."""
    rows = []
    for number, row in enumerate(head.rows, 1):
        if not row:
            continue
        if number < head.start and number != head.header:
            left_out.add("above the table", [number])
        elif any(map(cells.says_total, row[:2])):
            left_out.add("a row of totals", [number])
        elif number >= head.start:
            rows.append(row)
    return rows


def _names_rows(first: TableColumn, second: TableColumn, *, has_header: bool) -> bool:
    """Whether a column names the rows: in words, as 10% or $5 beside plain numbers, or as doses."""
    if first.repeats:
        return False
    if not first.is_numeric:
        return True
    if _has_plain_numbers(second) and not _has_plain_numbers(first):
        return True
    return has_header and first.is_whole


def _has_plain_numbers(column: TableColumn) -> bool:
    return not re.search(r"[^\d.,eE()+−-]", "".join(column.filled))
