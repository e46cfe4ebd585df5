"""Shots: lanes of strips and keys that place sources in time, by reference."""
