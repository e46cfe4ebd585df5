"""The document, its undo history, and its file."""
