"""The choice of what the view `lines` is drawn against."""

from dataclasses import dataclass

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_FEATURES
from bandit_explorer.base.parameters import Number, Parameter, Text
from bandit_explorer.model.bandit.contexts.context import Context

AUTOMATIC = "auto"
GRID = "rows"  # This asks for the grid of rows by arms.
# A choice is one of those two, or the number of a coordinate, from 1.
CoordinateChoice = int | str

_NUMBER = Number("", "", 1, MAX_FEATURES, whole=True)


@dataclass(frozen=True)
class CoordinateParameter(Parameter):
    """A parameter that holds a `CoordinateChoice`, or the name of a coordinate."""

    def clean(self, value: object) -> CoordinateChoice:
        if isinstance(value, str):
            return Text("", "").clean(value)
        return int(_NUMBER.clean(value) or 0)


def choice_in(context: Context | None, choice: CoordinateChoice) -> CoordinateChoice:
    """The choice, with a number in place of a name; or a `BanditError` if it cannot be drawn."""
    if choice == AUTOMATIC:
        return choice
    if context is None:
        raise BanditError("needs a scenario that has a context")
    if choice == GRID:
        if not context.row_count:
            raise BanditError(f'can be "{GRID}" only for a context that has rows')
        return choice
    if not context.has_features:
        raise BanditError(f'must be "{GRID}", since these rows have no coordinates')
    names = [context.name_of(each) for each in range(context.dimension)]
    if isinstance(choice, str) and choice in names:
        return names.index(choice) + 1
    if isinstance(choice, str) or choice > len(names):
        wanted = f"a number from 1 to {len(names)}, or a name such as {quoted(names[-1])}"
        raise BanditError(f"must be {wanted}, not {quoted(choice)}")
    return choice


def choice_after(
    choice: CoordinateChoice, old: Context | None, new: Context | None
) -> CoordinateChoice:
    """The choice after an edit of the context. It is automatic if what it named may have gone."""
    if choice == AUTOMATIC or old is None or new is None:
        return AUTOMATIC
    if choice == GRID:
        is_kept = new.row_count > 0
    else:
        is_kept = new.has_features and new.dimension >= old.dimension
    return choice if is_kept else AUTOMATIC
