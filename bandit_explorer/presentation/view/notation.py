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
# What is matched first here and is no symbol stays as it is: a number's place, words, a command.
_KEPT = r"<\w+>|\\(?:text[a-z]*|math[a-z]+|operatorname)\{[^}]*\}|\\[A-Za-z]+"
_PHRASES = re.compile(r"\b(at|by|before|horizon|to) T\b")


def _pattern(symbols: dict[str, str]) -> re.Pattern[str]:
    def ending(symbol: str) -> str:
        """The pattern that must follow a symbol. One that has an index is the writer's own."""
        if symbol in ("N", "T", r"\hat{\mu}"):
            return "(?!_)"
        return "(?![A-Za-z])" if re.fullmatch(r"\\[a-z]+", symbol) else ""

    longest_first = sorted(symbols, key=len, reverse=True)
    return re.compile("|".join([*(re.escape(s) + ending(s) for s in longest_first), _KEPT]))


_PATTERNS = {notation: _pattern(symbols) for notation, symbols in _SYMBOLS.items()}


def written(latex: str, notation: str) -> str:
    symbols = _SYMBOLS[notation]

    def replace(match: re.Match[str]) -> str:
        new = symbols.get(match[0], match[0])
        if new != match[0] and latex[: match.start()].endswith(("_", "^")) and len(new) > 1:
            return f"{{{new}}}"
        if "^" in new and new != match[0] and latex[match.end() :].startswith("^"):
            return f"({new})"  # or it would have two superscripts
        return new if new == match[0] or new.startswith("\\") else f" {new}"

    return _PATTERNS[notation].sub(replace, latex).replace("_ ", "_")


def said(text: str, notation: str) -> str:
    """One of the app's own labels, such as "918 at T", with the horizon's letter."""
    return _PHRASES.sub(r"\1 n", text) if notation == "book" else text


def pulls_label(notation: str) -> str:
    return "pulls Tᵢ" if notation == "book" else "pulls N"
