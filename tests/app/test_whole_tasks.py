"""Faults that users of other bandit tools have hit, where they cross several parts of the app."""

import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import bandit_explorer as be
from bandit_explorer.io import library
from bandit_explorer.render.theme import LIGHT
from tests.oracles import plain
from tests.support.exports import export, pixels, share_of
from tests.support.lecturer import dialogs, press
from tests.support.samples import DATA, alone, coins, gaussians


def test_a_mean_edited_at_round_50_of_100_replays_the_run_and_regret_never_falls(launch):
    user = launch(alone(be.Ucb1(), coins(0.3, 0.7), 100))
    user.enter(user.mean(0), "0,9")
    expected = plain.play(alone(be.Ucb1(), coins(0.9, 0.7), 100), be.Ucb1())
    regret = user.chart.snapshot.trace.regret
    assert user.cursor == (50, "draw")
    assert regret == pytest.approx([step.regret for step in expected])
    assert (np.diff(regret) >= 0).all()


def test_back_then_forward_and_one_more_policy_show_the_same_rewards(launch):
    user = launch(alone(be.Thompson(), gaussians(0, 0.3), 100))
    before = user.read(user.arms)
    user.press("Left", "Left", "Right", "Right")
    assert user.read(user.arms) == before
    user.add_policy("UCB1")
    user.press("P", "0")
    assert user.read(user.arms).partition("Round")[2] == before.partition("Round")[2]


def test_a_thousand_runs_of_a_million_rounds_take_little_memory_report_and_cancel():
    shares = []

    def stop(share):
        shares.append(share)
        if share > 0.004:
            raise KeyboardInterrupt

    tracemalloc.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            be.compare(
                alone(be.UcbAnytime(), coins(0.4, 0.6), 10**6), 1000, workers=1, progress=stop
            )
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 100e6  # a byte for each round of each run would be 1e9
    assert len(shares) > 3
    assert shares == sorted(shares)


def luminance(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def test_ten_arms_exported_from_the_dark_theme_read_on_white_and_in_grey(launch, tmp_path):
    user = launch(alone(be.UcbAnytime(), coins(*np.linspace(0.05, 0.95, 10)), 400))
    user.press("Ctrl+D")
    export(tmp_path / "a.png")
    image = pixels(tmp_path / "a.png")
    assert share_of(image, "#ffffff") > 0.5
    for colour in map(LIGHT.arm, range(10)):
        assert share_of(image, colour) > 0
        assert 1.05 / (luminance(colour) + 0.05) > 2  # its contrast with white, in grey as well
    with Image.open(tmp_path / "a.png") as snapshot:
        assert (np.asarray(snapshot.convert("L")) < 60).mean() > 0.005  # the text is dark


@pytest.mark.parametrize("name", ["lesson.toml", "every-arm-kind.toml"])
def test_a_file_from_notepad_in_any_folder_opens_like_the_clean_one(launch, tmp_path, name):
    pattern = "[a]" if sys.platform == "win32" else "[*]"  # Windows allows no * in a name
    (folder := tmp_path / f"Vorlesung 3 – Übung 红 {pattern} %20 #1").mkdir()
    text = (DATA / name).read_text(encoding="utf-8")
    text = text.replace("horizon =", "Horizon =").replace('"bernoulli"', '"Bernoulli"')
    (path := folder / "Leçon UN.TOML").write_text(text, encoding="utf-8-sig", newline="\r\n")
    user = launch(replace(be.load("easy"), horizon=9))
    user.drop(path)
    assert user.window.documents.document == library.read(DATA / name)
    assert "Leçon UN.TOML" in user.window.windowTitle()


def test_tables_that_are_dropped_together_are_an_arm_each(user, tmp_path):
    files = [tmp_path / "old.csv", tmp_path / "new.csv"]
    for file, clicks in zip(files, (4, 6), strict=True):
        file.write_text(f"shown,clicked\n100,{clicks}", encoding="utf-8")
    with dialogs(lambda dialog: press("Return")):
        user.drop(*files)
    assert [(arm.name, arm.mean) for arm in user.scenario.arms] == [("old", 0.04), ("new", 0.06)]
