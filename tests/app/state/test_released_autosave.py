"""Work that the first release autosaved is recovered after an upgrade."""

import shutil
import tomllib

import pytest
from PySide6.QtWidgets import QMessageBox

from tests.release.observations import DATA
from tests.support.lecturer import activate, answer, dialogs


@pytest.mark.parametrize(("kind", "on_screen"), [("scenario", 321), ("lesson", 40)])
def test_it_is_offered_and_saves_to_its_own_file(
    qtbot, launch, tmp_path, monkeypatch, kind, on_screen
):
    autosave = DATA / f"autosave-{kind}.toml"
    (folder := tmp_path / "cfg" / "bandit-explorer" / "unsaved").mkdir(parents=True)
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
        assert user.card().startswith("A guess")  # the page that was open
    assert not copy.exists()
    user.press("Ctrl+S")
    saved = (tmp_path / "mine.toml").read_text(encoding="utf-8")
    stored = tomllib.loads(autosave.read_text(encoding="utf-8"))
    for page in stored.get("pages", ()):
        if page.get("activity") == "predict":  # it always opens on this phase, which is written out
            page["phase"] = "compare"
    assert tomllib.loads(saved) == stored
