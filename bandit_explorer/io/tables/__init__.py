"""A scenario from a table: a file, pasted text or a DataFrame.

`sources` gives a table's rows, and `structure` finds its header and its columns; `opening` does
both for whatever the user gives. A `layout` says what the columns mean. `rewards` completes a
layout, adds up the rows and makes arms of them. `contexts` makes a context of each row
instead. `means` reads a pasted list.
"""
