"""The question that arises when more than one method of a class could have a role."""

from typing import Any

from bandit_explorer.base.errors import BanditError

MOST_OFFERED = 6
_FORMS = {
    "choose": "choose(self) to give an arm's number",
    "update": "update(self, arm, reward)",
    "setup": "a constructor that does it all",
}


class MethodQuestion(BanditError):
    """An error that the user settles by naming a method. The window offers them as buttons."""

    def __init__(self, words: str, role: str, methods: tuple[str, ...]) -> None:
        """Ask the question.

        Args:
            words: The question, without its mark.
            role: The policy's field that the answer goes in: "choose", "update" or "setup".
            methods: The names that could be the answer.
        """
        self.words = words
        self.role = role
        self.methods = methods[:MOST_OFFERED]
        offered = " or ".join(f"{name}()" for name in self.methods)
        remedy = f"To say so, {how_to_name(role, methods[0])}. If none does, write {_FORMS[role]}"
        super().__init__(f"{words}: {offered}? {remedy}")

    def __reduce__(self) -> tuple[Any, ...]:
        return MethodQuestion, (self.words, self.role, self.methods)


def how_to_name(role: str, method: str) -> str:
    """Words on how to give a method a role, in a command, in a file and in the window."""
    return f'name it with --{role} {method}, as {role} = "{method}", or on its card in the window'
