"""Colours and dashes. An arm, a policy or a bound looks the same wherever it appears."""

import itertools
from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtGui import QColor, QPalette

from bandit_explorer.theory.bounds import Kind

# These are the strengths of an arm's colour in its bonus, the rest of its interval, and its
# posterior. See `Theme.tint`.
BONUS_TINT = 0.46
LOWER_TINT = 0.16
POSTERIOR_TINT = 0.36

_FIELD_EDGE_TINT = 0.36  # This is the strength of grey in the edge of a field or a button.
_GREEN_BOUND = 4  # This is the position of green among the colours of the bounds.

# Kinds of bound differ by dash, so that a greyscale print still reads. The lengths of the dashes
# and of the gaps between them are in line widths.
DASHES = {
    Kind.MEAN: (5.0, 2.2),
    Kind.HIGH_PROBABILITY: (2.2, 1.8),
    Kind.ASYMPTOTIC: (6.0, 1.8, 1.0, 1.8),
    Kind.FLOOR: (9.0, 2.6),
    Kind.WORST_CASE: (6.0, 1.8, 1.0, 1.8, 1.0, 1.8),
    Kind.TRIVIAL: (1.0, 2.0),
}


@dataclass(frozen=True)
class Theme:
    """A set of colours, each written as "#rrggbb". Positions count from 0."""

    name: str
    paper: str  # This is the background of a plot.
    panel: str  # This is the background of the controls.
    ink: str
    muted: str
    rule: str  # Grid lines have this colour.
    accent: str
    highlight: str  # This marks the run on screen among many.
    alert: str
    caution: str
    arms: tuple[str, ...]
    policies: tuple[str, ...]
    bounds: tuple[str, ...]
    boldness: float = 1.0  # This multiplies the weight of lines and the strength of tints.
    # A lesson gives each of a page's policies a slot, so that it keeps its colour on every page.
    policy_slots: tuple[int, ...] = ()

    def slot(self, position: int) -> int:
        """Which of the policies' colours and markers the policy at a position takes.

        Policies that the lesson has no slot for take the unused slots, in order.
        """
        if position < len(self.policy_slots):
            return self.policy_slots[position]
        unused = (slot for slot in itertools.count() if slot not in self.policy_slots)
        return next(itertools.islice(unused, position - len(self.policy_slots), None))

    def reslotted(self, slots: tuple[int, ...]) -> "Theme":
        """This theme, with the policy at position n in the colour that position `slots[n]` had."""
        if not slots:
            return self
        return replace(self, policy_slots=tuple(map(self.slot, slots)))

    @property
    def success(self) -> str:
        return self.bound(_GREEN_BOUND)

    def arm(self, position: int) -> str:
        return self.arms[position % len(self.arms)]

    def policy(self, position: int) -> str:
        return self.policies[self.slot(position) % len(self.policies)]

    def bound(self, position: int) -> str:
        return self.bounds[position % len(self.bounds)]

    def tint(self, colour: str, strength: float) -> str:
        """A mix of the paper (at strength 0) and a colour (at strength 1).

        It is opaque, so it is fast to paint and looks alike in every format.
        """
        return _mix(colour, self.paper, min(strength * self.boldness, 1))

    def greyed(self, colour: str) -> str:
        """A colour moved halfway to grey."""
        return _mix(colour, self.muted, 0.5)

    def ghost(self, colour: str) -> str:
        """A colour made grey and pale, for a curve from before an edit."""
        return _mix(self.greyed(colour), self.paper, 0.45)

    def faded(self, colour: str) -> str:
        """A colour made pale, for a mark that should not draw the eye."""
        return _mix(colour, self.paper, 0.36)

    def legible(self, colour: str) -> str:
        """A mark's colour, moved towards the ink's so that small type in it can be read."""
        return _mix(colour, self.ink, 0.8)

    def palette(self) -> QPalette:
        """The theme as a palette for Qt's widgets."""
        role = QPalette.ColorRole
        text_roles = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
        colours = dict.fromkeys(text_roles, self.ink) | {
            role.Base: self.paper,
            role.AlternateBase: self.panel,
            role.ToolTipBase: self.paper,
            role.Button: self.paper,
            role.PlaceholderText: self.muted,
            role.Highlight: self.accent,
            role.Accent: self.accent,
            role.HighlightedText: self.paper,
            role.Mid: self.rule,
            role.Dark: self.tint(self.muted, _FIELD_EDGE_TINT),
            role.Link: self.accent,
            # Errors and warnings borrow these roles, so that their labels follow the theme.
            role.BrightText: self.alert,
            role.LinkVisited: self.caution,
        }
        palette = QPalette(QColor(self.panel), QColor(self.panel))
        for key, colour in colours.items():
            palette.setColor(key, QColor(colour))
        for key in text_roles:
            palette.setColor(QPalette.ColorGroup.Disabled, key, QColor(self.tint(self.ink, 0.4)))
        return palette


