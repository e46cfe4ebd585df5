"""Lip sync: from the sound of a voice to the shapes of a mouth."""
