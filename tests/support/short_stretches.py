"""The engines work in stretches of 16,384 rounds. A test of their ends may shorten them."""

from bandit_explorer.simulation import lookahead, payouts
from tests.support.fuzzing import EFFORT

USUAL_STRETCH = 16_384
SHORT_STRETCH = 1024 if EFFORT == 1 else USUAL_STRETCH


def set_stretch(monkeypatch, rounds):
    monkeypatch.setattr(lookahead, "_OFFSETS", lookahead._OFFSETS[:rounds])
    monkeypatch.setattr(payouts, "_LONGEST_FILL", rounds)
