"""The top of the arms view: the round or the policy's name, the phases, and the sentence."""

import re
import textwrap

from PySide6.QtCore import QLineF, QRectF

from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.game import class_total
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.scene import phases_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.axes import LABEL_SIZE
from bandit_explorer.render.charts.style import policy_style
from bandit_explorer.render.painter import ROOM_SLACK, Painter

# These sizes and lengths are in ems.
_HEADING_SIZE = 1.15
_LARGE_HEADING_SIZE = 1.3
_LEAST_POLICY_NAME_SIZE = 0.7
_POLICY_MARKER_RADIUS = 0.42
_POLICY_NAME_INDENT = 1.3
_DIVIDER_HEIGHT = 1.1
_DIVIDER_WEIGHT = 0.05
_PHASE_PADDING = 0.5
_PHASE_HEIGHT = 1.36
_GAP_BEFORE_SENTENCE = 0.9
_SENTENCE_SIZE = 1.05
_REDUCED_SENTENCE_SIZES = (0.95, 0.85)
_QUIET_SENTENCE_SIZE = 0.85
_SMALL_SENTENCE_SIZES = (0.75, 0.66)
_LEAST_SENTENCE_SIZE = 0.5
_SENTENCE_LINE_HEIGHT = 1.25

_LONGEST_POLICY_NAME = 26  # This counts characters.
_LAST_CLAUSE = re.compile(r"[;:] [^;:]*$")


def class_score(snapshot: Snapshot) -> str:
    """The class's total in a game, or its score in a quiz. Otherwise it is empty."""
    if snapshot.game:
        return f"Total {brief(class_total(snapshot))}"
    if snapshot.view.quiz and snapshot.view.quiz.guesses:
        right, asked = quiz.score(snapshot)
        return f"Score {right} of {asked}"
    return ""


def draw_heading(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, score: str) -> None:
    """Draw the heading and the sentence, with the `class_score` or the phases at the right."""
    em = painter.em
    right = layout.right
    if score:
        accent = painter.theme.accent
        width = painter.text(
            right, layout.heading_y, score, accent, _HEADING_SIZE, "right", bold=True
        )
        right -= width + em
    if layout.paired:
        heading_width = _draw_policy_heading(painter, layout, snapshot)
    else:
        heading_width = _draw_round_heading(painter, layout, snapshot, with_phases=not score)

    indent = end_room = 0.0
    if layout.sentence_follows_heading:
        indent = heading_width + _GAP_BEFORE_SENTENCE * em
        end_room = layout.right - right
        _draw_divider(painter, layout, heading_width + _GAP_BEFORE_SENTENCE * em / 2)
    # Beside a page's words the sentence steps back, unless it speaks to the class.
    is_quiet = painter.parts.on_page and not snapshot.has_activity
    _draw_sentence(painter, layout, sentence(snapshot), indent, end_room, is_quiet=is_quiet)


def _draw_divider(painter: Painter, layout: ArmsLayout, indent: float) -> None:
    """Draw an upright line between a heading and a sentence that shares its row."""
    x = layout.left + indent
    half_height = _DIVIDER_HEIGHT * painter.em / 2
    line = QLineF(x, layout.heading_y - half_height, x, layout.heading_y + half_height)
    painter.line(line, painter.theme.muted, _DIVIDER_WEIGHT * painter.em)


def _run_suffix(painter: Painter, snapshot: Snapshot) -> str:
    """The words that name any run but the first, or but a page's own. A game's is not named."""
    usual_run = painter.parts.page_run or 1
    if snapshot.run.number != usual_run and not snapshot.game:
        return f", run {snapshot.run.number:,}"
    return ""


def _draw_round_heading(
    painter: Painter, layout: ArmsLayout, snapshot: Snapshot, *, with_phases: bool
) -> float:
    """Draw the heading of a policy that is shown alone, and return its width."""
    theme, y = painter.theme, layout.heading_y
    is_compact = layout.sentence_follows_heading
    horizon = snapshot.scenario.horizon
    policy_labels = snapshot.scenario.policy_labels

    details = f" of {horizon:,}" if snapshot.game or not is_compact else ""
    details += _run_suffix(painter, snapshot)
    # In the full layout, it is the formula's caption that names the policy.
    if is_compact and len(policy_labels) > 1 and not snapshot.game:
        label = policy_labels[snapshot.policy]
        details += ", " + textwrap.shorten(label, _LONGEST_POLICY_NAME, placeholder="…")

    size = _HEADING_SIZE if is_compact else _LARGE_HEADING_SIZE
    title = f"Round {snapshot.cursor.round:,}"
    width = painter.text(layout.left, y, title, theme.ink, size, bold=True)
    # The smaller text is lowered to about the same baseline.
    width += painter.text(layout.left + width, y + 0.07 * painter.em, details, theme.muted)

    if with_phases and not is_compact and painter.parts.medium == "window":
        # The phases get the room that the last round's heading leaves, so that they hold still.
        widest = painter.width(f"Round {horizon:,}", size, bold=True) + painter.width(details)
        _draw_phases(painter, layout, snapshot, layout.right - layout.left - widest)
    return width


