"""Letting the Python policies of a document run. Only the user does that; no file can."""

from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.documents.document_scenarios import (
    AnyDocument,
    Document,
    classes_in,
    with_scenarios,
)
from bandit_explorer.model.class_code.user_code import CodeFiles
from bandit_explorer.model.policies.python_class import PythonPolicy


def allowed(document: AnyDocument) -> AnyDocument:
    """The document with the code of every Python policy read from its file."""
    held_back = [policy for policy in classes_in(document) if policy.held_back]
    sources = {policy.file: CodeFiles.read(policy.file) for policy in held_back}

    def with_its_code(policy: PythonPolicy) -> PythonPolicy:
        return policy.with_code(sources[policy.file]) if policy.held_back else policy

    return with_scenarios(document, lambda scenario: scenario.with_classes(with_its_code))


def require(document: Document, remedy: str) -> None:
    """Refuse a document that has a policy held back. `remedy` tells the user how to allow it."""
    reasons = [policy.held_back for policy in classes_in(document) if policy.held_back]
    if reasons:
        raise BanditError(f"{reasons[0]}; if you trust it, {remedy}")
