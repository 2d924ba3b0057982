"""The options that add a user's Python classes to a FILE."""

import argparse
from dataclasses import replace

from bandit_explorer.base.errors import inside
from bandit_explorer.base.limits import MAX_TEXT
from bandit_explorer.cli.flags import Add
from bandit_explorer.model.policies.python_class import PythonPolicy


def class_options(add: Add) -> None:
    about = "add a class as a policy, and allow that class alone"
    add("--python", action="append", default=[], metavar="FILE:CLASS", help=about)


def added_classes(options: argparse.Namespace) -> list[PythonPolicy]:
    with inside("--python"):
        policies = [PythonPolicy(words) for words in dict.fromkeys(options.python)]
    return [replace(policy, name=policy.class_name[:MAX_TEXT]) for policy in policies]
