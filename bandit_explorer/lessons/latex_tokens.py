"""Reading LaTeX a token at a time, with arguments as TeX takes them."""

import re
from collections.abc import Iterable, Sequence

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#[1-9#]|.", re.DOTALL)


class LatexError(ValueError):
    """LaTeX that cannot be read. The message is a clause, such as "has too many rows"."""


def tokens_of(latex: str) -> list[str]:
    """The commands, the parameters such as #1, and the other characters of some LaTeX."""
    return _TOKEN.findall(latex)


def is_command_word(token: str) -> bool:
    return token.startswith("\\") and token[1:].isalpha()


def joined(tokens: Iterable[str]) -> str:
    """The LaTeX of some tokens. A space keeps a letter from joining the command before it."""
    pieces = [""]
    for token in tokens:
        if token[:1].isalpha() and is_command_word(pieces[-1]):
            pieces.append(" ")
        if token:
            pieces.append(token)
    return "".join(pieces)


class Reader:
    """The tokens that are still to be read. It is true while there are any."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self._stack = list(reversed(tokens))

    def __bool__(self) -> bool:
        return bool(self._stack)

    def take(self) -> str:
        if not self._stack:
            raise LatexError("ends where an argument should follow")
        return self._stack.pop()

    def put_back(self, tokens: Sequence[str]) -> None:
        """Make these tokens the next to be read."""
        self._stack.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is no space, which stays unread. It is empty at the end."""
        return next((token for token in reversed(self._stack) if not token.isspace()), "")

    def skip_spaces(self) -> None:
        while self._stack and self._stack[-1].isspace():
            self._stack.pop()

    def accept(self, token: str) -> bool:
        """Read this token if it comes next, and return whether it did."""
        if self.peek() != token:
            return False
        self.skip_spaces()
        self.take()
        return True

    def accept_at_once(self, token: str) -> bool:
        """As `accept`, but no space may come before the token."""
        return self._stack[-1:] == [token] and self.accept(token)

    def rest(self) -> list[str]:
        """All the tokens that are left."""
        tokens = self._stack[::-1]
        self._stack = []
        return tokens

    def rest_of_part(self) -> list[str]:
        r"""The tokens that are left before the \right that ends the part being read, if any."""
        tokens: list[str] = []
        depth = 0
        while self._stack and (depth > 0 or self._stack[-1] not in (r"\right", r"\middle")):
            tokens.append(self._stack.pop())
            depth += {r"\left": 1, r"\right": -1}.get(tokens[-1], 0)
        return tokens

    def argument(self) -> list[str]:
        """The content of the next pair of braces, or else the next token."""
        self.skip_spaces()
        token = self.take()
        if token == "}":
            raise LatexError("has a closing brace where an argument should be")
        return self.until("}") if token == "{" else [token]

    def option(self) -> list[str] | None:
        """The content of the square brackets that come next, if any do."""
        return self.until("]") if self.accept("[") else None

    def until(self, end: str) -> list[str]:
        """The tokens before the next `end` that is in no braces. The end is read too."""
        tokens: list[str] = []
        depth = 0
        while self._stack:
            token = self._stack.pop()
            if token == end and depth == 0:
                return tokens
            if token == "{":
                depth += 1
            elif token == "}":
                depth -= 1
            tokens.append(token)
        raise LatexError("has a brace without its partner" if end == "}" else f"lacks a {end}")
