"""Skeletons, clips and what can be computed from them. Metres, Z up, quaternions xyzw."""