def _draw_policy_heading(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> float:
    """Draw the heading of one of two policies side by side, and return its width."""
    theme, em = painter.theme, painter.em
    y = layout.heading_y
    whole_width = layout.right - layout.left
    is_compact = layout.sentence_follows_heading
    is_on_the_right = snapshot.view.beside is not None and snapshot.policy > snapshot.view.beside
    gives_round = not (is_compact and is_on_the_right)  # With little room, the left one says it.
    run = _run_suffix(painter, snapshot)

    style = policy_style(snapshot.policy, painter)
    shape = style.shape if style.shape else "circle"
    painter.marker(layout.left + 0.45 * em, y, shape, _POLICY_MARKER_RADIUS * em, style.colour)

    longest_moment = f"t = {snapshot.scenario.horizon:,}{run}, compare" if gives_round else ""
    reserved = painter.width(longest_moment, LABEL_SIZE) + 1.8 * em
    x = layout.left + _POLICY_NAME_INDENT * em
    x += painter.text(
        x,
        y,
        snapshot.scenario.policy_labels[snapshot.policy],
        theme.ink,
        _HEADING_SIZE,
        bold=True,
        room=whole_width - reserved,
        least=_LEAST_POLICY_NAME_SIZE,
    )

    moment = f"t = {snapshot.cursor.round:,}{run}"
    moment_y = y + 0.1 * em
    if not is_compact:
        moment += f", {snapshot.cursor.phase.name.lower()}"
        painter.text(layout.right, moment_y, moment, theme.muted, LABEL_SIZE, "right")
        return whole_width
    width = x - layout.left
    if gives_round:
        width += painter.text(x, moment_y, f"  {moment}", theme.muted, LABEL_SIZE)
    return width


def _draw_phases(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, room: float) -> None:
    """Name the phases at the right, with the current one lit. Short of room, it stands alone."""
    theme, em = painter.theme, painter.em
    y = layout.heading_y
    current = snapshot.cursor.phase
    widths = {
        phase: painter.width(phase.name.lower(), LABEL_SIZE) + 2 * _PHASE_PADDING * em
        for phase in phases_of(snapshot.scenario)
    }
    shown = list(widths) if sum(widths.values()) <= room else [current]
    right = layout.right
    for phase in reversed(shown):
        width = widths[phase]
        colour = theme.muted
        if phase is current:
            height = _PHASE_HEIGHT * em
            painter.pill(QRectF(right - width, y - height / 2, width, height), theme.accent)
            colour = theme.paper
        painter.text(right - width / 2, y, phase.name.lower(), colour, LABEL_SIZE, "centre")
        right -= width


def _draw_sentence(
    painter: Painter,
    layout: ArmsLayout,
    text: str,
    indent: float,
    end_room: float,
    *,
    is_quiet: bool,
) -> None:
    """Draw the sentence in two lines. The first starts at `indent`, and leaves `end_room` free."""
    room = layout.right - layout.left
    forms = _sentence_forms(text, in_lecture=painter.parts.medium == "lecture")
    colour = painter.theme.ink
    if is_quiet:
        forms = [(wording, size) for wording, size in forms if size <= _QUIET_SENTENCE_SIZE]
        colour = painter.theme.muted
    for wording, size in forms:
        lines = painter.wrapped(wording, room, size, indent=indent + end_room)
        if len(lines) <= 2:
            break
    for row, line in enumerate((lines[0], " ".join(lines[1:]))):
        if not line:
            continue
        x = layout.left + indent if row == 0 else layout.left
        y = layout.sentence_y + (0.05 + _SENTENCE_LINE_HEIGHT * row) * painter.em
        painter.text(x, y, line, colour, size, room=room + ROOM_SLACK, least=_LEAST_SENTENCE_SIZE)


def _sentence_forms(text: str, *, in_lecture: bool) -> list[tuple[str, float]]:
    """The wordings and the sizes in which a sentence may be drawn, best first.

    Small type is no use in a lecture, so there a long sentence first loses its last clause.
    """
    forms = [(text, size) for size in (_SENTENCE_SIZE, *_REDUCED_SENTENCE_SIZES)]
    if in_lecture:
        text = _LAST_CLAUSE.sub(".", text)
        forms += [(text, size) for size in _REDUCED_SENTENCE_SIZES]
    return forms + [(text, size) for size in _SMALL_SENTENCE_SIZES]
