"""A short report for each student of a graded folder, as a web page that names no one else."""

import os
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

import numpy as np

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.names import unused_name
from bandit_explorer.base.storage import PathLike, explaining, write_atomically
from bandit_explorer.base.typed_numbers import distinguishing_decimals, fixed
from bandit_explorer.experiments.grading import messages
from bandit_explorer.experiments.grading.gradebook import Grade, Gradebook, Status
from bandit_explorer.model.policy_base.families.optimism import OptimisticPolicy
from bandit_explorer.presentation.charts.digits import MeasuredMean, shared_decimals
from bandit_explorer.presentation.wording import counted, joined

_FEWEST_FOR_SPREAD = 5  # The quartiles of a smaller class would all but give each regret away.
_QUARTILES = {"lower quartile": 0.25, "median": 0.5, "upper quartile": 0.75}
_FEWEST_DECIMALS = 3
_MOST_DECIMALS = 12
_LONGEST_STEM_BYTES = 230
_UNFIT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*]')
_STYLE = """\
body { font: 1rem/1.5 system-ui, sans-serif; color: #171b24; max-width: 42rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.5rem; margin-bottom: 0 }
h2 { font-size: 1.15rem; margin: 1.6rem 0 0.3rem }
table { border-collapse: collapse; width: 100% }
th, td { padding: 0.25rem 0.5rem; text-align: left; border-bottom: 1px solid #d9dde3 }
td { font-variant-numeric: tabular-nums }
td:has(.bar) { width: 35% }
.bar { border-top: 0.8rem solid #a3acba }
.marked { font-weight: bold; background: #e9eef9 }
.marked .bar { border-color: #2457c5 }
"""


def report_paths(book: Gradebook, folder: PathLike) -> list[Path]:
    """Where each grade's report goes. No two differ only by their capitals."""
    taken: set[str] = set()
    paths = []
    for grade in book:
        fit = _UNFIT_IN_A_FILE_NAME.sub("_", grade.submission)
        stem = fit.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
        stem = unused_name(stem, lambda name: name.casefold() in taken)
        taken.add(stem.casefold())
        paths.append(Path(folder, f"{stem}.html"))
    return paths


def make_reports_folder(folder: PathLike, graded_folder: PathLike) -> None:
    """Make the reports' folder if it is not there, or raise `BanditError` if it will not do."""
    if Path(folder).resolve().is_relative_to(Path(graded_folder).resolve()):
        problem = "is in the folder that is graded; keep the reports apart from the submissions"
        raise BanditError(problem, file=os.fspath(folder))
    with explaining(folder):
        if Path(folder).is_file():
            raise BanditError("is a file, not a folder", file=os.fspath(folder))
        Path(folder).mkdir(exist_ok=True)


def write_reports(book: Gradebook, folder: PathLike) -> list[Path]:
    """Write a report for each grade into a folder, and give their paths."""
    make_reports_folder(folder, book.folder)
    paths = report_paths(book, folder)
    for grade, path in zip(book, paths, strict=True):
        write_atomically(path, report_of(book, grade).encode(errors="replace"))
    return paths


def report_of(book: Gradebook, grade: Grade) -> str:
    """The HTML of one student's report."""
    scenario = book.scenario
    setting = (
        f"{counted(len(scenario.arms), 'arm')}, {counted(scenario.runs, 'run')} of "
        f"{counted(scenario.horizon, 'round')}, with the same rewards for everyone."
    )
    title = f"Report for {book.student_of(grade)}"
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _element("title", title),
        f"<style>\n{_STYLE}</style>",
        _element("h1", title),
        _element("p", joined(": ", scenario.title, setting)),
        *_status(book, grade),
        *_wrong_pull(book, grade),
        *_regrets(book, grade),
        "</html>\n",
    ]
    return "\n".join(lines)


def _status(book: Gradebook, grade: Grade) -> list[str]:
    if grade.status is Status.ERROR and grade.policy is None:
        sentence = "Your submission could not be run."
    elif grade.status is Status.ERROR:
        sentence = "Your policy stopped with an error."
    elif grade.status is Status.TIMEOUT:
        sentence = "Your policy ran out of time."
    elif book.policy is None:
        sentence = "Your policy played every run."
    elif grade.is_variant:
        variant = messages.of_variant(book.scenario, book.policy - 1)
        sentence = f"Your policy played every run. {variant}. Both ways of counting are in use."
    else:
        reference = book.references[book.policy - 1].label
        if grade.departure:
            sentence = f"Your policy played every run, but made a pull that {reference} would not."
        else:
            sentence = f"Your policy played every run, and matches {reference}."
    lines = [_element("h2", f"Status: {grade.status.value}"), _element("p", sentence)]
    # A wrong pull has a section of its own.
    message = grade.replaced_defaults if grade.departure else grade.message
    if message:
        lines.append(_element("p", _without_others(message, book, grade)))
    return lines


