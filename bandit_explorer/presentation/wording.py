"""Small pieces of English that the charts and the narration share."""

from bandit_explorer.base.typed_numbers import brief, to_digits


def counted(count: int, noun: str) -> str:
    """A count with its noun, as in "1 round" and "2,000 rounds"."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def joined(separator: str, *parts: str) -> str:
    """The parts that are not empty, with the separator between them."""
    return separator.join(part for part in parts if part)


def rough_ratio(numerator: float, denominator: float) -> str:
    """A ratio to two significant digits."""
    return brief(to_digits(numerator / denominator, 2))
