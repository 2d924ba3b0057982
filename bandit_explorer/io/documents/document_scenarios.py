"""Finding and changing the scenarios in a document, which is a scenario, a scene or a lesson."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar, cast

from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene

Document = Scenario | Scene | Lesson
AnyDocument = TypeVar("AnyDocument", bound=Document)
ScenarioChange = Callable[[Scenario], Scenario]


def scenarios_in(document: Document) -> list[Scenario]:
    """Every scenario of the document, its ghosts included."""
    if isinstance(document, Lesson):
        return [scenario for page in document.pages for scenario in scenarios_in(page.opening)]
    if isinstance(document, Scene):
        if document.view.ghost is None:
            return [document.scenario]
        return [document.scenario, document.view.ghost]
    return [document]


def classes_in(document: Document) -> list[PythonPolicy]:
    """The document's Python policies, each of them once."""
    policies = [policy for scenario in scenarios_in(document) for policy in scenario.classes]
    return list(dict.fromkeys(policies))


def with_scenarios(document: AnyDocument, change: ScenarioChange) -> AnyDocument:
    """The document with `change` applied to each scenario; the same object if none changes."""
    if all(change(scenario) is scenario for scenario in scenarios_in(document)):
        return document
    return cast(AnyDocument, _changed(document, change))


def as_saved(document: AnyDocument) -> AnyDocument:
    """The document with only so much of each scenario as a file holds."""
    return with_scenarios(document, lambda scenario: scenario.as_saved)


def _changed(document: Document, change: ScenarioChange) -> Document:
    if isinstance(document, Lesson):
        pages = [page.revised(with_scenarios(page.opening, change)) for page in document.pages]
        return replace(document, pages=pages)
    if isinstance(document, Scene):
        ghost = document.view.ghost
        if ghost is not None:
            ghost = change(ghost)
        return replace(document.viewed(ghost=ghost), scenario=change(document.scenario))
    return change(document)
