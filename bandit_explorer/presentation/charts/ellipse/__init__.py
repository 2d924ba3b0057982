"""The view `ellipse`: a linear policy's estimate and doubt, in the plane of two features."""
