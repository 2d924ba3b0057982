"""The charts of a sweep, which plays many runs at each value of one number."""
