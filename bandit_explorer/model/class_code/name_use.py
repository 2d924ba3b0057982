"""Which of a file's global names a statement at its top level reads, sets and changes."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (*DEFINITIONS, ast.Lambda, *_COMPREHENSIONS)


class NameUse(NamedTuple):
    """The global names that one statement uses."""

    reads: set[str]  # now, or later in a function that it defines
    sets: set[str]
    changes: set[str]  # in place, as by `table[0] = 1` or `table.append(1)`
    calls: set[str]  # These are called as it runs, or are handed to something that is.

    @classmethod
    def of(cls, statement: ast.stmt) -> "NameUse":
        nodes = list(_in_scope([statement]))
        calls: set[str] = set()
        if not isinstance(statement, DEFINITIONS):
            for node in ast.walk(statement):
                if isinstance(node, ast.Call) and not _is_setattr(node):
                    calls |= _read([node])
        return cls(_read([statement]), _bound(nodes), _changed(nodes), calls)


def changed_by_calling(function: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    """The global names that a function sets or changes."""
    nodes = list(_in_scope(function.body))
    return _declared_global(nodes) | (_changed(nodes) - _locals_of(function))


def changes_an_argument(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return bool(_changed(_in_scope(function.body)) & _parameters(function))


def _in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and all within them, but nothing within a function, a class or a comprehension."""
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, _SCOPES):
            waiting.extend(ast.iter_child_nodes(node))


def _read(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that the nodes read, less those that are local to a function within them."""
    names = set()
    for node in _in_scope(nodes):
        match node:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                names.add(name)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                names |= _read(ast.iter_child_nodes(node)) - _locals_of(node)
                names |= _read([node.args])  # In `def f(c=c)`, the default is the global.
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                own = _bound(_in_scope(each.target for each in node.generators))
                names |= _read(ast.iter_child_nodes(node)) - own
                names |= _read([node.generators[0].iter])
            case ast.ClassDef():
                names |= _read(ast.iter_child_nodes(node))
    return names


def _locals_of(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> set[str]:
    nodes = list(_in_scope(ast.iter_child_nodes(function)))
    return (_bound(nodes) | _parameters(function)) - _declared_global(nodes)


def _parameters(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> set[str]:
    return {each.arg for each in _in_scope([function.args]) if isinstance(each, ast.arg)}


def _declared_global(nodes: Iterable[ast.AST]) -> set[str]:
    return {name for node in nodes if isinstance(node, ast.Global) for name in node.names}


def _bound(nodes: Iterable[ast.AST]) -> set[str]:
    """The names to which the nodes give a value. `from x import *` gives one to "*"."""
    names = set()
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()):
                names.add(name)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.add(node.name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
    return names


def _changed(nodes: Iterable[ast.AST]) -> set[str]:
    """The names whose objects get an item or an attribute, or have a method called for effect."""
    names = set()
    for node in nodes:
        match node:
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                names.add(_root(node))
            case ast.Expr(ast.Call(ast.Attribute(owner))):
                names.add(_root(owner))
            case ast.Call(args=[owner, *_]) if _is_setattr(node):
                names.add(_root(owner))
    return names - {""}


def _root(node: ast.expr) -> str:
    """The name with which an expression such as `a.b[0].c` starts; empty if there is none."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _is_setattr(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and call.func.id == "setattr"
