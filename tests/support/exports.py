"""Working the export dialog, and reading what it wrote with other people's readers."""

import numpy as np
from PIL import Image
from pypdf import PdfReader

from bandit_explorer.widgets.fields import ChoiceField, FlagField
from tests.support.lecturer import choose, click, dialogs, pick, press, type_text


def pixels(source, mode="RGB"):
    if isinstance(source, Image.Image):
        return np.asarray(source.convert(mode)).astype(int)
    with Image.open(source) as image:
        return pixels(image, mode)


def share_of(image, colour):
    return (image == list(bytes.fromhex(colour[1:]))).all(axis=-1).mean()


def unlike(a, b, tolerance=64):
    """The share of the inked pixels in which two pictures differ clearly."""
    return (abs(a - b) > tolerance).any(axis=-1).sum() / (a < 200).any(axis=-1).sum()


def words(path, page=0):
    return " ".join(PdfReader(path).pages[page].extract_text().split())


def fill(dialog, **choices):
    for key, value in choices.items():
        field = dialog.form.fields[key]
        if isinstance(field, ChoiceField):
            choose(field.box, value)
        elif isinstance(field, FlagField):
            assert field.box.isChecked() != value
            click(field.box)
        else:
            click(field.editor)
            type_text(str(value))
            press("Tab")


def export(path, *then, **choices):
    """`then` are the handlers of the dialogs that follow the choice of a file."""

    def save(dialog):
        fill(dialog, **choices)
        click(dialog.save_button)

    with dialogs(save, pick(path), *then):
        press("Ctrl+E")
