"""The Tracks tab, and the base of the tools that play a track."""
