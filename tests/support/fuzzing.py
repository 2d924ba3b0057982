"""What the property-based tests share. FUZZ=20 tries twenty times as many cases."""

import os
import re

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

EFFORT = int(os.environ.get("FUZZ", "1"))


def seeded(examples):
    return settings(
        max_examples=examples * EFFORT,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def spelled_from(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=10).map("".join)


def wounded(data, chance, scraps):
    """Some bytes with a few cuts, stray bytes or `scraps`. `chance` is a `random.Random`."""
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data))
        patch = chance.choice([b"", chance.randbytes(1), chance.choice(scraps)])
        data = data[:at] + patch + data[at + chance.choice([len(patch), len(patch), 0, 9]) :]
    return data


def with_other_word(data, chance, words):
    """Some bytes in which one word or number is another, so that they are still well formed."""
    found = chance.choice(list(re.finditer(rb"[\w.-]+", data)))
    return data[: found.start()] + chance.choice(words) + data[found.end() :]
