"""Taking what is on screen out of the app, as a file or through the clipboard."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from bandit_explorer.app.controllers.plot_layout import PlotLayout
from bandit_explorer.app.export import writing
from bandit_explorer.app.export.dialog import ExportDialog
from bandit_explorer.app.export.settings import ExportSettings
from bandit_explorer.app.state.documents import Documents
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.request import PENDING
from bandit_explorer.io import figure_metadata, figure_numbers, numbered_files
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.figure_spec import (
    FORMATS,
    REOPENABLE,
    TABLES,
    format_of,
    views_of,
)
from bandit_explorer.presentation.view.ranges import of_arms_only
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.export import encoding
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.render.painter import Parts
from bandit_explorer.widgets import messages


class ExportCommands(QObject):
    said = Signal(str)

    def __init__(
        self,
        window: QWidget,
        session: Session,
        documents: Documents,
        plot_layout: PlotLayout,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._documents = window, session, documents
        self._plot_layout, self._preferences = plot_layout, preferences
        # The title and the arms' names of the scenario that the lecturer last let into a figure.
        self._given_away: tuple[str, tuple[str, ...]] | None = None

    def copy(self, name: str) -> None:
        if settings := self._settings():
            self._to_clipboard(replace(settings, format="png", spacing="one"), name)

    def ask_and_export(self) -> None:
        if (settings := self._settings()) is None:
            return
        worker = self._session.experiment_worker
        dialog = ExportDialog(self._window, settings, self._figure, self._on_copy, self._on_save)

        def follow() -> None:
            dialog.follow(unfinished=worker.running or worker.stopped)

        follow()
        worker.changed.connect(follow)
        dialog.exec()
        worker.changed.disconnect(follow)
        messages.dismiss(dialog)

    def export_again(self) -> None:
        """Export what is on screen now with the last settings, under the next free name."""
        settings, last = self._settings(), self._last_path
        if not (settings and last and last.parent.is_dir() and self._session.snapshot):
            self.ask_and_export()
            return
        try:
            frames = len(settings.rounds(self._session.snapshot) or ())
        except BanditError:  # the dialog says why
            self.ask_and_export()
            return
        path = numbered_files.next_free(
            last.with_suffix(f".{settings.format}"), frames if writing.is_numbered(settings) else 0
        )
        self._write(self._window, settings, path)

    @property
    def _last_path(self) -> Path | None:
        return Path(name) if (name := self._preferences.get("last export", "")) else None

    def _settings(self) -> ExportSettings | None:
        """The last export settings, suited to what is on screen now."""
        if (snapshot := self._session.snapshot) is None:
            return None
        settings, view = ExportSettings.recall(self._preferences), snapshot.view
        settings = replace(settings, detail="auto", scale="auto", bounds=None)
        if view.layout != "dashboard" or settings.view not in views_of(snapshot):
            settings = replace(settings, view=view.layout)
        elif settings.view in CHARTS:  # a chart alone was last wanted: now, the one on show
            settings = replace(settings, view=view.chart)
        settings = replace(settings, metadata=settings.means and self._keeps_metadata(snapshot))
        # Means that are hidden on screen are never let out because they were shown last time.
        return replace(settings, means=settings.means and not view.means_hidden).suiting(snapshot)

    def _keeps_metadata(self, snapshot: Snapshot) -> bool:
        """Whether "Can be reopened" starts ticked, as it was left for this very scenario.

        It never does while anything is hidden.
        """
        if snapshot.hides_future or figure_metadata.why_impossible(snapshot):
            return False
        return self._given_away == _identity(snapshot.scenario)

    def _figure(self, settings: ExportSettings) -> FigureContent:
        snapshot, (arms, _, chart) = self._session.snapshot, self._plot_layout.plots
        assert snapshot is not None
        if self._session.experiment_worker.stale:  # The result is of the scenario before an edit.
            snapshot = replace(snapshot, result=PENDING)
        name, ranges = settings.view, self._plot_layout.ranges
        if name in CHARTS and name != snapshot.view.chart:
            ranges = {}
        if name not in CHARTS and not snapshot.game:
            snapshot = snapshot.viewed(means_hidden=not settings.means)
        chosen = settings.viewing(snapshot)
        if chosen.scales != snapshot.view.scales:
            ranges = of_arms_only(ranges)
        snapshot, frames = replace(snapshot, view=chosen), {}
        if settings.spacing == "one" and snapshot.view == self._session.view and not snapshot.game:
            frames = {"arms": arms.settled_frame, snapshot.view.chart: chart.settled_frame}
        words = self._plot_layout.words if settings.words else None
        detail = self._plot_layout.detail if settings.detail == "auto" else settings.detail
        if detail != Parts(medium="lecture" if words else "figure").detail(chosen):
            snapshot = snapshot.viewed(detail=detail)
        words = words and words._replace(is_printed=True)
        return FigureContent(snapshot.viewed(ranges=ranges), name, frames, words)

    def _on_copy(self, dialog: ExportDialog) -> bool:
        try:
            self._to_clipboard(dialog.settings, dialog.settings.view)
        except BanditError as error:
            messages.complain(dialog, "Nothing was copied.", error)
            return False
        self._remember(dialog.settings)
        return True

    def _to_clipboard(self, settings: ExportSettings, name: str) -> None:
        assert self._session.snapshot is not None
        settings = replace(settings, view=name).suiting(self._session.snapshot)
        figure, clipboard = self._figure(settings), QApplication.clipboard()
        if settings.format in TABLES:
            rounds = settings.rounds(figure.snapshot)
            lines = figure_numbers.lines(figure.snapshot, settings.spec, rounds, settings.format)
            clipboard.setText("".join(lines))
        else:
            clipboard.setImage(encoding.image(figure, settings.spec))
        self.said.emit("Copied the numbers" if settings.format in TABLES else "Copied the figure")

    def _on_save(self, dialog: ExportDialog) -> bool:
        settings, snapshot, source = dialog.settings, self._session.snapshot, self._documents.path
        assert snapshot is not None
        subject = f"round-{snapshot.cursor.round}" if settings.view not in CHARTS else settings.view
        if settings.spacing != "one":
            subject = f"rounds-{settings.first}-{settings.last}"
        folder = self._last_path.parent if self._last_path else self._documents.folder
        start = folder / f"{source.stem if source else 'bandit'}-{subject}.{settings.format}"
        kind = f"{FORMATS[settings.format].split()[0]} files (*.{settings.format})"
        if (path := messages.choose_file(dialog, "Export", start, kind, saving=True)) is None:
            return False
        try:
            settings = replace(settings, format=format_of(path))  # a typed suffix wins
        except BanditError as error:
            messages.complain(dialog, "Nothing was saved.", error)
            return False
        return self._write(dialog, settings, path)

    def _write(self, parent: QWidget, settings: ExportSettings, path: Path) -> bool:
        if not writing.write(parent, self._figure(settings), settings, path):
            return False
        self._remember(settings)
        self._preferences.set("last export", str(path.absolute()))
        self.said.emit(f"Saved {path.name}" + ", numbered" * writing.is_numbered(settings))
        return True

    def _remember(self, settings: ExportSettings) -> None:
        """Remember the settings, less what the screen imposed and the lecturer did not choose."""
        view, earlier = self._session.view, ExportSettings.recall(self._preferences)
        if view.means_hidden:
            settings = replace(settings, means=earlier.means)
        if view.layout != "dashboard":
            settings = replace(settings, view=earlier.view)
        if settings.format in REOPENABLE:
            self._given_away = _identity(self._session.scenario) if settings.metadata else None
        replace(settings, metadata=False).remember(self._preferences)


def _identity(scenario: Scenario) -> tuple[str, tuple[str, ...]]:
    """What stays the same while a scenario's numbers are edited, and differs in another one."""
    return scenario.title, scenario.arm_labels
