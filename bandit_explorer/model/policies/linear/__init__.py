"""The linear policies, and the ridge regressions that they share."""
