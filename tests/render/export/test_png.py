"""The app's own PNGs hold the pixels that Qt's would."""

import io

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QColor, QImage

from bandit_explorer.render.export.png import png_of


@pytest.mark.parametrize("width", [1, 6, 8])  # Qt pads a row to a multiple of four bytes.
@pytest.mark.parametrize(
    ("format", "mode"),
    [(QImage.Format.Format_RGB32, "RGB"), (QImage.Format.Format_ARGB32_Premultiplied, "RGBA")],
)
def test_a_png_has_the_pixels_that_qt_writes_and_its_resolution(tmp_path, width, format, mode):
    image = QImage(width, 5, format)
    colours = np.random.default_rng(0).integers(256, size=(width, 5, 4))
    for x, y in np.ndindex(width, 5):
        image.setPixelColor(x, y, QColor(*colours[x, y].tolist()))
    image.save(str(tmp_path / "qt.png"))

    data = png_of(image, dpi=300)
    Image.open(io.BytesIO(data)).verify()
    with Image.open(io.BytesIO(data)) as ours, Image.open(tmp_path / "qt.png") as theirs:
        assert (ours.mode, ours.size) == (mode, (width, 5))
        assert ours.tobytes() == theirs.tobytes()
        assert ours.info["dpi"] == pytest.approx((300, 300), abs=0.02)
