"""The words round the arms plot: heading, sentence, warning and formula."""

import re
import textwrap

from PySide6.QtCore import QRectF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.charts.registry import overlay_of
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import SENTENCE_SIZE, ArmsLayout
from bandit_explorer.render.charts.style import policy_style
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.typeset import Worked

_LONGEST_POLICY = 26  # characters of its name in the heading


def draw_heading(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, standing: str) -> None:
    """Draw the round or the policy's name, the class's standing or the phases, and the sentence."""
    theme, em, y = painter.theme, painter.em, layout.heading
    right, size = layout.right, 1.15 if layout.runs_in else 1.3
    if standing:
        right -= painter.text(right, y, standing, theme.accent, 1.15, "right", bold=True) + em
    run = f", run {snapshot.run.number:,}" * (snapshot.run.number > 1 and not snapshot.play)
    if layout.paired:
        used = _draw_policy(painter, layout, snapshot, run)
    else:
        round, horizon = f"Round {snapshot.cursor.round:,}", snapshot.scenario.horizon
        used = painter.text(layout.left, y, round, theme.ink, size, bold=True)
        rest = f" of {horizon:,}" * (bool(snapshot.play) or not layout.runs_in) + run
        if len(labels := snapshot.scenario.policy_labels) > 1 and not snapshot.play:
            name = textwrap.shorten(labels[snapshot.policy], _LONGEST_POLICY, placeholder="…")
            rest += f", {name}" * layout.runs_in  # elsewhere the formula's caption names it
        used += painter.text(layout.left + used, y + 0.07 * em, rest, theme.muted)
        if not (standing or layout.runs_in) and painter.parts.medium == "window":
            # The phases stand where the longest round number would leave them.
            longest = painter.width(f"Round {horizon:,}", size, bold=True) + painter.width(rest)
            _draw_phases(painter, layout, snapshot.cursor.phase, right - layout.left - longest)
    if layout.runs_in:
        _draw_sentence(painter, layout, sentence(snapshot), used + 0.7 * em, layout.right - right)
    else:
        _draw_sentence(painter, layout, sentence(snapshot), 0, 0)


def _draw_policy(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, run: str) -> float:
    """Draw the heading of one of two policies, and give its width."""
    theme, em, y, room = painter.theme, painter.em, layout.heading, layout.right - layout.left
    style, cursor = policy_style(snapshot.policy, painter), snapshot.cursor
    painter.marker(layout.left + 0.45 * em, y, style.shape or "circle", 0.42 * em, style.colour)
    when = f"t = {cursor.round:,}{run}" + f", {cursor.phase.name.lower()}" * (not layout.runs_in)
    is_silent = layout.runs_in and snapshot.policy > (snapshot.view.beside or 0)  # the first says
    longest = f"t = {snapshot.scenario.horizon:,}{run}, compare" * (not is_silent)
    taken = painter.width(longest, 0.85) + 1.8 * em
    name, x = snapshot.scenario.policy_labels[snapshot.policy], layout.left + 1.3 * em
    x += painter.text(x, y, name, theme.ink, 1.15, bold=True, room=room - taken, least=0.7)
    if not layout.runs_in:
        painter.text(layout.right, y + 0.1 * em, when, theme.muted, 0.85, "right")
        return room
    if is_silent:
        return x - layout.left
    return x - layout.left + painter.text(x, y + 0.1 * em, f"  {when}", theme.muted, 0.85)


def _draw_phases(painter: Painter, layout: ArmsLayout, now: Phase, room: float) -> None:
    theme, em, y, right = painter.theme, painter.em, layout.heading, layout.right
    words = {phase: phase.name.lower() for phase in Phase}
    if sum(painter.width(word, 0.85) + em for word in words.values()) > room:
        words = {now: words[now]}
    for phase, word in reversed(words.items()):
        half, colour = painter.width(word, 0.85) / 2 + 0.5 * em, theme.muted
        if phase is now:
            painter.pill(QRectF(right - 2 * half, y - 0.68 * em, 2 * half, 1.36 * em), theme.accent)
            colour = theme.paper
        painter.text(right - half, y, word, colour, 0.85, "centre")
        right -= 2 * half


def standing(snapshot: Snapshot) -> str:
    """The class's total or score, while it takes part; else empty."""
    if snapshot.play:
        return f"Total {brief(snapshot.play.total)}"
    if not snapshot.view.guesses:
        return ""
    return "Score {} of {}".format(*quiz.score(snapshot))


