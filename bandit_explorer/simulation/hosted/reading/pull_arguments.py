"""Which argument is the arm, when a class passes several to its bandit, as in `pull(arm, t)`."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

from bandit_explorer.model.class_code import conventions


def place_of_the_arm(
    sites: Iterable[Sequence[str]], values: Sequence[Any], keywords: Sequence[str]
) -> int | None:
    """The place of the arm among the values of one call; None if it is not clear.

    Args:
        sites: The names of the arguments, for each line that may have made the call.
        values: The call's values.
        keywords: The keywords under which the last of them were passed.
    """
    by_position = len(values) - len(keywords)
    places = {
        _place_among([*names[:by_position], *keywords], values)
        for names in sites
        if len(names) == len(values)
    }
    return places.pop() if len(places) == 1 else None


def _place_among(names: Sequence[str], values: Sequence[Any]) -> int | None:
    """The place of the arm, if each other argument is named for the round, or is None or 0.

    Any other value may ask for what a run cannot give, such as ten rewards at once.
    """
    places = [place for place, name in enumerate(names) if not conventions.names_the_round(name)]
    arms = [place for place in places if conventions.THE_ARM.fullmatch(names[place])] or places
    extras = [values[place] for place in places if place not in arms]
    are_plain = all(each is None or (isinstance(each, Integral) and not each) for each in extras)
    return arms[0] if len(arms) == 1 and are_plain else None
