"""The problem that a policy faces: the arms and their environment."""
