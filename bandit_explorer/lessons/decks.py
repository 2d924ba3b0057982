"""What a lesson remembers of a PDF of slides, and which slide is which in a later version of it."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_DIGEST_LENGTH = 8
_LONGEST_HEADING = 70
_LONGEST_OPENING = 110
_SEPARATOR = " | "

# A line is a running head or foot if more than this share of the slides have it.
_SHARE_OF_RUNNING_LINES = 0.6
_FEWEST_SLIDES_FOR_RUNNING_LINES = 3
_SLIDE_COUNTER = re.compile(r"\s*\b\d+\s*/\s*\d+$")  # An example is "3 / 20".

# Two slides' likeness is the share of their words that they have in common, from 0 to 1.
_LIKENESS_ADDED_BY_SAME_HEADING = 0.5
_LEAST_LIKENESS = 0.45


class SlideMark(NamedTuple):
    """Enough of a slide to know it again."""

    digest: str  # This is of all its words, or of its pixels if it has no words.
    heading: str = ""
    opening: str = ""  # These are the first words after the heading.

    @classmethod
    def read(cls, text: str) -> "SlideMark":
        """The mark that `str` has written."""
        return cls(*text.split(_SEPARATOR, maxsplit=2))

    def __str__(self) -> str:
        return _SEPARATOR.join(part for part in self if part)


class Deck(NamedTuple):
    """The version of a PDF to which a lesson's page numbers refer."""

    pdf: str
    digest: str  # This is of the file's bytes.
    slides: tuple[SlideMark, ...]


def short_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_DIGEST_LENGTH]


def marks_of(texts: Sequence[str]) -> list[SlideMark | None]:
    """The mark of each slide of a deck, from its text. A slide with no words has None.

    Slide numbers and running heads and feet are left out, since they change with other slides.
    """
    slides = [_unnumbered_lines(text) for text in texts]
    counts = Counter(line for lines in slides for line in set(lines))
    least_count = max(_SHARE_OF_RUNNING_LINES * len(slides), _FEWEST_SLIDES_FOR_RUNNING_LINES - 1)
    running = {line for line, count in counts.items() if count > least_count}
    return [_mark_of([line for line in lines if line not in running]) for lines in slides]


def _unnumbered_lines(text: str) -> list[str]:
    lines = []
    for line in text.replace("|", " ").splitlines():
        printable = "".join(letter if letter.isprintable() else " " for letter in line)
        lines.append(_SLIDE_COUNTER.sub("", " ".join(printable.split())))
    lines = [line for line in lines if line]
    if len(lines) > 1 and lines[-1].isdigit():
        lines.pop()
    return lines


def _mark_of(lines: list[str]) -> SlideMark | None:
    if not lines:
        return None
    digest = short_digest("\n".join(lines).encode())
    opening = " ".join(lines[1:])
    return SlideMark(digest, lines[0][:_LONGEST_HEADING], opening[:_LONGEST_OPENING])


def match_slides(old: Sequence[SlideMark], new: Sequence[SlideMark]) -> dict[int, int]:
    """For each old slide that is still there, its new number by its old one. Both count from 1.

    A slide is the one with the same words; or else the one that is most like it; or else the one
    that stands in its place.
    """
    matches: dict[int, int] = {}
    unmatched_new = set(range(len(new)))

    def match_if_both_free(old_place: int, new_place: int) -> None:
        if old_place not in matches and new_place in unmatched_new:
            matches[old_place] = new_place
            unmatched_new.remove(new_place)

    old_digests = [mark.digest for mark in old]
    new_digests = [mark.digest for mark in new]
    unchanged = SequenceMatcher(None, old_digests, new_digests, autojunk=False)
    for old_start, new_start, length in unchanged.get_matching_blocks():
        for offset in range(length):
            match_if_both_free(old_start + offset, new_start + offset)

    old_left = {place: mark for place, mark in enumerate(old) if place not in matches}
    new_left = {place: new[place] for place in unmatched_new}
    for pair in _alike_pairs(old_left, new_left):
        match_if_both_free(*pair)

    next_new_place = 0
    for old_place in range(len(old)):
        match_if_both_free(old_place, next_new_place)
        if old_place in matches:
            next_new_place = matches[old_place] + 1
    return {old_place + 1: new_place + 1 for old_place, new_place in matches.items()}


def _alike_pairs(old: dict[int, SlideMark], new: dict[int, SlideMark]) -> list[tuple[int, int]]:
    """The places of the slides that are alike, the most alike first. Ties keep their order."""
    words = {
        mark: set(f"{mark.heading} {mark.opening}".lower().split())
        for mark in (*old.values(), *new.values())
    }
    ranked = []
    for old_place, before in old.items():
        for new_place, after in new.items():
            all_words = words[before] | words[after]
            likeness = len(words[before] & words[after]) / max(len(all_words), 1)
            if before.heading and before.heading == after.heading:
                likeness += _LIKENESS_ADDED_BY_SAME_HEADING
            is_changed = before.digest != after.digest
            if likeness >= _LEAST_LIKENESS or not is_changed:
                ranked.append((is_changed, -likeness, old_place, new_place))
    return [(old_place, new_place) for *_, old_place, new_place in sorted(ranked)]
