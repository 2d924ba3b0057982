"""A user's Python code, once they have allowed it: files as they were read, or a live class."""

import hashlib
import inspect
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.storage import read_bytes
from bandit_explorer.model.class_code import notebook, outline
from bandit_explorer.model.class_code.class_errors import NoPolicy, NotPython
from bandit_explorer.model.class_code.fence import Fence
from bandit_explorer.model.class_code.helpers import Layout, layout_of
from bandit_explorer.model.class_code.outline import Likeness

SUFFIXES = (".py", notebook.SUFFIX)
_MOST_CLASSES_LISTED = 12


@dataclass(frozen=True)
class CodeFiles:
    """The code of a file and of its helpers. Reading it runs nothing.

    Its hash keys every result that comes of it.
    """

    path: str
    digest: str
    text: bytes = field(compare=False, repr=False)
    layout: Layout = field(compare=False, repr=False)
    saved: str = field(compare=False)  # This time of day tells two versions apart.
    cells: notebook.Cells | None = field(compare=False, repr=False)  # Only a notebook has them.

    @classmethod
    def read(cls, path: str, fence: Fence | None = None) -> "CodeFiles":
        """Read the file at `path`, and the user's modules that it imports within any `fence`."""
        if Path(path).exists() and not Path(path).is_file():
            raise BanditError("is not an ordinary file", file=path)
        if path.lower().endswith(notebook.SUFFIX):
            text = read_bytes(path, notebook.MOST_BYTES)
            with inside(file=path):
                cells = notebook.read_cells(text)
        else:
            text = read_bytes(path)
            cells = None
        source = cells.source if cells else text
        layout = layout_of(Path(path), source, fence)
        all_texts = source, sorted(layout.helpers.items())
        digest = hashlib.sha256(repr(all_texts).encode()).hexdigest()
        latest = max(map(_saved_at, (path, *layout.helpers)))
        saved = time.strftime("%H:%M:%S", time.localtime(latest))
        return cls(path, digest, text, layout, saved, cells)

    @property
    def source(self) -> bytes:
        """The file's Python, which for a notebook is that of its cells."""
        return self.cells.source if self.cells else self.text

    def place(self, line: int) -> str:
        """Words that find a line of `source` in the file."""
        return self.cells.place(line) if self.cells else f"line {line}"

    @property
    def texts(self) -> dict[str, bytes]:
        """The text of the file and of each helper, by its path."""
        return {self.path: self.text, **self.layout.helpers}

    def likenesses(self, choose: str) -> dict[str, Likeness]:
        """How much each of the file's classes is like a policy."""
        try:
            return outline.likenesses(self.source, self.layout.helpers.values(), choose)
        except SyntaxError as error:
            problem = f"{error.msg} ({self.place(error.lineno or 1)})"
        except outline.NOT_PYTHON as error:
            problem = str(error) or "it is nested too deeply"
        raise NotPython(f"is not valid Python: {problem}", file=self.path)

    def policy_names(self, choose: str = "choose") -> list[str]:
        """The file's classes that are most like policies."""
        classes = self.likenesses(choose)
        if not classes:
            raise NoPolicy("defines no class", file=self.path)
        best = max(classes.values())
        return [name for name, likeness in classes.items() if likeness == best]

    def methods_of(self, class_name: str) -> dict[str, list[str]]:
        """The names of the parameters of each method of one of its classes."""
        return outline.methods_of((*self.layout.helpers.values(), self.source), class_name)

    def only_policy(self, choose: str) -> str:
        """The name of the file's one policy, for a user who has named no class."""
        names = self.policy_names(choose)
        first = names[0]
        if len(names) > 1:
            file = Path(self.path).name
            listed = ", ".join(names[:_MOST_CLASSES_LISTED])
            remedy = f'name one, as in {file}:{first}, or class = "{first}" in a scenario file'
            raise BanditError(f"{file} has several classes ({listed}); {remedy}")
        return first


def _saved_at(path: str) -> float:
    try:
        return Path(path).stat().st_mtime
    except OSError:  # An editor has just taken it away, to put a new one in its place.
        return time.time()


@dataclass(frozen=True)
class CopiedClass:
    """A live class as it stood at one moment. Each run unpacks it anew."""

    pickled: bytes


@dataclass(frozen=True)
class LiveClass:
    """A class that a script or a notebook has handed over. Only copies of it ever play."""

    cls: type

    @property
    def own_file(self) -> str:
        """The module's file from which the class could be loaded again; empty if it has none."""
        module = inspect.getmodule(self.cls)
        is_there = getattr(module, self.cls.__name__, None) is self.cls
        file = getattr(module, "__file__", None) or ""
        is_own = is_there and self.cls.__module__ != "__main__" and file.endswith(".py")
        return file if is_own else ""

    def methods_of(self, class_name: str) -> dict[str, list[str]]:
        """The names of the parameters of each of the class's methods."""
        methods = inspect.getmembers(self.cls, inspect.isfunction)
        return {name: list(inspect.signature(method).parameters) for name, method in methods}

    def copied(self) -> CopiedClass:
        # This loads cloudpickle, which most uses of the app never need.
        from bandit_explorer.model.class_code.copying import packed

        return CopiedClass(packed(self.cls))

    def __reduce__(self) -> tuple[Any, ...]:
        return CopiedClass, (self.copied().pickled,)


class Halted(NamedTuple):
    """What stands for code that is allowed, but was stopped or cannot be read."""

    reason: str
    live: LiveClass | None = None  # A script's class is kept, since no file could bring it back.


Code = CodeFiles | LiveClass | CopiedClass | Halted
