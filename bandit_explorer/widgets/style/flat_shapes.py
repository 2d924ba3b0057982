"""How each control is painted in the flat style: rounded, with hairlines and one accent colour.

Each function paints one part of a control. It takes Qt's description of that part, which has its
rectangle, state and palette, so the controls follow the theme and the size of their type.
"""

from collections.abc import Callable
from enum import Enum

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QPen, QTransform
from PySide6.QtWidgets import (
    QStyle,
    QStyleOption,
    QStyleOptionProgressBar,
    QStyleOptionSlider,
    QWidget,
)

_Role = QPalette.ColorRole
_State = QStyle.StateFlag

# These lengths are multiples of the height of a line of text.
_CORNER_LINES = 0.32
_HAIRLINE_LINES = 0.05
_STROKE_LINES = 0.1
_GROOVE_LINES = 0.25
_CHEVRON_LINES = 0.22

# These are the opacities of the washes that are laid over a control.
_HOVERED = 0.07
_PRESSED = 0.16
_CHOSEN = 0.14
_SCROLL_THUMB = 0.25
_HOVERED_SCROLL_THUMB = 0.45

# A chevron is turned clockwise by these degrees.
_UPWARDS = 180
RIGHTWARDS = 270

_SCROLL_THUMB_INSET_PX = 4
# A tick passes through these points, given as fractions of the side of its box.
_TICK = ((0.25, 0.52), (0.43, 0.7), (0.76, 0.32))


class Look(Enum):
    """How much a button stands out."""

    PRIMARY = "primary"  # It is filled with the accent colour.
    OUTLINED = "outlined"
    LINK = "link"  # It is only its words, in the accent colour.
    QUIET = "quiet"  # It is only its words, in grey.
    BARE = "bare"  # It is only its icon and its words.


def _is(option: QStyleOption, state: QStyle.StateFlag) -> bool:
    return bool(option.state & state)


def _is_hovered(option: QStyleOption) -> bool:
    return _is(option, _State.State_MouseOver) and _is(option, _State.State_Enabled)


def _wash(option: QStyleOption, role: QPalette.ColorRole, opacity: float) -> QColor:
    colour = QColor(option.palette.color(role))
    colour.setAlphaF(opacity)
    return colour


def _accent(option: QStyleOption) -> QColor:
    """The accent colour, or grey for a control that is disabled."""
    return option.palette.color(_Role.Accent if _is(option, _State.State_Enabled) else _Role.Dark)


def _corner(option: QStyleOption) -> float:
    return _CORNER_LINES * option.fontMetrics.height()


def _hairline(option: QStyleOption) -> int:
    """The width of a control's edge: one pixel, or more beside very large type."""
    return max(round(_HAIRLINE_LINES * option.fontMetrics.height()), 1)


def _stroke(option: QStyleOption, colour: QColor) -> QPen:
    pen = QPen(colour, _STROKE_LINES * option.fontMetrics.height())
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


def paint_on(widget: QWidget, shape: Callable[[QPainter, QStyleOption], None]) -> None:
    """Paint a shape over the whole of a widget, from within its `paintEvent`."""
    option = QStyleOption()
    option.initFrom(widget)
    with QPainter(widget) as qpainter:
        qpainter.setRenderHint(QPainter.RenderHint.Antialiasing)
        shape(qpainter, option)


def fill(qpainter: QPainter, rect: QRect | QRectF, colour: QColor, radius: float) -> None:
    """Fill a rounded rectangle."""
    qpainter.setPen(Qt.PenStyle.NoPen)
    qpainter.setBrush(colour)
    qpainter.drawRoundedRect(QRectF(rect), radius, radius)


def outline(qpainter: QPainter, rect: QRect, colour: QColor, radius: float, width: int = 1) -> None:
    """Draw a line just inside a rounded rectangle."""
    inset = width / 2
    qpainter.setPen(QPen(colour, width))
    qpainter.setBrush(Qt.BrushStyle.NoBrush)
    qpainter.drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), radius, radius)


