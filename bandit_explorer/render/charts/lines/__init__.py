"""The drawings of the view `lines`: its plot, and its grid of rows by arms."""
