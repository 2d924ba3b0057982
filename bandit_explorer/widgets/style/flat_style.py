"""The style of the app's controls: Fusion's behaviour, with the shapes of `flat_shapes`.

It is a style and not a style sheet, because a sheet needs image files for ticks and arrows, does
not grow with the type, and must be applied anew to every widget when the theme changes.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QMenu,
    QProxyStyle,
    QStyle,
    QStyleOptionButton,
    QStyleOptionToolButton,
    QWidget,
)

from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.style import flat_labels as labels
from bandit_explorer.widgets.style import flat_shapes as shapes
from bandit_explorer.widgets.style.flat_shapes import Look

_Primitive = QStyle.PrimitiveElement
_Control = QStyle.ControlElement
_Complex = QStyle.ComplexControl
_Contents = QStyle.ContentsType
_Part = QStyle.SubControl
_Shape = Callable[[QPainter, Any], None]

LOOK_PROPERTY = "look"  # A tool button's property of this name holds the value of its `Look`.

_PRIMITIVES: dict[QStyle.PrimitiveElement, _Shape] = {
    _Primitive.PE_Frame: shapes.frame,
    _Primitive.PE_FrameMenu: shapes.nothing,
    _Primitive.PE_FrameTabBarBase: shapes.nothing,
    _Primitive.PE_IndicatorCheckBox: shapes.check_box,
    _Primitive.PE_IndicatorDockWidgetResizeHandle: shapes.divider,
    _Primitive.PE_IndicatorRadioButton: shapes.radio_button,
    _Primitive.PE_PanelMenu: shapes.menu,
}
_CONTROLS: dict[QStyle.ControlElement, _Shape] = {
    _Control.CE_MenuBarEmptyArea: shapes.bar,
    _Control.CE_MenuBarItem: labels.menu_title,
    _Control.CE_MenuEmptyArea: shapes.nothing,
    _Control.CE_ProgressBarGroove: shapes.progress_groove,
    _Control.CE_Splitter: shapes.divider,
    _Control.CE_TabBarTabShape: shapes.tab,
    _Control.CE_ToolBar: shapes.bar,
}
# These lengths are multiples of the height of a line of text.
_LEAST_HEIGHT_LINES = {
    _Contents.CT_ComboBox: 1.6,
    _Contents.CT_LineEdit: 1.6,
    _Contents.CT_SpinBox: 1.6,
    _Contents.CT_PushButton: 1.75,
    _Contents.CT_MenuBarItem: 2.1,
    _Contents.CT_MenuItem: 1.65,
}
_BOXED_BUTTON_HEIGHT_LINES = 1.75
_BOXED_BUTTON_PADDING_LINES = 0.7
_MENU_TITLE_PADDING_LINES = 1.2
_MENU_PADDING_LINES = 1.5
# Any other kind of control keeps the size that Fusion gives it.
_ENLARGED_CONTENTS = {*_LEAST_HEIGHT_LINES, _Contents.CT_ToolButton}

_GROWING_METRICS = (
    QStyle.PixelMetric.PM_IndicatorWidth,
    QStyle.PixelMetric.PM_IndicatorHeight,
    QStyle.PixelMetric.PM_ExclusiveIndicatorWidth,
    QStyle.PixelMetric.PM_ExclusiveIndicatorHeight,
    QStyle.PixelMetric.PM_SliderLength,
    QStyle.PixelMetric.PM_SliderThickness,
    QStyle.PixelMetric.PM_SliderControlThickness,
)


def _paint(shape: Callable[..., None], qpainter: QPainter, *arguments: object) -> None:
    """Paint a shape with smooth edges, and leave the painter as it was."""
    qpainter.save()
    try:
        qpainter.setRenderHint(QPainter.RenderHint.Antialiasing)
        shape(qpainter, *arguments)
    finally:
        qpainter.restore()


def _look(option: Any, widget: QWidget | None) -> Look:
    """A button's look. A dialog's default button is the primary one."""
    if isinstance(option, QStyleOptionButton):
        is_default = option.features & QStyleOptionButton.ButtonFeature.DefaultButton
        return Look.PRIMARY if is_default else Look.OUTLINED
    name = widget.property(LOOK_PROPERTY) if widget else None
    return Look(name) if name else Look.BARE


@guarded
class FlatStyle(QProxyStyle):
    """Paints the controls flat and rounded, in the colours of the application's palette.

    It overrides nothing that Qt asks while a widget is being built, such as `pixelMetric`. PySide
    would then wrap the half-built widget a second time.
    """

    def __init__(self) -> None:
        super().__init__("Fusion")

    def drawPrimitive(
        self, element: Any, option: Any, qpainter: QPainter, widget: QWidget | None = None
    ) -> None:
        if element in _PRIMITIVES:
            _paint(_PRIMITIVES[element], qpainter, option)
        elif element in (_Primitive.PE_PanelButtonCommand, _Primitive.PE_PanelButtonTool):
            _paint(shapes.button, qpainter, option, _look(option, widget))
        elif element == _Primitive.PE_PanelLineEdit and option.lineWidth > 0:
            _paint(shapes.field, qpainter, option)
        else:
            super().drawPrimitive(element, option, qpainter, widget)

    def drawControl(
        self, element: Any, option: Any, qpainter: QPainter, widget: QWidget | None = None
    ) -> None:
        if element in _CONTROLS:
            _paint(_CONTROLS[element], qpainter, option)
        elif element == _Control.CE_ProgressBarContents and option.maximum > option.minimum:
            _paint(shapes.progress, qpainter, option)
        elif element == _Control.CE_ToolButtonLabel and _has_words(option):
            _paint(labels.tool_button, qpainter, option, _look(option, widget))
        elif element == _Control.CE_MenuItem:
            if not isinstance(widget, QMenu):  # A dropdown's list has no menu's panel behind it.
                qpainter.fillRect(option.rect, option.palette.base())
            _paint(labels.menu_item, qpainter, option)
        elif element == _Control.CE_PushButtonLabel:
            label = QStyleOptionButton(option)
            label.icon = QIcon()  # Some desktops would give Cancel a red cross.
            label.palette = labels.inked(option, _look(option, widget))
            super().drawControl(element, label, qpainter, widget)
        else:
            super().drawControl(element, option, qpainter, widget)

    def drawComplexControl(
        self, control: Any, option: Any, qpainter: QPainter, widget: Any = None
    ) -> None:
        def place(part: QStyle.SubControl) -> QRect:
            return self.subControlRect(control, option, part, widget)

        if control == _Complex.CC_ComboBox:
            _paint(shapes.field, qpainter, option)
            _paint(shapes.chevron, qpainter, option, place(_Part.SC_ComboBoxArrow))
        elif control == _Complex.CC_SpinBox:
            _paint(shapes.field, qpainter, option)
            if option.buttonSymbols != QAbstractSpinBox.ButtonSymbols.NoButtons:
                _paint(shapes.steppers, qpainter, option, place(_Part.SC_SpinBoxUp))
        elif control == _Complex.CC_Slider and option.orientation == Qt.Orientation.Horizontal:
            _paint(shapes.slider, qpainter, option, place(_Part.SC_SliderHandle))
        elif control == _Complex.CC_ScrollBar:
            _paint(shapes.scroll_bar, qpainter, option, place(_Part.SC_ScrollBarSlider))
        elif control == _Complex.CC_ToolButton and _has_words(option):
            plain = QStyleOptionToolButton(option)  # Fusion's arrow for a menu would hit the words.
            plain.features &= ~QStyleOptionToolButton.ToolButtonFeature.HasMenu
            super().drawComplexControl(control, plain, qpainter, widget)
        else:
            super().drawComplexControl(control, option, qpainter, widget)

    def sizeFromContents(
        self, contents: Any, option: Any, size: QSize, widget: Any = None
    ) -> QSize:
        size = super().sizeFromContents(contents, option, size, widget)
        if contents not in _ENLARGED_CONTENTS:
            return size
        line = option.fontMetrics.height()
        least_height = _LEAST_HEIGHT_LINES.get(contents, 0) * line
        if contents == _Contents.CT_MenuItem:
            if not option.text:  # It is a dividing line.
                return QSize(size.width(), line // 2)
            size.setWidth(size.width() + round(_MENU_PADDING_LINES * line))
        if contents == _Contents.CT_MenuBarItem:
            words = option.fontMetrics.size(Qt.TextFlag.TextShowMnemonic, option.text)
            size.setWidth(words.width() + round(_MENU_TITLE_PADDING_LINES * line))
        is_tool_button = contents == _Contents.CT_ToolButton
        if is_tool_button and _look(option, widget) in (Look.PRIMARY, Look.OUTLINED):
            least_height = _BOXED_BUTTON_HEIGHT_LINES * line
            size.setWidth(size.width() + round(_BOXED_BUTTON_PADDING_LINES * line))
        size.setHeight(max(size.height(), round(least_height)))
        return size


def _has_words(option: QStyleOptionToolButton) -> bool:
    styles = Qt.ToolButtonStyle
    return option.toolButtonStyle in (styles.ToolButtonTextOnly, styles.ToolButtonTextBesideIcon)


@guarded
class _GrowingStyle(FlatStyle):
    """The flat style, in which a tick's box or a slider's knob is as tall as a line of text."""

    def pixelMetric(self, metric: Any, option: Any = None, widget: QWidget | None = None) -> int:
        if metric in _GROWING_METRICS and widget:
            return widget.fontMetrics().height()
        return super().pixelMetric(metric, option, widget)


@cache
def _growing_style() -> QStyle:
    style = _GrowingStyle()
    style.setParent(QApplication.instance())
    return style


def grow_with_type(control: QWidget) -> None:
    """Make a check box's box, a radio button's ring or a slider's knob grow with its font."""
    control.setStyle(_growing_style())


@cache
def use_flat_style() -> None:
    """Give the application the flat style. Only the first call does anything."""
    QApplication.setStyle(FlatStyle())