@lru_cache(maxsize=1024)
def _mix(front: str, back: str, share: float) -> str:
    """The colour that has this share of `front`, and `back` for the rest."""
    channels = zip(bytes.fromhex(front[1:]), bytes.fromhex(back[1:]), strict=True)
    return "#" + bytes(round(share * a + (1 - share) * b) for a, b in channels).hex()


def _colours(names: str) -> tuple[str, ...]:
    return tuple(names.split())


# Arms take Okabe and Ito's colour-blind-safe set without its yellow, five of Paul Tol's colours,
# and a brown.
LIGHT = Theme(
    "light",
    paper="#ffffff",
    panel="#f4f5f8",
    ink="#171b24",
    muted="#59616f",
    rule="#d9dde3",
    accent="#2457c5",
    highlight="#e07800",
    alert="#c4161c",
    caution="#8f5400",
    arms=_colours(
        "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #332288 #999933 #882255 #777777 "
        "#8c510a #aa4499"
    ),
    policies=_colours("#171b24 #7b3fc4 #00838f #a8560a #c2287e #4d7c0f #3b6fd8 #8a7400"),
    bounds=_colours("#b3261e #6d5f00 #1f5fa8 #9c4a00 #00695c #8e3a80"),
)
DARK = Theme(
    "dark",
    paper="#14171d",
    panel="#20242c",
    ink="#eef1f6",
    muted="#a3acba",
    rule="#363c48",
    accent="#7fa8ff",
    highlight="#ffc233",
    alert="#ff7b72",
    caution="#f0b849",
    arms=_colours(
        "#3d9be0 #f0b020 #1fbf92 #e08fbd #93d5fa #f5782a #9488f0 #bdbd4f #d1588f #a5a5a5 "
        "#c0884d #c77dff"
    ),
    policies=_colours("#eef1f6 #b98cff #4dd0e1 #f0a35c #ff80bf #a3d45b #8ab0ff #e0cf5c"),
    bounds=_colours("#ff8a80 #dccb5a #82b8f5 #ffab66 #5fd4c0 #e39ad8"),
)
# A projector washes out greys and pale colours.
PROJECTOR = replace(
    LIGHT,
    name="projector",
    panel="#eef1f6",
    ink="#000000",
    muted="#2f343d",
    rule="#b9bfc9",
    accent="#0b3fb0",
    alert="#b80008",
    caution="#753f00",
    boldness=1.25,
)
# Greys are enough in print: curves also differ by marker, bounds by dash, and arms by name.
PRINT = Theme(
    "print",
    paper="#ffffff",
    panel="#f0f0f0",
    ink="#000000",
    muted="#404040",
    rule="#d0d0d0",
    accent="#303030",
    highlight="#808080",
    alert="#000000",
    caution="#303030",
    arms=_colours("#303030 #808080 #555555 #999999"),
    policies=_colours("#000000 #808080 #484848 #a0a0a0"),
    bounds=_colours("#000000 #606060 #303030"),
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK, PROJECTOR, PRINT)}
