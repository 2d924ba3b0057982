"""The threads that compute the run and the experiments."""
