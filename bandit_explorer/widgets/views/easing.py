"""The animations by which a plot's axes and marks glide to their new places."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation

P = TypeVar("P")


def easing(parent: QObject, step: Callable[[float], None]) -> QVariantAnimation:
    """An animation that calls `step` with values from 0 to 1, starting and ending gently."""
    animation = QVariantAnimation(parent)
    animation.setStartValue(0.0)
    animation.setEndValue(1.0)
    animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
    animation.valueChanged.connect(step)
    return animation


class PoseEase(Generic[P]):
    """The easing of a plot's marks: the pose at its `start`, and the `share` that is done."""

    def __init__(self, parent: QObject, repaint: Callable[[], None]) -> None:
        self.start: P | None = None
        self.share = 1.0
        self._animation = easing(parent, self._on_step)
        self._animation.valueChanged.connect(repaint)

    def begin(self, start: P | None, milliseconds: int) -> None:
        """End any easing, and begin another from `start`, if there is one."""
        self._animation.stop()
        self.start = start
        self.share = 0.0
        if start is not None:
            self._animation.setDuration(milliseconds)
            self._animation.start()

    def _on_step(self, share: float) -> None:
        self.share = share
