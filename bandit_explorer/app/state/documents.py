"""The former place of `app.documents.documents`, which stays until its last user has gone."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    return getattr(import_module("bandit_explorer.app.documents.documents"), name)
