"""A show in the studio: running its cues, and the tab on which they are made."""
