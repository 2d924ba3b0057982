"""The view state, and the snapshot from which every view draws."""
