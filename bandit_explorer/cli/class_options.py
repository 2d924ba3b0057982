"""The options that add a user's Python classes to a FILE."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_TEXT
from bandit_explorer.cli.flags import Add
from bandit_explorer.cli.output import tell
from bandit_explorer.io.documents.document_scenarios import Document, classes_in
from bandit_explorer.model.class_code.arguments import ArgumentsTable, read_argument
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.class_run import share_out, what_is_recognised

_METHOD_HELP = {
    "setup": "a method of that class to call before round 1",
    "choose": "the method of that class that gives an arm, if its name is unusual",
    "update": "the method of that class that is told the reward, if its name is unusual",
}


def class_options(add: Add) -> None:
    """Add --python, and the options that say how its classes are made and called."""
    about = "add a class from a .py file or a notebook as a policy, and allow that class alone"
    add("--python", action="append", default=[], metavar="FILE[:CLASS]", help=about)
    about = 'a value for each such class that takes it; "K" is the arms, and "T" the horizon'
    add("--argument", action="append", default=[], metavar="NAME=VALUE", help=about)
    for role, about in _METHOD_HELP.items():
        add(f"--{role}", metavar="METHOD", help=about)


def added_classes(options: argparse.Namespace) -> list[PythonPolicy]:
    """The classes that --python names, with their arguments and the names of their methods."""
    given = [key for key in ("argument", *_METHOD_HELP) if getattr(options, key) not in (None, [])]
    if given and not options.python:
        raise BanditError("is for a class; add one with --python FILE[:CLASS]", f"--{given[0]}")
    methods = method_names(options)
    with inside("--argument"):
        arguments = given_arguments(options.argument)
    with inside("--python"):
        policies = list(dict.fromkeys(PythonPolicy(text, **methods) for text in options.python))
    if arguments:
        with inside("--argument"):
            policies = share_out(arguments, policies)
    return [replace(policy, name=policy.class_name[:MAX_TEXT]) for policy in policies]


def say_what_is_recognised(document: Document) -> None:
    """Tell on standard error how the document's classes are read, where that is not plain."""
    policies = {file_and_class(policy): policy for policy in classes_in(document)}
    for policy in policies.values():
        if sentences := what_is_recognised(policy):
            tell(f"{Path(policy.file).name}:{policy.own_title}: {sentences}")


def file_and_class(policy: PythonPolicy) -> tuple[str, str]:
    """What two Python policies have in common if they are of the same class."""
    return policy.file, policy.class_name


def with_added_classes(scenario: Scenario, added: Sequence[PythonPolicy]) -> Scenario:
    """The scenario with the added classes after its own policies.

    A class that the scenario names already is not added again. The policy there gets its code,
    and any arguments and method names.
    """
    added_by_class = {file_and_class(policy): policy for policy in added}

    def merged_if_added(policy: PythonPolicy) -> PythonPolicy:
        same_class = added_by_class.get(file_and_class(policy))
        return policy if same_class is None else _merged(policy, same_class)

    present = {file_and_class(policy) for policy in scenario.classes}
    new = [policy for policy in added if file_and_class(policy) not in present]
    return replace(scenario, policies=[*scenario.with_classes(merged_if_added).policies, *new])


def _merged(saved: PythonPolicy, added: PythonPolicy) -> PythonPolicy:
    """A file's policy, with its code and with whatever the command line says of the same class."""
    methods: dict[str, Any] = {}
    for role in _METHOD_HELP:
        default_name = getattr(PythonPolicy, role)
        if getattr(added, role) != default_name:
            methods[role] = getattr(added, role)
    arguments = {**saved.arguments, **added.arguments}
    return replace(saved.with_code(added.code), arguments=arguments, **methods)


def method_names(options: argparse.Namespace) -> dict[str, Any]:
    methods = {}
    for role in _METHOD_HELP:
        name = getattr(options, role)
        if name is not None:
            with inside(f"--{role}"):
                methods[role] = PythonPolicy.parameters()["choose"].clean(name)
    return methods


def given_arguments(texts: list[str]) -> dict[str, Any]:
    arguments = {}
    for name, value in map(read_argument, texts):
        if name in arguments:
            raise BanditError(f"gives {name} twice; to try several values, use sweep")
        arguments[name] = value
    return dict(ArgumentsTable("", "").clean(arguments))
