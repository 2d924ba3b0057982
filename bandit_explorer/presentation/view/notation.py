"""Formulas in the symbols of either source. They are written once, in the app's short symbols."""

import re

NOTATIONS = {
    "short": "Short symbols",
    "slides": "CS/Stat 184's symbols",
    "book": "Lattimore and Szepesvári's symbols",
}

# \each and \samples are counts that need another letter where n is the horizon.
_SHORT = {r"\each": "n", r"\samples": "n"}
_SYMBOLS = {
    "short": _SHORT,
    "slides": _SHORT
    | {
        r"\hat{\mu}^{*}": r"\max_j \hat{\mu}_t^{(j)}",
        r"\hat{\mu}": r"\hat{\mu}_t^{(k)}",
        r"\mu^*": r"\mu^{(k^\star)}",
        r"\mu_k": r"\mu^{(k)}",
        r"\mu_{A_t}": r"\mu^{(a_t)}",
        r"\Delta_k": r"\Delta^{(k)}",
        r"\Delta_1": r"\Delta^{(1)}",
        r"\sigma_k": r"\sigma^{(k)}",
        r"U^*": r"U_t^{(k^\star)}",
        r"U_{A_t}": r"U_t^{(a_t)}",
        r"N_{A_t}": r"N_t^{(a_t)}",
        "N": "N_t^{(k)}",
        "A_t": "a_t",
    },
    "book": {
        r"\each": "m",
        r"\samples": "s",
        r"\hat{\mu}^{*}": r"\max_j \hat{\mu}_j(t-1)",
        r"\hat{\mu}": r"\hat{\mu}_i(t-1)",
        r"N_{A_t}": r"T_{A_t}(t-1)",
        r"\ln": r"\log",
        "N": "T_i(t-1)",
        "T": "n",
        "k": "i",
    },
}
# These are matched whole and kept, so that no letter in them is taken for a symbol: a number's
# placeholder, words in a text command, and the name of any other command.
_KEPT = (
    r"<\w+>|\\(?:text[a-z]*|math[a-z]+|operatorname\*?|mbox|color|tag\*?|begin|end)\{[^}]*\}"
    r"|\\math(?:bb|cal|rm|scr) +[A-Za-z]|\\[A-Za-z]+"
)
_HORIZON_PHRASE = re.compile(r"\b(at|by|before|horizon|to) T\b")


def _lookahead_for(symbol: str) -> str:
    """The pattern that says what must not follow a symbol."""
    if symbol in ("N", "T", r"\hat{\mu}"):
        return "(?!_)"  # If it already has a subscript, the writer means it as it stands.
    if re.fullmatch(r"\\[a-z]+", symbol):
        return "(?![A-Za-z])"  # With more letters, it would be another command.
    return ""


def _pattern(symbols: dict[str, str]) -> re.Pattern[str]:
    """The pattern that matches any of the symbols, or any text that is to be kept."""
    longest_first = sorted(symbols, key=len, reverse=True)
    alternatives = [re.escape(symbol) + _lookahead_for(symbol) for symbol in longest_first]
    return re.compile("|".join([*alternatives, _KEPT]))


_PATTERNS = {notation: _pattern(symbols) for notation, symbols in _SYMBOLS.items()}


def written(latex: str, notation: str) -> str:
    """A formula in the app's short symbols, rewritten in one of the `NOTATIONS`."""
    symbols = _SYMBOLS[notation]

    def rewritten(match: re.Match[str]) -> str:
        new = symbols.get(match[0], match[0])
        if new == match[0]:
            return new
        is_script = latex[: match.start()].endswith(("_", "^"))
        if is_script and len(new) > 1:
            return f"{{{new}}}"
        if "^" in new and latex[match.end() :].startswith("^"):
            return f"({new})"  # Without brackets, it would have two superscripts.
        # The space keeps a letter from joining the name of a command before it.
        return new if new.startswith("\\") else f" {new}"

    return _PATTERNS[notation].sub(rewritten, latex).replace("_ ", "_")


def said(text: str, notation: str) -> str:
    """One of the app's own labels, such as "918 at T", with the notation's letter for T."""
    return _HORIZON_PHRASE.sub(r"\1 n", text) if notation == "book" else text


def pulls_label(notation: str) -> str:
    """The heading over the arms' counts of pulls."""
    return "pulls Tᵢ" if notation == "book" else "pulls N"
