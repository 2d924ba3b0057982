"""The arms view: plot, table, sentence and formula."""
