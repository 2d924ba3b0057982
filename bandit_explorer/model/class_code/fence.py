"""What keeps one student's imports out of the other students' files."""

import os
from pathlib import Path
from typing import NamedTuple


class Fence(NamedTuple):
    """A submission's `own` folder, and the `lab` folder that holds everybody's."""

    own: Path
    lab: Path

    @classmethod
    def around(cls, folder: Path, lab: Path | None = None) -> "Fence":
        """The fence of a folder that lies in the lab's, unless that `lab` is given."""
        return cls(folder.resolve(), (lab or folder.absolute().parent).resolve())

    def keeps_out(self, path: str | Path) -> bool:
        """Whether a file is in the lab's folder, but is no part of this submission."""
        real = Path(os.path.realpath(path))
        return real.is_relative_to(self.lab) and not real.is_relative_to(self.own)
