"""The options that add a user's Python classes to a FILE."""

import argparse
from dataclasses import replace
from typing import Any

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_TEXT
from bandit_explorer.cli.flags import Add
from bandit_explorer.model.class_code.arguments import ArgumentsTable, read_argument
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.class_run import share_out

_METHODS = {
    "setup": "a method of that class to call before round 1",
    "choose": "the method of that class that gives an arm (choose)",
    "update": "the method of that class that is told the reward (update)",
}


def class_options(add: Add) -> None:
    about = "add a class as a policy, and allow that class alone"
    add("--python", action="append", default=[], metavar="FILE[:CLASS]", help=about)
    about = 'a value for each such class that takes it; "K" is the arms, and "T" the horizon'
    add("--argument", action="append", default=[], metavar="NAME=VALUE", help=about)
    for role, about in _METHODS.items():
        add(f"--{role}", metavar="METHOD", help=about)


def added_classes(options: argparse.Namespace) -> list[PythonPolicy]:
    given = [key for key in ("argument", *_METHODS) if getattr(options, key) not in (None, [])]
    if given and not options.python:
        raise BanditError("is for a class; add one with --python FILE[:CLASS]", f"--{given[0]}")
    methods = _methods(options)
    with inside("--argument"):
        arguments = _arguments(options.argument)
    with inside("--python"):
        policies = list(dict.fromkeys(PythonPolicy(words, **methods) for words in options.python))
    if arguments:
        with inside("--argument"):
            policies = share_out(arguments, policies)
    return [replace(policy, name=policy.class_name[:MAX_TEXT]) for policy in policies]


def _methods(options: argparse.Namespace) -> dict[str, Any]:
    methods = {}
    for role in _METHODS:
        if (name := getattr(options, role)) is not None:
            with inside(f"--{role}"):
                methods[role] = PythonPolicy.parameters()["choose"].clean(name)
    return methods


def _arguments(texts: list[str]) -> dict[str, Any]:
    arguments = {}
    for name, value in map(read_argument, texts):
        if name in arguments:
            raise BanditError(f"gives {name} twice; to try several values, use sweep")
        arguments[name] = value
    return dict(ArgumentsTable("", "").clean(arguments))
