"""The panels that every instrument shares."""
