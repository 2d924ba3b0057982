"""The on-screen home of a drawing: a pyqtgraph view that zooms, pans, fits and eases."""

import html
import textwrap
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractAnimation, QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QShowEvent, QWheelEvent

# isort: split
# pyqtgraph is imported after PySide6, which it then takes for its binding.
import pyqtgraph as pg

from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import Parts, TextMetrics
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.intervals import INTERVALS
from bandit_explorer.widgets.views.easing import easing

_FIRST_EM_PIXELS = 16  # This serves until the view has a size.
_LEAST_EM_PIXELS = 11.0
_READABLE_EM_PIXELS = 13.5
_MOST_CROWDING = 1.25  # To stay readable in a narrow view, type may be this much larger than usual.
_STALE_VEIL_OPACITY = 0.55
_TIP_WIDTH = 50  # This counts characters.
_ZOOM_PER_NOTCH = 0.85
_ANGLE_PER_NOTCH = 120  # Qt gives the turn of a wheel in eighths of a degree.

# The user can zoom between these multiples of an axis's usual length.
_LEAST_ZOOM = 1e-6
_MOST_ZOOM = 1e4
# An axis runs out of digits if it is shorter than this share of the values on it.
_LEAST_RELATIVE_LENGTH = 1e-11


def _span_between(start: Span, end: Span, share: float) -> Span:
    low = (1 - share) * start.low + share * end.low
    high = (1 - share) * start.high + share * end.high
    return Span(low, high)


@guarded
class _Canvas(pg.GraphicsObject):  # type: ignore[misc]
    """One item for a whole drawing, which is several times cheaper than one for each mark."""

    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw
        self._rect = QRectF()
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def cover(self, rect: QRectF) -> None:
        self.prepareGeometryChange()
        self._rect = rect

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, qpainter: QPainter, *_: Any) -> None:
        self._draw(qpainter)


