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
_WHOLE_IN_THOUSANDS = r"[1-9]\d{0,2}(?:([,. _'])\d{3})(?:\1\d{3})*"  # 10,000 or 1 000 000
_AMBIGUOUS_COMMA = r"[-+]?[1-9]\d{0,2},\d{3}"  # 1,250 is either 1250 or 1.25
_INTEGER = r"[-+]?\d{1,30}"
_WITH_OPERATOR = rf"({_PLAIN}) *(?:(%)|([/^]) *({_PLAIN}))?"  # 0.8, 80%, 4/5 or 10^4
_IN_BRACKETS = r"\[(.*)\]|\(([^()]*[ ,][^()]*)\)"  # [1 2] or (1, 2)

# Labels write a number out in full below this size, and with an exponent from there on.
_LARGEST_IN_FULL = 1e8
_MOST_PERCENT_DECIMALS = 8


def parse_number(text: str, *, whole: bool = False) -> float:
    """Read `0.8`, `0,8`, `80%`, `4/5`, `1e4` or `10^4`; and `10,000` where it must be whole."""
    plain = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>", text)
    plain = unicodedata.normalize("NFKC", plain).strip().lower().replace("−", "-")
    if not plain:
        raise BanditError("needs a number")
    if whole and re.fullmatch(_WHOLE_IN_THOUSANDS, plain):
        plain = re.sub(r"\D", "", plain)
    elif re.fullmatch(_AMBIGUOUS_COMMA, plain):
        either = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
        raise BanditError(f"{quoted(text)} is ambiguous; type {either}")
    if re.fullmatch(_INTEGER, plain):
        return int(plain)  # This keeps every digit, as a seed needs.
    match = re.fullmatch(_WITH_OPERATOR, plain.replace(",", "."))
    if not match:
        raise BanditError(f"{quoted(text)} is not a number")
    first, percent_sign, operator, second = match.groups()
    try:
        if operator == "^":  # As in print, -2^2 is −4.
            return math.copysign(abs(float(first)) ** float(second), float(first))
        if operator == "/":
            return float(first) / float(second)
        if percent_sign:  # Decimal arithmetic makes 3.2% the very float that 0.032 is.
            return float(Decimal(first).scaleb(-2))
        return float(first)
    except ArithmeticError:
        raise BanditError(f"{quoted(text)} is not a finite number") from None


def split_list(text: str) -> list[str]:
    """The words of a list of numbers, with spaces, semicolons or commas between them."""
    if grouped := re.search(_GROUPED, text):
        raise BanditError(
            f"{quoted(grouped[0])} is ambiguous; leave out thousands separators, "
            "and put a space between values"
        )
    text = " ".join(text.split())
    # A space beside a slash, or before a percent sign, is within one number.
    text = re.sub(r" ?/ ?", "/", text.replace(" %", "%"))
    words: list[str] = []
    for piece in re.split(r",?[\s;]+", text.strip(",")):
        # A comma separates values only where it cannot be a decimal comma.
        if "." in piece or piece.count(",") > 1:
            words.extend(piece.split(","))
        else:
            words.append(piece)
    return [word for word in words if word]


def parse_means(text: str) -> list[tuple[str, float]]:
    """The numbers that are typed in one field, each with an empty name."""
    if re.fullmatch(_IN_BRACKETS, text.strip()):
        text = text.strip()[1:-1]
    numbers = []
    for place, word in enumerate(split_list(text), 1):
        with inside(f"value {place}"):
            numbers.append(("", parse_number(word)))
    return numbers


def as_typed(value: float) -> str:
    """A parameter in its shortest form: 1000, 0.05, 1e-6."""
    text = str(value) if isinstance(value, int) else f"{value:.12g}"
    if "e" not in text:
        return text
    return re.sub(r"e\+?(-?)0*", r"e\1", text)


def in_full(value: float) -> str:
    """A true mean, with the digits that it was typed with: 1000.4, where `brief` says 1,000."""
    if abs(value) < 10:
        return brief(value)
    return as_typed(to_digits(value, 8)).replace("-", "−")


def fixed(value: float, decimals: int) -> str:
    """A measurement at a steady number of decimals, with a true minus sign."""
    if math.isnan(value):
        return "–"
    text = "∞" if math.isinf(value) else f"{abs(value):.{decimals}f}"
    reads_as_zero = not text.strip("0.")
    return f"−{text}" if value < 0 and not reads_as_zero else text


def measurement(value: float, decimals: int, *, in_percent: bool) -> str:
    """A number as `fixed` writes it, or with the same digits in percent: 0.0106 or 1.06%."""
    if in_percent and math.isfinite(value):
        return fixed(100 * value, max(decimals - 2, 0)) + "%"
    return fixed(value, decimals)


def distinguishing_decimals(values: Iterable[float], fewest: int, most: int) -> int:
    """The fewest decimals in a range that tell the highest value from the others, if any do."""
    top_two = sorted({value for value in values if math.isfinite(value)})[-2:]
    for decimals in range(fewest, most):
        texts = {fixed(value, decimals) for value in top_two}
        if len(texts) == len(top_two):
            return decimals
    return most


def percent(share: float) -> str:
    """A share as a short percentage, never 0% or 100% for a share that is not quite that."""
    if not math.isfinite(share):
        return "–"
    if not 0 < share < 1:
        return f"{share:.0%}"
    to_nearer_end = min(share, 1 - share)
    # A percentage has two decimals fewer than its share, and two digits of the distance are shown.
    decimals = _first_decimal(to_nearer_end) - 1
    decimals = min(max(decimals, 1), _MOST_PERCENT_DECIMALS)
    return f"{100 * share:.{decimals}f}".rstrip("0").rstrip(".") + "%"


def _first_decimal(positive: float) -> int:
    """The decimal place of a number's first digit: 2 for 0.03, 0 for 3, and −1 for 30."""
    return -math.floor(math.log10(positive))


def so_many_runs(done: int, wanted: int) -> str:
    """How many runs a result is of, such as "1,000 runs" or "200 of 1,000 runs"."""
    return f"{done:,} runs" if done == wanted else f"{done:,} of {wanted:,} runs"


def to_digits(value: float, digits: int) -> float:
    """A number rounded to so many significant digits."""
    return float(f"{value:.{digits}g}")


def rounded_up(least: float) -> float:
    """`least` rounded up to 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(n * power for n in (1, 2, 5, 10) if n * power >= least * (1 - 1e-12))


def brief(value: float) -> str:
    """A number to about three digits, for labels: 0.7, 18.4, 12,345, 2.5e9."""
    # Two sums that differ only by rounding error must get the same label.
    value = to_digits(value, 12)
    if not math.isfinite(value):
        return fixed(value, 0)
    if abs(value) >= _LARGEST_IN_FULL:
        text = re.sub(r"\.?0*e\+0*", "e", f"{value:.2e}")
    elif abs(value) >= 100:
        text = f"{value:,.0f}"
    else:
        text = as_typed(float(f"{value:z.3g}"))
    return re.sub("^-", "−", text)
