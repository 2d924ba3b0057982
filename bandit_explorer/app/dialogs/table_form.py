"""The controls that say what a table's columns mean."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QWidget

from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.io.tables.column import Column
from bandit_explorer.io.tables.delimited import CODE_PAGES, DELIMITERS, DelimitedText
from bandit_explorer.io.tables.guess import likely_win
from bandit_explorer.io.tables.head import Head
from bandit_explorer.io.tables.importing import DECIMAL
from bandit_explorer.io.tables.layout import EACH_ROW, EMPTY, Layout, wide_columns
from bandit_explorer.io.tables.notices import listed
from bandit_explorer.io.tables.opening import Opened
from bandit_explorer.io.tables.units import repeated_unit
from bandit_explorer.io.tables.workbook import Sheet
from bandit_explorer.widgets.controls import Dropdown

_LAYOUTS = (
    ("A row for each observation", "long"),
    ("A row for each arm: successes out of trials", "counts"),
    ("A row for each arm: successes and failures", "outcomes"),
    ("A column for each arm", "wide"),
)
_LABELS = {
    "sheet": "&Sheet",
    "layout": "&Layout",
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
_TOPS = (MAX_ARMS, 100, 50, 20, 10, 5, 2)
_HEADER_ROWS, _MOST_WORDS = 20, 20


class TableForm(QWidget):
    """Shows only the choices that matter for this table. A column's value is its number."""

    chosen = Signal(str)  # the key of what the user has changed

    def __init__(self) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self.boxes = {key: Dropdown() for key in _LABELS}
        self.columns = QListWidget()
        self.columns.setAccessibleName("Arms")
        self.columns.setFixedHeight(7 * self.fontMetrics().height())
        self.columns.itemChanged.connect(lambda: self.chosen.emit("columns"))
        for key, box in self.boxes.items():
            if key == "win":
                self._form.addRow("Ar&ms", self.columns)
            box.setAccessibleName(_LABELS[key].replace("&", ""))
            box.setMinimumContentsLength(30)
            box.activated.connect(lambda _, key=key: self.chosen.emit(key))
            self._form.addRow(_LABELS[key], box)
            self._form.setRowVisible(box, key == "layout")
        self._form.setRowVisible(self.columns, False)
        self.boxes["top"].offer([(f"The {n} most observed arms", n) for n in _TOPS], None)
        marks = [(text, key) for key, text in DECIMAL.options.items()]
        self.boxes["decimal"].offer([("As the numbers show", ""), *marks], "")
        self.boxes["unit"].setPlaceholderText("Choose what counts as one observation")
        self.boxes["empty"].offer([(text, key) for key, text in EMPTY.items()], None)
        self._all_sheets: list[tuple[str, str]] = []  # the choice of those that go together, if any
        self._unit_was_asked = False

    def reveal(self, key: str) -> None:
        """Show the control that can answer a question."""
        if key == "unit":
            self._unit_was_asked = True
        if key in ("top", "decimal", "encoding", "unit", "empty"):
            self._form.setRowVisible(self.boxes[key], True)

    def present(self, opened: Opened, layout: Layout) -> None:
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
        texts = [part.source for part in opened.parts if isinstance(part.source, DelimitedText)]
        if len(texts) < len(opened.parts):
            return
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
        rows = enumerate(head.rows[: max(_HEADER_ROWS, head.header)], 1)
        headers = [(f"Row {n}: {', '.join(row)}"[:80], n) for n, row in rows if row]
        self.boxes["header"].offer([*headers, ("None", 0)], head.header)

    def _offer_columns(self, head: Head, layout: Layout) -> None:
        boxes = self.boxes
        boxes["layout"].offer(_LAYOUTS, _kind_of(layout))
        columns = [(_described(column), column.position + 1) for column in head.columns]
        numbers = {role: c.position + 1 for role, c in layout.columns_in(head).items()}
        for role in ("arm", "reward", "out_of", "failures"):
            boxes[role].offer(columns, numbers.get(role))
        boxes["weight"].offer(
            [("None: each row counts once", 0), *columns], numbers.get("weight", 0)
        )
        boxes["unit"].offer([("Each row", EACH_ROW), *columns], numbers.get("unit", layout.unit))
        arms = {column.position for column in wide_columns(head, layout)}
        self.columns.blockSignals(True)
        self.columns.clear()
        for position, (text, _) in enumerate(columns):
            item = QListWidgetItem(text, self.columns)
            item.setCheckState(
                Qt.CheckState.Checked if position in arms else Qt.CheckState.Unchecked
            )
        self.columns.blockSignals(False)
        boxes["win"].clear()
        self.follow(head, layout.win)

    def follow(self, head: Head, win: str | None = None) -> None:
        """Show the rows that the chosen layout needs."""
        boxes, kind = self.boxes, self.boxes["layout"].currentData()
        rewards = {"wide": self._ticked(), "long": [boxes["reward"].currentData()]}.get(kind, [])
        chosen = [head.column(number) for number in rewards if number]
        in_words = [word for c in chosen if not c.is_numeric for word in c.distinct[:_MOST_WORDS]]
        words = list(dict.fromkeys(in_words)) if not any(c.is_numeric for c in chosen) else []
        win = win or boxes["win"].currentData()
        boxes["win"].offer([(w, w) for w in words], win if win in words else likely_win(words))
        is_unweighted = kind == "long" and not boxes["weight"].currentData()
        for key, is_needed in {
            "arm": kind != "wide",
            "reward": kind != "wide",
            "out_of": kind == "counts",
            "failures": kind == "outcomes",
            "weight": kind == "long" and len(head.columns) > 2,
            "win": bool(words),
            "unit": is_unweighted and (self._unit_was_asked or self._has_people(head)),
            "header": True,
        }.items():
            self._form.setRowVisible(boxes[key], is_needed)
        self._form.setRowVisible(self.columns, kind == "wide")
        label = self._form.labelForField(boxes["reward"])
        label.setProperty(
            "text", "Su&ccesses" if kind in ("counts", "outcomes") else _LABELS["reward"]
        )

    def _has_people(self, head: Head) -> bool:
        arm, reward = self.boxes["arm"].currentData(), self.boxes["reward"].currentData()
        return bool(arm and reward and repeated_unit(head, head.column(arm), head.column(reward)))

    def chosen_layout(self) -> Layout | None:
        """The layout, once all that it needs is chosen."""
        kind, arm, reward, out_of, weight, win = (
            self.boxes[key].currentData()
            for key in ("layout", "arm", "reward", "out_of", "weight", "win")
        )
        if kind == "wide":
            return (
                Layout(wide=True, win=win, columns=ticked) if (ticked := self._ticked()) else None
            )
        if not (arm and reward):
            return None
        layout = Layout(arm, reward, empty=self.boxes["empty"].currentData())
        if kind == "counts":
            return replace(layout, out_of=out_of) if out_of else None
        if kind == "outcomes":
            failures = self.boxes["failures"].currentData()
            return replace(layout, failures=failures) if failures else None
        if weight:
            return replace(layout, weight=weight, win=win)
        return replace(layout, win=win, unit=self.boxes["unit"].currentData())

    def _ticked(self) -> tuple[int, ...]:
        states = (self.columns.item(at).checkState() for at in range(self.columns.count()))
        return tuple(n for n, state in enumerate(states, 1) if state == Qt.CheckState.Checked)


def _kind_of(layout: Layout) -> str:
    if layout.wide:
        return "wide"
    if layout.failures:
        return "outcomes"
    return "counts" if layout.out_of else "long"


def _described(column: Column) -> str:
    """A column's name with its first values, by which the user can tell what it holds."""
    values = [cell if len(cell) <= 12 else f"{cell[:12]}…" for cell in column.distinct[:3]]
    more = " …" if len(column.distinct) > len(values) else ""
    return f"{column.name[:40]}  ({' · '.join(values) or 'empty'}{more})"
