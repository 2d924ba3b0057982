"""What the property-based tests share. FUZZ=20 tries twenty times as many cases."""

import os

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
