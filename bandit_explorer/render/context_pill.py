"""The colours of the pill that names the round's context, which are the same in every view."""

from bandit_explorer.base.cursor import Phase
from bandit_explorer.render.theme import LOWER_TINT, Theme


def pill_colours(theme: Theme, phase: Phase) -> tuple[str, str]:
    """The colours of the pill and of its words. It is lit while the context arrives."""
    if phase is Phase.CONTEXT:
        return theme.accent, theme.paper
    return theme.tint(theme.accent, LOWER_TINT), theme.ink
