"""An index as lecture notes write it, turned into the plain names that the parser reads."""

import re
from collections.abc import Collection, Mapping

TOTAL = "(mean*N)"  # An arm's total reward has no variable of its own.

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

_ARM = "[aijk]"
_ROUND = r"t(?:\s*[-−]\s*1)?"
_ARGUMENTS = rf"\(\s*(?:(?:s\s*,\s*)?{_ARM}(?:\s*,\s*{_ROUND})?|{_ROUND}(?:\s*,\s*{_ARM})?)\s*\)"
_SYMBOL = re.compile(
    r"\\?(?P<stem>[^\W\d]\w*)"
    r"(?P<subscript>(?<=_)\{[^{}]*\})?"
    rf"(?P<arguments>\^\{{\({_ARM}\)\}}(?:_t)?|{_ARGUMENTS})?"
)

# The names that can stand for one variable only; the second kind, only where they have arguments.
_OWN = r"(_[aijkt]\w*)?"
_CERTAIN = {"mean": rf"(mu|μ|[QqXxRrpm])_(hat|bar){_OWN}", "sd": rf"(sigma|σ)_hat{_OWN}"}
_CERTAIN_WITH_ARGUMENTS = {
    "mean": r"(Q|mean)(_[aijkt]{1,2})?",
    "sd": "sd",
    "N": r"[Nn]|[NnT]_[aijkt]{1,2}",
}

# What other names often stand for, the likeliest first.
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
    return any(match[0] == "N" for match in _SYMBOL.finditer(text))


def spelled_out(text: str, constants: Collection[str] = (), answers: Mapping[str, str] = {}) -> str:
    """The formula with a plain name for each symbol: a variable's, where only one can be meant.

    A name among the `constants` is never taken for a variable. `answers` has what the user
    says that some names stand for.
    """
    text = _with_named_accents(_bare(text))
    # Beside another symbol for the pulls, a plain N usually counts the pulls of all arms.
    is_n_taken = has_plain_n(text)

    def plain(match: re.Match[str]) -> str:
        name = match["stem"] + _letters(match["subscript"] or "")
        arguments = match["arguments"] or ""
        are_dropped = _only_say_whose(arguments, name, constants)
        if name == "N" and are_dropped and is_n_taken:
            name = f"N_{_letters(arguments)}"
        meaning = "" if name in constants else _certain_meaning(name, are_dropped)
        if meaning == "N" and is_n_taken:
            meaning = ""
        word = meaning or answers.get(name, name)
        if word == match["stem"] and not are_dropped:
            word = match[0].removesuffix(arguments)
        elif text[: match.start()][-1:].isalpha():
            word = f" {word}"
        if are_dropped:
            return word
        return word + re.sub(r"\w+", lambda inner: answers.get(inner[0], inner[0]), arguments)

    return " ".join(_SYMBOL.sub(plain, text).split())


def _bare(text: str) -> str:
    """The index alone, where it is written as a rule: A_t = argmax [index]."""
    text = text.strip(" \t$").rstrip(",")
    text = re.sub(r"\\(?:text|mathrm|mathit|operatorname\*?)\{([\w\\, ]+)\}", r" \1", text).strip()
    text = re.sub(r"log_\{?(2|10)\}?", r"log\1 ", text)
    text = re.sub(_SIZED_BRACKET, lambda match: match[1].translate(_BRACKETS), text)
    text = re.sub(_LEFT_SIDE, "", text)
    text, rules = re.subn(_ARGMAX, "", text)
    if rules:
        text = text.translate(_BRACKETS)
    return re.sub(r"(?<=[)}])\.$", "", text)


def _with_named_accents(text: str) -> str:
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


def _only_say_whose(arguments: str, name: str, constants: Collection[str]) -> bool:
    """Whether the brackets after a name say of which arm or round it is, and are no factor."""
    inner_names = re.findall(r"[a-z]", arguments)
    if not arguments or any(inner in constants for inner in inner_names if name == "N"):
        return False
    if name in ("N", "Q", "mean", "sd") or re.search(rf"_(hat|bar|{_ARM}|t$)", name):
        return True
    is_one_letter = len(name) == 1 and name not in "tTKe"
    return (is_one_letter or name == "mu") and bool(re.search(_ARM, arguments))


def _certain_meaning(name: str, has_arguments: bool) -> str:
    patterns = list(_CERTAIN.items())
    if has_arguments:
        patterns += _CERTAIN_WITH_ARGUMENTS.items()
    return next((meaning for meaning, pattern in patterns if re.fullmatch(pattern, name)), "")
