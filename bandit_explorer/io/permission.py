"""Letting the Python policies of a document run. Only the user does that; no file can."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from bandit_explorer.base.errors import BanditError
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.class_code.user_code import Source
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene

Document = TypeVar("Document", bound=Scenario | Scene | Lesson)


def scenarios_in(document: Scenario | Scene | Lesson) -> list[Scenario]:
    if isinstance(document, Lesson):
        return [each for page in document.pages for each in scenarios_in(page.opening)]
    if isinstance(document, Scene):
        return list(filter(None, (document.scenario, document.view.ghost)))
    return [document]


def classes_in(document: Scenario | Scene | Lesson) -> list[PythonPolicy]:
    return list(dict.fromkeys(p for each in scenarios_in(document) for p in each.classes))


def with_scenarios(document: Document, change: Callable[[Scenario], Scenario]) -> Document:
    """The document with each of its scenarios changed; itself, if that changes none."""
    if all(change(each) is each for each in scenarios_in(document)):
        return document
    changed: Scenario | Scene | Lesson
    if isinstance(document, Lesson):
        pages = [replace(p, opening=with_scenarios(p.opening, change)) for p in document.pages]
        changed = replace(document, pages=pages)
    elif isinstance(document, Scene):
        ghost = document.view.ghost and change(document.view.ghost)
        changed = replace(document.viewed(ghost=ghost), scenario=change(document.scenario))
    else:
        assert isinstance(document, Scenario)
        changed = change(document)
    return changed  # type: ignore[return-value]


def as_saved(document: Document) -> Document:
    return with_scenarios(document, lambda scenario: scenario.as_saved)


def allowed(document: Document) -> Document:
    """The document with the code of every Python policy read from its file."""
    sources = {p.file: Source.read(p.file) for p in classes_in(document) if p.held_back}

    def give(policy: PythonPolicy) -> PythonPolicy:
        return policy.with_code(sources[policy.file]) if policy.held_back else policy

    return with_scenarios(document, lambda scenario: scenario.with_classes(give))


def with_added(document: Document, added: Sequence[PythonPolicy]) -> Document:
    """The document with these classes.

    Where it names one already, that one is given its code, and any arguments and method names.
    """
    by_place = {(policy.file, policy.class_name): policy for policy in added}

    def give(policy: PythonPolicy) -> PythonPolicy:
        same = by_place.get((policy.file, policy.class_name))
        return _amended(policy, same) if same else policy

    def change(scenario: Scenario) -> Scenario:
        present = {(policy.file, policy.class_name) for policy in scenario.classes}
        new = [policy for policy in added if (policy.file, policy.class_name) not in present]
        return replace(scenario, policies=[*scenario.with_classes(give).policies, *new])

    return with_scenarios(document, change) if added else document


def _amended(policy: PythonPolicy, by: PythonPolicy) -> PythonPolicy:
    return replace(
        policy.with_code(by.code),
        arguments={**policy.arguments, **by.arguments},
        setup=by.setup or policy.setup,
        choose=policy.choose if by.choose == PythonPolicy.choose else by.choose,
        update=policy.update if by.update == PythonPolicy.update else by.update,
    )


def require(document: Scenario | Scene | Lesson, remedy: str) -> None:
    """Refuse a document that has a policy held back."""
    if reasons := [policy.held_back for policy in classes_in(document) if policy.held_back]:
        raise BanditError(f"{reasons[0]}; if you trust it, {remedy}")
