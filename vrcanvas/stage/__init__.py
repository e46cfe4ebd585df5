"""Performers, their bodies, and the playing and recording of clips."""
