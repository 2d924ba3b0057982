"""The controls that say what a table's columns mean."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from bandit_explorer.app.dialogs.table_fields import ColumnTicks, CutsField, FeatureTicks
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.io.tables.importing import DECIMAL
from bandit_explorer.io.tables.label_guess import likely_label
from bandit_explorer.io.tables.layout import EACH_ROW, EMPTY, TableLayout, wide_columns
from bandit_explorer.io.tables.notices import listed
from bandit_explorer.io.tables.opening import Opened
from bandit_explorer.io.tables.rewards.guess import likely_win
from bandit_explorer.io.tables.rewards.units import repeated_unit
from bandit_explorer.io.tables.sources.delimited import CODE_PAGES, DELIMITERS, DelimitedText
from bandit_explorer.io.tables.sources.workbook import Sheet
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.head import Head
from bandit_explorer.widgets.controls import Dropdown

_LAYOUTS = (
    ("A row for each observation", "long"),
    ("A row for each arm: successes out of trials", "counts"),
    ("A row for each arm: successes and failures", "outcomes"),
    ("A column for each arm", "wide"),
    ("A column for each arm, replayed row by row", "replay"),
    ("A row for each case: a label and its features", "labelled"),
)
_WIDE_KINDS = ("wide", "replay")
_LABELS = {
    "sheet": "&Sheet",
    "layout": "&Layout",
    "label": "La&bel",
    "arm": "&Arm",
    "reward": "&Reward",
    "out_of": "&Out of",
    "failures": "&Failures",
    "weight": "&Weight",
    "win": "A w&in is",
    "unit": "&Unit",
    "empty": "Em&pty reward",
    "top": "&Keep",
    "header": "&Header",
    "delimiter": "Delimi&ter",
    "decimal": "&Decimal mark",
    "encoding": "&Encoding",
}
_ARMS_TO_KEEP = (MAX_ARMS, 100, 50, 20, 10, 5, 2)
_REVEALED_ON_DOUBT = ("top", "decimal", "encoding", "unit", "empty")
_MOST_HEADER_ROWS = 20
_MOST_WORDS_A_COLUMN = 20
_SAMPLE_VALUES = 3
# These lengths are in characters.
_DROPDOWN_LENGTH = 30
_LONGEST_HEADER = 80
_LONGEST_COLUMN_NAME = 40
_LONGEST_SAMPLE = 12


class TableForm(QWidget):
    """A dropdown for each choice, in `boxes`. Only those that matter for this table are shown.

    Where a dropdown lists columns, an item's value is the column's number, from 1. For a table with
    a column for each arm, the list `columns` has a tick for each. A labelled table has `features`,
    and `cuts` if its label is a number.
    """

    chosen = Signal(str)  # It gives the key, among `controls`, of what the user changed.

    def __init__(self) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self.boxes = {key: Dropdown() for key in _LABELS}
        self.columns = ColumnTicks("Arms")
        self.columns.itemChanged.connect(lambda: self.chosen.emit("columns"))
        self.features = FeatureTicks()
        self.features.changed.connect(lambda: self.chosen.emit("features"))
        self.cuts = CutsField()
        self.cuts.changed.connect(lambda: self.chosen.emit("cuts"))
        others = {"columns": self.columns, "features": self.features, "cuts": self.cuts}
        self.controls: dict[str, QWidget] = {**self.boxes, **others}
        for key, box in self.boxes.items():
            if key == "arm":
                self._form.addRow("&Cut at", self.cuts)
                self._form.addRow("Feat&ures", self.features)
            if key == "win":
                self._form.addRow("Ar&ms", self.columns)
            box.setAccessibleName(_LABELS[key].replace("&", ""))
            box.setMinimumContentsLength(_DROPDOWN_LENGTH)
            box.activated.connect(lambda _, key=key: self.chosen.emit(key))
            self._form.addRow(_LABELS[key], box)
            self._form.setRowVisible(box, key == "layout")
        for control in others.values():
            self._form.setRowVisible(control, False)
        # This holds the item for all sheets together, once the workbook is known to have one.
        self._all_sheets: list[tuple[str, str]] = []
        self._unit_was_asked = False
        self._offer_fixed_choices()

    def _offer_fixed_choices(self) -> None:
        tops = [(f"The {count} most observed arms", count) for count in _ARMS_TO_KEEP]
        self.boxes["top"].offer(tops, None)
        marks = [(text, key) for key, text in DECIMAL.options.items()]
        self.boxes["decimal"].offer([("As the numbers show", ""), *marks], "")
        self.boxes["unit"].setPlaceholderText("Choose what counts as one observation")
        self.boxes["empty"].offer([(text, key) for key, text in EMPTY.items()], None)

    def reveal(self, key: str) -> None:
        """Show the control that can answer an error about the field `key`, if there is one."""
        if key == "unit":
            self._unit_was_asked = True
        if key in _REVEALED_ON_DOUBT:
            self._form.setRowVisible(self.boxes[key], True)

    def offer_table(self, opened: Opened, layout: TableLayout) -> None:
        """Offer a table's columns, and choose those of a layout."""
        self._offer_sheets(opened)
        self._offer_text_settings(opened)
        self._offer_headers(opened.parts[0])
        self._offer_columns(opened.head, layout)

    def _offer_sheets(self, opened: Opened) -> None:
        titles = [part.source.title for part in opened.parts if isinstance(part.source, Sheet)]
        if len(titles) > 1:
            self._all_sheets = [(f"Together: {listed(titles)}", "")]
        sheets = [*self._all_sheets, *((title, title) for title in opened.sheets)]
        self.boxes["sheet"].offer(sheets, titles[0] if len(titles) == 1 else "")
        self._form.setRowVisible(self.boxes["sheet"], len(opened.sheets) > 1)

    def _offer_text_settings(self, opened: Opened) -> None:
        """Offer the encoding and the delimiter, unless a part of the table is a workbook."""
        texts = [part.source for part in opened.parts if isinstance(part.source, DelimitedText)]
        if len(texts) < len(opened.parts):
            return
        # The encoding is in doubt only for a file that is not Unicode, so the first such is shown.
        encoded = next((text for text in texts if not text.is_unicode), texts[0])
        pages = {"utf-8-sig": "Unicode (UTF-8)", **CODE_PAGES}
        pages.setdefault(encoded.encoding, encoded.encoding)
        self.boxes["encoding"].offer([(text, key) for key, text in pages.items()], encoded.encoding)
        if not encoded.is_unicode:
            self.reveal("encoding")
        delimiters = [(name.capitalize(), sign) for name, sign in DELIMITERS.items()]
        self.boxes["delimiter"].offer(delimiters, texts[0].delimiter)
        if len(texts[0].possible_delimiters()) > 1 or len(opened.parts[0].columns) == 1:
            self._form.setRowVisible(self.boxes["delimiter"], True)

    def _offer_headers(self, head: Head) -> None:
        candidates = head.rows[: max(_MOST_HEADER_ROWS, head.header)]
        headers = [
            (f"Row {number}: {', '.join(row)}"[:_LONGEST_HEADER], number)
            for number, row in enumerate(candidates, 1)
            if row
        ]
        self.boxes["header"].offer([*headers, ("None", 0)], head.header)

    def _offer_columns(self, head: Head, layout: TableLayout) -> None:
        boxes = self.boxes
        boxes["layout"].offer(_LAYOUTS, _kind_of(layout))
        items = [(_described(column), column.position + 1) for column in head.columns]
        numbers = {role: column.position + 1 for role, column in layout.columns_in(head).items()}
        for role in ("arm", "reward", "out_of", "failures"):
            boxes[role].offer(items, numbers.get(role))
        boxes["weight"].offer([("None: each row counts once", 0), *items], numbers.get("weight", 0))
        boxes["unit"].offer([("Each row", EACH_ROW), *items], numbers.get("unit", layout.unit))
        self.columns.offer(items, [column.position + 1 for column in wide_columns(head, layout)])
        label = likely_label(head) if layout.label is None else head.column(layout.label)
        boxes["label"].offer(items, label.position + 1 if label else None)
        self.offer_features(head, layout.features)
        boxes["win"].clear()
        self.show_needed_rows(head, layout.win)

    def offer_features(self, head: Head, chosen: Sequence[str | int]) -> None:
        """List each column but the label as a feature. If none is `chosen`, the reader chooses."""
        items = [(_described(column), column.position + 1) for column in head.columns]
        others = [(text, number) for text, number in items if number != self._value("label")]
        self.features.list.offer(others, [head.column(word).position + 1 for word in chosen])
        self.features.are_chosen = bool(chosen)

    def follow_label(self, head: Head) -> None:
        """Suit the other controls to a new label. The user's ticks stay, and the cuts go."""
        self.cuts.clear()
        self.offer_features(head, self.features.list.ticked() if self.features.are_chosen else ())

    def show_needed_rows(self, head: Head, win: str | None = None) -> None:
        """Show the rows that the chosen layout needs.

        Args:
            head: The table's first rows and its columns.
            win: The word that is to count as a win. By default the chosen one stays, if it can.
        """
        kind = self.kind
        words = self._reward_words(head)
        if not win:
            win = self._value("win")
        if win not in words:
            win = likely_win(words)
        self.boxes["win"].offer([(word, word) for word in words], win)
        is_unweighted = kind == "long" and not self._value("weight")
        has_arm_column = kind not in (*_WIDE_KINDS, "labelled")
        needed_rows = {
            "label": kind == "labelled",
            "cuts": kind == "labelled" and self._has_numeric_label(head),
            "features": kind == "labelled",
            "arm": has_arm_column,
            "reward": has_arm_column,
            "columns": kind in _WIDE_KINDS,
            "out_of": kind == "counts",
            "failures": kind == "outcomes",
            "weight": kind == "long" and len(head.columns) > 2,
            "win": bool(words),
            "unit": is_unweighted and (self._unit_was_asked or self._has_people(head)),
            "header": True,
        }
        for key, is_needed in needed_rows.items():
            self._form.setRowVisible(self.controls[key], is_needed)
        reward_label = "Su&ccesses" if kind in ("counts", "outcomes") else _LABELS["reward"]
        self._form.labelForField(self.boxes["reward"]).setProperty("text", reward_label)

    def _reward_words(self, head: Head) -> list[str]:
        """The different words in the chosen columns of rewards. Columns of numbers give none."""
        kind = self.kind
        if kind in _WIDE_KINDS:
            columns = [head.column(number) for number in self.columns.ticked()]
        elif kind == "long" and self._value("reward"):
            columns = [head.column(self._value("reward"))]
        else:
            return []
        if any(column.is_numeric for column in columns):
            return []
        words = [word for column in columns for word in column.distinct[:_MOST_WORDS_A_COLUMN]]
        return list(dict.fromkeys(words))

    def _has_numeric_label(self, head: Head) -> bool:
        """Whether the chosen label holds numbers other than 0 and 1, which might be cut."""
        if not self._value("label"):
            return False
        label = head.column(self._value("label"))
        return not label.filled or (label.is_numeric and not label.is_binary)

    def _has_people(self, head: Head) -> bool:
        """Whether a column seems to name people, such as visitors, who have several rows each."""
        arm, reward = self._value("arm"), self._value("reward")
        if not arm or not reward:
            return False
        return bool(repeated_unit(head, head.column(arm), head.column(reward)))

    def chosen_layout(self) -> TableLayout | None:
        """The layout that the controls describe; None until all that it needs is chosen.

        It raises `BanditError` if a labelled table's controls lack something.
        """
        kind = self.kind
        win = self._value("win")
        if kind == "labelled":
            if not self._value("label"):
                raise BanditError("choose the column that says which arm is right for each row")
            features = self.features.chosen()
            return TableLayout(label=self._value("label"), features=features, cuts=self.cuts.cuts())
        if kind in _WIDE_KINDS:
            layout = TableLayout(wide=True, win=win, columns=self.columns.ticked())
            if kind == "replay":
                layout = replace(layout, replay=True, empty=self._value("empty"))
            return layout if layout.columns else None
        arm, reward = self._value("arm"), self._value("reward")
        if not arm or not reward:
            return None
        layout = TableLayout(arm, reward, empty=self._value("empty"))
        if kind == "counts":
            out_of = self._value("out_of")
            return replace(layout, out_of=out_of) if out_of else None
        if kind == "outcomes":
            failures = self._value("failures")
            return replace(layout, failures=failures) if failures else None
        if weight := self._value("weight"):
            return replace(layout, weight=weight, win=win)
        return replace(layout, win=win, unit=self._value("unit"))

    @property
    def kind(self) -> str:
        """The value that is chosen in the dropdown of layouts."""
        return str(self._value("layout"))

    def _value(self, key: str) -> Any:
        """The value that is chosen in a dropdown, or None."""
        return self.boxes[key].currentData()


def _kind_of(layout: TableLayout) -> str:
    """A layout's value in the dropdown of layouts."""
    if layout.label is not None:
        return "labelled"
    if layout.wide:
        return "replay" if layout.replay else "wide"
    if layout.failures:
        return "outcomes"
    return "counts" if layout.out_of else "long"


def _described(column: TableColumn) -> str:
    """A column's name with its first values, by which the user can tell what it holds."""
    samples = [
        cell if len(cell) <= _LONGEST_SAMPLE else f"{cell[:_LONGEST_SAMPLE]}…"
        for cell in column.distinct[:_SAMPLE_VALUES]
    ]
    contents = " · ".join(samples) or "starts empty"
    if len(column.distinct) > len(samples):
        contents += " …"
    return f"{column.name[:_LONGEST_COLUMN_NAME]}  ({contents})"
