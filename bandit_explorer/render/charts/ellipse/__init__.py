"""Drawing the view `ellipse`."""
