"""Choosing a figure, an animation or a table, with a preview."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from PySide6.QtCore import QSize, Qt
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

_PREVIEW = QSize(720, 440)
_PREVIEW_LINES = 60
_GIVES_AWAY = (
    "The file will hold the whole scenario: its title, every name, "
    "the true means, and any values from a table."
)
_ORDER = (
    *("format", "view", "spacing", "first", "last", "step", "count", "fps", "exercise"),
    "answers",
    *("preset", "width", "height", "dpi", "text_size", "theme", "detail", "scale"),
    *("title", "legend", "cursor", "means", "words", "transparent", "metadata"),
)

Act = Callable[["ExportDialog"], bool]  # copies or saves, and says whether that was done


class ExportDialog(QDialog):
    """The export dialog. `figure_for` gives the figure of what is on screen, for some settings."""

    def __init__(
        self,
        parent: QWidget,
        settings: ExportSettings,
        figure_for: Callable[[ExportSettings], FigureContent],
        copy: Act,
        save: Act,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.settings, self._figure_for = settings, figure_for
        self._snapshot = figure_for(settings).snapshot
        self._has_words = figure_for(replace(settings, words=True)).words is not None
        self._unfinished = False
        fields = {key: ExportSettings.parameters()[key] for key in _ORDER}
        fields["view"] = _narrowed(fields["view"], views_of(self._snapshot))
        self._scales = ("auto", *CHARTS[self._snapshot.view.chart].scales)
        fields["scale"] = _narrowed(fields["scale"], self._scales)
        self.form = Form(fields, self._apply)
        self.bounds = self._bound_ticks()
        holder = QWidget()
        column = QVBoxLayout(holder)
        column.addWidget(self.form)
        self._bounds_heading = Note(MUTED, "Bounds")
        column.addWidget(self._bounds_heading)
        column.addWidget(self.bounds)
        column.addStretch()
        choices = Scroller(holder)
        choices.setFixedWidth(17 * self.fontMetrics().height())
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFrameShape(QFrame.Shape.StyledPanel)
        self.table = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.table.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.frame = QSlider(Qt.Orientation.Horizontal)
        self.frame.setAccessibleName("The frame in the preview")
        self.frame.valueChanged.connect(self._show)
        self.summary, self.caution, self.refusal = Note(MUTED), Note(CAUTION), Note(ERROR)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.copy_button = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(lambda: self._finish(copy))
        self.save_button.clicked.connect(lambda: self._finish(save))
        buttons.rejected.connect(self.reject)
        grid = QGridLayout(self)
        grid.addWidget(choices, 0, 0, 6, 1)
        for view in (self.preview, self.table):
            view.setFixedSize(_PREVIEW + QSize(4, 4))
            view.setAccessibleName("Preview")
            grid.addWidget(view, 0, 1)
        for row, part in enumerate((self.frame, self.summary, self.caution, self.refusal), 1):
            grid.addWidget(part, row, 1)
        grid.setRowStretch(5, 1)
        grid.addWidget(buttons, 6, 0, 1, 2)
        self.setMinimumHeight(_PREVIEW.height() + 12 * self.fontMetrics().height())
        self.save_button.setDefault(True)
        self._refresh()

    def follow(self, *, unfinished: bool) -> None:
        """Update the preview as an experiment goes on behind the dialog."""
        self._unfinished = unfinished
        self._show()

    def _apply(self, key: str, value: Any) -> None:
        self.settings = self.settings.changed(key, value, self._snapshot)
        self._refresh()

    def _bound_ticks(self) -> Form:
        """A tick for each bound that applies or is drawn, as the screen has it."""
        scenario, view = self._snapshot.scenario, self._snapshot.view
        drawn = [evaluation.bound.id for evaluation in drawn_bounds(scenario, view)]
        offered = [
            v.bound for v in offered_bounds(scenario, view) if v.applies or v.bound.id in drawn
        ]
        form = Form(
            {bound.id: Flag(bound.title, bound.kind.meaning) for bound in offered}, self._tick
        )
        for key, field in form.fields.items():
            field.display(key in drawn)
        return form

    def _tick(self, key: str, on: bool) -> None:
        self._apply("bounds", [key for key, field in self.bounds.fields.items() if field.read()])

    def _refresh(self) -> None:
        settings, format = self.settings, self.settings.format
        self.form.display(settings)
        drawn, ranged = format not in TABLES, settings.spacing != "one"
        chart, has_chart = settings.chart_in(self._snapshot), settings.view != "arms"
        for part in (self._bounds_heading, self.bounds):
            part.setVisible(has_chart and chart.has_bounds and not self._snapshot.game)
        wanted = dict.fromkeys(_ORDER[_ORDER.index("preset") :], drawn) | {
            "spacing": not (self._snapshot.game or settings.is_still),
            "exercise": settings.is_of_rounds,
            "answers": settings.is_of_rounds and settings.exercise,
            "words": drawn and self._has_words,
            "scale": drawn
            and has_chart
            and chart.scales == self._scales[1:]
            and len(chart.scales) > 1,
            "cursor": drawn and has_chart and chart.has_rounds,
            "first": ranged,
            "last": ranged,
            "step": settings.spacing == "step",
            "count": settings.spacing == "log",
            "fps": format in ANIMATIONS,
            "dpi": drawn and (format not in ANIMATIONS or settings.preset != CUSTOM),
            "means": drawn and settings.view not in CHARTS and not self._snapshot.game,
            "transparent": drawn and format not in ANIMATIONS,
            "metadata": format in REOPENABLE and not why_impossible(self._snapshot),
        }
        for key, visible in wanted.items():
            self.form.fields[key].set_visible(visible)
        self._show()

    def _show(self) -> None:
        settings, figure = self.settings, self._figure_for(self.settings)
        tabular, rounds, refusal = settings.format in TABLES, None, ""
        try:
            rounds = settings.rounds(figure.snapshot)
            if tabular:
                lines = figure_numbers.lines(
                    figure.snapshot, settings.spec, rounds, settings.format
                )
                self.table.setPlainText("".join(islice(lines, _PREVIEW_LINES)))
        except BanditError as error:
            self.table.clear()
            refusal = complaint(error)
        self.frame.setVisible(bool(rounds) and not tabular)
        if rounds and not tabular:
            self.frame.blockSignals(True)
            self.frame.setMaximum(len(rounds) - 1)
            self.frame.blockSignals(False)
            figure = figure.for_series(rounds).at(rounds[self.frame.value()])
        if not tabular:
            self.preview.setPixmap(self._rendered(figure))
        self.preview.setVisible(not tabular)
        self.table.setVisible(tabular)
        self.summary.say(self._summary(len(rounds or ())))
        self.caution.say(self._caution(figure))
        self.refusal.say(refusal)
        self.save_button.setEnabled(not refusal)
        self.copy_button.setEnabled(not refusal and (tabular or not rounds))

    def _rendered(self, figure: FigureContent) -> QPixmap:
        """The figure's preview, over a pattern that shows where it is transparent."""
        spec, ratio = self.settings.spec, self.devicePixelRatioF()
        size = QSize(spec.width, spec.height).scaled(
            _PREVIEW * ratio, Qt.AspectRatioMode.KeepAspectRatio
        )
        width, height = (max(side, MIN_FIGURE_SIDE) for side in (size.width(), size.height()))
        backed = QImage(width, height, QImage.Format.Format_RGB32)
        backed.fill(QColor("#30343c" if spec.theme == "dark" else "#ffffff"))
        with QPainter(backed) as qpainter:
            qpainter.fillRect(backed.rect(), QBrush(QColor("#9aa0aa"), Qt.BrushStyle.Dense7Pattern))
            qpainter.drawImage(
                0, 0, encoding.image(figure, replace(spec, width=width, height=height))
            )
        backed.setDevicePixelRatio(ratio)
        return QPixmap.fromImage(backed)

    def _summary(self, frames: int) -> str:
        settings = self.settings
        if settings.format in TABLES:
            return f"{frames:,} rounds of the selected policy." * bool(frames)
        if settings.format in ANIMATIONS:
            return f"{frames:,} frames, {frames / settings.fps:,.0f} s." * bool(frames)
        inches = (
            f"{settings.width / settings.dpi:.3g} × {settings.height / settings.dpi:.3g} inches."
        )
        parts = (
            "pages, with a snippet for Beamer." if settings.format == "pdf" else "numbered files."
        )
        return inches + f" {frames:,} {parts}" * bool(frames)

    def _caution(self, figure: FigureContent) -> str:
        if self.settings.metadata and self.settings.format in REOPENABLE:
            if figure.snapshot.hides_future:
                return f"{_GIVES_AWAY} That gives away what the picture hides."
            return _GIVES_AWAY
        if isinstance(result := figure.snapshot.result, Failed):
            return result.reason
        return "The experiment is unfinished. This has its results so far." * self._unfinished

    def _finish(self, act: Act) -> None:
        fields = self.form.fields.values()
        if all(field.commit() for field in fields if field.message.text()) and act(self):
            self.accept()


def _narrowed(choice: Parameter, keys: Iterable[str]) -> Choice:
    assert isinstance(choice, Choice)
    return replace(choice, options={key: choice.options[key] for key in keys})
