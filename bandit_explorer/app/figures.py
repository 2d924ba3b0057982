"""Taking what is on screen out of the app, as a file or through the clipboard."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from bandit_explorer.app.documents import Documents
from bandit_explorer.app.laboratory import Laboratory
from bandit_explorer.core.figures import FigureSpec, views_of
from bandit_explorer.core.framing import Frame
from bandit_explorer.views.arms_view import ArmsView
from bandit_explorer.views.chart_view import ChartView


class Figures(QObject):
    """What draws a figure is imported on use, which keeps the launch short."""

    said = Signal(str)

    def __init__(
        self,
        window: QWidget,
        documents: Documents,
        laboratory: Laboratory,
        arms: ArmsView,
        chart: ChartView,
    ) -> None:
        super().__init__(window)
        self._window, self._documents, self._arms, self._chart = window, documents, arms, chart
        self._laboratory = laboratory
        self._spec = FigureSpec()
        self._last_path: Path | None = None

    def copy(self, view: str) -> None:
        from bandit_explorer.views import export

        if picture := self._chart.picture:
            QApplication.clipboard().setImage(
                export.image(export.Figure(picture, view, self._frames()), self._spec)
            )
            self.said.emit("Copied the figure")

    def ask_and_export(self) -> None:
        from bandit_explorer.app.export_dialog import ExportDialog

        if (picture := self._chart.picture) is None:
            return
        source, last = self._documents.path, self._last_path
        options, spec = picture.options, self._spec
        if options.enlarged or spec.view not in views_of(picture):
            spec = replace(spec, view=options.chart)
        subject = f"round-{picture.cursor.round}" if options.needs == "run" else options.chart
        name = f"{source.stem if source else 'bandit'}-{subject}"
        path = last.with_stem(name) if last else self._documents.folder / f"{name}.png"
        dialog = ExportDialog(self._window, picture, self._frames(), spec, path)

        def follow() -> None:
            """An experiment goes on behind the dialog."""
            assert self._chart.picture is not None
            unfinished = self._laboratory.running or self._laboratory.stopped
            dialog.follow(self._chart.picture, self._frames(), unfinished=unfinished)

        follow()
        self._laboratory.changed.connect(follow)
        accepted = dialog.exec()
        self._laboratory.changed.disconnect(follow)
        if accepted:
            self._spec, self._last_path = dialog.spec, dialog.path
            self.said.emit(dialog.outcome)
        dialog.deleteLater()

    def _frames(self) -> dict[str, Frame]:
        assert self._chart.picture is not None
        chart = self._chart.picture.options.chart
        return {"arms": self._arms.settled_frame, chart: self._chart.settled_frame}
