"""The kinds of file that the dialogs for opening and saving list."""

from bandit_explorer.io.tables.limits import SUFFIXES
from bandit_explorer.lessons.lesson import IMAGE_SUFFIXES

SAVE_FILTER = "Scenarios and lessons (*.toml);;All files (*)"
_TABLE_PATTERNS = " ".join(f"*{suffix}" for suffix in SUFFIXES)
OPEN_FILTER = (
    f"Scenarios, lessons, slides, figures and tables (*.toml *.pdf *.png *.svg {_TABLE_PATTERNS})"
    ";;All files (*)"
)
TABLE_FILTER = f"Tables ({_TABLE_PATTERNS});;All files (*)"
PDF_FILTER = "PDF files (*.pdf)"
PICTURE_FILTER = f"Pictures ({' '.join(f'*{suffix}' for suffix in IMAGE_SUFFIXES)})"
