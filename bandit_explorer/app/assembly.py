"""Building the main window's parts, and wiring them together. The parts do the work."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMainWindow, QMenu

from bandit_explorer.app import actions
from bandit_explorer.app.controllers.appearance import Appearance
from bandit_explorer.app.controllers.class_commands import ClassCommands
from bandit_explorer.app.controllers.classroom import Classroom
from bandit_explorer.app.controllers.dock_layout import DockLayout
from bandit_explorer.app.controllers.drops_and_pastes import DropsAndPastes
from bandit_explorer.app.controllers.edit_commands import EditCommands
from bandit_explorer.app.controllers.grading.commands import GradingCommands
from bandit_explorer.app.controllers.key_meanings import KeyMeanings
from bandit_explorer.app.controllers.late_loading import LateLoading
from bandit_explorer.app.controllers.lesson_commands import LessonCommands
from bandit_explorer.app.controllers.picture_commands import PictureCommands
from bandit_explorer.app.controllers.playback_commands import PlaybackCommands
from bandit_explorer.app.controllers.plot_layout import PlotLayout
from bandit_explorer.app.controllers.presenter import Presenter
from bandit_explorer.app.controllers.run_progress import RunProgress
from bandit_explorer.app.controllers.slide_follower import SlideFollower
from bandit_explorer.app.controllers.table_commands import TableCommands
from bandit_explorer.app.controllers.undo_commands import UndoCommands
from bandit_explorer.app.controllers.view_commands import ViewCommands
from bandit_explorer.app.documents.documents import Documents
from bandit_explorer.app.documents.recovery import Recovery
from bandit_explorer.app.documents.reloader import Reloader
from bandit_explorer.app.export.entry import ExportEntry
from bandit_explorer.app.help.commands import HelpCommands
from bandit_explorer.app.help.sentences import explain_buttons
from bandit_explorer.app.jobs.stored_results import CacheClearer
from bandit_explorer.app.panels.chart.regret_panel import RegretPanel
from bandit_explorer.app.panels.header import Header
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.panels.setup.setup_panel import SetupPanel
from bandit_explorer.app.panels.transport import Transport
from bandit_explorer.app.panels.welcome import Welcome
from bandit_explorer.app.state.code_permits import CodePermits
from bandit_explorer.app.state.lesson_player import LessonPlayer
from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.app.state.session import Session
from bandit_explorer.experiments.stored.disk_cache import DiskCache
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario, example
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.style.flat_style import use_flat_style
from bandit_explorer.widgets.toast import Toast

if TYPE_CHECKING:
    from bandit_explorer.app.panels.speaker_view import SpeakerView


class Assembly(QMainWindow):
    """The parts of the main window, built and connected. `Window` adds its answers to the system.

    Args:
        document: What is to open. A scenario is opened here, and anything else by `Window`.
        disk: Where results are stored, if anywhere.
    """

    def __init__(self, document: Scenario | Lesson | Scene, disk: DiskCache | None) -> None:
        super().__init__()
        use_flat_style()
        self._build_state(document, disk)
        self._filled_menus = {**self.documents.menus, "screens": QMenu(self)}
        self.commands = actions.build_menus(self, self._filled_menus)
        self._build_panels()
        self._build_controllers()
        self.late_loading = LateLoading(self, self.plot_layout.plots, (self.regret, self.setup))
        self._connect_commands()
        self._connect_toast()
        self._connect_parts()
        self._undo.name_steps()

    def _build_state(self, document: Scenario | Lesson | Scene, disk: DiskCache | None) -> None:
        self.preferences = Preferences()
        permits = CodePermits(self)
        permits.take_from(document)
        # A lesson or a figure is adopted later, once the parts that show it exist.
        scenario = document if isinstance(document, Scenario) else example()
        self.session = Session(scenario, self, permits, disk)
        self._cache_clearer = CacheClearer(self, disk)
        self.playback = Playback(self.session)
        self.lesson_player = LessonPlayer(self.session, self.playback)
        self.documents = Documents(self, self.session, self.lesson_player, self.preferences)
        self._reloader = Reloader(self, self.documents, self.session, self.lesson_player)
        self.recovery = Recovery(self, self.documents, self.preferences.own_folder / "unsaved")

    def _build_panels(self) -> None:
        self.plot_area = PlotArea(self.session)
        self.arms = self.plot_area.arms
        self.setup = SetupPanel(self.session)
        self.regret = RegretPanel(self.session, self.commands)
        self.transport = Transport(self.session, self.playback, self.commands)
        self.toast = Toast()
        self.setCentralWidget(self.plot_area)
        self.welcome = Welcome(self.preferences, self.commands["tour"].trigger)
        self.header = Header(self, self.commands, self.welcome, self.toast)

    def _build_controllers(self) -> None:
        session = self.session
        playback = self.playback
        commands = self.commands
        plot_area = self.plot_area
        docks = DockLayout(self, self.preferences, self.setup, self.regret, self.transport)
        self.dock_layout = docks
        self.plot_layout = PlotLayout(session, plot_area, self.regret, docks)
        self.view_commands = ViewCommands(session, commands, self.plot_layout.plots)
        self.class_commands = ClassCommands(self, session, self.documents)
        self.table_commands = TableCommands(self, self.documents, self.preferences)
        self.grading = GradingCommands(self, session, self.documents, commands)
        self.classroom = Classroom(self, session, playback, commands)
        self.presenter = Presenter(
            self,
            self.preferences,
            docks,
            self.transport,
            commands,
            self._filled_menus["screens"],
            self._speaker_view,
        )
        self._edits = EditCommands(session, playback, self.presenter, self.setup, plot_area, docks)
        self._moves = PlaybackCommands(playback, self.transport)
        self._undo = UndoCommands(session, commands)
        self._help = HelpCommands(self, commands, self._filled_menus, plot_area, self.setup)
        progress = RunProgress(self, session, self.plot_layout, self.class_commands, self.toast)
        self._keys = KeyMeanings(
            self,
            session,
            self.presenter,
            self.classroom,
            plot_area,
            commands,
            progress.stop_class,
            self.grading.is_in_submission,
        )
        player = self.lesson_player
        self.lesson_commands = LessonCommands(
            session, playback, player, plot_area, self.plot_layout, docks, commands, self.documents
        )
        self.picture_commands = PictureCommands(self, player, self.documents, commands)
        self.drops_and_pastes = DropsAndPastes(
            self,
            self.documents,
            self.picture_commands,
            self.table_commands,
            self.class_commands,
            self.grading,
            self.setup.arms.paste,
        )
        self.slide_follower = SlideFollower(player, self.documents, plot_area)
        self.exports = ExportEntry(
            self,
            session,
            playback,
            self.documents,
            plot_area,
            self.plot_layout,
            self.preferences,
            commands,
            self.toast,
        )
        themed = (self.transport.timeline, self.setup, self.presenter)
        explain_buttons(commands)
        self.appearance = Appearance(
            self.preferences, commands, self.presenter, self.plot_layout, plot_area, themed, player
        )

    def _speaker_view(self) -> "SpeakerView":
        from bandit_explorer.app.panels.speaker_view import SpeakerView

        def coming() -> str:
            return self.classroom.coming or self.lesson_commands.coming

        return SpeakerView(self, self.session, self.plot_area, self.commands, coming)

    def _place_toast(self, for_speaker: bool) -> None:
        """Put the toast in the speaker view; or else beside the timeline, or in the header."""
        if for_speaker and (speaker := self.presenter.speaker):
            self.toast.stand_in(speaker.toast_row, lambda: speaker.width() * 2 // 5)
        elif self.presenter.presenting:
            self.toast.stand_in(self.transport.timeline_row, lambda: self.width() * 2 // 3)
        else:
            self.header.take_toast()

    def _connect_commands(self) -> None:
        handlers = self._handlers()
        for controller in (
            self.view_commands,
            self.classroom,
            self.presenter,
            self._edits,
            self._moves,
            self._undo,
            self._help,
            self.plot_layout,
            self.lesson_commands,
            self.picture_commands,
            self.appearance,
            self.grading,
            self.documents,
            self.exports,
        ):
            handlers |= controller.handlers()
        actions.connect(self.commands, self.classroom.guarded(self.grading.guarded(handlers)))
        docks = {"setup": self.dock_layout.setup_dock, "regret": self.dock_layout.regret_dock}
        for key, dock in docks.items():
            self.commands[key].setChecked(not dock.isHidden())
            dock.toggleViewAction().toggled.connect(self.commands[key].setChecked)

    def _connect_toast(self) -> None:
        for part in (
            self.class_commands,
            self.classroom,
            self.documents,
            self.grading,
            self.lesson_player,
            self.plot_area,
            self.presenter,
            self.picture_commands,
            self.recovery,
            self.slide_follower,
            self.table_commands,
            self.view_commands,
            self._cache_clearer,
            self._edits,
            self._keys,
            self._moves,
            self._reloader,
            self._undo,
        ):
            part.said.connect(self.toast.say)
        self.lesson_player.left_edits.connect(self._on_left_edits)
        self.presenter.speaker_shown.connect(self._place_toast)

    def _connect_parts(self) -> None:
        self.session.shown.connect(self._display)
        self.documents.saver.page_wanted.connect(self.commands["update-page"].trigger)
        self.presenter.changed.connect(
            lambda: self.documents.set_presenting(self.presenter.presenting)
        )
        self.presenter.changed.connect(
            lambda: self.plot_area.set_presenting(self.presenter.presenting)
        )
        for view in (self.arms, self.plot_area.second):
            view.arm_picked.connect(self.classroom.pick)
        self.regret.chart.opened.connect(self.grading.open_target)
        self.setup.policies.starter_wanted.connect(self.class_commands.write_starter)
        self.setup.policies.class_wanted.connect(self.class_commands.choose_file)
        self.setup.policies.check_wanted.connect(self.class_commands.find_bug)
        self.plot_area.run_shown.connect(self.transport.set_run_shown)
        self.transport.timeline.change_opened.connect(self._edits.edit_change)

    def _handlers(self) -> dict[str, Callable[..., object]]:
        """The handlers of the commands that belong to no controller."""
        return {
            "import": self.table_commands.choose_file,
            "recover": self.recovery.ask,
            "clear-results": self._cache_clearer.clear,
            "new-lesson": self._new_lesson,
            "quit": self.close,
            "paste": self.drops_and_pastes.paste,
            "luck": self.setup.new_luck,
            "setup": partial(self.dock_layout.set_shown, "setup"),
            "regret": partial(self.dock_layout.set_shown, "regret"),
            "reset-layout": self.dock_layout.reset,
        }

    def _display(self, snapshot: Snapshot, ease_ms: int, fresh: bool) -> None:
        """Show a snapshot in every view. It is `fresh` after a page turn or an opening."""
        if fresh:
            if self.playback.playing:
                self.playback.pause()
            self.dock_layout.put_away_again("presenting")
        old_description = self.arms.accessibleDescription()
        self.appearance.keep_policy_colours(snapshot)
        self.plot_layout.display(snapshot, ease_ms, fresh=fresh)
        description = self.arms.accessibleDescription()
        is_playing = self.playback.playing or self.lesson_player.is_playing
        if description != old_description and self.arms.isVisible() and not is_playing:
            announce(self, description)
        self.transport.display(snapshot, fresh=fresh)
        self.lesson_commands.display()
        if fresh:
            self.late_loading.load_if_no_plot_shows()

    def _new_lesson(self) -> None:
        if self.documents.leave_lesson():
            self.lesson_commands.start_lesson()

    def _on_left_edits(self) -> None:
        if not self.presenter.presenting:
            self.toast.say("The edits were not put into the page. Undo brings them back")