@guarded
class Plot(pg.GraphicsView):  # type: ignore[misc]
    """A view of one drawing. A frame is the pair of ranges that its axes show.

    The view follows the drawing's own frame, its home, until the user zooms, pans or fits. The
    frame is then held until it is reset. pyqtgraph's `ViewBox` only turns drags into ranges: the
    drawing paints its own axes.

    Attributes:
        shown_frame: The frame on screen now.
        held: Whether that frame is kept, whatever the home is.
        stale: Whether the drawing is faded, because it is about to be replaced.
        eases: Whether changes are animated.
        twin: Another plot that keeps the same zoom.
    """

    first_painted = Signal()  # Something of a run has been drawn for the first time.
    _layout_outdated = Signal()

    # The text is as large as leaves the view this many ems wide and tall.
    least_ems: tuple[float, float]

    def __init__(self) -> None:
        self._ready = False  # pyqtgraph's constructor sends a resize event.
        super().__init__(background=None)
        self.metrics = TextMetrics(LIGHT, _FIRST_EM_PIXELS)
        self.shown_frame = self._home = self._glide_start = Frame(Span(0, 1), Span(0, 1))
        self.held = False
        self.stale = False
        self.eases = True
        self.twin: Plot | None = None
        self._has_painted = False
        self._axes: Axes | None = None
        self._is_laid_out = True
        self._layout_outdated.connect(
            self._lay_out_unless_hidden, Qt.ConnectionType.QueuedConnection
        )
        self._lecture_em: float | None = None
        self._page_run: int | None = None
        self._is_glide_carried = False
        self._glide = easing(self, self._on_glide)
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.setFlag(self.box.GraphicsItemFlag.ItemHasNoContents)  # It need not be painted.
        self.box.sigRangeChangedManually.connect(self._on_user_range)
        self._canvas = _Canvas(self._paint)
        self.addItem(self.box)
        self.addItem(self._canvas)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)  # A dropped file then reaches the window.
        self._ready = True

    def lay_out(self) -> Axes | None:
        """Place the drawing for the present size, metrics and frame, if there is one yet."""
        raise NotImplementedError

    def draw(self, painter: Painter) -> None:
        """Paint the whole view, as it was last laid out."""
        raise NotImplementedError

    def fitted(self) -> Frame:
        """The frame that holds everything now drawn."""
        raise NotImplementedError

    def hover(self, x: float, y: float) -> None:
        """Respond to the pointer at a pixel. It is at (-1, -1) once it has left the view."""
        raise NotImplementedError

    def wheel_axes(self) -> tuple[bool, bool]:
        """Whether the wheel, over the plot itself, zooms x and y."""
        return True, True

    def set_tip(self, text: str) -> None:
        """Make a text the tooltip, with each of its lines wrapped. A name in it stays text."""
        lines = [part for line in text.splitlines() for part in textwrap.wrap(line, _TIP_WIDTH)]
        tip = html.escape("\n".join(lines))
        if tip or self.toolTip():
            self.setToolTip(f'<p style="white-space: pre">{tip}</p>' if tip else "")

    def set_theme(self, theme: Theme) -> None:
        self.metrics = TextMetrics(theme, self.metrics.em, self.metrics.parts)
        self.refresh()

    def set_lecture_type(self, em: float | None, page_run: int | None = None) -> None:
        """Draw as in a lecture, at a fixed font size, or go back to a size that suits the view.

        Args:
            em: The font size in pixels, or None outside a lecture.
            page_run: If a lesson's words stand beside the plot, the run that they are about.
        """
        if (em, page_run) != (self._lecture_em, self._page_run):
            self._lecture_em = em
            self._page_run = page_run
            self._fit_text_size()

    def set_least_ems(self, ems: tuple[float, float]) -> None:
        if ems != self.least_ems:
            self.least_ems = ems
            self._fit_text_size()

    def set_stale(self, stale: bool) -> None:
        """Fade the drawing while what will replace it is computed."""
        if stale != self.stale:
            self.stale = stale
            self.repaint_soon()

    def refresh(self) -> None:
        """Have the drawing laid out again and repainted.

        One edit may change the drawing, the frame and the size in turn. So the layout waits for
        the event loop, unless it is needed sooner.
        """
        if self._is_laid_out:
            self._is_laid_out = False
            self._layout_outdated.emit()
        self.repaint_soon()

    def _lay_out_unless_hidden(self) -> None:
        if not self.isHidden():  # Behind a slide or a page of words, the layout can wait.
            self._lay_out_if_outdated()

    def _lay_out_if_outdated(self) -> None:
        if self._is_laid_out:
            return
        self._is_laid_out = True
        self._axes = self.lay_out()
        if self._axes:
            self.box.setGeometry(self._axes.rect)

    def _present_axes(self) -> Axes | None:
        self._lay_out_if_outdated()
        return self._axes

    def repaint_soon(self) -> None:
        self.viewport().update()

    def set_home(self, home: Frame, *, release: bool = False, glides_x: bool = False) -> None:
        """Take a new home, and move there unless the frame is held.

        With `release`, any held frame no longer applies, and the view jumps to the home.
        A new x axis is shown at once, unless `glides_x` is true.
        """
        follows = home != self._home and not self.held
        self._home = home
        jumps = follows and home.x != self.shown_frame.x and not glides_x
        if release or jumps:
            self.held = False
            self._glide.stop()
            self._show(home)
        elif follows:
            self._glide_home()
        elif self._glide.state() == QAbstractAnimation.State.Running:
            # A moving cursor repaints the view anyway, so its frames can carry the glide.
            self._is_glide_carried = True
            self._show_glide(self._glide.currentValue())

    def reset_zoom(self) -> None:
        """Stop holding the frame, and return to the home."""
        for plot in self._with_twin():
            plot._glide_home()

    def _glide_home(self) -> None:
        self.held = False
        self._glide_start = self.shown_frame
        self._glide.stop()
        if self.eases:
            self._glide.setDuration(INTERVALS.glide_ms)
            self._glide.start()
        else:
            self._show(self._home)

    def fit(self) -> None:
        """Show and hold a frame that takes in everything drawn, here and in any twin."""
        if not self._present_axes():
            return
        frames = [plot.fitted() for plot in self._with_twin()]
        low = min(frame.y.low for frame in frames)
        high = max(frame.y.high for frame in frames)
        self.take(Frame(frames[0].x, Span(low, high)))

    def _with_twin(self) -> list["Plot"]:
        return [self, self.twin] if self.twin else [self]

    def take(self, frame: Frame) -> None:
        """Show a frame and hold it, here and in any twin."""
        for plot in self._with_twin():
            plot.hold()
            plot._show(frame)

    def hold(self) -> None:
        """Keep the frame as it is now."""
        self._glide.stop()
        self.held = True

    def zoom(self, factor: float) -> None:
        """Multiply the length of the axes that the wheel zooms, about their middles."""
        self._zoom_axes(factor, *self.wheel_axes())

    def _zoom_axes(
        self, factor: float, zooms_x: bool, zooms_y: bool, centre: tuple[float, float] | None = None
    ) -> None:
        self.box.scaleBy(center=centre, x=factor if zooms_x else 1, y=factor if zooms_y else 1)
        self._on_user_range()

    @property
    def settled_frame(self) -> Frame:
        """The frame on screen, or the one that it is gliding to."""
        return self.shown_frame if self.held else self._home

    def _show(self, frame: Frame) -> None:
        self.shown_frame = frame
        self.box.setRange(xRange=frame.x, yRange=frame.y, padding=0)
        self.refresh()

    def _on_glide(self, share: float) -> None:
        """Show a step of the glide, unless the cursor's next frame is likely to show it."""
        if self._is_glide_carried and share < 1:
            self._is_glide_carried = False
        else:
            self._show_glide(share)

    def _show_glide(self, share: float) -> None:
        x = _span_between(self._glide_start.x, self._home.x, share)
        y = _span_between(self._glide_start.y, self._home.y, share)
        if Frame(x, y) != self.shown_frame:
            self._show(Frame(x, y))

    def _on_user_range(self) -> None:
        """Hold the frame that the user has zoomed or panned to, unless that went too far."""
        x_ends, y_ends = self.box.viewRange()
        frame = Frame(Span(*x_ends), Span(*y_ends))
        fitted = self.fitted()
        is_x_usable = self._is_usable(frame.x, self._home.x, fitted.x)
        if is_x_usable and self._is_usable(frame.y, self._home.y, fitted.y):
            self.take(frame)
        else:
            self.take(self.shown_frame)

    def _is_usable(self, span: Span, home: Span, fitted: Span) -> bool:
        """Whether an axis is neither too short for its digits, nor too long to show anything."""
        largest_value = max(abs(span.low), abs(span.high))
        least_length = max(_LEAST_ZOOM * home.length, _LEAST_RELATIVE_LENGTH * largest_value)
        # Some marks, such as a loose bound, lie far outside the home, and must stay in reach.
        is_too_long = span.length > _MOST_ZOOM * home.length and span.length > 2 * fitted.length
        return span.length >= least_length and not is_too_long

    def _paint(self, qpainter: QPainter) -> None:
        painter = Painter(qpainter, self.metrics, live=True)
        self.draw(painter)
        if not self._has_painted and self._present_axes():
            self._has_painted = True
            self.first_painted.emit()
        if self.stale:
            qpainter.setOpacity(_STALE_VEIL_OPACITY)
            self.draw_nothing(painter)

    def draw_nothing(self, painter: Painter) -> None:
        """Fill the view with the colour of the paper."""
        painter.block(0, 0, self.width(), self.height(), painter.theme.paper)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # Keys are for the window, but pyqtgraph would hand them to the scene.

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._layout_outdated.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._ready:
            self._canvas.cover(QRectF(self.rect()))
            self._fit_text_size()

    def _fit_text_size(self) -> None:
        if self._lecture_em:
            em = self._lecture_em
            parts = Parts(medium="lecture", page_run=self._page_run)
        else:
            across, down = self.least_ems
            em_for_width = self.width() / across
            if em_for_width < _READABLE_EM_PIXELS:  # A crowded plot is better than tiny type.
                em_for_width = min(_READABLE_EM_PIXELS, _MOST_CROWDING * em_for_width)
            em = max(_LEAST_EM_PIXELS, min(em_for_width, self.height() / down))
            parts = Parts(medium="window")
        self.metrics = TextMetrics(self.metrics.theme, em, parts)
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom about the pointer. Over an axis, only that axis zooms; with Ctrl, only y does."""
        axes = self._present_axes()
        if axes is None:
            return
        pointer = event.position()
        if pointer.x() < axes.left or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            zooms_x, zooms_y = False, True
        elif pointer.y() > axes.bottom:
            zooms_x, zooms_y = True, False
        else:
            zooms_x, zooms_y = self.wheel_axes()
        factor = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / _ANGLE_PER_NOTCH)
        centre = (axes.x_at(max(pointer.x(), axes.left)), axes.y_at(axes.clamp(pointer.y())))
        self._zoom_axes(factor, zooms_x, zooms_y, centre)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset_zoom()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.hover(event.position().x(), event.position().y())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hover(-1, -1)
