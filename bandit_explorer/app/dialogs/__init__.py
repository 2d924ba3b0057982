"""The dialogs for writing a page and for pasting means."""