def _draw_sentence(
    painter: Painter, layout: ArmsLayout, text: str, indent: float, end: float
) -> None:
    """Draw the sentence in two lines, the first of which may be short at each end.

    In a lecture, small type would be no use, so a long sentence first loses its last clause.
    """
    room, em = layout.right - layout.left, painter.em
    tries = [(text, size) for size in (SENTENCE_SIZE, 0.95, 0.85)]
    if painter.parts.medium == "lecture":
        text = re.sub(r"[;:] [^;:]*$", ".", text)
        tries += [(text, size) for size in (0.95, 0.85)]
    for words, size in (*tries, (text, 0.75), (text, 0.66)):
        if len(lines := painter.wrapped(words, room, size, indent=indent + end)) <= 2:
            break
    for row, line in enumerate((lines[0], " ".join(lines[1:]))):
        x, y = layout.left + indent * (row == 0), layout.sentence + (0.05 + 1.25 * row) * em
        if line:
            painter.text(x, y, line, painter.theme.ink, size, room=room + 2, least=0.5)


def warning(snapshot: Snapshot) -> str:
    broken = snapshot.trace.policy.warning(snapshot.scenario.environment)
    return f"Warning: this policy {broken}." if broken else ""


def convention(snapshot: Snapshot) -> str:
    if snapshot.leader is not None:
        return f"On the pulls of {snapshot.scenario.policy_labels[snapshot.leader]}, not its own."
    words = snapshot.trace.policy.convention(snapshot.context.problem)
    return words and f"{words.capitalize()}."


def draw_warning(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    """Draw the row that has any broken assumption, and how the policy starts."""
    if text := f"{warning(snapshot)} {convention(snapshot)}".strip():
        colour = painter.theme.caution if warning(snapshot) else painter.theme.muted
        room = layout.right - layout.left
        painter.text(layout.left, layout.warning, text, colour, 0.9, room=room, least=0.68)


def draw_formula(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, arm: int) -> None:
    theme, em, y = painter.theme, painter.em, layout.formula
    room = min(0.25 * (layout.right - layout.left), 10 * em)
    policy = snapshot.scenario.policy_labels[snapshot.policy]
    working = overlay_of(snapshot).formula or snapshot.trace.policy.worked_formula(
        snapshot.context, arm
    )
    caption, latex, numbers, about = working
    latex = notation.written(latex, snapshot.view.notation)
    if snapshot.concealed and numbers:
        numbers = {**numbers, "index": "?"}
    arm = arm if about is None else about
    width = min(room, 5.4 * em if layout.paired else max(painter.width(policy, 0.85), 8 * em))
    colour = theme.arm(arm) if "{arm}" in caption else theme.muted
    painter.block(layout.left, y - 1.25 * em, 0.3 * em, 2.5 * em, colour)
    left = layout.left + 0.7 * em
    name = snapshot.scenario.arm_labels[arm]
    whole, lines = caption.replace("{arm}", name), [policy, name]
    if painter.width(whole, 0.95, bold=True) <= width or "{arm}" not in caption:
        lines[1] = whole
    elif layout.paired:  # the heading names the policy
        lines[0] = caption.removesuffix(" {arm}")
    painter.text(left, y - 0.62 * em, lines[0], theme.muted, 0.85, room=width, least=0.62)
    painter.text(left, y + 0.62 * em, lines[1], theme.ink, 0.95, bold=True, room=width, least=0.7)
    left += width + 0.8 * em
    has_pulls = "{<pulls>}" in latex or r"\cdot <pulls>" in latex
    widths = {"pulls": len(str(snapshot.cursor.round))} if has_pulls else {}
    rows = [Worked(row, numbers, widths) for row in latex.splitlines()]
    widest, tall = max(row.set.width(1) for row in rows), sum(row.set.height(1) for row in rows)
    gap = 0.25 * em * (len(rows) - 1)
    pixels = min(1.25 * em, max(layout.right - left, 1) / widest, (3.5 * em - gap) / tall)
    if len(rows) == 1:
        rows[0].draw(painter, left, y + 0.1 * em, pixels, theme.ink)
        return
    top = y - (tall * pixels + gap) / 2
    for row in rows:
        row.draw(painter, left, top + row.set.axis_depth(pixels), pixels, theme.ink)
        top += row.set.height(pixels) + gap
