"""Memory into which Qt writes a picture or a document."""

from PySide6.QtCore import QBuffer, QIODevice


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def bytes_in(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
