"""An image as the bytes of a PNG.

Qt and Pillow try each of PNG's five filters on every row, which takes most of their time. A figure
has flat colours, which compress as well with no filter, and neither library can be told so.
"""

import struct
import zlib

from PySide6.QtGui import QImage

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS_PER_SAMPLE = 8
_RGB = 2  # These are two of PNG's colour types.
_RGBA = 6
_NO_FILTER = b"\0"  # Each row starts with the number of its filter.
_COMPRESSION_LEVEL = 3  # The next level takes twice as long, and saves about an eighth.
_METRE = 1  # This is the unit in which the resolution is given.
_METRES_PER_INCH = 0.0254


def png_of(image: QImage, dpi: int) -> bytes:
    """The bytes of a PNG of an image, which prints at `dpi` pixels to the inch."""
    if image.hasAlphaChannel():
        colour_type = _RGBA
        image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    else:
        colour_type = _RGB
        image = image.convertToFormat(QImage.Format.Format_RGB888)
    # The header ends in three zeros: the usual compression, the usual filters and no interlacing.
    header = struct.pack(">IIBB3x", image.width(), image.height(), _BITS_PER_SAMPLE, colour_type)
    per_metre = round(dpi / _METRES_PER_INCH)
    chunks = [
        _chunk(b"IHDR", header),
        _chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, _METRE)),
        _chunk(b"IDAT", _compressed_rows(image)),
        _chunk(b"IEND", b""),
    ]
    return _SIGNATURE + b"".join(chunks)


def _compressed_rows(image: QImage) -> bytes:
    """The image's rows as one zlib stream, without the bytes with which Qt pads each row."""
    memory = memoryview(image.constBits())
    row_length = image.width() * image.depth() // 8
    compressor = zlib.compressobj(_COMPRESSION_LEVEL)
    pieces = []
    for start in range(0, len(memory), image.bytesPerLine()):
        pieces.append(compressor.compress(_NO_FILTER + memory[start : start + row_length]))
    pieces.append(compressor.flush())
    return b"".join(pieces)


def _chunk(kind: bytes, content: bytes) -> bytes:
    """One chunk of a PNG: its length, its kind, its content and their checksum."""
    checksum = zlib.crc32(kind + content)
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", checksum)
