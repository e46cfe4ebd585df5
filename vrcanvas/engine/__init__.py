"""Performers, their bodies, and the playing and recording of clips."""

RADIUS = 8.0  # metres of floor
