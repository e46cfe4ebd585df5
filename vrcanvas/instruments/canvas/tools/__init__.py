"""The tools that work on the sheet."""
