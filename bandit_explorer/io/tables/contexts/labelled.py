"""A labelled table as a bandit: each label is an arm, which pays 1 on the rows that have it."""

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.limits import MAX_TABLE_NUMBERS
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.base.progress import Progress
from bandit_explorer.io.tables.cells import shortened
from bandit_explorer.io.tables.contexts.features import Features, features_of
from bandit_explorer.io.tables.contexts.labels import RowLabels, labels_of
from bandit_explorer.io.tables.contexts.whole_columns import LabelledScan
from bandit_explorer.io.tables.imported import ImportedScenario
from bandit_explorer.io.tables.layout import TableLayout
from bandit_explorer.io.tables.notices import table_name
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.head import Head
from bandit_explorer.model.bandit.arms import Bernoulli
from bandit_explorer.model.bandit.contexts.context import SHUFFLED, Context
from bandit_explorer.model.policies.exercises.fixed_arm import FixedArm
from bandit_explorer.model.policies.linear.lin_ucb import LinUcb
from bandit_explorer.model.scenario import Scenario

# The radius that the theory gives is far too wide for a table, which has few rows for its features.
_ALPHA = 0.5
_LONGEST_HORIZON = 20_000  # A longer run would keep the user waiting after every edit.


def labelled_contexts(
    head: Head, layout: TableLayout, mark: str, progress: Progress
) -> ImportedScenario:
    """Read every row of a labelled table. `mark` is the decimal mark, if one was chosen."""
    assert layout.label is not None
    with inside("label"):
        label = head.column(layout.label)
    scan = LabelledScan(head, label, _feature_columns(head, layout, label), mark)
    scan.run(progress)
    if not head.header:
        scan.remarks.append(f"No header was found, so row {head.start} was read as data.")
    labels = labels_of(scan, layout.cuts)
    _refuse_too_many_means(labels)
    features = features_of(scan, labels, were_chosen=bool(layout.features))
    if len(labels.codes) > _LONGEST_HORIZON:
        scan.remarks.append(
            f"A run sees {_LONGEST_HORIZON:,} of the {len(labels.codes):,} rows. "
            "To see them all, raise the horizon."
        )
    return ImportedScenario(
        _scenario(f"{table_name(head.source.name)}: choose the {label.name}", labels, features),
        observations=labels.row_counts.tolist(),
        means=(labels.row_counts / len(labels.codes)).tolist(),
        notices=[*features.warnings, *scan.notices],
        features=features.columns,
    )


def _feature_columns(head: Head, layout: TableLayout, label: TableColumn) -> list[TableColumn]:
    """The columns that are named as features; or else all but the label."""
    if not layout.features:
        return [column for column in head.columns if column is not label]
    with inside("features"):
        columns = list(dict.fromkeys(head.column(word) for word in layout.features))
        if label in columns:
            raise BanditError(f"{quoted(label.name)} is the label, so it cannot be a feature too")
    return columns


def _refuse_too_many_means(labels: RowLabels) -> None:
    """Each arm has a mean for each row, and a scenario can hold only so many."""
    most_rows = MAX_TABLE_NUMBERS // len(labels.names)
    if len(labels.codes) > most_rows:
        problem = f"has more than the limit of {most_rows:,} rows for {len(labels.names)} labels"
        raise BanditError(f"{problem}; take a sample")


def _scenario(title: str, labels: RowLabels, features: Features) -> Scenario:
    """LinUCB against the commonest label, in at most one pass over the rows."""
    arms = [
        Bernoulli(means=NumberTable(labels.codes == code), name=name)
        for code, name in enumerate(labels.names)
    ]
    commonest = int(labels.row_counts.argmax())
    # Many tables are sorted by their labels, so each run takes the rows in an order of its own.
    context = Context(
        rows=NumberTable(features.rows), names=features.names, order=SHUFFLED, standardised=True
    )
    return Scenario(
        title=shortened(title),
        context=context,
        arms=arms,
        policies=[LinUcb(alpha=_ALPHA), FixedArm(commonest + 1)],
        horizon=min(len(labels.codes), _LONGEST_HORIZON),
    )
