"""The words round the arms plot: heading, sentence, warning, formula and key."""

from PySide6.QtCore import QLineF, QRectF

from bandit_explorer.core.cursor import Phase
from bandit_explorer.core.narration import sentence
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.typed_numbers import as_typed, fixed
from bandit_explorer.views.arms_layout import SENTENCE_SIZE, ArmsLayout
from bandit_explorer.views.arms_marks import BONUS_TINT, LOWER_TINT
from bandit_explorer.views.ink import Ink
from bandit_explorer.views.typeset import Worked


def draw_heading(ink: Ink, layout: ArmsLayout, picture: Picture) -> None:
    theme, em, y, horizon = ink.theme, ink.em, layout.heading, picture.scenario.horizon
    width = ink.text(layout.left, y, f"Round {picture.cursor.round:,}", theme.ink, 1.3, bold=True)
    ink.text(layout.left + width, y + 0.1 * em, f" of {horizon:,}", theme.muted)
    # The phases stand where the longest round number would leave them.
    used = ink.width(f"Round {horizon:,}", 1.3, bold=True) + ink.width(f" of {horizon:,}")
    words = {phase: phase.name.lower() for phase in Phase}
    if sum(ink.width(w, 0.85) + em for w in words.values()) > layout.right - layout.left - used:
        words = {picture.cursor.phase: words[picture.cursor.phase]}
    right = layout.right
    for phase, word in reversed(words.items()):
        half, colour = ink.width(word, 0.85) / 2 + 0.5 * em, theme.muted
        if phase is picture.cursor.phase:
            ink.pill(QRectF(right - 2 * half, y - 0.68 * em, 2 * half, 1.36 * em), theme.accent)
            colour = theme.paper
        ink.text(right - half, y, word, colour, 0.85, "centre")
        right -= 2 * half


def draw_sentence(ink: Ink, layout: ArmsLayout, picture: Picture) -> None:
    text, room = sentence(picture), layout.right - layout.left
    for size, most in ((SENTENCE_SIZE, 2), (0.95, 2), (0.85, 2), (0.75, 3)):
        lines = ink.wrapped(text, room, size)
        if len(lines) <= most:
            break
    lines[most - 1 :] = [" ".join(lines[most - 1 :])]
    for row, line in enumerate(lines):
        y = layout.sentence + (row - (most - 1) / 2) * 1.25 * size * ink.em
        ink.text(layout.left, y, line, ink.theme.ink, size, room=room + 2)


def warning(picture: Picture) -> str:
    broken = picture.trace.policy.warning(picture.scenario.setting)
    return f"Warning: this policy {broken}." if broken else ""


def draw_warning(ink: Ink, layout: ArmsLayout, picture: Picture) -> None:
    if text := warning(picture):
        room = layout.right - layout.left
        size = min(0.9, max(0.7, room / ink.width(text) - 0.04))
        ink.text(layout.left, layout.warning, text, ink.theme.caution, size, room=room)


def worked_formula(picture: Picture, arm: int) -> Worked:
    """The policy's index, in symbols and then in this round's numbers for one arm."""
    policy, setting, state = picture.trace.policy, picture.scenario.setting, picture.state
    formula = policy.formula(setting)
    if state.pulls[arm] == 0:
        return Worked(rf"{formula.symbolic} = \infty \quad \text{{while }} N = 0")
    numbers = {
        name: as_typed(value if isinstance(value, int) else _rounded(value))
        for name, value in policy.numbers(state.round, setting).items()
    }
    # One digit more than the result, so that a calculator arrives at the index shown.
    numbers["estimate"] = fixed(state.estimates[arm], picture.decimals + 1)
    numbers["index"] = picture.number(state.indices[arm])
    numbers["pulls"] = str(state.pulls[arm])
    if "f" in numbers:  # it changes every round, so it keeps its trailing zeros and its width
        numbers["f"] = _steady(float(numbers["f"]))
    template = f"{formula.symbolic} = {formula.worked} = <index>"
    return Worked(template, numbers, {"pulls": len(str(state.round))})


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")


def _steady(value: float) -> str:
    if value >= 1e6:
        return f"{value:.3e}".replace("e+0", "e").replace("e+", "e")
    return f"{value:.0f}" if value >= 1000 else f"{value:#.4g}".rstrip(".")


def draw_formula(ink: Ink, layout: ArmsLayout, picture: Picture, arm: int) -> None:
    theme, em, y = ink.theme, ink.em, layout.formula
    room = min(0.25 * (layout.right - layout.left), 10 * em)
    policy = picture.scenario.policy_labels[picture.policy]
    width = min(room, max(ink.width(policy, 0.85), 7 * em))
    ink.block(layout.left, y - 1.25 * em, 0.3 * em, 2.5 * em, theme.arm(arm))
    left = layout.left + 0.7 * em
    ink.text(left, y - 0.62 * em, policy, theme.muted, 0.85, room=width)
    name = picture.scenario.arm_labels[arm]
    if ink.width(f"index of {name}", 0.95, bold=True) <= width:
        name = f"index of {name}"
    ink.text(left, y + 0.62 * em, name, theme.ink, 0.95, bold=True, room=width)
    left += width + 0.8 * em
    worked = worked_formula(picture, arm)
    pixels = min(1.25 * em, max(layout.right - left, 1) / worked.set.width(1))
    worked.draw(ink, left, y + 0.1 * em, pixels, theme.ink)


def draw_key(ink: Ink, layout: ArmsLayout, picture: Picture) -> None:
    theme, grey = ink.theme, ink.theme.muted
    labels = ["estimate (exploit)", "bonus (explore)", "interval", "top index", "reward"]
    labels += [] if picture.options.means_hidden else ["true mean"]
    for size in (0.85, 0.8, 0.75, 0.7, 0.62, 0.55):
        em = ink.em * size / 0.85
        needed = sum(ink.width(label, size) + 2.1 * em for label in labels) - 0.7 * em
        if needed <= layout.right - layout.left:
            break
    x, y = layout.left, layout.key
    for label in labels:
        middle = x + 0.55 * em
        match label.split()[0]:
            case "estimate":
                ink.block(middle - 0.12 * em, y, 0.24 * em, 0.6 * em, grey)
                ink.marker(middle, y - 0.18 * em, "circle", 0.34 * em, grey)
            case "bonus":
                ink.block(
                    x + 0.1 * em, y - 0.45 * em, 0.9 * em, 0.9 * em, theme.tint(grey, BONUS_TINT)
                )
                ink.rule(x + 0.1 * em, x + em, y - 0.45 * em, grey, 0.18 * em)
            case "interval":
                for side, tint in ((-1, BONUS_TINT), (1, LOWER_TINT)):
                    top = y + min(side, 0) * 0.55 * em
                    ink.block(x + 0.25 * em, top, 0.6 * em, 0.55 * em, theme.tint(grey, tint))
                    ink.rule(x + 0.25 * em, x + 0.85 * em, y + side * 0.55 * em, grey, 0.1 * em)
            case "top":
                ink.line(QLineF(x, y, x + 1.1 * em, y), theme.ink, 0.1 * em, (4, 3))
            case "reward":
                ink.marker(middle, y, "star", 0.42 * em, grey)
            case _:
                ink.rule(x, x + em, y, theme.ink, 0.14 * em)
                ink.marker(x + 0.85 * em, y, "diamond", 0.26 * em, theme.ink)
        x += 2.1 * em + ink.text(x + 1.4 * em, y, label, grey, size)
