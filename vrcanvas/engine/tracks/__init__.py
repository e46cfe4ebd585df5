"""Layers of recorded motion, and how they are mixed."""
