"""Small tables with known arms, and ways to save and read them."""

import csv
import io
import random
import warnings
from dataclasses import fields

import xlsxwriter

from bandit_explorer.io.tables import importing
from bandit_explorer.io.tables.layout import TableLayout
from bandit_explorer.io.tables.opening import Pasted, Reading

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


def read(*tables, decimal=None, top=None, **options):
    """The arms of some text or of files, as the command reads them."""
    tables = [Pasted(table) if isinstance(table, str) else table for table in tables]
    reading = Reading(**{field.name: options.pop(field.name, None) for field in fields(Reading)})
    layout = TableLayout(**options)
    return importing.import_arms(tables, reading, layout, decimal=decimal, top=top, flags=True)


def summary(found):
    return [(a.name, n, a.mean) for a, n in zip(found.arms, found.observations, strict=True)]


def imported(text, *, top=None, **layout):
    """What the command makes of some text, in any layout."""
    return importing.import_scenario([Pasted(text)], Reading(), TableLayout(**layout), top=top)


def patients(count):
    """A labelled table, in which the dose mostly follows from the age and the weight."""
    chance = random.Random(count)
    rows = [["age", "weight", "sex", "dose"]]
    for _ in range(count):
        age, weight = chance.randint(20, 90), round(chance.gauss(75, 12), 1)
        need = weight - age / 2 + chance.gauss(0, 4)
        dose = ["low", "medium", "high"][(need > 39) + (need > 56)]
        rows.append([age, weight, chance.choice("FM"), dose])
    return rows
