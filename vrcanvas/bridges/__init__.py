"""The studio's links to other programs over a network."""
