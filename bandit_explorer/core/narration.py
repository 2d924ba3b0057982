"""One plain sentence on what is happening, and why."""

import numpy as np

from bandit_explorer.core.cursor import Phase
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.typed_numbers import fixed

_LONGEST_NAME = 24


def sentence(picture: Picture) -> str:
    phase = picture.cursor.phase
    if phase is Phase.UPDATE:
        return _update(picture)
    state, name = picture.state, _name(picture, picture.chosen)
    leaders = np.flatnonzero(state.indices == state.indices.max()).tolist()
    untried = state.pulls[picture.chosen] == 0
    top = picture.number(state.indices.max())
    pays = f"pays\N{NO-BREAK SPACE}{picture.reward_text}"

    if len(leaders) > 1:
        if untried:
            tie = f"{_names(picture, leaders)} are untried, so their indices are unbounded"
            pick = f"they go in order, starting with {name}"
        else:
            tie = f"{_names(picture, leaders)} tie for the highest index, {top}"
            pick = f"a random draw picks {name}"
        return (f"{tie}.", f"{tie}; {pick}.", f"{tie}; {pick}, which {pays}.")[phase]

    if untried:
        reason = f"{name} is untried, so its index is unbounded"
    elif phase is Phase.COMPARE:
        return _comparison(picture)
    else:
        reason = _reason(picture)
    return (f"{reason}.", f"{reason}: it is chosen.", f"{reason}: it is pulled and {pays}.")[phase]


def _told_apart(a: float, b: float, decimals: int) -> tuple[str, str]:
    """Both numbers, with as many more decimals as it takes to show a real difference."""
    while fixed(a, decimals) == fixed(b, decimals) and fixed(a, 11) != fixed(b, 11):
        decimals += 1
    return fixed(a, decimals), fixed(b, decimals)


def _comparison(picture: Picture) -> str:
    indices = picture.state.indices
    second, first = np.argsort(indices)[-2:].tolist()
    top, next_best = _told_apart(indices[first], indices[second], picture.decimals)
    return (
        f"{_name(picture, first)} has the highest index, {top}, "
        f"ahead of {_name(picture, second)} at {next_best}."
    )


def _reason(picture: Picture) -> str:
    state, chosen = picture.state, picture.chosen
    name, top = _name(picture, chosen), picture.number(state.indices[chosen])
    favourite = int(np.nanargmax(state.estimates))
    if state.estimates[chosen] >= state.estimates[favourite]:
        return f"{name} has the highest index, {top}, and no arm has a better estimate"
    return (
        f"{name} has a worse estimate than {_name(picture, favourite)}, "
        f"but its bonus gives it the highest index, {top}"
    )


def _update(picture: Picture) -> str:
    arm, after, number = picture.chosen, picture.state, picture.number
    before = picture.trace.at(picture.cursor.round)
    paid = f"{_name(picture, arm)} paid {picture.reward_text}"
    estimate, bonus = number(after.estimates[arm]), number(after.bonuses[arm])
    if before.pulls[arm] == 0:
        return f"{paid}, which gives it a first estimate, {estimate}, and a bonus of {bonus}."

    def change(old: float, new: float) -> str:
        start, end = _told_apart(old, new, picture.decimals)
        verb = "rises" if new > old else "falls"
        return f"stays at {end}" if start == end else f"{verb} from {start} to {end}"

    return (
        f"{paid}, so its estimate {change(before.estimates[arm], after.estimates[arm])}; "
        f"with one more pull its bonus {change(before.bonuses[arm], after.bonuses[arm])}."
    )


def _name(picture: Picture, arm: int) -> str:
    name = picture.scenario.arm_labels[arm]
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _names(picture: Picture, arms: list[int]) -> str:
    if len(arms) > 3:
        return f"{len(arms)} arms"
    *others, last = (_name(picture, arm) for arm in arms)
    return f"{', '.join(others)} and {last}"
