"""The part of a user's file that has to run to give its class, without the file's own experiment.

A notebook runs only the imports and definitions that the class needs. A script with no experiment
runs whole. One that has an experiment runs up to its first policy, and then what the class needs.
"""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from bandit_explorer.model.class_code.name_use import (
    DEFINITIONS,
    FUNCTIONS,
    NameUse,
    changed_by_calling,
    changes_an_argument,
)

# A call such as these prepares for the imports and the constants that follow it.
_PREPARING = re.compile(r"sys\.path\.\w+|[\w.]*random\.seed")
# With one of these names, a class can reach any other.
_REACHING_ANYTHING = {"globals", "eval", "exec"}
_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")


class Excerpt(NamedTuple):
    """The statements to run, and what a user should be told of the rest."""

    statements: list[ast.stmt]
    is_whole: bool
    redefined: list[str]  # The class needs these names, which are set more than once.
    left_unset: set[str]  # Only statements that do not run would set these names.


def excerpt_of(
    tree: ast.Module, class_name: str, policies: Collection[str], *, is_notebook: bool
) -> Excerpt:
    """What has to run of a file.

    Args:
        tree: The file.
        class_name: The class that is wanted.
        policies: All the file's policy classes. A statement that plays one is an experiment.
        is_notebook: Whether the file is a notebook.
    """
    uses = _uses(tree.body)
    policies = {class_name, *policies}
    playing = _playing(uses, policies)
    if is_notebook:
        head = []
        optional = [each for each in uses if each not in playing]
    else:
        head = _head(uses, policies, playing)
        optional = list(uses)
    kept = _needed(class_name, head, optional, uses)
    if not is_notebook and any(uses[each].reads & _REACHING_ANYTHING for each in kept):
        kept = set(uses)
    left_out = [each for each in uses if each not in kept]
    times_set = Counter(name for each in kept if not _imports(each) for name in uses[each].sets)
    # Python wants `from __future__` first, which a later cell of a notebook cannot be.
    in_order = sorted((each for each in uses if each in kept), key=lambda s: not _is_future(s))
    return Excerpt(
        statements=in_order,
        is_whole=not left_out,
        redefined=sorted(name for name, times in times_set.items() if times > 1),
        left_unset={name for each in left_out for name in uses[each].sets} - times_set.keys(),
    )


def _uses(statements: list[ast.stmt]) -> dict[ast.stmt, NameUse]:
    """The names that each statement uses, with those that it changes through a function."""
    uses = {each: NameUse.of(each) for each in statements}
    functions = {each.name: each for each in statements if isinstance(each, FUNCTIONS)}
    leads_to = {name: uses[function].reads for name, function in functions.items()}
    changed_by = {name: changed_by_calling(function) for name, function in functions.items()}
    modules = {name for each in statements if _imports(each) for name in uses[each].sets}
    for statement, use in uses.items():
        if _is_guarded(statement):
            uses[statement] = NameUse(set(), set(), set(), set())
            continue
        for name in _reached(use.calls, leads_to) & functions.keys():
            use.changes.update(changed_by[name])
            if name in use.calls and changes_an_argument(functions[name]):
                use.changes.update(use.calls - functions.keys())
        if not isinstance(statement, ast.Assign):  # `np.save(...)` does not change `np`.
            use.changes.difference_update(modules)
    return uses


def _playing(uses: Mapping[ast.stmt, NameUse], policies: Collection[str]) -> set[ast.stmt]:
    """The statements that play a policy, or that use what such a statement has made."""
    leads_to: dict[str, set[str]] = {}
    results: set[str] = set()
    playing = set()
    for statement, use in uses.items():
        if isinstance(statement, DEFINITIONS):
            leads_to[statement.name] = use.reads
            results -= use.sets
        elif use.reads & results or not _reached(use.calls, leads_to).isdisjoint(policies):
            playing.add(statement)
            results |= use.sets
        else:
            results -= use.sets
            leads_to |= dict.fromkeys(use.sets, use.reads)  # It may be a list of the classes.
    return playing


def _head(
    uses: Mapping[ast.stmt, NameUse], policies: set[str], playing: set[ast.stmt]
) -> list[ast.stmt]:
    """The statements of a script that run whether or not the class needs them."""
    statements = list(uses)
    for position, statement in enumerate(statements):
        if uses[statement].sets & policies:
            foot = statements[position + 1 :]
            if playing or any(isinstance(each, ast.For | ast.While) for each in foot):
                return statements[:position]
            break
    return statements


def _needed(
    class_name: str,
    head: list[ast.stmt],
    optional: list[ast.stmt],
    uses: Mapping[ast.stmt, NameUse],
) -> set[ast.stmt]:
    """The `head`, and those `optional` statements that set or change what the class needs."""
    always = [each for each in optional if _is_preparing(each) or _is_future(each)]
    writers: dict[str, list[ast.stmt]] = {}
    for statement in optional:
        for name in uses[statement].sets | uses[statement].changes:
            writers.setdefault(name, []).append(statement)
    leads_to = {
        name: {read for each in statements for read in uses[each].reads}
        for name, statements in writers.items()
    }
    wanted = {class_name, "*"}.union(*(uses[each].reads for each in always))
    needed = [each for name in _reached(wanted, leads_to) for each in writers.get(name, ())]
    return {*head, *always, *needed}


def _reached(names: Iterable[str], leads_to: Mapping[str, set[str]]) -> set[str]:
    """The names, those that they lead to, and so on."""
    reached = set(names)
    waiting = list(reached)
    while waiting:
        new = leads_to.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached


def _imports(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _is_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def _is_guarded(statement: ast.stmt) -> bool:
    """Whether it is under `if __name__ == "__main__":`, and so does nothing here."""
    if not isinstance(statement, ast.If) or statement.orelse:
        return False
    return ast.unparse(statement.test) in _GUARDS


def _is_preparing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(function)):
            return bool(_PREPARING.fullmatch(ast.unparse(function)))
    return False
