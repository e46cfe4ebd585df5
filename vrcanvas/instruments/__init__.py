"""Instruments turn hands and parameters into poses. None knows another."""
