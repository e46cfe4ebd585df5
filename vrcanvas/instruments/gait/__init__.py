"""Gaits for four legs, after Murphy's "A Web-Based Animation Authoring Application for Quadrupedal
Characters"."""
