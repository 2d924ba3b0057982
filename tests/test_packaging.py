"""The parts of the app's build that need no PyInstaller."""

import plistlib
import re
import runpy
from importlib import metadata
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parent.parent / "packaging"


def names_in(module):
    return runpy.run_path(str(PACKAGING / f"{module}.py"))


def test_every_crate_in_calamine_has_a_notice():
    found = names_in("crates")["notices"](metadata.distribution("python-calamine"))
    texts = {title.split()[3]: text for title, text in found}
    assert "It is used under Apache-2.0" in texts["pyo3"]
    assert re.search(r"Copyright .* Johann Tuffe", texts["calamine"])
    assert "WHATWG" in texts["encoding_rs"]


def test_a_crate_whose_own_licence_is_missing_stops_the_build():
    crate = {"name": "unheard-of", "licenses": [{"expression": "MIT"}]}
    with pytest.raises(SystemExit, match="unheard-of is under MIT; save its licence"):
        names_in("crates")["_notice"](crate)


def test_finder_is_told_of_each_kind_of_file_that_the_window_takes(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING)
    info = plistlib.loads(plistlib.dumps(names_in("macos")["INFO_PLIST"]))
    kinds = info["CFBundleDocumentTypes"]
    suffixes = {suffix for kind in kinds for suffix in kind["CFBundleTypeExtensions"]}
    assert {"toml", "png", "svg", "csv", "xlsx", "py"} <= suffixes
