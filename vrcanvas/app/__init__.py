"""Puts the parts together: frame loops, processes and job queues."""
