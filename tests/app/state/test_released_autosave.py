"""Work that a release autosaved is recovered after an upgrade."""

import shutil
import tomllib

import pytest
from PySide6.QtWidgets import QMessageBox

from bandit_explorer.app.state.preferences import Preferences
from tests.release import first, second
from tests.support.lecturer import activate, answer, dialogs


@pytest.mark.parametrize(
    ("release", "kind", "on_screen", "page"),
    [
        (first, "scenario", 321, ""),
        (first, "lesson", 40, "A guess"),
        (second, "scenario", 321, ""),
        (second, "lesson", 30, "Many runs"),
    ],
)
def test_it_is_offered_and_saves_to_its_own_file(
    qtbot, launch, tmp_path, monkeypatch, release, kind, on_screen, page
):
    autosave = release.DATA / f"autosave-{kind}.toml"
    (folder := Preferences().own_folder / "unsaved").mkdir(parents=True)
    shutil.copy(autosave, copy := folder / "0123456789abcdef.toml")
    monkeypatch.chdir(tmp_path)  # it names its file as mine.toml
    asked = []

    def recover(box):
        asked.append(box.text())
        answer(QMessageBox.StandardButton.Yes)(box)

    with dialogs(recover):
        user = launch()
        qtbot.waitUntil(lambda: bool(asked))
    activate(user.window)
    assert "mine.toml" in asked[0]
    assert (user.scenario.horizon, user.window.isWindowModified()) == (on_screen, True)
    if kind == "lesson":
        assert user.card().startswith(page)  # the page that was open
    assert not copy.exists()
    user.press("Ctrl+S")
    saved = (tmp_path / "mine.toml").read_text(encoding="utf-8")
    stored = tomllib.loads(autosave.read_text(encoding="utf-8"))
    for table in stored.get("pages", ()):
        if table.get("activity") == "predict":  # It always opens on this phase, which is written.
            table["phase"] = "compare"
    assert tomllib.loads(saved) | {"version": stored["version"]} == stored
