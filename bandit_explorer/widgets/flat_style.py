"""The style of the app's controls: Fusion's behaviour, with the shapes of `flat_shapes`.

It is a style and not a style sheet, because a sheet needs image files for ticks and arrows, does
not grow with the type, and must be applied anew to every widget when the theme changes.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QProxyStyle,
    QStyle,
    QStyleOptionButton,
    QStyleOptionMenuItem,
    QStyleOptionToolButton,
    QWidget,
)

from bandit_explorer.widgets import flat_shapes as shapes
from bandit_explorer.widgets.flat_shapes import Look
from bandit_explorer.widgets.guard import guarded

_Primitive = QStyle.PrimitiveElement
_Control = QStyle.ControlElement
_Complex = QStyle.ComplexControl
_Contents = QStyle.ContentsType
_Part = QStyle.SubControl
_State = QStyle.StateFlag
_Role = QPalette.ColorRole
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
    _Control.CE_ProgressBarGroove: shapes.progress_groove,
    _Control.CE_Splitter: shapes.divider,
    _Control.CE_TabBarTabShape: shapes.tab,
    _Control.CE_ToolBar: shapes.bar,
}
_INKS = {
    Look.PRIMARY: _Role.HighlightedText,
    Look.LINK: _Role.Link,
    Look.QUIET: _Role.PlaceholderText,
}
# These lengths are multiples of the height of a line of text.
_LEAST_HEIGHT_LINES = {
    _Contents.CT_ComboBox: 1.6,
    _Contents.CT_LineEdit: 1.6,
    _Contents.CT_SpinBox: 1.6,
    _Contents.CT_PushButton: 1.75,
    _Contents.CT_MenuBarItem: 2.1,
    _Contents.CT_MenuItem: 1.6,
}
_BOXED_BUTTON_HEIGHT_LINES = 1.75
_BOXED_BUTTON_PADDING_LINES = 0.7
_ICON_GAP_LINES = 0.25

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
            _paint(self._label_tool_button, qpainter, option, widget)
        elif element == _Control.CE_PushButtonLabel:
            label = QStyleOptionButton(option)
            label.palette = _inked(option, _look(option, widget))
            super().drawControl(element, label, qpainter, widget)
        elif element == _Control.CE_MenuBarItem:
            _paint(self._menu_title, qpainter, option, widget)
        elif element == _Control.CE_MenuItem and option.state & _State.State_Selected:
            unselected = QStyleOptionMenuItem(option)
            unselected.state &= ~_State.State_Selected
            super().drawControl(element, unselected, qpainter, widget)
            _paint(shapes.chosen_row, qpainter, option)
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
        else:
            super().drawComplexControl(control, option, qpainter, widget)

    def sizeFromContents(
        self, contents: Any, option: Any, size: QSize, widget: Any = None
    ) -> QSize:
        size = super().sizeFromContents(contents, option, size, widget)
        line = option.fontMetrics.height()
        least_height = _LEAST_HEIGHT_LINES.get(contents, 0) * line
        if contents == _Contents.CT_MenuItem and not option.text:  # It is a dividing line.
            return size
        is_tool_button = contents == _Contents.CT_ToolButton
        if is_tool_button and _look(option, widget) in (Look.PRIMARY, Look.OUTLINED):
            least_height = _BOXED_BUTTON_HEIGHT_LINES * line
            size.setWidth(size.width() + round(_BOXED_BUTTON_PADDING_LINES * line))
        size.setHeight(max(size.height(), round(least_height)))
        return size

    def _text_flags(self, option: Any, widget: QWidget | None) -> int:
        """The flags that centre a label, and underline its key if this system does so."""
        is_underlined = self.styleHint(QStyle.StyleHint.SH_UnderlineShortcut, option, widget)
        mnemonic = Qt.TextFlag.TextShowMnemonic if is_underlined else Qt.TextFlag.TextHideMnemonic
        return Qt.AlignmentFlag.AlignCenter.value | mnemonic.value

    def _menu_title(self, qpainter: QPainter, option: Any, widget: QWidget | None) -> None:
        """Paint a title in the menu bar. Its key is underlined once the keyboard is in the bar."""
        shapes.bar(qpainter, option)
        if option.state & _State.State_Selected:
            shapes.chosen_row(qpainter, option)
        flags = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextHideMnemonic.value
        if option.state & _State.State_HasFocus:
            flags = self._text_flags(option, widget)
        qpainter.setPen(option.palette.color(_Role.WindowText))
        qpainter.drawText(option.rect, flags, option.text)

    def _label_tool_button(self, qpainter: QPainter, option: Any, widget: QWidget | None) -> None:
        """Draw a tool button's icon and words, centred together, in the ink of its look."""
        ink = _inked(option, _look(option, widget)).color(_Role.ButtonText)
        words = QRect(option.rect)
        beside = option.toolButtonStyle == Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        if beside and not option.icon.isNull():
            metrics = option.fontMetrics
            text_width = metrics.size(Qt.TextFlag.TextShowMnemonic, option.text).width()
            lead = option.iconSize.width() + round(_ICON_GAP_LINES * metrics.height())
            left = words.x() + max((words.width() - lead - text_width) // 2, 0)
            top = words.y() + (words.height() - option.iconSize.height()) // 2
            pixmap = option.icon.pixmap(option.iconSize, qpainter.device().devicePixelRatio())
            with QPainter(pixmap) as tinter:
                tinter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                tinter.fillRect(pixmap.rect(), ink)
            qpainter.drawPixmap(left, top, pixmap)
            words = QRect(left + lead, words.y(), text_width, words.height())
        qpainter.setFont(option.font)
        qpainter.setPen(ink)
        qpainter.drawText(words, self._text_flags(option, widget), option.text)


def _has_words(option: QStyleOptionToolButton) -> bool:
    styles = Qt.ToolButtonStyle
    return option.toolButtonStyle in (styles.ToolButtonTextOnly, styles.ToolButtonTextBesideIcon)


def _inked(option: Any, look: Look) -> QPalette:
    """A button's palette, in which the colour of its text suits its look."""
    palette = QPalette(option.palette)
    if look in _INKS and option.state & _State.State_Enabled:
        palette.setColor(_Role.ButtonText, palette.color(_INKS[look]))
    return palette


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
