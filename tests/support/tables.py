"""Small tables with known arms, and ways to save and read them."""

import csv
import io
import warnings

import xlsxwriter

from bandit_explorer.io.tables import importing, source
from bandit_explorer.io.tables.layout import Layout

# A headline test in J. Nathan Matias's course material, design-governance-experiments.
HEADLINES = [("A", 40, 3756), ("B", 24, 3694), ("C", 38, 3763), ("D", 17, 3737)]


def click_log(counts=HEADLINES):
    """A row for each view, with the arms in turn."""
    views = [(n, arm, int(n < clicks)) for arm, clicks, seen in counts for n in range(seen)]
    rows = [[user, arm, clicked] for user, (_, arm, clicked) in enumerate(sorted(views), 1001)]
    return [["user_id", "headline", "clicked"], *rows]


def as_text(rows, **dialect):
    csv.writer(text := io.StringIO(), **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def save_workbook(path, at=(0, 0), **sheets):
    with warnings.catch_warnings(action="ignore"), xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(at[0] + number, at[1], row)
    return path


def read(table, *, header=None, decimal=None, top=None, **layout):
    """The arms of some text or of a file, as the command reads them."""
    found = source.from_text(table) if isinstance(table, str) else source.from_file(table)
    settings = {"header": header, "decimal": decimal, "top": top}
    return importing.import_arms(found, Layout(**layout), flags=True, **settings)


def summary(found):
    return [(a.name, n, a.mean) for a, n in zip(found.arms, found.observations, strict=True)]
