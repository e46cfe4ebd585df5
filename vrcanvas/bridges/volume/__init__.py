"""Voxels to volumetric displays, and back from the network."""
