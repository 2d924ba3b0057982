"""Choosing a figure, an animation or a table, with a preview."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFontDatabase, QImage, QPainter, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QGridLayout,
    QLabel,
    QPlainTextEdit,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.app.export.settings import CUSTOM, ExportSettings, complaint
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MIN_FIGURE_SIDE
from bandit_explorer.base.parameters import Choice, Flag, Parameter
from bandit_explorer.experiments.request import Failed
from bandit_explorer.io import figure_numbers
from bandit_explorer.io.figure_metadata import why_impossible
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.figure_spec import ANIMATIONS, REOPENABLE, TABLES, views_of
from bandit_explorer.presentation.view.shown_bounds import drawn_bounds, offered_bounds
from bandit_explorer.render.export import encoding
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.widgets.controls import CAUTION, ERROR, MUTED, Note, Scroller
from bandit_explorer.widgets.form import Form

_PREVIEW_SIZE = QSize(720, 440)
_PREVIEW_BORDER = QSize(4, 4)
_PREVIEW_LINES = 60  # The preview of a table has only its first lines.
# These sizes are multiples of the height of a line of text.
_FORM_WIDTH_LINES = 17
_LINES_UNDER_PREVIEW = 12
# Where a figure is transparent, its preview shows dots on a ground that suits its theme.
_DOT_COLOUR = "#9aa0aa"
_DARK_GROUND = "#30343c"
_LIGHT_GROUND = "#ffffff"
_GIVES_AWAY = (
    "The file will hold the whole scenario: its title, every name, "
    "the true means, and any values from a table."
)
# The form has the first of these groups of fields, and then the second, which tables do not use.
_CONTENT_FIELDS = (
    "format",
    "view",
    "spacing",
    "first",
    "last",
    "step",
    "count",
    "fps",
    "exercise",
    "answers",
)
_PICTURE_FIELDS = (
    "preset",
    "width",
    "height",
    "dpi",
    "text_size",
    "theme",
    "detail",
    "scale",
    "title",
    "legend",
    "cursor",
    "means",
    "words",
    "transparent",
    "metadata",
)

ExportAction = Callable[["ExportDialog"], bool]


class ExportDialog(QDialog):
    """Edits the export settings beside a preview. `settings` always holds the present choices.

    Args:
        parent: The window.
        settings: The choices to start from.
        figure_for: Gives the figure of what is on screen, for some settings.
        copy: Is given the dialog when Copy is clicked. The dialog closes if it returns True.
        save: Is likewise given the dialog when Save is clicked.
    """

    def __init__(
        self,
        parent: QWidget,
        settings: ExportSettings,
        figure_for: Callable[[ExportSettings], FigureContent],
        copy: ExportAction,
        save: ExportAction,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.settings = settings
        self._figure_for = figure_for
        self._snapshot = figure_for(settings).snapshot
        self._has_words = figure_for(replace(settings, words=True)).words is not None
        self._is_unfinished = False
        self._scales_on_screen = CHARTS[self._snapshot.view.chart].scales
        self.form = self._make_form()
        self.bounds = self._make_bound_ticks()
        self._bounds_heading = Note(MUTED, "Bounds")
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFrameShape(QFrame.Shape.StyledPanel)
        self.table = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.table.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.frame = QSlider(Qt.Orientation.Horizontal)
        self.frame.setAccessibleName("The frame in the preview")
        self.frame.valueChanged.connect(self._show_preview)
        self.summary = Note(MUTED)
        self.caution = Note(CAUTION)
        self.refusal = Note(ERROR)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.copy_button = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(lambda: self._finish(copy))
        self.save_button.clicked.connect(lambda: self._finish(save))
        buttons.rejected.connect(self.reject)
        self._lay_out(buttons)
        self.save_button.setDefault(True)
        self._refresh()

    def _make_form(self) -> Form:
        declared = ExportSettings.parameters()
        fields = {key: declared[key] for key in _CONTENT_FIELDS + _PICTURE_FIELDS}
        fields["view"] = _narrowed(fields["view"], views_of(self._snapshot))
        fields["scale"] = _narrowed(fields["scale"], ("auto", *self._scales_on_screen))
        return Form(fields, self._apply)

    def _make_bound_ticks(self) -> Form:
        """A tick for each bound that applies or is drawn, set as the screen has it."""
        scenario = self._snapshot.scenario
        view = self._snapshot.view
        drawn_ids = [evaluation.bound.id for evaluation in drawn_bounds(scenario, view)]
        ticks = {}
        for evaluation in offered_bounds(scenario, view):
            bound = evaluation.bound
            if evaluation.applies or bound.id in drawn_ids:
                ticks[bound.id] = Flag(bound.title, bound.kind.meaning)
        form = Form(ticks, self._on_bound_ticked)
        for bound_id, field in form.fields.items():
            field.display(bound_id in drawn_ids)
        return form

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        """Put the choices on the left, the preview on the right, and the buttons below."""
        line = self.fontMetrics().height()
        choices = QWidget()
        column = QVBoxLayout(choices)
        for part in (self.form, self._bounds_heading, self.bounds):
            column.addWidget(part)
        column.addStretch()
        scroller = Scroller(choices)
        scroller.setFixedWidth(_FORM_WIDTH_LINES * line)
        under_preview = (self.frame, self.summary, self.caution, self.refusal)
        empty_row = 1 + len(under_preview)
        button_row = empty_row + 1
        grid = QGridLayout(self)
        grid.addWidget(scroller, 0, 0, button_row, 1)  # It spans every row above the buttons.
        for preview in (self.preview, self.table):  # Only one of them shows at a time.
            preview.setFixedSize(_PREVIEW_SIZE + _PREVIEW_BORDER)
            preview.setAccessibleName("Preview")
            grid.addWidget(preview, 0, 1)
        for row, widget in enumerate(under_preview, 1):
            grid.addWidget(widget, row, 1)
        grid.setRowStretch(empty_row, 1)
        grid.addWidget(buttons, button_row, 0, 1, 2)
        self.setMinimumHeight(_PREVIEW_SIZE.height() + _LINES_UNDER_PREVIEW * line)

    def follow(self, *, unfinished: bool) -> None:
        """Update the preview as an experiment goes on, with a caution while it is `unfinished`."""
        self._is_unfinished = unfinished
        self._show_preview()

    def _apply(self, key: str, value: Any) -> None:
        self.settings = self.settings.changed(key, value, self._snapshot)
        self._refresh()

    def _on_bound_ticked(self, key: str, on: bool) -> None:
        ticked_ids = [bound_id for bound_id, field in self.bounds.fields.items() if field.read()]
        self._apply("bounds", ticked_ids)

    def _refresh(self) -> None:
        self.form.display(self.settings)
        chart = self.settings.chart_in(self._snapshot)
        has_bounds = self.settings.view != "arms" and chart.has_bounds and not self._snapshot.game
        self._bounds_heading.setVisible(has_bounds)
        self.bounds.setVisible(has_bounds)
        for key, matters in self._fields_that_matter().items():
            self.form.fields[key].set_visible(matters)
        self._show_preview()

    def _fields_that_matter(self) -> dict[str, bool]:
        """Whether each field has any effect with the present settings. Those left out always do."""
        settings = self.settings
        is_game = bool(self._snapshot.game)
        is_picture = settings.format not in TABLES
        is_animation = settings.format in ANIMATIONS
        is_series = settings.spacing != "one"
        chart = settings.chart_in(self._snapshot)
        draws_chart = is_picture and settings.view != "arms"
        # The field offers the scales of the chart on screen, which another chart may not have.
        has_choice_of_scale = chart.scales == self._scales_on_screen and len(chart.scales) > 1
        return dict.fromkeys(_PICTURE_FIELDS, is_picture) | {
            "spacing": not is_game and not settings.is_still,
            "exercise": settings.is_of_rounds,
            "answers": settings.is_of_rounds and settings.exercise,
            "words": is_picture and self._has_words,
            "scale": draws_chart and has_choice_of_scale,
            "cursor": draws_chart and chart.has_round_axis(),
            "first": is_series,
            "last": is_series,
            "step": settings.spacing == "step",
            "count": settings.spacing == "log",
            "fps": is_animation,
            "dpi": is_picture and (not is_animation or settings.preset != CUSTOM),
            "means": is_picture and settings.view not in CHARTS and not is_game,
            "transparent": is_picture and not is_animation,
            "metadata": settings.format in REOPENABLE and not why_impossible(self._snapshot),
        }

    def _show_preview(self) -> None:
        """Show the picture or the table, the notes under it, and whether it can be exported."""
        settings = self.settings
        figure = self._figure_for(settings)
        is_table = settings.format in TABLES
        rounds = None
        refusal = ""
        try:
            rounds = settings.rounds(figure.snapshot)
            if is_table:
                self._show_table(figure, rounds)
        except BanditError as error:
            self.table.clear()
            refusal = complaint(error)
        has_frames = bool(rounds) and not is_table
        self.frame.setVisible(has_frames)
        if not is_table:
            if rounds:
                figure = self._chosen_frame(figure, rounds)
            self.preview.setPixmap(self._rendered(figure))
        self.preview.setVisible(not is_table)
        self.table.setVisible(is_table)
        self.summary.say(self._summary(len(rounds) if rounds else 0))
        self.caution.say(self._caution(figure))
        self.refusal.say(refusal)
        self.save_button.setEnabled(not refusal)
        self.copy_button.setEnabled(not refusal and not has_frames)

    def _show_table(self, figure: FigureContent, rounds: Sequence[int] | None) -> None:
        settings = self.settings
        lines = figure_numbers.lines(figure.snapshot, settings.spec, rounds, settings.format)
        self.table.setPlainText("".join(islice(lines, _PREVIEW_LINES)))

    def _chosen_frame(self, figure: FigureContent, rounds: Sequence[int]) -> FigureContent:
        """Fit the slider to a series of rounds, and give the figure at the round it points to."""
        with QSignalBlocker(self.frame):
            self.frame.setMaximum(len(rounds) - 1)
        return figure.for_series(rounds).at(rounds[self.frame.value()])

    def _rendered(self, figure: FigureContent) -> QPixmap:
        """The figure's preview, over a pattern that shows where it is transparent."""
        spec = self.settings.spec
        pixel_ratio = self.devicePixelRatioF()
        size = QSize(spec.width, spec.height)
        size = size.scaled(_PREVIEW_SIZE * pixel_ratio, Qt.AspectRatioMode.KeepAspectRatio)
        size = size.expandedTo(QSize(MIN_FIGURE_SIDE, MIN_FIGURE_SIDE))
        picture = encoding.image(figure, replace(spec, width=size.width(), height=size.height()))
        preview = QImage(size, QImage.Format.Format_RGB32)
        preview.fill(QColor(_DARK_GROUND if spec.theme == "dark" else _LIGHT_GROUND))
        dots = QBrush(QColor(_DOT_COLOUR), Qt.BrushStyle.Dense7Pattern)
        with QPainter(preview) as qpainter:
            qpainter.fillRect(preview.rect(), dots)
            qpainter.drawImage(0, 0, picture)
        preview.setDevicePixelRatio(pixel_ratio)
        return QPixmap.fromImage(preview)

    def _summary(self, frames: int) -> str:
        """Words on the size of the export. `frames` is its number of rounds, or 0 for a moment."""
        settings = self.settings
        if settings.format in TABLES:
            return f"{frames:,} rounds of the selected policy." if frames else ""
        if settings.format in ANIMATIONS:
            return f"{frames:,} frames, {frames / settings.fps:,.0f} s." if frames else ""
        size = f"{settings.width / settings.dpi:.3g} × {settings.height / settings.dpi:.3g} inches."
        if not frames:
            return size
        if settings.format == "pdf":
            return f"{size} {frames:,} pages, with a snippet for Beamer."
        return f"{size} {frames:,} numbered files."

    def _caution(self, figure: FigureContent) -> str:
        if self.settings.metadata and self.settings.format in REOPENABLE:
            if figure.snapshot.hides_future:
                return f"{_GIVES_AWAY} That gives away what the picture hides."
            return _GIVES_AWAY
        if isinstance(figure.snapshot.result, Failed):
            return figure.snapshot.result.reason
        if self._is_unfinished:
            return "The experiment is unfinished. This has its results so far."
        return ""

    def _finish(self, action: ExportAction) -> None:
        """Copy or save, and close; unless a field still has text that it refuses."""
        for field in self.form.fields.values():
            was_refused = bool(field.message.text())
            if was_refused and not field.commit():
                return
        if action(self):
            self.accept()


def _narrowed(choice: Parameter, keys: Iterable[str]) -> Choice:
    """A choice with only these of its options."""
    assert isinstance(choice, Choice)
    return replace(choice, options={key: choice.options[key] for key in keys})
