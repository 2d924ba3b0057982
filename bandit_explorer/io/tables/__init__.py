"""Arms from a table: a file, pasted text or a DataFrame.

`delimited`, `workbook` and `frame` each give a `source` of rows. `head` finds its header, and
`joined` makes one table of several; `opening` chooses among these. A `layout` says what the columns
mean, and `guess` completes one. `tally` adds up the rows, and `arms` and `starter` make a scenario
of that. `means` reads a pasted list.
"""
