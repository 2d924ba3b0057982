"""The open document and its file: opening, saving, reloading and recovering unsaved work."""
