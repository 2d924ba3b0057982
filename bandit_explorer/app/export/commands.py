"""Taking what is on screen out of the app, as a file or through the clipboard."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from bandit_explorer.app.controllers.plot_layout import PlotLayout
from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.app.export import destination, writing
from bandit_explorer.app.export.dialog import ExportDialog
from bandit_explorer.app.export.problem_set_dialog import ProblemSetDialog
from bandit_explorer.app.export.settings import NOTES, PAGE_FORMATS, SLIDE, ExportSettings
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.request import PENDING, ChartRequest
from bandit_explorer.io.documents import figure_metadata
from bandit_explorer.io.exports import figure_numbers, numbered_files
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import CHARTS, request_for
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.figure_spec import REOPENABLE, TABLES, views_of
from bandit_explorer.presentation.view.axes.ranges import Span, of_arms_only
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.export import encoding
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.render.text_metrics import Parts
from bandit_explorer.widgets import messages


class ExportCommands(QObject):
    """Copies and saves figures and tables, and remembers the settings that were last used.

    Args:
        window: The parent of the dialogs.
        session: The session whose snapshot is exported.
        documents: What knows the open file, after which an export is named.
        plot_layout: What knows the zoom and the detail on screen, which a figure keeps.
        preferences: Where the settings and the last path are remembered.
    """

    said = Signal(str)  # It gives a remark for the toast.
    command_wanted = Signal(str)  # It gives the key of a command that exports the whole lesson.

    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        documents: Documents,
        plot_layout: PlotLayout,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._documents = documents
        self._plot_layout = plot_layout
        self._preferences = preferences
        # This is the `_identity` of the scenario that the lecturer last let into a file's metadata.
        self._last_embedded: tuple[str, tuple[str, ...]] | None = None
        # While the dialog is open, this is the experiment that was last asked for.
        self._measured_request: ChartRequest | None = None

    def copy(self, name: str) -> None:
        """Copy a picture of this moment. `name` is "dashboard", "arms" or the key of a chart."""
        if settings := self._settings(first_preset=SLIDE):
            self._to_clipboard(replace(settings, format="png", spacing="one"), name)

    def ask_and_export(self) -> None:
        """Open the export dialog."""
        settings = self._settings()
        if settings is None:
            return
        worker = self._session.coordinator.experiment_worker
        self._measured_request = request_for(self._session.scenario, self._session.view)
        dialog = ExportDialog(self._window, settings, self)

        def follow_experiment() -> None:
            dialog.follow(unfinished=worker.running or worker.stopped)

        follow_experiment()
        worker.changed.connect(follow_experiment)
        dialog.choices.changed.connect(lambda: self._measure_for(dialog.settings.view))
        dialog.exec()
        worker.changed.disconnect(follow_experiment)
        self._measure_for(self._session.view.chart)
        wanted_command = dialog.wanted_command
        messages.dismiss(dialog)
        if wanted_command:
            self.command_wanted.emit(wanted_command)

    def _measure_for(self, name: str) -> None:
        """Have the many runs measure what the view of this name needs, such as smoothed curves."""
        scenario = self._session.scenario
        view = self._session.view
        if name in CHARTS and CHARTS[name].needs is ChartData.COMPARISON:
            view = replace(view, chart=name)
        request = request_for(scenario, view)
        if request == self._measured_request:
            return
        self._measured_request = request
        coordinator = self._session.coordinator
        coordinator.request_experiments(scenario, view)
        coordinator.experiment_worker.changed.emit()  # Its result may have been at hand.

    def export_again(self) -> None:
        """Export what is on screen now with the last settings, under the next free name."""
        settings = self._settings()
        snapshot = self._session.snapshot
        last_path = self._last_path
        if not (settings and snapshot and last_path and last_path.parent.is_dir()):
            self.ask_and_export()
            return
        try:
            settings.rounds(snapshot)
        except BanditError:  # The dialog says why.
            self.ask_and_export()
            return
        path = last_path.with_suffix(f".{settings.format}")
        free_path = numbered_files.next_free(path, writing.numbered_count(settings, snapshot))
        self.save_as(self._window, settings, free_path)

    @property
    def _last_path(self) -> Path | None:
        name = self._preferences.get("last export", "")
        return Path(name) if name else None

    @property
    def _has_words(self) -> bool:
        return self._plot_layout.words is not None

    @property
    def _is_page_without_plot(self) -> bool:
        words = self._plot_layout.words
        return words is not None and not words.page.has_plot

    def _settings(self, first_preset: str = NOTES) -> ExportSettings | None:
        """The last export settings, suited to what is on screen now; None before the first run.

        Args:
            first_preset: The size, if nothing has been exported yet. A lesson's page is a slide.
        """
        snapshot = self._session.snapshot
        if snapshot is None:
            return None
        view = snapshot.view
        settings = ExportSettings.recall(
            self._preferences, SLIDE if self._has_words else first_preset
        )
        settings = replace(settings, detail="auto", scale="auto", bounds=None)
        if view.layout != "dashboard" or settings.view not in views_of(snapshot):
            settings = replace(settings, view=view.layout)
        elif settings.view in CHARTS:  # A chart alone was last wanted, so take the one on show.
            settings = replace(settings, view=view.chart)
        settings = replace(settings, metadata=settings.means and self._keeps_metadata(snapshot))
        if view.means_hidden:  # They are never let out just because they were shown last time.
            settings = replace(settings, means=False)
        if self._is_page_without_plot:
            format = settings.format if settings.format in PAGE_FORMATS else PAGE_FORMATS[0]
            settings = replace(
                settings, view=view.layout, format=format, spacing="one", words=True, metadata=False
            )
        return settings.suiting(snapshot, has_words=self._has_words)

    def _keeps_metadata(self, snapshot: Snapshot) -> bool:
        """Whether "Can be reopened" starts ticked, as it was left for this very scenario.

        It never does while anything is hidden.
        """
        if snapshot.hides_future or figure_metadata.why_impossible(snapshot):
            return False
        return self._last_embedded == _identity(snapshot.scenario)

    def snapshot(self) -> Snapshot:
        """What is on screen, less any result that is of the scenario before an edit."""
        snapshot = self._session.snapshot
        assert snapshot is not None
        if self._session.coordinator.experiment_worker.stale:
            return replace(snapshot, result=PENDING)
        return snapshot

    def figure(self, settings: ExportSettings) -> FigureContent:
        """What is on screen, changed as the settings ask."""
        on_screen = self.snapshot()
        snapshot = settings.showing(on_screen)
        if settings.view not in CHARTS and not snapshot.game:
            snapshot = snapshot.viewed(means_hidden=not settings.means)
        view = settings.viewing(snapshot)
        snapshot = replace(snapshot, view=view)
        frames = {}
        if settings.spacing == "one" and view == self._session.view and not snapshot.game:
            # The figure is of the very moment on screen, so it gets the screen's axes.
            arms, _, chart = self._plot_layout.plots
            frames = {"arms": arms.settled_frame, view.chart: chart.settled_frame}
        words = self._plot_layout.words if settings.words else None
        detail = self._plot_layout.detail if settings.detail == "auto" else settings.detail
        usual_detail = Parts(medium="lecture" if words else "figure").detail(view)
        if detail != usual_detail:
            snapshot = snapshot.viewed(detail=detail)
        if words:
            words = words._replace(is_printed=True)
        ranges = self._kept_ranges(settings, on_screen.view, view)
        figure = FigureContent(snapshot.viewed(ranges=ranges), settings.view, frames, words)
        return figure.with_frames_stored() if settings.metadata else figure

    def _kept_ranges(
        self, settings: ExportSettings, on_screen: ViewState, exported: ViewState
    ) -> Mapping[str, Span]:
        """The part of the lecturer's zoom that still has a meaning in the exported figure."""
        is_another_chart = settings.view in CHARTS and settings.view != on_screen.chart
        if is_another_chart:
            return {}
        if exported.scales != on_screen.scales:
            return of_arms_only(self._plot_layout.ranges)
        return self._plot_layout.ranges

    def copy_as(self, parent: QWidget, settings: ExportSettings) -> bool:
        """Copy a figure or a table, and return whether that worked. If not, `parent` says why."""
        try:
            self._to_clipboard(settings, settings.view)
        except BanditError as error:
            messages.complain(parent, "Nothing was copied.", error)
            return False
        self._remember(settings)
        return True

    def _to_clipboard(self, settings: ExportSettings, name: str) -> None:
        settings = replace(settings, view=name).suiting(self.snapshot(), has_words=self._has_words)
        figure = self.figure(settings)
        clipboard = QApplication.clipboard()
        if settings.format in TABLES:
            rounds = settings.rounds(figure.snapshot)
            lines = figure_numbers.lines(figure.snapshot, settings.spec, rounds, settings.format)
            clipboard.setText("".join(lines))
            self.said.emit("Copied the numbers")
        else:
            clipboard.setImage(encoding.image(figure, settings.spec))
            self.said.emit("Copied the figure")

    def proposed_path(self, settings: ExportSettings) -> Path:
        """A path that describes the export and would replace no file."""
        snapshot = self.snapshot()
        document = self._documents.path
        folder = destination.usual_folder(self._last_path, document)
        bookmark = self._session.bookmark
        if bookmark and self._is_page_without_plot:
            stem = self._documents.proposed_path().stem
            path = folder / f"{stem}-page-{bookmark.place + 1}.{settings.format}"
        else:
            path = folder / destination.descriptive_name(settings, snapshot, document)
        frames = writing.numbered_count(settings, snapshot)
        if numbered_files.is_taken(path, frames):
            return numbered_files.next_free(path, frames)
        return path

    def save_as(self, parent: QWidget, settings: ExportSettings, path: Path) -> bool:
        """Write an export and say where it went. Return False if it was not written."""
        if not writing.write(parent, self.figure(settings), settings, path):
            return False
        path = path.absolute()
        self._remember(settings)
        self._preferences.set("last export", str(path))
        saved = path.name
        if frames := writing.numbered_count(settings, self.snapshot()):
            saved = f"{next(numbered_files.numbered(path, frames)).name} and the rest"
        self.said.emit(f"Saved {saved} in {path.parent}")
        return True

    def make_problem_set(self, parent: QWidget) -> bool:
        """Offer a problem set on the selected policy. Return whether one was saved."""
        folder = destination.usual_folder(self._last_path, self._documents.path)
        dialog = ProblemSetDialog(parent, self.snapshot(), folder)
        dialog.exec()
        saved = dialog.saved
        messages.dismiss(dialog)
        if saved:
            sheet, key = saved
            news = f"Saved {sheet.name} and {key.name} in {sheet.parent}"
            self.said.emit(news)
        return bool(saved)

    def _remember(self, settings: ExportSettings) -> None:
        """Remember the settings, less what the screen imposed and the lecturer did not choose."""
        view = self._session.view
        earlier = ExportSettings.recall(self._preferences)
        if view.means_hidden:
            settings = replace(settings, means=earlier.means)
        if view.layout != "dashboard":
            settings = replace(settings, view=earlier.view)
        if self._is_page_without_plot:
            settings = replace(settings, view=earlier.view, words=earlier.words)
        if settings.format in REOPENABLE:
            self._last_embedded = _identity(self._session.scenario) if settings.metadata else None
        replace(settings, metadata=False).remember(self._preferences)


def _identity(scenario: Scenario) -> tuple[str, tuple[str, ...]]:
    """What stays the same while a scenario's numbers are edited, and differs in another one."""
    return scenario.title, scenario.arm_labels
