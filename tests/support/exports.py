"""Working the export dialog, and reading what it wrote with other people's readers."""

from functools import reduce
from unittest.mock import patch

import numpy as np
from PIL import Image
from pypdf import PdfReader

from bandit_explorer.api import figures
from bandit_explorer.app.export.preview import Preview
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.widgets.editors.fields import ChoiceField, FlagField
from tests.support.lecturer import choose, click, dialogs, press, type_text
from tests.support.shared_runs import sharing_runs

_KNOWN_RESULTS = {}


def pixels(source, mode="RGB"):
    if isinstance(source, Image.Image):
        return np.asarray(source.convert(mode)).astype(np.int16)
    with Image.open(source) as image:
        return pixels(image, mode)


def share_of(image, colour):
    red, green, blue = bytes.fromhex(colour[1:])
    return ((image[..., 0] == red) & (image[..., 1] == green) & (image[..., 2] == blue)).mean()


def in_any_channel(flags):
    """Which pixels have a flag set in a channel. numpy's `any` is slow along so short an axis."""
    return reduce(np.logical_or, np.moveaxis(flags, -1, 0))


def unlike(a, b, tolerance=64):
    """The share of the inked pixels in which two pictures differ clearly."""
    return in_any_channel(abs(a - b) > tolerance).sum() / in_any_channel(a < 200).sum()


def words(path, page=0):
    return " ".join(PdfReader(path).pages[page].extract_text().split())


def remember_a_small_size():
    """Make the dialog start at 480 by 270 pixels, for a test in which any size will do."""
    Preferences().set("export", '{"width": 480, "height": 270}')


def unfold(dialog):
    if not dialog.choices.fold.is_open:
        click(dialog.choices.fold.button)


def fill(dialog, **choices):
    """Make choices in the export dialog, and first bring any hidden field into view."""
    for key, value in choices.items():
        field = dialog.choices.fields[key]
        if key in ("width", "height") and not field.editor.isVisible():
            fill(dialog, preset="Custom")
        if dialog.choices.fold.isAncestorOf(field.editor):
            unfold(dialog)
        if isinstance(field, ChoiceField):
            choose(field.box, value)
        elif isinstance(field, FlagField):
            assert field.box.isChecked() != value
            click(field.box)
        else:
            click(field.editor)
            type_text(str(value))
            press("Tab")


def save_as(dialog, path):
    """Type a name or a whole path over the one that is proposed, and click Save."""
    click(dialog.destination.name)
    type_text(str(path))
    click(dialog.save_button)


def export(path, *then, **choices):
    """Export from the window. `then` are the handlers of the dialogs that follow Save."""

    def save(dialog):
        fill(dialog, **choices)
        save_as(dialog, path)

    nobody_sees_the_preview = patch.object(Preview, "display", lambda preview, figure, spec: None)
    with nobody_sees_the_preview, dialogs(save, *then):
        press("Ctrl+E")


def share_experiments(monkeypatch):
    """Let figures share the results of equal runs and experiments, as a window's do."""

    def shared_snapshot(scene, progress=None):
        with sharing_runs():
            return snapshot_of(scene, progress, _KNOWN_RESULTS)

    monkeypatch.setattr(figures, "snapshot_of", shared_snapshot)
