"""Fit a retargeted motion to the mesh that plays it: soles to the floor, hands to the body."""