def card(qpainter: QPainter, option: QStyleOption, *, chosen: bool) -> None:
    fill(qpainter, option.rect, option.palette.color(_Role.Base), _corner(option))
    edge = option.palette.color(_Role.Accent if chosen else _Role.Mid)
    outline(qpainter, option.rect, edge, _corner(option), _hairline(option))


def toast(qpainter: QPainter, option: QStyleOption) -> None:
    fill(qpainter, option.rect, option.palette.color(_Role.Text), _corner(option))


def frame(qpainter: QPainter, option: QStyleOption) -> None:
    outline(qpainter, option.rect, option.palette.color(_Role.Dark), _corner(option) / 2)


def field(qpainter: QPainter, option: QStyleOption) -> None:
    """Paint the box of anything that is typed in or chosen from."""
    palette = option.palette
    inside = _Role.Base if _is(option, _State.State_Enabled) else _Role.Window
    fill(qpainter, option.rect, palette.color(inside), _corner(option))
    if _is(option, _State.State_HasFocus):
        focus_ring(qpainter, option)
    else:
        edge = _Role.PlaceholderText if _is_hovered(option) else _Role.Dark
        outline(qpainter, option.rect, palette.color(edge), _corner(option), _hairline(option))


def focus_ring(qpainter: QPainter, option: QStyleOption) -> None:
    outline(qpainter, option.rect, _accent(option), _corner(option), 2 * _hairline(option))


def button(qpainter: QPainter, option: QStyleOption, look: Look) -> None:
    """Paint what lies behind a button's words."""
    rect = option.rect
    radius = _corner(option)
    is_on = _is(option, _State.State_On)
    if look is Look.PRIMARY:
        fill(qpainter, rect, _accent(option), radius)
    elif look is Look.OUTLINED:
        fill(qpainter, rect, option.palette.color(_Role.Button), radius)
        edge = option.palette.color(_Role.Accent if is_on else _Role.Dark)
        outline(qpainter, rect, edge, radius, _hairline(option))
    if is_on and look is not Look.QUIET:
        fill(qpainter, rect, _wash(option, _Role.Accent, _CHOSEN), radius)
    if _is(option, _State.State_Sunken):
        fill(qpainter, rect, _wash(option, _Role.Text, _PRESSED), radius)
    elif _is_hovered(option):
        fill(qpainter, rect, _wash(option, _Role.Text, _HOVERED), radius)


def chosen_row(qpainter: QPainter, option: QStyleOption) -> None:
    """Paint what lies behind the item of a menu that is pointed at."""
    rect = option.rect.adjusted(2, 1, -2, -1)
    fill(qpainter, rect, _wash(option, _Role.Accent, _CHOSEN), _corner(option))


def chevron(qpainter: QPainter, option: QStyleOption, rect: QRect, turn: int = 0) -> None:
    """Draw a small arrowhead in the middle of `rect`. It points down, unless it is turned."""
    half_width = _CHEVRON_LINES * option.fontMetrics.height()
    drop = half_width / 2
    role = _Role.PlaceholderText if _is(option, _State.State_Enabled) else _Role.Dark
    qpainter.setPen(_stroke(option, option.palette.color(role)))
    centre = QRectF(rect).center()
    placing = QTransform().translate(centre.x(), centre.y()).rotate(turn)
    points = (QPointF(-half_width, -drop), QPointF(0, drop), QPointF(half_width, -drop))
    qpainter.drawPolyline([placing.map(point) for point in points])


def tick(qpainter: QPainter, option: QStyleOption, box: QRect, role: QPalette.ColorRole) -> None:
    qpainter.setPen(_stroke(option, option.palette.color(role)))
    points = [QPointF(box.x() + x * box.width(), box.y() + y * box.height()) for x, y in _TICK]
    qpainter.drawPolyline(points)


def steppers(qpainter: QPainter, option: QStyleOption, upper: QRect) -> None:
    """Draw a spin box's two arrowheads. `upper` is the place of the one that steps up."""
    lower = QRect(upper)
    lower.moveBottom(option.rect.bottom() - (upper.top() - option.rect.top()))
    chevron(qpainter, option, upper.translated(0, 1), _UPWARDS)
    chevron(qpainter, option, lower.translated(0, -1))


