"""Problem sets: several variants of an exercise on a sheet, and their key."""