def _without_others(message: str, book: Gradebook, grade: Grade) -> str:
    """A message without the names of other submissions, which a file may have imported."""
    own = grade.submission
    others = [each.submission for each in book if each is not grade and each.submission in message]
    for other in sorted(others, key=len, reverse=True):
        # A student's own name may have another's in it, as "Ann Lee" has "Lee".
        either = "|".join(map(re.escape, sorted((own, other), key=len, reverse=True)))
        # A short name, such as "7" or "a", counts only where it is the name of a file.
        is_short = len(other) < 3 or other.isdigit()
        ending = r"(?=\.py|\.ipynb)" if is_short else r"(?!\w)"
        message = re.sub(
            rf"(?<!\w)(?:{either}){ending}",
            lambda match: own if match[0] == own else "[another submission]",
            message,
        )
    return message


def _wrong_pull(book: Gradebook, grade: Grade) -> list[str]:
    departure, numbers = grade.departure, grade.right_numbers
    if departure is None or numbers is None or book.policy is None:
        return []
    reference = book.references[book.policy - 1].label
    decimals = distinguishing_decimals(numbers.indices, _FEWEST_DECIMALS, _MOST_DECIMALS)
    policy = book.scenario.policies[book.policy - 1]
    columns = {"Estimate": numbers.estimates, "Bonus": numbers.optimism, "Index": numbers.indices}
    explanation = f"These are the numbers that {reference} has after your own earlier pulls."
    if isinstance(policy, OptimisticPolicy):
        explanation = joined(" ", explanation, _rule(policy, book, departure.round))
    else:
        del columns["Bonus"]
    rows = []
    for arm, label in enumerate(book.scenario.arm_labels):
        remark = "you pulled this" if arm + 1 == departure.arm else ""
        if arm + 1 in departure.allowed:
            remark = f"{reference} pulls this" if grade.is_variant else "right"
        values = [fixed(column[arm], decimals) for column in columns.values()]
        cells = [f"{label} ({arm} in code)", f"{numbers.pulls[arm]:,}", *values, remark]
        rows.append(_row(cells, is_marked=bool(remark)))
    pull = messages.of_departure(departure, book.scenario, book.policy - 1)
    return [
        _element("h2", "The first different pull" if grade.is_variant else "The first wrong pull"),
        _element("p", f"{pull}. {explanation}"),
        *_table(["Arm", "Pulls", *columns, ""], rows),
    ]


def _rule(policy: OptimisticPolicy, book: Gradebook, round: int) -> str:
    """Sentences on how the policy finds its index, with the formula if it can be typed."""
    rule = "It pulls the arm with the highest index, which is the estimate plus a bonus"
    typed = policy.as_formula(book.scenario.environment)
    if typed is None:
        return f"{rule}."
    formula, constants = typed
    symbols = {"t": round, "T": book.scenario.horizon, "K": len(book.scenario.arms), **constants}
    words = re.findall(r"\w+", formula)
    givens = [f"{name} = {value:.10g}" for name, value in symbols.items() if name in words]
    meanings = joined(", ", "mean is the estimate", "N is the arm's pulls", *givens)
    return f"{rule}: {formula}. Here {meanings}."


def _regrets(book: Gradebook, grade: Grade) -> list[str]:
    regrets = [each.regret_mean for each in book if each.regret_mean is not None]
    named = [(label, MeasuredMean(mean, se)) for label, mean, se in book.references]
    decimals = shared_decimals([*regrets, *(regret.mean for _, regret in named)])
    if len(regrets) >= _FEWEST_FOR_SPREAD:
        for name, share in _QUARTILES.items():
            quartile = float(np.quantile(regrets, share))
            named.append((f"The class's {name}", MeasuredMean(quartile, np.nan)))
    sentence = "Lower is better."
    if book.scenario.runs > 1:
        sentence += " The number after ± is the standard error."
    own = None
    if grade.regret_mean is not None and grade.regret_se is not None:
        own = MeasuredMean(grade.regret_mean, grade.regret_se)
        named.append(("You", own))
        if grade.is_wrong:
            sentence = f"A low regret does not show that a policy is the one asked for. {sentence}"
        else:
            place = book.places[grade.submission]
            among = "" if book.policy is None else " that match"
            rank = f"{place:,} of {len(book.places):,}{among}"
            sentence = f"Your rank is {rank}, by regret. {sentence}"
    highest = max((regret.mean for _, regret in named), default=0)
    rows = []
    for name, regret in sorted(named, key=lambda pair: pair[1].mean):
        share = regret.mean / highest if regret.mean > 0 else 0
        rows.append(_row([name, regret.text_at(decimals)], is_marked=regret is own, bar=share))
    return [
        _element("h2", "Regret"),
        _element("p", sentence),
        *_table(["", "Mean regret", ""], rows),
    ]


def _table(headings: Sequence[str], rows: Iterable[str]) -> list[str]:
    head = "".join(_element("th", heading) for heading in headings)
    return ["<table>", f"<tr>{head}</tr>", *rows, "</table>"]


def _row(cells: Sequence[str], *, is_marked: bool, bar: float | None = None) -> str:
    """A table's row. With a `bar`, it ends in one that fills this share of its cell."""
    html = "".join(_element("td", cell) for cell in cells)
    if bar is not None:
        html += f'<td><div class="bar" style="width: {bar:.1%}"></div></td>'
    return f'<tr class="marked">{html}</tr>' if is_marked else f"<tr>{html}</tr>"


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"
