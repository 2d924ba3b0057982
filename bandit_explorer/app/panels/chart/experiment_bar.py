"""An experiment's progress, and the button that stops it, floating at the foot of the chart."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from bandit_explorer.app.jobs.experiment_worker import ExperimentWorker
from bandit_explorer.widgets.controls import tool_button
from bandit_explorer.widgets.guard import guarded

_TICK_MS = 200  # An experiment that is quicker than this shows no bar.
_PROGRESS_STEPS = 1000
_PROGRESS_WIDTH_LINES = 4


@guarded
class ExperimentBar(QWidget):
    """Shows the progress of `worker`, in the bottom right corner of `chart`."""

    def __init__(self, worker: ExperimentWorker, chart: QWidget) -> None:
        super().__init__(chart)
        self._worker = worker
        self._chart = chart
        self.setAutoFillBackground(True)
        self.progress = QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False)
        self.progress.setAccessibleName("Progress of the experiment")
        self.stop = tool_button(
            "stop", "Stop, and keep the results so far (Esc)", worker.stop, "Stop"
        )
        self.resume = tool_button("play", "Run the experiment to its end", worker.resume, "Finish")
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 1, 1, 1)
        row.setSpacing(2)
        for widget in (self.progress, self.stop, self.resume):
            row.addWidget(widget)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        self.hide()
        chart.installEventFilter(self)

    def refresh(self) -> None:
        """Follow the worker. A hidden bar waits for the first tick, so that it does not flash."""
        if not self._worker.running:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        if not self.isHidden() or self._worker.stopped:
            self._show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _tick(self) -> None:
        # A new value makes Qt paint the window at once, so it is never set halfway through an edit.
        self.progress.setValue(round(self._worker.progress * _PROGRESS_STEPS))
        self._show()

    def _show(self) -> None:
        worker = self._worker
        self.progress.setVisible(worker.running)
        self.stop.setVisible(worker.running)
        self.resume.setVisible(worker.stopped)
        self.setVisible(worker.running or worker.stopped)
        self._place()

    def _place(self) -> None:
        self.progress.setFixedWidth(_PROGRESS_WIDTH_LINES * self.fontMetrics().height())
        self.adjustSize()
        self.move(self._chart.width() - self.width(), self._chart.height() - self.height())
