"""Collecting garbage less often, in the suite and in the processes that it starts."""

import gc

# At Python's usual 700, collecting garbage takes a twentieth of the suite's time.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_less_often():
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
