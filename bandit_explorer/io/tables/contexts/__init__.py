"""Contexts from a table: a labelled table, or a table of rewards that is replayed row by row.

For a labelled table, `whole_columns` reads the cells, `labels` makes an arm of each label,
`features` turns the other columns into numbers, and `labelled` makes the scenario.
"""
