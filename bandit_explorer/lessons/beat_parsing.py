"""Reading beats from the words that a file has for them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.limits import MAX_BEATS
from bandit_explorer.base.parameters import Parameter
from bandit_explorer.lessons.beat_base import Beat, NumberedBeat
from bandit_explorer.lessons.beat_kinds import BEAT_KINDS, SetNumber
from bandit_explorer.model import paths

_KINDS_BY_WORDING = {kind.wording: kind for kind in BEAT_KINDS}
_JOINED = re.compile(r"and (?!and )(?P<beat>.+)", re.IGNORECASE)
_SET = re.compile(r"set (?P<path>[\w.]+) ?= ?(?P<value>.+)", re.IGNORECASE)
# This matches "policy 2", and also "play to round 1,000".
_NUMBERED = re.compile(r"(?P<words>.*?)(?: round)? (?P<number>\d[\d,]{0,11})")


def parse_beat(text: object) -> Beat:
    """The beat that some words stand for, whatever their case and spacing, or a `BanditError`."""
    typed = " ".join(text.split()) if isinstance(text, str) else ""
    joined = _JOINED.fullmatch(typed)
    if joined:
        return replace(parse_beat(joined["beat"]), is_joined=True)
    setting = _SET.fullmatch(typed)
    if setting:
        return SetNumber(paths.tidied(setting["path"]), setting["value"])
    numbered = _NUMBERED.fullmatch(typed.lower())
    wording = f"{numbered['words']} N" if numbered else typed.lower()
    if wording not in _KINDS_BY_WORDING:
        raise BanditError(f"{quoted(text)} is no beat; {suggestion(wording, _KINDS_BY_WORDING)}")
    kind = _KINDS_BY_WORDING[wording]
    if numbered and issubclass(kind, NumberedBeat):
        return kind(int(numbered["number"].replace(",", "")))
    return kind()


@dataclass(frozen=True)
class Beats(Parameter):
    """The parameter for a list of beats, each of which is a `Beat` or its words."""

    def clean(self, value: object) -> tuple[Beat, ...]:
        if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
            raise BanditError(
                f'must be a list such as ["phase", "play to 50"], not {quoted(value)}'
            )
        beats = list(value)
        if len(beats) > MAX_BEATS:
            raise BanditError(f"must be at most {MAX_BEATS}, not {len(beats):,}")
        return tuple(beat if isinstance(beat, Beat) else parse_beat(beat) for beat in beats)
