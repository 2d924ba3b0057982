"""An index as lecture notes write it, turned into the plain names that the parser reads."""

import re
from collections.abc import Collection, Mapping

TOTAL = "(mean*N)"  # An arm's total reward has no variable of its own.

# These patterns match the parts of a rule around its index, as in A_t = argmax_a [index].
_SUBSCRIPT = r"_\s*(?:\w|\{(?:\\[{}]|[^{}])*\})"
_LEFT_SIDE = r"^[\w\\{}^*]+(?:\([\w\s,()]*\))?\s*(?::?=(?!=)|\\doteq)"
_OPERATOR = r"\s*\\?arg(?:\s|\\,)*\\?max"
_ARGMAX = rf"^(?:{_OPERATOR}(?:{_SUBSCRIPT})?|\s*\\underset\{{[^{{}}]*\}}\{{{_OPERATOR}\}})"
_SIZED_BRACKET = r"\\(?:left|right|[bB]igg?[lr]?)\s*([][()])"
_BRACKETS = str.maketrans("[]", "()")
_WORD = r"\\?(?P<word>[^\W\d_]+)"
# Each accent becomes part of the name, so that \hat{\mu}_i is mu_hat_i.
_ACCENTS = {
    "hat": (r"\\(?:wide)?hat", "\u0302"),
    "bar": (r"\\(?:bar|overline)", "[\u0304\u0305]"),
}

# A symbol is a name, with any subscript in braces and any arguments, as in N_{a}(t − 1).
_ARM = "[aijk]"
_ROUND = r"t(?:\s*[-−]\s*1)?"
_ARGUMENTS = rf"\(\s*(?:(?:s\s*,\s*)?{_ARM}(?:\s*,\s*{_ROUND})?|{_ROUND}(?:\s*,\s*{_ARM})?)\s*\)"
_SYMBOL = re.compile(
    r"\\?(?P<stem>[^\W\d]\w*)"
    r"(?P<subscript>(?<=_)\{[^{}]*\})?"
    rf"(?P<arguments>\^\{{\({_ARM}\)\}}(?:_t)?|{_ARGUMENTS})?"
)

# These names can stand for one variable only. Those of the second table must have arguments.
_OWN = r"(_[aijkt]\w*)?"
_CERTAIN = {"mean": rf"(mu|μ|[QqXxRrpm])_(hat|bar){_OWN}", "sd": rf"(sigma|σ)_hat{_OWN}"}
_CERTAIN_WITH_ARGUMENTS = {
    "mean": r"(Q|mean)(_[aijkt]{1,2})?",
    "sd": "sd",
    "N": r"[Nn]|[NnT]_[aijkt]{1,2}",
}

# Other names often stand for these variables, of which the likeliest comes first.
_LIKELY = {
    "n": ("t", "N", "T"),
    "N": ("t", "N"),
    r"[Nn]_?(p|parent|total)|total_?(pulls|plays|counts?)|round|time": ("t",),
    r"[NnT]_?[aijkt]{1,2}\d?|pulls|plays|counts?|visits": ("N",),
    r"(mu|μ|[QqXx]|Mean|MEAN|avg|average|value)(_\w+|[aijk]|hat|bar)?|theta_hat\w*": ("mean",),
    r"[wWS]_?[aijk]?|wins|rewards?|total": (TOTAL,),
    "SD|std": ("sd",),
}


def likely_meanings(name: str) -> tuple[str, ...]:
    """The variables that a name may well stand for, the likeliest first."""
    for pattern, meanings in _LIKELY.items():
        if re.fullmatch(pattern, name):
            return meanings
    return ()


def has_plain_n(text: str) -> bool:
    """Whether the formula has an N with no subscript and no arguments."""
    return any(match[0] == "N" for match in _SYMBOL.finditer(text))


