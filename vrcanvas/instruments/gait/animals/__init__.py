"""Skinned bodies for the gait's shapes."""
