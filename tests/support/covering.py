"""A few combinations of parameters in place of all of them. FUZZ=2 gives all of them."""

import itertools

from tests.support.fuzzing import EFFORT


def covering(*factors):
    """Tuples with one value from each factor, in which every value of every factor occurs.

    There are as many tuples as the longest factor has values. A shorter factor is gone through
    again and again, each time from a start that has moved on by the factor's position, so that
    two short factors do not stay in step. A pair with code of its own needs a case of its own.
    """
    factors = [list(factor) for factor in factors]
    if EFFORT > 1:
        return list(itertools.product(*factors))

    def value(row, position):
        factor = factors[position]
        lap, step = divmod(row, len(factor))
        return factor[(step + lap * position) % len(factor)]

    rows = max(len(factor) for factor in factors)
    return [tuple(value(row, position) for position in range(len(factors))) for row in range(rows)]
