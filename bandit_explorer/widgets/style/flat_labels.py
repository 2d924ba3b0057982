"""How the flat style draws words: on a tool button, in the menu bar, and in a menu."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QIcon, QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyleOption, QStyleOptionMenuItem, QStyleOptionToolButton

from bandit_explorer.widgets.style import flat_shapes as shapes
from bandit_explorer.widgets.style.flat_shapes import Look

_Role = QPalette.ColorRole
_State = QStyle.StateFlag
_Align = Qt.AlignmentFlag
_ItemType = QStyleOptionMenuItem.MenuItemType

_INKS = {
    Look.PRIMARY: _Role.HighlightedText,
    Look.LINK: _Role.Link,
    Look.QUIET: _Role.PlaceholderText,
}
# These lengths are multiples of the height of a line of text.
_ICON_GAP_LINES = 0.25
_MENU_MARGIN_LINES = 0.4


def inked(option: QStyleOption, look: Look) -> QPalette:
    """A button's palette, in which the colour of its text suits its look."""
    palette = QPalette(option.palette)
    if look in _INKS and option.state & _State.State_Enabled:
        palette.setColor(_Role.ButtonText, palette.color(_INKS[look]))
    return palette


def _flags(alignment: Qt.AlignmentFlag, *, underlined: bool = True) -> int:
    """The flags of `drawText` for one line, in which & marks a key that may be underlined."""
    mnemonic = Qt.TextFlag.TextShowMnemonic if underlined else Qt.TextFlag.TextHideMnemonic
    return (alignment | _Align.AlignVCenter).value | mnemonic.value


def tool_button(qpainter: QPainter, option: QStyleOptionToolButton, look: Look) -> None:
    """Draw a tool button's icon and words, centred together, in the ink of its look."""
    ink = inked(option, look).color(_Role.ButtonText)
    words = QRect(option.rect)
    metrics = option.fontMetrics
    text_width = metrics.size(Qt.TextFlag.TextShowMnemonic, option.text).width()
    is_beside = option.toolButtonStyle == Qt.ToolButtonStyle.ToolButtonTextBesideIcon
    lead = 0
    if is_beside and not option.icon.isNull():
        lead = option.iconSize.width() + round(_ICON_GAP_LINES * metrics.height())
    left = words.x() + max((words.width() - lead - text_width) // 2, 0)
    if lead:
        pixmap = option.icon.pixmap(option.iconSize, qpainter.device().devicePixelRatio())
        with QPainter(pixmap) as tinter:
            tinter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            tinter.fillRect(pixmap.rect(), ink)
        top = words.y() + (words.height() - option.iconSize.height()) // 2
        qpainter.drawPixmap(left, top, pixmap)
    words.setLeft(left + lead)
    qpainter.setFont(option.font)
    qpainter.setPen(ink)
    qpainter.drawText(words, _flags(_Align.AlignLeft), option.text)


def menu_title(qpainter: QPainter, option: QStyleOptionMenuItem) -> None:
    """Paint a title in the menu bar. Its key is underlined once the keyboard is in the bar."""
    shapes.bar(qpainter, option)
    if option.state & _State.State_Selected:
        shapes.chosen_row(qpainter, option)
    has_keyboard = bool(option.state & _State.State_HasFocus)
    flags = _flags(_Align.AlignHCenter, underlined=has_keyboard)
    qpainter.setPen(option.palette.color(_Role.WindowText))
    qpainter.drawText(option.rect, flags, option.text)


def menu_item(qpainter: QPainter, option: QStyleOptionMenuItem) -> None:
    """Paint a row of a menu or of a dropdown's list: its tick or icon, its words and its key."""
    line = option.fontMetrics.height()
    margin = round(_MENU_MARGIN_LINES * line)
    row = option.rect.adjusted(margin, 0, -margin, 0)
    is_separator = option.menuItemType == _ItemType.Separator
    if is_separator and not option.text:
        rule = QRect(row.x(), row.center().y(), row.width(), 1)
        qpainter.fillRect(rule, option.palette.color(_Role.Mid))
        return
    is_usable = bool(option.state & _State.State_Enabled) and not is_separator
    if is_usable and option.state & _State.State_Selected:
        shapes.chosen_row(qpainter, option)
    square = QRect(row.x(), row.y() + (row.height() - line) // 2, line, line)
    if not option.icon.isNull():
        option.icon.paint(qpainter, square, _Align.AlignCenter, QIcon.Mode.Normal)
    elif option.checked:
        shapes.tick(qpainter, option, square, _Role.Accent)
    row.setLeft(square.right() + margin)
    square.moveRight(row.right())
    if option.menuItemType == _ItemType.SubMenu:
        shapes.chevron(qpainter, option, square, shapes.RIGHTWARDS)
    words, _, key = option.text.partition("\t")
    group = QPalette.ColorGroup.Active if is_usable else QPalette.ColorGroup.Disabled
    qpainter.setFont(option.font)
    qpainter.setPen(option.palette.color(group, _Role.Text))
    qpainter.drawText(row, _flags(_Align.AlignLeft), words)
    if is_usable:
        qpainter.setPen(option.palette.color(_Role.PlaceholderText))
    qpainter.drawText(row.adjusted(0, 0, -margin, 0), _flags(_Align.AlignRight), key)
