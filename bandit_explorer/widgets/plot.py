"""The on-screen home of a drawing: a pyqtgraph view that zooms, pans, fits and eases."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEasingCurve, QEvent, QObject, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent

# isort: split
import pyqtgraph as pg  # after PySide6, which it then takes for its binding

from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import Painter, Parts, TextMetrics
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.intervals import INTERVALS


def easing(parent: QObject, step: Callable[[float], None]) -> QVariantAnimation:
    """An animation from 0 to 1 that starts and ends gently."""
    animation = QVariantAnimation(parent)
    animation.setStartValue(0.0)
    animation.setEndValue(1.0)
    animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
    animation.valueChanged.connect(step)
    return animation


@guarded
class _Canvas(pg.GraphicsObject):  # type: ignore[misc]
    """One graphics item for a whole drawing: several times cheaper than an item for each mark."""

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
    """A view of one drawing. Its frame is the drawing's own until the user zooms, pans or fits."""

    first_painted = Signal()  # something of a run has been drawn

    least_ems: tuple[float, float]  # the size of the view in ems, which sets its text size

    def __init__(self) -> None:
        self._ready = False  # pyqtgraph's constructor sends a resize event
        super().__init__(background=None)
        self.metrics = TextMetrics(LIGHT, 16)
        self.shown_frame = self._home = self._glide_start = Frame(Span(0, 1), Span(0, 1))
        self.held = self.stale = self._has_painted = False
        self.eases = True
        self._lecture_em: float | None = None
        self.twin: Plot | None = None  # one that keeps the same zoom
        self._glide = easing(self, self._on_glide)
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.sigRangeChangedManually.connect(self._on_user_range)
        self._canvas = _Canvas(self._paint)
        self.addItem(self.box)
        self.addItem(self._canvas)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)  # so that a dropped file reaches the window
        self._ready = True

    def lay_out(self) -> Axes | None:
        """Place the drawing for the present size, metrics and frame, if there is one yet."""
        raise NotImplementedError

    def draw(self, painter: Painter) -> None:
        raise NotImplementedError

    def fitted(self) -> Frame:
        """The frame that holds everything now drawn."""
        raise NotImplementedError

    def wheel_axes(self) -> tuple[bool, bool]:
        """Whether the wheel, over the plot itself, zooms x and y."""
        return True, True

    def set_theme(self, theme: Theme) -> None:
        self.metrics = TextMetrics(theme, self.metrics.em, self.metrics.parts)
        self.refresh()

    def set_lecture_type(self, em: float | None) -> None:
        """Draw as in a lecture, in type of this size; or, for None, in type that suits the view."""
        if em != self._lecture_em:
            self._lecture_em = em
            self._fit_type()

    def set_least_ems(self, ems: tuple[float, float]) -> None:
        if ems != self.least_ems:
            self.least_ems = ems
            self._fit_type()

    def set_stale(self, stale: bool) -> None:
        """Fade the drawing while what will replace it is computed."""
        if stale != self.stale:
            self.stale = stale
            self.repaint_soon()

    def refresh(self) -> None:
        if axes := self.lay_out():
            self.box.setGeometry(axes.rect)
        self.repaint_soon()

    def repaint_soon(self) -> None:
        self.viewport().update()

    def set_home(self, home: Frame, *, release: bool = False) -> None:
        """Take the drawing's own frame. `release` drops a zoom that no longer applies."""
        changed, self._home = home != self._home, home
        if release or (changed and not self.held and home.x != self.shown_frame.x):
            self.held = False
            self._glide.stop()
            self._show(home)
        elif changed and not self.held:
            self._glide_home()

    def reset_zoom(self) -> None:
        for plot in self._both():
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
        if self.lay_out():
            frames = [plot.fitted() for plot in self._both()]
            low, high = min(frame.y.low for frame in frames), max(frame.y.high for frame in frames)
            self.take(Frame(frames[0].x, Span(low, high)))

    def _both(self) -> list["Plot"]:
        return [self, self.twin] if self.twin else [self]

    def take(self, frame: Frame) -> None:
        """Show a frame and keep it."""
        for plot in self._both():
            plot.hold()
            plot._show(frame)

    def hold(self) -> None:
        """Keep the frame as it is now."""
        self._glide.stop()
        self.held = True

    def zoom(self, factor: float) -> None:
        x, y = self.wheel_axes()
        self.box.scaleBy(x=factor if x else 1, y=factor if y else 1)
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
        def between(start: Span, end: Span) -> Span:
            return Span(*((1 - share) * a + share * b for a, b in zip(start, end, strict=True)))

        self._show(Frame(*map(between, self._glide_start, self._home)))

    def _on_user_range(self) -> None:
        frame = Frame(*(Span(*ends) for ends in self.box.viewRange()))
        for span, home in zip(frame, self._home, strict=True):
            # Further in, the axis runs out of digits; further out, there is nothing to see.
            least = max(1e-6 * home.length, 1e-11 * max(map(abs, span)))
            too_wide = span.length > 1e4 * home.length and span.length > 2 * self.fitted().y.length
            if too_wide or not span.length >= least:
                frame = self.shown_frame
        self.take(frame)

    def _paint(self, qpainter: QPainter) -> None:
        painter = Painter(qpainter, self.metrics, live=True)
        self.draw(painter)
        if not self._has_painted and self.lay_out():
            self._has_painted = True
            self.first_painted.emit()
        if self.stale:
            qpainter.setOpacity(0.55)
            self.draw_nothing(painter)

    def draw_nothing(self, painter: Painter) -> None:
        painter.block(0, 0, self.width(), self.height(), painter.theme.paper)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # keys are the window's; pyqtgraph would hand them to the scene

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._ready:
            self._canvas.cover(QRectF(self.rect()))
            self._fit_type()

    def _fit_type(self) -> None:
        across, down = self.least_ems
        em = max(11.0, min(self.width() / across, self.height() / down))
        parts = Parts(medium="lecture" if self._lecture_em else "window")
        self.metrics = TextMetrics(self.metrics.theme, self._lecture_em or em, parts)
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom about the pointer; over an axis, that axis alone."""
        if not (axes := self.lay_out()):
            return
        at, (x, y) = event.position(), self.wheel_axes()
        if at.x() < axes.left or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            x, y = False, True
        elif at.y() > axes.bottom:
            x, y = True, False
        factor = 0.85 ** (event.angleDelta().y() / 120)
        centre = (axes.x_at(max(at.x(), axes.left)), axes.y_at(axes.clamp(at.y())))
        self.box.scaleBy(center=centre, x=factor if x else 1, y=factor if y else 1)
        self._on_user_range()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset_zoom()

    def hover(self, x: float, y: float) -> None:
        raise NotImplementedError

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.hover(event.position().x(), event.position().y())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hover(-1, -1)
