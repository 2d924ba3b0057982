"""The charts, one class each. `registry` lists them."""
