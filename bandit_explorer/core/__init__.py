"""The engine: scenarios, runs, bounds and files. Nothing here imports Qt."""
