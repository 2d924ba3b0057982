"""The versions of the file format. The reader takes any key under any of them.

The writer gives the lowest version that holds a document, so that older releases open what they
can, and tell the user to update for the rest.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.toml_values import value_text

NEWEST = 2

# What version 1 knows. These never grow: whatever is added later needs a later version.
_FIRST_KEYS = """
    title horizon seed runs kind name mean sd concentration low high p delta union f sigma pulls
    epsilon vary values start stop points spacing worst_gaps credit notation scenario caption
    question answer view chart round phase run policy beside arm activity means_hidden realised
    follow spread widen scale bounds reward_range x_range y_range beats
"""
_FIRST_KINDS_AND_VIEWS = """
    bernoulli gaussian beta two-point ucb-hoeffding ucb-anytime ucb-delta ucb1 greedy
    follow-the-leader uniform etc epsilon-greedy thompson bayes-ucb kl-ucb kl-ucb-pp moss imed dmed
    ucb-known-variance one-armed-ucb peeker dashboard arms regret pulls mean-regret histogram
    best-arm decomposition sweep tape coverage bias ledger counts tail kappa sum-f
"""

_FIRST_BEATS = re.compile(r"phase|round|play to \d+|policy \d+|reveal means|reveal answer")
_LATER_SPELLINGS = re.compile(r"(?i)[\\$]|abs|frac|[a-z]\.")  # of f(t)
_FIRST_LONGEST_TEXT = 800

Section = tuple[str, Mapping[str, object]]  # a heading such as "[[arms]]", or none; and its keys


def dumps(sections: Iterable[Section]) -> str:
    """A new file's text."""
    texts, is_first = [], True
    for heading, table in sections:
        texts.append(heading and f"\n{heading}\n")
        texts += (f"{key} = {value_text(value, key)}\n" for key, value in table.items())
        is_first &= _suits_first(table)
    return f"version = {1 if is_first else NEWEST}\n" + "".join(texts)


def _suits_first(table: Mapping[str, Any]) -> bool:
    names = {table[key] for key in ("kind", "view", "chart") if key in table}
    return (
        table.keys() <= set(_FIRST_KEYS.split())
        and names <= set(_FIRST_KINDS_AND_VIEWS.split())
        and not isinstance(table.get("epsilon"), str)
        and not _LATER_SPELLINGS.search(table.get("f", ""))
        and _is_first_vary(table.get("vary", "gap"))
        and all(map(_FIRST_BEATS.fullmatch, table.get("beats", ())))
        and all(
            len(text) <= _FIRST_LONGEST_TEXT for text in table.values() if isinstance(text, str)
        )
    )


def _is_first_vary(vary: str) -> bool:
    return "," not in vary and vary.rpartition(".")[2].lower() in ("gap", *_FIRST_KEYS.split())


def check_version(version: object) -> None:
    remedy = "start the file with the line: version = 1"
    if version is None:
        raise BanditError(f"is missing; {remedy}", "version")
    if type(version) is int and version > NEWEST:
        raise BanditError("this file was made by a newer release; update the app", "version")
    if isinstance(version, bool) or version not in range(1, NEWEST + 1):
        raise BanditError(f"cannot be {quoted(version)}; {remedy}", "version")
