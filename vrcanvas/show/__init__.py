"""Cues, screens and volumes, as data and arithmetic."""
