"""The files among what was dragged or copied."""

from pathlib import Path

from PySide6.QtCore import QMimeData


def files_in(data: QMimeData | None) -> list[Path]:
    """The local files, in their order. Other addresses are passed over."""
    if data is None:
        return []
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
