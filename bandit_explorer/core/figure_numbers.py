"""What a figure shows, as a table."""

from collections.abc import Iterator

from bandit_explorer.core import tables
from bandit_explorer.core.charts import OVER_ONE_RUN, Chart
from bandit_explorer.core.diagrams import diagram_of, notice_for
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.proofs.coverage import Coverage
from bandit_explorer.core.proofs.tape_sheet import TapeSheet


def csv(picture: Picture, view: str) -> bytes:
    return tables.as_csv(numbers(picture, view)).encode(errors="replace")


def numbers(picture: Picture, view: str) -> Iterator[tables.Row]:
    """What a view shows, as a table. The dashboard's is that of its chart."""
    if view == "arms":
        return tables.arms_table(picture)
    picture = picture if view == "dashboard" else picture.charting(view)
    if notice := notice_for(picture):
        raise BanditError(f"the chart has no numbers: {notice}")
    if picture.options.chart == "tape":
        return TapeSheet(picture).table()
    if picture.study and picture.options.chart == "coverage":
        return Coverage(picture.study, picture.cursor.played).table()
    return (
        Chart(picture) if picture.options.chart in OVER_ONE_RUN else diagram_of(picture)
    ).table()
