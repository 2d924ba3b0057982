"""The flat style in which the controls are painted."""
