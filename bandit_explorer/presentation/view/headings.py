"""A table's names in words, for print. A CSV keeps the names that programs look for."""

from collections.abc import Iterator

from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view import tables
from bandit_explorer.theory.bounds import BOUNDS

_COLUMNS = {
    "band_lower": "band from",
    "band_upper": "band to",
    "best_arm_share": "best-arm share",
    "delta": "δ",
    "median_run": "median run",
    "miss_rate": "miss rate",
    "pulls_mean": "mean pulls",
    "regret_below": "regret below",
    "regret_from": "regret from",
    "regret_max": "worst regret",
    "regret_mean": "mean regret",
    "regret_median": "median",
    "regret_q10": "10% quantile",
    "regret_q90": "90% quantile",
    "regret_q_1_minus_delta": "1 − δ quantile",
    "regret_se": "s.e. of regret",
    "reward_mean": "mean reward",
    "reward_se": "s.e. of reward",
    "running_mean": "running mean",
    "se": "s.e.",
    "true_mean": "true mean",
    "worst_gap": "worst gap",
    "worst_run": "worst run",
}


def in_words(rows: Iterator[tables.Row], scenario: Scenario) -> Iterator[tables.Row]:
    """A chart's table, with its headings and its policies named as a reader would name them."""
    heading = [str(name) for name in next(rows)]
    users_names = {*scenario.policy_headings, *scenario.arm_labels}
    yield [name if name in users_names else _heading(name) for name in heading]
    if "policy" not in heading or "policy" in users_names:  # No column then lists policies.
        yield from rows
        return
    column = heading.index("policy")
    names = map(tables.inert, scenario.policy_column)
    labels: dict[object, str] = dict(zip(names, scenario.policy_headings, strict=True))
    for row in rows:
        yield [*row[:column], labels.get(row[column], row[column]), *row[column + 1 :]]


def _heading(name: str) -> str:
    """A column's name in words. It may be plain, or like "ghost:UCB" or "bound:slides"."""
    kind, _, rest = name.partition(":")
    if kind == "ghost":
        return f"earlier: {rest}"
    if kind == "bound":
        bound_id, space, remark = rest.partition(" ")
        titles = {bound.id: bound.title for bound in BOUNDS}
        return titles.get(bound_id, bound_id) + space + remark
    return _COLUMNS.get(name, name)
