"""The formula under the arms, worked out with one arm's numbers, and its caption."""

from bandit_explorer.presentation.charts.registry import overlay_of
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.typeset import TypesetFormula

# These sizes and lengths are in ems.
_BAR_WIDTH = 0.3
_BAR_HEIGHT = 2.5
_CAPTION_INDENT = 0.7
_PAIRED_CAPTION_WIDTH = 5.4
_USUAL_CAPTION_WIDTH = 8
_WIDEST_CAPTION = 10
_CAPTION_LINE_HEIGHT = 1.24
_UPPER_LINE_SIZE = 0.85
_LOWER_LINE_SIZE = 0.95
_GAP_AFTER_CAPTION = 0.8
_FORMULA_SIZE = 1.25
_ROW_GAP = 0.25

_LARGEST_CAPTION_SHARE = 0.25  # This is a share of the view's width.


def draw_formula(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, arm: int) -> None:
    """Draw the formula of the proof on show, if it has one, or else the policy's for an `arm`."""
    formula = overlay_of(snapshot).formula
    if formula is None:
        formula = snapshot.trace.policy.worked_formula(snapshot.explainer, arm)
    if formula.about is not None:
        arm = formula.about
    left = _draw_caption(painter, layout, snapshot, formula.caption, arm)

    numbers = formula.numbers
    if snapshot.concealed and numbers:  # The index is what the class is to work out.
        numbers = {**numbers, "index": "?"}
    latex = notation.written(formula.latex, snapshot.view.notation)
    if layout.has_tall_formula:
        latex = _in_two_rows(latex)
    # A count of pulls that stands alone or as a factor gets as many digits as the round has, so
    # that the formula holds still from arm to arm.
    widths = {}
    if "{<pulls>}" in latex or r"\cdot <pulls>" in latex:
        widths["pulls"] = len(str(snapshot.cursor.round))
    rows = [TypesetFormula(row, numbers, widths) for row in latex.splitlines()]
    _draw_rows(painter, layout, rows, left)


def _in_two_rows(latex: str) -> str:
    """A formula of the form "symbols = numbers = result", with its numbers on a second row."""
    symbols, _, working = latex.partition(" = ")
    is_chain = " = " in working and "\n" not in latex
    is_inside_group = symbols.count("{") != symbols.count("}")
    is_inside_brackets = symbols.count(r"\left") != symbols.count(r"\right")
    if not is_chain or is_inside_group or is_inside_brackets:
        return latex
    return f"{symbols}\n= {working}"


def _draw_caption(
    painter: Painter, layout: ArmsLayout, snapshot: Snapshot, caption: str, arm: int
) -> float:
    """Draw a coloured bar and two lines that say whose formula it is. Return the x that follows.

    In the caption, "{arm}" stands for the arm's name.
    """
    theme, em = painter.theme, painter.em
    y = layout.formula_y
    policy_name = snapshot.scenario.policy_labels[snapshot.policy]
    arm_name = snapshot.scenario.arm_labels[arm]
    names_arm = "{arm}" in caption

    bar_height = _BAR_HEIGHT * em
    bar_colour = theme.arm(arm) if names_arm else theme.muted
    painter.block(layout.left, y - bar_height / 2, _BAR_WIDTH * em, bar_height, bar_colour)

    if layout.paired:
        wanted = _PAIRED_CAPTION_WIDTH * em
    else:
        wanted = max(painter.width(policy_name, _UPPER_LINE_SIZE), _USUAL_CAPTION_WIDTH * em)
    room = min(wanted, _WIDEST_CAPTION * em, _LARGEST_CAPTION_SHARE * (layout.right - layout.left))
    upper = policy_name
    lower = caption.replace("{arm}", arm_name)
    if names_arm and painter.width(lower, _LOWER_LINE_SIZE, bold=True) > room:
        lower = arm_name
        if layout.paired:  # The heading names the policy, so its line is free.
            upper = caption.removesuffix(" {arm}")

    x = layout.left + _CAPTION_INDENT * em
    offset = _CAPTION_LINE_HEIGHT / 2 * em
    painter.text(x, y - offset, upper, theme.muted, _UPPER_LINE_SIZE, room=room, least=0.62)
    painter.text(x, y + offset, lower, theme.ink, _LOWER_LINE_SIZE, bold=True, room=room, least=0.7)
    return x + (room + _GAP_AFTER_CAPTION * em)


def _draw_rows(
    painter: Painter, layout: ArmsLayout, rows: list[TypesetFormula], left: float
) -> None:
    """Draw a formula's one or two rows, as large as the room to the right of `left` allows."""
    ink, em = painter.theme.ink, painter.em
    width_in_ems = max(row.shape.width(1) for row in rows)
    height_in_ems = sum(row.shape.height(1) for row in rows)
    gap = _ROW_GAP * em * (len(rows) - 1)
    pixels = min(
        _FORMULA_SIZE * em,
        max(layout.right - left, 1) / width_in_ems,
        (layout.formula_height - gap) / height_in_ems,
    )
    if len(rows) == 1:  # A single row keeps its axis still, however tall its numbers make it.
        rows[0].draw(painter, left, layout.formula_y + 0.1 * em, pixels, ink)
        return
    top = layout.formula_y - (height_in_ems * pixels + gap) / 2
    for row in rows:
        row.draw(painter, left, top + row.shape.axis_depth(pixels), pixels, ink)
        top += row.shape.height(pixels) + gap
