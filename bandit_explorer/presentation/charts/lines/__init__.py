"""The view `lines`: the arms against one coordinate of the context, or a grid of rows by arms."""
