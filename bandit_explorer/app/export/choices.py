"""The export dialog's choices: the few that most figures need, and the rest folded away."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from bandit_explorer.app.export.settings import CUSTOM, PAGE_FORMATS, ExportSettings
from bandit_explorer.base.parameters import Choice, Flag, Parameter
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.io.documents.figure_metadata import why_impossible
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.presentation.charts.registry import CHARTS, chart_of
from bandit_explorer.presentation.figure_spec import (
    ANIMATIONS,
    FORMATS,
    REOPENABLE,
    TABLES,
    views_of,
)
from bandit_explorer.presentation.view.shown_bounds import drawn_bounds, offered_bounds
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.widgets.controls import CAUTION, MUTED, Fold, Note, link_button
from bandit_explorer.widgets.editors.form import ParameterForm

_MAIN_FIELDS = ("view", "ghost", "format", "preset", "width", "height")
_ROUND_FIELDS = (
    "spacing",
    "first",
    "last",
    "step",
    "count",
    "fps",
    "follow",
    "exercise",
    "answers",
)
_STYLE_FIELDS = (
    "theme",
    "text_size",
    "dpi",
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
_FOLDED_FIELDS = _ROUND_FIELDS + _STYLE_FIELDS
# Only these have an effect on a page with no plot.
_PAGE_FIELDS = ("format", "preset", "width", "height", "theme", "text_size", "dpi", "transparent")
# These say which rounds a series has, so they count as one choice with its spacing.
_RANGE_FIELDS = ("first", "last", "step", "count")


class Choices(QWidget):
    """Edits the export settings. `settings` always holds the present choices.

    Each folded choice that is in force and is not the usual one is named under the fold.

    Args:
        parent: The dialog, whose font sets the width of the labels.
        settings: The choices to start from.
        snapshot: What is on screen.
        page: The lesson's page that is on screen, if any. The figure can have its words.
    """

    changed = Signal()

    def __init__(
        self, parent: QWidget, settings: ExportSettings, snapshot: Snapshot, page: Page | None
    ) -> None:
        super().__init__(parent)
        self.settings = settings
        self._snapshot = snapshot
        self._has_words = page is not None
        self._has_plot = page is None or page.has_plot
        self.formats = tuple(FORMATS) if self._has_plot else PAGE_FORMATS
        self._scales_on_screen = CHARTS[snapshot.view.chart].scales
        self._scale_group = CHARTS[snapshot.view.chart].scale_group()
        main = self._make_form(_MAIN_FIELDS)
        folded = self._make_form(_FOLDED_FIELDS)
        self._forms = (main, folded)
        self.fields = main.fields | folded.fields
        self.bounds = self._make_bound_ticks()
        self._bounds_heading = Note(MUTED, "Bounds")
        self.summary = Note(MUTED)
        self.unusual = Note(CAUTION)
        tip = "Put the further options back to the usual."
        self.reset_button = link_button("Reset these", tip, self._reset)
        tip = "Different exercises on the selected policy, on one sheet and with a worked key."
        self.problem_set_button = link_button("Make a problem set…", tip)
        self.problem_set_button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        folded_parts = _column(self.problem_set_button, folded, self._bounds_heading, self.bounds)
        self.fold = Fold("More options", folded_parts)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, self.fontMetrics().averageCharWidth(), 0)
        for part in (main, self.summary, self.fold, self.unusual):
            column.addWidget(part)
        column.addWidget(self.reset_button, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addStretch()
        self._align_labels()
        self._refresh()

    def _make_form(self, keys: Iterable[str]) -> ParameterForm:
        declared = dict(ExportSettings.parameters())
        declared["view"] = _narrowed(declared["view"], views_of(self._snapshot))
        declared["format"] = _narrowed(declared["format"], self.formats)
        declared["scale"] = _narrowed(declared["scale"], ("auto", *self._scales_on_screen))
        return ParameterForm({key: declared[key] for key in keys}, self.choose)

    def _align_labels(self) -> None:
        """Give every label one width, so that no editor moves when another comes or goes."""
        labels = [field.label for field in self.fields.values()]
        width = max(label.sizeHint().width() for label in labels)
        for label in labels:
            label.setMinimumWidth(width)

    def _usual_bounds(self) -> set[str]:
        """The ids of the bounds that the figure has unless they are chosen here."""
        view = replace(self.settings, bounds=None).viewing(self._snapshot)
        if self.settings.format in TABLES:  # A table's columns are the textbook's main bounds.
            view = replace(view, tightest=False)
        chart = self.settings.chart_in(self._snapshot)
        in_any_round = chart.is_read_at_cursor(view)
        drawn = drawn_bounds(self._snapshot.scenario, view, in_any_round=in_any_round)
        return {evaluation.bound.id for evaluation in drawn}

    def _make_bound_ticks(self) -> ParameterForm:
        """A tick for each bound that applies or is drawn."""
        ticks = {}
        drawn = self._usual_bounds()
        for evaluation in offered_bounds(self._snapshot.scenario, self._snapshot.view):
            bound = evaluation.bound
            if evaluation.applies or bound.id in drawn:
                ticks[bound.id] = Flag(bound.title, bound.kind.meaning)
        return ParameterForm(ticks, self._on_bound_ticked)

    def choose(self, key: str, value: Any) -> None:
        """Change one of the settings. A bad value raises `BanditError`."""
        was_series = self.settings.spacing != "one"
        self.settings = self.settings.changed(key, value, self._snapshot, has_words=self._has_words)
        if self.settings.spacing != "one" and not was_series:  # Its rounds must now be chosen.
            self.fold.set_open(True)
        self._refresh()
        self.changed.emit()

    def follow(self, snapshot: Snapshot) -> None:
        """Take a later snapshot of the same scene, whose experiment has gone further."""
        self._snapshot = snapshot
        self._show_fields()

    def commit(self) -> bool:
        """Try again any text that a field has refused. Return whether all of it is now taken."""
        for key, field in self.fields.items():
            was_refused = bool(field.message.text())
            if was_refused and not field.commit():
                if key in _FOLDED_FIELDS:
                    self.fold.set_open(True)
                return False
        return True

    def _on_bound_ticked(self, key: str, on: bool) -> None:
        ticked = {bound_id for bound_id, field in self.bounds.fields.items() if field.read()}
        self.choose("bounds", None if ticked == self._usual_bounds() else sorted(ticked))

    def _reset(self) -> None:
        usual = self.settings.usual(self._snapshot)
        values = {key: getattr(usual, key) for key in (*_FOLDED_FIELDS, "bounds")}
        settings = replace(self.settings, **values)
        self.settings = settings.suiting(self._snapshot, has_words=self._has_words)
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        for form in self._forms:
            form.display(self.settings)
        ticked = self._usual_bounds() if self.settings.bounds is None else self.settings.bounds
        for bound_id, field in self.bounds.fields.items():
            field.display(bound_id in ticked)
        self._show_fields()

    def _show_fields(self) -> None:
        """Show only the fields that have an effect, and name the unusual ones that are folded."""
        matters = self._fields_that_matter()
        if not self._has_plot:
            matters = {key: matters[key] and key in _PAGE_FIELDS for key in matters}
        for key, field in self.fields.items():
            field.set_visible(matters[key])
        self._bounds_heading.setVisible(matters["bounds"])
        self.bounds.setVisible(matters["bounds"])
        # Its preview could show a round that the class has yet to play or to predict.
        self.problem_set_button.setVisible(self._has_plot and not self._snapshot.has_activity)
        unusual = self._unusual_choices(matters)
        self.unusual.say("\n".join(unusual))
        self.reset_button.setVisible(bool(unusual))

    def _unusual_choices(self, matters: dict[str, bool]) -> list[str]:
        """A few words for each folded choice that matters and is not the usual one."""
        usual = self.settings.usual(self._snapshot)
        phrases = []
        for key in _FOLDED_FIELDS:
            value = getattr(self.settings, key)
            if matters[key] and key not in _RANGE_FIELDS and value != getattr(usual, key):
                phrases.append(_phrase(self.fields[key].parameter, value))
        if self.settings.spacing != "one":
            phrases.insert(0, f"From round {self.settings.first:,} to {self.settings.last:,}")
        if matters["bounds"] and self.settings.bounds is not None:
            phrases.append("Bounds: as ticked here")
        return phrases

    def _fields_that_matter(self) -> dict[str, bool]:
        """Whether each field, and the list of bounds, has any effect with the present settings."""
        settings = self.settings
        is_game = bool(self._snapshot.game)
        is_picture = settings.format not in TABLES
        is_animation = settings.format in ANIMATIONS
        is_series = settings.spacing != "one"
        is_custom = settings.preset == CUSTOM
        chart = settings.chart_in(self._snapshot)
        has_chart = settings.view != "arms" and not settings.is_of_rounds
        draws_chart = is_picture and has_chart
        # The field offers the scales of the chart on screen, which another chart may not have.
        has_choice_of_scale = len(chart.scales) > 1 and chart.scale_group() == self._scale_group
        # Of the tables, only those of one run have a column for the ghost.
        can_hold_ghost = has_chart and (is_picture or chart.ends_at_cursor())
        return dict.fromkeys(self.fields, is_picture) | {
            "view": True,
            "format": True,
            "width": is_picture and is_custom,
            "height": is_picture and is_custom,
            "ghost": can_hold_ghost and self._chart_has_ghost(),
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
            "follow": is_series and draws_chart and chart.can_follow(),
            "dpi": is_picture and not (is_animation and is_custom),
            "means": settings.view not in CHARTS and not is_game,
            "transparent": is_picture and not is_animation,
            "metadata": settings.format in REOPENABLE and not why_impossible(self._snapshot),
            "bounds": has_chart and chart.has_bounds and not is_game,
        }

    def _chart_has_ghost(self) -> bool:
        if self._snapshot.ghost is None:
            return False
        return bool(chart_of(self._snapshot.laid_out(self.settings.view)).ghosts)


def _phrase(parameter: Parameter, value: Any) -> str:
    """A choice in a few words, such as "Legend: off"."""
    if isinstance(parameter, Flag):
        text = "on" if value else "off"
    elif isinstance(parameter, Choice):
        text = parameter.options[value]
    else:
        text = as_typed(value)
    return f"{parameter.label}: {text}"


def _narrowed(choice: Parameter, keys: Iterable[str]) -> Choice:
    """A choice with only these of its options."""
    assert isinstance(choice, Choice)
    return replace(choice, options={key: choice.options[key] for key in keys})


def _column(*parts: QWidget) -> QWidget:
    widget = QWidget()
    column = QVBoxLayout(widget)
    column.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        column.addWidget(part)
    return widget
