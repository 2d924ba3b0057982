"""The editor of f(t): a box that shows it typeset, takes any formula, and lists the usual ones."""

import re
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.expression_latex import time_formula_latex
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.policy_base.exploration import DEFAULT_F, Expression
from bandit_explorer.render import typeset
from bandit_explorer.widgets.controls import MUTED, Dropdown, PaletteRole
from bandit_explorer.widgets.editors.fields import Apply, NumberField, TextField
from bandit_explorer.widgets.formula_label import draw_formula, fitting_size
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field


class _Preset(NamedTuple):
    latex: str
    remark: str


_PRESETS = {
    DEFAULT_F: _Preset(time_formula_latex(DEFAULT_F), "the usual"),
    "t": _Preset("t", "explores less"),
    "t*log(t)^alpha": _Preset(r"t \ln^{\alpha}(t)", "you choose α"),
    "t^2": _Preset("t^{2}", "explores more"),
}
_ALPHA = Number("α", "The power of the logarithm in f(t).", 0, 100, step=0.25)
_WITH_ALPHA = re.compile(r"t\*log\(t\)\^(\d+\.?\d*)")

# These are multiples of the size of the box's type.
_FORMULA_SIZE = 1.2
_SMALLEST_FORMULA = 0.85  # A formula that would be smaller is shown as it was typed.
_MARGIN = 0.4
_PRESET_WIDTH = 16
_PRESET_HEIGHT = 2.2


@guarded
class _FormulaLine(QLineEdit):
    """A line whose formula is typeset, except while it has the keyboard."""

    def typeset_formula(self) -> typeset.TypesetFormula | None:
        """The formula that is painted in place of the text, if there is one."""
        if self.hasFocus() or not typeset.is_loaded():
            return None
        try:
            formula = typeset.written(time_formula_latex(self.text()), inline=True)
        except BanditError:
            return None
        em = self.fontInfo().pixelSize()
        if formula is None or fitting_size(formula, self._room(), em) < _SMALLEST_FORMULA * em:
            return None
        return formula

    def _room(self) -> QRectF:
        margin = _MARGIN * self.fontInfo().pixelSize()
        return QRectF(self.rect()).adjusted(margin, 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        formula = self.typeset_formula()
        if formula is None:
            super().paintEvent(event)
            return
        size = _FORMULA_SIZE * self.fontInfo().pixelSize()
        with QPainter(self) as qpainter:
            colour = self.palette().color(PaletteRole.Text)
            draw_formula(qpainter, formula, self._room(), size, colour)


@guarded
class _PresetDelegate(QStyledItemDelegate):
    """Paints a usual f(t) typeset, with a remark at its right."""

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return QSize(0, round(_PRESET_HEIGHT * option.widget.fontInfo().pixelSize()))

    def paint(
        self,
        qpainter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        preset = _PRESETS[index.data()]
        palette = QApplication.palette()
        em = option.widget.fontInfo().pixelSize()
        room = QRectF(option.rect).adjusted(_MARGIN * em, 0, -_MARGIN * em, 0)
        formula_role, remark_role = PaletteRole.Text, MUTED
        if option.state & QStyle.StateFlag.State_Selected:
            qpainter.fillRect(option.rect, palette.highlight())
            formula_role = remark_role = PaletteRole.HighlightedText
        qpainter.save()
        qpainter.setPen(palette.color(remark_role))
        alignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        qpainter.drawText(room, alignment, preset.remark)
        formula = typeset.TypesetFormula(preset.latex, inline=True)
        draw_formula(qpainter, formula, room, _FORMULA_SIZE * em, palette.color(formula_role))
        qpainter.restore()


@guarded
class _FormulaBox(Dropdown):
    """An editable dropdown whose list is wide enough for the remarks."""

    def __init__(self) -> None:
        super().__init__()
        self.line = _FormulaLine()
        self.setLineEdit(self.line)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setInsertPolicy(self.InsertPolicy.NoInsert)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.addItems(list(_PRESETS))

    def showPopup(self) -> None:
        self.setItemDelegate(_PresetDelegate(self))
        self.view().setMinimumWidth(_PRESET_WIDTH * self.fontInfo().pixelSize())
        super().showPopup()


class ExpressionField(TextField):
    """The field for f(t), typed or from presets. While it is t*log(t)^α, α has its own editor."""

    is_typed_over = True

    def __init__(self, parameter: Expression, apply: Apply) -> None:
        self.box = _FormulaBox()
        super().__init__(parameter, apply, self.box, self.box.line)
        self.box.setToolTip(f"{parameter.help}\nClick it to type, or the arrow for the usual ones.")
        self.alpha = NumberField(_ALPHA, lambda alpha: apply(f"t*log(t)^{as_typed(alpha)}"))
        self.box.textActivated.connect(self._on_preset)

    def display(self, value: Any) -> None:
        super().display(value)
        match = _WITH_ALPHA.fullmatch(value)
        self.alpha.set_visible(match is not None)
        self.alpha.display(float(match[1]) if match else 1.0)

    def _on_preset(self, preset: str) -> None:
        self.line.setText(preset.replace("alpha", "1"))
        self._half_typed = True
        # Qt also reports a preset when the user leaves the box with that preset's text in it. The
        # focus has then gone to another control, and must stay there.
        focus = QApplication.focusWidget()
        is_in_box = focus is None or self.box.isAncestorOf(focus) or focus is self.box.view()
        if self._finish() and is_in_box:
            leave_field(self.box)
