"""Arms from a table: a file, pasted text or a DataFrame.

`source` gives rows of text, `head` finds the header, `layout` says what the columns mean, `tally`
adds up the rows, and `arms` and `starter` make a scenario of that. `means` reads a pasted list.
"""
