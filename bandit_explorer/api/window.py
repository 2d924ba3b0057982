"""The public function that opens the window, and the steps of it that the command line shares."""

import gc

from bandit_explorer.api import display, files, notices
from bandit_explorer.api.arguments import SCENARIO_OR_FILE, checked
from bandit_explorer.base.storage import PathLike
from bandit_explorer.io import library
from bandit_explorer.io.documents.document_scenarios import Document
from bandit_explorer.model.scenario import Scenario, example


@checked(scenario=SCENARIO_OR_FILE)
def show(scenario: Scenario | PathLike | None = None, *, allow_code: bool = False) -> None:
    """Open the window, and return when it closes.

    Args:
        scenario: A scenario, any file that the window opens, or a built-in name. By default it is
            the example.
        allow_code: Whether the Python policies that the file names may run without a question.
    """
    if scenario is None:
        open_window(example(), None)
    elif isinstance(scenario, Scenario):
        open_window(scenario, None)
    else:
        open_window(read_for_window(scenario, allow_code=allow_code), scenario)


def read_for_window(
    path: PathLike, *, allow_code: bool, warn: notices.Warn = notices.warn
) -> Document:
    """The document that the window starts with, as `files.read` gives it.

    For a table it is the example, over which the window then offers to import the table.
    """
    if files.is_a_table_file(path):
        return example()
    return files.read(path, allow_code=allow_code, warn=warn)


def open_window(document: Document, path: PathLike | None, *, stores_results: bool = False) -> None:
    """Show the document until the window closes. `path` is the file or name that it came from.

    Only the app itself `stores_results` on disk. A script may have changed what computes them.
    """
    if path is not None and library.is_built_in(path):
        path = None

    def run() -> None:
        from bandit_explorer.app.startup import run_window

        run_window(document, path, stores_results=stores_results)

    was_collecting = gc.isenabled()
    gc.disable()  # The window collects on its own timer, and loading Qt makes no garbage.
    try:
        display.application(needs_screen=True)
        with display.plain_imports():
            display.on_qt_thread(run)
    finally:
        if was_collecting:
            gc.enable()
