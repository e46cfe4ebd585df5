"""Sketching: arrows drawn on a character, and the motion that they mean."""
