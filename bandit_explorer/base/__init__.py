"""What every layer shares: errors, limits, declared fields, typed numbers and random streams."""
