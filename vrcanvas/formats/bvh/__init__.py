"""The Biovision Hierarchy format."""
