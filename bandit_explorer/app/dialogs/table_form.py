"""The controls that say what a table's columns mean."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QWidget

from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.io.tables.head import Column, Head
from bandit_explorer.io.tables.importing import DECIMAL
from bandit_explorer.io.tables.layout import Layout, likely_win, wide_columns
from bandit_explorer.io.tables.source import CODE_PAGES
from bandit_explorer.widgets.controls import Dropdown

_LAYOUTS = (
    ("A row for each observation", "long"),
    ("A row for each arm: successes out of trials", "counts"),
    ("A column for each arm", "wide"),
)
_LABELS = {
    "sheet": "&Sheet",
    "layout": "&Layout",
    "arm": "&Arm",
    "reward": "&Reward",
    "out_of": "&Out of",
    "weight": "&Weight",
    "win": "A w&in is",
    "top": "&Keep",
    "header": "&Header",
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
        self.boxes["decimal"].offer([(text, key) for key, text in DECIMAL.options.items()], None)

    def reveal(self, key: str) -> None:
        if key in ("top", "decimal", "encoding"):
            self._form.setRowVisible(self.boxes[key], True)

    def present(self, head: Head, layout: Layout) -> None:
        """Offer a table's columns, and choose those of a layout."""
        source, boxes = head.source, self.boxes
        boxes["sheet"].offer([(name, name) for name in source.sheets], source.sheet)
        pages = {"utf-8-sig": "Unicode (UTF-8)", **CODE_PAGES}
        boxes["encoding"].offer([(text, key) for key, text in pages.items()], source.encoding)
        if source.encoding in CODE_PAGES:
            self.reveal("encoding")
        rows = enumerate(head.rows[: max(_HEADER_ROWS, head.header)], 1)
        headers = [(f"Row {n}: {', '.join(row)}"[:80], n) for n, row in rows if row]
        boxes["header"].offer([*headers, ("None", 0)], head.header)
        boxes["layout"].offer(
            _LAYOUTS, "wide" if layout.wide else "counts" * bool(layout.out_of) or "long"
        )
        columns = [(_described(column), column.position + 1) for column in head.columns]
        for key in ("arm", "reward", "out_of", "weight"):
            word = getattr(layout, key)
            none = [("None: each row counts once", 0)] * (key == "weight")
            boxes[key].offer([*none, *columns], head.column(word).position + 1 if word else 0)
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
        for key, is_needed in {
            "sheet": len(head.source.sheets) > 1,
            "arm": kind != "wide",
            "reward": kind != "wide",
            "out_of": kind == "counts",
            "weight": kind == "long" and len(head.columns) > 2,
            "win": bool(words),
            "header": True,
        }.items():
            self._form.setRowVisible(boxes[key], is_needed)
        self._form.setRowVisible(self.columns, kind == "wide")
        label = self._form.labelForField(boxes["reward"])
        label.setProperty("text", "S&uccesses" if kind == "counts" else _LABELS["reward"])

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
        if kind == "counts":
            return Layout(arm, reward, out_of=out_of) if arm and reward and out_of else None
        return Layout(arm, reward, weight or None, win=win) if arm and reward else None

    def _ticked(self) -> tuple[int, ...]:
        states = (self.columns.item(at).checkState() for at in range(self.columns.count()))
        return tuple(n for n, state in enumerate(states, 1) if state == Qt.CheckState.Checked)


def _described(column: Column) -> str:
    """A column's name with its first values, by which the user can tell what it holds."""
    values = " · ".join(cell[:12] + "…" * (len(cell) > 12) for cell in column.distinct[:3])
    return f"{column.name[:40]}  ({values or 'empty'}{' …' * (len(column.distinct) > 3)})"