def check_box(qpainter: QPainter, option: QStyleOption) -> None:
    box = option.rect
    radius = box.height() / 5
    if not _is(option, _State.State_On):
        fill(qpainter, box, option.palette.color(_Role.Base), radius)
        outline(
            qpainter, box, option.palette.color(_Role.PlaceholderText), radius, _hairline(option)
        )
        return
    fill(qpainter, box, _accent(option), radius)
    tick(qpainter, option, box, _Role.HighlightedText)


def radio_button(qpainter: QPainter, option: QStyleOption) -> None:
    box = option.rect
    radius = box.height() / 2
    fill(qpainter, box, option.palette.color(_Role.Base), radius)
    if _is(option, _State.State_On):
        ring_width = round(box.height() / 3.5)
        outline(qpainter, box, _accent(option), radius - ring_width / 2, ring_width)
    else:
        outline(
            qpainter, box, option.palette.color(_Role.PlaceholderText), radius, _hairline(option)
        )


def slider(qpainter: QPainter, option: QStyleOption, handle: QRect) -> None:
    """Paint a horizontal slider, whose knob has the palette's accent colour."""
    thickness = _GROOVE_LINES * option.fontMetrics.height()
    centre = QRectF(handle).center()
    groove = QRectF(option.rect.x(), centre.y() - thickness / 2, option.rect.width(), thickness)
    fill(qpainter, groove, option.palette.color(_Role.Dark), thickness / 2)
    radius = min(handle.width(), handle.height()) / 2
    qpainter.setBrush(_accent(option))
    qpainter.drawEllipse(centre, radius, radius)
    if _is(option, _State.State_HasFocus):
        qpainter.setBrush(option.palette.color(_Role.Base))
        qpainter.drawEllipse(centre, radius / 2, radius / 2)


def scroll_bar(qpainter: QPainter, option: QStyleOptionSlider, thumb: QRect) -> None:
    qpainter.fillRect(option.rect, option.palette.color(_Role.Window))
    if option.minimum == option.maximum:
        return
    inset = _SCROLL_THUMB_INSET_PX
    thumb = thumb.adjusted(inset, inset, -inset, -inset)
    opacity = _HOVERED_SCROLL_THUMB if _is_hovered(option) else _SCROLL_THUMB
    radius = min(thumb.width(), thumb.height()) / 2
    fill(qpainter, thumb, _wash(option, _Role.Text, opacity), radius)


def tab(qpainter: QPainter, option: QStyleOption) -> None:
    """Underline the tab that is in front."""
    if _is(option, _State.State_Selected):
        line = QRect(option.rect)
        line.setTop(line.bottom() - 2 * _hairline(option) + 1)
        qpainter.fillRect(line, _accent(option))


def progress_groove(qpainter: QPainter, option: QStyleOption) -> None:
    fill(qpainter, option.rect, option.palette.color(_Role.Mid), _corner(option))


def progress(qpainter: QPainter, option: QStyleOptionProgressBar) -> None:
    share = (option.progress - option.minimum) / (option.maximum - option.minimum)
    done = QRectF(option.rect)
    done.setWidth(max(share, 0) * done.width())
    fill(qpainter, done, _accent(option), _corner(option))


def divider(qpainter: QPainter, option: QStyleOption) -> None:
    """Paint the edge between two panels, which can be dragged, as a hairline on paper."""
    line = QRect(option.rect)
    qpainter.fillRect(line, option.palette.color(_Role.Base))
    if line.width() < line.height():
        line.setWidth(1)
    else:
        line.setHeight(1)
    qpainter.fillRect(line, option.palette.color(_Role.Dark if _is_hovered(option) else _Role.Mid))


def bar(qpainter: QPainter, option: QStyleOption) -> None:
    qpainter.fillRect(option.rect, option.palette.color(_Role.Window))


def menu(qpainter: QPainter, option: QStyleOption) -> None:
    qpainter.fillRect(option.rect, option.palette.color(_Role.Base))
    outline(qpainter, option.rect, option.palette.color(_Role.Dark), 0)


def nothing(qpainter: QPainter, option: QStyleOption) -> None:
    """Leave out a part that Fusion would paint."""
