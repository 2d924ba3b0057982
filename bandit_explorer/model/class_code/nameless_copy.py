"""A copy of a class's code under neutral names, so that showing it does not name its author."""

import json
import os
import re
from pathlib import Path

from bandit_explorer.base.storage import explaining
from bandit_explorer.model.class_code.user_code import CodeFiles

NAMELESS_CLASS = "Submission"

_FILE_STEM = "submission"


def write_nameless_copy(code: CodeFiles, class_name: str, folder: Path) -> Path:
    """Copy a class's file and its helpers into an empty folder, and give the file's new path.

    The class is renamed to `NAMELESS_CLASS` throughout. The helpers keep their names and their
    places beside the file, since it imports them by those. One from a folder above goes beside it.
    """
    old_name = re.compile(rb"(?<![\w.])" + re.escape(class_name.encode()) + rb"(?![\w\x80-\xff])")
    helpers = {_place_of(Path(path), code): text for path, text in code.layout.helpers.items()}
    places = [path.parent for path in (Path(code.path), *helpers)]
    root = Path(os.path.commonpath(places))
    copy = (folder / Path(code.path).relative_to(root)).with_stem(_FILE_STEM)
    texts = {folder / path.relative_to(root): text for path, text in helpers.items()}
    source = old_name.sub(NAMELESS_CLASS.encode(), code.source)
    texts[copy] = _notebook_of(source) if code.cells else source
    with explaining(folder):
        for path, text in texts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)
    return copy


def _place_of(helper: Path, code: CodeFiles) -> Path:
    """Where a helper belongs. The way down from a folder above would have the student's name."""
    for name, folder in code.layout.above.items():
        if helper == Path(folder, f"{name}.py") or helper.is_relative_to(Path(folder, name)):
            is_in_that_package = Path(code.path).is_relative_to(Path(folder, name))
            if not is_in_that_package:
                return Path(code.path).parent / helper.relative_to(folder)
    return helper


def _notebook_of(source: bytes) -> bytes:
    """A notebook with one cell of code. A notebook is loaded by other rules than a script is."""
    cell = {"cell_type": "code", "source": source.decode(errors="replace")}
    return json.dumps({"cells": [cell]}).encode()
