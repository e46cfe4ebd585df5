"""Motions as curves on a sheet, after Welsman-Dinelle, "The Animation Canvas" (2011)."""
