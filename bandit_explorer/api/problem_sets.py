"""The public function that prints a problem set. Qt is loaded only for a PDF."""

from functools import partial

from bandit_explorer.api import display, notices
from bandit_explorer.api.arguments import check_flag, check_path, checked, scenario_before_path
from bandit_explorer.base.errors import inside
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.storage import PathLike
from bandit_explorer.io.problem_sets import files, sheets
from bandit_explorer.io.problem_sets.blocks import Document
from bandit_explorer.io.problem_sets.variants import VARIANTS, Variant, choose, listed
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.view.state import OPTIONS


@checked(
    scenario=scenario_before_path, variants=VARIANTS.clean, key=check_path, one_per_page=check_flag
)
def exercises(
    scenario: Scenario,
    path: PathLike,
    *,
    variants: int,
    key: PathLike | None = None,
    policy: int = 1,
    one_per_page: bool = False,
    notation: str = "short",
    progress: Progress | None = None,
) -> list[Variant]:
    """Write a sheet of different exercises on which arm a policy pulls, and list their answers.

    The answers vary, at least half turn on the bonus, and none is a near tie. The scenario's seed
    fixes them. If anything fails, the files that were there stay as they were.

    Args:
        scenario: Its runs supply the exercises.
        path: The sheet to write, as .pdf or .tex.
        variants: How many exercises, from 1 to 200.
        key: The worked key to write, as .pdf or .tex. By default there is none.
        policy: The policy that they are about, counted from 1.
        one_per_page: Whether each variant has a page of its own, with the policy's rule.
        notation: The symbols of the formulas: "short", "slides" or "book".
        progress: A function that is told the share done of each step, and may raise to stop.
    """
    with inside("policy"):
        position = OPTIONS["policy"].read(policy, scenario)
    with inside("notation"):
        notation = OPTIONS["notation"].read(notation, scenario)
    files.check([path] if key is None else [path, key])
    report = ignore_progress if progress is None else progress
    chosen = choose(scenario, position, variants, notation, report)
    notices.warn_of_assumptions(assumptions.broken(scenario, [position]))
    documents = {path: sheets.sheet(chosen, one_per_page=one_per_page)}
    if key is not None:
        documents[key] = sheets.key(chosen)
    files.write(documents, partial(_as_pdf, progress=report))
    return listed(chosen)


def _as_pdf(document: Document, progress: Progress) -> bytes:
    with display.drawing():
        from bandit_explorer.render.export import printed_sheets

        return printed_sheets.encode(document, progress)
