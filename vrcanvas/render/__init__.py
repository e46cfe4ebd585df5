"""Draws the studio with Panda3D. It reads the studio and never changes it."""
