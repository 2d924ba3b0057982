"""A PNG or JPEG picture, read by Pillow."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import ExifTags, Image, ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_PICTURE_PIXELS
from bandit_explorer.lessons.decks import short_digest

_READERS: dict[bytes, type[ImageFile.ImageFile]] = {
    b"\x89PNG": PngImageFile,
    b"\xff\xd8": JpegImageFile,
}
# This turns a picture upright, for each EXIF orientation. Pillow's own `exif_transpose` also
# rewrites the camera's other tags, and fails on any that is malformed.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = (5, 6, 7, 8)  # These EXIF orientations swap the width and the height.
_LONGEST_SIDE = 4096  # A larger picture is reduced to this many pixels as it is decoded.


class Raster:
    """One version of a picture's file, which has been checked. Its `size` is as it is shown."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.digest = short_digest(data)
        with self._opened() as image:
            width, height = image.size
            if width * height > MAX_PICTURE_PIXELS:
                limit = f"the limit is {MAX_PICTURE_PIXELS // 10**6} million"
                raise BanditError(f"has {width:,} × {height:,} pixels, and {limit}")
            image.draft(None, (1, 1))  # A JPEG is checked quickly at its smallest scale.
            image.load()
            self._orientation = image.getexif().get(ExifTags.Base.Orientation)
        self.size = (height, width) if self._orientation in _SIDEWAYS else (width, height)

    @contextmanager
    def _opened(self) -> Iterator[ImageFile.ImageFile]:
        readers = [reader for start, reader in _READERS.items() if self.data.startswith(start)]
        if not readers:
            raise BanditError("is not a PNG, JPEG or SVG picture")
        try:
            with readers[0](io.BytesIO(self.data)) as image:
                yield image
        except BanditError:  # It is a ValueError too, and already has its message.
            raise
        except (OSError, SyntaxError, ValueError):
            raise BanditError("is damaged; save the picture again") from None

    def decoded(self) -> Image.Image:
        """The picture as RGBA, turned the way that the camera was held."""
        with self._opened() as image:
            picture: Image.Image = image
            if picture.mode.startswith("I"):  # Pillow would clip 16-bit greys, not scale them.
                picture = picture.convert("I").point(lambda grey: grey / 256)
            picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
        picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        if self._orientation in _TURNS:
            picture = picture.transpose(_TURNS[self._orientation])
        return picture.convert("RGBA")
