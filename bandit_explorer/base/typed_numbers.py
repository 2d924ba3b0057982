"""Numbers as people type and paste them, in any locale, and as the app shows them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from bandit_explorer.base.errors import BanditError, inside, quoted

_PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
# Thousands, grouped as a spreadsheet shows them: 1,250.5, 1.250,5, or with a no-break space.
_GROUPED = (
    r"(?<![\d.,])[1-9]\d{0,2}"
    r"(?:(?:,\d{3})+\.\d+|(?:\.\d{3})+,\d+|(?:[\xa0\u202f]\d{3})+(?:[.,]\d+)?)(?![\d.])"
)


def parse_number(text: str, *, whole: bool = False) -> float:
    """Read `0.8`, `0,8`, `80%`, `4/5`, `1e4` or `10^4`; and `10,000` where it must be whole."""
    plain = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>", text)
    plain = unicodedata.normalize("NFKC", plain).strip().lower().replace("−", "-")
    if not plain:
        raise BanditError("needs a number")
    if whole and re.fullmatch(r"[1-9]\d{0,2}(?:([,. _'])\d{3})(?:\1\d{3})*", plain):
        plain = re.sub(r"\D", "", plain)
    elif re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        either = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
        raise BanditError(f"{quoted(text)} is ambiguous; type {either}")
    if re.fullmatch(r"[-+]?\d{1,30}", plain):
        return int(plain)  # exact, as a seed must be
    match = re.fullmatch(rf"({_PLAIN}) *(?:(%)|([/^]) *({_PLAIN}))?", plain.replace(",", "."))
    if not match:
        raise BanditError(f"{quoted(text)} is not a number")
    first, percent, operator, second = match.groups()
    try:
        if operator == "^":
            return math.copysign(abs(float(first)) ** float(second), float(first))
        if percent:  # in decimal, so that 3.2% is the number that 0.032 is
            return float(Decimal(first).scaleb(-2))
        return float(first) / float(second or 1)
    except ArithmeticError:
        raise BanditError(f"{quoted(text)} is not a finite number") from None


def split_list(text: str) -> list[str]:
    """The words of a list of numbers, with spaces, semicolons or commas between them."""
    if grouped := re.search(_GROUPED, text):
        raise BanditError(
            f"{quoted(grouped[0])} is ambiguous; leave out thousands separators, "
            "and put a space between values"
        )
    text = re.sub(r" ?/ ?", "/", " ".join(text.split()).replace(" %", "%"))
    # A comma separates values only where it cannot be a decimal comma.
    words = re.split(r",?[\s;]+", text.strip().strip(","))
    split = [word.split(",") if "." in word or word.count(",") > 1 else [word] for word in words]
    return [word for parts in split for word in parts if word]


def parse_means(text: str) -> list[tuple[str, float]]:
    """The numbers that are typed in one field, each with an empty name."""
    bracketed, numbers = re.fullmatch(r"\[(.*)\]|\(([^()]*[ ,][^()]*)\)", text.strip()), []
    for place, word in enumerate(split_list(text.strip()[1:-1] if bracketed else text), 1):
        with inside(f"value {place}"):
            numbers.append(("", parse_number(word)))
    return numbers


def as_typed(value: float) -> str:
    """A parameter in its shortest form: 1000, 0.05, 1e-6."""
    text = str(value) if isinstance(value, int) else f"{value:.12g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text)


def in_full(value: float) -> str:
    """A true mean, with the digits that it was typed with: 1000.4, where `brief` says 1,000."""
    return brief(value) if abs(value) < 10 else as_typed(float(f"{value:.8g}")).replace("-", "−")


def fixed(value: float, decimals: int) -> str:
    """A measurement at a steady number of decimals, with a true minus sign."""
    if math.isnan(value):
        return "–"
    text = "∞" if math.isinf(value) else f"{abs(value):.{decimals}f}"
    return f"−{text}" if value < 0 and text.strip("0.") else text


def telling_decimals(values: Iterable[float], fewest: int, most: int) -> int:
    """The fewest decimals in a range that tell the highest value from the others, if any do."""
    highest = sorted({value for value in values if math.isfinite(value)})[-2:]
    telling = (
        n for n in range(fewest, most) if len({fixed(x, n) for x in highest}) == len(highest)
    )
    return next(telling, most)


def percent(share: float) -> str:
    """A share as a short percentage, never 0% or 100% for a share that is not quite that."""
    if not 0 < share < 1:
        return f"{share:.0%}" if math.isfinite(share) else "–"
    decimals = max(1, -math.floor(math.log10(min(share, 1 - share))) - 1)
    return f"{100 * share:.{min(decimals, 8)}f}".rstrip("0").rstrip(".") + "%"


def so_many_runs(done: int, wanted: int) -> str:
    return f"{done:,} runs" if done == wanted else f"{done:,} of {wanted:,} runs"


def rounded_up(least: float) -> float:
    """`least` rounded up to 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(n * power for n in (1, 2, 5, 10) if n * power >= least * (1 - 1e-12))


def with_error(value: float, error: float) -> str:
    """A mean and its standard error, to the error's second digit, or its first if that is large."""
    if not (error > 0 and 1e-4 < abs(value) < 1e8):
        return brief(value)
    decimals = -math.floor(math.log10(error / 3))
    # Five digits will do, unless the error would then read as 0.
    most = max(4 - math.floor(math.log10(abs(value))), min(-math.floor(math.log10(2 * error)), 6))
    decimals = max(min(decimals, most), 0)
    return f"{value:z,.{decimals}f} ± {error:,.{decimals}f}".replace("-", "−")


def brief(value: float) -> str:
    """A number to about three digits, for labels: 0.7, 18.4, 12,345, 2.5e9."""
    value = float(f"{value:.12g}")  # or two sums that differ only by rounding could fall apart
    size = abs(value)
    if not math.isfinite(size):
        return fixed(value, 0)
    text = f"{value:,.0f}" if 100 <= size < 1e8 else as_typed(float(f"{value:.3g}") + 0.0)
    if size >= 1e8:
        text = re.sub(r"\.?0*e\+0*", "e", f"{value:.2e}")
    return re.sub("^-", "−", text)