def spelled_out(text: str, constants: Collection[str] = (), answers: Mapping[str, str] = {}) -> str:
    """The formula with a plain name for each symbol: a variable's, where only one can be meant.

    A name among the `constants` is never taken for a variable. `answers` has what the user
    says that some names stand for.
    """
    text = _with_named_accents(_index_alone(text))
    # Beside another symbol for the pulls, a plain N usually counts the pulls of all arms.
    is_n_taken = has_plain_n(text)

    def plain_name(name: str, has_arguments: bool) -> str:
        meaning = "" if name in constants else _certain_meaning(name, has_arguments)
        if meaning and not (meaning == "N" and is_n_taken):
            return meaning
        return answers.get(name, name)

    def plain_symbol(match: re.Match[str]) -> str:
        name = match["stem"] + _letters(match["subscript"] or "")
        arguments = match["arguments"] or ""
        drops_arguments = _name_an_arm_or_round(arguments, name, constants)
        if name == "N" and drops_arguments and is_n_taken:
            name = f"N_{_letters(arguments)}"
        word = plain_name(name, has_arguments=drops_arguments)
        follows_a_letter = text[: match.start()][-1:].isalpha()
        if word == match["stem"] and not drops_arguments:
            word = match[0].removesuffix(arguments)  # It keeps any backslash, as \log must.
        elif follows_a_letter:
            word = f" {word}"  # Only a backslash had parted the two names.
        if drops_arguments:
            return word
        return word + re.sub(r"\w+", lambda inner: answers.get(inner[0], inner[0]), arguments)

    return " ".join(_SYMBOL.sub(plain_symbol, text).split())


def _index_alone(text: str) -> str:
    """The index alone, where it is written as a rule: A_t = argmax [index]."""
    text = text.strip(" \t$").rstrip(",")
    # A command for a font gives way to its contents, and log_2 becomes log2.
    text = re.sub(r"\\(?:text|mathrm|mathit|operatorname\*?)\{([\w\\, ]+)\}", r" \1", text).strip()
    text = re.sub(r"log_\{?(2|10)\}?", r"log\1 ", text)
    text = re.sub(_SIZED_BRACKET, lambda match: match[1].translate(_BRACKETS), text)
    text = re.sub(_LEFT_SIDE, "", text)
    text, argmax_count = re.subn(_ARGMAX, "", text)
    if argmax_count:
        text = text.translate(_BRACKETS)
    return re.sub(r"(?<=[)}])\.$", "", text)  # A displayed formula may end with a full stop.


def _with_named_accents(text: str) -> str:
    """The text with each hat or bar spelled out, whether it is in LaTeX or a combining mark."""
    for name, (command, mark) in _ACCENTS.items():
        braced = rf"{command}\s*\{{\s*{_WORD}(?P<subscript>{_SUBSCRIPT})?\s*\}}"
        text = re.sub(braced, rf" \g<word>_{name}\g<subscript>\0", text)
        text = re.sub(rf"{command}(?![a-z])\s*{_WORD}", rf" \g<word>_{name}", text)
        text = re.sub(rf"([^\W\d_]){mark}", rf" \1_{name}\0", text)
    # The null marks where an accented letter ends, in case another name follows with no space.
    return re.sub(r"\0(?=[^\W_])", " ", text).replace("\0", "")


def _letters(subscript: str) -> str:
    """A subscript in braces, as part of a name. One with a star is about the best arm."""
    letters = re.sub(r"\W", "", subscript)
    if re.search(r"\*|star", subscript):
        return f"star_{letters}"
    return letters


def _name_an_arm_or_round(arguments: str, name: str, constants: Collection[str]) -> bool:
    """Whether the brackets after a name say of which arm or round it is, and are no factor."""
    if not arguments:
        return False
    inner_names = re.findall(r"[a-z]", arguments)
    if name == "N" and any(inner in constants for inner in inner_names):
        return False  # With a constant a, N(a) is N times a.
    if name in ("N", "Q", "mean", "sd") or re.search(rf"_(hat|bar|{_ARM}|t$)", name):
        return True
    is_free_letter = len(name) == 1 and name not in "tTKe"
    return (is_free_letter or name == "mu") and bool(re.search(_ARM, arguments))


def _certain_meaning(name: str, has_arguments: bool) -> str:
    """The only variable that a name can stand for; empty if there is no such one."""
    patterns = list(_CERTAIN.items())
    if has_arguments:
        patterns += _CERTAIN_WITH_ARGUMENTS.items()
    return next((meaning for meaning, pattern in patterns if re.fullmatch(pattern, name)), "")
