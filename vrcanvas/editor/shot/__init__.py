"""The Shot tab: its timeline, its Inspector, and its tools in the room."""
